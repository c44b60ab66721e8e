#include "isa/machine/memory/bursts.hpp"

#include <cstring>
#include <utility>

#include "ascsim/machine/copy.hpp"
#include "isa/machine/memory/atomic.hpp"

namespace ascsim::isa {
namespace {

Path path_of(Space from, Space to) {
  if (from == Space::Gm) return to == Space::Ub ? Path::GmToUb : Path::GmToL1;
  if (to == Space::Gm) return from == Space::Ub ? Path::UbToGm : Path::L1ToGm;
  return from == Space::Ub ? Path::UbToL1 : Path::L1ToUb;
}

Pipe pipe_of(Path path) {
  return reads_global_memory(path) ? Pipe::Mte2 : path == Path::L1ToUb ? Pipe::Mte1 : Pipe::Mte3;
}

Region side_of(const Bursts& bursts, const Address& start, Access access, int64_t Bursts::Loop::*step) {
  Region region = run_at(start, access, bursts.length);
  if (start.space == Space::Gm) region.alignment = bursts.element_bytes;
  for (size_t level = 0; level < bursts.loops.size(); ++level) {
    const Bursts::Loop& loop = bursts.loops[level];
    region.repetitions[level] = {loop.count, loop.count > 1 ? loop.*step : 0};
  }
  return region;
}

void pad(const Bursts& bursts, const std::byte* from, std::byte* to, bool is_last) {
  uint32_t pattern = bursts.pattern;
  if (bursts.pads_with_first) {
    std::memcpy(&pattern, from, static_cast<size_t>(std::min(bursts.element_bytes, bursts.length)));
    pattern = word_pattern(pattern, bursts.element_bytes);
  }
  fill_with_pattern(pattern, to, bursts.left_padding);
  if (is_last || !bursts.is_packed)
    fill_with_pattern(pattern, to + bursts.left_padding + bursts.length, bursts.right_padding);
}

void copy(const Bursts& bursts, const AtomicMode& mode, const CoreMemory& memory) {
  const auto& [inner, middle, outer] = bursts.loops;
  const bool pads = bursts.left_padding + bursts.right_padding > 0;
  for (int64_t k = 0; k < outer.count; ++k) {
    for (int64_t j = 0; j < middle.count; ++j) {
      const std::byte* from = memory.at(bursts.source + (k * outer.source_step + j * middle.source_step));
      std::byte* to = memory.at(bursts.dst + (k * outer.dst_step + j * middle.dst_step));
      for (int64_t i = 0; i < inner.count; ++i) {
        mode.store(from + i * inner.source_step, to + i * inner.dst_step + bursts.left_padding, bursts.length);
        if (pads) pad(bursts, from + i * inner.source_step, to + i * inner.dst_step, i + 1 == inner.count);
      }
    }
  }
}

}  // namespace

void add_bursts(Lowering& out, std::string_view name, const Bursts& bursts) {
  require_finite({bursts.length, bursts.loops[0].count, bursts.loops[1].count, bursts.loops[2].count});
  const AtomicMode mode = bursts.dst.space == Space::Gm ? atomic_mode(out) : AtomicMode{};
  const Region read = side_of(bursts, bursts.source, Access::Read, &Bursts::Loop::source_step);
  Region written = side_of(bursts, bursts.dst, mode.access(), &Bursts::Loop::dst_step);
  if (bursts.is_packed) written.burst *= std::exchange(written.repetitions[0], {}).count;
  if (!read.empty()) written.burst += bursts.left_padding + bursts.right_padding;

  const Path path = path_of(bursts.source.space, bursts.dst.space);
  out.add(
      name, {pipe_of(path), {written, read}, MoveWork{path, 1, read.bytes()}},
      read.empty() ? Values() : [bursts, mode](const CoreMemory& memory) { copy(bursts, mode, memory); });
}

void fill_with_pattern(uint32_t pattern, std::byte* to, int64_t bytes) {
  constexpr int64_t kWordBytes = sizeof pattern;
  const int64_t whole = bytes - bytes % kWordBytes;
  for (int64_t done = 0; done < whole; done += kWordBytes) std::memcpy(to + done, &pattern, sizeof pattern);
  std::memcpy(to + whole, &pattern, static_cast<size_t>(bytes - whole));
}

void require_finite(std::initializer_list<int64_t> factors) {
  constexpr double kMostBytes = 0x1p32;
  double bytes = 1;
  for (const int64_t factor : factors) bytes *= static_cast<double>(factor);
  if (bytes <= kMostBytes) return;
  throw OperandError(OperandError::Kind::OutOfBounds, "moves more than 4 GiB in one instruction, far beyond any buffer",
                     "check the counts and lengths, and the order of the arguments");
}

}  // namespace ascsim::isa
