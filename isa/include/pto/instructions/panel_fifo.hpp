// The calls on a TMPipe. In global memory a slot holds the vector cores' tile as panels of the cube's tile's shape:
// the cube moves one panel at a time, and a vector core its rows of all of them. The entry offset selects which.
#pragma once

#include "ascsim/ring_transfer.hpp"

namespace ascsim::isa {

template <typename Ring>
concept PanelRing = requires { typename Ring::DataFiFo; };

// Calls `move(tile or its window, tensor)` for each panel that this core moves.
template <typename Ring, typename End, typename T, typename Move>
void for_each_panel(const Ring& ring, const End& end, const T& tile, Move move) {
  using Element = typename T::DType;
  using OfCube = std::conditional_t<Ring::kToCube, typename Ring::PoppedTile, typename Ring::PushedTile>;
  using OfVector = std::conditional_t<Ring::kToCube, typename Ring::PushedTile, typename Ring::PoppedTile>;
  static_assert(OfVector::Cols % OfCube::Cols == 0,
                "the Vec tile of a TMPipe must be a whole number of the cube's wide");
  constexpr size_t kPanels = OfVector::Cols / OfCube::Cols, kPanelBytes = OfCube::Numel * sizeof(Element);

  char* slot = reinterpret_cast<char*>(ring.fifo.fifoBase) +
               end.tileIndex % Ring::DataFiFo::fifoDepth * kPanels * kPanelBytes + end.entryOffset;
  if constexpr (T::Loc == pto::TileType::Vec) {
    pto::Tile<pto::TileType::Vec, Element, T::Rows, T::Cols, pto::BLayout::RowMajor, T::Rows, OfCube::Cols> window;
    for (size_t panel = 0; panel < kPanels; ++panel) {
      aim(window, reinterpret_cast<uintptr_t>(tile.data() + panel * OfCube::Cols));
      move(window, rows_at<Element>(slot + panel * kPanelBytes, T::Rows, OfCube::Cols, OfCube::Cols));
    }
  } else {
    move(tile, rows_at<Element>(slot, T::Rows, T::Cols, T::Cols));
  }
}

}  // namespace ascsim::isa

namespace pto {

// On A5 neither end advances by itself: the kernel names each entry with setTileId.
template <ascsim_isa::AnyTile T, ascsim_isa::PanelRing Ring>
RecordEvent TPUSH(T& tile, Ring& ring, ASCSIM_EVENTS) {
  wait_for_events(ASCSIM_CALL);
  if (ring.prod.getAllocateStatus()) ring.prod.allocate(site);
  if constexpr (Ring::kThroughGm) {
    ascsim_isa::for_each_panel(ring, ring.prod, tile, [&](const auto& part, const auto& panel) {
      ascsim_isa::store_entry<Ring::kUnitFlag>(site, panel, part);
    });
  } else {
    using Popped = typename Ring::PoppedTile;
    static_assert((T::Rows == Popped::Rows) != (T::Cols == Popped::Cols),
                  "a TMPipe on chip splits either the rows or the columns between the vector cores");
    const size_t slot = ring.prod.tileIndex % Ring::DataFiFo::fifoDepth * ascsim_isa::bytes_of<Popped>();
    const size_t address = ring.fifo.localFiFoBase + slot + (Ring::kToCube ? 0 : ring.prod.entryOffset);
    ascsim_isa::move_to_partner<T::Rows == Popped::Rows ? TILE_LEFT_RIGHT : TILE_UP_DOWN>(
        site, static_cast<uint32_t>(address), tile, static_cast<int>(get_subblockid()));
  }
  if (!ascsim_isa::kTargetIsA5) ++ring.prod.tileIndex;
  if (ring.prod.getRecordStatus()) ring.prod.record(site);
  return {site};
}

// From a ring on chip it only waits: the kernel aims the tile, and returns the space with TFREE.
template <ascsim_isa::AnyTile T, ascsim_isa::PanelRing Ring>
RecordEvent TPOP(T& tile, Ring& ring, ASCSIM_EVENTS) {
  wait_for_events(ASCSIM_CALL);
  if (ring.cons.getWaitStatus()) ring.cons.wait(site);
  if constexpr (Ring::kThroughGm) {
    if constexpr (constexpr int kLocalSlots = Ring::DataFiFo::localFiFoDepth; kLocalSlots > 0) {
      TASSIGN(tile, ring.fifo.localFiFoBase + ring.cons.tileIndex % kLocalSlots * ascsim_isa::bytes_of<T>());
    }
    ascsim_isa::for_each_panel(ring, ring.cons, tile, [&](const auto& part, const auto& panel) {
      ascsim_isa::load(ascsim_isa::Call{site}, part, panel);
    });
    if (ring.cons.getFreeStatus()) ring.cons.free(site);
  }
  if (!ascsim_isa::kTargetIsA5) ++ring.cons.tileIndex;
  return {site};
}

template <ascsim_isa::PanelRing Ring>
RecordEvent TFREE(Ring& ring, ASCSIM_EVENTS) {
  wait_for_events(ASCSIM_CALL);
  if (ascsim_isa::kTargetIsA5 && ring.cons.getFreeStatus()) ring.cons.free(site);
  return {site};
}

}  // namespace pto
