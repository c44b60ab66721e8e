// The 950's own copies. Most count bytes, and take the distance between the starts of two bursts.
#pragma once

#include "ascsim/tile_operand.hpp"
#include "cce/copy.hpp"

namespace ascsim::isa {

// Of the hints for L2, only the one that goes past it changes anything here.
inline BytePointer with_cache_hint(BytePointer global, int64_t hint) {
  constexpr int64_t kPastL2 = 4;
  return reinterpret_cast<BytePointer>(reinterpret_cast<uintptr_t>(global) | (hint == kPastL2 ? kUncachedOffset : 0));
}

// Wider elements move as pairs of 32 bits.
template <typename T>
inline constexpr int64_t kMovedBytes = sizeof(T) < 4 ? sizeof(T) : 4;
template <>
inline constexpr int64_t kMovedBytes<void> = 1;

}  // namespace ascsim::isa

// A2/A3's copy of blocks, but with distances from start to start. The narrow side of a padding mode has no gaps.
template <int = 0>
void copy_gm_to_cbuf_v2(ASCSIM_COPY_POINTERS, int64_t /*sid*/, int64_t bursts, int64_t blocks, auto mode,
                        int64_t cache_hint, int64_t src_pitch, int64_t dst_pitch, ASCSIM_SITE) {
  ASCSIM_ONLY_ON_950();
  const auto padding = static_cast<pad_t>(static_cast<int64_t>(mode));
  const bool widens = padding >= PAD_MODE1 && padding <= PAD_MODE5;
  const auto gap = [&](bool is_narrow, int64_t pitch) { return is_narrow || bursts == 1 ? 0 : pitch - blocks; };
  ::copy_gm_to_cbuf(dst, ascsim::isa::with_cache_hint(src, cache_hint), 0, bursts, blocks, gap(widens, src_pitch),
                    gap(padding > PAD_MODE5, dst_pitch), padding, site);
}

inline void copy_ubuf_to_cbuf(ASCSIM_COPY_POINTERS, int64_t /*sid*/, int64_t bursts, int64_t blocks, int64_t src_gap,
                              int64_t dst_gap, ASCSIM_SITE) {
  using namespace ascsim::isa;
  auto copy = copy_between<BlockCopy>(Space::L1, dst, Space::Ub, src, bursts, blocks, src_gap, dst_gap);
  copy.dst.owner = Owner::Cube;
  issue(ops::block_copy, copy, site);
}

inline void copy_cbuf_to_ubuf(ASCSIM_COPY_POINTERS, bool vector_core, int64_t bursts, int64_t blocks, int64_t src_gap,
                              int64_t dst_gap, ASCSIM_SITE) {
  using namespace ascsim::isa;
  auto copy = copy_between<BlockCopy>(Space::Ub, dst, Space::L1, src, bursts, blocks, src_gap, dst_gap);
  copy.dst.owner = vector_core ? Owner::Vector1 : Owner::Vector0;
  issue(ops::block_copy, copy, site);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_PITCHED_LOAD(name, to)                                                                            \
  template <typename T>                                                                                          \
  void name(T* dst, const volatile void* src, int64_t /*sid*/, int64_t bursts, int64_t bytes, int64_t left,      \
            int64_t right, bool pads_with_constant, int64_t cache_hint, int64_t src_pitch, int64_t dst_pitch,    \
            ASCSIM_SITE) {                                                                                       \
    ASCSIM_ONLY_ON_950();                                                                                        \
    using namespace ascsim::isa;                                                                                 \
    issue(ops::pitched_copy,                                                                                     \
          copy_between<PitchedCopy>(Space::to, dst, Space::Gm, with_cache_hint(src, cache_hint), kMovedBytes<T>, \
                                    bursts, bytes, left, right, pads_with_constant, src_pitch, dst_pitch),       \
          site);                                                                                                 \
  }
ASCSIM_PITCHED_LOAD(copy_gm_to_ubuf_align_v2, Ub)
ASCSIM_PITCHED_LOAD(copy_gm_to_cbuf_align_v2, L1)
#undef ASCSIM_PITCHED_LOAD

template <int = 0>
void copy_ubuf_to_gm_align_v2(ASCSIM_COPY_POINTERS, int64_t /*sid*/, int64_t bursts, int64_t bytes, int64_t cache_hint,
                              int64_t dst_pitch, int64_t src_pitch, ASCSIM_SITE) {
  ASCSIM_ONLY_ON_950();
  using namespace ascsim::isa;
  issue(ops::pitched_copy,
        copy_between<PitchedCopy>(Space::Gm, with_cache_hint(dst, cache_hint), Space::Ub, src, 1, bursts, bytes, 0, 0,
                                  false, dst_pitch, src_pitch),
        site);
}

#define ASCSIM_FRACTAL_LOAD(name, is_by_columns)                                                                    \
  template <typename T>                                                                                             \
  void name(T* dst, const volatile void* src, int64_t /*sid*/, int64_t src_pitch, int64_t cache_hint, int64_t rows, \
            int64_t cols, int64_t src_matrix_pitch, bool small_c0, ASCSIM_SITE) {                                   \
    ASCSIM_ONLY_ON_950();                                                                                           \
    using namespace ascsim::isa;                                                                                    \
    static_assert(sizeof(T) <= 4, "a load into fractals takes elements of up to 32 bits");                          \
    issue(ops::fractal_load,                                                                                        \
          copy_between<FractalLoad>(Space::L1, dst, Space::Gm, with_cache_hint(src, cache_hint), kMovedBytes<T>,    \
                                    is_by_columns, rows, cols, src_pitch, src_matrix_pitch, small_c0),              \
          site);                                                                                                    \
  }
ASCSIM_FRACTAL_LOAD(copy_gm_to_cbuf_multi_nd2nz, false)
ASCSIM_FRACTAL_LOAD(copy_gm_to_cbuf_multi_dn2nz, true)
#undef ASCSIM_FRACTAL_LOAD

#define ASCSIM_TENSOR_LOAD(name, size)                                                                         \
  template <int = 0>                                                                                           \
  void name(ASCSIM_COPY_POINTERS, int64_t /*sid*/, int64_t n0, int64_t n1, int64_t n2, int64_t n3, int64_t n4, \
            int64_t left, int64_t right, bool pads_with_constant, int64_t cache_hint, ASCSIM_SITE) {           \
    ASCSIM_ONLY_ON_950();                                                                                      \
    using namespace ascsim::isa;                                                                               \
    issue(ops::tensor_load,                                                                                    \
          {global_pointer(with_cache_hint(src, cache_hint)),                                                   \
           address_in(Space::Ub, dst),                                                                         \
           size,                                                                                               \
           {n0, n1, n2, n3, n4},                                                                               \
           left,                                                                                               \
           right,                                                                                              \
           pads_with_constant},                                                                                \
          site);                                                                                               \
  }
ASCSIM_TENSOR_LOAD(nddma_out_to_ub_b8, 1)
ASCSIM_TENSOR_LOAD(nddma_out_to_ub_b16, 2)
ASCSIM_TENSOR_LOAD(nddma_out_to_ub_b32, 4)
#undef ASCSIM_TENSOR_LOAD

// Those loads have no cache of their own in this model, so there is none to clear.
template <int = 0>
void nd_dma_dci() {
  ASCSIM_ONLY_ON_950();
}

#define ASCSIM_SETTER(name, which)                   \
  template <int = 0>                                 \
  void name(uint64_t value, ASCSIM_SITE) {           \
    ASCSIM_ONLY_ON_950();                            \
    write_register(ascsim::isa::which, value, site); \
  }
#define ASCSIM_LOOP_SETTERS(path, Path)                         \
  ASCSIM_SETTER(set_loop_size_##path, Register::Loops##Path)    \
  ASCSIM_SETTER(set_loop1_stride_##path, Register::Loop1##Path) \
  ASCSIM_SETTER(set_loop2_stride_##path, Register::Loop2##Path)
ASCSIM_LOOP_SETTERS(outtoub, ToUb)
ASCSIM_LOOP_SETTERS(outtol1, ToL1)
ASCSIM_LOOP_SETTERS(ubtoout, FromUb)
ASCSIM_SETTER(set_pad_val_outtoub, Register::PadToUb)
ASCSIM_SETTER(set_pad_val_outtol1, Register::PadToL1)
ASCSIM_SETTER(set_mte2_nz_para, Register::NzParameters)
ASCSIM_SETTER(set_loop0_stride_nddma, tensor_strides(0))
ASCSIM_SETTER(set_loop1_stride_nddma, tensor_strides(1))
ASCSIM_SETTER(set_loop2_stride_nddma, tensor_strides(2))
ASCSIM_SETTER(set_loop3_stride_nddma, tensor_strides(3))
ASCSIM_SETTER(set_loop4_stride_nddma, tensor_strides(4))
ASCSIM_SETTER(set_pad_cnt_nddma, Register::TensorPadding)
ASCSIM_SETTER(set_pad_val_nddma, Register::TensorPadValue)
#undef ASCSIM_LOOP_SETTERS
#undef ASCSIM_SETTER
// NOLINTEND(bugprone-macro-parentheses)
