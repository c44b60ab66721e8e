// Where a TPipe's entries lie, and how a tile gets into a slot and out of it.
#pragma once

#include "pto/common/fifo.hpp"
#include "pto/common/fixpipe.hpp"
#include "pto/common/pto_tile.hpp"
#include "pto/instructions/address.hpp"
#include "pto/instructions/load_store.hpp"
#include "pto/instructions/move.hpp"
#include "pto/instructions/store_accumulator.hpp"

namespace ascsim::isa {

template <typename Element>
auto rows_at(void* start, int64_t rows, int64_t cols, int64_t pitch) {
  return pto::GlobalTensor<Element, pto::Shape<1, 1, 1>, pto::Stride<1, 1, 1, pto::DYNAMIC, 1>>(
      static_cast<Element*>(start), {rows, cols}, {pitch});
}

// A core's part of an entry, in elements.
struct SlotPart {
  int64_t offset;
  int64_t pitch;
};

// The cube has the whole entry. Of an odd number of rows or columns, the second vector core has one fewer.
inline SlotPart part_of(pto::TileSplitAxis split, int64_t rows, int64_t cols, int64_t half_index) {
  if (split == pto::TILE_NO_SPLIT || !on_vector_core()) return {0, cols};
  const int64_t odd = split >= pto::TILE_UP_DOWN_ODD ? 1 : 0;
  if (split == pto::TILE_UP_DOWN || split == pto::TILE_UP_DOWN_ODD) return {half_index * (rows + odd) * cols, cols};
  return {half_index * (cols + odd), 2 * cols + (half_index == 0 ? -odd : odd)};
}

template <typename Ring>
uint32_t slot_offset(uint32_t entry) {
  return entry % Ring::RingFiFo::SLOT_NUM * Ring::RingFiFo::SLOT_SIZE;
}

template <pto::TileSplitAxis Split, typename Ring, typename G>
void aim_at_slot(const Ring& ring, uint32_t entry, G& global) {
  static_assert(Ring::kThroughGm, "on A5 a GlobalTensor needs a TPipe with a _GM direction");
  static_assert(Split <= pto::TILE_LEFT_RIGHT, "an odd split takes a tile, not a GlobalTensor");
  char* slot = static_cast<char*>(ring.fifo.GM_SLOT_BUFFER) + slot_offset<Ring>(entry);
  const SlotPart part = part_of(Split, global.GetShape(3), global.GetShape(4), core_registers.subblock_id);
  global.SetAddr(reinterpret_cast<typename G::DType*>(slot) + part.offset);
}

// The tile's image in the slot of global memory that `end` has reached.
template <pto::TileSplitAxis Split, typename Element, typename Ring, typename End, typename T>
auto slot_view(const Ring& ring, const End& end, const T& tile, int64_t half_index) {
  static_assert(Ring::kCarriesTiles, "DIR_BOTH_GM takes a GlobalTensor, not a tile");
  const int64_t rows = tile.GetValidRow(), cols = tile.GetValidCol();
  const SlotPart part = part_of(Split, rows, cols, half_index);
  char* slot = static_cast<char*>(ring.fifo.GM_SLOT_BUFFER) + slot_offset<Ring>(end.tileIndex) + end.entryOffset;
  return rows_at<Element>(reinterpret_cast<Element*>(slot) + part.offset, rows, cols, part.pitch);
}

// The slot in the consumer's UB or L1 that `end` has reached.
template <typename Ring, typename End>
uint32_t local_slot(const Ring& ring, const End& end, bool in_l1) {
  return (in_l1 ? ring.fifo.V2C_CONSUMER_BUF : ring.fifo.C2V_CONSUMER_BUF) + slot_offset<Ring>(end.tileIndex) +
         static_cast<uint32_t>(end.entryOffset);
}

template <bool UnitFlagged, typename G, typename T>
void store_entry(Site site, const G& global, const T& tile) {
  constexpr auto kPhase = UnitFlagged && T::Loc == pto::TileType::Acc ? pto::STPhase::Final : pto::STPhase::Unspecified;
  store<kPhase, pto::AtomicType::AtomicNone, pto::ReluPreMode::NoRelu>(Call{site}, global, tile);
}

// On A5, an accumulator is cut between the UBs of the vector cores, and their halves are joined in L1.
template <pto::TileSplitAxis Split, typename T>
void move_to_partner(Site site, uint32_t address, const T& tile, int half_index) {
  using namespace pto;
  static_assert(Split <= TILE_LEFT_RIGHT, "an odd split needs a ring in global memory");
  constexpr int kDown = Split == TILE_UP_DOWN ? 2 : 1, kAcross = Split == TILE_LEFT_RIGHT ? 2 : 1;
  const int rows = static_cast<int>(tile.GetValidRow()), cols = static_cast<int>(tile.GetValidCol());
  if constexpr (T::Loc == TileType::Acc) {
    constexpr auto kReceivers = kDown == 2     ? AccToVecMode::DualModeSplitM
                                : kAcross == 2 ? AccToVecMode::DualModeSplitN
                                               : AccToVecMode::SingleModeVec0;
    Tile<TileType::Vec, typename T::DType, T::Rows / kDown, T::Cols / kAcross, BLayout::RowMajor, DYNAMIC, DYNAMIC>
        part(rows / kDown, cols / kAcross);
    aim(part, address);
    move_on_cube<CubeMove::Whole, MoveChoices{.receivers = kReceivers}>(Call{site}, part, tile, 0, 0);
  } else {
    Tile<TileType::Mat, typename T::DType, T::Rows * kDown, T::Cols * kAcross, BLayout::ColMajor, DYNAMIC, DYNAMIC,
         SLayout::RowMajor>
        whole(rows * kDown, cols * kAcross);
    aim(whole, address);
    move_to_l1<CubeMove::Insert>(Call{site}, whole, tile, (kDown - 1) * half_index * rows,
                                 (kAcross - 1) * half_index * cols);
  }
}

template <pto::TileSplitAxis Split, typename Ring, typename T>
void write_slot(Site site, const Ring& ring, const T& tile, int half_index) {
  static_assert(T::Loc == pto::TileType::Acc || T::Loc == pto::TileType::Vec, "TPUSH takes an Acc or a Vec tile");
  static_assert(T::Loc == pto::TileType::Acc || Split <= pto::TILE_LEFT_RIGHT,
                "an odd split leads from the cube to the vector cores only");
  if constexpr (Ring::kThroughGm) {
    store_entry<Ring::kUnitFlag>(site, slot_view<Split, typename T::DType>(ring, ring.prod, tile, half_index), tile);
  } else {
    move_to_partner<Split>(site, local_slot(ring, ring.prod, T::Loc == pto::TileType::Vec), tile, half_index);
  }
}

// `scale` is nothing, or the latched quantisation.
template <typename Params, typename Ring, typename T>
void write_converted_slot(Site site, const Ring& ring, const T& tile, const auto&... scale) {
  using namespace pto;
  using Element = FixpipeConsDType_t<Params::QuantPre, typename T::DType>;
  static_assert(T::Loc == TileType::Acc, "FixpipeParams belong to the push of an Acc tile");
  if constexpr (Ring::kThroughGm) {
    static_assert(Params::LayoutMode == LayoutMode_t::NZ2ND, "ascsim pushes into global memory with NZ2ND only");
    store_accumulator<Params::Phase, Params::AtomicT, Params::ReluMode>(
        Call{site}, slot_view<TILE_NO_SPLIT, Element>(ring, ring.prod, tile, 0), tile, scale...);
  } else {
    static_assert(Params::AtomicT == AtomicType::AtomicNone, "an atomic push needs a ring in global memory");
    Tile<TileType::Vec, Element, T::Rows, T::Cols,
         Params::LayoutMode == LayoutMode_t::NZ2ND ? BLayout::RowMajor : BLayout::ColMajor, DYNAMIC, DYNAMIC,
         Params::LayoutMode == LayoutMode_t::NZ2NZ ? SLayout::RowMajor : SLayout::NoneBox>
        entry(tile.GetValidRow(), tile.GetValidCol());
    aim(entry, local_slot(ring, ring.prod, false));
    constexpr MoveChoices kChoices{true, Params::Phase, Params::ReluMode, true,
                                   static_cast<AccToVecMode>(Params::SubBlockId)};
    move_on_cube<CubeMove::Whole, kChoices>(Call{site}, entry, tile, 0, 0, scale...);
  }
}

// Aims the tile at its slot; from a ring in global memory, at a local slot that it then loads.
template <pto::TileSplitAxis Split, typename Ring, typename T>
void read_slot(Site site, const Ring& ring, T& tile, int half_index) {
  using Sizes = typename Ring::RingFiFo;
  constexpr bool kInL1 = T::Loc == pto::TileType::Mat;
  static_assert(kInL1 || T::Loc == pto::TileType::Vec, "TPOP takes a Vec or a Mat tile");
  if constexpr (Ring::kThroughGm) {
    const size_t local_bytes = kTargetIsA5 ? bytes_of<T>() : Sizes::SLOT_SIZE;
    pto::TASSIGN(tile, (kInL1 ? ring.fifo.V2C_CONSUMER_BUF : ring.fifo.C2V_CONSUMER_BUF) +
                           ring.cons.tileIndex % Sizes::LOCAL_SLOT_NUM * local_bytes);
    load(Call{site}, tile, slot_view<Split, typename T::DType>(ring, ring.cons, tile, half_index));
  } else {
    aim(tile, local_slot(ring, ring.cons, kInL1));
  }
}

}  // namespace ascsim::isa
