// The order of a product's tiles, and where each lies in C.
#include "isa/matmul/request.hpp"

namespace ascsim::ascendc {
namespace {

int64_t steps_per_tile(const Product& product) { return product.kind->config.isPartialOutput ? product.k_steps() : 1; }

}  // namespace

int64_t step_count(const Product& product) {
  if (product.part.m <= 0 || product.part.n <= 0 || product.part.k <= 0) return 0;
  return ceil_div(product.part.m, product.tiling.baseM) * ceil_div(product.part.n, product.tiling.baseN) *
         steps_per_tile(product);
}

// Order 0 goes down C in bands of stepN columns, and order 1 across it in bands of stepM rows.
Tile tile_at(const Product& product, int64_t step) {
  const TCubeTiling& tiling = product.tiling;
  const int64_t rows = ceil_div(product.part.m, tiling.baseM), cols = ceil_div(product.part.n, tiling.baseN);
  const bool goes_down = tiling.iterateOrder == 0;
  const int64_t length = goes_down ? rows : cols, across = goes_down ? cols : rows;
  const int64_t band = goes_down ? tiling.stepN : tiling.stepM, each = steps_per_tile(product), tile = step / each;
  const int64_t first = tile / (band * length) * band, width = std::min(band, across - first);
  const int64_t within = tile - first * length, along = within / width, aside = first + within % width;
  const int64_t row = goes_down ? along : aside, col = goes_down ? aside : along;
  return {row,
          col,
          std::min<int64_t>(tiling.baseM, product.part.m - row * tiling.baseM),
          std::min<int64_t>(tiling.baseN, product.part.n - col * tiling.baseN),
          step % each,
          product.k_steps() / each};
}

int64_t step_from(const Product& product, int64_t step) {
  const auto is_left_out = [&](const Tile& tile) {
    return (product.kind->policy == MatmulPolicyKind::UpperTriangle && tile.row > tile.col) ||
           (product.kind->policy == MatmulPolicyKind::LowerTriangle && tile.row < tile.col);
  };
  while (step < step_count(product) && is_left_out(tile_at(product, step))) ++step;
  return step;
}

int64_t strip_width(const Product& product) {
  if (product.kind->config.isEnableChannelSplit) return kFractalLines / 2;
  return size_of(product.kind->c.type) == 1 ? 2 * kFractalLines : kFractalLines;
}

int64_t dense_pitch(const Product& product, const Tile& tile, Space space) {
  const MatrixKind& c = product.kind->c;
  if (c.format == CubeFormat::NZ) return round_up(tile.rows, kFractalLines);
  if (c.format == CubeFormat::COLUMN_MAJOR) return tile.rows;
  const int64_t cols = product.kind->policy == MatmulPolicyKind::SplitColumns ? tile.cols / 2 : tile.cols;
  const bool is_aligned = c.format == CubeFormat::ND_ALIGN || (space == Space::Ub && c.space == Space::Ub &&
                                                               core_registers.architecture == Architecture::A5);
  return is_aligned ? round_up(cols, kBlockBytes / size_of(c.type)) : cols;
}

int64_t offset_of(const Product& product, const Tile& tile, int64_t pitch) {
  const int64_t row = tile.row * product.tiling.baseM, col = tile.col * product.tiling.baseN;
  if (pitch == 0) return 0;
  switch (product.kind->c.format) {
    case CubeFormat::NZ: return col * pitch + row * strip_width(product);
    case CubeFormat::COLUMN_MAJOR: return col * pitch + row;
    default: return row * pitch + col;
  }
}

}  // namespace ascsim::ascendc
