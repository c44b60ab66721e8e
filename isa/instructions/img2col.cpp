// TIMG2COL.
#include "pto/instructions/img2col.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "isa/machine/problem.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {
namespace {

enum Side : uint8_t { kLeft, kRight, kTop };

// The unfolded matrix is made of lines: the 32 bytes of one pixel's group of channels.
struct Unfolding {
  Img2colSettings settings;
  TileOperand to;
  Rectangle target;
  int64_t output_width;
  int64_t taps;
  int64_t groups;
  int64_t group_bytes;
};

void require(bool holds, const char* problem, const char* fix) {
  if (!holds) throw OperandError(OperandError::Kind::OutOfBounds, problem, fix);
}

Unfolding unfolding_of(const Instruction& instruction, Architecture architecture) {
  const auto settings = instruction.settings.as<Img2colSettings>();
  const auto& [map, repeat, pad_bits] = settings.registers;
  const ConvFilter& filter = settings.filter;
  const TileOperand& dst = instruction.tiles[0];
  const int64_t c0 = dst.fractal_cols;
  require(map.height > 0 && map.width > 0, "the feature map has no size",
          "call SetFmapH and SetFmapW, then SETFMATRIX");
  require(std::min<int>({filter.height, filter.width, filter.stride_height, filter.stride_width}) > 0,
          "the filter's size or stride is zero", "set each to at least 1");
  require(filter.channels > 0 && filter.channels % c0 == 0, "ascsim unfolds channels in whole groups of 32 bytes only",
          "give SetChannelSize a multiple of C0");
  require(repeat.count == 1, "ascsim does not support a repeated TIMG2COL", "call it once for each repeat");
  require(!filter.transpose, "ascsim does not support a transposing TIMG2COL", "leave SetTranspose off");
  const int64_t slack =
      map.width + map.padding[kLeft] + map.padding[kRight] - (filter.width - 1) * filter.dilation_width - 1;
  require(slack >= 0, "the filter is wider than the padded feature map", "correct the map's width or its padding");
  if (instruction.col % c0 != 0) {
    throw OperandError(OperandError::Kind::Misaligned,
                       fmt::format("column {} does not start a group of channels", instruction.col),
                       fmt::format("use a multiple of {}", c0));
  }

  const Rectangle valid = valid_part(dst);
  TileOperand to = packed(dst, valid.rows, valid.cols);
  Rectangle target{to.rows, to.cols};
  if (architecture == Architecture::A5) {
    target.row = repeat.target_row;
    const auto rows = static_cast<int32_t>(round_up(target.row + target.rows, kFractalLines));
    to.rows = target.cols > c0 ? repeat.target_stride * static_cast<int32_t>(kFractalLines) : rows;
    require(to.rows >= rows, "the result's strips would overlap in L0A",
            "give SetDstStride the rows divided by 16, then call SET_IMG2COL_RPT");
  }
  return {.settings = settings,
          .to = to,
          .target = target,
          .output_width = slack / filter.stride_width + 1,
          .taps = int64_t{filter.height} * filter.width,
          .groups = filter.channels / c0,
          .group_bytes = kBlockBytes * map.height * map.width};
}

// The footprint in L1 is the whole map of each group of channels that the columns reach.
Plan plan_img2col(const Instruction& instruction, Architecture architecture) {
  const Unfolding unfolding = unfolding_of(instruction, architecture);
  const int64_t group_cols = unfolding.taps * unfolding.to.fractal_cols;
  const int64_t end = std::min(ceil_div(instruction.col + unfolding.target.cols, group_cols), unfolding.groups);
  const int64_t first = std::min(instruction.col / group_cols, end);
  const Region written = region_of(unfolding.to, Access::Write, unfolding.target);
  return {Pipe::Mte1,
          {written, run_of(Space::L1, Access::Read, instruction.tiles[1].address + first * unfolding.group_bytes,
                           (end - first) * unfolding.group_bytes)},
          MoveWork{Path::L1ToL0a, 1, written.bytes()}};
}

// Columns beyond the last channel are zeros.
void unfold(const Instruction& instruction, const CoreMemory& memory) {
  const auto [settings, to, target, output_width, taps, groups, group_bytes] =
      unfolding_of(instruction, memory.architecture);
  const FeatureMap& map = settings.registers.map;
  const ConvFilter& filter = settings.filter;
  for (int64_t col = 0; col < target.cols; col += to.fractal_cols) {
    const int64_t line = (instruction.col + col) / to.fractal_cols, group = line / taps, tap = line % taps;
    const int64_t top = tap / filter.width * filter.dilation_height - map.padding[kTop];
    const int64_t left = tap % filter.width * filter.dilation_width - map.padding[kLeft];
    for (int64_t row = 0; row < target.rows; ++row) {
      const int64_t pixel = instruction.row + row;
      const int64_t y = top + pixel / output_width * filter.stride_height;
      const int64_t x = left + pixel % output_width * filter.stride_width;
      std::byte* out = element(memory, to, target.row + row, col);
      if (group < groups && y >= 0 && y < map.height && x >= 0 && x < map.width) {
        const int64_t offset = group * group_bytes + (y * map.width + x) * kBlockBytes;
        std::memcpy(out, memory.at(Space::L1, instruction.tiles[1].address + offset), kBlockBytes);
      } else {
        fill_elements(to.type, group < groups ? settings.registers.pad_bits : 0, out, to.fractal_cols);
      }
    }
  }
}

}  // namespace

namespace ops {
const Definition timg2col{"TIMG2COL", plan_img2col, unfold};
}  // namespace ops

}  // namespace ascsim::isa
