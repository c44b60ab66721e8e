// TLOAD of a ConvTile, and A5's loads that gather channels into groups of 32 bytes.
#include <algorithm>
#include <cstring>

#include "isa/instructions/global_transfer.hpp"
#include "isa/machine/problem.hpp"
#include "isa/machine/values/lanes.hpp"
#include "pto/instructions/load_store.hpp"

namespace ascsim::isa {
namespace {

ConvLoadSettings settings_of(const Instruction& instruction) {
  constexpr int64_t kBeyondAnyBuffer = int64_t{1} << 24;
  const auto settings = instruction.settings.as<ConvLoadSettings>();
  int64_t elements = 1;
  for (const int64_t extent : settings.extents) {
    elements *= std::clamp<int64_t>(extent, 1, kBeyondAnyBuffer);
    if (extent < 0 || elements >= kBeyondAnyBuffer) {
      throw OperandError(OperandError::Kind::OutOfBounds, "the ConvTile's shape is negative, or larger than any buffer",
                         "correct its dynamic extents");
    }
  }
  return settings;
}

// The tile's shape says how much moves, and the tensor gives only its strides.
GlobalTransfer unchanged_transfer(const Instruction& instruction, Architecture architecture) {
  const GlobalOperand& global = instruction.global;
  const ConvLoadSettings settings = settings_of(instruction);
  const auto& extent = settings.extents;
  const auto& stride = global.stride;
  const int64_t c0 = kBlockBytes / size_of(global.type);
  const bool is_weight = settings.to == pto::Layout::FRACTAL_Z || settings.to == pto::Layout::FRACTAL_Z_3D;

  GlobalTransfer transfer;
  if (is_weight && settings.dimensions == 4) {
    transfer.global = global_rows(global, Access::Read, extent[0], extent[1] * extent[2] * c0, stride[1]);
  } else if (is_weight && architecture == Architecture::A2A3) {
    transfer.global = global_rows(global, Access::Read, extent[0] * extent[1] * extent[2], extent[3] * c0, stride[2]);
  } else {
    // A row of the map is one burst. Rows without gaps merge, which frees the instruction's repeat for C1.
    int dim = settings.to == pto::Layout::NDC1HWC0 ? 3 : 2;
    int64_t burst = extent[dim + 1] * c0;
    if (extent[dim] == 1 || stride[dim] == burst) burst *= extent[dim--];
    transfer.global = global_rows(global, Access::Read, 1, burst, 0);
    for (size_t level = 0; dim >= 0; --dim) {
      transfer.global.repetitions[level++] = global_steps(global, extent[dim], stride[dim]);
    }
  }
  transfer.local = run_of(Space::L1, Access::Write, instruction.tiles[0].address, transfer.global.burst);
  transfer.local.repetitions[0] = {transfer.global.repetitions[0].count * transfer.instructions(),
                                   transfer.global.burst};
  return transfer;
}

// A5's DMA runs the outer loops itself.
Plan plan_unchanged(const Instruction& instruction, Architecture architecture) {
  const GlobalTransfer transfer = unchanged_transfer(instruction, architecture);
  const int64_t instructions = architecture == Architecture::A5 ? 1 : transfer.instructions();
  return {Pipe::Mte2, {transfer.local, transfer.global}, MoveWork{Path::GmToL1, instructions, transfer.global.bytes()}};
}

void load_unchanged(const Instruction& instruction, const CoreMemory& memory) {
  const GlobalTransfer transfer = unchanged_transfer(instruction, memory.architecture);
  transfer.for_each_burst(memory,
                          [&](const std::byte* from, std::byte* to) { copy_bytes(from, to, transfer.global.burst); });
}

// One step goes `elements` on in global memory, and `lines` of 32 bytes in L1.
struct Axis {
  int64_t count = 1;
  int64_t elements = 0;
  int64_t lines = 0;
};

// Each pixel's channels become lines, the last of them filled up with zeros. For `channels`, `lines` is the step from
// one line of a pixel to its next.
struct Grouping {
  Axis channels;
  std::array<Axis, 4> pixels;  // innermost first; an instruction covers two
};

Grouping grouping_of(const Instruction& instruction) {
  const ConvLoadSettings settings = settings_of(instruction);
  const auto& shape = instruction.global.shape;
  const auto& stride = instruction.global.stride;
  const auto& to = settings.extents;
  require_sane(instruction.global);
  const auto weights = [&](int filters, int64_t taps) {
    const int64_t channels = shape[filters + 1], width = to[1] * to[2];
    const int64_t groups = std::max<int64_t>(ceil_div(channels * size_of(instruction.global.type), kBlockBytes), 1);
    return Grouping{{channels, stride[filters + 1], to[0] / groups * width},
                    {{{taps, 1, width}, {shape[filters], stride[filters], 1}}}};
  };
  const int64_t plane = to[2] * to[3], volume_plane = to[3] * to[4];
  switch (settings.to) {
    case pto::Layout::FRACTAL_Z: return weights(1, shape[3] * shape[4]);
    case pto::Layout::FRACTAL_Z_3D: return weights(0, shape[2] * shape[3] * shape[4]);
    case pto::Layout::NDC1HWC0:
      return {{shape[1], stride[1], volume_plane},
              {{{shape[4], 1, 1},
                {shape[3], stride[3], to[4]},
                {shape[2], stride[2], to[2] * volume_plane},
                {to[0], stride[0], to[1] * to[2] * volume_plane}}}};
    case pto::Layout::NC1HWC0: {
      const Axis images{to[0], stride[1], to[1] * plane};
      if (settings.from == pto::Layout::NHWC) {
        return {{shape[4], 1, plane}, {{{shape[3], stride[3], 1}, {shape[2], stride[2], to[3]}, images}}};
      }
      return {{shape[2], stride[2], plane}, {{{shape[4], 1, 1}, {shape[3], stride[3], to[3]}, images}}};
    }
    default: {  // DN to NZ: columns are the channels
      const TileOperand& tile = instruction.tiles[0];
      require_inside(tile, {shape[3], valid_part(tile).cols}, "loaded region");
      return {{tile.valid_cols, stride[4], tile.rows}, {{{shape[3], 1, 1}}}};
    }
  }
}

// The innermost axis with a step of one unit becomes the burst.
Region region_over(Region region, int64_t unit, std::vector<Repetition> axes) {
  const auto dense = std::ranges::find(axes, unit, &Repetition::stride);
  region.burst = dense->count * unit;
  axes.erase(dense);
  std::ranges::copy(axes, region.repetitions.begin());
  return region;
}

Plan plan_grouping(const Instruction& instruction, Architecture /*architecture*/) {
  const GlobalOperand& global = instruction.global;
  const auto [channels, pixels] = grouping_of(instruction);
  const int64_t size = size_of(global.type);
  std::vector<Repetition> read, written;
  for (const Axis& axis : pixels) {
    read.push_back(global_steps(global, axis.count, axis.elements));
    written.push_back({axis.count, axis.lines * kBlockBytes});
  }
  read.push_back(global_steps(global, channels.count, channels.elements));
  written.push_back({ceil_div(channels.count * size, kBlockBytes), channels.lines * kBlockBytes});
  const Region source = region_over(global_rows(global, Access::Read, 1, 0, 0), size, read);
  const Region target =
      region_over(run_of(Space::L1, Access::Write, instruction.tiles[0].address, 0), kBlockBytes, written);
  return {Pipe::Mte2, {target, source}, MoveWork{Path::GmToL1, pixels[2].count * pixels[3].count, source.bytes()}};
}

void load_grouped(const Instruction& instruction, const CoreMemory& memory) {
  const auto [channels, pixels] = grouping_of(instruction);
  const int64_t size = size_of(instruction.global.type), c0 = kBlockBytes / size;
  const int64_t count = pixels[0].count * pixels[1].count * pixels[2].count * pixels[3].count;
  for (int64_t pixel = 0; pixel < count && channels.count > 0; ++pixel) {
    int64_t first_element = 0, first_line = 0, rest = pixel;
    for (const Axis& axis : pixels) {
      first_element += rest % axis.count * axis.elements;
      first_line += rest % axis.count * axis.lines;
      rest /= axis.count;
    }
    for (int64_t channel = 0; channel < channels.count; ++channel) {
      std::byte* line = memory.at(
          Space::L1, instruction.tiles[0].address + (first_line + channel / c0 * channels.lines) * kBlockBytes);
      if (channel % c0 == 0) std::memset(line, 0, kBlockBytes);
      const auto* from = static_cast<const std::byte*>(instruction.global.data);
      copy_bytes(from + (first_element + channel * channels.elements) * size, line + channel % c0 * size, size);
    }
  }
}

}  // namespace

namespace ops {
const Definition tload_conv{"TLOAD", plan_unchanged, load_unchanged};
const Definition tload_channels{"TLOAD", plan_grouping, load_grouped};
}  // namespace ops

}  // namespace ascsim::isa
