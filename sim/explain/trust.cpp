#include "sim/explain/trust.hpp"

#include <fmt/format.h>

namespace ascsim::sim {
namespace {

constexpr double kLeastNotedShare = 0.01;

double share_of_path(double time, const Explanation& explanation) {
  const double path = explanation.time - explanation.launch;
  return path > 0 ? std::min(time / path, 1.0) : 0;
}

}  // namespace

std::string percent(double share) { return fmt::format("{:.{}f}%", 100 * share, share > 0 && share < 0.095 ? 1 : 0); }

double assumed_share(const Explanation& explanation) {
  double time = 0;
  for (const PathPart& part : explanation.critical_by_assumption) time += part.time;
  return share_of_path(time, explanation);
}

Trust trust_in(const Explanation& explanation, const models::ChipSpec& chip) {
  Trust trust{chip.unseen_error, assumed_share(explanation), {fmt::format("{}: {}.", chip.name, chip.validation)}};
  for (const PathPart& part : explanation.critical_by_assumption) {
    const double share = share_of_path(part.time, explanation);
    if (share < kLeastNotedShare) break;
    const models::Figure& figure = chip.figures.at(part.name);
    trust.notes.push_back(fmt::format("{} of the critical path rests on {} = {}, which is assumed{}.", percent(share),
                                      part.name, figure.value,
                                      figure.source.empty() ? "" : " (" + figure.source + ")"));
  }
  if (explanation.in_library)
    trust.notes.emplace_back("Matmul<> and the advanced calls run ascsim's own instructions, not the vendor's.");
  for (const auto& [key, figure] : chip.figures) {
    if (const auto successor = models::successor_of(key))
      trust.notes.push_back(
          fmt::format("{} is set, but no longer has an effect; {} takes its place.", key, *successor));
  }
  return trust;
}

}  // namespace ascsim::sim
