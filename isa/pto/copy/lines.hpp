// A copy between a view and a tile that lie alike, and the instructions that each generation makes of it.
#pragma once

#include "ascsim/global_copy.hpp"
#include "isa/machine/memory/instructions.hpp"
#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa::copies {

enum class Direction : uint8_t { Load, Store };

// In bytes.
struct Steps {
  int64_t count = 1;
  int64_t local = 0;
  int64_t global = 0;
};

// Rows, columns or strips of fractals, each of which is one burst. The view says how many there are, and the tile how
// long each is.
struct Lines {
  Address start;
  DType type = DType::U8;
  int64_t bytes = 0;
  int64_t view_bytes = 0;  // what the view says of a line; A2/A3 takes its gap from that
  Steps steps = {};
  std::array<Steps, 3> outer = {};  // innermost first
};

// Shapes and strides count 4-bit floats singly. An absurd stride is cut short of overflowing, and stays out of bounds.
int64_t bytes_of(DType type, int64_t elements);

// Throws if an extent is negative, or if there are more elements than `most`, by default those of any buffer.
void require_sane(std::span<const int64_t> shape, int64_t most = int64_t{1} << 24);

// The same memory, seen with the last two dimensions exchanged.
GlobalOperand mirrored(const GlobalOperand& view);

// Calls `visit` with the addresses in the buffer and in global memory at each turn of the loops, innermost first.
void for_each_start(const Address& start, std::span<const Steps> loops,
                    const std::function<void(const Address& local, const Address& global)>& visit);

// Reports where the two shapes disagree in a way that matters.
Lines lines_of(Lowering& out, const TileOperand& tile, const GlobalOperand& view, Direction direction);

// A2/A3. `padding` counts elements after each line.
void copy_bytes_of(Lowering& out, const Lines& lines, Direction direction, int64_t padding = 0);
void copy_blocks_of(Lowering& out, const Lines& lines, Direction direction);

// What A5's library does about the hardware's two loops.
enum class Loops : uint8_t {
  SetIfNeeded,  // and reset afterwards; a copy that needs none takes them as they are
  SetAndReset,
  SetAndLeft,
};

void copy_pitched(Lowering& out, const Lines& lines, Direction direction, Loops loops, bool pads_with_constant = false);

// Where the strips of several matrices lie in L1. The pitches count blocks.
struct Matrices {
  int64_t count = 1;
  int64_t row_pitch = 1;
  int64_t strip_pitch = 0;
  int64_t matrix_pitch = 0;
};

// A5: tells the FractalLoads that follow where their results go.
void set_fractal_layout(Lowering& out, const Matrices& matrices);

// One matrix, on either generation. `pitch` counts the elements from one row of the source to the next.
void load_strips(Lowering& out, const TileOperand& tile, int64_t first_row, const Address& source, int64_t rows,
                 int64_t cols, int64_t pitch);

}  // namespace ascsim::isa::copies
