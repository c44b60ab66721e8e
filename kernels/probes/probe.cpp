#include "kernels/probes/probe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "ascsim/tile_operand.hpp"
#include "isa/errors.hpp"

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

int position_among(std::string_view option, const std::string& given, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, given);
  if (found == names.end())
    throw RequestError(fmt::format("{} is '{}', but must be one of {}", option, given, fmt::join(names, " ")));
  return static_cast<int>(found - names.begin());
}

std::vector<std::unique_ptr<Builtin>> make_probes() {
  std::vector<std::unique_ptr<Builtin>> all;
  for (const auto make : {make_read_probe, make_add_probe, make_nd_to_nz_probe, make_exchange_probe, make_gemm_probe,
                          make_schedule_probe, make_vector_probe})
    all.push_back(make());
  return all;
}

}  // namespace ascsim::kernels
