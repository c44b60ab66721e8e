// The C API's loads into L0, its products and its FixPipe.
#pragma once

#include "c_api/call.hpp"

union asc_fill_value_config {
  uint64_t config = 0;
  __extension__ struct {
    uint64_t repeat : 15, reserved1 : 1, blk_num : 15, reserved2 : 1, dst_gap : 15, reserved3 : 17;
  };
};
union asc_load3d_v2_config {
  uint64_t config = ascsim::isa::image_repeat::kCount.holding(1);
  __extension__ struct {
    uint64_t rpt_stride : 16, rpt_time : 8, rpt_mode : 1, reserved2 : 39;
  };
};
union asc_l13d_fmatrix_config {
  uint64_t config = 0;
  __extension__ struct {
    uint16_t l1_height, l1_width;
    uint8_t padding_left_size, padding_right_size, padding_top_size, padding_bottom_size;
  };
};
inline constexpr asc_fill_value_config ASC_FILL_VALUE_DEFAULT_CFG;
inline constexpr asc_load3d_v2_config ASC_DEFAULT_LOAD3D_V2_CONFIG;
inline constexpr asc_l13d_fmatrix_config ASC_DEFAULT_L13D_FMATRIX_CONFIG;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_ANY_WIDTH(intrinsic, ...)                           \
  if constexpr (kHas4Bits<std::remove_pointer_t<decltype(dst)>>) { \
    intrinsic##_s4(dst, src, __VA_ARGS__, site);                   \
  } else {                                                         \
    intrinsic(dst, src, __VA_ARGS__, site);                        \
  }
#define ASCSIM_SERIES ASCSIM_POINTERS, int64_t first, int64_t repeats, int64_t stride, int64_t gap
#define ASCSIM_STRIPS \
  ASCSIM_POINTERS, int64_t m, int64_t k, int64_t m_step, int64_t k_step, int64_t src_stride, int64_t dst_stride

#if __NPU_ARCH__ == 2201
#define ASCSIM_LOADS_OF_GENERATION(side, buffer)                                                                     \
  ASCSIM_C_CALLS(Cube, copy_l12l0##side, (ASCSIM_SERIES),                                                            \
                 ASCSIM_ANY_WIDTH(load_cbuf_to_##buffer, first, repeats, stride, gap, 0, false, inc))                \
  ASCSIM_C_CALLS(Cube, copy_gm2l0##side, (ASCSIM_SERIES),                                                            \
                 ASCSIM_ANY_WIDTH(load_gm_to_##buffer, first, repeats, stride, gap, 0, inc))                         \
  ASCSIM_C_CALLS(Cube, copy_l12l0##side##_trans, (ASCSIM_SERIES, bool descends, int64_t part_gap),                   \
                 load_cbuf_to_##buffer##_transpose(dst, src, first, repeats, stride, gap, descends, part_gap, site)) \
  ASCSIM_C_CALLS(Cube, fill_l0##side, (auto* dst, auto value, const asc_fill_value_config& layout),                  \
                 create_##buffer##_matrix(dst, layout.config, value, site))
#else
#define ASCSIM_LOADS_OF_GENERATION(side, buffer)                                                             \
  ASCSIM_C_CALLS(Cube, copy_l12l0##side, (ASCSIM_STRIPS),                                                    \
                 load_cbuf_to_##buffer(dst, src, m, k, m_step, k_step, src_stride, dst_stride, false, site)) \
  ASCSIM_C_CALLS(Cube, copy_l12l0##side##_transpose, (ASCSIM_STRIPS),                                        \
                 load_cbuf_to_##buffer(dst, src, m, k, m_step, k_step, src_stride, dst_stride, true, site))  \
  ASCSIM_C_CALLS(Cube, copy_l12l0##side##_mx,                                                                \
                 (uint64_t dst, auto* src, int64_t band, int64_t pair, int64_t bands, int64_t pairs,         \
                  int64_t src_stride, int64_t dst_stride),                                                   \
                 load_cbuf_to_##buffer##_mx(dst, src, band, pair, bands, pairs, src_stride, dst_stride, site))
#endif

#define ASCSIM_LOADS(side, buffer)                                                                                    \
  ASCSIM_LOADS_OF_GENERATION(side, buffer)                                                                            \
  ASCSIM_C_CALLS(                                                                                                     \
      Cube, copy_l12l0##side,                                                                                         \
      (ASCSIM_POINTERS, uint16_t cols, uint16_t rows, uint16_t col, uint16_t row, uint8_t stride_w, uint8_t stride_h, \
       uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w, uint8_t dilation_h, bool is_wide, bool is_tall,        \
       bool transposes, bool uses_set_b, uint16_t channels),                                                          \
      img2colv2_cbuf_to_##buffer(dst, src, cols, rows, col, row, stride_w, stride_h, filter_w, filter_h, dilation_w,  \
                                 dilation_h, is_wide, is_tall, transposes, uses_set_b, channels, site))
ASCSIM_LOADS(a, ca)
ASCSIM_LOADS(b, cb)

ASCSIM_C_CALLS(Cube, fill_l1, (auto* dst, auto value, const asc_fill_value_config& layout),
               create_cbuf_matrix(dst, layout.config, value, site))
ASCSIM_C_CALLS(Cube, copy_l12fb, (ASCSIM_POINTERS, int64_t bursts, int64_t length, int64_t src_gap, int64_t dst_gap),
               copy_cbuf_to_fbuf(dst, src, bursts, length, src_gap, dst_gap, site))
ASCSIM_C_CALLS(Cube, copy_l12fb, (ASCSIM_POINTERS, int64_t size),
               copy_cbuf_to_fbuf(dst, src, 1, size / ASC_C_API_ONE_DATABLOCK_SIZE, 0, 0, site))
ASCSIM_C_CALLS(Cube, copy_l12bt,
               (uint64_t dst, auto* src, bool widens, int64_t bursts, int64_t length, int64_t src_gap, int64_t dst_gap),
               copy_cbuf_to_bt(dst, src, widens, bursts, length, src_gap, dst_gap, site))
ASCSIM_C_CALLS(Cube, copy_l12bt, (uint64_t dst, auto* src, int64_t size),
               copy_cbuf_to_bt(dst, src, false, 1, size / ASC_C_API_ONE_DATABLOCK_SIZE, 0, 0, site))

#define ASCSIM_FACTORS auto *c, auto *a, auto *b, int64_t m, int64_t k, int64_t n
#define ASCSIM_PRODUCT(name, intrinsic)                                                                  \
  ASCSIM_C_CALLS(Cube, name, (ASCSIM_FACTORS, int unit_flag, bool mode, bool from_bias, bool from_zero), \
                 intrinsic(c, a, b, m, k, n, unit_flag, mode, from_bias, from_zero, site))
ASCSIM_PRODUCT(mmad, mad)

#define ASCSIM_DRAIN ASCSIM_POINTERS, int64_t cols, int64_t rows, int64_t dst_stride, int64_t src_stride
#define ASCSIM_DRAINED dst, src, 0, cols, rows, dst_stride, src_stride
#define ASCSIM_CONVERSION int unit_flag, ASCSIM_NUMBER mode, int relu, bool halves_strips, bool to_nd
#define ASCSIM_CONVERTED unit_flag, mode, relu, halves_strips, to_nd

#if __NPU_ARCH__ == 2201

ASCSIM_PRODUCT(mmad_s4, mad_s4)
#define ASCSIM_LONG_PRODUCT(name)                                                                        \
  ASCSIM_C_CALLS(Cube, name,                                                                             \
                 (ASCSIM_FACTORS, int /*feature_offset*/, int /*mask_offset*/, int unit_flag, bool mode, \
                  bool /*offsets_weights*/, bool from_bias, bool from_zero),                             \
                 asc_##name(c, a, b, m, k, n, unit_flag, mode, from_bias, from_zero, site))
ASCSIM_LONG_PRODUCT(mmad)
ASCSIM_LONG_PRODUCT(mmad_s4)
#undef ASCSIM_LONG_PRODUCT

ASCSIM_C_CALLS(Cube, copy_l0c2gm, (ASCSIM_DRAIN, ASCSIM_CONVERSION),
               copy_matrix_cc_to_gm(ASCSIM_DRAINED, ASCSIM_CONVERTED, site))
ASCSIM_C_CALLS(Cube, copy_l0c2l1, (ASCSIM_DRAIN, ASCSIM_CONVERSION),
               copy_matrix_cc_to_cbuf(ASCSIM_DRAINED, ASCSIM_CONVERTED, site))
ASCSIM_C_CALL(Cube, set_l13d_size, (uint64_t bytes), set_l1_3d_size(bytes, site))
ASCSIM_C_CALL(Cube, set_l13d_padding, (auto value), set_padding(word_pattern(bits_of(value), sizeof value), site))

#else

ASCSIM_PRODUCT(mmad_mx, mad_mx)
ASCSIM_C_CALLS(Cube, copy_l12l0b_trans, (ASCSIM_SERIES, int64_t part_gap, int64_t src_part_gap),
               load_cbuf_to_cb_transpose(dst, src, first, repeats, stride, gap, false, part_gap, src_part_gap, site))
ASCSIM_C_CALLS(Cube, copy_gm2l1,
               (ASCSIM_POINTERS, int64_t m, int64_t k, int64_t dst_stride, int64_t m_step, int64_t k_step,
                int decompression, ASCSIM_NUMBER cache_mode),
               load_gm_to_cbuf_2dv2(dst, src, m, k, dst_stride, m_step, k_step, 0, decompression,
                                    static_cast<int>(cache_mode), site))

#define ASCSIM_LATER_STAGES                                                                                  \
  int clips, ASCSIM_CONVERSION, ASCSIM_NUMBER second_mode, int second_relu, bool clips_again, int operation, \
      bool dequantises, bool pads
#define ASCSIM_THROUGH_STAGES \
  clips, ASCSIM_CONVERTED, second_mode, second_relu, clips_again, false, operation, dequantises, false, pads, false
#define ASCSIM_DRAINS(name, intrinsic)                                                                        \
  ASCSIM_C_CALLS(                                                                                             \
      Cube, name, (ASCSIM_DRAIN, ASCSIM_NUMBER cache_mode, ASCSIM_LATER_STAGES, bool broadcasts, bool to_dn), \
      intrinsic(ASCSIM_DRAINED, static_cast<int>(cache_mode), ASCSIM_THROUGH_STAGES, broadcasts, to_dn, site))
ASCSIM_DRAINS(copy_l0c2gm, copy_matrix_cc_to_gm)
ASCSIM_DRAINS(copy_l0c2l1, copy_matrix_cc_to_cbuf)
ASCSIM_C_CALLS(Cube, copy_l0c2l1, (ASCSIM_DRAIN, ASCSIM_LATER_STAGES),
               copy_matrix_cc_to_cbuf(ASCSIM_DRAINED, 0, ASCSIM_THROUGH_STAGES, false, false, site))
ASCSIM_C_CALLS(Cube, copy_l0c2ub,
               (ASCSIM_DRAIN, int split, bool is_for_second, ASCSIM_LATER_STAGES, bool broadcasts, bool to_dn),
               copy_matrix_cc_to_ub(ASCSIM_DRAINED, split, is_for_second, ASCSIM_THROUGH_STAGES, broadcasts, to_dn,
                                    site))
#undef ASCSIM_DRAINS
#undef ASCSIM_THROUGH_STAGES
#undef ASCSIM_LATER_STAGES

ASCSIM_C_CALL(Cube, set_l13d_padding, (uint64_t byte), set_padding(word_pattern(byte, 1), site))
ASCSIM_C_CALL(Cube, set_l12l0_padding_val, (uint64_t word), set_padding_b(word, site))
ASCSIM_C_CALL(Cube, set_l3d_rpt_b, (uint64_t word), set_l3d_rpt_b(word, site))
ASCSIM_C_CALL(Cube, set_l0c2gm_channel_para, (uint64_t word), set_channel_para(word, site))
ASCSIM_C_CALL(Cube, set_l0c2gm_relu_alpha, (uint64_t word), set_relu_alpha(word, site))
ASCSIM_C_REFUSAL(set_l0c2gm_quant_post, "it lacks FixPipe's second conversion")
ASCSIM_C_REFUSAL(enable_hif8, "the operands' types choose the format")
ASCSIM_C_REFUSAL(enable_fp8, "the operands' types choose the format")

#endif

#define ASCSIM_ND_PARAMETERS(name)                                                                              \
  ASCSIM_C_CALL(                                                                                                \
      Cube, name, (uint64_t matrices, uint64_t src_stride, uint64_t dst_stride),                                \
      set_nd_para(nd_parameters::kMatrices.holding(matrices) | nd_parameters::kFromStride.holding(src_stride) | \
                      nd_parameters::kToStride.holding(dst_stride),                                             \
                  site))
ASCSIM_ND_PARAMETERS(set_l0c2gm_nz2nd)
ASCSIM_ND_PARAMETERS(set_l0c_copy_params)
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_C_CALL(Cube, set_l0c2gm_lrelu_alpha, (float slope), set_lrelu_alpha(slope, site))
ASCSIM_C_CALL(Cube, set_l0c_copy_prequant, (uint64_t scale), set_quant_pre(scale, site))
ASCSIM_C_CALL(Cube, set_l0c2gm_config, (uint8_t slopes, uint8_t scales, bool has_unit_flag),
              set_fpc(slopes | kScaleTable.holding(scales) | uint64_t{has_unit_flag} << 63, site))
inline uint64_t asc_get_l0c2gm_relu() { return static_cast<uint8_t>(get_fpc()); }
inline uint64_t asc_get_l0c2gm_prequant() { return ascsim::isa::kScaleTable.of(static_cast<uint64_t>(get_fpc())); }
inline uint64_t asc_get_l0c2gm_unitflag() { return static_cast<uint64_t>(get_fpc()) >> 63; }

ASCSIM_C_CALL(Cube, set_l13d_rpt, (const asc_load3d_v2_config& repeats), set_l3d_rpt(repeats.config, site))
ASCSIM_C_CALL(Cube, set_l13d_fmatrix, (const asc_l13d_fmatrix_config& map), set_fmatrix(map.config, site))
ASCSIM_C_CALL(Cube, set_l13d_fmatrix_b, (const asc_l13d_fmatrix_config& map), set_fmatrix_b(map.config, site))

inline void asc_set_mmad_direction_m(ASCSIM_SITE) { AscendC::SetMMLayoutTransform(false, site); }
inline void asc_set_mmad_direction_n(ASCSIM_SITE) { AscendC::SetMMLayoutTransform(true, site); }
inline void asc_enable_hf32(ASCSIM_SITE) { AscendC::SetHF32Mode(true, site); }
inline void asc_set_fp32_mode(ASCSIM_SITE) { AscendC::SetHF32Mode(false, site); }
inline void asc_enable_hf32_trans(uint32_t mode, ASCSIM_SITE) { AscendC::SetHF32TransMode(mode != 0, site); }

ASCSIM_C_REFUSAL(mmad_sparse, "it lacks sparse products")
ASCSIM_C_REFUSAL(copy_l12l0b_sparse, "it lacks sparse products")
ASCSIM_C_REFUSAL(copy_l12l0c, "it lacks the path from L1 to L0C")
ASCSIM_C_REFUSAL(load_image_to_cbuf, "it lacks image preprocessing")

#undef ASCSIM_ND_PARAMETERS
#undef ASCSIM_CONVERTED
#undef ASCSIM_CONVERSION
#undef ASCSIM_DRAINED
#undef ASCSIM_DRAIN
#undef ASCSIM_PRODUCT
#undef ASCSIM_FACTORS
#undef ASCSIM_LOADS
#undef ASCSIM_LOADS_OF_GENERATION
#undef ASCSIM_STRIPS
#undef ASCSIM_SERIES
#undef ASCSIM_ANY_WIDTH
