// summary.json: what a run amounts to.
#pragma once

#include <nlohmann/json.hpp>

#include "sim/check_result.hpp"
#include "sim/session.hpp"

namespace ascsim::sim {

using Json = nlohmann::ordered_json;

inline constexpr int kSummaryFormat = 1;

// What the session cannot know about a run.
struct RunFacts {
  std::string kernel;
  Json params;
  std::optional<double> flops;  // by default those of the matrix products that ran
  CheckResult check;
  double host_seconds = 0;
};

Json summarise(const Session& session, const RunFacts& facts);

Json to_json(const CheckResult& check);

// Indented, with any bytes that are not UTF-8 replaced.
std::string to_text(const Json& json);

}  // namespace ascsim::sim
