// A5's TMOV, TEXTRACT and TINSERT from L0C to the UB of one vector core, or half to each.
#include <fmt/format.h>

#include "ascsim/vector_move.hpp"
#include "isa/machine/problem.hpp"
#include "isa/pto/values/fixpipe.hpp"
#include "isa/pto/values/tile_rows.hpp"

namespace ascsim::isa {
namespace {

using pto::AccToVecMode;

// Writing columns takes FixPipe four times as long as writing rows (asc-devkit, theoretical cube performance).
constexpr int64_t kTransposingPasses = 4;
constexpr int64_t kSplitColumns = 2 * kFractalLines;

// What one vector core receives.
struct Share {
  TileOperand to;
  Rectangle window;
  Rectangle target;
};

struct Delivery {
  TileOperand from;
  Rectangle window;
  boost::container::static_vector<Share, 2> shares;
};

template <Motion Kind>
Rectangle drained_part(const Instruction& instruction, const TileOperand& src, AccToVecMode receivers) {
  const TileOperand& dst = instruction.tiles[0];
  Rectangle part = valid_part(instruction.tiles[1]);
  if (Kind == Motion::Extract) {
    if (receivers < AccToVecMode::DualModeSplitM) part = valid_part(dst);
    part = {part.rows, round_up(part.cols, kBlockBytes / size_of(dst.type)), instruction.row, instruction.col};
  } else if (dst.layout == Layout::Nz) {
    part = {src.rows,
            round_up(part.cols, receivers == AccToVecMode::DualModeSplitN ? kSplitColumns : dst.fractal_cols)};
  }
  if (part.col % kFractalLines != 0) {
    throw OperandError(OperandError::Kind::Misaligned,
                       fmt::format("the window at column {} does not start on a fractal of L0C", part.col),
                       "use a column that is a multiple of 16");
  }
  return part;
}

template <Motion Kind>
Delivery delivery_of(const Instruction& instruction) {
  const AccToVecMode receivers = instruction.settings.as<VectorMove>().receivers;
  const TileOperand src = as_stored(instruction.tiles[1]);
  require_accumulator_layout(src);
  Delivery delivery{src, drained_part<Kind>(instruction, src, receivers), {}};
  const auto give = [&](Owner owner, const Rectangle& window) {
    Share share{instruction.tiles[0], window, {window.rows, window.cols}};
    share.to.owner = owner;
    if (Kind == Motion::Insert) share.target = {window.rows, window.cols, instruction.row, instruction.col};
    delivery.shares.push_back(share);
  };

  Rectangle part = delivery.window;
  if (receivers < AccToVecMode::DualModeSplitM) {
    give(receivers == AccToVecMode::SingleModeVec0 ? Owner::Vector0 : Owner::Vector1, part);
    return delivery;
  }
  const bool by_rows = receivers == AccToVecMode::DualModeSplitM;
  if (by_rows ? part.rows % 2 != 0 : part.cols % kSplitColumns != 0) {
    throw OperandError(OperandError::Kind::Misaligned,
                       fmt::format("{} x {} elements cannot be split between the vector cores", part.rows, part.cols),
                       by_rows ? "make the valid rows even" : "make the valid columns a multiple of 32");
  }
  (by_rows ? part.rows : part.cols) /= 2;
  give(Owner::Vector0, part);
  by_rows ? part.row += part.rows : part.col += part.cols;
  give(Owner::Vector1, part);
  return delivery;
}

template <Motion Kind>
Plan plan_delivery(const Instruction& instruction, Architecture /*architecture*/) {
  const auto [src, window, shares] = delivery_of<Kind>(instruction);
  const TileOperand& dst = instruction.tiles[0];
  // Rounded up to a block of bytes, the window may end one fractal past the tile, as it does on the chip.
  TileOperand reach = src;
  reach.cols += kFractalLines;
  require_inside(reach, window, "window");
  const int64_t elements = window.rows * window.cols;
  Plan plan{Pipe::Fix,
            {},
            MoveWork{.path = Path::L0cToUb,
                     .bytes = Bytes(elements * size_of(dst.type)),
                     .elements = elements,
                     .destinations = std::ssize(shares),
                     .passes = dst.layout == Layout::Dn ? kTransposingPasses : 1}};
  for (const Share& share : shares) {
    require_inside(dst, share.target, "result");
    plan.footprint.push_back(lines_of(share.to, Access::Write, share.target));
  }
  plan.footprint.push_back(region_of(src, Access::Read, window));
  const Region table = quantisation_table(instruction.settings.as<VectorMove>().quantisation, window);
  if (!table.empty()) plan.footprint.push_back(table);
  return plan;
}

template <Motion Kind>
void deliver(const Instruction& instruction, const CoreMemory& memory) {
  const Delivery delivery = delivery_of<Kind>(instruction);
  for (const Share& share : delivery.shares) {
    const std::vector<std::byte> rows =
        drain_accumulator(instruction, memory, delivery.from, share.window, share.to.type,
                          instruction.settings.as<VectorMove>().quantisation);
    write_rows(memory, share.to, share.target, rows.data());
  }
}

}  // namespace

namespace ops {
const Definition tmov_to_ub{"TMOV", plan_delivery<Motion::Move>, deliver<Motion::Move>};
const Definition textract_to_ub{"TEXTRACT", plan_delivery<Motion::Extract>, deliver<Motion::Extract>};
const Definition tinsert_to_ub{"TINSERT", plan_delivery<Motion::Insert>, deliver<Motion::Insert>};
}  // namespace ops

}  // namespace ascsim::isa
