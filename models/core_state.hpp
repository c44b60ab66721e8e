// What the units of a core, and the cores of a chip, have in common.
#pragma once

#include <array>
#include <vector>

#include "isa/machine/form.hpp"
#include "models/chip_spec.hpp"
#include "models/launch.hpp"
#include "models/memory/global_memory.hpp"
#include "models/memory/l1_banks.hpp"
#include "models/memory/ub_banks.hpp"
#include "models/program_memory.hpp"
#include "models/retirement.hpp"
#include "models/sync/buffer_mutexes.hpp"
#include "models/sync/cross_core_flags.hpp"
#include "models/sync/unit_flags.hpp"
#include "models/watchdog.hpp"

namespace ascsim::models {

class Unit;
struct CoreState;

struct ChipState {
  Clock clock;
  ChipSpec spec;
  const Launch* launch = nullptr;
  Retirement retirement;
  CrossCoreFlags cross_core;
  GlobalMemory* global_memory = nullptr;
  std::vector<CoreState*> cores;  // by CoreId::index()
  isa::Forms forms;
  UbBanks ub_banks;
  ProgramMemory program_memory;
  Watchdog watchdog;
  std::optional<Runaway> runaway;
  std::optional<RequestError> refusal;
  std::optional<Crash> crash;
};

struct CoreState {
  ChipState& chip;
  CoreId id;
  isa::CoreMemory memory;
  FlagBank flags;
  BufferMutexes mutexes;
  UnitFlags unit_flags;
  L1Banks l1_banks;
  std::array<Unit*, isa::kPipeCount> units = {};  // null for the pipes that this kind of core lacks

  Unit& unit(isa::Pipe pipe) const { return *units[isa::index_of(pipe)]; }
};

}  // namespace ascsim::models
