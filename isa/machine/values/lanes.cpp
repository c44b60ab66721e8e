#include "isa/machine/values/lanes.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace ascsim::isa {
namespace {

static_assert(std::endian::native == std::endian::little, "the chips are little-endian, and ascsim shares their bytes");

int64_t combine(Binary operation, int64_t a, int64_t b) {
  const auto x = static_cast<uint64_t>(a), y = static_cast<uint64_t>(b);  // unsigned, so that overflow wraps
  switch (operation) {
    case Binary::Add: return static_cast<int64_t>(x + y);
    case Binary::Subtract: return static_cast<int64_t>(x - y);
    case Binary::Multiply: return static_cast<int64_t>(x * y);
    case Binary::Divide: return b == 0 ? -1 : b == -1 ? static_cast<int64_t>(0 - x) : a / b;
    case Binary::Max: return std::max(a, b);
    case Binary::Min: return std::min(a, b);
  }
  return 0;
}

}  // namespace

void read_lanes(DType type, const std::byte* from, std::span<int64_t> to) {
  const auto size = static_cast<size_t>(size_of(type));
  const size_t spare_bits = is_signed(type) ? 64 - 8 * size : 0;
  for (int64_t& lane : to) {
    uint64_t bits = 0;
    std::memcpy(&bits, from, size);
    lane = static_cast<int64_t>(bits << spare_bits) >> spare_bits;
    from += size;
  }
}

void write_lanes(DType type, std::span<const int64_t> from, std::byte* to) {
  const auto size = static_cast<size_t>(size_of(type));
  for (const int64_t lane : from) {
    std::memcpy(to, &lane, size);
    to += size;
  }
}

void apply(Binary operation, const int64_t* a, const int64_t* b, std::span<int64_t> out) {
  for (size_t i = 0; i < out.size(); ++i) out[i] = combine(operation, a[i], b[i]);
}

void fold_pairs(Binary operation, const int64_t* in, std::span<int64_t> out) {
  for (size_t i = 0; i < out.size(); ++i) out[i] = combine(operation, in[2 * i], in[2 * i + 1]);
}

void fill_elements(DType type, uint64_t bits, std::byte* to, int64_t count) {
  if (count <= 0) return;
  const int64_t bytes = count * size_of(type);
  std::memcpy(to, &bits, static_cast<size_t>(size_of(type)));
  for (int64_t filled = size_of(type); filled < bytes; filled *= 2) {
    copy_bytes(to, to + filled, std::min(filled, bytes - filled));
  }
}

void copy_bytes(const std::byte* from, std::byte* to, int64_t count) {
  if (count > 0) std::memmove(to, from, static_cast<size_t>(count));
}

}  // namespace ascsim::isa
