// TCVT as a vector function.
#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/small_formats.hpp"
#include "isa/pto/convert/convert.hpp"

namespace ascsim::isa {
namespace {

Conversion conversion_of(const TileConversion& call) {
  const DType from = call.src.type, to = call.dst.type;
  Rounding rounding = rounding_of(call);
  if (to == DType::HiF8) rounding = Rounding::NearestAway;
  if (to == DType::F8E4M3 || to == DType::F8E5M2) rounding = Rounding::NearestEven;
  const bool clamps = asks_to_clamp(call), narrows_real = is_real(from) && to >= DType::F16 && to != DType::F32;
  return {from, to, rounding, clamps, narrows_real && clamps};
}

// These clamp to int32 and keep the low bits of that, as PyTorch does on a GPU.
bool passes_through_words(const Conversion& conversion) {
  return !conversion.saturate && is_real(conversion.from) && wraps_by_default(conversion.from, conversion.to);
}

// The rows of a 4-bit real follow each other without a gap.
TileOperand in_bytes(TileOperand tile) {
  if (is_nibble(tile.type)) tile.cols /= 2;
  return tile;
}

Region bytes_in(const TileOperand& tile, Access access, const Rectangle& part) {
  return region_of(tile, access, {part.rows, is_nibble(tile.type) ? ceil_div(part.cols, 2) : part.cols});
}

// A loop for each row, even of a contiguous tile, and one more over all the rows' remainders.
VectorSteps steps_of(DType wider, const Rectangle& part, int64_t passes) {
  const int64_t lanes = lanes_per_repeat(wider);
  const bool is_narrow = size_of(wider) <= 2;
  VectorSteps steps;
  if (part.cols >= lanes) steps.push_back({VectorClass::Convert, is_narrow, passes * part.rows, part.cols / lanes});
  if (part.cols % lanes != 0) steps.push_back({VectorClass::Convert, is_narrow, passes, part.rows});
  return steps;
}

void convert_rows(const Conversion& conversion, const TileOperand& dst, const TileOperand& src,
                  const CoreMemory& memory) {
  const bool is_indirect = passes_through_words(conversion);
  auto words = make_lanes<std::byte>(is_indirect ? dst.valid_cols * size_of(DType::I32) : 0);
  for (int64_t row = 0; row < dst.valid_rows; ++row) {
    std::byte *from = element(memory, src, row, 0), *to = element(memory, dst, row, 0);
    if (is_indirect) {
      convert_elements({src.type, DType::I32, conversion.rounding}, from, words.data(), dst.valid_cols);
      convert_elements({.from = DType::I32, .to = dst.type, .saturate = false}, words.data(), to, dst.valid_cols);
    } else {
      convert_elements(conversion, from, to, dst.valid_cols);
    }
  }
}

}  // namespace

VectorFunction conversion_on_a5(const TileConversion& call) {
  const Rectangle part = valid_part(call.dst);
  const TileOperand dst = in_bytes(call.dst), src = in_bytes(call.src);
  const Conversion conversion = conversion_of(call);
  const DType wider = size_of(src.type) > size_of(dst.type) ? src.type : dst.type;
  return {{bytes_in(dst, Access::Write, part), bytes_in(src, Access::Read, part)},
          passes_through_words(conversion) ? steps_of(DType::I32, part, 2) : steps_of(wider, part, 1),
          [=](const CoreMemory& memory) { convert_rows(conversion, dst, src, memory); }};
}

void clear_odd_column(const TileOperand& dst, VectorFunction& function) {
  const Rectangle part = valid_part(dst);
  function.footprint.front() = bytes_in(in_bytes(dst), Access::Write, part);
  function.values = [convert = std::move(function.values), bytes = in_bytes(dst), part](const CoreMemory& memory) {
    convert(memory);
    for (int64_t row = 0; row < part.rows; ++row) *element(memory, bytes, row, part.cols / 2) = {};
  };
}

}  // namespace ascsim::isa
