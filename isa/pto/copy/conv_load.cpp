// TLOAD of a ConvTile. Its shape says how much moves, and it is filled without gaps.
#include <fmt/format.h>

#include "isa/pto/copy/lines.hpp"

namespace ascsim::isa {
namespace {

using namespace copies;

constexpr int64_t kMostBursts = 4095, kMostBlocks = 65535;

// Dimension `last` of the tile, with all that follow it, makes one line.
Lines lines_from(const ConvLoad& call, int last) {
  const DType type = call.tile.type;
  Lines lines{at(call.tile), type, call.extents[last] * kBlockBytes, call.global.shape[last] * kBlockBytes};
  Steps inner = lines.steps = {call.extents[last - 1], lines.bytes, bytes_of(type, call.global.stride[last - 1])};
  for (int dim = last - 2; dim >= 0; --dim) {
    inner = {call.extents[dim], inner.count * inner.local, bytes_of(type, call.global.stride[dim])};
    lines.outer[static_cast<size_t>(last - 2 - dim)] = inner;
  }
  return lines;
}

// The next loop takes the place of the lines, which are now `steps`.
Lines with_next_loop(Lines lines, const Steps& steps) {
  lines.steps = steps;
  lines.outer = {lines.outer[1], lines.outer[2], Steps{}};
  return lines;
}

// On A2/A3, rows of a map that touch make one burst if the fields allow it.
Lines lines_of_map(const ConvLoad& call, bool on_a5) {
  const Lines rows = lines_from(call, call.to == pto::Layout::NDC1HWC0 ? 4 : 3);
  const Steps& planes = rows.outer[0];
  const int64_t gap = planes.global - planes.local;
  const bool merges = !on_a5 && (rows.steps.count == 1 || rows.steps.global == rows.bytes) && gap >= 0 &&
                      std::max(gap, planes.local) / kBlockBytes <= kMostBlocks && planes.count <= kMostBursts;
  if (!merges) return rows;
  Lines merged = with_next_loop(rows, planes);
  merged.bytes = merged.view_bytes = planes.local;
  return merged;
}

// A2/A3 takes the filter's positions, and if they are few all channel groups, to lie one pitch apart.
Lines lines_of_weights(Lowering& out, const ConvLoad& call) {
  const auto& shape = call.global.shape;
  if (call.dimensions == 4) {
    const int64_t bytes = call.extents[1] * call.extents[2] * kBlockBytes;
    return {at(call.tile), call.tile.type, bytes, shape[2] * shape[3] * kBlockBytes,
            Steps{call.extents[0], bytes, bytes_of(call.tile.type, call.global.stride[1])}};
  }
  Lines lines = lines_from(call, 3);
  for (int folded = 0; folded < 2 && !out.on_a5(); ++folded) {
    const int64_t count = lines.steps.count * lines.outer[0].count;
    if (folded == 1 && count > kMostBursts) break;
    if (lines.outer[0].count > 1 && lines.outer[0].global != lines.steps.count * lines.steps.global) {
      out.report(Problem::Kind::Harmful,
                 "has a view with gaps between the filter's rows or channel groups; a board ignores those strides, and "
                 "so does this run",
                 "load each channel group's whole filter, from weights that lie without such gaps");
    }
    lines = with_next_loop(lines, {count, lines.steps.local, lines.steps.global});
  }
  return lines;
}

void load_unchanged(Lowering& out, const ConvLoad& call) {
  const Lines lines = is_weight(call.to) ? lines_of_weights(out, call) : lines_of_map(call, out.on_a5());
  if (out.on_a5()) return copy_pitched(out, lines, Direction::Load, Loops::SetAndLeft, true);
  if (lines.steps.count > 1 && lines.bytes != lines.view_bytes) {
    out.report(Problem::Kind::Harmful,
               fmt::format("has lines of {} bytes in its view and of {} in its tile; a board steps through global "
                           "memory by the wrong pitch, and so does this run",
                           lines.view_bytes, lines.bytes),
               "give the view the tile's shape, and keep its strides");
  }
  copy_blocks_of(out, lines, Direction::Load);
}

// A filter is a matrix with a row for each position and a column for each channel.
void group_weights(Lowering& out, const ConvLoad& call) {
  const auto &shape = call.global.shape, &stride = call.global.stride;
  const DType type = call.tile.type;
  const int filters = call.to == pto::Layout::FRACTAL_Z ? 1 : 0;
  const int64_t channels = shape[filters + 1], width = call.extents[1] * call.extents[2];
  const int64_t groups = std::max<int64_t>(ceil_div(channels, block_elements(type)), 1);
  if (stride[2] != shape[3] * shape[4]) {
    out.report(Problem::Kind::Harmful,
               "takes a filter's whole plane, which the view's strides make larger than its shape",
               "load filters with all their rows and columns");
  }
  const int64_t plane = bytes_of(type, stride[2]) / size_of(type);
  set_fractal_layout(out, {shape[filters], width, call.extents[0] / groups * width, 1});
  emit(out, FractalLoad{{},
                        at(call.tile),
                        kGlobalStart,
                        size_of(type),
                        true,
                        filters == 1 ? plane : plane * shape[2],
                        channels,
                        bytes_of(type, stride[filters + 1]),
                        bytes_of(type, stride[filters])});
}

// A row of the map is a matrix with a row for each pixel; a plane without gaps is a single one.
void group_map(Lowering& out, const ConvLoad& call) {
  const auto &shape = call.global.shape, &stride = call.global.stride;
  const auto bytes = [&](int dim) { return bytes_of(call.tile.type, stride[dim]); };
  const bool has_depth = call.to == pto::Layout::NDC1HWC0;
  const int64_t* const to = call.extents + (has_depth ? 2 : 1);  // channel groups, height and width
  const int64_t plane = to[1] * to[2], slice_bytes = to[0] * plane * kBlockBytes;

  FractalLoad load{.element_bytes = size_of(call.tile.type), .is_by_columns = call.from != pto::Layout::NHWC};
  const int height = load.is_by_columns ? 3 : 2, channels = !load.is_by_columns ? 4 : has_depth ? 1 : 2;
  const bool is_dense = load.is_by_columns && stride[height] == to[2];
  load.rows = shape[height + 1] * (is_dense ? shape[height] : 1);
  load.cols = shape[channels];
  load.source_pitch = bytes(load.is_by_columns ? channels : height + 1);
  load.source_matrix_pitch = bytes(height);
  set_fractal_layout(out, {is_dense ? 1 : shape[height], 1, plane, to[2]});

  const Steps depths = has_depth ? Steps{shape[2], slice_bytes, bytes(2)} : Steps{};
  const Steps images{call.extents[0], (has_depth ? call.extents[1] : 1) * slice_bytes, bytes(has_depth ? 0 : 1)};
  for_each_start(at(call.tile), std::array{depths, images}, [&](const Address& local, const Address& global) {
    load.dst = local;
    load.source = global;
    emit(out, load);
  });
}

void lower_conv_load(Lowering& out, const ConvLoad& call) {
  constexpr int64_t kBeyondAnyDevice = int64_t{1} << 37;
  require_sane(std::span(call.extents).first(static_cast<size_t>(call.dimensions)));
  require_sane(call.global.shape, kBeyondAnyDevice);
  if (call.from == call.to) return load_unchanged(out, call);
  is_weight(call.to) ? group_weights(out, call) : group_map(out, call);
}

}  // namespace

namespace ops {
const DefinitionOf<ConvLoad> tload_conv = define<ConvLoad>(signatures::tload_conv, lower_conv_load);
}  // namespace ops

}  // namespace ascsim::isa
