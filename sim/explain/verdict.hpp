// A run's explanation in a few sentences.
#pragma once

#include "sim/explain/explanation.hpp"

namespace ascsim::sim {

struct Verdict {
  std::string bound;  // empty if nothing ran
  std::vector<std::string> lines;
};

Verdict judge(const Explanation& explanation, const models::ChipSpec& chip);
Verdict judge_interrupted_run();

}  // namespace ascsim::sim
