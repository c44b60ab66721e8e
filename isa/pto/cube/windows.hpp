// What the moves on the cube side report about the rectangle that they take or fill.
#pragma once

#include <fmt/format.h>

#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {

inline void report_outside(Lowering& out, const TileOperand& tile, const Rectangle& window) {
  if (window.rows * window.cols == 0 ||
      (window.row + window.rows <= tile.rows && window.col + window.cols <= tile.cols))
    return;
  out.report(Problem::Kind::Harmful,
             fmt::format("has a window of {} x {} at ({}, {}), which does not fit its tile of {} x {} in {}; a board "
                         "moves other bytes there, and so does this run",
                         window.rows, window.cols, window.row, window.col, tile.rows, tile.cols, name_of(tile.space)),
             "enlarge the tile, or shrink or move the window");
}

inline void report_off_fractal(Lowering& out, const Rectangle& window, int64_t row_step, int64_t col_step) {
  if (window.row % row_step == 0 && window.col % col_step == 0) return;
  out.report(
      Problem::Kind::Harmful,
      fmt::format("has a window at ({}, {}), which does not start on a fractal; a board starts elsewhere, and so "
                  "does this run",
                  window.row, window.col),
      fmt::format("use a row that is a multiple of {} and a column that is a multiple of {}", row_step, col_step));
}

}  // namespace ascsim::isa
