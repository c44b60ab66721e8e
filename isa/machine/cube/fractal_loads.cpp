// The loads that move whole fractals, as they lie or square by square transposed.
#include <fmt/format.h>

#include <cstring>

#include "isa/machine/cube/instructions.hpp"
#include "isa/machine/cube/squares.hpp"

namespace ascsim::isa {
namespace {

// Steps count fractals.
struct Loop {
  int64_t count = 1;
  int64_t to_step = 0;
  int64_t from_step = 0;
};

// What all three loads come to. If there is a `square`, its loop runs over the fractals of one.
struct FractalWalk {
  Address to;
  Address from;
  DType type;
  Loop inner;
  Loop outer = {};
  std::optional<Loop> square = {};
};

Region region_of(const FractalWalk& walk, Access access) {
  const bool is_read = access == Access::Read;
  Region region = run_at(is_read ? walk.from : walk.to, access, kFractalBytes);
  size_t used = 0;
  for (const Loop& loop : {walk.square.value_or(Loop{}), walk.inner, walk.outer}) {
    const int64_t stride = (is_read ? loop.from_step : loop.to_step) * kFractalBytes;
    if (used == 0 && stride == region.burst) {
      region.burst *= loop.count;
    } else if (loop.count != 1) {
      region.repetitions[used++] = {loop.count, stride};
    }
  }
  return region;
}

void move_fractals(const FractalWalk& walk, const CoreMemory& memory) {
  const auto& [to, from, type, inner, outer, square] = walk;
  for (int64_t i = 0; i < outer.count; ++i) {
    for (int64_t j = 0; j < inner.count; ++j) {
      const std::byte* source = memory.at(from + (i * outer.from_step + j * inner.from_step) * kFractalBytes);
      std::byte* target = memory.at(to + (i * outer.to_step + j * inner.to_step) * kFractalBytes);
      if (square) {
        transpose_square(type, source, square->from_step * kFractalBytes, target, square->to_step * kFractalBytes);
      } else {
        std::memcpy(target, source, kFractalBytes);
      }
    }
  }
}

// A load from global memory into L0 takes the rate of one into L1.
void add_walk(Lowering& out, const FractalWalk& walk, std::string_view suffix = {}) {
  if (walk.square) require_cube_elements(walk.type);
  const Region written = region_of(walk, Access::Write);
  if (written.empty()) return;
  const Space target = walk.to.space;
  const bool is_global = walk.from.space == Space::Gm;
  const std::string name = fmt::format("load_{}_to_{}{}{}", is_global ? "gm" : "cbuf",
                                       target == Space::L1    ? "cbuf"
                                       : target == Space::L0a ? "ca"
                                                              : "cb",
                                       suffix, is_nibble(walk.type) ? "_s4" : "");
  const Path path = is_global ? Path::GmToL1 : target == Space::L0a ? Path::L1ToL0a : Path::L1ToL0b;
  out.add(lasting(name),
          {is_global ? Pipe::Mte2 : Pipe::Mte1,
           {written, region_of(walk, Access::Read)},
           MoveWork{path, 1, written.bytes()}},
          [walk](const CoreMemory& memory) { move_fractals(walk, memory); });
}

template <typename Load>
Loop series_of(Lowering& out, const Load& load, int64_t unit) {
  return {out.field(load.repeats, 8, "repeat count"), out.field(load.to_gap, 16, "destination gap") + 1,
          out.field(load.from_stride, 16, "source stride") * (load.descends ? -unit : unit)};
}

int64_t source_stride_of(Lowering& out, const StripLoad& load) {
  if (load.from.space == Space::Gm) return static_cast<int32_t>(out[Register::SourceParameters]);
  return load.from_stride < 0 ? -out.field(-load.from_stride, 15, "negated source stride")
                              : out.field(load.from_stride, 16, "source stride");
}

}  // namespace

void emit(Lowering& out, const SeriesLoad& load) {
  if (load.transposes && element_bits(load.type) != 16)
    refuse_operands("only 16-bit elements can be transposed fractal by fractal", "use the load's _transpose form");
  FractalWalk walk{load.to, load.from + out.field(load.first, 16, "start index") * kFractalBytes, load.type,
                   series_of(out, load, 1)};
  if (load.transposes) walk.square = Loop{};
  add_walk(out, walk);
}

void emit(Lowering& out, const SquareLoad& load) {
  if (out.on_a5() && element_bits(load.type) == 32) {
    refuse_operands("ascsim does not support the 950's _transpose load of 32-bit elements",
                    "use load_cbuf_to_cb with its transposing argument");
  }
  const int64_t fractals = square_of(load.type).fractals(), unit = out.on_a5() ? 1 : fractals;
  add_walk(out,
           {.to = load.to,
            .from = load.from + out.field(load.first, 16, "start index") * unit * kFractalBytes,
            .type = load.type,
            .inner = series_of(out, load, unit),
            .square = Loop{fractals, out.field(load.to_part_gap, 16, "fractal gap") + 1,
                           out.field(load.from_part_gap, 16, "source fractal gap") + 1}},
           "_transpose");
}

void emit(Lowering& out, const StripLoad& load) {
  const int64_t length = out.field(load.strip_length, 8, "step in m"), strips = out.field(load.strips, 8, "step in k");
  const int64_t from_stride = source_stride_of(out, load);
  const int64_t to_stride = out.field(load.to_stride, 16, "destination stride");
  const int64_t first = out.field(load.first_strip, 16, "start in k") * std::abs(from_stride) +
                        out.field(load.first_in_strip, 16, "start in m");
  FractalWalk walk{
      load.to, load.from + first * kFractalBytes, load.type, {length, 1, 1}, {strips, to_stride, from_stride}};
  if (load.transposes) {
    const auto [down, across] = square_of(load.type);
    if (length % down != 0 || strips % across != 0) {
      refuse_operands(fmt::format("{} x {} fractals are not whole squares, which transposing needs", length, strips),
                      fmt::format("make the step in m a multiple of {}, and that in k one of {}", down, across));
    }
    walk.square = across == 1 ? Loop{down, 1, 1} : Loop{across, to_stride, from_stride};
    walk.inner = {strips / across, down, across * from_stride};
    walk.outer = {length / down, across * to_stride, down};
  }
  add_walk(out, walk, load.from.space == Space::Gm ? "_2dv2" : "");
}

namespace ops {
const DefinitionOf<SeriesLoad> series_load = define_intrinsic<SeriesLoad>();
const DefinitionOf<SquareLoad> square_load = define_intrinsic<SquareLoad>();
const DefinitionOf<StripLoad> strip_load = define_intrinsic<StripLoad>();
}  // namespace ops

}  // namespace ascsim::isa
