#include "isa/text/operation_counter.hpp"

#include <algorithm>

#include "isa/operation_weights.hpp"

namespace ascsim::isa::text {

int OperationCounter::count(std::string_view operation, std::span<const Slot> operands, std::span<const Slot> results) {
  const auto has = [&](std::string_view part) { return operation.find(part) != std::string_view::npos; };
  const auto variables =
      static_cast<int>(std::ranges::count_if(operands, [&](Slot slot) { return !constants_.contains(slot); }));
  if (variables == 0) {
    if (operation.starts_with("arith.")) constants_.insert(results.begin(), results.end());
    return 0;
  }
  if (operation == "scf.if" || operation == "scf.condition") return kOperationsOfBranch;
  // Each offset is multiplied by its stride and added.
  if (operation == "pto.partition_view" || operation == "pto.subview") return 2 * variables;
  if (operation == "pto.addptr" || operation.starts_with("pto.local_array_")) return 1;

  const bool is_cast = operands.size() == 1 && operation != "arith.negf";
  if (!operation.starts_with("arith.") || is_cast) return 0;
  return (has("div") || has("rem")) && !constants_.contains(operands.back()) ? kOperationsOfDivision : 1;
}

}  // namespace ascsim::isa::text
