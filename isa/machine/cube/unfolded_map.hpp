// The matrix that a filter makes of a feature map in L1: where each of its fractals comes from.
#pragma once

#include "ascsim/machine/cube_loads.hpp"
#include "isa/machine/lowering.hpp"

namespace ascsim::isa {

class UnfoldedMap {
 public:
  // Reads the registers, and throws where a board's behaviour is unknown.
  UnfoldedMap(const Lowering& out, const ImageLoad& load);

  bool is_empty() const { return width_ == 0 || height_ == 0; }

  // Appends what is read for so many rows and lines, a line being 32 bytes of each row.
  void add_reads(Footprint& footprint, int64_t row, int64_t rows, int64_t line, int64_t lines) const;

  // If these fractals lie in L1 as they are, the first of them. The next on its right is then strip_bytes() away.
  const std::byte* stored(const CoreMemory& memory, int64_t row, int64_t rows, int64_t line, int64_t lines) const;
  int64_t strip_bytes() const { return width_ * height_ * kBlockBytes; }

  // Writes one fractal. Pixels outside the map are padding, and columns past the last channel are zeros.
  void gather(const CoreMemory& memory, int64_t row, int64_t line, std::byte* fractal) const;

 private:
  int64_t wrapped(int64_t address) const { return end_ != 0 && address >= end_ ? address - end_ : address; }
  void add_read(Footprint& footprint, int64_t offset, int64_t bytes, Repetition strips = {}) const;
  void gather_tap(const CoreMemory& memory, int64_t row, int64_t tap, int64_t start, int64_t bytes,
                  std::byte* to) const;

  ImageLoad load_;
  int64_t width_;
  int64_t height_;
  int64_t left_;
  int64_t top_;
  int64_t output_width_ = 1;
  int64_t taps_;
  int64_t groups_;      // of 32 bytes of channels
  int64_t rest_bytes_;  // of each pixel of a last, narrower group
  int64_t end_;         // where addresses in L1 start again from 0, if anywhere
  bool is_plain_;       // row i is pixel i, and nothing else
  std::array<std::byte, kBlockBytes> padding_ = {};
};

}  // namespace ascsim::isa
