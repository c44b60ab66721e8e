// AscendC::Reg's loads and stores.
#pragma once

#include "ascendc/reg/types.hpp"

namespace AscendC::Reg {

// A loop's index times its stride, in elements, for up to four loops.
template <typename T, typename... Rest>
AddrReg CreateAddrReg(uint16_t index, uint32_t stride, Rest... rest) {
  const int64_t bytes = int64_t{index} * stride * int64_t{sizeof(T)};
  if constexpr (sizeof...(Rest) == 0) {
    return {bytes};
  } else {
    return {bytes + CreateAddrReg<T>(rest...).bytes};
  }
}

using ascsim::isa::moved_by;

constexpr ascsim::tags::Update update_of(PostLiteral post) { return static_cast<ascsim::tags::Update>(post); }
constexpr uint32_t block_strides(uint32_t block_stride, uint32_t repeat_stride = 0) {
  return block_stride << 16 | (repeat_stride & 0xffff);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_LOADS(name)                                                                                \
  template <typename T, LoadDist Mode = LoadDist::DIST_NORM, ascsim_c::AnyVector R>                       \
  void name(R& dst, T* base, AddrReg offset = {}, ASCSIM_HERE) {                                          \
    vlds(dst, moved_by(base, offset), 0, static_cast<Dist>(Mode), site);                                  \
  }                                                                                                       \
  template <typename T, PostLiteral Post, LoadDist Mode = LoadDist::DIST_NORM, ascsim_c::AnyVector R>     \
  void name(R& dst, T*& base, int32_t stride, ASCSIM_HERE) {                                              \
    vlds(dst, base, stride, static_cast<Dist>(Mode), update_of(Post), site);                              \
  }                                                                                                       \
  template <typename T, LoadDist Mode, ascsim_c::AnyVector R>                                             \
  void name(R& even, R& odd, T* base, AddrReg offset = {}, ASCSIM_HERE) {                                 \
    vlds(even, odd, moved_by(base, offset), 0, static_cast<Dist>(Mode), site);                            \
  }                                                                                                       \
  template <typename T, PostLiteral Post, LoadDist Mode, ascsim_c::AnyVector R>                           \
  void name(R& even, R& odd, T*& base, int32_t stride, ASCSIM_HERE) {                                     \
    vlds(even, odd, base, stride, static_cast<Dist>(Mode), update_of(Post), site);                        \
  }                                                                                                       \
  template <typename T, DataCopyMode, ascsim_c::AnyVector R>                                              \
  void name(R& dst, T* base, uint32_t block_stride, MaskReg mask, ASCSIM_HERE) {                          \
    vsldb(dst, base, block_strides(block_stride), mask, site);                                            \
  }                                                                                                       \
  template <typename T, DataCopyMode, PostLiteral Post, ascsim_c::AnyVector R>                            \
  void name(R& dst, T*& base, uint32_t block_stride, uint32_t repeat_stride, MaskReg mask, ASCSIM_HERE) { \
    vsldb(dst, base, block_strides(block_stride, repeat_stride), mask, update_of(Post), site);            \
  }                                                                                                       \
  template <typename T, MaskDist Mode = MaskDist::DIST_NORM>                                              \
  void name(MaskReg& dst, T* base, AddrReg offset = {}, ASCSIM_HERE) {                                    \
    plds(dst, base, offset.bytes, static_cast<Dist>(Mode), site);                                         \
  }                                                                                                       \
  template <typename T, PostLiteral Post, MaskDist Mode = MaskDist::DIST_NORM>                            \
  void name(MaskReg& dst, T*& base, int32_t bytes, ASCSIM_HERE) {                                         \
    plds(dst, base, bytes, static_cast<Dist>(Mode), update_of(Post), site);                               \
  }

#define ASCSIM_STORES(name)                                                                                        \
  template <typename T, StoreDist Mode = StoreDist::DIST_NORM, ascsim_c::AnyVector R>                              \
  void name(T* base, const R& source, MaskReg mask, ASCSIM_HERE) {                                                 \
    vsts(source, base, 0, static_cast<DistVST>(Mode), mask, site);                                                 \
  }                                                                                                                \
  template <typename T, StoreDist Mode = StoreDist::DIST_NORM, ascsim_c::AnyVector R>                              \
  void name(T* base, const R& source, AddrReg offset, MaskReg mask, ASCSIM_HERE) {                                 \
    vsts(source, moved_by(base, offset), 0, static_cast<DistVST>(Mode), mask, site);                               \
  }                                                                                                                \
  template <typename T, PostLiteral Post, StoreDist Mode = StoreDist::DIST_NORM, ascsim_c::AnyVector R>            \
  void name(T*& base, const R& source, int32_t stride, MaskReg mask, ASCSIM_HERE) {                                \
    vsts(source, base, stride, static_cast<DistVST>(Mode), mask, update_of(Post), site);                           \
  }                                                                                                                \
  template <typename T, StoreDist Mode, ascsim_c::AnyVector R>                                                     \
  void name(T* base, const R& even, const R& odd, MaskReg mask, ASCSIM_HERE) {                                     \
    vsts(even, odd, base, 0, static_cast<DistVST>(Mode), mask, site);                                              \
  }                                                                                                                \
  template <typename T, StoreDist Mode, ascsim_c::AnyVector R>                                                     \
  void name(T* base, const R& even, const R& odd, AddrReg offset, MaskReg mask, ASCSIM_HERE) {                     \
    vsts(even, odd, moved_by(base, offset), 0, static_cast<DistVST>(Mode), mask, site);                            \
  }                                                                                                                \
  template <typename T, DataCopyMode, ascsim_c::AnyVector R>                                                       \
  void name(T* base, const R& source, uint32_t block_stride, MaskReg mask, ASCSIM_HERE) {                          \
    vsstb(source, base, block_strides(block_stride), mask, site);                                                  \
  }                                                                                                                \
  template <typename T, DataCopyMode, PostLiteral Post, ascsim_c::AnyVector R>                                     \
  void name(T*& base, const R& source, uint32_t block_stride, uint32_t repeat_stride, MaskReg mask, ASCSIM_HERE) { \
    vsstb(source, base, block_strides(block_stride, repeat_stride), mask, update_of(Post), site);                  \
  }                                                                                                                \
  template <typename T, MaskDist Mode = MaskDist::DIST_NORM>                                                       \
  void name(T* base, const MaskReg& source, AddrReg offset = {}, ASCSIM_HERE) {                                    \
    psts(source, base, offset.bytes, static_cast<Dist>(Mode), site);                                               \
  }                                                                                                                \
  template <typename T, PostLiteral Post, MaskDist Mode = MaskDist::DIST_NORM>                                     \
  void name(T*& base, const MaskReg& source, int32_t bytes, ASCSIM_HERE) {                                         \
    psts(source, base, bytes, static_cast<Dist>(Mode), update_of(Post), site);                                     \
  }

#define ASCSIM_UNALIGNED(prime, load, store, flush)                                              \
  template <typename T>                                                                          \
  void prime(UnalignReg& carry, T* base, AddrReg /*offset*/ = {}, ASCSIM_HERE) {                 \
    vldas(carry, base, site);                                                                    \
  }                                                                                              \
  template <typename T, ascsim_c::AnyVector R>                                                   \
  void load(R& dst, UnalignReg& carry, T* base, ASCSIM_HERE) {                                   \
    vldus(dst, carry, base, site);                                                               \
  }                                                                                              \
  template <typename T, PostLiteral Post = PostLiteral::POST_MODE_UPDATE, ascsim_c::AnyVector R> \
  void load(R& dst, UnalignReg& carry, T*& base, uint32_t stride, ASCSIM_HERE) {                 \
    vldus(dst, carry, base, stride, update_of(Post), site);                                      \
  }                                                                                              \
  template <typename T, ascsim_c::AnyVector R>                                                   \
  void load(R& dst, UnalignReg& carry, T* base, AddrReg& offset, uint32_t stride, ASCSIM_HERE) { \
    vldus(dst, carry, moved_by(base, offset), site);                                             \
    offset.bytes += int64_t{stride} * int64_t{sizeof(T)};                                        \
  }                                                                                              \
  template <typename T, PostLiteral Post = PostLiteral::POST_MODE_UPDATE, ascsim_c::AnyVector R> \
  void store(T*& base, const R& source, UnalignReg& carry, uint32_t count, ASCSIM_HERE) {        \
    vstus(carry, count, source, base, update_of(Post), site);                                    \
  }                                                                                              \
  template <typename T, PostLiteral Post = PostLiteral::POST_MODE_UPDATE, ascsim_c::AnyVector R> \
  void store(T* base, const R& squeezed, UnalignReg& carry, ASCSIM_HERE) {                       \
    vstur(carry, squeezed, base, POST_UPDATE, site);                                             \
  }                                                                                              \
  template <typename T>                                                                          \
  void store(T*& base, MaskReg source, UnalignReg& carry, ASCSIM_HERE) {                         \
    pstu(carry, source, base, site);                                                             \
  }                                                                                              \
  template <typename T, PostLiteral Post = PostLiteral::POST_MODE_UPDATE>                        \
  void flush(T*& base, UnalignReg& carry, int32_t stride, ASCSIM_HERE) {                         \
    vstas(carry, base, stride, update_of(Post), site);                                           \
  }                                                                                              \
  template <typename T>                                                                          \
  void flush(T* base, UnalignReg& carry, ASCSIM_HERE) {                                          \
    vstar(carry, base, site);                                                                    \
  }

#define ASCSIM_INDEXED(gather, gather_blocks, scatter)                                              \
  template <typename = DefaultType, typename T, typename = DefaultType, ascsim_c::AnyVector R,      \
            ascsim_c::AnyVector Indices>                                                            \
  void gather(R& dst, T* base, const Indices& indices, MaskReg mask, ASCSIM_HERE) {                 \
    vgather2(dst, base, indices, mask, site);                                                       \
  }                                                                                                 \
  template <typename T, ascsim_c::AnyVector R, ascsim_c::AnyVector Offsets>                         \
  void gather_blocks(R& dst, T* base, const Offsets& offsets, MaskReg mask, ASCSIM_HERE) {          \
    vgatherb(dst, base, offsets, mask, site);                                                       \
  }                                                                                                 \
  template <typename T, typename = DefaultType, ascsim_c::AnyVector R, ascsim_c::AnyVector Indices> \
  void scatter(T* base, const R& source, const Indices& indices, MaskReg mask, ASCSIM_HERE) {       \
    vscatter(source, base, indices, mask, site);                                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_LOADS(LoadAlign)
ASCSIM_STORES(StoreAlign)
ASCSIM_UNALIGNED(LoadUnAlignPre, LoadUnAlign, StoreUnAlign, StoreUnAlignPost)
ASCSIM_INDEXED(Gather, GatherB, Scatter)
// Their older names.
ASCSIM_LOADS(DataCopy)
ASCSIM_STORES(DataCopy)
ASCSIM_UNALIGNED(DataCopyUnAlignPre, DataCopyUnAlign, DataCopyUnAlign, DataCopyUnAlignPost)
ASCSIM_INDEXED(DataCopyGather, DataCopyGatherB, DataCopyScatter)

#undef ASCSIM_INDEXED
#undef ASCSIM_UNALIGNED
#undef ASCSIM_STORES
#undef ASCSIM_LOADS

// At any address.
template <typename T, ascsim_c::AnyVector R>
void Load(R& dst, T* base, ASCSIM_HERE) {
  UnalignReg carry;
  vldas(carry, base, site);
  vldus(dst, carry, base, site);
}
template <typename T, ascsim_c::AnyVector R>
void Store(T* base, const R& source, uint32_t count = ascsim_c::kVectorBytes / sizeof(T), ASCSIM_HERE) {
  UnalignReg carry;
  vstus(carry, count, source, base, site);
  vstas(carry, base, 0, site);
}

template <SpecialPurposeReg Which>
void ClearSpr(ASCSIM_HERE) {
  sprclr(SPR_AR, site);
}

template <MemType Earlier, MemType Later>
void LocalMemBar(ASCSIM_HERE) {
  using enum MemType;
  const auto is_of_vectors = [](MemType type) { return type == VEC_STORE || type == VEC_LOAD || type == VEC_ALL; };
  if (!is_of_vectors(Earlier) || !is_of_vectors(Later)) return mem_bar(VS_ALL, site);
  mem_bar(Earlier == VEC_ALL ? VV_ALL : Earlier == VEC_LOAD ? VLD_VST : Later == VEC_LOAD ? VST_VLD : VST_VST, site);
}

}  // namespace AscendC::Reg
