// TMOV, TEXTRACT and TINSERT within UB.
#include "ascsim/vector_move.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/instructions/vector_work.hpp"
#include "isa/machine/problem.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/rounding.hpp"
#include "isa/pto/values/tile_rows.hpp"

namespace ascsim::isa {
namespace {

// One rectangle on its way from one tile to another.
struct Copy {
  enum class Means : uint8_t { Vectors, Gathers, ScalarUnit, Widening };

  TileOperand to;
  TileOperand from;
  Rectangle target;
  Rectangle window;
  Means means = Means::Vectors;
};

using Copies = boost::container::static_vector<Copy, 2>;

int64_t block_of(const TileOperand& tile) { return kBlockBytes / size_of(tile.type); }

// A5's vector stores space NZ strips by the valid rows, whatever the tile's capacity.
TileOperand as_scattered(const TileOperand& tile) {
  TileOperand result = tile;
  result.rows = static_cast<int32_t>(round_up(valid_part(tile).rows, kFractalLines) + (tile.spare_row ? 1 : 0));
  return result;
}

Copy regrouping_to_zn(const TileOperand& dst, const TileOperand& src) {
  const Rectangle part = valid_part(dst);
  if (part.rows % dst.fractal_rows != 0 || part.cols % dst.fractal_cols != 0 || part.cols != src.cols) {
    throw OperandError(OperandError::Kind::Misaligned, "ND becomes ZN only in whole fractals and whole source rows",
                       "make the valid shape a multiple of a fractal, and as wide as the source tile");
  }
  return {packed(dst, part.rows, part.cols), src, part, part, Copy::Means::Gathers};
}

Copies whole_move(const Instruction& instruction, Architecture architecture) {
  TileOperand dst = instruction.tiles[0], src = instruction.tiles[1];
  if (src.layout == Layout::Nd && dst.layout == Layout::Zn) return {regrouping_to_zn(dst, src)};
  if (src.layout == Layout::Nd && dst.layout == Layout::Nz) {
    const Rectangle part{valid_part(src).rows, valid_part(dst).cols};
    return {{as_scattered(dst), src, part, part}};
  }
  if (src.layout == Layout::Dn) dst = transposed(dst), src = transposed(src);
  const Rectangle room = valid_part(dst), held = valid_part(src);
  Rectangle part{std::min(room.rows, held.rows), std::min(room.cols, held.cols)};
  // A2/A3 copies by DMA, which knows only whole blocks.
  if (architecture == Architecture::A2A3 && src.layout == Layout::Nd) part.cols = round_up(part.cols, block_of(src));
  return {{dst, src, part, part}};
}

template <Motion Kind>
Copies window_move(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const TileOperand& small = Kind == Motion::Extract ? dst : src;
  const bool on_a5 = architecture == Architecture::A5, in_strips = small.layout == Layout::Nz;
  Rectangle placed = valid_part(small);
  placed.row = instruction.row;
  placed.col = instruction.col;

  const bool by_scalar = small.has_static_shape() && placed.rows == 1 && placed.cols == 1 &&
                         !(on_a5 && in_strips && Kind == Motion::Insert);
  if (!by_scalar && on_a5 && in_strips) {
    placed.cols = round_up(placed.cols / values_per_element(small.type), block_of(small));
    placed.col /= values_per_element(small.type);
  }
  if (!by_scalar && (in_strips || !on_a5) && placed.col % block_of(small) != 0) {
    throw OperandError(OperandError::Kind::Misaligned,
                       fmt::format("the window at column {} does not start on a block of 32 bytes", instruction.col),
                       fmt::format("use a column that is a multiple of {}", block_of(small)));
  }
  const Rectangle corner{placed.rows, placed.cols};
  return {{dst, src, Kind == Motion::Extract ? corner : placed, Kind == Motion::Extract ? placed : corner,
           by_scalar ? Copy::Means::ScalarUnit : Copy::Means::Vectors}};
}

Copies two_windows(const Instruction& instruction, Architecture architecture) {
  const TileOperand& src = instruction.tiles[2];
  const auto copy = [&](const TileOperand& dst, int64_t row, int64_t col) {
    const Rectangle valid = valid_part(dst);
    const bool single = valid.rows == 1 && valid.cols == 1;
    const int64_t packing = single ? 1 : values_per_element(src.type);
    Copy result{dst, src, {valid.rows, valid.cols / packing}, {valid.rows, valid.cols / packing, row, col / packing}};
    if (architecture == Architecture::A5) {
      result.to = as_scattered(dst);
    } else if (col % block_of(src) != 0) {
      result.means = Copy::Means::ScalarUnit;
    } else if (valid.cols * size_of(src.type) % 2 != 0) {
      result.means =
          Copy::Means::Widening;  // A2/A3 masks lanes of 16 bits, so odd bytes pass through scratch as halves
    }
    if (single) result.means = Copy::Means::ScalarUnit;
    return result;
  };
  const auto move = instruction.settings.as<VectorMove>();
  return {copy(instruction.tiles[0], instruction.row, instruction.col),
          copy(instruction.tiles[1], move.second_row, move.second_col)};
}

// The rows of one strip that are widened at a time.
TileOperand scratch_for(const Copy& copy) {
  constexpr int64_t kMostRows = pto::TMP_UB_SIZE / (2 * kBlockBytes);
  return {.type = DType::F16,
          .rows = static_cast<int32_t>(std::min(copy.window.rows, kMostRows)),
          .cols = kBlockBytes,
          .address = pto::TMP_UB_OFFSET};
}

void add_work(const Copy& copy, Architecture architecture, VectorWork& work) {
  const DType type = copy.to.type;
  const Rectangle& part = copy.target;
  const int64_t strips = ceil_div(part.cols, block_of(copy.to));
  const int64_t dense_repeats = ceil_div(part.rows * strips * kBlockBytes, kRepeatBytes);
  if (copy.means == Copy::Means::ScalarUnit) {
    ++work.scalar_round_trips;
    work.scalar_accesses += 2 * part.rows * part.cols;
  } else if (copy.means == Copy::Means::Gathers) {
    work.steps.push_back(step(VectorClass::Gather, type, 1, dense_repeats * (size_of(type) == 1 ? 2 : 1)));
  } else if (copy.means == Copy::Means::Widening) {
    const int64_t rows = scratch_for(copy).rows,
                  conversions = 2 * strips * ceil_div(part.rows, std::max<int64_t>(rows, 1));
    work.steps.push_back(step(VectorClass::Convert, DType::F16, conversions, rows));
    work.inner_barriers += conversions;
  } else if (copy.from.layout != copy.to.layout) {
    // A2/A3 copies one strip with each instruction, and A5 scatters a vector over eight.
    work.steps.push_back(architecture == Architecture::A2A3 ? step(VectorClass::Unary, type, strips, part.rows)
                                                            : strided_pass(VectorClass::Unary, type, part));
  } else if (copy.to.layout != Layout::Nd || (part.cols == copy.to.cols && part.cols == copy.from.cols)) {
    work.steps.push_back(step(VectorClass::Unary, type, 1, dense_repeats));
  } else {
    work.steps.push_back(strided_pass(VectorClass::Unary, type, part));
  }
}

template <auto Describe>
Plan plan_copies(const Instruction& instruction, Architecture architecture) {
  const Copies copies = Describe(instruction, architecture);
  VectorWork work;
  for (const Copy& copy : copies) {
    require_inside(copy.from, copy.window, "window");
    require_inside(copy.to, copy.target, "result");
    add_work(copy, architecture, work);
  }
  Plan plan = vector_plan(architecture, work, {});
  for (const Copy& copy : copies) {
    plan.footprint.push_back(lines_of(copy.to, Access::Write, copy.target));
    plan.footprint.push_back(lines_of(copy.from, Access::Read, copy.window));
    if (copy.means != Copy::Means::Widening) continue;
    const TileOperand scratch = scratch_for(copy);
    plan.footprint.push_back(
        region_of(scratch, Access::Write, {scratch.rows, std::min<int64_t>(scratch.cols, copy.window.cols)}));
    plan.footprint.back().role = Role::HiddenScratch;
  }
  return plan;
}

void pass_through_scratch(const Copy& copy, const std::vector<std::byte>& rows, const CoreMemory& memory) {
  const TileOperand scratch = scratch_for(copy);
  const Rectangle& part = copy.window;
  for (int64_t col = 0; col < part.cols; col += kBlockBytes) {
    for (int64_t row = 0; row < part.rows; ++row) {
      convert_elements({DType::I8, DType::F16}, rows.data() + row * part.cols + col,
                       element(memory, scratch, row % scratch.rows, 0), std::min(kBlockBytes, part.cols - col));
    }
  }
}

template <auto Describe>
void run_copies(const Instruction& instruction, const CoreMemory& memory) {
  for (const Copy& copy : Describe(instruction, memory.architecture)) {
    const std::vector<std::byte> rows = read_rows(memory, copy.from, copy.window);
    if (copy.means == Copy::Means::Widening) pass_through_scratch(copy, rows, memory);
    write_rows(memory, copy.to, copy.target, rows.data());
  }
}

template <auto Describe>
Definition copying(std::string_view name) {
  return {name, plan_copies<Describe>, run_copies<Describe>};
}

}  // namespace

namespace ops {
const Definition tmov_vector = copying<whole_move>("TMOV");
const Definition textract_vector = copying<window_move<Motion::Extract>>("TEXTRACT");
const Definition tinsert_vector = copying<window_move<Motion::Insert>>("TINSERT");
const Definition textract_twice = copying<two_windows>("TEXTRACT");
}  // namespace ops

}  // namespace ascsim::isa
