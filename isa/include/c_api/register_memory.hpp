// The C API's loads and stores of registers. The width of the pointer's elements completes a mode's name.
#pragma once

#include "c_api/register_arithmetic.hpp"

using addr_reg = vector_address;
using iter_reg = vector_address;
using vector_load_unalign = vector_align;
using vector_store_unalign = vector_align;

namespace ascsim::ascendc {

template <typename T, typename Mode>
constexpr Mode by_width(T* /*pointer*/, Mode of_8, Mode of_16, Mode of_32, Mode of_64) {
  return sizeof(T) == 1 ? of_8 : sizeof(T) == 2 ? of_16 : sizeof(T) == 4 ? of_32 : of_64;
}

// An address register counts bytes, and a number the pointer's elements.
using isa::moved_by;
template <typename T>
T* moved_by(T* base, int64_t elements) {
  return base + elements;
}

// For a predicate both count bytes.
inline int64_t bytes_in(vector_address offset) { return offset.bytes; }
inline int64_t bytes_in(int64_t offset) { return offset; }

template <typename T>
concept AnyOffset = std::is_integral_v<T> || std::is_same_v<T, vector_address>;

}  // namespace ascsim::ascendc

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_OFFSET ascsim::ascendc::AnyOffset auto offset
#define ASCSIM_AT ascsim::ascendc::moved_by(base, offset), 0
#define ASCSIM_MODE(...) ascsim::ascendc::by_width(base, __VA_ARGS__)

// `version` is what some older names have at their very end.
#define ASCSIM_LOAD(name, version, ...)                                                                        \
  ASCSIM_ON_REGISTERS(name##version, (ASCSIM_VECTOR & dst, auto* base), vlds(dst, base, 0, __VA_ARGS__, site)) \
  ASCSIM_ON_REGISTERS(name##version, (ASCSIM_VECTOR & dst, auto* base, ASCSIM_OFFSET),                         \
                      vlds(dst, ASCSIM_AT, __VA_ARGS__, site))                                                 \
  ASCSIM_ON_REGISTERS(name##_postupdate##version, (ASCSIM_VECTOR & dst, auto*& base, int64_t offset),          \
                      vlds(dst, base, offset, __VA_ARGS__, POST_UPDATE, site))
#define ASCSIM_STORE(name, version, ...)                                                                    \
  ASCSIM_ON_REGISTERS(name##version, (auto* base, const ASCSIM_VECTOR& a, vector_bool mask),                \
                      vsts(a, base, 0, __VA_ARGS__, mask, site))                                            \
  ASCSIM_ON_REGISTERS(name##version, (auto* base, const ASCSIM_VECTOR& a, ASCSIM_OFFSET, vector_bool mask), \
                      vsts(a, ASCSIM_AT, __VA_ARGS__, mask, site))                                          \
  ASCSIM_ON_REGISTERS(name##_postupdate##version,                                                           \
                      (auto*& base, const ASCSIM_VECTOR& a, int64_t offset, vector_bool mask),              \
                      vsts(a, base, offset, __VA_ARGS__, mask, POST_UPDATE, site))
#define ASCSIM_PREDICATE_LOAD(name, mode)                                                    \
  ASCSIM_ON_REGISTERS(name, (vector_bool & dst, auto* base), plds(dst, base, 0, mode, site)) \
  ASCSIM_ON_REGISTERS(name, (vector_bool & dst, auto* base, ASCSIM_OFFSET),                  \
                      plds(dst, base, ascsim::ascendc::bytes_in(offset), mode, site))        \
  ASCSIM_ON_REGISTERS(name##_postupdate, (vector_bool & dst, auto*& base, int64_t offset),   \
                      plds(dst, base, offset, mode, POST_UPDATE, site))
#define ASCSIM_PREDICATE_STORE(name, mode)                                                    \
  ASCSIM_ON_REGISTERS(name, (auto* base, const vector_bool& a), psts(a, base, 0, mode, site)) \
  ASCSIM_ON_REGISTERS(name, (auto* base, const vector_bool& a, ASCSIM_OFFSET),                \
                      psts(a, base, ascsim::ascendc::bytes_in(offset), mode, site))           \
  ASCSIM_ON_REGISTERS(name##_postupdate, (auto*& base, const vector_bool& a, int64_t offset), \
                      psts(a, base, offset, mode, POST_UPDATE, site))
// NOLINTEND(bugprone-macro-parentheses)

#define ASCSIM_BROADCAST ASCSIM_MODE(BRC_B8, BRC_B16, BRC_B32, BRC_B32)
#define ASCSIM_TO_BLOCKS ASCSIM_MODE(E2B_B16, E2B_B16, E2B_B32, E2B_B32)
ASCSIM_LOAD(loadalign, , NORM)
ASCSIM_LOAD(loadalign_brc, , ASCSIM_BROADCAST)
ASCSIM_LOAD(loadalign_brc_elem, , ASCSIM_BROADCAST)
ASCSIM_LOAD(loadalign_brc, _v2, BLK)
ASCSIM_LOAD(loadalign_brc_datablock, , BLK)
ASCSIM_LOAD(loadalign_brc, _v3, ASCSIM_TO_BLOCKS)
ASCSIM_LOAD(loadalign_brc_elem2datablock, , ASCSIM_TO_BLOCKS)
ASCSIM_LOAD(loadalign_unpack, , ASCSIM_MODE(UNPK_B8, UNPK_B16, UNPK_B32, UNPK_B32))
ASCSIM_LOAD(loadalign_unpack, _v2, UNPK4_B8)
ASCSIM_LOAD(loadalign_unpack4, , UNPK4_B8)
ASCSIM_LOAD(loadalign_upsample, , sizeof *base == 1 ? US_B8 : US_B16)
ASCSIM_LOAD(loadalign_downsample, , sizeof *base == 1 ? DS_B8 : DS_B16)
ASCSIM_PREDICATE_LOAD(loadalign, NORM)
ASCSIM_PREDICATE_LOAD(loadalign_upsample, US)
ASCSIM_PREDICATE_LOAD(loadalign_downsample, DS)

#define ASCSIM_PAIR ASCSIM_VECTOR &even, ASCSIM_VECTOR &odd
#define ASCSIM_SPLIT ASCSIM_MODE(DINTLV_B8, DINTLV_B16, DINTLV_B32, DINTLV_B32)
ASCSIM_ON_REGISTERS(loadalign_deintlv, (ASCSIM_PAIR, auto* base), vlds(even, odd, base, 0, ASCSIM_SPLIT, site))
ASCSIM_ON_REGISTERS(loadalign_deintlv, (ASCSIM_PAIR, auto* base, ASCSIM_OFFSET),
                    vlds(even, odd, ASCSIM_AT, ASCSIM_SPLIT, site))
ASCSIM_ON_REGISTERS(loadalign_deintlv_postupdate, (ASCSIM_PAIR, auto*& base, int64_t offset),
                    vlds(even, odd, base, offset, ASCSIM_SPLIT, POST_UPDATE, site))

// A packing store's mode is named by the register's lanes, which are as wide as the pointer's elements here.
ASCSIM_STORE(storealign, , ASCSIM_MODE(NORM_B8, NORM_B16, NORM_B32, NORM_B32))
ASCSIM_STORE(storealign_pack, , ASCSIM_MODE(PK_B16, PK_B16, PK_B32, PK_B64))
ASCSIM_STORE(storealign_pack, _v2, PK4_B32)
ASCSIM_STORE(storealign_pack_quarter, , PK4_B32)
ASCSIM_PREDICATE_STORE(storealign, NORM)
ASCSIM_PREDICATE_STORE(storealign_pack, PK)

#define ASCSIM_FIRST \
  ASCSIM_MODE(ONEPT_B8, ONEPT_B16, ONEPT_B32, ONEPT_B32), vector_bool {}
#define ASCSIM_JOIN \
  ASCSIM_MODE(INTLV_B8, INTLV_B16, INTLV_B32, INTLV_B32), vector_bool {}
ASCSIM_ON_REGISTERS(storealign_1st, (auto* base, const ASCSIM_VECTOR& a), vsts(a, base, 0, ASCSIM_FIRST, site))
ASCSIM_ON_REGISTERS(storealign_1st, (auto* base, const ASCSIM_VECTOR& a, ASCSIM_OFFSET),
                    vsts(a, ASCSIM_AT, ASCSIM_FIRST, site))
ASCSIM_ON_REGISTERS(storealign_1st_postupdate, (auto*& base, const ASCSIM_VECTOR& a, int64_t offset),
                    vsts(a, base, offset, ASCSIM_FIRST, POST_UPDATE, site))
ASCSIM_ON_REGISTERS(storealign_intlv, (auto* base, ASCSIM_PAIR), vsts(even, odd, base, 0, ASCSIM_JOIN, site))
ASCSIM_ON_REGISTERS(storealign_intlv, (auto* base, ASCSIM_PAIR, ASCSIM_OFFSET),
                    vsts(even, odd, ASCSIM_AT, ASCSIM_JOIN, site))

#define ASCSIM_BLOCKS uint32_t block, uint32_t repeat, vector_bool mask
#define ASCSIM_STRIDES AscendC::Reg::block_strides(block, repeat), mask
ASCSIM_ON_REGISTERS(loadalign, (ASCSIM_VECTOR & dst, auto* base, ASCSIM_BLOCKS), vsldb(dst, base, ASCSIM_STRIDES, site))
ASCSIM_ON_REGISTERS(loadalign_postupdate, (ASCSIM_VECTOR & dst, auto*& base, ASCSIM_BLOCKS),
                    vsldb(dst, base, ASCSIM_STRIDES, POST_UPDATE, site))
ASCSIM_ON_REGISTERS(storealign, (auto* base, const ASCSIM_VECTOR& a, ASCSIM_BLOCKS),
                    vsstb(a, base, ASCSIM_STRIDES, site))
ASCSIM_ON_REGISTERS(storealign_postupdate, (auto*& base, const ASCSIM_VECTOR& a, ASCSIM_BLOCKS),
                    vsstb(a, base, ASCSIM_STRIDES, POST_UPDATE, site))

ASCSIM_ON_REGISTERS(load, (ASCSIM_VECTOR & dst, auto* base), AscendC::Reg::Load(dst, base, site))
ASCSIM_ON_REGISTERS(loadunalign_pre, (vector_align & carry, auto* base, addr_reg /*offset*/ = {}),
                    vldas(carry, base, site))
ASCSIM_ON_REGISTERS(loadunalign, (ASCSIM_VECTOR & dst, vector_align& carry, auto* base), vldus(dst, carry, base, site))
ASCSIM_ON_REGISTERS(loadunalign_postupdate, (ASCSIM_VECTOR & dst, vector_align& carry, auto*& base, int64_t count),
                    vldus(dst, carry, base, count, POST_UPDATE, site))
ASCSIM_ON_REGISTERS(loadunalign_postupdate,
                    (ASCSIM_VECTOR & dst, vector_align& carry, auto* base, addr_reg& offset, uint32_t count),
                    AscendC::Reg::LoadUnAlign(dst, carry, base, offset, count, site))

ASCSIM_ON_REGISTERS(store, (auto* base, const ASCSIM_VECTOR& a, uint32_t count),
                    AscendC::Reg::Store(base, a, count, site))
ASCSIM_ON_REGISTERS(store, (auto* base, const ASCSIM_VECTOR& a),
                    asc_store(base, a, ascsim::isa::kVectorBytes / sizeof *base, site))
ASCSIM_ON_REGISTERS(storeunalign, (auto* base, vector_align& carry, const ASCSIM_VECTOR& a, int64_t count),
                    vstus(carry, count, a, base, site))
ASCSIM_ON_REGISTERS(storeunalign_postupdate, (auto*& base, vector_align& carry, const ASCSIM_VECTOR& a, int64_t count),
                    vstus(carry, count, a, base, POST_UPDATE, site))
ASCSIM_ON_REGISTERS(storeunalign_postupdate, (auto*& base, vector_align& carry, vector_bool a),
                    pstu(carry, a, base, site))
ASCSIM_ON_REGISTERS(storeunalign_postupdate, (auto* base, vector_align& carry, const ASCSIM_VECTOR& squeezed),
                    vstur(carry, squeezed, base, POST_UPDATE, site))
ASCSIM_ON_REGISTERS(storeunalign_post, (auto* base, vector_align& carry), vstar(carry, base, site))
ASCSIM_ON_REGISTERS(storeunalign_post, (auto* base, vector_align& carry, ASCSIM_OFFSET), vstas(carry, ASCSIM_AT, site))
ASCSIM_ON_REGISTERS(storeunalign_post_postupdate, (auto*& base, vector_align& carry, int64_t offset),
                    vstas(carry, base, offset, POST_UPDATE, site))

#define ASCSIM_INDICES const ASCSIM_VECTOR &indices, vector_bool mask
ASCSIM_ON_REGISTERS(gather, (ASCSIM_VECTOR & dst, auto* base, ASCSIM_INDICES), vgather2(dst, base, indices, mask, site))
ASCSIM_ON_REGISTERS(gather_datablock, (ASCSIM_VECTOR & dst, auto* base, ASCSIM_INDICES),
                    vgatherb(dst, base, indices, mask, site))
ASCSIM_ON_REGISTERS(gather_datablock, (ASCSIM_VECTOR & dst, auto* base, const ASCSIM_VECTOR& offsets),
                    vgatherb(dst, base, offsets, pset_b32(PAT_ALL, site), site))
ASCSIM_ON_REGISTERS(scatter, (auto* base, const ASCSIM_VECTOR& a, ASCSIM_INDICES),
                    vscatter(a, base, indices, mask, site))
ASCSIM_ON_REGISTERS(scatter, (const ASCSIM_VECTOR& a, auto* base, ASCSIM_INDICES),
                    vscatter(a, base, indices, mask, site))

#define asc_update_addr_reg_b8 vag_b8
#define asc_update_addr_reg_b16 vag_b16
#define asc_update_addr_reg_b32 vag_b32
#define asc_create_iter_reg_b8 vag_b8
#define asc_create_iter_reg_b16 vag_b16
#define asc_create_iter_reg_b32 vag_b32

#undef ASCSIM_INDICES
#undef ASCSIM_STRIDES
#undef ASCSIM_BLOCKS
#undef ASCSIM_JOIN
#undef ASCSIM_FIRST
#undef ASCSIM_SPLIT
#undef ASCSIM_PAIR
#undef ASCSIM_TO_BLOCKS
#undef ASCSIM_BROADCAST
#undef ASCSIM_PREDICATE_STORE
#undef ASCSIM_PREDICATE_LOAD
#undef ASCSIM_STORE
#undef ASCSIM_LOAD
#undef ASCSIM_MODE
#undef ASCSIM_AT
#undef ASCSIM_OFFSET
