// TTRANS between the layouts of a convolution.
#include <fmt/format.h>

#include <algorithm>

#include "isa/instructions/inner_flags.hpp"
#include "isa/instructions/vector_work.hpp"
#include "isa/machine/problem.hpp"
#include "isa/machine/values/lanes.hpp"
#include "pto/instructions/transpose.hpp"

namespace ascsim::isa {
namespace {

using enum pto::Layout;

// The product of extents, which throws unless they are positive and could fit a buffer.
int64_t volume(std::initializer_list<int64_t> extents) {
  constexpr int64_t kBeyondAnyBuffer = int64_t{1} << 24;
  int64_t product = 1;
  for (const int64_t extent : extents) {
    if (extent < 1 || extent > kBeyondAnyBuffer / product) {
      throw OperandError(OperandError::Kind::OutOfBounds, "a ConvTile's shape is incomplete, empty or far too large",
                         "give it one positive extent for each letter of its layout");
    }
    product *= extent;
  }
  return product;
}

// The source as [groups, images, channels, pixels]; the channels come in `blocks` of `block_channels`.
struct Tensor {
  int64_t groups = 1;  // of a 3D filter, its depth
  int64_t images = 0;
  int64_t channels = 0;
  int64_t blocks = 0;
  int64_t block_channels = 0;
  int64_t pixels = 0;
};

Tensor tensor_of(const LayoutChange& change) {
  const bool grouped = change.from == GNCHW || change.from == GNC1HWC0;
  const int64_t* src = change.src + (grouped ? 1 : 0);
  Tensor tensor{.groups = grouped ? volume({change.src[0]}) : 1, .images = volume({src[0]})};
  if (change.from == NCDHW) tensor.groups = volume({src[2]});
  tensor.pixels = change.from == NCDHW ? volume({src[3], src[4]}) : volume({src[2], src[3]});
  if (change.from == NC1HWC0 || change.from == GNC1HWC0) {
    tensor.block_channels = volume({src[4]});
    tensor.channels = volume({src[1], src[4]});
  } else {
    tensor.block_channels = volume({change.dst[change.from == NCDHW ? 3 : grouped ? 5 : 4]});
    tensor.channels = volume({src[1]});
  }
  tensor.blocks = ceil_div(tensor.channels, tensor.block_channels);
  return tensor;
}

Region elements_of(const TileOperand& tile, Access access, int64_t count) {
  return run_of(Space::Ub, access, tile.address, count * size_of(tile.type));
}

Region result_region(const TileOperand& dst, int64_t elements) {
  require_inside(dst, {1, elements}, "result");
  return elements_of(dst, Access::Write, elements);
}

bool fills_blocks(int64_t elements, DType type) { return elements * size_of(type) % kBlockBytes == 0; }

// Dense matrices that follow each other, each of which is transposed.
struct Planes {
  int64_t count = 0;
  int64_t rows = 0;
  int64_t cols = 0;

  // A2/A3 leaves the others to its scalar unit.
  bool suit_vector_unit(DType type) const {
    constexpr int64_t kLongestRow = 255 * kBlockBytes;
    return fills_blocks(rows, type) && fills_blocks(cols, type) && cols * size_of(type) <= kLongestRow;
  }

  int64_t scratch_elements(DType type) const { return cols * round_up(rows, size_of(type) == 1 ? 32 : kFractalLines); }

  // Each goes 16 blocks a repeat into `tmp`, and is copied from there.
  VectorWork work(DType type) const {
    return {.steps = {step(VectorClass::Transpose, type, count * ceil_div(rows, kFractalLines),
                           ceil_div(cols * size_of(type), kBlockBytes)),
                      step(VectorClass::Unary, type, count, ceil_div(rows * cols, elements_per_repeat(type)))},
            .inner_barriers = count};
  }
};

// As on a board, a source in [G]NCHW must already be padded to whole blocks of channels.
Planes channel_planes(const LayoutChange& change) {
  const Tensor tensor = tensor_of(change);
  const int64_t count = volume({tensor.groups, tensor.images, tensor.blocks});
  if (change.from == NC1HWC0 || change.from == GNC1HWC0) return {count, tensor.pixels, tensor.block_channels};
  return {count, tensor.block_channels, tensor.pixels};
}

Plan plan_channels(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const Planes planes = channel_planes(instruction.settings.as<LayoutChange>());
  const int64_t elements = volume({planes.count, planes.rows, planes.cols});
  const Region written = result_region(dst, elements), read = elements_of(src, Access::Read, elements);
  if (architecture == Architecture::A5) return vector_plan(architecture, planes.work(src.type), {written, read});
  if (!planes.suit_vector_unit(src.type)) return {Pipe::Scalar, {written, read}, ScalarWork{2 * elements}};
  const int64_t scratch_bytes = planes.scratch_elements(src.type) * size_of(src.type);
  return vector_plan(architecture, planes.work(src.type),
                     {written, read, run_of(Space::Ub, Access::Write, instruction.tiles[2].address, scratch_bytes)});
}

std::vector<std::byte> bytes_in(const CoreMemory& memory, const Region& run) {
  const std::byte* first = memory.at(run.space, run.base);
  return {first, first + run.burst};
}

// The footprint is the result, the source and any scratch. What the scratch holds afterwards is not specified; it
// changes, so that a tile which overlaps it is seen to suffer.
void store_result(const CoreMemory& memory, const Plan& plan, const std::vector<std::byte>& result) {
  if (plan.footprint.size() > 2) {
    fill_elements(DType::U8, 0xff, memory.at(Space::Ub, plan.footprint[2].base), plan.footprint[2].burst);
  }
  copy_bytes(result.data(), memory.at(Space::Ub, plan.footprint[0].base), std::ssize(result));
}

void transpose_channels(const Instruction& instruction, const CoreMemory& memory) {
  const Plan plan = plan_channels(instruction, memory.architecture);
  const auto [count, rows, cols] = channel_planes(instruction.settings.as<LayoutChange>());
  const int64_t size = size_of(instruction.tiles[1].type);
  const std::byte* from = memory.at(Space::Ub, instruction.tiles[1].address);
  auto result = make_lanes<std::byte>(plan.footprint[0].burst);
  for (int64_t line = 0; line < count * rows; ++line) {
    for (int64_t col = 0; col < cols; ++col, from += size) {
      copy_bytes(from, result.data() + ((line / rows * cols + col) * rows + line % rows) * size, size);
    }
  }
  store_result(memory, plan, result);
}

// FRACTAL_Z is [groups, blocks, pixels, padded images, block channels].
struct Filters : Tensor {
  int64_t padded_images = 0;
  bool is_3d = false;

  int64_t result_elements() const { return volume({groups, blocks, pixels, padded_images, block_channels}); }

  // As on a board, the groups of the source lie as far apart as those of the result.
  int64_t source_of(int64_t group, int64_t image, int64_t channel, int64_t pixel) const {
    if (is_3d) return ((image * channels + channel) * groups + group) * pixels + pixel;
    const int64_t block = (group * padded_images + image) * blocks + channel / block_channels;
    return (block * pixels + pixel) * block_channels + channel % block_channels;
  }
};

Filters filters_of(const LayoutChange& change) {
  const Filters filters{tensor_of(change), volume({change.dst[1], change.dst[2]}), change.from == NCDHW};
  if (filters.images <= filters.padded_images) return filters;
  throw OperandError(OperandError::Kind::OutOfBounds,
                     fmt::format("{} filters do not fit N1 x N0 = {}", filters.images, filters.padded_images),
                     "raise N1 in the result's shape");
}

Plan plan_filters(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const Filters filters = filters_of(instruction.settings.as<LayoutChange>());
  const int64_t elements = filters.result_elements(), copies = filters.groups * filters.images;
  const int64_t per_copy = filters.blocks * filters.pixels * filters.block_channels;
  const int64_t last =
      filters.source_of(filters.groups - 1, filters.images - 1, filters.channels - 1, filters.pixels - 1);
  const VectorStep copy = step(VectorClass::Unary, src.type, copies, ceil_div(per_copy, elements_per_repeat(src.type)));
  Plan plan = vector_plan(architecture, {.steps = {copy}},
                          {result_region(dst, elements), elements_of(src, Access::Read, last + 1)});
  bool suits_vector_unit = fills_blocks(filters.block_channels, src.type);
  int64_t passes = 1;

  // A 3D filter goes a depth at a time: it is copied to `tmp`, gets blocks of channels there, and is copied again.
  if (filters.is_3d) {
    const Planes planes{copies * filters.blocks, filters.block_channels, filters.pixels};
    const int64_t slice = filters.images * per_copy;
    plan.footprint.push_back(run_of(Space::Ub, Access::Write, instruction.tiles[2].address,
                                    (slice + std::max(slice, planes.scratch_elements(src.type))) * size_of(src.type)));
    VectorWork work = planes.work(src.type);
    work.steps.push_back(step(VectorClass::Unary, src.type, 2 * copies, copy.repeats));
    plan.work = work;
    suits_vector_unit = planes.suit_vector_unit(src.type);
    passes = fills_blocks(filters.pixels, src.type) ? 1 : 2;
  }
  if (architecture == Architecture::A5 || suits_vector_unit) return plan;
  return {Pipe::Scalar, plan.footprint, ScalarWork{(2 * passes - 1) * copies * per_copy + elements}};
}

void pack_filters(const Instruction& instruction, const CoreMemory& memory) {
  const Plan plan = plan_filters(instruction, memory.architecture);
  const auto change = instruction.settings.as<LayoutChange>();
  const Filters filters = filters_of(change);
  const int64_t size = size_of(instruction.tiles[1].type);
  const std::byte* src = memory.at(Space::Ub, instruction.tiles[1].address);
  // The padding becomes zero, except that the form without groups leaves it alone.
  auto result =
      change.from == NC1HWC0 ? bytes_in(memory, plan.footprint[0]) : make_lanes<std::byte>(plan.footprint[0].burst);
  for (int64_t line = 0; line < filters.groups * filters.blocks * filters.pixels; ++line) {
    const int64_t block = line / filters.pixels, first_channel = block % filters.blocks * filters.block_channels;
    for (int64_t image = 0; image < filters.images; ++image) {
      std::byte* to = result.data() + (line * filters.padded_images + image) * filters.block_channels * size;
      for (int64_t lane = 0; lane < std::min(filters.block_channels, filters.channels - first_channel); ++lane) {
        const int64_t from =
            filters.source_of(block / filters.blocks, image, first_channel + lane, line % filters.pixels);
        copy_bytes(src + from * size, to + lane * size, size);
      }
    }
  }
  store_result(memory, plan, result);
}

bool runs_on_scalar_unit(const Definition& definition, const Operands& operands, Architecture target) {
  try {
    return definition.plan({operands, &definition, {}}, target).pipe == Pipe::Scalar;
  } catch (const OperandError&) {
    return false;  // issuing it reports the error
  }
}

}  // namespace

namespace ops {
const Definition ttrans_channels{"TTRANS", plan_channels, transpose_channels};
const Definition ttrans_filters{"TTRANS", plan_filters, pack_filters};
}  // namespace ops

void issue_layout_change(const Definition& definition, const Operands& operands, Architecture target,
                         const Call& call) {
  wait_for_events(call);
  if (!runs_on_scalar_unit(definition, operands, target)) return issue(definition, operands, call.site);
  issue_between_vector_work(definition, operands, call.site);
}

}  // namespace ascsim::isa
