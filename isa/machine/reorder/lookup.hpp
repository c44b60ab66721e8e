// Accesses at offsets that lie in the data, and so can be checked only when an instruction computes its values.
#pragma once

#include <cstring>
#include <optional>

#include "isa/machine/plan.hpp"

namespace ascsim::isa {

// The hardware takes every index as unsigned.
inline int64_t unsigned_at(const std::byte* from, int64_t bytes) {
  uint32_t index = 0;
  std::memcpy(&index, from, bytes == 2 ? 2 : 4);
  return index;
}

// What byte offsets may reach. A `walk(memory, visit)` calls visit(offset, other) for each of them, where `other`
// points to the bytes that are copied from or to there.
struct Lookup {
  Address base;
  int64_t bytes;  // 0 for all of UB
  int64_t width;  // of each access, which is also its alignment
  Access access = Access::Read;

  Region region() const;

  // The good offsets take effect before the first bad one is thrown as an OperandError.
  template <typename Walk>
  Values values(const Walk& walk) const {
    return [*this, walk](const CoreMemory& memory) {
      std::optional<int64_t> first_bad;
      walk(memory, [&](int64_t offset, std::byte* other) {
        if (!admits(offset)) {
          first_bad = first_bad.value_or(offset);
          return;
        }
        std::byte* found = memory.at(Space::Ub, address_at(offset));
        access == Access::Read ? copy(found, other) : copy(other, found);
      });
      if (first_bad) refuse(*first_bad);
    };
  }

  template <typename Walk>
  decltype(Plan::list_indexed) lister(const Walk& walk) const {
    return [*this, walk](const CoreMemory& memory, std::vector<Region::Extent>& runs) {
      std::vector<int64_t> addresses;
      walk(memory, [&](int64_t offset, std::byte* /*other*/) {
        if (admits(offset)) addresses.push_back(address_at(offset));
      });
      append_runs(addresses, runs);
    };
  }

 private:
  int64_t address_at(int64_t offset) const { return static_cast<uint32_t>(base.offset + offset); }
  bool is_inside(int64_t offset) const {
    return bytes == 0 ? address_at(offset) + width <= kUbBytesOnA2A3 : offset + width <= bytes;
  }
  bool admits(int64_t offset) const { return is_inside(offset) && (address_at(offset) & (width - 1)) == 0; }

  // With a constant size, the compiler copies without a call.
  void copy(const std::byte* from, std::byte* to) const {
    if (width == 2) return void(std::memmove(to, from, 2));
    if (width == 4) return void(std::memmove(to, from, 4));
    std::memmove(to, from, static_cast<size_t>(width));
  }

  [[noreturn]] void refuse(int64_t offset) const;
  void append_runs(std::vector<int64_t>& addresses, std::vector<Region::Extent>& runs) const;
};

}  // namespace ascsim::isa
