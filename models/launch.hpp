// A kernel as the chip receives it, and what came of running it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/monitor.hpp"

namespace ascsim::models {

// A kernel's code for one kind of core.
struct Program {
  void (*entry)(void* const* arguments) = nullptr;
  // The code's writable data, and what that holds at the start. Each core runs with a copy of its own.
  std::span<std::byte> statics;
  std::span<const std::byte> initial_statics;
};

struct Launch {
  std::optional<Program> cube;
  std::optional<Program> vector;
  int64_t blocks = 1;
  void* const* arguments = nullptr;

  Cycles begin;
  bool compute_values = true;
  Monitor* monitor = nullptr;
  std::vector<Listener*> listeners;
};

// A pipe that waits for something that will never come.
struct Blocked {
  Event event;
  std::string awaited;
};

// A fatal signal in kernel code.
struct Crash {
  CoreId core;
  int64_t block = 0;
  isa::Site last_call;  // line 0 if there was none
  int signal = 0;
};

struct LaunchResult {
  Cycles end;
  std::vector<Blocked> deadlocked;
  std::optional<Crash> crash;
  std::optional<std::string> refusal;  // why a core could not go on with the kernel
};

}  // namespace ascsim::models
