// Which of a chip's figures decides most of an instruction's time, so that a run can say what its time rests on.
#pragma once

#include "isa/machine/plan.hpp"
#include "models/chips/chip_spec.hpp"

namespace ascsim::models {

// The keys last as long as the process.
std::string_view pacing_figure(const isa::Work& work, const ChipSpec& chip);
// Empty for a sync that sends no signal to another core.
std::string_view pacing_figure(const isa::Sync& sync);

}  // namespace ascsim::models
