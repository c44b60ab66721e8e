#include "sim/checks/sync/deadlock.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace ascsim::sim {
namespace {

bool waits_alike(const models::Event& a, const models::Event& b) {
  return a.place == b.place && a.site.line == b.site.line && std::string_view(a.site.file) == b.site.file &&
         a.id.pipe == b.id.pipe && a.id.core.kind() == b.id.core.kind();
}

// Every pipe without a missing sender has a holder, so following the first of each must come round.
std::vector<size_t> find_cycle(const std::vector<Awaited>& waits) {
  std::vector<size_t> path;
  for (size_t at = 0; !waits[at].holders.empty(); at = waits[at].holders.front()) {
    if (const auto seen = std::ranges::find(path, at); seen != path.end()) return {seen, path.end()};
    path.push_back(at);
  }
  return {};
}

std::string describe_cycle(const std::vector<size_t>& cycle, std::span<const models::Blocked> blocked) {
  std::vector<std::string> steps;
  for (const size_t index : cycle) {
    const models::Event& event = blocked[index].event;
    steps.push_back(
        fmt::format("{} of {} (line {})", cce_name_of(event.id.pipe), event.id.core.name(), event.site.line));
  }
  return fmt::format("each waits for the next, and the last for the first: {}", fmt::join(steps, ", "));
}

}  // namespace

Finding explain_deadlock(const Standstill& standstill) {
  const std::span<const models::Blocked> blocked = standstill.blocked;
  std::vector<Awaited> waits;
  for (const models::Blocked& waiter : blocked) waits.push_back(explain_wait(waiter, standstill));

  Finding finding{.kind = FindingKind::Deadlock};
  std::vector<size_t> rows;
  for (size_t index = 0; index < waits.size(); ++index) {
    if (!waits[index].fix.empty()) rows.push_back(index);
  }
  if (!rows.empty()) {
    finding.headline =
        fmt::format("no pipe can go on, as nothing will release {}", describe_call(blocked[rows[0]].event));
    finding.fix = waits[rows[0]].fix;
  } else {
    rows = find_cycle(waits);
    finding.headline = "no pipe can go on; " + describe_cycle(rows, blocked);
    finding.fix = "break the cycle: send one of these signals before the wait that now holds it back";
  }
  if (standstill.unstarted_blocks > 0) {
    finding.headline += fmt::format("; {} cannot start", plural(standstill.unstarted_blocks, "more block"));
  }
  const size_t causes = rows.size();
  rows.resize(causes + blocked.size());
  std::iota(rows.begin() + static_cast<ptrdiff_t>(causes), rows.end(), 0);

  std::vector<FindingSite> other_sides;
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    const models::Event& event = blocked[*row].event;
    if (std::any_of(rows.begin(), row, [&](size_t earlier) { return waits_alike(blocked[earlier].event, event); }))
      continue;
    const auto others =
        std::ranges::count_if(blocked, [&](const models::Blocked& other) { return waits_alike(other.event, event); }) -
        1;
    finding.sites.push_back(standstill.findings.site_of(
        event, fmt::format("{} of {} (block {}{}) waits in {} for {}", cce_name_of(event.id.pipe), event.id.core.name(),
                           event.block, others == 0 ? "" : ", and " + plural(others, "more core"), describe_call(event),
                           waits[*row].text)));
    finding.marks.push_back({event.id, event.started});
    const bool is_cause = row < rows.begin() + static_cast<ptrdiff_t>(causes);
    if (is_cause) other_sides.insert(other_sides.end(), waits[*row].others.begin(), waits[*row].others.end());
  }
  finding.sites.insert(finding.sites.end(), other_sides.begin(), other_sides.end());
  return finding;
}

}  // namespace ascsim::sim
