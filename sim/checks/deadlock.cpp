#include "sim/checks/deadlock.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ascsim::sim {
namespace {

bool waits_alike(const models::Blocked& a, const models::Blocked& b) {
  return SourceLine(a.event.site) == SourceLine(b.event.site) && a.event.id.pipe == b.event.id.pipe &&
         a.awaited == b.awaited;
}

}  // namespace

Finding explain_deadlock(std::span<const models::Blocked> blocked, int64_t unstarted_blocks) {
  Finding finding{FindingKind::Deadlock, "no pipe can go on:",
                  "make sure that every wait has its signal on every path, and that the signal is not queued behind "
                  "another of these waits"};
  for (auto waiter = blocked.begin(); waiter != blocked.end(); ++waiter) {
    const auto alike = [&](const models::Blocked& other) { return waits_alike(*waiter, other); };
    if (std::any_of(blocked.begin(), waiter, alike)) continue;

    const models::Event& event = waiter->event;
    const auto others = std::count_if(waiter, blocked.end(), alike) - 1;
    finding.message += fmt::format(
        "\n  {}:{}: {} of {} (block {}{}) waits in {} for {}", event.site.file, event.site.line,
        cce_name_of(event.id.pipe), event.id.core.name(), event.block,
        others == 0 ? "" : fmt::format(", and {} more core{}", others, others == 1 ? "" : "s"),
        event.kind == models::EventKind::Sync ? describe(event.sync) : std::string(event.name), waiter->awaited);
    if (std::ranges::find(finding.sites, SourceLine(event.site)) == finding.sites.end()) {
      finding.sites.emplace_back(event.site);
    }
  }
  const auto waits_for_cores = [](const models::Blocked& one) { return one.event.stall == models::Stall::CrossCore; };
  if (unstarted_blocks > 0 && std::ranges::any_of(blocked, waits_for_cores)) {
    finding.message += fmt::format("\n  {} more block{} cannot start until a core is free", unstarted_blocks,
                                   unstarted_blocks == 1 ? "" : "s");
    finding.fix += "; a mode 0 signal needs all blocks at once, so launch no more blocks than there are cores";
  }
  return finding;
}

}  // namespace ascsim::sim
