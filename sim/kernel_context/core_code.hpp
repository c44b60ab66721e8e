#pragma once

#include <cstddef>
#include <span>

#include "ascsim/launch.hpp"

namespace ascsim::sim {

// A kernel's code for one kind of core.
struct CoreCode {
  void (*entry)(void* const* arguments) = nullptr;
  // The code's writable data, and what that holds at the start. Each core runs with a copy of its own.
  std::span<std::byte> statics;
  std::span<const std::byte> initial_statics;
  isa::FreedUb freed_ub = {};
  bool is_one_to_one = false;
  bool has_compiler_syncs = true;
};

}  // namespace ascsim::sim
