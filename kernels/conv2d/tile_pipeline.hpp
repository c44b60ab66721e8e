// One core's way from an image and the weights, through L1 and L0, to an output tile.
#pragma once

#include <pto/pto-inst.hpp>

#include "conv2d_kernel.hpp"

namespace conv2d {

using namespace pto;

AICORE inline int at_most(int value, int limit) { return value < limit ? value : limit; }
AICORE inline int at_least(int value, int limit) { return value > limit ? value : limit; }
AICORE inline int count_of(int total, int size) { return (total + size - 1) / size; }

template <typename T>
class TilePipeline {
 public:
  // x and y point to one image.
  AICORE TilePipeline(const Geometry& geometry, const Tiling& tiling, __gm__ T* x, __gm__ T* w, __gm__ T* y)
      : geometry_(geometry), tiling_(tiling), x_(x), w_(w), y_(y) {
    map_.SetFmapW(geometry.width);
    map_.SetFilterH(geometry.filter);
    map_.SetFilterW(geometry.filter);
    map_.SetStrideH(geometry.stride);
    map_.SetStrideW(geometry.stride);
    map_.SetDilationH(geometry.dilation);
    map_.SetDilationW(geometry.dilation);
  }

  AICORE void open() {
    SET_IMG2COL_PADDING(map_);
    for (int buffer = 0; buffer < kBuffers; ++buffer) {
      set_flag(PIPE_MTE1, PIPE_MTE2, static_cast<event_t>(buffer));
      set_flag(PIPE_M, PIPE_MTE1, static_cast<event_t>(buffer));
    }
  }

  AICORE void close() const {
    for (int buffer = 0; buffer < kBuffers; ++buffer) {
      wait_flag(PIPE_MTE1, PIPE_MTE2, static_cast<event_t>(buffer));
      wait_flag(PIPE_M, PIPE_MTE1, static_cast<event_t>(buffer));
    }
  }

  // Moves to the output pixels from `first` on. The rows of x that they need count as a small image of their own, with
  // padding only where they meet the edge.
  AICORE void aim_at(int first) {
    const Geometry& g = geometry_;
    first_pixel_ = first;
    pixels_ = at_most(g.out_height * g.out_width - first, kTilePixels);
    const int top = first / g.out_width * g.stride - g.padding;
    const int end = (first + pixels_ - 1) / g.out_width * g.stride - g.padding + g.reach;
    first_row_ = at_least(top, 0);
    rows_ = at_most(end, g.height) - first_row_;
    const auto side = static_cast<uint8_t>(g.padding);
    const uint8_t padding[] = {side, side, static_cast<uint8_t>(first_row_ - top),
                               static_cast<uint8_t>(end - first_row_ - rows_)};
    map_.SetFmapH(rows_);
    map_.SetPadListArray(padding);
    SETFMATRIX(map_);
#if __NPU_ARCH__ != 2201
    map_.SetDstStride(count_of(pixels_, FRACTAL_NZ_ROW));
#endif
    SET_IMG2COL_RPT(map_);
  }

  // Computes those pixels for a tile of output channels.
  AICORE void compute(int channel) {
    Accumulator sum(pixels_, at_most(geometry_.out_channels - channel, tiling_.tile_channels));
    TASSIGN(sum, 0);
    for (int group = 0; group < geometry_.in_groups; group += tiling_.chunk_groups) {
      const int groups = at_most(geometry_.in_groups - group, tiling_.chunk_groups), depth = groups * taps() * kGroup;
      Weights weights(groups * taps(), sum.GetValidCol() / kGroup);
      wait_flag(PIPE_MTE1, PIPE_MTE2, static_cast<event_t>(chunk_));
      load_map(group, groups);
      set_flag(PIPE_MTE2, PIPE_MTE1, kMapLoaded);
      load_weights(weights, group, channel);
      set_flag(PIPE_MTE2, PIPE_MTE1, kWeightsLoaded);
      for (int offset = 0; offset < depth; offset += kStep) step(sum, weights, offset, depth, group + offset == 0);
      chunk_ = (chunk_ + 1) % kBuffers;
    }
    set_flag(PIPE_M, PIPE_FIX, EVENT_ID0);
    wait_flag(PIPE_M, PIPE_FIX, EVENT_ID0);
    store(sum, y_ + (int64_t{channel} * geometry_.out_height * geometry_.out_width + first_pixel_ * kGroup));
    set_flag(PIPE_FIX, PIPE_M, EVENT_ID0);
    wait_flag(PIPE_FIX, PIPE_M, EVENT_ID0);
  }

 private:
  static constexpr int kBuffers = 2;
  static constexpr int kStep = 3 * kGroup;  // along K
  static constexpr int kHalfOfL0 = 32 * 1024;
  static constexpr event_t kMapLoaded = EVENT_ID0, kWeightsLoaded = EVENT_ID1;

  // Compact tiles are packed by their valid shape, which is how the cube reads and writes a ragged edge.
  using Accumulator = TileAccCompact<float, kTilePixels, kTileChannels, DYNAMIC, DYNAMIC>;
  using Left = TileLeftCompact<T, kTilePixels, kStep, DYNAMIC, DYNAMIC>;
  using Right = TileRightCompact<T, kStep, kTileChannels, DYNAMIC, DYNAMIC>;
  // The host sizes the buffers of these two, so their types claim only the least that they take.
  using Map = ConvTile<TileType::Mat, T, kGroup, Layout::NC1HWC0, ConvTileShape<1, DYNAMIC, DYNAMIC, DYNAMIC, kGroup>>;
  using Weights =
      ConvTile<TileType::Mat, T, kGroup * kGroup, Layout::FRACTAL_Z, ConvTileShape<DYNAMIC, DYNAMIC, kGroup, kGroup>>;
  using Planes = GlobalTensor<T, Shape<1, DYNAMIC, DYNAMIC, DYNAMIC, kGroup>, Stride<1, DYNAMIC, DYNAMIC, kGroup, 1>,
                              Layout::NC1HWC0>;
  template <Layout Order>
  using Fractals = GlobalTensor<T, Shape<1, DYNAMIC, DYNAMIC, kGroup, kGroup>,
                                Stride<1, DYNAMIC, kGroup * kGroup, kGroup, 1>, Order>;

  AICORE int taps() const { return geometry_.filter * geometry_.filter; }

  // L1 holds the buffers of the map, then those of the weights.
  AICORE void load_map(int group, int groups) {
    const int line = geometry_.width * kGroup, plane = geometry_.height * line;
    map_.SetDynamicShape(groups, rows_, geometry_.width);
    map_.SetChannelSize(groups * kGroup);
    TASSIGN(map_, chunk_ * tiling_.map_bytes);
    Planes source(x_ + (int64_t{group} * plane + first_row_ * line), {groups, rows_, geometry_.width}, {plane, line});
    TLOAD(map_, source);
  }

  AICORE void load_weights(Weights& weights, int group, int channel) const {
    const int pitch = geometry_.out_channels * kGroup;
    TASSIGN(weights, kBuffers * tiling_.map_bytes + chunk_ * tiling_.weight_bytes);
    Fractals<Layout::FRACTAL_Z> source(w_ + (int64_t{group} * taps() * pitch + channel * kGroup),
                                       {weights.GetShape(0), weights.GetShape(1)}, {pitch});
    TLOAD(weights, source);
  }

  AICORE void step(Accumulator& sum, Weights& weights, int offset, int depth, bool is_first) {
    const auto side = static_cast<event_t>(side_);
    const int k = at_most(depth - offset, kStep);
    Left left(pixels_, k);
    Right right(k, sum.GetValidCol());
    TASSIGN(left, side_ * kHalfOfL0);
    TASSIGN(right, side_ * kHalfOfL0);
    side_ = (side_ + 1) % kBuffers;

    wait_flag(PIPE_M, PIPE_MTE1, side);
    if (offset == 0) wait_flag(PIPE_MTE2, PIPE_MTE1, kMapLoaded);
    TIMG2COL(left, map_, first_pixel_ % geometry_.out_width, offset);
    if (offset == 0) wait_flag(PIPE_MTE2, PIPE_MTE1, kWeightsLoaded);
    TEXTRACT(right, weights, offset, 0);
    if (offset + k == depth) set_flag(PIPE_MTE1, PIPE_MTE2, static_cast<event_t>(chunk_));
    set_flag(PIPE_MTE1, PIPE_M, side);

    wait_flag(PIPE_MTE1, PIPE_M, side);
    if (is_first) {
      TMATMUL(sum, left, right);
    } else {
      // The cube overlaps products of fewer than ten fractals, so those need a barrier between them.
      if (count_of(pixels_, FRACTAL_NZ_ROW) * (sum.GetValidCol() / kGroup) < 10) pipe_barrier(PIPE_M);
      TMATMUL_ACC(sum, left, right);
    }
    set_flag(PIPE_M, PIPE_MTE1, side);
  }

#if __NPU_ARCH__ == 2201
  AICORE void store(Accumulator& sum, __gm__ T* to) const {
    const int plane = geometry_.out_height * geometry_.out_width * kGroup;
    Planes target(to, {sum.GetValidCol() / kGroup, 1, pixels_}, {plane, pixels_ * kGroup});
    TSTORE(target, sum);
  }
#else
  // The 950 stores no NC1HWC0. That is NZ if a plane has whole fractals; else each group goes as a matrix of its own.
  AICORE void store(Accumulator& sum, __gm__ T* to) const {
    const int plane = geometry_.out_height * geometry_.out_width, groups = sum.GetValidCol() / kGroup;
    if (plane % FRACTAL_NZ_ROW == 0) {
      Fractals<Layout::NZ> target(to, {groups, plane / FRACTAL_NZ_ROW}, {plane * kGroup});
      TSTORE(target, sum);
      return;
    }
    const int strip_bytes =
        count_of(pixels_, FRACTAL_NZ_ROW) * FRACTAL_NZ_ROW * kGroup * static_cast<int>(sizeof(float));
    for (int group = 0; group < groups; ++group) {
      TileAccCompact<float, kTilePixels, kGroup, DYNAMIC, kGroup> strip(pixels_);
      TASSIGN(strip, group * strip_bytes);
      GlobalTensor<T, Shape<1, 1, 1, DYNAMIC, kGroup>, Stride<1, 1, 1, kGroup, 1>> target(
          to + int64_t{group} * plane * kGroup, {pixels_});
      TSTORE(target, strip);
    }
  }
#endif

  Geometry geometry_;
  Tiling tiling_;
  __gm__ T* x_;
  __gm__ T* w_;
  __gm__ T* y_;
  Map map_;
  int first_pixel_ = 0;
  int pixels_ = 0;
  int first_row_ = 0;  // of x, for those pixels
  int rows_ = 0;
  int chunk_ = 0;  // the buffer of L1 in use
  int side_ = 0;   // the next buffer of L0A and L0B
};

}  // namespace conv2d
