#pragma once

#include <optional>
#include <string>

#include "isa/machine/names.hpp"

namespace ascsim::models {

struct SyncProblem {
  std::string problem;
  std::string fix;
};

// Why this core has no such flag, barrier or signal; nothing if it has.
std::optional<SyncProblem> check_sync(const isa::Sync& sync, isa::CoreKind core, isa::Architecture architecture);

}  // namespace ascsim::models
