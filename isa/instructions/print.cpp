// TPRINT. The scalar unit reads every element, and the text goes to the stream in `scalar_result`.
#include "pto/instructions/print.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "isa/instructions/global_transfer.hpp"
#include "isa/instructions/indices.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {
namespace {

int width_of(pto::PrintFormat format) { return format == pto::PrintFormat::Width10_Precision6 ? 10 : 8; }

std::string spell(DType type, const std::byte* from, pto::PrintFormat format) {
  if (!is_real(type)) return fmt::format("{:{}}", read_lane<int64_t>(type, from), width_of(format));
  constexpr std::array kPrecisions = {4, 2, 6};
  return fmt::format("{:{}.{}f}", read_lane<float>(type, from), width_of(format), kPrecisions[index_of(format)]);
}

void emit(const Instruction& instruction, const std::string& text) {
  std::fputs(fmt::format("TPRINT at {}:{}: {}", instruction.site.file, instruction.site.line, text).c_str(),
             static_cast<std::FILE*>(instruction.scalar_result));
}

// The scalar unit cannot read L1 or L0C, so those tiles pass through global memory.
Region copy_region(const Instruction& instruction) {
  const TileOperand& tile = instruction.tiles[0];
  return {Space::Gm, Access::Write, size_of(tile.type), reinterpret_cast<intptr_t>(instruction.global.data),
          tile.space == Space::Ub ? 0 : whole_tile(tile, Access::Read).burst};
}

Plan plan_tile(const Instruction& instruction, Architecture /*architecture*/) {
  const TileOperand& tile = instruction.tiles[0];
  valid_part(tile);
  return {Pipe::Scalar,
          {whole_tile(tile, Access::Read), copy_region(instruction)},
          ScalarWork{int64_t{tile.rows} * tile.cols}};
}

// Shows the whole capacity, with rules around the valid region.
void print_tile(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand& tile = instruction.tiles[0];
  const auto format = instruction.settings.as<pto::PrintFormat>();
  const int64_t size = size_of(tile.type);
  const Region copy = copy_region(instruction);
  std::string text = fmt::format("{} tile of {} x {} in {}, valid {} x {}\n", name_of(tile.type), tile.rows, tile.cols,
                                 name_of(tile.space), tile.valid_rows, tile.valid_cols);
  for (int64_t row = 0; row < tile.rows; ++row) {
    std::string line;
    for (int64_t col = 0; col < tile.cols; ++col) {
      const std::byte* from = element(memory, tile, row, col);
      if (col > 0) line += col == tile.valid_cols ? "| " : " ";
      line += spell(tile.type, from, format);
      // FixPipe lays an accumulator out by rows; L1 is copied as it is.
      const int64_t offset =
          tile.space == Space::L0c ? (row * tile.cols + col) * size : address_of(tile, row, col) - tile.address;
      if (!copy.empty()) copy_bytes(from, memory.at(Space::Gm, copy.base + offset), size);
    }
    if (row == tile.valid_rows) text += std::string(line.size(), '-') + "\n";
    text += line + "\n";
  }
  emit(instruction, text);
}

// One burst for each run of the last dimension, from its lowest address to its highest.
Region global_region(const GlobalOperand& global) {
  const int64_t size = size_of(global.type);
  const auto bytes_along = [&](size_t dim) {
    return global_rows(global, Access::Read, 1, 1, global.stride[dim]).repetitions[0].stride;
  };
  Region region = global_rows(global, Access::Read, 1, 1, 0);
  for (size_t dim = 0; dim < 4; ++dim) region.repetitions[3 - dim] = {global.shape[dim], bytes_along(dim)};
  const auto [first, end] =
      Region{.burst = size, .repetitions = {Repetition{global.shape[4], bytes_along(4)}}}.extent();
  region.base += first;
  region.burst = global.shape[4] == 0 ? 0 : end - first;
  return region;
}

Plan plan_global(const Instruction& instruction, Architecture /*architecture*/) {
  const Region region = global_region(instruction.global);
  const auto& shape = instruction.global.shape;
  return {Pipe::Scalar, {region}, ScalarWork{shape[0] * shape[1] * shape[2] * shape[3] * shape[4]}};
}

// An NZ tensor shows as the matrix that it stands for, and any other as one matrix after another.
void print_global(const Instruction& instruction, const CoreMemory& memory) {
  const GlobalOperand& global = instruction.global;
  const auto &shape = global.shape, &stride = global.stride;
  const bool is_nz = global.layout == Layout::Nz;
  const int64_t outer = shape[0] * shape[1];
  const int64_t rows = (is_nz ? 1 : outer) * shape[2] * shape[3], cols = (is_nz ? outer : 1) * shape[4];
  std::string text = fmt::format("{} global tensor of shape [{}, {}, {}, {}, {}]\n", name_of(global.type), shape[0],
                                 shape[1], shape[2], shape[3], shape[4]);
  for (int64_t row = 0; row < rows; ++row) {
    if (!is_nz && row > 0 && row % shape[3] == 0) text += "\n";
    for (int64_t col = 0; col < cols; ++col) {
      const int64_t block = is_nz ? col / shape[4] : row / (shape[2] * shape[3]);
      const int64_t offset = block / shape[1] * stride[0] + block % shape[1] * stride[1] +
                             row / shape[3] % shape[2] * stride[2] + row % shape[3] * stride[3] +
                             col % shape[4] * stride[4];
      const int64_t address = reinterpret_cast<intptr_t>(global.data) + offset * size_of(global.type);
      text += spell(global.type, memory.at(Space::Gm, address), instruction.settings.as<pto::PrintFormat>());
      text += col + 1 == cols ? "\n" : " ";
    }
  }
  emit(instruction, text);
}

}  // namespace

namespace ops {
const Definition tprint_tile{"TPRINT", plan_tile, print_tile};
const Definition tprint_global{"TPRINT", plan_global, print_global};
}  // namespace ops

void issue_print(Operands operands, pto::PrintFormat format, Site site) {
  operands.scalar_result = stdout;
  operands.settings = Settings::of(format);
  pipe_barrier(PIPE_ALL, site);
  issue(operands.tiles[0].rows == 0 ? ops::tprint_global : ops::tprint_tile, operands, site);
}

}  // namespace ascsim::isa
