#include "models/chips/pacing_figure.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/machine/part.hpp"

namespace ascsim::models {
namespace {

using isa::index_of;

// Steered calls ask each time that they run, so the keys that are put together are made once.
template <size_t Count>
auto keys_for(std::string_view part, const std::array<std::string_view, Count>& names, std::string_view figure) {
  std::array<std::string_view, Count> keys;
  std::ranges::transform(names, keys.begin(),
                         [&](auto name) { return isa::lasting(fmt::format("{}.{}.{}", part, name, figure)); });
  return keys;
}

std::string_view key_of(const isa::ScalarWork& work, const ChipSpec& /*chip*/) {
  return work.waits_for_l2 ? "l2.latency_cycles" : "scalar.memory_access_cycles";
}

std::string_view key_of(const isa::CubeWork& work, const ChipSpec& /*chip*/) {
  const int64_t bytes = size_of(work.input);
  return bytes == 4   ? "cube.cycles_per_fractal_32bit"
         : bytes == 2 ? "cube.cycles_per_fractal_16bit"
                      : "cube.cycles_per_fractal_8bit";
}

std::string_view key_of(const isa::VectorWork& work, const ChipSpec& chip) {
  if (work.registers) return "register.dispatch_width";
  const auto cycles = [&](const isa::VectorStep& step) {
    return static_cast<double>(step.instructions * step.repeats) *
           chip.vector.classes[index_of(step.operation)].cycles_per_repeat[step.narrow ? 1 : 0];
  };
  const auto longest = std::ranges::max_element(work.steps, {}, cycles);
  if (longest == work.steps.end()) return "vector.drain_cycles";
  static const auto kWide = keys_for("vector", isa::kVectorClassNames, "cycles_per_repeat_32bit"),
                    kNarrow = keys_for("vector", isa::kVectorClassNames, "cycles_per_repeat_16bit");
  return (longest->narrow ? kNarrow : kWide)[index_of(longest->operation)];
}

std::string_view key_of(const isa::MoveWork& work, const ChipSpec& chip) {
  if (work.makes_fractals) return "path.gm_to_l1.fractalising_bytes_per_cycle";
  const ChipSpec::PathRate& path = chip.paths[index_of(work.path)];
  const bool is_short = work.bytes.real() < (work.instructions * path.setup).real() * path.bytes_per_cycle;
  static const auto kSetUps = keys_for("path", isa::kPathNames, "setup_cycles"),
                    kRates = keys_for("path", isa::kPathNames, "bytes_per_cycle");
  return (is_short ? kSetUps : kRates)[index_of(work.path)];
}

}  // namespace

std::string_view pacing_figure(const isa::Work& work, const ChipSpec& chip) {
  return std::visit([&](const auto& kind) { return key_of(kind, chip); }, work);
}

std::string_view pacing_figure(const isa::Sync& sync) {
  if (sync.kind == isa::SyncKind::SetIntraBlock) return "sync.intra_block_cycles";
  const bool uses_ffts = sync.kind == isa::SyncKind::SignalCores || sync.kind == isa::SyncKind::StoreSignal;
  return uses_ffts ? "sync.cross_core_cycles" : "";
}

}  // namespace ascsim::models
