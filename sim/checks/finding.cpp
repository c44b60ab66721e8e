#include "sim/checks/finding.hpp"

#include <fmt/format.h>

namespace ascsim::sim {

bool SourceLine::is_named_by(const SourceLine& written) const {
  return line == written.line && (written.file.empty() || file == written.file || file.ends_with("/" + written.file) ||
                                  written.file.ends_with("/" + file));
}

std::string RaceTiming::sentence() const {
  const std::string length = plural(cycles.count(), "cycle");
  if (kind == Kind::Overlapped) return fmt::format("in this run they overlapped for {}, so mend this first", length);
  if (kind == Kind::Reversed)
    return fmt::format("in this run they came in the wrong order, {} apart and with no overlap, so mend this first",
                       length);
  if (kind == Kind::ReadFirst)
    return fmt::format(
        "in this run the read ended {} before the write began; if it was meant to see that write, mend this first",
        length);
  return fmt::format("in this run they did not overlap: at the closest they missed by {}", length);
}

std::string Finding::message() const {
  std::string text = headline;
  for (const FindingSite& site : sites) {
    if (!site.note.empty()) text += fmt::format("\n  {}:{}: {}", site.file, site.line, site.note);
  }
  if (timing) text += "\n  " + timing->sentence();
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
