// TPREFETCH. Each matrix of the view passes through the tile: at once if it fits, and else in pieces of its shape.
#include <algorithm>
#include <utility>

#include "isa/pto/copy/lines.hpp"

namespace ascsim::isa {
namespace {

using namespace copies;

// `count` pieces of one size along a dimension.
struct PieceRun {
  int64_t first;
  int64_t size;
  int64_t count;
};

std::vector<PieceRun> runs_of(int64_t extent, int64_t most) {
  std::vector<PieceRun> runs;
  if (extent >= most) runs.push_back({0, most, extent / most});
  if (extent % most != 0) runs.push_back({extent / most * most, extent % most, 1});
  return runs;
}

void load_piece(Lowering& out, const Address& dst, const Address& source, int64_t element_bytes, int64_t rows,
                int64_t bytes, int64_t pitch) {
  if (out.on_a5()) return emit(out, PitchedCopy{{}, dst, source, 1, rows, bytes, 0, 0, false, pitch, bytes});
  emit(out, ByteCopy{{}, dst, source, element_bytes, rows, bytes, 0, 0, pitch - bytes, 0});
}

void lower_prefetch(Lowering& out, const Prefetch& call) {
  constexpr int64_t kBeyondAnyDevice = int64_t{1} << 37;
  const auto &shape = call.global.shape, &stride = call.global.stride;
  require_sane(shape, kBeyondAnyDevice);
  if (std::ranges::min(shape) == 0) return;
  const int64_t size = size_of(call.global.type), tile_cols = call.tile.cols * size_of(call.tile.type) / size;
  const auto bytes = [&](int64_t elements) { return bytes_of(call.global.type, elements); };
  const bool fits = shape[3] * shape[4] <= call.tile.rows * tile_cols;
  const std::vector<PieceRun> down = runs_of(shape[3], fits ? shape[3] : call.tile.rows);
  const std::vector<PieceRun> across = runs_of(shape[4], fits ? shape[4] : std::max<int64_t>(tile_cols, 1));
  const int64_t element_bytes = std::min({size_of(call.tile.type), size, int64_t{sizeof(uint32_t)}});

  // Pieces of one size form a pattern, and are simulated as one. A board lets the patterns overwrite each other in any
  // order, as nobody reads them; here a barrier keeps that from being taken for a race.
  bool has_begun = false;
  const auto load_matrix = [&](const Address& /*tile*/, const Address& matrix) {
    for (const PieceRun& rows : down) {
      for (const PieceRun& cols : across) {
        if (std::exchange(has_begun, true) && !fits) out.barrier(Pipe::Mte2);
        const int64_t first = matrix.offset + rows.first * bytes(stride[3]) + cols.first * bytes(stride[4]);
        const std::array pieces = {Steps{cols.count, 0, cols.size * bytes(stride[4])},
                                   Steps{rows.count, 0, rows.size * bytes(stride[3])}};
        for_each_start(at(call.tile), pieces, [&](const Address& tile, const Address& piece) {
          load_piece(out, tile, piece + first, element_bytes, rows.size, bytes(cols.size), bytes(stride[3]));
        });
      }
    }
  };
  const std::array matrices = {Steps{shape[2], 0, bytes(stride[2])}, Steps{shape[1], 0, bytes(stride[1])},
                               Steps{shape[0], 0, bytes(stride[0])}};
  for_each_start(at(call.tile), matrices, load_matrix);
}

}  // namespace

namespace ops {
const DefinitionOf<Prefetch> tprefetch = define<Prefetch>(signatures::tprefetch, lower_prefetch);
}  // namespace ops

}  // namespace ascsim::isa
