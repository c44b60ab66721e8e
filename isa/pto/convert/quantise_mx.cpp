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

// Where the groups of a call lie, and where their results go. A group is named by a row and a column of `count`.
struct Groups {
  explicit Groups(const GroupQuantisation& given)
      : call(given), valid(valid_part(call.src)), is_down(call.grouping != Grouping::AlongRows) {
    const int64_t bits = element_bits(call.format);
    if (is_down) {
      count = {ceil_div(valid.rows, kScaleGroup), valid.cols};
      padded = {count.rows * kScaleGroup, valid.cols};
      exponent_pitch = call.exponents.cols;
      scratch_pitch = call.maxima.cols;
      result_pitch = call.dst.rows == 1 ? call.src.cols * bits / 8 : call.dst.cols * element_bits(call.dst.type) / 8;
    } else {
      count = {valid.rows, ceil_div(call.exponents.rows == 1 ? call.src.cols : valid.cols, kScaleGroup)};
      padded = {valid.rows, count.cols * kScaleGroup};
      exponent_pitch = call.exponents.rows == 1 ? count.cols : call.exponents.cols;
      scratch_pitch = count.cols;
      result_pitch = call.src.cols * bits / 8;
    }
  }

  bool is_in_pairs() const { return call.grouping == Grouping::DownColumnsInPairs; }
  int64_t exponent_at(int64_t row, int64_t col) const {
    return is_in_pairs() ? row / 2 * exponent_pitch + 2 * col + row % 2 : row * exponent_pitch + col;
  }

  Footprint footprint() const {
    const int64_t size = size_of(call.src.type), together = is_in_pairs() ? 2 : 1;
    const auto scratch = [&](const TileOperand& tile) {
      return rows_at(at(tile), Access::Write, count.cols * size, {count.rows, scratch_pitch * size});
    };
    return {rows_at(at(call.dst), Access::Write, ceil_div(padded.cols * element_bits(call.format), 8),
                    {valid.rows, result_pitch}),
            rows_at(at(call.exponents), Access::Write, count.cols * together,
                    {ceil_div(count.rows, together), exponent_pitch}),
            scratch(call.maxima), scratch(call.factors), region_of_rows(call.src, Access::Read, valid)};
  }

  GroupQuantisation call;
  Rectangle valid, count, padded;
  bool is_down;
  int64_t exponent_pitch, scratch_pitch, result_pitch;
};

// Scales the group's values in place, and writes its exponent, its largest magnitude and its factor.
void scale_group(const Groups& groups, int64_t row, int64_t col, float* values, const CoreMemory& memory) {
  const GroupQuantisation& call = groups.call;
  float* first =
      values + row * groups.padded.cols * (groups.is_down ? kScaleGroup : 1) + col * (groups.is_down ? 1 : kScaleGroup);
  const int64_t step = groups.is_down ? groups.padded.cols : 1;
  float largest = 0;
  for (int64_t place = 0; place < kScaleGroup; ++place) {
    const float size = std::abs(first[place * step]);
    largest = std::isnan(size) || size > largest ? size : largest;
  }
  const int exponent = exponent_for(call, largest);
  const float factor = exponent == kNanScale ? NAN : std::ldexp(1.0F, kBias - exponent),
              limit = largest_of(call.format);
  // fp4 has no NaN, and takes its largest value for one.
  const float lost = is_nibble(call.format) ? limit : NAN;
  for (int64_t place = 0; place < kScaleGroup; ++place)
    first[place * step] = exponent == kNanScale ? lost : std::clamp(first[place * step] * factor, -limit, limit);

  const DType type = call.src.type;
  const int64_t scratch = (row * groups.scratch_pitch + col) * size_of(type);
  // Down the columns, the OCP algorithm cuts halves to bfloat16 before it compares them.
  const bool is_cut = type == DType::F16 && groups.is_down && !call.rounds_scale_up;
  if (is_cut) largest = std::bit_cast<float>(std::bit_cast<uint32_t>(largest) & 0xffff0000);
  write_lanes(is_cut ? DType::BF16 : type, std::span(&largest, 1), memory.at(at(call.maxima) + scratch));
  write_lanes(type == DType::F16 ? DType::BF16 : type, std::span(&factor, 1), memory.at(at(call.factors) + scratch));
  *memory.at(at(call.exponents) + groups.exponent_at(row, col)) = static_cast<std::byte>(exponent);
}

// All is read first, as the result may take the source's place.
void quantise(const Groups& groups, const CoreMemory& memory) {
  const GroupQuantisation& call = groups.call;
  auto values = make_lanes<float>(groups.padded.rows * groups.padded.cols);
  const auto row_of = [&](int64_t row, int64_t cols) {
    return std::span(values.data() + row * groups.padded.cols, static_cast<size_t>(cols));
  };
  for (int64_t row = 0; row < groups.valid.rows; ++row)
    read_lanes(call.src.type, element(memory, call.src, row, 0), row_of(row, groups.valid.cols));
  for (int64_t row = 0; row < groups.count.rows; ++row) {
    for (int64_t col = 0; col < groups.count.cols; ++col) scale_group(groups, row, col, values.data(), memory);
  }
  for (int64_t row = 0; row < groups.valid.rows; ++row)
    encode_small({DType::F32, call.format}, row_of(row, groups.padded.cols),
                 memory.at(at(call.dst) + row * groups.result_pitch));
}

void lower_quantisation(Lowering& out, const GroupQuantisation& call) {
  const Groups groups(call);
  if (groups.is_in_pairs() && groups.count.rows % 2 != 0)
    throw OperandError(OperandError::Kind::Operand, "interleaved exponents need whole pairs of groups",
                       "give the source a multiple of 64 valid rows");
  const int64_t elements = groups.padded.rows * groups.padded.cols;
  const int64_t vectors = ceil_div(elements, lanes_per_repeat(call.src.type));
  const bool is_narrow = size_of(call.src.type) <= 2;
  emit(out, VectorFunction{groups.footprint(),
                           {{VectorClass::Unary, is_narrow, 1, vectors},
                            {groups.is_down ? VectorClass::Binary : VectorClass::BlockReduce, is_narrow, 1, vectors},
                            {VectorClass::Binary, is_narrow, 1, vectors},
                            {VectorClass::Convert, false, 1, ceil_div(elements, lanes_per_repeat(DType::F32))}},
                           [=](const CoreMemory& memory) { quantise(groups, memory); }});
}

// The source is read as rows without gaps, and the rows that fill up the last band become zero.
void lower_banding(Lowering& out, const ScaleBanding& call) {
  const Rectangle given = valid_part(call.is_by_columns ? call.src : call.dst);
  const Rectangle valid = call.is_by_columns ? Rectangle{given.cols, given.rows} : given;
  if (valid.cols % 2 != 0)
    throw OperandError(OperandError::Kind::Operand, "a fractal of scales holds whole pairs of groups",
                       "give the result an even number of valid columns");
  const int64_t bytes = round_up(valid.rows, kFractalLines) * valid.cols;
  // By columns, the source gives the shape, and kernels declare the result with any.
  const Address to = call.is_by_columns ? Address{call.dst.address} : at(call.dst);
  emit(out, VectorFunction{
                {run_at(to, Access::Write, bytes), run_at(at(call.src), Access::Read, valid.rows * valid.cols)},
                {{VectorClass::Gather, true, 1, ceil_div(bytes, lanes_per_repeat(DType::U8))}},
                [=](const CoreMemory& memory) {
                  auto bands = make_lanes<std::byte>(bytes);
                  for (int64_t from = 0; from < valid.rows * valid.cols; ++from) {
                    const int64_t row = call.is_by_columns ? from % valid.rows : from / valid.cols;
                    const int64_t group = call.is_by_columns ? from / valid.rows : from % valid.cols;
                    bands[static_cast<size_t>(scale_offset(row, group, valid.cols))] = *memory.at(at(call.src) + from);
                  }
                  copy_bytes(bands.data(), memory.at(to), bytes);
                }});
}

}  // namespace

namespace ops {
const DefinitionOf<GroupQuantisation> tquant_mx = define<GroupQuantisation>(signatures::tquant_mx, lower_quantisation);
const DefinitionOf<ScaleBanding> tmov_to_bands = define<ScaleBanding>(signatures::tmov_to_bands, lower_banding);
}  // namespace ops

}  // namespace ascsim::isa
