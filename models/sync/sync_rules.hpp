// Which flags, signals and mutexes a core has.
#pragma once

#include <optional>
#include <string>

#include "isa/machine/names.hpp"

namespace ascsim::models {

inline constexpr int kFlagIds = 8;
// Inserted flags have as many ids again, after those, so that they never meet the kernel's own.
inline constexpr int kFlagIdsWithInserted = 2 * kFlagIds;
inline constexpr int kSignalIds = 16;
inline constexpr size_t kSignalLimit = 15;  // a counter holds at most so many
inline constexpr int kMutexIds = 32;

constexpr bool has_flags_between(isa::CoreKind core, isa::Pipe a, isa::Pipe b) {
  const auto joins = [&](isa::Pipe x, isa::Pipe y) { return (a == x && b == y) || (a == y && b == x); };
  return a != b && has_pipe(core, a) && has_pipe(core, b) && !joins(isa::Pipe::Cube, isa::Pipe::Mte3);
}

// Numbers the flags of a core.
inline constexpr size_t kFlagsOfCore = size_t{isa::kPipeCount} * isa::kPipeCount * kFlagIdsWithInserted;
constexpr size_t flag_number(isa::Pipe from, isa::Pipe to, int id) {
  return (isa::index_of(from) * isa::kPipeCount + isa::index_of(to)) * kFlagIdsWithInserted + static_cast<size_t>(id);
}

struct SyncProblem {
  std::string problem;
  std::string fix;
};

// Why this core has no such flag, barrier or signal; nothing if it has.
std::optional<SyncProblem> check_sync(const isa::Sync& sync, isa::CoreKind core, isa::Architecture architecture);

}  // namespace ascsim::models
