// AscendC::Te's calls, as the basic API's records.
#include <fmt/format.h>

#include "ascendc/fixpipe.hpp"
#include "ascendc/te/matrix.hpp"
#include "isa/ascendc/call.hpp"

namespace ascsim::ascendc {
namespace {

constexpr const char* kCopy = "Copy";

int64_t bytes_in(const Matrix& matrix, int64_t elements) {
  return elements * size_of(matrix.type) / (has_4_bits(matrix.type) ? 2 : 1);
}

Tensor tensor_of(const Matrix& matrix) {
  return {matrix.space, matrix.type, static_cast<uint32_t>(matrix.space == Space::Gm ? 0 : matrix.address)};
}

void refuse_layouts(Site site) {
  complain(kCopy, Problem::Kind::Harmful, "has no instruction between these two layouts, or ascsim does not support it",
           "L0A takes NZ, L0B ZN and their scales ZZ and NN, all from fractals in L1", site);
}

// One copy, with what all its records begin with.
struct Move {
  Move(const Matrix& to, const Matrix& from) : dst(to), source(from), ends{tensor_of(to), tensor_of(from)} {
    if (to.space == Space::Gm || from.space == Space::Gm)
      global.data = reinterpret_cast<const void*>((to.space == Space::Gm ? to : from).address);
  }

  // Of the part that both have, as the source has its lines.
  int64_t rows() const { return std::min(dst.frame.rows, source.frame.rows); }
  int64_t cols() const { return std::min(dst.frame.cols, source.frame.cols); }
  int64_t lines() const { return source.frame.is_by_rows() ? rows() : cols(); }
  int64_t depth() const { return source.frame.is_by_rows() ? cols() : rows(); }
  bool transposes() const { return dst.frame.is_by_rows() != source.frame.is_by_rows(); }

  const Matrix &dst, &source;
  CopyEnds ends;
  GlobalPointer global;
};

// Elements of 4 bits move in pairs, as bytes.
void load_fractals(const Move& move, Site site) {
  const int64_t packing = has_4_bits(move.source.type) ? 2 : 1;
  const int64_t lines = move.transposes() ? move.depth() : move.lines(),
                depth = move.transposes() ? move.lines() : move.depth();
  if (packing > 1 && move.transposes()) return refuse_layouts(site);
  CopyEnds ends = move.ends;
  if (packing > 1) ends.dst.type = ends.source.type = DType::U8;
  issue(ops::copy_to_fractals,
        {kCopy,
         move.global,
         ends,
         {1, lines, ceil_div(depth, packing), 0, move.source.frame.pitch / packing, move.dst.frame.pitch, 1, 0},
         move.transposes()},
        site);
}

// Lines, or whole strips, that stay as they are.
void copy_plainly(const Move& move, Site site) {
  const Frame& from = move.source.frame;
  const int64_t width = from.has_fractals() ? from.strip_width : 1;
  const int64_t bursts = from.has_fractals() ? ceil_div(move.depth(), width) : move.lines();
  const int64_t bytes = bytes_in(move.source, from.has_fractals() ? move.lines() * width : move.depth());
  const bool is_global = move.global.data != nullptr;
  const auto gap = [&](const Matrix& end) {
    const int64_t pitch = bytes_in(end, end.frame.pitch * width);
    return bursts == 1              ? 0
           : end.space == Space::Gm ? pitch - bytes
                                    : (pitch - round_up(bytes, kBlockBytes)) / kBlockBytes;
  };
  const Matrix& local = move.dst.space == Space::Gm ? move.source : move.dst;
  const bool is_compact = is_global && bursts > 1 && bytes_in(local, local.frame.pitch * width) == bytes;
  const bool is_table = move.dst.space == Space::Bias || move.dst.space == Space::Scaling;
  // The tables take whole pairs of blocks, which the FixPipe buffer counts in fours.
  const int64_t blocks = !is_table ? ceil_div(bytes, kBlockBytes)
                         : move.dst.space == Space::Bias
                             ? round_up(ceil_div(bytes, kBlockBytes), size_of(move.source.type) / 2)
                             : ceil_div(bytes, kScaleTableUnit);
  issue(ops::burst_copy,
        {kCopy, move.global, move.ends, is_global ? BurstCopy::Unit::Bytes : BurstCopy::Unit::Blocks, bursts,
         is_global ? bytes : blocks, gap(move.source), gap(move.dst), is_compact},
        site);
}

// Transposing works on squares, which are two fractals where an element has 8 or 32 bits, and four for 4.
void load_operand(const Move& move, Site site) {
  const int64_t width = 2 * kBlockBytes / bytes_in(move.source, 2);
  const int64_t square = move.transposes() ? std::max(width, kFractalLines) : 1;
  const int64_t length = ceil_div(round_up(move.lines(), square), kFractalLines),
                strips = ceil_div(round_up(move.depth(), square), width);
  issue(ops::load_strips,
        {kCopy,
         {},
         move.ends,
         {0, 0, length, strips, move.source.frame.pitch / kFractalLines, move.dst.frame.pitch / kFractalLines,
          move.transposes(), 0}},
        site);
}

void load_scales(const Move& move, Site site) {
  issue(ops::scale_load,
        {{move.ends.dst.address, move.dst.space},
         {move.ends.source.address, Space::L1},
         0,
         0,
         ceil_div(move.cols(), kFractalLines),
         move.rows(),
         move.source.frame.pitch,
         move.dst.frame.pitch},
        site);
}

void drain_sums(const Move& move, const DrainOptions& options, Site site) {
  const Frame& to = move.dst.frame;
  const Scaling scaling = options.scales != nullptr ? Scaling::PerColumn
                          : options.has_scale       ? Scaling::Scalar
                                                    : Scaling::None;
  // Where the sums are split, each vector core's tensor has half of them.
  const auto split = static_cast<FixPipeSplit>(options.split);
  const int64_t rows = split == FixPipeSplit::Rows ? round_up(move.source.frame.rows, 2) : move.rows();
  const int64_t cols = split == FixPipeSplit::Columns ? move.source.frame.cols : move.cols();
  Drain drain{kCopy,
              move.global,
              move.ends,
              {.cols = to.has_fractals() ? round_up(cols, to.strip_width) : cols,
               .rows = rows,
               .to_stride = to.pitch * (to.has_fractals() ? to.strip_width : 1),
               .from_stride = move.source.frame.pitch,
               .layout = to.order,
               .mode = fixpipe_mode(move.source.type, move.dst.type, scaling, Architecture::A5).mode,
               .relu = options.has_relu ? FixPipeRelu::Plain : FixPipeRelu::None,
               .unit_flag = static_cast<UnitFlag>(options.unit_flag),
               .halves_strips = options.halves_strips,
               .split = split},
              false,
              true,
              options.scale};
  drain.ends.partner = options.is_for_second_core ? Owner::Vector1 : Owner::Vector0;
  if (options.scales != nullptr) drain.scales = tensor_of(*options.scales);
  drain.waits_for_pipe = false;
  issue(ops::drain, drain, site);
}

void copy_one(const Move& move, const DrainOptions& options, Site site) {
  const Frame &to = move.dst.frame, &from = move.source.frame;
  if (move.rows() <= 0 || move.cols() <= 0) return;
  if (move.source.space == Space::L0c && to.order != Layout::Zn) return drain_sums(move, options, site);
  if (move.dst.space == Space::LeftScales || move.dst.space == Space::RightScales)
    return from.order == Layout::Nz && to.order == Layout::Nz ? load_scales(move, site) : refuse_layouts(site);
  const bool is_operand = move.dst.space == Space::L0a || move.dst.space == Space::L0b;
  if (is_operand && from.has_fractals() && to.order == (move.dst.space == Space::L0a ? Layout::Nz : Layout::Zn))
    return load_operand(move, site);
  if (!is_operand && to.has_fractals() && !from.has_fractals()) return load_fractals(move, site);
  if (!is_operand && to.order == from.order) return copy_plainly(move, site);
  refuse_layouts(site);
}

}  // namespace

// Each matrix of a batch is an instruction of its own here, where the vendor's library joins some.
void copy_matrix(Space to, Space from, const Matrix& dst, const Matrix& source, const DrainOptions& options,
                 Site site) {
  if (dst.space != to || source.space != from) {
    return complain(kCopy, Problem::Kind::Harmful,
                    fmt::format("is made for {} to {}, but is given tensors from {} to {}", name_of(from), name_of(to),
                                name_of(source.space), name_of(dst.space)),
                    "pass the destination first, and make the copy with the path between the two", site);
  }
  const auto batches = [&](int dim) { return std::min(dst.frame.batches[dim].count, source.frame.batches[dim].count); };
  for (int64_t outer = 0; outer < batches(0); ++outer) {
    for (int64_t inner = 0; inner < batches(1); ++inner) {
      const auto one_of = [&](Matrix all) {
        all.address += static_cast<uint64_t>(outer * all.frame.batches[0].stride + inner * all.frame.batches[1].stride);
        return all;
      };
      copy_one({one_of(dst), one_of(source)}, options, site);
    }
  }
}

void unfold_image(const Matrix& dst, const Matrix& source, const ImageWindow& window, Site site) {
  issue(ops::load_image, {kCopy, {}, {tensor_of(dst), tensor_of(source)}, window}, site);
}

void multiply_matrices(const Matrix& c, const Matrix& a, const Matrix& b, const Matrix* bias, const ProductShape& shape,
                       Site site) {
  AscendC::MmadParams params(shape.m, shape.n, shape.k, shape.unit_flag, false, shape.starts_at_zero);
  params.disableGemv = shape.keeps_fractals;
  issue(ops::multiplication,
        {"Mmad", tensor_of(c), tensor_of(a), tensor_of(b), bias == nullptr ? Tensor{} : tensor_of(*bias), params,
         shape.is_scaled},
        site);
}

}  // namespace ascsim::ascendc
