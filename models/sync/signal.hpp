#pragma once

#include "models/cause.hpp"

namespace ascsim::models {

// A signal is recorded when it is sent, with the time at which it arrives.
struct Signal {
  ShortId sender;  // none if there is no signal
  Cause arrives;
};

}  // namespace ascsim::models
