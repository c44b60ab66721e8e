// TTRANS between the layouts of a convolution.
#include <fmt/format.h>

#include "isa/pto/reorder/transposition.hpp"
#include "pto/instructions/transpose.hpp"

namespace ascsim::isa {
namespace {

using enum pto::Layout;

// The product of extents, which throws unless they are positive and could fit a buffer.
int64_t volume(std::initializer_list<int64_t> extents) {
  constexpr int64_t kBeyondAnyBuffer = int64_t{1} << 20;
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
  DType type;
  int64_t groups = 1;  // of a 3D filter, its depth
  int64_t images = 0;
  int64_t channels = 0;
  int64_t blocks = 0;
  int64_t block_channels = 0;
  int64_t pixels = 0;

  int64_t image_elements() const { return volume({blocks, pixels, block_channels}); }
  bool fills_blocks(int64_t elements) const { return elements * size_of(type) % kBlockBytes == 0; }
};

bool has_blocks(pto::Layout layout) { return layout == NC1HWC0 || layout == GNC1HWC0; }

Tensor tensor_of(const LayoutChange& change) {
  const bool is_grouped = change.from == GNCHW || change.from == GNC1HWC0, is_3d = change.from == NCDHW;
  const int64_t* src = change.src_shape + (is_grouped ? 1 : 0);
  Tensor tensor{.type = change.src.type,
                .groups = volume({is_grouped ? change.src_shape[0]
                                  : is_3d    ? src[2]
                                             : 1}),
                .images = volume({src[0]})};
  tensor.pixels = is_3d ? volume({src[3], src[4]}) : volume({src[2], src[3]});
  tensor.block_channels = volume({has_blocks(change.from) ? src[4] : change.dst_shape[is_3d ? 3 : is_grouped ? 5 : 4]});
  tensor.channels = volume({src[1], has_blocks(change.from) ? src[4] : 1});
  tensor.blocks = ceil_div(tensor.channels, tensor.block_channels);
  volume({tensor.groups, tensor.images, tensor.image_elements()});
  return tensor;
}

// A2/A3 leaves other planes to its scalar unit.
bool suits_vector_unit(const Transposition& plane) {
  const int64_t width = plane.block_width();
  return plane.rows % width == 0 && plane.cols % width == 0 && plane.cols / width <= kMostRepeats;
}

// Dense matrices that follow each other.
void transpose_planes(Lowering& out, Transposition plane, int64_t count, const Address& tmp) {
  const int64_t elements = plane.rows * plane.cols, bytes = elements * size_of(plane.type);
  if (out.on_a5()) {
    return emit_function(out, {plane.by_elements(count)},
                         {plane.step(count), loop_by_rows(VectorClass::Unary, plane.type, {count, elements})});
  }
  for (; count > 0; --count, plane.dst = plane.dst + bytes, plane.source = plane.source + bytes) {
    suits_vector_unit(plane) ? transpose_through(out, plane, tmp, Repeats::GoAlong)
                             : emit_between_vector_work(out, plane.by_elements());
  }
}

// As on a board, a source in [G]NCHW must already be padded to whole blocks of channels.
void change_channels(Lowering& out, const LayoutChange& change, Tensor tensor) {
  if (const int64_t width = kBlockBytes / size_of(tensor.type);
      change.from == GNC1HWC0 && tensor.block_channels != width) {
    out.report(Problem::Kind::Harmful,
               fmt::format("takes C0 as {}, whatever the shape says, as on a board", tensor.block_channels = width),
               "give the source a C0 of 32 bytes");
  }
  const bool joins = has_blocks(change.from);
  transpose_planes(out,
                   {tensor.type, at(change.dst), at(change.src), joins ? tensor.pixels : tensor.block_channels,
                    joins ? tensor.block_channels : tensor.pixels},
                   tensor.groups * tensor.images * tensor.blocks, out.scratch(change.tmp));
}

// FRACTAL_Z is [groups, lines, padded images, block channels], with a line for each block and pixel. As on a board,
// the groups of the source lie as far apart as those of the result.
struct Filters : Tensor {
  int64_t padded_images;

  int64_t lines() const { return blocks * pixels; }
  int64_t group_elements() const { return volume({padded_images, image_elements()}); }

  Shuffle packing(const Address& dst, const std::optional<Address>& source, int64_t count, int64_t of_groups) const {
    return {size_of(type),
            dst,
            source,
            {{{block_channels, 1, 1},
              {lines(), padded_images * block_channels, block_channels},
              {count, block_channels, image_elements()},
              {of_groups, group_elements(), group_elements()}}},
            source.has_value()};
  }

  Shuffle padding(const Address& dst, int64_t of_groups) const {
    return packing(dst + images * block_channels * size_of(type), std::nullopt, padded_images - images, of_groups);
  }

  // One group, whose lines are whole blocks.
  void copy_images(Lowering& out, const Address& dst, const Address& source) const {
    const int64_t size = size_of(type), length = block_channels * size / kBlockBytes;
    for (int64_t image = 0; image < images; ++image) {
      emit(out, UbCopy{dst + image * block_channels * size, source + image * image_elements() * size, lines(), length,
                       0, (padded_images - 1) * length});
    }
  }
};

// Only the form with groups clears the padding, and on A2/A3 its scalar loops have no flags.
void pack_filters(Lowering& out, const LayoutChange& change, const Filters& filters) {
  const bool is_grouped = change.from == GNC1HWC0, pads = is_grouped && filters.padded_images > filters.images;
  const Address dst = at(change.dst), src = at(change.src);
  if (out.on_a5()) {
    std::vector shuffles = {filters.packing(dst, src, filters.images, filters.groups)};
    if (pads) shuffles.push_back(filters.padding(dst, filters.groups));
    return emit_function(
        out, shuffles,
        {loop_by_rows(VectorClass::Unary, filters.type, {filters.groups * filters.images, filters.image_elements()})});
  }
  for (int64_t group = 0; group < filters.groups; ++group) {
    const int64_t skipped = group * filters.group_elements() * size_of(filters.type);
    if (filters.fills_blocks(filters.block_channels)) {
      filters.copy_images(out, dst + skipped, src + skipped);
    } else {
      (is_grouped ? emit_scalar_loop : emit_between_vector_work)(
          out, filters.packing(dst + skipped, src + skipped, filters.images, 1));
    }
    if (pads) emit_scalar_loop(out, filters.padding(dst + skipped, 1));
  }
}

// The library orders its copies within UB by flags of MTE3.
void clear_between_copies(Lowering& out, const Shuffle& zeros) {
  if (zeros.elements() == 0) return;
  out.hand_over(Pipe::Mte3, Pipe::Scalar);
  emit_scalar_loop(out, zeros);
  out.hand_over(Pipe::Scalar, Pipe::Mte3);
}

// One depth of a 3D filter becomes NCHW at `to`, with zeros up to whole blocks of channels.
void extract_depth(Lowering& out, const Filters& filters, const Address& to, const Address& from) {
  const int64_t size = size_of(filters.type), pixels = filters.pixels, channel_pitch = filters.groups * pixels;
  const int64_t image_pitch = filters.channels * channel_pitch, filled = filters.channels * pixels;
  const Shuffle zeros{size,
                      to + filled * size,
                      std::nullopt,
                      {{{filters.image_elements() - filled, 1}, {filters.images, filters.image_elements()}}}};
  if (!filters.fills_blocks(pixels)) {
    emit_scalar_loop(out, {size,
                           to,
                           from,
                           {{{pixels, 1, 1},
                             {filters.channels, pixels, channel_pitch},
                             {filters.images, filters.image_elements(), image_pitch}}}});
    return emit_scalar_loop(out, zeros);
  }
  const int64_t length = pixels * size / kBlockBytes;
  for (int64_t image = 0; image < filters.images; ++image) {
    emit(out, UbCopy{to + image * filters.image_elements() * size, from + image * image_pitch * size, filters.channels,
                     length, (filters.groups - 1) * length});
  }
  clear_between_copies(out, zeros);
}

// A depth at a time goes to tmp, gets blocks of channels there, and is packed from there.
void pack_3d_filters(Lowering& out, const LayoutChange& change, const Filters& filters) {
  const int64_t size = size_of(filters.type);
  const Address first = out.scratch(change.tmp), second = first + filters.images * filters.image_elements() * size;
  Transposition plane{filters.type, first, first, filters.block_channels, filters.pixels};
  const bool by_vector = suits_vector_unit(plane);
  if (!by_vector) plane.dst = second;

  for (int64_t depth = 0; depth < filters.groups; ++depth) {
    if (depth > 0 && by_vector && filters.channels % filters.block_channels != 0) {
      out.report(
          Problem::Kind::Risky,
          "clears channels in its tmp tile while copies of the depth before may still read them; a board does not "
          "wait for those, but this run does",
          "pad the source's channels to a multiple of C0");
      out.hand_over(Pipe::Vector, Pipe::Scalar);
    }
    extract_depth(out, filters, first, at(change.src) + depth * filters.pixels * size);
    out.hand_over(Pipe::Mte3, Pipe::Vector);
    out.hand_over(Pipe::Mte3, Pipe::Scalar);
    out.hand_over(Pipe::Scalar, Pipe::Vector);
    transpose_planes(out, plane, filters.images * filters.blocks, second);

    const Address dst = at(change.dst) + depth * filters.group_elements() * size;
    if (filters.fills_blocks(filters.block_channels)) {
      out.hand_over(by_vector ? Pipe::Vector : Pipe::Scalar, Pipe::Mte3);
      filters.copy_images(out, dst, plane.dst);
      clear_between_copies(out, filters.padding(dst, 1));
    } else {
      emit_scalar_loop(out, filters.packing(dst, plane.dst, filters.images, 1));
      emit_scalar_loop(out, filters.padding(dst, 1));
    }
  }
}

void change_layout(Lowering& out, const LayoutChange& change) {
  const Tensor tensor = tensor_of(change);
  if (change.to != FRACTAL_Z && change.to != FRACTAL_Z_3D) return change_channels(out, change, tensor);
  const int64_t n0 = volume({change.dst_shape[2]}), room = volume({change.dst_shape[1], n0});
  const int64_t padded = change.from == NCDHW ? round_up(tensor.images, n0) : room;
  if (tensor.images > room || padded != room) {
    throw OperandError(OperandError::Kind::Operand,
                       fmt::format("{} filters do not go with N1 x N0 = {}", tensor.images, room),
                       fmt::format("give the result an N1 of {}", ceil_div(tensor.images, n0)));
  }
  (change.from == NCDHW ? pack_3d_filters : pack_filters)(out, change, {tensor, padded});
}

}  // namespace

namespace ops {
const DefinitionOf<LayoutChange> ttrans_layout = define<LayoutChange>(signatures::ttrans_layout, change_layout);
}  // namespace ops

}  // namespace ascsim::isa
