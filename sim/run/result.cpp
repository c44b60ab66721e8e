#include "sim/run/result.hpp"

#include <algorithm>

#include "sim/out_of_memory.hpp"

namespace ascsim::sim {

Failure Failure::of(const std::exception& error) {
  if (const auto* refusal = dynamic_cast<const RequestError*>(&error))
    return {.kind = refusal->kind(), .message = refusal->what(), .cause = refusal->cause()};
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return {.message = std::string(kOutOfMemory)};
  return {.status = ExitStatus::InternalFault,
          .message = std::string("internal error, please report it: ") + error.what()};
}

ExitStatus Result::status() const {
  if (failure) return failure->status;
  // A run that did not reach its end has not shown that all is well.
  const auto falls_short = [](const Summary& summary) {
    return summary.is_at_fault() || summary.facts.was_interrupted;
  };
  return std::ranges::any_of(summaries, falls_short) ? ExitStatus::KernelFault : ExitStatus::Success;
}

}  // namespace ascsim::sim
