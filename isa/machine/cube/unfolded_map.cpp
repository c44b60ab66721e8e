#include "isa/machine/cube/unfolded_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "isa/machine/cube/instructions.hpp"
#include "isa/machine/cube/squares.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {

UnfoldedMap::UnfoldedMap(const Lowering& out, const ImageLoad& load) : load_(load) {
  const ImageRegisterSet registers = image_register_set(load.uses_set_b, out.architecture());
  const uint64_t map = out[registers.map];
  const auto of_map = [&](BitField field) { return static_cast<int64_t>(field.of(map)); };
  width_ = of_map(feature_map::kWidth);
  height_ = of_map(feature_map::kHeight);
  left_ = of_map(feature_map::kLeft);
  top_ = of_map(feature_map::kTop);
  taps_ = load.filter.width * load.filter.height;
  const int64_t rest = load.channels % line_elements(load.type);
  groups_ = load.channels / line_elements(load.type);
  rest_bytes_ = rest * element_bits(load.type) / 8;
  end_ = static_cast<uint32_t>(out[Register::ImageSize]);
  const int64_t margins = left_ + of_map(feature_map::kRight);
  is_plain_ = taps_ == 1 && load.stride.width == 1 && load.stride.height == 1 && margins + top_ == 0 && end_ == 0;
  // Narrower elements repeat the register's low 16 bits.
  const DType pattern = size_of(load.type) == 4 ? DType::U32 : DType::U16;
  fill_elements(pattern, out[registers.padding], padding_.data(), kBlockBytes / size_of(pattern));
  if (is_empty()) return;

  constexpr int64_t kFewest = 4;
  if (rest != 0 && (rest < kFewest || rest_bytes_ < kFewest || !std::has_single_bit(static_cast<uint64_t>(rest)))) {
    refuse_operands(fmt::format("{} channels are left over after the groups of 32 bytes", rest),
                    "pad the channels so that 4, 8, 16, 32 or none are left over");
  }
  if (load.stride.width == 0 || load.stride.height == 0)
    refuse_operands("the filter's stride is zero", "set both strides to at least 1");
  const int64_t slack = width_ + margins - (load.filter.width - 1) * load.dilation.width - 1;
  if (slack < 0)
    refuse_operands("the filter is wider than the padded feature map", "correct the map's width or its padding");
  output_width_ = slack / load.stride.width + 1;
}

void UnfoldedMap::add_read(Footprint& footprint, int64_t offset, int64_t bytes, Repetition strips) const {
  const Address start = load_.from + offset;
  const int64_t before_end = end_ == 0 ? bytes : std::clamp<int64_t>(end_ - start.offset, 0, bytes);
  if (before_end > 0 && strips.count > 0)
    footprint.emplace_back(run_at(start, Access::Read, before_end)).repetitions[0] = strips;
  if (before_end < bytes)
    footprint.push_back(run_at({wrapped(start.offset + before_end), Space::L1}, Access::Read, bytes - before_end));
}

// Under a filter that does anything, a group of channels counts as read in all its pixels.
void UnfoldedMap::add_reads(Footprint& footprint, int64_t row, int64_t rows, int64_t line, int64_t lines) const {
  const int64_t pixels = width_ * height_;
  const int64_t end = std::min(ceil_div(line + lines, taps_), groups_), first = std::min(line / taps_, end);
  if (is_plain_) {
    add_read(footprint, first * strip_bytes() + row * kBlockBytes,
             std::clamp<int64_t>(pixels - row, 0, rows) * kBlockBytes, {end - first, strip_bytes()});
  } else {
    add_read(footprint, first * strip_bytes(), (end - first) * strip_bytes());
  }
  if (line + lines > groups_ * taps_) add_read(footprint, groups_ * strip_bytes(), pixels * rest_bytes_);
}

const std::byte* UnfoldedMap::stored(const CoreMemory& memory, int64_t row, int64_t rows, int64_t line,
                                     int64_t lines) const {
  if (!is_plain_ || row + rows > width_ * height_ || line + lines > groups_) return nullptr;
  return memory.at(load_.from + line * strip_bytes() + row * kBlockBytes);
}

// One point of the filter, in a group that starts at `start` and has `bytes` for each pixel.
void UnfoldedMap::gather_tap(const CoreMemory& memory, int64_t row, int64_t tap, int64_t start, int64_t bytes,
                             std::byte* to) const {
  const int64_t top = tap / load_.filter.width * load_.dilation.height - top_;
  const int64_t left = tap % load_.filter.width * load_.dilation.width - left_;
  for (int64_t pixel = row; pixel < row + kFractalLines; ++pixel, to += kBlockBytes) {
    const int64_t y = top + pixel / output_width_ * load_.stride.height;
    const int64_t x = left + pixel % output_width_ * load_.stride.width;
    const bool is_inside = y >= 0 && y < height_ && x >= 0 && x < width_;
    const int64_t address = wrapped(load_.from.offset + start + (y * width_ + x) * bytes);
    copy_bytes(is_inside ? memory.at(Space::L1, address) : padding_.data(), to, bytes);
  }
}

void UnfoldedMap::gather(const CoreMemory& memory, int64_t row, int64_t line, std::byte* fractal) const {
  if (line < groups_ * taps_)
    return gather_tap(memory, row, line % taps_, line / taps_ * strip_bytes(), kBlockBytes, fractal);
  std::memset(fractal, 0, kFractalBytes);
  if (rest_bytes_ == 0) return;
  const int64_t taps_in_line = kBlockBytes / rest_bytes_, first = (line - groups_ * taps_) * taps_in_line;
  for (int64_t tap = first; tap < std::min(first + taps_in_line, taps_); ++tap)
    gather_tap(memory, row, tap, groups_ * strip_bytes(), rest_bytes_, fractal + (tap - first) * rest_bytes_);
}

}  // namespace ascsim::isa
