#include "models/chips/pacing_figure.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/machine/part.hpp"

namespace ascsim::models {
namespace {

using isa::index_of;

std::string key_of(const isa::ScalarWork& work, const ChipSpec& /*chip*/) {
  return work.waits_for_l2 ? "l2.latency_cycles" : "scalar.memory_access_cycles";
}

std::string key_of(const isa::CubeWork& work, const ChipSpec& /*chip*/) {
  return fmt::format("cube.cycles_per_fractal_{}bit", 8 * size_of(work.input));
}

std::string key_of(const isa::VectorWork& work, const ChipSpec& chip) {
  if (work.registers) return "register.dispatch_width";
  const auto cycles = [&](const isa::VectorStep& step) {
    return static_cast<double>(step.instructions * step.repeats) *
           chip.vector.classes[index_of(step.operation)].cycles_per_repeat[step.narrow ? 1 : 0];
  };
  const auto longest = std::ranges::max_element(work.steps, {}, cycles);
  if (longest == work.steps.end()) return "vector.drain_cycles";
  return fmt::format("vector.{}.cycles_per_repeat_{}bit", isa::kVectorClassNames[index_of(longest->operation)],
                     longest->narrow ? 16 : 32);
}

std::string key_of(const isa::MoveWork& work, const ChipSpec& chip) {
  if (work.makes_fractals) return "path.gm_to_l1.fractalising_bytes_per_cycle";
  const ChipSpec::PathRate& path = chip.paths[index_of(work.path)];
  const bool is_short = work.bytes.real() < (work.instructions * path.setup).real() * path.bytes_per_cycle;
  return fmt::format("path.{}.{}", isa::kPathNames[index_of(work.path)], is_short ? "setup_cycles" : "bytes_per_cycle");
}

}  // namespace

std::string_view pacing_figure(const isa::Work& work, const ChipSpec& chip) {
  return isa::lasting(std::visit([&](const auto& kind) { return key_of(kind, chip); }, work));
}

std::string_view pacing_figure(const isa::Sync& sync) {
  if (sync.kind == isa::SyncKind::SetIntraBlock) return "sync.intra_block_cycles";
  const bool uses_ffts = sync.kind == isa::SyncKind::SignalCores || sync.kind == isa::SyncKind::StoreSignal;
  return uses_ffts ? "sync.cross_core_cycles" : "";
}

}  // namespace ascsim::models
