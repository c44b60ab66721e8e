// Timelines as pictures: in the terminal, and as SVG.
#pragma once

#include <span>
#include <string>

#include "traces/timeline.hpp"

namespace ascsim::traces {

struct Panel {
  std::string title;
  const Timeline* timeline = nullptr;
};

// The pipes of one AI core in plain UTF-8, in lines of at most `columns` characters, or 40 if that is more.
std::string draw_in_terminal(const Timeline& timeline, int ai_core, int columns);

// The same for the first traced AI core of each timeline, on one time axis.
std::string draw_in_terminal(std::span<const Panel> panels, int columns);

// An SVG of the first traced AI core of each timeline, on one time axis. It is coloured by stage if every timeline has
// stages, and else by pipe. Its size does not grow with the number of slices.
std::string draw_pipeline(std::span<const Panel> panels);

}  // namespace ascsim::traces
