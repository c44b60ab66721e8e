// Placement, and then the insertion of flags: one mechanism for auto mode, `.pto` text and --auto-sync.
#pragma once

#include <memory>

#include "models/chips/chip_spec.hpp"
#include "sim/automatic/log.hpp"
#include "sim/kernel_context/assembler.hpp"

namespace ascsim::sim {

// With `replaces_flags`, the kernel's own flags, barriers and mutexes are dropped.
std::unique_ptr<Assembler> make_assembler(const models::ChipSpec& chip, isa::CoreKind core, bool is_mixed,
                                          bool replaces_flags, AutomaticLog& log);

}  // namespace ascsim::sim
