#include "isa/pto/elementwise/select_functions.hpp"

#include "isa/machine/values/relation.hpp"
#include "isa/pto/elementwise/whole_tiles.hpp"

namespace ascsim::isa {
namespace {

VectorStep loop_for_each_row(VectorClass rate, DType type, const Rectangle& part) {
  return {rate, size_of(type) <= 2, part.rows, ceil_div(part.cols, lanes_per_repeat(type))};
}

bool is_set(const std::byte* bits, int64_t number) {
  return (bits[number / 8] >> number % 8 & std::byte{1}) != std::byte{};
}

template <typename Lane>
void compare_rows(const Comparison& call, int64_t mask_bytes, const CoreMemory& memory) {
  const DType type = call.a.type;
  const auto relation = static_cast<Relation>(call.mode);
  const void* scalar = &call.scalar.bits;
  if (!call.holder.is_absent()) scalar = element(memory, call.holder, 0, 0);
  auto left = make_lanes<Lane>(call.a.valid_cols), right = make_lanes(call.a.valid_cols, read_lane<Lane>(type, scalar));
  for (int64_t row = 0; row < call.a.valid_rows; ++row) {
    read_lanes(type, element(memory, call.a, row, 0), left);
    if (!call.b.is_absent()) read_lanes(type, element(memory, call.b, row, 0), right);
    std::byte* bits = element(memory, call.mask, row, 0);
    fill_elements(DType::U8, 0, bits, mask_bytes);
    for (size_t i = 0; i < left.size(); ++i) {
      if (type == DType::U64 ? holds(relation, static_cast<uint64_t>(left[i]), static_cast<uint64_t>(right[i]))
                             : holds(relation, left[i], right[i]))
        bits[i / 8] |= std::byte{1} << i % 8;
    }
  }
}

void select_rows(const MaskedChoice& call, const CoreMemory& memory) {
  const int64_t size = size_of(call.dst.type);
  const auto* scalar = reinterpret_cast<const std::byte*>(&call.scalar.bits);
  auto chosen = make_lanes<std::byte>(call.dst.valid_cols * size);
  for (int64_t row = 0; row < call.dst.valid_rows; ++row) {
    const std::byte *bits = element(memory, call.mask, row, 0), *a = element(memory, call.a, row, 0);
    const std::byte* b = call.b.is_absent() ? nullptr : element(memory, call.b, row, 0);
    for (int64_t col = 0; col < call.dst.valid_cols; ++col) {
      const std::byte* other = b == nullptr ? scalar : b + col * size;
      copy_bytes(is_set(bits, col) ? a + col * size : other, chosen.data() + col * size, size);
    }
    copy_bytes(chosen.data(), element(memory, call.dst, row, 0), std::ssize(chosen));
  }
}

}  // namespace

VectorFunction function_of(const Comparison& call) {
  const DType type = call.a.type;
  const Rectangle part = valid_part(call.a);
  // It writes the bits of whole registers, and of pairs of them for elements of 32 bits.
  const int64_t whole = round_up(part.cols, lanes_per_repeat(type) * (size_of(type) == 4 ? 2 : 1)) / 8;
  const int64_t bytes = std::max(ceil_div(part.cols, 8), std::min<int64_t>(whole, call.mask.cols));
  VectorFunction function{
      {region_of_rows(call.mask, Access::Write, {part.rows, bytes}), region_of_rows(call.a, Access::Read, part)},
      {loop_for_each_row(call.b.is_absent() ? VectorClass::Unary : VectorClass::Binary, type, part)},
      [=](const CoreMemory& memory) {
        with_lane_type(type, [&]<typename Lane>(Lane) { compare_rows<Lane>(call, bytes, memory); });
      }};
  if (!call.b.is_absent()) function.footprint.push_back(region_of_rows(call.b, Access::Read, part));
  if (!call.holder.is_absent()) function.footprint.push_back(run_at(at(call.holder), Access::Read, size_of(type)));
  function.discards_values = true;
  return function;
}

VectorFunction function_of(const MaskedChoice& call) {
  const Rectangle part = valid_part(call.dst);
  VectorFunction function{{region_of_rows(call.dst, Access::Write, part), region_of_rows(call.a, Access::Read, part),
                           region_of_rows(call.mask, Access::Read, {part.rows, ceil_div(part.cols, 8)})},
                          {loop_for_each_row(VectorClass::Binary, call.dst.type, part)},
                          [call](const CoreMemory& memory) { select_rows(call, memory); }};
  if (!call.b.is_absent()) function.footprint.push_back(region_of_rows(call.b, Access::Read, part));
  return function;
}

}  // namespace ascsim::isa
