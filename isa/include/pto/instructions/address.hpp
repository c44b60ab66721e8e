// Instructions that only re-aim a handle. They reach no pipe and take no time.
#pragma once

#include "ascsim/call.hpp"
#include "pto/common/buffer_limits.hpp"
#include "pto/common/conv_tile.hpp"

namespace ascsim::isa {

template <AnyTile T>
constexpr size_t bytes_of() {
  return sizeof(typename T::DType) * T::Numel;
}

// The architecture's sizes, for the checks that the vendor's compiler makes too.
constexpr size_t buffer_bytes(pto::TileType location) {
  constexpr uint32_t kBytes[10] = {PTO_UBUF_SIZE_BYTES, PTO_CBUF_SIZE_BYTES,      PTO_L0A_SIZE_BYTES,
                                   PTO_L0B_SIZE_BYTES,  PTO_L0C_SIZE_BYTES,       PTO_BIAS_SIZE_BYTES,
                                   PTO_FBUF_SIZE_BYTES, PTO_SCALELEFT_SIZE_BYTES, PTO_SCALERIGHT_SIZE_BYTES};
  return kBytes[static_cast<int>(location)];
}

// The low 32 bits of the address are the offset.
template <typename T>
void aim(T& tile, uintptr_t address) {
  tile.assignData(pointer_into<typename T::DType>(space_of(T::Loc), static_cast<uint32_t>(address)));
}

}  // namespace ascsim::isa

namespace pto {

// Takes an offset, or a value made from data(). In auto mode it does nothing, as on a board.
template <typename T, typename Address>
  requires(ascsim_isa::AnyTile<T> || ascsim_isa::AnyConvTile<T>)
void TASSIGN(T& tile, Address address) {
  static_assert(std::is_integral_v<Address> || std::is_enum_v<Address>, "TASSIGN gives a tile a byte offset");
  if constexpr (!ascsim_isa::kIsAutoMode) ascsim_isa::aim(tile, static_cast<uint32_t>(address));
}

template <size_t Address, ascsim_isa::AnyTile T>
void TASSIGN(T& tile) {
  static_assert(Address % BLOCK_BYTE_SIZE == 0, "a tile's address must be a multiple of 32 bytes");
  static_assert(Address + ascsim_isa::bytes_of<T>() <= ascsim_isa::buffer_bytes(T::Loc),
                "the tile would reach past the end of its buffer");
  TASSIGN(tile, Address);
}

template <ascsim_isa::AnyGlobal G, typename Pointer>
void TASSIGN(G& global, Pointer data) {
  global.SetAddr(data);
}

template <ascsim_isa::AnyTile Dst, ascsim_isa::AnyTile Src>
RecordEvent TRESHAPE(Dst& dst, Src& src, ASCSIM_EVENTS) {
  static_assert(Dst::Loc == Src::Loc && ascsim_isa::bytes_of<Dst>() == ascsim_isa::bytes_of<Src>(),
                "TRESHAPE needs two tiles of one buffer and of equal size");
  wait_for_events(ASCSIM_CALL);
  ascsim_isa::aim(dst, reinterpret_cast<uintptr_t>(src.data()));
  return {site};
}

template <ascsim_isa::AnyTile Dst, ascsim_isa::AnyTile Src>
RecordEvent TSUBVIEW(Dst& dst, Src& src, uint16_t row, uint16_t col, ASCSIM_EVENTS) {
  static_assert(Dst::Loc == Src::Loc && Dst::BFractal == Src::BFractal,
                "TSUBVIEW needs two tiles of one buffer and one layout");
  wait_for_events(ASCSIM_CALL);
  const size_t elements = size_t{row} * Src::RowStride + size_t{col} * Src::ColStride;
  ascsim_isa::aim(dst, reinterpret_cast<uintptr_t>(src.data()) + elements * sizeof(typename Src::DType));
  return {site};
}

}  // namespace pto
