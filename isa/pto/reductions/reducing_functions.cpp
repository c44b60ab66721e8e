// A5's reductions and searches. Every step rounds to the element type, so their order decides the last bits of a sum.
#include <bit>

#include "isa/pto/reductions/functions.hpp"
#include "isa/pto/reductions/lane_grid.hpp"

namespace ascsim::isa::reductions {
namespace {

Region column_of(const TileOperand& tile, int64_t rows) {
  return elements_of(rows_of(tile), Access::Write, tile.is_absent() ? 0 : rows, size_of(tile.type), tile.type);
}

Region first_row_of(const TileOperand& tile, int64_t cols) {
  return run_at(at(tile), Access::Write, tile.is_absent() ? 0 : cols * size_of(tile.type));
}

// Each strip is reduced by a tree, and their results are taken from left to right.
std::vector<float> reduce_strips(const CoreMemory& memory, const TileOperand& src, Binary operation) {
  const int64_t rows = src.valid_rows, strips = std::max<int64_t>(strips_of(src.valid_cols, src.type), 1);
  const int64_t width = strips * lanes_per_repeat(src.type);
  auto lanes = make_lanes(rows * width, identity_of<float>(operation));
  for (int64_t row = 0; row < rows; ++row)
    read_lanes(src.type, element(memory, src, row, 0), std::span(&lanes[row * width], src.valid_cols));
  for (int64_t left = width / 2; left >= strips; left /= 2) {
    fold_pairs(operation, lanes.data(), std::span(lanes).first(rows * left));
    round_lanes(src.type, std::span(lanes).first(rows * left));
  }
  for (int64_t row = 0; row < rows; ++row) {
    lanes[row] = lanes[row * strips];
    for (int64_t next = 1; next < strips; ++next)
      accumulate_lanes(operation, src.type, std::span(&lanes[row], 1), &lanes[row * strips + next]);
  }
  return lanes;
}

// The strips are combined lane by lane, and the last one is halved again and again.
template <typename Lane>
Lane reduce_by_halves(Binary operation, DType type, std::span<Lane> row) {
  if (row.empty()) return identity_of<Lane>(operation);
  size_t width = std::min(row.size(), static_cast<size_t>(lanes_per_repeat(type)));
  for (size_t first = width; first < row.size(); first += width)
    accumulate_lanes(operation, type, row.first(std::min(width, row.size() - first)), &row[first]);
  for (size_t upper = std::bit_ceil(width) / 2; upper > 0; width = upper, upper /= 2)
    accumulate_lanes(operation, type, row.first(width - upper), &row[upper]);
  return row[0];
}

void reduce_rows(const CoreMemory& memory, const RowReduction& call, Binary operation) {
  const TileOperand& src = call.src;
  const auto write = [&](const auto& results) {
    for (int64_t row = 0; row < src.valid_rows; ++row)
      write_lanes(src.type, std::span(&results[row], 1), element(memory, call.dst, row, 0));
  };
  if (operation != Binary::Multiply && is_real(src.type)) return write(reduce_strips(memory, src, operation));
  with_lane_type(src.type, [&]<typename Lane>(Lane) {
    LaneGrid<Lane> grid(memory, src, valid_part(src));
    auto results = make_lanes<Lane>(grid.rows());
    for (int64_t row = 0; row < grid.rows(); ++row) results[row] = reduce_by_halves(operation, src.type, grid.row(row));
    write(results);
  });
}

// Leaves the result in row 0. Even in sequence, the rows come in pairs.
template <typename Lane>
void fold_rows(Binary operation, DType type, LaneGrid<Lane>& grid, bool as_tree) {
  const auto merge = [&](int64_t into, int64_t from) {
    accumulate_lanes(operation, type, grid.row(into), grid.row(from).data());
  };
  for (int64_t count = grid.rows(), gap = 1; as_tree && count > 1; count /= 2, gap *= 2) {
    for (int64_t index = 0; index + 1 < count; index += 2) merge(index * gap, (index + 1) * gap);
    if (count % 2 == 1) merge((count - 3) * gap, (count - 1) * gap);
  }
  for (int64_t row = 1; !as_tree && row < grid.rows(); row += 2) {
    if (row + 1 < grid.rows()) merge(row, row + 1);
    merge(0, row);
  }
}

template <typename Search>
void find_extremes(const CoreMemory& memory, const Search& call, Binary extreme) {
  constexpr bool kInRows = std::is_same_v<Search, RowSearch>;
  const TileOperand& src = call.src;
  const int64_t lines = kInRows ? src.valid_rows : src.valid_cols, length = kInRows ? src.valid_cols : src.valid_rows;
  with_lane_type(src.type, [&]<typename Lane>(Lane) {
    LaneGrid<Lane> grid(memory, src, valid_part(src));
    for (int64_t line = 0; line < lines; ++line) {
      const auto lane = [&](int64_t index) -> Lane& { return kInRows ? grid.at(line, index) : grid.at(index, line); };
      int64_t best = 0;
      for (int64_t index = 1; index < length; ++index) {
        if (displaces(extreme, lane(index), lane(best))) best = index;
      }
      const int64_t row = kInRows ? line : 0, col = kInRows ? 0 : line;
      write_lanes(call.positions.type, std::span(&best, 1), element(memory, call.positions, row, col));
      if (!call.values.is_absent())
        write_lanes(src.type, std::span(&lane(best), 1), element(memory, call.values, row, col));
    }
  });
}

void require_candidates(int64_t lines, int64_t length) {
  if (lines == 0 || length > 0) return;
  throw OperandError(OperandError::Kind::Operand, "an empty source has no extreme",
                     "skip the instruction when the valid shape is empty");
}

}  // namespace

VectorFunction function_of(const RowReduction& call, Binary operation) {
  const DType type = call.src.type;
  const Rectangle part = valid_part(call.src);
  const int64_t strips = strips_of(part.cols, type);
  VectorSteps steps{loops(VectorClass::Binary, type, std::max<int64_t>(strips - 1, 0), part.rows),
                    loops(VectorClass::Reduce, type, strips, part.rows)};
  // Each halving of a product is an interleave and a multiplication.
  const int64_t halvings = std::countr_zero(static_cast<uint64_t>(lanes_per_repeat(type)));
  if (operation == Binary::Multiply) steps = {loops(VectorClass::Binary, type, strips + 2 * halvings, part.rows)};
  return {{column_of(call.dst, part.rows), region_of(call.src, Access::Read, part)},
          steps,
          [=](const CoreMemory& memory) { reduce_rows(memory, call, operation); }};
}

VectorFunction function_of(const ColumnReduction& call, Binary operation, const Address& scratch) {
  const DType type = call.src.type;
  const Rectangle part = valid_part(call.src);
  // The first level of a tree, one strip at a time. Its bytes are only spoilt here.
  Region level = run_at(scratch, Access::Write, call.as_tree ? std::min(part.cols * size_of(type), kRepeatBytes) : 0);
  level.repetitions[0] = {part.rows / 2, Rows::of(call.tmp).pitch};
  return {{first_row_of(call.dst, part.cols), region_of(call.src, Access::Read, part), level},
          {loops(VectorClass::Binary, type, strips_of(part.cols, type), part.rows)},
          [=](const CoreMemory& memory) {
            with_lane_type(type, [&]<typename Lane>(Lane) {
              LaneGrid<Lane> grid(memory, call.src, part);
              fold_rows(operation, type, grid, call.as_tree);
              overwrite_scratch(memory, level);
              write_lanes(type, grid.row(0), memory.at(at(call.dst)));
            });
          }};
}

VectorFunction function_of(const PairSums& call) {
  TileOperand dst = call.dst;
  const Rectangle sums{dst.valid_rows, dst.valid_cols / 2}, terms{sums.rows, 2 * sums.cols};
  // Full rows are taken as one long row, so their sums follow each other without a gap too.
  if (has_full_rows(dst) && has_full_rows(call.src) && dst.static_rows && call.src.static_rows) dst.cols /= 2;
  return {{region_of(dst, Access::Write, sums), region_of(call.src, Access::Read, terms)},
          {loops_over(VectorClass::BlockReduce, dst.type, terms)},
          [=, src = call.src](const CoreMemory& memory) {
            LaneGrid<float> grid(memory, src, terms);
            for (int64_t row = 0; row < grid.rows(); ++row) {
              const std::span<float> lanes = grid.row(row).first(sums.cols);
              fold_pairs(Binary::Add, lanes.data(), lanes);
              write_lanes(dst.type, lanes, element(memory, dst, row, 0));
            }
          }};
}

VectorFunction function_of(const RowSearch& call, Binary extreme) {
  constexpr int64_t kStepsToKeepTheBest = 6;
  const DType type = call.src.type;
  const Rectangle part = valid_part(call.src);
  const int64_t strips = strips_of(part.cols, type);
  require_candidates(part.rows, part.cols);
  return {{column_of(call.positions, part.rows), column_of(call.values, part.rows),
           region_of(call.src, Access::Read, part)},
          {loops(VectorClass::Reduce, type, strips, part.rows),
           loops(VectorClass::Binary, type, kStepsToKeepTheBest * strips, part.rows)},
          [=](const CoreMemory& memory) { find_extremes(memory, call, extreme); }};
}

VectorFunction function_of(const ColumnSearch& call, Binary extreme) {
  constexpr int64_t kStepsOfRow = 4;  // it is counted and compared, and its position and value are selected
  const DType type = call.src.type;
  const Rectangle part = valid_part(call.src);
  require_candidates(part.cols, part.rows);
  return {{first_row_of(call.positions, part.cols), first_row_of(call.values, part.cols),
           region_of(call.src, Access::Read, part)},
          {loops(VectorClass::Binary, type, kStepsOfRow * strips_of(part.cols, type), part.rows)},
          [=](const CoreMemory& memory) { find_extremes(memory, call, extreme); }};
}

}  // namespace ascsim::isa::reductions
