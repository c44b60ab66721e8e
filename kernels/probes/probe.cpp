#include "kernels/probes/probe.hpp"

#include <algorithm>

#include "ascsim/tile_operand.hpp"

namespace ascsim::kernels {

Probe::Probe(const Builtin& command, std::vector<Tensor> all_tensors, std::function<void(const Probe&)> launcher)
    : launcher_(std::move(launcher)) {
  name = command.name;
  tensors = std::move(all_tensors);
  params = command.settings();
  for (sim::Param& param : params) std::ranges::replace(param.name.erase(0, 2), '-', '_');
}

void* Probe::address(std::string_view tensor_name, bool bypasses_l2) const {
  return reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(tensor(tensor_name).data) +
                                 (bypasses_l2 ? isa::kUncachedOffset : 0));
}

sim::CheckResult Probe::check() const {
  return checker ? checker(*this) : sim::CheckResult{.detail = "this probe has no result"};
}

std::vector<std::unique_ptr<Workload>> ProbeCommand::plan(const models::ChipSpec& chip) const {
  std::vector<std::unique_ptr<Workload>> workloads;
  workloads.push_back(std::make_unique<Probe>(plan_one(chip)));
  return workloads;
}

}  // namespace ascsim::kernels
