// The CCE intrinsics that load L0A, L0B, the bias table and the FixPipe buffer.
#pragma once

#include "ascsim/machine/cube_loads.hpp"
#include "cce/cube_fields.hpp"

enum addr_cal_mode_t : int { inc, dec };

ASCSIM_CUBE_REGISTER(set_fmatrix, FeatureMap)
ASCSIM_CUBE_REGISTER(set_fmatrix_b, FeatureMapB)
ASCSIM_CUBE_REGISTER(set_padding, Padding)
ASCSIM_CUBE_REGISTER(set_l3d_rpt, ImageRepeat)
ASCSIM_CUBE_REGISTER(set_l1_3d_size, ImageSize)
ASCSIM_CUBE_REGISTER_OF_950(set_padding_b, PaddingB)
ASCSIM_CUBE_REGISTER_OF_950(set_mte2_src_para, SourceParameters)
ASCSIM_CUBE_REGISTER_OF_950(set_l3d_rpt_b, ImageRepeatB)

namespace ascsim::isa {

template <Space To, Space From>
void load_fractals(DType type, const volatile void* dst, const volatile void* src, int64_t first, int64_t repeats,
                   int64_t stride, int64_t gap, bool transposes, addr_cal_mode_t mode, Site site) {
  constexpr bool kIsGlobal = From == Space::Gm;
  issue(ops::series_load,
        {address_in(To, dst), address_in(From, kIsGlobal ? nullptr : src), first, repeats, stride, gap, type,
         transposes, mode == dec, global_pointer(kIsGlobal ? src : nullptr)},
        site);
}

}  // namespace ascsim::isa

// NOLINTBEGIN(bugprone-macro-parentheses)
// Each macro takes the element type as an expression in T: the _s4 forms ignore their pointers' types.
#define ASCSIM_LOAD(name, ...)      \
  template <typename T, typename U> \
  void name(T* dst, U* src, __VA_ARGS__, ASCSIM_SITE)
#define ASCSIM_L0(to) address_in(ascsim::isa::Space::to, dst), address_in(ascsim::isa::Space::L1, src)
#define ASCSIM_BITS ascsim::isa::packed_bits
#define ASCSIM_SERIES(config) \
  ASCSIM_BITS(config, 0, 16), ASCSIM_BITS(config, 16, 8), ASCSIM_BITS(config, 24, 16), ASCSIM_BITS(config, 44, 16)
#define ASCSIM_FRACTALS(to, from, type, ...) \
  ASCSIM_ONLY_ON_A2A3();                     \
  ascsim::isa::load_fractals<ascsim::isa::Space::to, ascsim::isa::Space::from>(type, dst, src, __VA_ARGS__, site)

#define ASCSIM_LOADS_FROM_L1(name, to, type)                                                                         \
  ASCSIM_LOAD(name, int64_t first, int64_t repeats, int64_t stride, int64_t gap, int /*sid*/, bool transposes,       \
              addr_cal_mode_t mode) {                                                                                \
    ASCSIM_FRACTALS(to, L1, type, first, repeats, stride, gap, transposes, mode);                                    \
  }                                                                                                                  \
  ASCSIM_LOAD(name, int64_t first, int64_t repeats, int64_t stride, int /*sid*/, bool transposes) {                  \
    ASCSIM_FRACTALS(to, L1, type, first, repeats, stride, 0, transposes, inc);                                       \
  }                                                                                                                  \
  ASCSIM_LOAD(name, uint64_t config, bool transposes, addr_cal_mode_t mode = inc) {                                  \
    ASCSIM_FRACTALS(to, L1, type, ASCSIM_SERIES(config), transposes, mode);                                          \
  }                                                                                                                  \
  ASCSIM_LOAD(name, int64_t m, int64_t k, int64_t m_step, int64_t k_step, int64_t src_stride, int64_t dst_stride,    \
              bool transposes) {                                                                                     \
    ASCSIM_ONLY_ON_950();                                                                                            \
    issue(ascsim::isa::ops::strip_load,                                                                              \
          {ASCSIM_L0(to), m, k, m_step, k_step, src_stride, dst_stride, type, transposes}, site);                    \
  }                                                                                                                  \
  ASCSIM_LOAD(name, uint64_t window, uint64_t strides, bool transposes) {                                            \
    name(dst, src, ASCSIM_BITS(window, 0, 16), ASCSIM_BITS(window, 16, 16), ASCSIM_BITS(window, 32, 8),              \
         ASCSIM_BITS(window, 40, 8), static_cast<int16_t>(strides), ASCSIM_BITS(strides, 16, 16), transposes, site); \
  }

#define ASCSIM_TRANSPOSING_LOADS(name, to, type)                                                                    \
  ASCSIM_LOAD(name, int64_t first, int64_t repeats, int64_t stride, int64_t gap, bool descends, int64_t part_gap) { \
    ASCSIM_ONLY_ON_A2A3();                                                                                          \
    issue(ascsim::isa::ops::square_load, {ASCSIM_L0(to), first, repeats, stride, gap, part_gap, type, descends},    \
          site);                                                                                                    \
  }                                                                                                                 \
  ASCSIM_LOAD(name, uint64_t config, uint64_t part_gap) {                                                           \
    name(dst, src, ASCSIM_SERIES(config), config >> 63 != 0, ASCSIM_BITS(part_gap, 0, 16), site);                   \
  }                                                                                                                 \
  ASCSIM_LOAD(name, int64_t first, int64_t repeats, int64_t stride, int64_t gap, bool descends, int64_t part_gap,   \
              int64_t src_part_gap) {                                                                               \
    ASCSIM_ONLY_ON_950();                                                                                           \
    issue(ascsim::isa::ops::square_load,                                                                            \
          {ASCSIM_L0(to), first, repeats, stride, gap, part_gap, type, descends, src_part_gap}, site);              \
  }

#define ASCSIM_LOADS_FROM_GM(name, to, type)                                                                          \
  ASCSIM_LOAD(name, int64_t first, int64_t repeats, int64_t stride, int64_t gap, int /*sid*/, addr_cal_mode_t mode) { \
    ASCSIM_FRACTALS(to, Gm, type, first, repeats, stride, gap, false, mode);                                          \
  }                                                                                                                   \
  ASCSIM_LOAD(name, int64_t first, int64_t repeats, int64_t stride, int /*sid*/) {                                    \
    ASCSIM_FRACTALS(to, Gm, type, first, repeats, stride, 0, false, inc);                                             \
  }                                                                                                                   \
  ASCSIM_LOAD(name, uint64_t config, addr_cal_mode_t mode = inc) {                                                    \
    ASCSIM_FRACTALS(to, Gm, type, ASCSIM_SERIES(config), false, mode);                                                \
  }

// Callers shift packed words into these arguments without masking them, so each is cut to its field in silence.
#define ASCSIM_IMAGE_LOADS(name, to, type)                                                                            \
  ASCSIM_LOAD(name, uint16_t cols, uint16_t rows, uint16_t col, uint16_t row, uint8_t stride_w, uint8_t stride_h,     \
              uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w, uint8_t dilation_h, bool is_wide, bool is_tall, \
              bool transposes, bool uses_set_b, uint16_t channels) {                                                  \
    issue(ascsim::isa::ops::image_load,                                                                               \
          {ASCSIM_L0(to),                                                                                             \
           cols,                                                                                                      \
           rows,                                                                                                      \
           col,                                                                                                       \
           row,                                                                                                       \
           {stride_w, stride_h},                                                                                      \
           {filter_w | int{is_wide} << 8, filter_h | int{is_tall} << 8},                                              \
           {dilation_w, dilation_h},                                                                                  \
           channels,                                                                                                  \
           type,                                                                                                      \
           transposes,                                                                                                \
           uses_set_b},                                                                                               \
          site);                                                                                                      \
  }                                                                                                                   \
  ASCSIM_LOAD(name, uint64_t window, uint64_t filter) {                                                               \
    const auto part = [=](int index) { return static_cast<uint16_t>(window >> 16 * index); };                         \
    const auto bits = [=](int first, int width) { return static_cast<uint8_t>(ASCSIM_BITS(filter, first, width)); };  \
    name(dst, src, part(0), part(1), part(2), part(3), bits(0, 6), bits(6, 6), bits(12, 8), bits(20, 8), bits(28, 8), \
         bits(36, 8), bits(44, 1), bits(45, 1), bits(46, 1), bits(47, 1), static_cast<uint16_t>(filter >> 48), site); \
  }

#define ASCSIM_WITH_S4(LOADS, name, to)       \
  LOADS(name, to, ascsim::isa::dtype_of<T>()) \
  LOADS(name##_s4, to, ascsim::isa::DType::I4)

ASCSIM_WITH_S4(ASCSIM_LOADS_FROM_L1, load_cbuf_to_ca, L0a)
ASCSIM_WITH_S4(ASCSIM_LOADS_FROM_L1, load_cbuf_to_cb, L0b)
ASCSIM_TRANSPOSING_LOADS(load_cbuf_to_ca_transpose, L0a, ascsim::isa::dtype_of<T>())
ASCSIM_WITH_S4(ASCSIM_TRANSPOSING_LOADS, load_cbuf_to_cb_transpose, L0b)
ASCSIM_WITH_S4(ASCSIM_LOADS_FROM_GM, load_gm_to_ca, L0a)
ASCSIM_WITH_S4(ASCSIM_LOADS_FROM_GM, load_gm_to_cb, L0b)
ASCSIM_LOADS_FROM_GM(load_gm_to_cbuf, L1, ascsim::isa::dtype_of<T>())
ASCSIM_WITH_S4(ASCSIM_IMAGE_LOADS, img2colv2_cbuf_to_ca, L0a)
ASCSIM_IMAGE_LOADS(img2colv2_cbuf_to_cb, L0b, ascsim::isa::dtype_of<T>())

#define ASCSIM_STRIPS_FROM_GM(name, to, type)                                                              \
  ASCSIM_LOAD(name, int64_t m, int64_t k, int64_t dst_stride, int64_t m_step, int64_t k_step, int /*sid*/, \
              int /*decompression*/, int /*cache_mode*/) {                                                 \
    ASCSIM_ONLY_ON_950();                                                                                  \
    using namespace ascsim::isa;                                                                           \
    issue(ops::strip_load,                                                                                 \
          {address_in(Space::to, dst),                                                                     \
           {0, Space::Gm},                                                                                 \
           m,                                                                                              \
           k,                                                                                              \
           m_step,                                                                                         \
           k_step,                                                                                         \
           0,                                                                                              \
           dst_stride,                                                                                     \
           type,                                                                                           \
           false,                                                                                          \
           global_pointer(src)},                                                                           \
          site);                                                                                           \
  }
ASCSIM_WITH_S4(ASCSIM_STRIPS_FROM_GM, load_gm_to_cbuf_2dv2, L1)
// NOLINTEND(bugprone-macro-parentheses)

template <typename Place, typename T>
void copy_cbuf_to_bt(Place dst, T* src, bool widens, int64_t bursts, int64_t length, int64_t src_gap, int64_t dst_gap,
                     ASCSIM_SITE) {
  using namespace ascsim::isa;
  const DType widened = OneOf<T, bfloat16_t> ? DType::BF16 : widens ? DType::F16 : DType::F32;
  issue(ops::table_load, {ASCSIM_L0(Bias), bursts, length, src_gap, dst_gap, widened}, site);
}

ASCSIM_LOAD(copy_cbuf_to_fbuf, int64_t bursts, int64_t length, int64_t src_gap, int64_t dst_gap) {
  issue(ascsim::isa::ops::table_load, {ASCSIM_L0(Scaling), bursts, length, src_gap, dst_gap}, site);
}

#define ASCSIM_BURSTS(config) \
  ASCSIM_BITS(config, 4, 12), ASCSIM_BITS(config, 16, 16), ASCSIM_BITS(config, 32, 16), ASCSIM_BITS(config, 48, 16)

template <typename Place, typename T>
void copy_cbuf_to_bt(Place dst, T* src, uint64_t config, ASCSIM_SITE) {
  copy_cbuf_to_bt(dst, src, ASCSIM_BITS(config, 3) != 0, ASCSIM_BURSTS(config), site);
}

ASCSIM_LOAD(copy_cbuf_to_fbuf, uint64_t config) { copy_cbuf_to_fbuf(dst, src, ASCSIM_BURSTS(config), site); }

// The destination is an offset in the scales' buffer.
#define ASCSIM_SCALE_LOAD(name, space)                                                                        \
  template <typename T>                                                                                       \
  void name(uint64_t dst, const T* src, int64_t first_band, int64_t first_pair, int64_t bands, int64_t pairs, \
            int64_t src_stride, int64_t dst_stride, ASCSIM_SITE) {                                            \
    using namespace ascsim::isa;                                                                              \
    ASCSIM_ONLY_ON_950();                                                                                     \
    issue(ops::scale_load,                                                                                    \
          {address_in(Space::space, dst), address_in(Space::L1, src), first_band, first_pair, bands, pairs,   \
           src_stride, dst_stride},                                                                           \
          site);                                                                                              \
  }
ASCSIM_SCALE_LOAD(load_cbuf_to_ca_mx, LeftScales)
ASCSIM_SCALE_LOAD(load_cbuf_to_cb_mx, RightScales)
#undef ASCSIM_SCALE_LOAD

ASCSIM_NOT_MODELLED(load_cbuf_to_cb_sp, "sparse products")
ASCSIM_NOT_MODELLED(copy_matrix_cbuf_to_cc, "the path from L1 to L0C")
ASCSIM_NOT_MODELLED(img2colv2_cbuf_to_ub, "image to column into UB")

#undef ASCSIM_BURSTS
#undef ASCSIM_STRIPS_FROM_GM
#undef ASCSIM_WITH_S4
#undef ASCSIM_IMAGE_LOADS
#undef ASCSIM_LOADS_FROM_GM
#undef ASCSIM_TRANSPOSING_LOADS
#undef ASCSIM_LOADS_FROM_L1
#undef ASCSIM_FRACTALS
#undef ASCSIM_SERIES
#undef ASCSIM_BITS
#undef ASCSIM_L0
#undef ASCSIM_LOAD
