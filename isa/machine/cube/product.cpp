// The matrix product: its layout, footprint and work.
#include <fmt/format.h>

#include "isa/machine/cube/instructions.hpp"
#include "isa/machine/cube/product_values.hpp"
#include "isa/machine/cube/squares.hpp"

namespace ascsim::isa {
namespace {

constexpr int kSideBits = 12;

PackedProduct packed(Lowering& out, const CubeProduct& given) {
  PackedProduct product{given};
  product.m = out.field(given.m, kSideBits, "height m");
  product.k = out.field(given.k, kSideBits, "depth k");
  product.n = out.field(given.n, kSideBits, "width n");
  const int64_t line = line_elements(given.a_type);
  product.rows = round_up(product.m, kFractalLines);
  product.depth = round_up(product.k, line);
  product.cols = round_up(product.n, kFractalLines);
  product.has_plain_row = product.m == 1 && !given.keeps_fractals;
  const int64_t padded_depth = given.aligns_k ? round_up(product.depth, kFractalLines) : product.depth;
  product.a_down_step = out.on_a5() ? kFractalBytes : padded_depth / line * kFractalBytes;
  product.a_across_step = out.on_a5() ? product.rows * kBlockBytes : kFractalBytes;
  if (given.a_type == DType::F32 && out[control::kHf32] != 0)
    product.hf32 = out[control::kHf32RoundsAway] != 0 ? Rounding::NearestAway : Rounding::NearestEven;
  return product;
}

// Strips without gaps are one burst, which is cheaper to check. Their pitch stays, for FractalPitches.
Region strips_at(const Address& address, Access access, int64_t bytes, Repetition strips) {
  const bool is_solid = bytes == strips.stride;
  Region region = run_at(address, access, is_solid ? strips.count * bytes : bytes);
  region.repetitions[0] = {is_solid ? 1 : strips.count, strips.stride};
  return region;
}

Region left_operand(const PackedProduct& product, int64_t lines, bool on_a5) {
  if (product.has_plain_row) return run_at(product.a, Access::Read, lines * kBlockBytes);
  if (on_a5) return strips_at(product.a, Access::Read, product.a_across_step, {lines, product.a_across_step});
  return strips_at(product.a, Access::Read, lines * kFractalBytes, {product.rows / kFractalLines, product.a_down_step});
}

void add_scales(Lowering& out, const PackedProduct& product, Footprint& footprint) {
  if (product.k % (2 * kScaleGroup) != 0) {
    out.report(Problem::Kind::Risky,
               fmt::format("has a k of {}, but an MX product is defined only for multiples of 64", product.k),
               "round k up, and fill the rest of both operands with zeros");
  }
  if (is_8_bit_float(product.a_type)) footprint[1].alignment = footprint[2].alignment = 2 * kFractalBytes;
  const int64_t groups = product.scale_groups();
  footprint.push_back(
      run_at(scales_of(product.a), Access::Read, product.has_plain_row ? groups : product.rows * groups));
  footprint.push_back(run_at(scales_of(product.b), Access::Read, product.cols * groups));
  // The scales of an operand that is out of line are too, and one finding is enough.
  for (Region& scales : std::span(footprint.data(), footprint.size()).last(2)) scales.alignment = 1;
}

}  // namespace

// A plain row takes as long as a matrix of 16 rows: every fractal of B passes through the cube once.
void emit(Lowering& out, const CubeProduct& given) {
  const PackedProduct product = packed(out, given);
  if (product.m == 0 || product.k == 0 || product.n == 0) return;
  const int64_t lines = product.depth / line_elements(product.a_type), strips = product.cols / kFractalLines;
  const int64_t c_pitch = product.rows * kSumLineBytes, b_pitch = product.cols * kBlockBytes;
  Region result = strips_at(product.c, product.start == SumStart::Accumulator ? Access::Update : Access::Write, c_pitch,
                            {strips, c_pitch});
  result.alignment = kFractalLines * kSumLineBytes;
  Plan plan{
      Pipe::Cube,
      {result, left_operand(product, lines, out.on_a5()),
       strips_at(product.b, Access::Read, b_pitch, {lines, b_pitch})},
      CubeWork{product.a_type, product.rows / kFractalLines * lines * strips, 2 * product.m * product.k * product.n},
      checked(product.unit_flag)};
  plan.footprint[0].type = product.a_type < DType::F16 || product.a_type == DType::I4 ? DType::I32 : DType::F32;
  plan.footprint[1].type = product.a_type;
  plan.footprint[2].type = product.b_type;
  plan.result = {product.m, product.n, kSumLineBytes, kSumLineBytes, c_pitch};
  if (product.start == SumStart::Bias)
    plan.footprint.push_back(run_at(product.bias, Access::Read, strips * kSumLineBytes));
  if (product.is_scaled) add_scales(out, product, plan.footprint);
  out.add(product.is_scaled             ? "mad_mx"
          : product.a_type == DType::I4 ? "mad_s4"
                                        : "mad",
          std::move(plan), [product](const CoreMemory& memory) { multiply(product, memory); });
}

namespace ops {
const DefinitionOf<CubeProduct> cube_product = define_intrinsic<CubeProduct>();
}  // namespace ops

}  // namespace ascsim::isa
