// Runs a built-in kernel and keeps its tensors and events at hand, so that a test can look at them or spoil them.
#pragma once

#include <algorithm>
#include <map>

#include "tests/support/bench.hpp"
#include "tools/run/tensors.hpp"

namespace ascsim::test {

// Switches are set by 1 and 0.
inline void set_options(kernels::Builtin& kernel, const std::map<std::string, int64_t>& settings) {
  for (const auto& [name, value] : settings) {
    const auto option = std::ranges::find_if(kernel.options, [&wanted = name](const kernels::Option& candidate) {
      return candidate.name.substr(0, candidate.name.find(',')) == wanted;
    });
    if (option == kernel.options.end()) throw std::logic_error("no option " + name);
    std::visit(
        [number = value](auto* target) {
          if constexpr (!std::is_same_v<decltype(target), std::string*>) *target = number;
        },
        option->value);
  }
}

struct PlannedRun {
  PlannedRun(const std::unique_ptr<kernels::Builtin>& kernel, const std::map<std::string, int64_t>& settings,
             std::string_view chip_name = "910b1", Values values = Values::Computed)
      : bench(chip(chip_name), values) {
    set_options(*kernel, settings);
    workload = std::move(kernel->plan(bench.session.chip()).front());
    runner::prepare_tensors(*workload, bench.session.memory(), {}, values == Values::Computed);
    workload->launch(bench.session);
  }

  void add_to(std::string_view name, int64_t row, int64_t col, float amount) const {
    const kernels::Tensor& tensor = workload->tensor(name);
    std::vector<float> values(static_cast<size_t>(tensor.cols));
    tensor.read_row(row, values);
    values[static_cast<size_t>(col)] += amount;
    tensor.write_row(row, values);
  }

  // Signals that were sent and that no wait took.
  int64_t signals_left() const {
    int64_t left = 0;
    for (const models::Event& event : bench.events) left += event.receivers - std::ssize(event.senders);
    return left;
  }

  Bench bench;
  std::unique_ptr<kernels::Workload> workload;
};

}  // namespace ascsim::test
