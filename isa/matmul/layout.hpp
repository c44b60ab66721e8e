// Where a product's buffers lie in L1 and L0, by its tiling.
#pragma once

#include "isa/matmul/l1_store.hpp"

namespace ascsim::ascendc {

enum class Feeding : uint8_t { A, B, ScalesOfA, ScalesOfB };
inline constexpr std::array kFeedings = {Feeding::A, Feeding::B, Feeding::ScalesOfA, Feeding::ScalesOfB};

constexpr bool is_left(Feeding which) { return which == Feeding::A || which == Feeding::ScalesOfA; }
const Operand& operand_of(const Product& product, Feeding which);
// All of the core's part, and what one product of the cube takes.
Window whole_of(const Product& product, Feeding which);
Window window_of(const Product& product, Feeding which, const Tile& tile, int64_t k_step);

struct BufferLayout {
  std::array<StorePlan, kFeedings.size()> stores;
  int64_t bias = 0, scales = 0, l1_end = 0;
  int64_t l0a_bytes = 0, l0b_bytes = 0, l0c_bytes = 0;  // of one tile

  bool operator==(const BufferLayout&) const = default;
};

BufferLayout lay_out(const Product& product, int64_t l1_first);

inline constexpr int64_t kL0Bytes = 64 << 10, kL1Bytes = 512 << 10;
inline int64_t l0c_bytes() { return (core_registers.architecture == Architecture::A5 ? 256 : 128) << 10; }

}  // namespace ascsim::ascendc
