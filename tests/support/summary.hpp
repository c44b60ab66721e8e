#pragma once

#include "sim/files/json.hpp"
#include "sim/run/session.hpp"
#include "sim/run/summary_json.hpp"

namespace ascsim::test {

// As users read it in summary.json.
inline sim::Json summary_json_of(sim::Session& session) {
  return sim::Json::parse(to_json_text(summarise(session.record(), {})));
}

}  // namespace ascsim::test
