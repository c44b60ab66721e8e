// Each call says where an element of a tensor with several axes lies before and after.
#include "ascendc/library/rearrangement.hpp"

#include <fmt/format.h>

#include <numeric>

#include "isa/library/routine.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/rounding.hpp"

namespace ascsim::ascendc {
namespace {

using Index = std::array<int64_t, Extents::kMostAxes>;
constexpr int64_t kStrip = 16;

struct Arrangement {
  int64_t elements;  // with the padding
  std::function<int64_t(const Index&)> place_of;
};

int64_t elements_in(const Extents& shape) {
  return std::accumulate(shape.of, shape.of + shape.rank, int64_t{1},
                         [](int64_t all, int64_t extent) { return std::min<int64_t>(all * extent, INT32_MAX); });
}

// With the axes in the order that is given, outermost first. An extent of 1 ignores its index.
Arrangement dense(const Extents& shape, std::vector<size_t> order = {}) {
  if (order.empty())
    std::ranges::generate_n(std::back_inserter(order), shape.rank, [axis = size_t{0}]() mutable { return axis++; });
  return {elements_in(shape), [=](const Index& index) {
            int64_t place = 0;
            for (const size_t axis : order) place = place * shape.of[axis] + index[axis] % shape.of[axis];
            return place;
          }};
}

// What of the result no element reaches is filled with `padding`.
void move_elements(Routine& routine, const auto& call, VectorClass work, const Extents& shape, const Arrangement& to,
                   const Arrangement& from, uint64_t padding = 0) {
  const int64_t size = size_of(call.src.type), count = elements_in(shape);
  const std::byte* src = routine.reach({call.src, {1, from.elements}}, Access::Read);
  std::byte* dst = routine.reach({call.dst, {1, to.elements}}, Access::Write);
  routine.charge(work, 1, to.elements * size / 4);
  if (!routine.has_values()) return;
  const std::vector<std::byte> source(src, src + from.elements * size);
  if (to.elements != count) fill_elements(call.dst.type, padding, dst, to.elements);
  Index index = {};
  for (int64_t done = 0; done < count; ++done) {
    std::copy_n(source.data() + from.place_of(index) * size, size, dst + to.place_of(index) * size);
    for (auto axis = static_cast<size_t>(shape.rank); axis-- > 0 && ++index[axis] == shape.of[axis];) index[axis] = 0;
  }
}

void expand(Routine& routine, const Expansion& call) {
  const Extents &to = call.dst_shape, &from = call.src_shape;
  if (to.rank < 1 || to.rank > Extents::kMostAxes)
    refuse(fmt::format("it is given {} axes", to.rank), "give it 1 to 9");
  for (int64_t axis = 0; axis < to.rank; ++axis) {
    if (from.of[axis] != 1 && from.of[axis] != to.of[axis]) {
      refuse(fmt::format("axis {} is to grow from {} to {}", axis, from.of[axis], to.of[axis]),
             "only an axis of 1 can be broadcast; the destination's shape comes first");
    }
  }
  routine.forbid_overlap();
  move_elements(routine, call, from.of[from.rank - 1] == 1 ? VectorClass::Broadcast : VectorClass::Unary, to, dense(to),
                dense(from));
}

void pad_rows(Routine& routine, const Padding& call) {
  const auto [rows, cols, pitch] = call.shape;
  if (cols < 0 || cols > pitch || call.left + cols > call.dst_cols) {
    refuse(fmt::format("it is to put {} elements from column {} on into rows of {}", cols, call.left, call.dst_cols),
           "pad a row only up to its next 32 bytes, and take no more away than it has");
  }
  uint64_t padding = 0;
  const auto value = static_cast<float>(call.value);
  convert_elements({DType::F32, call.dst.type}, reinterpret_cast<const std::byte*>(&value),
                   reinterpret_cast<std::byte*>(&padding), 1);
  if (call.dst.type == DType::F32) padding = std::bit_cast<uint32_t>(value);
  const Arrangement to{rows * call.dst_cols,
                       [&](const Index& at) { return at[0] * call.dst_cols + call.left + at[1]; }};
  move_elements(routine, call, VectorClass::Gather, {2, {rows, cols}}, to, dense({2, {rows, pitch}}), padding);
}

// Matrices in strips of 16 columns, one after the other. `locate` gives an index's matrix, row and column.
template <typename Locate>
Arrangement in_strips(int64_t matrices, int64_t rows, int64_t cols, Locate locate) {
  const int64_t strip = round_up(rows, kStrip) * kStrip, matrix = strip * ceil_div(cols, kStrip);
  return {matrices * matrix, [=](const Index& index) {
            const auto [which, row, col] = locate(index);
            return which * matrix + col / kStrip * strip + row * kStrip + col % kStrip;
          }};
}

// The axes are batches, heads, rows, and the columns of a head.
void permute(Routine& routine, const Permutation& call) {
  using enum AscendC::TransposeType;
  const int64_t b = call.shape.of[0], n = call.shape.of[1], s = call.shape.of[2], d = call.shape.of[3];
  const int64_t block = kBlockBytes / size_of(call.src.type), row = round_up(n * d, block);
  const Extents padded{4, {b, n, s, round_up(d, block)}};
  const Arrangement by_heads = in_strips(b * n, s, d, [=](const Index& at) {
    return std::array{at[0] * n + at[1], at[2], at[3]};
  });
  const Arrangement joined = in_strips(b, s, n * d, [=](const Index& at) {
    return std::array{at[0], at[2], at[1] * d + at[3]};
  });
  const auto move = [&](const Arrangement& to, const Arrangement& from) {
    move_elements(routine, call, VectorClass::Transpose, call.shape, to, from);
  };
  switch (call.type) {
    case TRANSPOSE_NZ2ND_0213: return move(dense(padded, {0, 2, 1, 3}), by_heads);
    case TRANSPOSE_NZ2NZ_0213:
      return move(in_strips(b * s, n, d,
                            [=](const Index& at) {
                              return std::array{at[0] * s + at[2], at[1], at[3]};
                            }),
                  by_heads);
    case TRANSPOSE_NZ2NZ_012_WITH_N: return move(by_heads, joined);
    case TRANSPOSE_NZ2ND_012_WITH_N: return move(dense(padded), joined);
    case TRANSPOSE_NZ2ND_012_WITHOUT_N:
      return move({b * s * row, [=](const Index& at) { return (at[0] * s + at[2]) * row + at[1] * d + at[3]; }},
                  by_heads);
    case TRANSPOSE_NZ2NZ_012_WITHOUT_N: return move(joined, by_heads);
    case TRANSPOSE_ND2ND_ONLY:
    case TRANSPOSE_ND2ND_021: return move(dense(call.shape, {0, 1, 3, 2}), dense(call.shape));
    case TRANSPOSE_ND2ND_102: return move(dense(call.shape, {0, 2, 1, 3}), dense(call.shape));
    case TRANSPOSE_ND2ND_210: return move(dense(call.shape, {0, 3, 2, 1}), dense(call.shape));
    default:
      refuse("ascsim does not support this TransposeType with a tiling", "see docs/library.md for those that it has");
  }
}

// In NCDHW each plane of H x W is padded to 32 bytes.
void change_format(Routine& routine, const FormatChange& call) {
  using enum AscendC::DataFormat;
  const int64_t n = call.shape.of[0], c = call.shape.of[1], d = call.shape.of[2],
                plane = call.shape.of[3] * call.shape.of[4];
  const int64_t groups = ceil_div(c, kStrip), batches = round_up(n, kStrip);
  const auto arrangement_of = [&](AscendC::DataFormat format) -> Arrangement {
    if (format == NCDHW) return dense({4, {n, c, d, round_up(plane, kStrip)}});
    if (format == NDC1HWC0) {
      return {n * d * groups * plane * kStrip, [=](const Index& at) {
                return (((at[0] * d + at[2]) * groups + at[1] / kStrip) * plane + at[3]) * kStrip + at[1] % kStrip;
              }};
    }
    if (format != FRACTAL_Z_3D) refuse("it has no such format", "go between NCDHW and NDC1HWC0 or FRACTAL_Z_3D");
    return {d * groups * plane * batches * kStrip, [=](const Index& at) {
              return (((at[2] * groups + at[1] / kStrip) * plane + at[3]) * batches + at[0]) * kStrip + at[1] % kStrip;
            }};
  };
  routine.forbid_overlap();
  move_elements(routine, call, VectorClass::Transpose, {4, {n, c, d, plane}}, arrangement_of(call.formats.dstFormat),
                arrangement_of(call.formats.srcFormat));
}

}  // namespace

namespace ops {
const DefinitionOf<Expansion> expansion = define_routine(expand);
const DefinitionOf<Padding> padding = define_routine(pad_rows);
const DefinitionOf<Permutation> permutation = define_routine(permute);
const DefinitionOf<FormatChange> format_change = define_routine(change_format);
}  // namespace ops

}  // namespace ascsim::ascendc
