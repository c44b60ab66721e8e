#include "pto/instructions/quantise_mx.hpp"

#include <bit>
#include <cmath>

#include "isa/machine/cube/product_values.hpp"
#include "isa/machine/rows.hpp"
#include "isa/machine/values/small_formats.hpp"
#include "isa/pto/elementwise/whole_tiles.hpp"

namespace ascsim::isa {
namespace {

constexpr int kNanScale = 255, kBias = 127, kMantissaBits = 23;

float largest_of(DType format) { return format == DType::F8E4M3 ? 448 : 6; }

int exponent_for(const GroupQuantisation& call, float largest) {
  if (std::isnan(largest)) return kNanScale;
  const float limit = largest_of(call.format);
  if (!call.rounds_scale_up)
    return std::max(static_cast<int>(std::bit_cast<uint32_t>(largest) >> kMantissaBits) - std::ilogb(limit), 0);
  // The least power of two that brings the group within the format.
  const float needed = largest * (1 / limit);
  if (needed <= std::ldexp(1.0F, -kBias)) return 0;
  constexpr uint32_t kMantissa = (1U << kMantissaBits) - 1;
  return std::min(static_cast<int>((std::bit_cast<uint32_t>(needed) + kMantissa) >> kMantissaBits), kNanScale - 1);
}

struct Groups {
  explicit Groups(const GroupQuantisation& call)
      : valid(valid_part(call.src)),
        per_row(ceil_div(call.exponents.rows == 1 ? call.src.cols : valid.cols, kScaleGroup)),
        exponent_pitch(call.exponents.rows == 1 ? per_row : call.exponents.cols),
        bytes_each(kScaleGroup * element_bits(call.format) / 8),
        result_pitch(call.src.cols / kScaleGroup * bytes_each) {}

  Rectangle valid;
  int64_t per_row, exponent_pitch, bytes_each, result_pitch;
};

void quantise(const GroupQuantisation& call, const Groups& groups, const CoreMemory& memory) {
  const DType type = call.src.type;
  const int64_t width = groups.per_row * kScaleGroup;
  // All is read first, as the result may take the source's place.
  auto values = make_lanes<float>(groups.valid.rows * width);
  for (int64_t row = 0; row < groups.valid.rows; ++row)
    read_lanes(type, element(memory, call.src, row, 0),
               std::span(values.data() + row * width, static_cast<size_t>(groups.valid.cols)));

  const float limit = largest_of(call.format);
  for (int64_t number = 0; number < groups.valid.rows * groups.per_row; ++number) {
    const std::span group(values.data() + number * kScaleGroup, kScaleGroup);
    float largest = 0;
    for (const float value : group)
      largest = std::isnan(value) || std::abs(value) > largest ? std::abs(value) : largest;
    const int exponent = exponent_for(call, largest);
    const float factor = exponent == kNanScale ? NAN : std::ldexp(1.0F, kBias - exponent);
    // fp4 has no NaN, and takes its largest value for one.
    const float lost = is_nibble(call.format) ? limit : NAN;
    for (float& value : group) value = exponent == kNanScale ? lost : std::clamp(value * factor, -limit, limit);

    const int64_t row = number / groups.per_row, place = number % groups.per_row;
    write_lanes(type, std::span(&largest, 1), memory.at(at(call.maxima) + number * size_of(type)));
    write_lanes(type == DType::F16 ? DType::BF16 : type, std::span(&factor, 1),
                memory.at(at(call.factors) + number * size_of(type)));
    *memory.at(at(call.exponents) + (row * groups.exponent_pitch + place)) = static_cast<std::byte>(exponent);
    encode_small({DType::F32, call.format}, group,
                 memory.at(at(call.dst) + (row * groups.result_pitch + place * groups.bytes_each)));
  }
}

void lower_quantisation(Lowering& out, const GroupQuantisation& call) {
  const Groups groups(call);
  const int64_t rows = groups.valid.rows, count = rows * groups.per_row, size = size_of(call.src.type);
  const int64_t vectors = ceil_div(count * kScaleGroup, lanes_per_repeat(call.src.type));
  const bool is_narrow = size <= 2;
  emit(out,
       VectorFunction{
           {rows_at(at(call.dst), Access::Write, groups.per_row * groups.bytes_each, {rows, groups.result_pitch}),
            rows_at(at(call.exponents), Access::Write, groups.per_row, {rows, groups.exponent_pitch}),
            run_at(at(call.maxima), Access::Write, count * size), run_at(at(call.factors), Access::Write, count * size),
            region_of_rows(call.src, Access::Read, groups.valid)},
           {{VectorClass::Unary, is_narrow, 1, vectors},
            {VectorClass::BlockReduce, is_narrow, 1, vectors},
            {VectorClass::Binary, is_narrow, 1, vectors},
            {VectorClass::Convert, false, 1, ceil_div(count * kScaleGroup, lanes_per_repeat(DType::F32))}},
           [=](const CoreMemory& memory) { quantise(call, groups, memory); }});
}

// The source is read as rows without gaps, and the rows that fill up the last band become zero.
void lower_banding(Lowering& out, const ScaleBanding& call) {
  const Rectangle valid = valid_part(call.dst);
  if (valid.cols % 2 != 0)
    throw OperandError(OperandError::Kind::Operand, "a fractal of scales holds whole pairs of groups",
                       "give the result an even number of valid columns");
  const int64_t bytes = round_up(valid.rows, kFractalLines) * valid.cols;
  emit(out,
       VectorFunction{
           {run_at(at(call.dst), Access::Write, bytes), run_at(at(call.src), Access::Read, valid.rows * valid.cols)},
           {{VectorClass::Gather, true, 1, ceil_div(bytes, lanes_per_repeat(DType::U8))}},
           [=](const CoreMemory& memory) {
             auto bands = make_lanes<std::byte>(bytes);
             for (int64_t from = 0; from < valid.rows * valid.cols; ++from) {
               const int64_t row = from / valid.cols, group = from % valid.cols;
               bands[static_cast<size_t>(scale_offset(row, group, valid.cols))] = *memory.at(at(call.src) + from);
             }
             copy_bytes(bands.data(), memory.at(at(call.dst)), bytes);
           }});
}

}  // namespace

namespace ops {
const DefinitionOf<GroupQuantisation> tquant_mx = define<GroupQuantisation>(signatures::tquant_mx, lower_quantisation);
const DefinitionOf<ScaleBanding> tmov_to_bands = define<ScaleBanding>(signatures::tmov_to_bands, lower_banding);
}  // namespace ops

}  // namespace ascsim::isa
