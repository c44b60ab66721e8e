// The moves of one window of an operand: from global memory into L1, and from there into L0.
#pragma once

#include "isa/matmul/issuer.hpp"
#include "isa/matmul/request.hpp"

namespace ascsim::ascendc {

struct Interval {
  int64_t first = 0;
  int64_t count = 0;

  bool operator==(const Interval&) const = default;
};

// `side` is m for A and n for B.
struct Window {
  Interval side;
  Interval k;

  bool operator==(const Window&) const = default;
};

// A window of an operand as it lies in L1, in strips of 32 bytes.
struct InL1 {
  int64_t address = 0;
  Window window;
  int64_t pitch = 0;  // the lines of a strip
};

// Narrow elements transpose in squares, so the cube then works on whole ones.
int64_t padded_side(const Operand& operand, int64_t side);
int64_t pitch_in_l1(const Operand& operand, const Window& window);
int64_t bytes_in_l1(const Operand& operand, const Window& window);

void load_into_l1(const Issuer& issuer, const Product& product, const Operand& operand, const InL1& to);
void load_into_l0(const Issuer& issuer, const Operand& operand, const InL1& from, const Window& window,
                  const Address& to);
// `operand` is the place in L0A or L0B of what they scale. Their k counts pairs of groups.
void load_scales_into_l0(const Issuer& issuer, const InL1& from, const Window& window, const Address& operand);

inline Tensor tensor_in(Space space, DType type, int64_t address) {
  return {space, type, static_cast<uint32_t>(address)};
}
inline GlobalPointer pointer_to(const MatrixPlace& place, int64_t bytes) {
  return {reinterpret_cast<const void*>(place.address + static_cast<uint64_t>(bytes))};
}

}  // namespace ascsim::ascendc
