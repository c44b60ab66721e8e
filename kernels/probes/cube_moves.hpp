// The machine instructions of a GEMM on either generation, with every size given at run time.
// Data move as words of 16 bits, which hold one element, four of fp4, or two scales.
#pragma once

#include "device_common.hpp"
#include "schedule_kernel.hpp"

namespace probes {

constexpr int kSide = 16;  // of a fractal, in lines and in words
constexpr int kWordBytes = 2, kFractalBytes = kSide * kSide * kWordBytes;

template <typename Pointer>
AICORE inline Pointer at_address(int address) {
  return reinterpret_cast<Pointer>(static_cast<uintptr_t>(address));
}

// Rows of global memory become strips of fractals.
AICORE inline void load_rows(int to, __gm__ half* first, int rows, int words, int pitch) {
#if __NPU_ARCH__ == 2201
  copy_gm_to_cbuf_multi_nd2nz_b16(at_address<__cbuf__ half*>(to), first, 0, 1, rows, words, 0, pitch, rows, 1, 0);
#else
  set_mte2_nz_para(1 | 1 << 16 | static_cast<uint64_t>(rows) << 32);
  copy_gm_to_cbuf_multi_nd2nz(at_address<__cbuf__ half*>(to), first, 0, pitch * kWordBytes, 0, rows, words, 0, false);
#endif
}

// Some words of every line of a chunk, on their way to L0. A line is a row of A or a column of B.
struct Slice {
  int to;
  int from;
  int lines;
  int chunk_words;
  int first_word;
  int words;
};

AICORE inline void move_left(const Slice& slice) {
  auto* to = at_address<__ca__ half*>(slice.to);
  auto* from = at_address<__cbuf__ half*>(slice.from);
#if __NPU_ARCH__ == 2201
  // As in TEXTRACT, image to column with a filter of 1 x 1 takes the whole window.
  set_fmatrix(slice.lines | 1 << 16);
  img2colv2_cbuf_to_ca(to, from, slice.words, slice.lines, slice.first_word, 0, 1, 1, 1, 1, 1, 1, false, false, false,
                       false, slice.chunk_words);
#else
  const int height = slice.lines / kSide;
  load_cbuf_to_ca(to, from, 0, slice.first_word / kSide, height, slice.words / kSide, height, height, false);
#endif
}

// For a B that was loaded N x K.
AICORE inline void move_right(const Slice& slice) {
  auto* from = at_address<__cbuf__ half*>(slice.from);
  const int height = slice.lines / kSide, first = slice.first_word / kSide, strips = slice.words / kSide;
#if __NPU_ARCH__ == 2201
  for (int strip = 0; strip < strips; ++strip) {
    load_cbuf_to_cb(at_address<__cb__ half*>(slice.to + strip * height * kFractalBytes), from, (first + strip) * height,
                    height, 1, 0, false);
  }
#else
  load_cbuf_to_cb(at_address<__cb__ half*>(slice.to), from, 0, first, height, strips, height, height, false);
#endif
}

#if __NPU_ARCH__ != 2201
AICORE inline void move_right_transposing(const Slice& slice) {
  const int across = slice.lines / kSide;
  load_cbuf_to_cb(at_address<__cb__ half*>(slice.to), at_address<__cbuf__ half*>(slice.from), slice.first_word / kSide,
                  0, slice.words / kSide, across, slice.chunk_words / kSide, across, true);
}

// From a matrix that is in fractals already, and whose strips have `height` lines.
AICORE inline void load_strips(int to, __gm__ half* first, int strips, int lines, int height) {
  constexpr int kLineBytes = kSide * kWordBytes;
  copy_gm_to_cbuf_align_v2(at_address<__cbuf__ half*>(to), first, 0, strips, lines * kLineBytes, 0, 0, false, 0,
                           int64_t{height} * kLineBytes, lines * kLineBytes);
}

AICORE inline void load_scales(int to, __gm__ half* first, int lines, int words, int pitch) {
  set_mte2_nz_para(1 | 1 << 16 | static_cast<uint64_t>(words) << 32);
  copy_gm_to_cbuf_multi_dn2nz(at_address<__cbuf__ half*>(to), first, 0, pitch * kWordBytes, 0, words, lines, 0, false);
}

// The cube looks for scales at a sixteenth of their operand's address.
AICORE inline void move_scales(const Slice& left, const Slice& right) {
  load_cbuf_to_ca_mx(left.to / 16, at_address<__cbuf__ half*>(left.from), 0, left.first_word, left.lines / kSide,
                     left.words, left.chunk_words, left.words);
  load_cbuf_to_cb_mx(right.to / 16, at_address<__cbuf__ half*>(right.from), 0, right.first_word, right.lines / kSide,
                     right.words, right.chunk_words, right.words);
}
#endif

enum UnitFlag : uint8_t { kNoUnitFlag = 0, kMoreToCome = 2, kLastOfTile = 3 };

// Into the start of L0C.
AICORE inline void multiply(Input input, int left, int right, int m, int k, int n, UnitFlag flag, bool from_zero) {
  constexpr bool kHasNoGemv = __NPU_ARCH__ != 2201;
  auto* sum = at_address<__cc__ float*>(0);
  if (input == Input::F16) {
    mad(sum, at_address<__ca__ half*>(left), at_address<__cb__ half*>(right), m, k, n, flag, kHasNoGemv, false,
        from_zero);
  } else if (input == Input::BF16) {
    mad(sum, at_address<__ca__ bfloat16_t*>(left), at_address<__cb__ bfloat16_t*>(right), m, k, n, flag, kHasNoGemv,
        false, from_zero);
  } else {
#if __NPU_ARCH__ != 2201
    mad_mx(sum, at_address<__ca__ float4_e2m1x2_t*>(left), at_address<__cb__ float4_e2m1x2_t*>(right), m, k, n, flag,
           kHasNoGemv, false, from_zero);
#endif
  }
}

template <typename Output>
AICORE inline void store_sums(__gm__ Output* first, int rows, int cols, int pitch, UnitFlag flag) {
  constexpr QuantMode_t kRounding = std::is_same_v<Output, half> ? QuantMode_t::F322F16 : QuantMode_t::F322BF16;
  auto* sum = at_address<__cc__ float*>(0);
#if __NPU_ARCH__ == 2201
  set_nd_para(1);
  copy_matrix_cc_to_gm(first, sum, 0, cols, rows, pitch, rows, flag, kRounding, 0, false, true);
#else
  set_loop3_para(1);
  copy_matrix_cc_to_gm(first, sum, 0, cols, rows, pitch, rows, 0, 0, flag, kRounding, 0, false, true, 0, 0, false,
                       false, 0, false, false, false, false, false, false);
#endif
}

}  // namespace probes
