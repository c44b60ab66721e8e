// MGATHER and MSCATTER as A5's warps of threads run them.
#include <cstring>

#include "isa/machine/values/lanes.hpp"
#include "isa/machine/vector/instructions.hpp"
#include "isa/pto/copy/table.hpp"

namespace ascsim::isa::copies {
namespace {

constexpr int64_t kWarpThreads = 32;

// Calls visit(element, slot) for each element; the slot is absent where the index is dropped. An index that is to be
// reported throws at the end, so that the good ones have taken effect.
template <typename Visit>
void for_each_pair(const Table& table, const CoreMemory& memory, Visit visit) {
  std::optional<int64_t> stray;
  for (int64_t row = 0; row < table.part().rows; ++row) {
    for (int64_t col = 0; col < table.part().cols; ++col) {
      uint32_t index = 0;
      std::memcpy(&index, memory.at(table.index_address(row, col)), sizeof index);
      std::optional<int64_t> slot = table.slot_of(index);
      if (slot >= table.slots()) {
        if (!stray) stray = slot;
        slot.reset();
      }
      visit(table.element_address(row, col),
            slot ? std::optional(table.address(*slot, table.call().by_rows ? col : 0)) : std::nullopt);
    }
  }
  if (!stray) return;
  throw OperandError(OperandError::Kind::OutOfBounds, table.describe_stray(*stray),
                     "keep the indices in range, and let the instruction wait for whatever writes them");
}

VectorFunction threads_over(const Table& table, int64_t elements, Footprint footprint, Values values) {
  const TableAccess& call = table.call();
  const int64_t size = size_of(call.tile.type);
  VectorFunction function{
      std::move(footprint), {{VectorClass::Gather, size <= 2, 1, ceil_div(elements, kWarpThreads)}}, std::move(values)};
  // To find the last writer, a thread for each slot goes through the indices.
  if (call.last_wins) {
    const int64_t searches = ceil_div(table.slots(), kWarpThreads) * (call.by_rows ? table.part().rows : elements);
    function.steps.push_back({VectorClass::Binary, size <= 2, 1, searches});
  }
  function.footprint.push_back(table.index_region());
  function.list_indexed = [table, size](const CoreMemory& memory, std::vector<Region::Extent>& runs) {
    for_each_pair(table, memory, [&](const Address& /*element*/, const std::optional<Address>& slot) {
      if (!slot) return;
      if (runs.empty() || runs.back().end != slot->offset) runs.push_back({slot->offset, slot->offset});
      runs.back().end += size;
    });
  };
  return function;
}

}  // namespace

void gather_by_threads(Lowering& out, const Table& table) {
  const TileOperand& tile = table.call().tile;
  const bool is_staged = tile.space == Space::L1;
  const int64_t elements = is_staged ? int64_t{tile.rows} * tile.cols : table.part().rows * table.part().cols;
  const int64_t size = size_of(tile.type);
  const Region result = is_staged ? run_at(table.element_address(0, 0), Access::Write, elements * size)
                                  : region_of(tile, Access::Write, table.part());
  emit(out, threads_over(table, elements, {result, table.region(Access::Read)}, [=](const CoreMemory& memory) {
         if (is_staged) fill_elements(DType::U8, 0, memory.at(Space::Gm, result.base), result.burst);
         for_each_pair(table, memory, [&](const Address& element, const std::optional<Address>& slot) {
           slot ? copy_bytes(memory.at(*slot), memory.at(element), size)
                : fill_elements(DType::U8, 0, memory.at(element), size);
         });
       }));
}

void scatter_by_threads(Lowering& out, const Table& table) {
  const Access access = table.call().update == pto::ScatterAtomicOp::None ? Access::Write : Access::Update;
  const Footprint footprint = {table.region(access), region_of(table.call().tile, Access::Read, table.part())};
  emit(out, threads_over(table, table.part().rows * table.part().cols, footprint, [table](const CoreMemory& memory) {
         for_each_pair(table, memory, [&](const Address& element, const std::optional<Address>& slot) {
           if (slot) update_element(table.call().update, table.call().tile.type, memory.at(element), memory.at(*slot));
         });
       }));
}

}  // namespace ascsim::isa::copies
