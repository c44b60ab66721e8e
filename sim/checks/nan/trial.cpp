#include "sim/checks/nan/trial.hpp"

#include <algorithm>

#include "isa/machine/problem.hpp"

namespace ascsim::sim {
namespace {

template <typename Runs>
void save(const Runs& runs, std::vector<std::byte>& saved) {
  for (const std::span<std::byte> run : runs) saved.insert(saved.end(), run.begin(), run.end());
}

template <typename Runs>
const std::byte* restore(const Runs& runs, const std::byte* saved) {
  for (const std::span<std::byte> run : runs) {
    std::copy_n(saved, run.size(), run.begin());
    saved += run.size();
  }
  return saved;
}

}  // namespace

void Trial::begin(const Operation& operation) {
  operation_ = &operation;
  sources_.clear();
  results_.clear();
  for (const isa::Region& region : operation.footprint()) {
    OperandBytes operand{&region};
    for (const auto& [first, end] : operation.runs_of(region)) {
      operand.runs.emplace_back(operation.at(region, first), static_cast<size_t>(end - first));
      operand.size += end - first;
    }
    if (operand.size == 0) continue;
    const bool is_input = region.role == isa::Role::Operand || region.role == isa::Role::Indexed;
    if (region.access != isa::Access::Write && is_input) sources_.push_back(operand);
    if (region.access != isa::Access::Read) results_.push_back(std::move(operand));
  }
  save_results(before_);
}

void Trial::save_results(std::vector<std::byte>& saved) const {
  saved.clear();
  for (const OperandBytes& result : results_) save(result.runs, saved);
}

void Trial::restore_results(const std::vector<std::byte>& saved) const {
  const std::byte* next = saved.data();
  for (const OperandBytes& result : results_) next = restore(result.runs, next);
}

void Trial::look_at_sources(const std::function<void()>& look) {
  save_results(after_);
  restore_results(before_);
  look();
  restore_results(after_);
}

void Trial::run_with(const Changes& changes, int byte, const std::function<void()>& look) {
  look_at_sources([&] {
    std::vector<std::byte> unchanged;
    save(changes, unchanged);
    for (const std::span<std::byte> run : changes) std::ranges::fill(run, static_cast<std::byte>(byte));
    try {
      operation_->part->compute(operation_->memory->for_call(operation_->global, nullptr));
      look();
    } catch (const isa::OperandError&) {  // NOLINT(bugprone-empty-catch): the trial then tells nothing
    }
    restore(changes, unchanged.data());
  });
}

}  // namespace ascsim::sim
