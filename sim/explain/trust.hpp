// How far the times of one run can be trusted.
#pragma once

#include "sim/explain/explanation.hpp"

namespace ascsim::sim {

struct Trust {
  std::optional<double> unseen_error;  // the chip's
  double assumed_share = 0;            // of the critical path
  std::vector<std::string> notes;
};

Trust trust_in(const Explanation& explanation, const models::ChipSpec& chip);

// The share of the critical path that rests on figures which nobody measured.
double assumed_share(const Explanation& explanation);

// Such as "42%" or "0.5%".
std::string percent(double share);

}  // namespace ascsim::sim
