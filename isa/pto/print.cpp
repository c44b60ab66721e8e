// TPRINT. It waits for all pipes, and the scalar unit then reads every element. The call's result is the stream.
#include "pto/instructions/print.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>

#include "isa/machine/cube/instructions.hpp"
#include "isa/machine/memory/instructions.hpp"
#include "isa/machine/scalar/access.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {
namespace {

int width_of(pto::PrintFormat format) { return format == pto::PrintFormat::Width10_Precision6 ? 10 : 8; }

std::string spell(DType type, const std::byte* from, pto::PrintFormat format) {
  if (!is_real(type)) return fmt::format("{:{}}", read_lane<int64_t>(type, from), width_of(format));
  constexpr std::array kPrecisions = {4, 2, 6};
  return fmt::format("{:{}.{}f}", read_lane<float>(type, from), width_of(format), kPrecisions[index_of(format)]);
}

void show(const Print& call, const CoreMemory& memory, const std::string& text) {
  if (memory.result == nullptr) return;  // a check is trying out other values
  std::fputs(fmt::format("TPRINT at {}:{}: {}", call.site.file, call.site.line, text).c_str(),
             static_cast<std::FILE*>(memory.result));
}

// The scalar unit cannot read L1 or L0C, so those tiles pass through global memory.
void copy_to_global(Lowering& out, const TileOperand& tile) {
  const Address global{.space = Space::Gm};
  if (tile.space == Space::L1) {
    return emit(out, BlockCopy{.dst = global,
                               .source = at(tile),
                               .length = int64_t{tile.rows} * tile.cols * size_of(tile.type) / kBlockBytes});
  }
  out.write(Register::NdParameters, nd_parameters::kMatrices.holding(1));
  emit(out, FixPipeMove{.to = global,
                        .from = at(tile),
                        .cols = tile.cols,
                        .rows = tile.rows,
                        .to_stride = tile.cols,
                        .from_stride = tile.rows,
                        .to_type = tile.type,
                        .from_type = tile.type,
                        .layout = Layout::Nd});
}

// FixPipe lays an accumulator out by rows; L1 is copied as it is.
Address readable_at(const TileOperand& tile, int64_t row, int64_t col) {
  if (tile.space == Space::Ub) return at(tile, row, col);
  return {tile.space == Space::L0c ? (row * tile.cols + col) * size_of(tile.type)
                                   : address_of(tile, row, col) - tile.address,
          Space::Gm};
}

// Shows the whole capacity, with rules around the valid region.
void print_tile(const Print& call, const CoreMemory& memory) {
  const TileOperand& tile = call.tile;
  std::string text = fmt::format("{} tile of {} x {} in {}, valid {} x {}\n", name_of(tile.type), tile.rows, tile.cols,
                                 name_of(tile.space), tile.valid_rows, tile.valid_cols);
  for (int64_t row = 0; row < tile.rows; ++row) {
    std::string line;
    for (int64_t col = 0; col < tile.cols; ++col) {
      if (col > 0) line += col == tile.valid_cols ? "| " : " ";
      line += spell(tile.type, memory.at(readable_at(tile, row, col)), call.format);
    }
    if (row == tile.valid_rows) text += std::string(line.size(), '-') + "\n";
    text += line + "\n";
  }
  show(call, memory, text);
}

ScalarLoop loop_over_tile(const Print& call) {
  const TileOperand& tile = call.tile;
  valid_part(tile);
  const int64_t elements = int64_t{tile.rows} * tile.cols;
  return {{run_at(readable_at(tile, 0, 0), Access::Read, elements * size_of(tile.type))},
          elements,
          [call](const CoreMemory& memory) { print_tile(call, memory); }};
}

// An NZ tensor shows as the matrix that it stands for, and any other as one matrix after another.
void print_global(const Print& call, const CoreMemory& memory) {
  const GlobalOperand& global = call.global;
  const auto &shape = global.shape, &stride = global.stride;
  const bool is_nz = global.layout == Layout::Nz;
  const int64_t outer = shape[0] * shape[1];
  const int64_t rows = (is_nz ? 1 : outer) * shape[2] * shape[3], cols = (is_nz ? outer : 1) * shape[4];
  std::string text = fmt::format("{} global tensor of shape [{}]\n", name_of(global.type), fmt::join(shape, ", "));
  for (int64_t row = 0; row < rows; ++row) {
    if (!is_nz && row > 0 && row % shape[3] == 0) text += "\n";
    for (int64_t col = 0; col < cols; ++col) {
      const int64_t block = is_nz ? col / shape[4] : row / (shape[2] * shape[3]);
      const int64_t offset = block / shape[1] * stride[0] + block % shape[1] * stride[1] +
                             row / shape[3] % shape[2] * stride[2] + row % shape[3] * stride[3] +
                             col % shape[4] * stride[4];
      text += spell(global.type, memory.at(Space::Gm, offset * size_of(global.type)), call.format);
      text += col + 1 == cols ? "\n" : " ";
    }
  }
  show(call, memory, text);
}

ScalarLoop loop_over_global(const Print& call) {
  constexpr int64_t kMostElements = int64_t{1} << 24;
  const GlobalOperand& global = call.global;
  const int64_t size = size_of(global.type);
  std::array<Repetition, 5> steps;  // innermost first
  int64_t elements = 1, bound = 1;  // a zero must not hide the extents after it
  for (size_t dim = 0; dim < steps.size(); ++dim) {
    const int64_t extent = global.shape[dim], stride = extent > 1 ? global.stride[dim] : 0;
    bound *= std::clamp<int64_t>(extent, 1, kMostElements + 1);
    if (extent < 0 || bound > kMostElements || stride != static_cast<int32_t>(stride)) {
      throw OperandError(OperandError::Kind::OutOfBounds,
                         "the global tensor's shape is negative, or it is too large to print",
                         "give the GlobalTensor the shape of one tile");
    }
    elements *= extent;
    steps[steps.size() - 1 - dim] = {extent, stride * size};
  }
  // One burst for each run of the last dimension, from its lowest address to its highest.
  const auto [first, end] = Region{.burst = size, .repetitions = {steps[0]}}.extent();
  const Region read{
      Space::Gm, Access::Read, size, first, elements == 0 ? 0 : end - first, {steps[1], steps[2], steps[3], steps[4]}};
  return {{read}, elements, [call](const CoreMemory& memory) { print_global(call, memory); }};
}

void print(Lowering& out, const Print& call) {
  const Sync drain{SyncKind::Barrier, PIPE_ALL, PIPE_ALL};
  out.synchronise(drain);
  if (call.tile.space != Space::Ub) {
    copy_to_global(out, call.tile);
    out.synchronise(drain);
  }
  emit(out, call.tile.is_absent() ? loop_over_global(call) : loop_over_tile(call));
}

}  // namespace

namespace ops {
const DefinitionOf<Print> tprint = define<Print>(signatures::tprint, print);
}  // namespace ops

void issue_print(const Print& call) { issue(ops::tprint, call, call.site, stdout); }

}  // namespace ascsim::isa
