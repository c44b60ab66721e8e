// The repeats and strides that follow the operands of a vector intrinsic, given one by one or packed into a word.
#pragma once

#include "ascsim/elements.hpp"
#include "ascsim/machine/registers.hpp"
#include "ascsim/machine/vector.hpp"
#include "cce/generation.hpp"

namespace ascsim::isa {

struct VectorFields {
  int64_t repeats;
  int64_t dst_block, a_block, b_block;
  int64_t dst_repeat, a_repeat, b_repeat;
  bool has_stride_modes = false;

  VectorOperand dst(const volatile void* at) const { return {address_in(Space::Ub, at), dst_block, dst_repeat}; }
  VectorOperand a(const volatile void* at) const { return {address_in(Space::Ub, at), a_block, a_repeat}; }
  VectorOperand b(const volatile void* at) const { return {address_in(Space::Ub, at), b_block, b_repeat}; }
};

constexpr int64_t bits_in(uint64_t word, int first, int width) {
  return static_cast<int64_t>(BitField{first, width}.of(word));
}

// The layouts are those of asc_binary_config and asc_unary_config in the vendor's C API.
constexpr VectorFields binary_fields(uint64_t word) {
  const auto byte = [word](int number) { return bits_in(word, 8 * number, 8); };
  return {byte(7), byte(0), byte(1), byte(2), byte(3), byte(4), byte(5), byte(6) != 0};
}

constexpr VectorFields unary_fields(uint64_t word) {
  const int64_t dst_block = bits_in(word, 0, 16), a_block = bits_in(word, 16, 16);
  return {bits_in(word, 56, 8), dst_block, a_block, 1, bits_in(word, 32, 12), bits_in(word, 44, 12), 8};
}

// A source that the instruction lacks is null.
inline void issue_lanewise(VectorOperation operation, const volatile void* dst, const volatile void* a,
                           const volatile void* b, const VectorFields& fields, Site site) {
  operation.dst = fields.dst(dst);
  operation.a = fields.a(a);
  operation.b = fields.b(b);
  operation.repeats = fields.repeats;
  operation.has_stride_modes = fields.has_stride_modes;
  issue(ops::vector_operation, operation, site);
}

}  // namespace ascsim::isa

#define ASCSIM_BINARY_PARAMETERS                                                                              \
  int64_t repeats, int64_t dst_block, int64_t a_block, int64_t b_block, int64_t dst_repeat, int64_t a_repeat, \
      int64_t b_repeat
#define ASCSIM_BINARY_FIELDS repeats, dst_block, a_block, b_block, dst_repeat, a_repeat, b_repeat
#define ASCSIM_UNARY_PARAMETERS \
  int64_t repeats, int64_t dst_block, int64_t a_block, int64_t dst_repeat, int64_t a_repeat
#define ASCSIM_UNARY_FIELDS repeats, dst_block, a_block, 1, dst_repeat, a_repeat, 8

// Begins an intrinsic of A2/A3 whose elements are of a type T.
#define ASCSIM_TAKES(name, ...) \
  ASCSIM_ONLY_ON_A2A3();        \
  using namespace ascsim::isa;  \
  static_assert(OneOf<T, __VA_ARGS__>, #name " takes " #__VA_ARGS__)
