// The footprints, work and values of MGATHER and MSCATTER. gather_global_steps.cpp chooses their pipes.
#include <algorithm>

#include "isa/instructions/global_transfer.hpp"
#include "isa/instructions/indices.hpp"
#include "isa/instructions/table.hpp"
#include "isa/instructions/vector_work.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kWarpThreads = 32;

bool is_staged(const Instruction& instruction) {
  return instruction.tiles[0].space == Space::L1 && !instruction.settings.as<TableAccess>().by_rows;
}

// The staging area has the layout of the tile.
Region staging_area(const Instruction& instruction, Access access) {
  const TileOperand& tile = instruction.tiles[0];
  return {Space::Gm, access, size_of(tile.type),
          reinterpret_cast<intptr_t>(instruction.settings.as<TableAccess>().staging), whole_tile(tile, access).burst};
}

// The rows of the tile that this step moves.
Rectangle rows_of_step(const Table& table, const TableAccess& access) {
  return access.only_row < 0 ? table.part() : Rectangle{1, table.part().cols, access.only_row};
}

// The indices of rows follow each other in memory, whatever the shape that holds them.
Region index_region(const Instruction& instruction, const Rectangle& part) {
  const auto access = instruction.settings.as<TableAccess>();
  const Rectangle used = access.by_rows ? Rectangle{1, part.rows} : part;
  if (instruction.tiles[0].space == Space::L1) {
    return global_rows(access.indices, Access::Read, used.rows, used.cols, access.indices.stride[3]);
  }
  TileOperand indices = instruction.tiles[1];
  if (access.by_rows && indices.layout == Layout::Dn) indices = transposed(indices);
  if (access.by_rows) indices.cols *= indices.rows;
  require_inside(indices, used, "block of indices");
  return region_of(indices, Access::Read, used);
}

// Calls visit(row, col, element) for each element of the step, with a null element where the index is dropped.
template <typename Visit>
void for_each_pair(const Instruction& instruction, const CoreMemory& memory, Visit&& visit) {
  const auto access = instruction.settings.as<TableAccess>();
  const Table table(instruction);
  const Region indices = index_region(instruction, table.part());
  const auto index_at = [&](int64_t row, int64_t col) {
    constexpr int64_t kIndexBytes = 4;
    const int64_t address = access.by_rows ? indices.base + row * kIndexBytes
                            : indices.space == Space::Ub
                                ? address_of(instruction.tiles[1], row, col)
                                : indices.base + row * indices.repetitions[0].stride + col * kIndexBytes;
    return read_index(DType::U32, memory.at(indices.space, address));
  };

  IndexCheck check(table.slots(), access.by_rows ? "rows of the table" : "elements of the table");
  const Rectangle part = rows_of_step(table, access);
  for (int64_t row = part.row; row < part.row + part.rows; ++row) {
    for (int64_t col = 0, slot = 0; col < part.cols; ++col) {
      if (col == 0 || !access.by_rows) slot = index_at(row, col);
      if (access.beyond == Beyond::Clamp) slot = std::min(slot, table.slots() - 1);
      if (access.beyond == Beyond::Wrap) slot %= table.slots();
      visit(row, col,
            check.admits(slot) ? memory.at(Space::Gm, table.address(slot, access.by_rows ? col : 0)) : nullptr);
    }
  }
  if (access.beyond == Beyond::Report) check.report();
}

void list_slots(const Instruction& instruction, const CoreMemory& memory, std::vector<Region::Extent>& runs) {
  const int64_t size = size_of(instruction.tiles[0].type);
  for_each_pair(instruction, memory, [&](int64_t /*row*/, int64_t /*col*/, const std::byte* element) {
    if (element == nullptr) return;
    const int64_t address = reinterpret_cast<intptr_t>(element);
    if (runs.empty() || runs.back().end != address) runs.push_back({address, address});
    runs.back().end += size;
  });
}

Region indexed_region(const Table& table, Access access) {
  Region region = table.region(access);
  region.role = Role::Indexed;
  return region;
}

Plan with_slots(const Instruction& instruction, Plan plan) {
  plan.list_indexed = [instruction](const CoreMemory& memory, std::vector<Region::Extent>& runs) {
    list_slots(instruction, memory, runs);
  };
  return plan;
}

// Rows go by DMA, one instruction each. Elements go through the scalar unit, or on A5 through warps of threads.
Plan plan_step(const Instruction& instruction, const Table& table, Path path, std::initializer_list<Region> footprint) {
  const auto access = instruction.settings.as<TableAccess>();
  const DType type = instruction.tiles[0].type;
  const Rectangle part = rows_of_step(table, access);
  const int64_t elements = part.rows * part.cols;
  const int64_t cleared = is_staged(instruction) ? int64_t{instruction.tiles[0].rows} * instruction.tiles[0].cols : 0;
  if (access.pipe == Pipe::Scalar) {
    const int64_t per_element = access.update == pto::ScatterAtomicOp::None ? 3 : 4;
    return {Pipe::Scalar, footprint, ScalarWork{per_element * elements + cleared}};
  }
  if (access.pipe != Pipe::Vector) {
    const int64_t per_row = instruction.global.layout == Layout::Nz ? instruction.global.shape[0] : 1;
    return {access.pipe, footprint, MoveWork{path, part.rows * per_row, Bytes(elements * size_of(type))}};
  }
  // To find the last writer, a thread for each slot goes through the indices.
  const int64_t searches =
      access.last_wins ? ceil_div(table.slots(), kWarpThreads) * (access.by_rows ? part.rows : elements) : 0;
  return vector_plan(Architecture::A5,
                     {.steps = {step(VectorClass::Gather, type, 1, ceil_div(std::max(elements, cleared), kWarpThreads)),
                                step(VectorClass::Binary, type, 1, searches)}},
                     footprint);
}

// Where DMA fills fractals, the zeros of dropped rows come from clearing the whole tile.
bool clears_whole_tile(const Instruction& instruction) {
  const auto access = instruction.settings.as<TableAccess>();
  return is_staged(instruction) ||
         (has_fractals(instruction.tiles[0]) && access.by_rows && access.beyond == Beyond::Drop);
}

Region gathered_region(const Instruction& instruction, const Table& table) {
  if (is_staged(instruction)) return staging_area(instruction, Access::Write);
  const TileOperand& dst = instruction.tiles[0];
  return clears_whole_tile(instruction) ? whole_tile(dst, Access::Write) : region_of(dst, Access::Write, table.part());
}

Plan plan_gather(const Instruction& instruction, Architecture /*architecture*/) {
  const Table table(instruction);
  return with_slots(instruction,
                    plan_step(instruction, table, instruction.tiles[0].space == Space::L1 ? Path::GmToL1 : Path::GmToUb,
                              {gathered_region(instruction, table), indexed_region(table, Access::Read),
                               index_region(instruction, table.part())}));
}

void gather(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand& dst = instruction.tiles[0];
  const Region target = gathered_region(instruction, Table(instruction));
  std::byte* start = memory.at(target.space, target.base);
  if (clears_whole_tile(instruction)) fill_elements(DType::U8, 0, start, target.burst);
  for_each_pair(instruction, memory, [&](int64_t row, int64_t col, const std::byte* from) {
    std::byte* to = start + (address_of(dst, row, col) - dst.address);
    from == nullptr ? fill_elements(dst.type, 0, to, 1) : copy_bytes(from, to, size_of(dst.type));
  });
}

Plan plan_staged_load(const Instruction& instruction, Architecture /*architecture*/) {
  const Region tile = whole_tile(instruction.tiles[0], Access::Write);
  return {Pipe::Mte2, {tile, staging_area(instruction, Access::Read)}, MoveWork{Path::GmToL1, 1, tile.bytes()}};
}

void load_staged(const Instruction& instruction, const CoreMemory& memory) {
  const Region staged = staging_area(instruction, Access::Read);
  copy_bytes(memory.at(Space::Gm, staged.base), element(memory, instruction.tiles[0], 0, 0), staged.burst);
}

Plan plan_scatter(const Instruction& instruction, Architecture /*architecture*/) {
  const auto access = instruction.settings.as<TableAccess>();
  const Table table(instruction);
  return with_slots(
      instruction,
      plan_step(instruction, table, Path::UbToGm,
                {indexed_region(table, access.update == pto::ScatterAtomicOp::None ? Access::Write : Access::Update),
                 region_of(instruction.tiles[0], Access::Read, rows_of_step(table, access)),
                 index_region(instruction, table.part())}));
}

void update_element(pto::ScatterAtomicOp update, DType type, const std::byte* from, std::byte* to) {
  if (update == pto::ScatterAtomicOp::None) return copy_bytes(from, to, size_of(type));
  const Binary operation = update == pto::ScatterAtomicOp::Add   ? Binary::Add
                           : update == pto::ScatterAtomicOp::Max ? Binary::Max
                                                                 : Binary::Min;
  with_lane_type(type, [&]<typename Lane>(Lane result) {
    const auto held = read_lane<Lane>(type, to), given = read_lane<Lane>(type, from);
    apply(operation, &held, &given, std::span(&result, 1));
    write_lanes(type, std::span<const Lane>(&result, 1), to);
  });
}

void scatter(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand& src = instruction.tiles[0];
  const pto::ScatterAtomicOp update = instruction.settings.as<TableAccess>().update;
  for_each_pair(instruction, memory, [&](int64_t row, int64_t col, std::byte* to) {
    if (to != nullptr) update_element(update, src.type, element(memory, src, row, col), to);
  });
}

}  // namespace

namespace ops {
const Definition mgather{"MGATHER", plan_gather, gather};
const Definition mgather_staged{"MGATHER", plan_staged_load, load_staged};
const Definition mscatter{"MSCATTER", plan_scatter, scatter};
}  // namespace ops

}  // namespace ascsim::isa
