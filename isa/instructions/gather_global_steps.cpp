// The pipes on which MGATHER and MSCATTER run, and the flags that they pass on the way.
#include "isa/instructions/inner_flags.hpp"
#include "pto/instructions/gather_global.hpp"

namespace ascsim::isa {
namespace {

// The flag by which A5's vector core tells the cube core that the staging area is full.
constexpr int kStagedFlag = 2;

Operands on_pipe(Operands operands, Pipe pipe, int64_t only_row = -1) {
  auto access = operands.settings.as<TableAccess>();
  access.pipe = pipe;
  access.only_row = only_row;
  operands.settings = Settings::of(access);
  return operands;
}

void issue_scalar_loop(const Definition& definition, const Operands& operands, Site site) {
  order_pipes({PIPE_V, PIPE_MTE2, PIPE_MTE3}, {PIPE_S}, site);
  issue(definition, on_pipe(operands, Pipe::Scalar), site);
  order_pipes({PIPE_S}, {PIPE_V, PIPE_MTE2, PIPE_MTE3}, site);
}

void issue_threads(const Definition& definition, const Operands& operands, Site site) {
  const TileOperand& tile = operands.tiles[0];
  const bool is_one_element = tile.has_static_shape() && tile.valid_rows == 1 && tile.valid_cols == 1;
  if (is_one_element && !operands.settings.as<TableAccess>().by_rows) {
    return issue_between_vector_work(definition, on_pipe(operands, Pipe::Scalar), site);
  }
  issue(definition, on_pipe(operands, Pipe::Vector), site);
}

// Both kinds of core may make this call, and each does its share; a vector core has one only with threads.
void issue_gather_to_l1(const Operands& operands, Site site) {
  const auto access = operands.settings.as<TableAccess>();
  if (core_registers.core_kind == CoreKind::Vector) {
    if (!access.threaded || core_registers.subblock_id != 0) return;
    issue(ops::mgather, on_pipe(operands, Pipe::Vector), site);
    order_pipes({PIPE_V}, {PIPE_S}, site);
    return set_intra_block(PIPE_S, kStagedFlag, site);
  }
  if (access.threaded) {
    wait_intra_block(PIPE_MTE2, kStagedFlag, site);
  } else {
    issue(ops::mgather, on_pipe(operands, access.by_rows ? Pipe::Mte2 : Pipe::Scalar), site);
    order_pipes({PIPE_S}, {PIPE_MTE2}, site);
  }
  if (!access.by_rows) issue(ops::mgather_staged, operands, site);
}

}  // namespace

void issue_table_gather(const Operands& operands, Architecture target, const Call& call) {
  const Site site = call.site;
  wait_for_events(call);
  if (operands.tiles[0].space == Space::L1) return issue_gather_to_l1(operands, site);
  if (target == Architecture::A5) return issue_threads(ops::mgather, operands, site);
  if (!operands.settings.as<TableAccess>().by_rows) return issue_scalar_loop(ops::mgather, operands, site);
  order_pipes({PIPE_V, PIPE_MTE3}, {PIPE_S}, site);
  issue(ops::mgather, on_pipe(operands, Pipe::Mte2), site);
  // A board's scalar unit has read the indices by now and goes on. Here the transfer reads them, so it must wait.
  order_pipes({PIPE_MTE2}, {PIPE_V, PIPE_MTE3, PIPE_S}, site);
}

void issue_table_scatter(const Operands& operands, Architecture target, const Call& call) {
  const Site site = call.site;
  const auto access = operands.settings.as<TableAccess>();
  wait_for_events(call);
  if (target == Architecture::A5) return issue_threads(ops::mscatter, operands, site);
  if (!access.by_rows) return issue_scalar_loop(ops::mscatter, operands, site);

  order_pipes({PIPE_V, PIPE_MTE2}, {PIPE_S}, site);
  // Sums may land in any order. A plain row waits for the one before, so that the last writer wins.
  const TileOperand& src = operands.tiles[0];
  const bool row_by_row =
      access.update == pto::ScatterAtomicOp::None && src.valid_rows > 1 && src.valid_rows <= src.rows;
  for (int64_t row = 0; row < (row_by_row ? src.valid_rows : 1); ++row) {
    issue(ops::mscatter, on_pipe(operands, Pipe::Mte3, row_by_row ? row : -1), site);
    order_pipes({PIPE_MTE3}, {PIPE_S}, site);
  }
  order_pipes({PIPE_MTE3}, {PIPE_V, PIPE_MTE2}, site);
}

}  // namespace ascsim::isa
