#include "ascendc/library/quantisation.hpp"

#include "ascsim/machine/product.hpp"
#include "isa/ascendc/round_modes.hpp"
#include "isa/library/passes.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::ascendc {
namespace {

// A scale of 64 bits holds a float in its low half.
Matrix2d factors_of(Routine& routine, const Rescaling& call, const Term& term) {
  if (!term.is_tensor()) return routine.load(term, {});
  const auto [rows, cols, pitch] = call.shape;
  const auto [rows_each, cols_each] = call.sharing;
  const Rows shape{rows_each == 0 ? 1 : ceil_div(rows, rows_each), cols_each == 0 ? 1 : ceil_div(cols, cols_each)};
  Matrix2d factors{&routine, shape.rows, shape.cols};
  if (term.tensor.type == DType::U64) {
    const std::byte* words = routine.reach({term.tensor, shape}, Access::Read);
    factors = routine.make(shape.rows, shape.cols, [&](int64_t row, int64_t col) {
      return read_lane<float>(DType::F32, words + (row * shape.cols + col) * size_of(DType::U64));
    });
  } else {
    factors = routine.load({term.tensor, shape});
  }
  if (std::max(rows_each, cols_each) <= 1) return factors;
  return spread(factors, std::max<int64_t>(rows_each, 1), std::max<int64_t>(cols_each, 1), rows, cols);
}

void rescale(Routine& routine, const Rescaling& call) {
  const bool has_offset =
      (call.offset.is_tensor() || call.offset.is_number) && !is_float4(call.dst.type) && !is_float4(call.src.type);
  Matrix2d x = routine.load({call.src, call.shape});
  if (has_offset && call.adds_offset_first) x = x + factors_of(routine, call, call.offset);
  // A2/A3 widens weights to half precision, and works in that.
  if (call.adds_offset_first && call.dst.type == DType::F16 && !call.is_on_950) x = rounded_to(DType::F16, x);
  x = x * factors_of(routine, call, call.scale);
  if (has_offset && !call.adds_offset_first) x = x + factors_of(routine, call, call.offset);
  routine.store({call.dst, {x.rows, x.cols, call.dst_pitch}}, x, rounding_of(call.rounding));
}

}  // namespace

namespace ops {
const DefinitionOf<Rescaling> rescaling = define_routine(rescale);
}  // namespace ops

}  // namespace ascsim::ascendc
