// The C API's copies between global memory, UB and L1. A lone `size` counts bytes.
#pragma once

#include "c_api/call.hpp"

// clang-format off
enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM, NORMAL_LAST_VICTIM, NORMAL_PERSISTENT, NOTALLOC_KEEP = 4, NOTALLOC_CLEAN, NOTALLOC_DROP,
};
enum class asc_store_l2_cache_mode : uint8_t { NORMAL_FIRST_VICTIM, NORMAL_LAST_VICTIM, NORMAL_PERSISTENT, NOTALLOC_CLEAN = 4 };
// clang-format on

#define ASCSIM_BURSTS ASCSIM_POINTERS, int64_t bursts, int64_t length
// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_BLOCK_COPY(core, name, intrinsic, ...)                                                       \
  ASCSIM_C_CALLS(core, name, (ASCSIM_BURSTS, int64_t src_gap, int64_t dst_gap),                             \
                 intrinsic(dst, src, 0, bursts, length, src_gap, dst_gap __VA_OPT__(, ) __VA_ARGS__, site)) \
  ASCSIM_C_CALLS(                                                                                           \
      core, name, (ASCSIM_POINTERS, int64_t size),                                                          \
      intrinsic(dst, src, 0, 1, size / ASC_C_API_ONE_DATABLOCK_SIZE, 0, 0 __VA_OPT__(, ) __VA_ARGS__, site))
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_BLOCK_COPY(Vector, copy_ub2ub, copy_ubuf_to_ubuf)
ASCSIM_C_CALL(Vector, set_copy_pad_val, (auto value), set_mov_pad_val(bits_of(value), site))

#if __NPU_ARCH__ == 2201

ASCSIM_BLOCK_COPY(Vector, copy_gm2ub, copy_gm_to_ubuf)
ASCSIM_BLOCK_COPY(Vector, copy_ub2gm, copy_ubuf_to_gm)
ASCSIM_BLOCK_COPY(Cube, copy_l12gm, copy_cbuf_to_gm)
ASCSIM_BLOCK_COPY(Cube, copy_gm2l1, copy_gm_to_cbuf, PAD_NONE)
#define ASCSIM_PADDING_COPY(mode) ASCSIM_BLOCK_COPY(Cube, copy_gm2l1_pad##mode, copy_gm_to_cbuf, PAD_MODE##mode)
ASCSIM_PADDING_COPY(1)
ASCSIM_PADDING_COPY(2)
ASCSIM_PADDING_COPY(3)
ASCSIM_PADDING_COPY(4)
ASCSIM_PADDING_COPY(5)
ASCSIM_PADDING_COPY(6)
ASCSIM_PADDING_COPY(7)
ASCSIM_PADDING_COPY(8)
#undef ASCSIM_PADDING_COPY

// The intrinsic for the width of the elements.
#define ASCSIM_BY_WIDTH(prefix, last, ...)                            \
  if constexpr (sizeof *dst == 1) prefix##8 < Later > (__VA_ARGS__);  \
  if constexpr (sizeof *dst == 2) prefix##16 < Later > (__VA_ARGS__); \
  if constexpr (sizeof *dst >= 4) prefix##last<Later>(__VA_ARGS__)
#define ASCSIM_BYTE_COPY(name, prefix)                                                                          \
  ASCSIM_C_CALLS(Vector, name, (ASCSIM_BURSTS, int64_t left, int64_t right, int64_t src_gap, int64_t dst_gap),  \
                 ASCSIM_BY_WIDTH(prefix, 32, dst, src, 0, bursts, length, left, right, src_gap, dst_gap, site)) \
  ASCSIM_C_CALLS(Vector, name, (ASCSIM_POINTERS, int64_t size), asc_##name(dst, src, 1, size, 0, 0, 0, 0, site))
ASCSIM_BYTE_COPY(copy_gm2ub_align, copy_gm_to_ubuf_align_b)
ASCSIM_BYTE_COPY(copy_ub2gm_align, copy_ubuf_to_gm_align_b)

ASCSIM_C_CALLS(Cube, copy_gm2l1_nd2nz,
               (ASCSIM_POINTERS, int64_t matrices, int64_t rows, int64_t cols, int64_t src_matrix_pitch,
                int64_t src_pitch, int64_t strip_pitch, int64_t row_pitch, int64_t matrix_pitch),
               ASCSIM_BY_WIDTH(copy_gm_to_cbuf_multi_nd2nz_b, 32s, dst, src, 0, matrices, rows, cols, src_matrix_pitch,
                               src_pitch, strip_pitch, row_pitch, matrix_pitch, site))
#undef ASCSIM_BYTE_COPY
#undef ASCSIM_BY_WIDTH

#else

union asc_ndim_pad_count_config {
  uint64_t config = 0;
  __extension__ struct {
    uint8_t loop1_lp_count, loop1_rp_count, loop2_lp_count, loop2_rp_count;
    uint8_t loop3_lp_count, loop3_rp_count, loop4_lp_count, loop4_rp_count;
  };
};
inline constexpr asc_ndim_pad_count_config ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG;

ASCSIM_BLOCK_COPY(Vector, copy_ub2l1, copy_ubuf_to_cbuf)
ASCSIM_C_CALLS(Cube, copy_l12ub,
               (ASCSIM_POINTERS, bool vector_core, int64_t bursts, int64_t length, int64_t src_gap, int64_t dst_gap),
               copy_cbuf_to_ubuf(dst, src, vector_core, bursts, length, src_gap, dst_gap, site))

#define ASCSIM_PADDED_LOAD(core, name, intrinsic)                                                     \
  ASCSIM_C_CALLS(                                                                                     \
      core, name,                                                                                     \
      (ASCSIM_BURSTS, int64_t left, int64_t right, bool pads_with_constant, ASCSIM_NUMBER cache_mode, \
       int64_t src_pitch, int64_t dst_pitch),                                                         \
      intrinsic(dst, src, 0, bursts, length, left, right, pads_with_constant, cache_mode, src_pitch, dst_pitch, site))
ASCSIM_PADDED_LOAD(Vector, copy_gm2ub_align, copy_gm_to_ubuf_align_v2)
ASCSIM_PADDED_LOAD(Cube, copy_gm2l1_align, copy_gm_to_cbuf_align_v2)
#undef ASCSIM_PADDED_LOAD

ASCSIM_C_CALLS(Vector, copy_ub2gm_align,
               (ASCSIM_BURSTS, ASCSIM_NUMBER cache_mode, int64_t dst_pitch, int64_t src_pitch),
               copy_ubuf_to_gm_align_v2(dst, src, 0, bursts, length, cache_mode, dst_pitch, src_pitch, site))
ASCSIM_C_CALLS(Vector, copy_gm2ub, (ASCSIM_BURSTS, int64_t src_pitch, int64_t dst_pitch),
               asc_copy_gm2ub_align(dst, src, bursts, length, 0, 0, false, 0, src_pitch, dst_pitch, site))
ASCSIM_C_CALLS(Vector, copy_ub2gm, (ASCSIM_BURSTS, int64_t dst_pitch, int64_t src_pitch),
               asc_copy_ub2gm_align(dst, src, bursts, length, 0, dst_pitch, src_pitch, site))
#define ASCSIM_ONE_BURST(name, by) \
  ASCSIM_C_CALLS(Vector, name, (ASCSIM_POINTERS, int64_t size), asc_##by(dst, src, 1, size, 0, 0, site))
ASCSIM_ONE_BURST(copy_gm2ub, copy_gm2ub)
ASCSIM_ONE_BURST(copy_gm2ub_align, copy_gm2ub)
ASCSIM_ONE_BURST(copy_ub2gm, copy_ub2gm)
ASCSIM_ONE_BURST(copy_ub2gm_align, copy_ub2gm)
#undef ASCSIM_ONE_BURST

#define ASCSIM_FRACTAL_LOAD(order)                                                               \
  ASCSIM_C_CALLS(                                                                                \
      Cube, copy_gm2l1_##order,                                                                  \
      (ASCSIM_POINTERS, int64_t src_pitch, ASCSIM_NUMBER cache_mode, int64_t rows, int64_t cols, \
       int64_t src_matrix_pitch, bool small_c0),                                                 \
      copy_gm_to_cbuf_multi_##order(dst, src, 0, src_pitch, cache_mode, rows, cols, src_matrix_pitch, small_c0, site))
ASCSIM_FRACTAL_LOAD(nd2nz)
ASCSIM_FRACTAL_LOAD(dn2nz)
#undef ASCSIM_FRACTAL_LOAD

// `pad_mode` is as on A2/A3, but the distances run from start to start.
ASCSIM_C_CALLS(Cube, copy_gm2l1, (ASCSIM_BURSTS, ASCSIM_NUMBER pad_mode, int64_t src_pitch, int64_t dst_pitch),
               copy_gm_to_cbuf_v2<Later>(dst, src, 0, bursts, length, pad_mode, 0, src_pitch, dst_pitch, site))

ASCSIM_C_CALL(Vector, ndim_copy_gm2ub,
              (ASCSIM_POINTERS, int64_t n0, int64_t n1, int64_t n2, int64_t n3, int64_t n4, int64_t left, int64_t right,
               bool pads_with_constant, ASCSIM_NUMBER cache_mode),
              (sizeof *dst == 1   ? nddma_out_to_ub_b8<>
               : sizeof *dst == 2 ? nddma_out_to_ub_b16<>
                                  : nddma_out_to_ub_b32<>)(dst, src, 0, n0, n1, n2, n3, n4, left, right,
                                                           pads_with_constant, cache_mode, site))
inline void asc_ndim_copy_dci() { nd_dma_dci(); }

#define ASCSIM_LOOP_STRIDES(core, path, loop, intrinsic, global, local)               \
  ASCSIM_C_CALL(core, set_##path##_loop##loop##_stride, (uint64_t src, uint64_t dst), \
                set_loop##loop##_stride_##intrinsic(                                  \
                    copy_loops::kGlobalStep.holding(global) | copy_loops::kLocalStep.holding(local), site))
#define ASCSIM_LOOPS(core, path, intrinsic, global, local)                                                  \
  ASCSIM_C_CALL(core, set_##path##_loop_size, (uint64_t inner, uint64_t outer),                             \
                set_loop_size_##intrinsic(                                                                  \
                    copy_loops::kInnerCount.holding(inner) | copy_loops::kOuterCount.holding(outer), site)) \
  ASCSIM_LOOP_STRIDES(core, path, 1, intrinsic, global, local)                                              \
  ASCSIM_LOOP_STRIDES(core, path, 2, intrinsic, global, local)
ASCSIM_LOOPS(Vector, gm2ub, outtoub, src, dst)
ASCSIM_LOOPS(Vector, ub2gm, ubtoout, dst, src)
ASCSIM_LOOPS(Cube, gm2l1, outtol1, src, dst)
#undef ASCSIM_LOOPS
#undef ASCSIM_LOOP_STRIDES

#define ASCSIM_TENSOR_STRIDES(loop)                                                 \
  ASCSIM_C_CALL(Vector, set_ndim_loop##loop##_stride, (uint64_t dst, uint64_t src), \
                set_loop##loop##_stride_nddma(src << 20 | (dst & 0xfffff), site))
ASCSIM_TENSOR_STRIDES(0)
ASCSIM_TENSOR_STRIDES(1)
ASCSIM_TENSOR_STRIDES(2)
ASCSIM_TENSOR_STRIDES(3)
ASCSIM_TENSOR_STRIDES(4)
#undef ASCSIM_TENSOR_STRIDES

ASCSIM_C_CALL(Vector, set_ndim_pad_count, (const asc_ndim_pad_count_config& counts),
              set_pad_cnt_nddma(counts.config, site))
ASCSIM_C_CALL(Vector, set_ndim_pad_value, (auto value), set_pad_val_nddma(bits_of(value), site))
ASCSIM_C_CALL(Vector, set_gm2ub_pad, (uint64_t bits), set_pad_val_outtoub(bits, site))
ASCSIM_C_CALL(Cube, set_gm2l1_pad, (uint64_t bits), set_pad_val_outtol1(bits, site))
ASCSIM_C_CALL(Cube, set_gm2l1_nz_para, (uint64_t word), set_mte2_nz_para(word, site))

#endif

#undef ASCSIM_BLOCK_COPY
#undef ASCSIM_BURSTS
