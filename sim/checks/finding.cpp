#include "sim/checks/finding.hpp"

#include <fmt/format.h>

namespace ascsim::sim {

std::string Finding::message() const {
  std::string text = headline;
  for (const FindingSite& site : sites) {
    if (!site.note.empty()) text += fmt::format("\n  {}:{}: {}", site.file, site.line, site.note);
  }
  return text;
}

std::string_view name_of(FindingKind kind) { return kFindingKindNames[isa::index_of(kind)]; }

std::string_view name_of(Severity severity) {
  constexpr std::array kNames = {"error", "warning", "advice"};
  return kNames[isa::index_of(severity)];
}

std::string describe_pipe(const models::EventId& id, int64_t block) {
  return fmt::format("{} of {} (block {})", cce_name_of(id.pipe), id.core.name(), block);
}

std::string describe_call(const models::Event& event) {
  return event.kind == models::EventKind::Sync ? describe(event.sync) : std::string(event.name);
}

std::string plural(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace ascsim::sim
