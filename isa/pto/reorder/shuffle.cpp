#include "isa/pto/reorder/shuffle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <unordered_set>

#include "isa/machine/scalar/access.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {
namespace {

// Calls `visit` with each element's distance in bytes from the result's start, and from the source's.
template <typename Visit>
void for_each_element(const Shuffle& shuffle, Visit visit) {
  const auto& [a, b, c, d] = shuffle.loops;
  for (int64_t outer = 0; outer < b.count * c.count * d.count; ++outer) {
    const int64_t in_b = outer % b.count, in_c = outer / b.count % c.count, in_d = outer / b.count / c.count;
    const int64_t to = in_b * b.dst_stride + in_c * c.dst_stride + in_d * d.dst_stride;
    const int64_t from = in_b * b.source_stride + in_c * c.source_stride + in_d * d.source_stride;
    for (int64_t in_a = 0; in_a < a.count; ++in_a)
      visit((to + in_a * a.dst_stride) * shuffle.element_bytes,
            (from + in_a * a.source_stride) * shuffle.element_bytes);
  }
}

// Elements that follow each other make a burst. So do those that a pattern reads, with the gaps between them.
Region side_of(const Shuffle& shuffle, const Address& first, Access access, int64_t Shuffle::Loop::*stride) {
  const int64_t size = shuffle.element_bytes;
  Region region = run_at(first, access, shuffle.elements() == 0 ? 0 : size);
  region.alignment = size;
  if (region.empty()) return region;
  std::vector<Repetition> steps;
  for (const Shuffle::Loop& loop : shuffle.loops) {
    if (loop.count > 1) steps.push_back({loop.count, loop.*stride * size});
  }
  std::ranges::sort(steps, {}, &Repetition::stride);
  constexpr int64_t kLongestPeriod = 4;
  auto next = region.repetitions.begin();
  for (const Repetition& step : steps) {
    const bool is_pattern = &step == steps.data() && step.stride <= kLongestPeriod * size && access == Access::Read;
    if (next == region.repetitions.begin() && (step.stride == region.burst || is_pattern)) {
      region.burst += (step.count - 1) * step.stride;
    } else {
      *next++ = step;
    }
  }
  return region;
}

bool overwrites_its_source(const Shuffle& shuffle, const Address& source) {
  std::unordered_set<int64_t> changed;
  bool is_read_later = false;
  for_each_element(shuffle, [&](int64_t to, int64_t from) {
    is_read_later = is_read_later || changed.contains(source.offset + from);
    if (shuffle.dst.offset + to != source.offset + from) changed.insert(shuffle.dst.offset + to);
  });
  return is_read_later;
}

Footprint footprint_of(Lowering& out, const Shuffle& shuffle) {
  const Region written = side_of(shuffle, shuffle.dst, Access::Write, &Shuffle::Loop::dst_stride);
  if (!shuffle.source) return {written};
  const Region read = side_of(shuffle, *shuffle.source, Access::Read, &Shuffle::Loop::source_stride);
  if (written.overlaps(read) && overwrites_its_source(shuffle, *shuffle.source)) {
    out.report(Problem::Kind::Harmful,
               "overwrites elements of its source before it has read them, as it does on a board",
               "give the result bytes of its own");
  }
  return {written, read};
}

template <size_t Bytes>
void move_elements(const Shuffle& shuffle, const CoreMemory& memory) {
  std::byte* dst = memory.at(shuffle.dst);
  if (!shuffle.source)
    return for_each_element(shuffle, [=](int64_t to, int64_t /*from*/) { std::memset(dst + to, 0, Bytes); });
  const std::byte* source = memory.at(*shuffle.source);
  for_each_element(shuffle, [=](int64_t to, int64_t from) { std::memmove(dst + to, source + from, Bytes); });
}

void compute(const Shuffle& shuffle, const CoreMemory& memory) {
  switch (shuffle.element_bytes) {
    case 1: return move_elements<1>(shuffle, memory);
    case 2: return move_elements<2>(shuffle, memory);
    case 4: return move_elements<4>(shuffle, memory);
    default: return move_elements<8>(shuffle, memory);
  }
}

}  // namespace

int64_t Shuffle::elements() const { return loops[0].count * loops[1].count * loops[2].count * loops[3].count; }

void emit_scalar_loop(Lowering& out, const Shuffle& shuffle) {
  emit(out, ScalarLoop{footprint_of(out, shuffle), (shuffle.source ? 2 : 1) * shuffle.elements(),
                       [shuffle](const CoreMemory& memory) { compute(shuffle, memory); }});
}

void emit_between_vector_work(Lowering& out, const Shuffle& shuffle) {
  out.hand_over(Pipe::Vector, Pipe::Scalar);
  emit_scalar_loop(out, shuffle);
  out.hand_over(Pipe::Scalar, Pipe::Vector);
}

void emit_function(Lowering& out, const std::vector<Shuffle>& shuffles, VectorSteps steps) {
  Footprint footprint;
  for (const Shuffle& shuffle : shuffles) {
    for (Region region : footprint_of(out, shuffle)) {
      if (shuffle.starts_at_blocks) region.alignment = kBlockBytes;
      footprint.push_back(region);
    }
  }
  emit(out, VectorFunction{std::move(footprint), std::move(steps), [shuffles](const CoreMemory& memory) {
                             for (const Shuffle& shuffle : shuffles) compute(shuffle, memory);
                           }});
}

void copy_blocks(Lowering& out, const Address& dst, const Address& source, int64_t bytes) {
  const int64_t whole = round_up(bytes, kBlockBytes);
  if (!out.on_a5()) return emit(out, UbCopy{dst, source, 1, whole / kBlockBytes});
  emit(out, VectorFunction{{run_at(dst, Access::Write, whole), run_at(source, Access::Read, whole)},
                           {loop_by_rows(VectorClass::Unary, DType::U32, {1, whole / size_of(DType::U32)})},
                           [=](const CoreMemory& memory) { copy_bytes(memory.at(source), memory.at(dst), whole); }});
}

TileOperand as_rows(Lowering& out, TileOperand tile) {
  if (tile.layout != Layout::Nd && tile.rows > 1 && tile.cols > 1) {
    out.report(Problem::Kind::Risky, "takes a tile that is not row-major as if it were, as on a board",
               "give it row-major tiles");
  }
  tile.layout = Layout::Nd;
  tile.fractal_rows = tile.fractal_cols = 1;
  return tile;
}

void require_room(Lowering& out, const TileOperand& dst, const Rectangle& result) {
  if (result.rows <= 1 || result.cols <= dst.cols) return;
  out.report(
      Problem::Kind::Harmful,
      fmt::format("writes rows of {} elements into a tile of {} columns, so they run into each other, as on a board",
                  result.cols, dst.cols),
      fmt::format("give the result at least {} columns", result.cols));
}

}  // namespace ascsim::isa
