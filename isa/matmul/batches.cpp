#include "isa/matmul/batches.hpp"

#include <fmt/format.h>

#include "isa/ascendc/call.hpp"
#include "isa/matmul/product.hpp"

namespace ascsim::ascendc {
namespace {

// The axes of a layout: batches, rows, heads, groups and columns.
struct Axes {
  int64_t b, s, n, g, d;
};

}  // namespace

// In BSNGD and SBNGD the matrices of a round lie side by side, and else one after the other.
Batches::Batches(const MatmulRequest& first, const BatchShape& shape) : first_(first), shape_(shape) {
  const Product& product = first.product;
  const TCubeTiling& t = product.tiling;
  const MatmulKind& kind = *product.kind;
  const int64_t fewer = std::min(shape.a_count, shape.b_count);
  if (fewer < 1 || per_round() % fewer != 0) {
    stop_kernel(first.name, Problem::Kind::Fatal,
                fmt::format("is given {} matrices of A and {} of B", shape.a_count, shape.b_count),
                "make one count a multiple of the other", first.site);
  }
  if (kind.is_scaled || product.a.place.space == Space::Ub || product.b.place.space == Space::Ub ||
      (t.CLayoutInfoG == 1 && std::max(t.ALayoutInfoG, t.BLayoutInfoG) > 1 && kind.c.batches != LayoutMode::NORMAL)) {
    stop_kernel(first.name, Problem::Kind::Fatal, "is not supported with MX scales, operands in UB or a sum over G",
                "call IterateAll for each matrix", first.site);
  }
  const auto spacing = [](LayoutMode mode, const Axes& axes, int64_t count, int64_t pitch, int64_t stride) -> Spacing {
    if (mode != LayoutMode::BSNGD && mode != LayoutMode::SBNGD) return {pitch, stride, count * stride};
    const int64_t row = (mode == LayoutMode::SBNGD ? axes.b : 1) * axes.n * axes.g * axes.d;
    return {row, axes.d, count * axes.d == row ? row * axes.s : count * axes.d};
  };
  const auto of_operand = [&](const MatrixKind& of, Operand operand, const Axes& axes, int64_t count, int64_t side,
                              int64_t given_stride) {
    const int64_t lines = operand.has_k_in_lines ? side : product.part.k,
                  depth = operand.has_k_in_lines ? product.part.k : side;
    operand.pitch = operand.has_fractals ? round_up(lines, kFractalLines) : depth;
    const int64_t elements = span_of(operand, side, product.part.k) * 8 / element_bits(operand.type);
    return spacing(of.batches, axes, count, operand.pitch, given_stride != 0 ? given_stride : elements);
  };
  a_ = of_operand(kind.a, product.a, {t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD},
                  shape.a_count, product.part.m, shape.a_stride);
  b_ = of_operand(kind.b, product.b, {t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD},
                  shape.b_count, product.part.n, shape.b_stride);
  const bool has_strips = kind.c.format == CubeFormat::NZ;
  const int64_t rows = round_up(product.part.m, has_strips ? kFractalLines : 1);
  const int64_t cols =
      round_up(product.part.n, has_strips                              ? strip_width(product)
                               : kind.c.format == CubeFormat::ND_ALIGN ? kBlockBytes / size_of(kind.c.type)
                                                                       : 1);
  c_ = spacing(kind.c.batches, {t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2},
               per_round(), has_strips ? rows : cols, rows * cols);
}

MatmulRequest Batches::request_for(int64_t index, const Result& all) const {
  MatmulRequest request = first_;
  Product& product = request.product;
  const int64_t round = index / per_round(), within = index % per_round();
  const auto move_on = [&](Operand& operand, const Spacing& spacing, int64_t count) {
    const int64_t elements = round * spacing.round_stride + within / (per_round() / count) * spacing.stride;
    operand.place.address += static_cast<uint64_t>(operand.bytes_of(elements));
    operand.pitch = spacing.pitch;
  };
  move_on(product.a, a_, shape_.a_count);
  move_on(product.b, b_, shape_.b_count);
  if (product.bias.place.is_given() && product.kind->config.isBiasBatch)
    product.bias.place.address += static_cast<uint64_t>(product.bias.bytes_of(index * product.part.n));
  request.task = MatmulRequest::Task::All;
  request.result = all;
  request.result.pitch = c_.pitch;
  request.result.place.address +=
      static_cast<uint64_t>((round * c_.round_stride + within * c_.stride) * size_of(product.kind->c.type));
  return request;
}

int64_t Batches::result_bytes() const {
  const Product& product = first_.product;
  return std::max(shape_.rounds * c_.round_stride, product.part.m * c_.pitch) * size_of(product.kind->c.type);
}

}  // namespace ascsim::ascendc
