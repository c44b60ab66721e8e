#include "isa/instructions/global_transfer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "isa/machine/problem.hpp"

namespace ascsim::isa {
namespace {

// Far above any buffer's or device's size, and low enough that no product below overflows.
constexpr int64_t kLargestExtent = int64_t{1} << 24;
constexpr int64_t kLargestStride = int64_t{1} << 48;

std::string spell_shape(const GlobalOperand& global) {
  const auto& s = global.shape;
  return fmt::format("[{}, {}, {}, {}, {}]", s[0], s[1], s[2], s[3], s[4]);
}

int64_t stride_bytes(const GlobalOperand& global, int64_t elements) {
  return std::clamp(elements, -kLargestStride, kLargestStride) * size_of(global.type);
}

Repetition dimension(const GlobalOperand& global, int dim) {
  return {global.shape[dim], stride_bytes(global, global.stride[dim])};
}

}  // namespace

void require_sane(const GlobalOperand& global) {
  int64_t elements = 1;
  for (const int64_t extent : global.shape) {
    // A zero must not hide the extents after it.
    elements *= std::clamp<int64_t>(extent, 1, kLargestExtent + 1);
    if (extent < 0 || elements > kLargestExtent) {
      throw OperandError(OperandError::Kind::OutOfBounds,
                         fmt::format("the global shape {} is negative, or larger than any buffer", spell_shape(global)),
                         "give the GlobalTensor the shape of one tile");
    }
  }
}

GlobalOperand transposed(const GlobalOperand& global) {
  GlobalOperand result = global;
  result.layout = global.layout == Layout::Dn ? Layout::Nd : Layout::Dn;
  std::swap(result.shape[3], result.shape[4]);
  std::swap(result.stride[3], result.stride[4]);
  return result;
}

Region global_rows(const GlobalOperand& global, Access access, int64_t rows, int64_t cols, int64_t pitch) {
  require_sane(global);
  Region region{Space::Gm, access, size_of(global.type), reinterpret_cast<intptr_t>(global.data),
                cols * size_of(global.type)};
  region.repetitions[0] = {rows, stride_bytes(global, pitch)};
  return region;
}

Repetition global_steps(const GlobalOperand& global, int64_t count, int64_t elements) {
  if (count < 0 || count > kLargestExtent) {
    throw OperandError(OperandError::Kind::OutOfBounds,
                       fmt::format("an extent of {} is negative, or larger than any buffer", count),
                       "correct the shapes of the tile and of the GlobalTensor");
  }
  return {count, stride_bytes(global, elements)};
}

Instruction in_whole_bytes(const Instruction& instruction) {
  Instruction result = instruction;
  TileOperand& tile = result.tiles[0];
  if (tile.type != DType::F4E2M1 && tile.type != DType::F4E1M2) return result;
  const bool by_rows = rows_are_contiguous(tile);
  (by_rows ? tile.cols : tile.rows) /= 2;
  int32_t& valid = by_rows ? tile.valid_cols : tile.valid_rows;
  valid -= valid / 2;
  int64_t& extent = result.global.shape[by_rows ? 4 : 3];
  extent -= extent / 2;
  for (int64_t& stride : result.global.stride) stride -= stride / 2;
  return result;
}

// The tensor says how many bursts there are and the tile how long each is. The chips do not check that the two agree.
GlobalTransfer same_layout_transfer(const TileOperand& tile, const GlobalOperand& global, Architecture architecture) {
  if (tile.layout == Layout::Dn) return same_layout_transfer(transposed(tile), transposed(global), architecture);

  // Now the tile is a sequence of lines (rows, or strips of fractals), and each takes one burst.
  require_sane(global);
  const auto& shape = global.shape;
  const bool by_strips = has_fractals(tile);
  if (!by_strips && tile.valid_cols == 0 && shape[4] == 0) return {};  // empty rows fit any tile, however many
  const Rectangle valid = valid_part(tile);
  const Rectangle held = by_strips ? Rectangle{shape[2] * shape[3], shape[0] * shape[1] * shape[4]}
                                   : Rectangle{shape[0] * shape[1] * shape[2] * shape[3], shape[4]};
  if (by_strips ? held.cols > tile.cols : held.rows > tile.rows) {
    throw OperandError(OperandError::Kind::OutOfBounds,
                       fmt::format("the global tensor holds {} x {} elements, but the tile's valid shape is {} x {}",
                                   held.rows, held.cols, valid.rows, valid.cols),
                       "give both the same shape");
  }

  // A2/A3 is given the gap between bursts, which it takes from the tensor; A5 is given their stride.
  const int64_t burst = by_strips ? valid.rows * shape[4] : valid.cols;
  const int64_t excess = architecture == Architecture::A5 ? 0 : burst - (by_strips ? held.rows * shape[4] : held.cols);
  GlobalTransfer transfer;
  if (by_strips) {
    transfer.global = global_rows(global, Access::Read, shape[1], burst, global.stride[1]);
    transfer.global.repetitions[1] = dimension(global, 0);
  } else {
    transfer.global = global_rows(global, Access::Read, shape[3], burst, global.stride[3]);
    for (int dim = 2; dim >= 0; --dim) {
      transfer.global.repetitions[static_cast<size_t>(3 - dim)] = dimension(global, dim);
    }
  }
  transfer.global.repetitions[0].stride += excess * size_of(global.type);
  const int64_t line_elements = by_strips ? tile.rows * shape[4] : tile.cols;
  transfer.local = run_of(tile.space, Access::Read, tile.address, transfer.global.burst);
  transfer.local.repetitions[0] = {transfer.global.repetitions[0].count * transfer.instructions(),
                                   line_elements * size_of(tile.type)};
  return transfer;
}

}  // namespace ascsim::isa
