// TLOAD of a Tile.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "isa/instructions/global_transfer.hpp"
#include "isa/machine/problem.hpp"
#include "isa/machine/values/lanes.hpp"
#include "pto/instructions/load_store.hpp"

namespace ascsim::isa {
namespace {

// The widest row pitch, in elements, that the A2/A3 instruction can encode.
constexpr int64_t kLargestFractalisingPitch = 65535;

bool makes_fractals(const Instruction& instruction) {
  return has_fractals(instruction.tiles[0]) && instruction.global.layout != Layout::Nz;
}

// ND to NZ; DN to ZN is the same transfer, transposed. It moves the global tensor's shape (on A5, with the tile's valid
// width), and clears the rest of each row's last 32 bytes.
GlobalTransfer fractalising_transfer(const Instruction& instruction, Architecture architecture) {
  const bool by_rows = instruction.global.layout == Layout::Nd;
  const TileOperand tile = by_rows ? instruction.tiles[0] : transposed(instruction.tiles[0]);
  const GlobalOperand global = by_rows ? instruction.global : transposed(instruction.global);
  const int64_t rows = global.shape[3], pitch = global.stride[3];
  const int64_t cols = architecture == Architecture::A5 ? valid_part(tile).cols : global.shape[4];

  GlobalTransfer transfer{.global = global_rows(global, Access::Read, rows, cols, pitch)};
  require_inside(instruction.tiles[0], by_rows ? Rectangle{rows, cols} : Rectangle{cols, rows}, "loaded region");
  if (global.shape[0] * global.shape[1] * global.shape[2] != 1) {
    throw OperandError(OperandError::Kind::OutOfBounds, "a load into fractals takes a two-dimensional tensor",
                       "make the first three extents 1");
  }
  if (tile.fractal_cols * size_of(tile.type) != kBlockBytes) {
    throw OperandError(OperandError::Kind::Misaligned, "a load into fractals writes lines of 32 bytes",
                       "give the tile a fractal size of 512");
  }
  if (architecture == Architecture::A2A3 && pitch > kLargestFractalisingPitch) {
    throw OperandError(OperandError::Kind::OutOfBounds,
                       fmt::format("the pitch of {} elements is above the {} that A2/A3 can load into fractals", pitch,
                                   kLargestFractalisingPitch),
                       "load one row at a time");
  }
  transfer.local = run_of(Space::L1, Access::Write, tile.address, rows * kBlockBytes);
  transfer.local.repetitions[0] = {ceil_div(cols, tile.fractal_cols), tile.rows * kBlockBytes};
  return transfer;
}

// A tile with a pad value gets it up to the end of each row's last 32 bytes. In L1, so does every tile on A5 and a
// single row or column on A2/A3, by default with zeros.
GlobalTransfer plain_transfer(const Instruction& instruction, Architecture architecture) {
  const TileOperand& tile = instruction.tiles[0];
  GlobalTransfer transfer = same_layout_transfer(tile, instruction.global, architecture);
  transfer.local.access = Access::Write;
  const bool always_pads = architecture == Architecture::A5 || tile.rows == 1 || tile.cols == 1;
  if (tile.has_pad || (tile.space == Space::L1 && always_pads))
    transfer.local.burst = round_up(transfer.local.burst, kBlockBytes);
  return transfer;
}

Plan plan_load(const Instruction& issued, Architecture architecture) {
  const Instruction instruction = in_whole_bytes(issued);
  const GlobalTransfer transfer = makes_fractals(instruction) ? fractalising_transfer(instruction, architecture)
                                                              : plain_transfer(instruction, architecture);
  const Path path = instruction.tiles[0].space == Space::Ub ? Path::GmToUb : Path::GmToL1;
  return {Pipe::Mte2,
          {transfer.local, transfer.global},
          MoveWork{.path = path,
                   .instructions = transfer.instructions(),
                   .bytes = transfer.global.bytes(),
                   .makes_fractals = makes_fractals(instruction)}};
}

// A few rows at a time, so that each strip gets whole lines of the host's cache.
void load_fractals(const GlobalTransfer& transfer, const CoreMemory& memory) {
  constexpr int64_t kRowsAtOnce = 4, kRowsAhead = 8;
  const int64_t row_bytes = transfer.global.burst, strip_bytes = transfer.local.repetitions[0].stride;
  const auto [rows, pitch] = transfer.global.repetitions[0];
  const int64_t whole = row_bytes / kBlockBytes * kBlockBytes;
  for (int64_t first = 0; first < rows && row_bytes > 0; first += kRowsAtOnce) {
    const int64_t count = std::min(kRowsAtOnce, rows - first);
    const std::byte* from = memory.at(Space::Gm, transfer.global.base + first * pitch);
    std::byte* lines = memory.at(Space::L1, transfer.local.base + first * kBlockBytes);
    const int64_t ahead = first + kRowsAhead + kRowsAtOnce <= rows ? kRowsAhead * pitch : 0;
    for (int64_t done = 0; done < whole; done += kBlockBytes, lines += strip_bytes) {
      for (int64_t row = 0; row < count; ++row) {
        __builtin_prefetch(from + row * pitch + done + ahead);
        std::memcpy(lines + row * kBlockBytes, from + row * pitch + done, kBlockBytes);
      }
    }
    for (int64_t row = 0; row < count && whole < row_bytes; ++row) {
      std::memset(lines + row * kBlockBytes, 0, kBlockBytes);
      copy_bytes(from + row * pitch + whole, lines + row * kBlockBytes, row_bytes - whole);
    }
  }
}

void load_values(const Instruction& issued, const CoreMemory& memory) {
  const Instruction instruction = in_whole_bytes(issued);
  if (makes_fractals(instruction)) {
    return load_fractals(fractalising_transfer(instruction, memory.architecture), memory);
  }

  const TileOperand& tile = instruction.tiles[0];
  const GlobalTransfer transfer = plain_transfer(instruction, memory.architecture);
  const int64_t bytes = transfer.global.burst;
  transfer.for_each_burst(memory, [&](const std::byte* from, std::byte* to) {
    copy_bytes(from, to, bytes);
    fill_elements(tile.type, tile.pad_bits, to + bytes, (transfer.local.burst - bytes) / size_of(tile.type));
  });
}

}  // namespace

namespace ops {
const Definition tload{"TLOAD", plan_load, load_values};
}  // namespace ops

}  // namespace ascsim::isa
