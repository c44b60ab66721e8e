#include "kernels/probes/probe.hpp"

#include <algorithm>

#include "ascsim/instruction.hpp"

namespace ascsim::kernels {

Probe::Probe(const Builtin& command, std::vector<Tensor> all_tensors, std::function<void(const Probe&)> launcher)
    : launcher_(std::move(launcher)) {
  name = command.name;
  tensors = std::move(all_tensors);
  for (const Option& option : command.options) {
    std::string key = option.name.substr(2, option.name.find(',') - 2);
    std::ranges::replace(key, '-', '_');
    std::visit(
        [&]<typename Value>(Value* value) {
          if constexpr (!std::is_same_v<Value, std::optional<int64_t>>) {
            params[key] = *value;
          } else if (*value) {
            params[key] = **value;
          }
        },
        option.value);
  }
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
