#include "sim/explain/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "sim/explain/trust.hpp"

namespace ascsim::sim {
namespace {

using isa::CoreKind;

// A pipe that is busy for this share of the time has little left to give.
constexpr double kSaturated = 0.8;
// If two parts of the path differ by less than this share of it, either may gain more.
constexpr double kClose = 0.1;
// With so much of the path on assumed figures, a board may be bound by something else.
constexpr double kShaky = 0.2;
// A slow line that loses so much of the path is named, and one that loses so much comes before all other advice.
constexpr double kNoticeable = 0.05, kDecisive = 0.15;
constexpr size_t kCostliestLines = 3;

std::string spoken(const SourceLine& line) {
  return fmt::format("{}:{}", std::filesystem::path(line.file).filename().string(), line.line);
}

std::string spoken(std::string_view part) {
  static const std::map<std::string_view, std::string_view> kWords = {{"cube", "the cube"},
                                                                      {"vector", "the vector pipe"},
                                                                      {"scalar", "the scalar unit"},
                                                                      {"mte1", "MTE1"},
                                                                      {"mte2", "MTE2"},
                                                                      {"mte3", "MTE3"},
                                                                      {"fixpipe", "FixPipe"},
                                                                      {"flags", "flags and barriers"},
                                                                      {"cross_core", "signals between cores"},
                                                                      {"dispatch", "the dispatch of blocks"},
                                                                      {"hang", "the hang"},
                                                                      {"l2", "L2's bandwidth"},
                                                                      {"hbm", "HBM's bandwidth"}};
  return std::string(kWords.at(part));
}

std::string_view remedy_for(std::string_view part) {
  static const std::map<std::string_view, std::string_view> kRemedies = {
      {"cube", "only fewer products, narrower types or more cores can help much"},
      {"vector", "use fewer passes over the data, longer instructions or fewer barriers"},
      {"scalar", "make fewer calls and scalar accesses, with larger tiles"},
      {"mte1", "reuse operands in L0, with larger tiles"},
      {"mte2", "reuse what is loaded, or load longer aligned rows"},
      {"mte3", "store less, or store longer aligned rows"},
      {"fixpipe", "store fewer or narrower results"},
      {"l2", "move fewer bytes through global memory"},
      {"hbm", "move fewer bytes, or reuse them while they are in L2"},
      {"flags", "synchronise less often, with larger tiles"},
      {"cross_core", "let the producer run further ahead, or signal less often"},
      {"dispatch", "launch fewer blocks or use fewer cores, with more work in each"}};
  return kRemedies.at(part);
}

double busiest(const Explanation& explanation, CoreKind kind, isa::Pipe pipe) {
  double most = 0;
  for (const auto& [id, core] : explanation.cores) {
    if (id.kind() == kind && core.in_blocks > 0) most = std::max(most, core.busy[isa::index_of(pipe)] / core.in_blocks);
  }
  return most;
}

std::string advice_on(const PathPart& part, const Explanation& explanation) {
  if (!part.pipe) return fmt::format("To gain, {}.", remedy_for(part.name));
  constexpr std::string_view kOverlap = "overlap them with more buffers or a longer lead";
  if (part.time < (explanation.time - explanation.launch) / 2)
    return fmt::format("No pipe has half of the path, so the pipes take turns: {}.", kOverlap);
  const double busy = busiest(explanation, part.core, *part.pipe);
  if (busy >= kSaturated)
    return fmt::format("It is busy {} of its core's time: {}.", percent(busy), remedy_for(part.name));
  return fmt::format("It is busy {} of its core's time, and else waits for other pipes: {}.", percent(busy), kOverlap);
}

void add_bound(const Explanation& explanation, Verdict& verdict) {
  const double path = explanation.time - explanation.launch;
  if (explanation.launch >= path) {
    verdict = {"launch",
               {fmt::format("Bound by the fixed cost of launching, {} of the time: give each launch more work.",
                            percent(explanation.launch / explanation.time))}};
    return;
  }
  // A pipe is given with all its time, unless a shared bandwidth is what bounds the kernel.
  const std::string_view largest = explanation.critical_by_resource.front().name;
  const std::vector<PathPart>& parts =
      largest == "l2" || largest == "hbm" ? explanation.critical_by_resource : explanation.critical_by_pipe;
  const PathPart& first = *std::ranges::find(parts, largest, &PathPart::name);
  const auto second = std::ranges::find_if(parts, [&](const PathPart& part) { return part.name != largest; });
  verdict.bound = first.name;
  const std::vector<PathPart>& resources = explanation.critical_by_resource;
  if (resources.size() > 1 && resources[0].time < path / 2 && resources[0].time - resources[1].time < kClose * path) {
    verdict.lines = {
        fmt::format("Bound by {} and {} together, with {} and {} of the critical path.", spoken(resources[0].name),
                    spoken(resources[1].name), percent(resources[0].time / path), percent(resources[1].time / path)),
        "No resource has half of the path, so they take turns: overlap them with more buffers or a longer lead."};
    return;
  }
  std::string line =
      fmt::format("Bound by {}, with {} of the critical path", spoken(first.name), percent(first.time / path));
  if (second != parts.end())
    line += fmt::format("; then {}, with {}", spoken(second->name), percent(second->time / path));
  verdict.lines.push_back(line + ".");
  verdict.lines.push_back(advice_on(first, explanation));
}

std::string callers_clause(const LineTimes& line) {
  if (line.callers.size() < 2) return "";
  const auto on_path =
      static_cast<size_t>(std::ranges::count_if(line.callers, [](const CallerTime& any) { return any.critical > 0; }));
  std::vector<std::string> callers;
  for (const auto& [caller, time] : line.callers | std::views::take(std::min(on_path, kCostliestLines)))
    callers.push_back(fmt::format("{} for {:.2f} us", spoken(caller), time));
  if (callers.empty()) return "";
  return fmt::format("  called from {}{}", fmt::join(callers, ", "), on_path > callers.size() ? ", and more" : "");
}

void add_costliest_lines(const Explanation& explanation, Verdict& verdict) {
  size_t shown = 0;
  for (const LineTimes& line : explanation.critical_lines) {
    if (line.where.line == 0 || shown++ >= kCostliestLines) continue;
    constexpr size_t kLongestSource = 60;
    const bool fits = !line.source.empty() && line.source.size() <= kLongestSource;
    verdict.lines.push_back(fmt::format("{} costs {:.2f} us ({}): {}", spoken(line.where), line.critical,
                                        percent(line.critical / explanation.time), fits ? line.source : line.op));
    if (std::string callers = callers_clause(line); !callers.empty()) verdict.lines.push_back(std::move(callers));
  }
}

void add_slow_lines(const Explanation& explanation, Verdict& verdict) {
  const double path = explanation.time - explanation.launch;
  for (const SlowLine& line : explanation.slow_lines | std::views::take(kCostliestLines)) {
    if (line.lost < kNoticeable * path) break;
    const std::string why = fmt::format("{}: {} {}. That loses about {:.2f} us ({}).", spoken(line.where), line.op,
                                        line.why, line.lost, percent(line.lost / explanation.time));
    const bool replaces_advice =
        &line == explanation.slow_lines.data() && line.lost >= kDecisive * path && verdict.bound != "launch";
    if (replaces_advice) verdict.lines.erase(verdict.lines.begin() + 1);
    verdict.lines.insert(replaces_advice ? verdict.lines.begin() + 1 : verdict.lines.end(), {why, "  " + line.fix});
  }
}

std::string roofline_line(const Explanation& explanation) {
  const Roofline& roofline = explanation.roofline;
  if (roofline.floor == 0) return "It has no roofline, as it multiplies no matrices and moves no global memory.";
  return fmt::format("It reaches {} of the roofline: {} of the whole chip allows {:.3g} us.",
                     percent(roofline.floor / explanation.time),
                     roofline.roof == "cube" ? "the cubes' peak" : spoken(roofline.roof), roofline.floor);
}

// A mixed block holds its cube core, so cube cores stand for it.
std::string balance_line(const Explanation& explanation, const models::ChipSpec& chip) {
  const bool has_cube = std::ranges::any_of(explanation.cores, [](const auto& core) { return core.first.part == 0; });
  const CoreKind kind = has_cube ? CoreKind::Cube : CoreKind::Vector;
  double sum = 0, longest = 0;
  int count = 0;
  models::CoreId busiest_core;
  for (const auto& [id, core] : explanation.cores) {
    if (id.kind() != kind) continue;
    sum += core.in_blocks;
    ++count;
    if (core.in_blocks > longest) std::tie(longest, busiest_core) = std::pair(core.in_blocks, id);
  }
  const std::string used =
      fmt::format("It uses {} of {} {} cores", count, has_cube ? chip.cores : 2 * chip.cores, name_of(kind));
  if (count == 1 || sum == 0) return used + ".";
  const double excess = longest * count / sum - 1;
  if (excess < 0.005) return used + ", evenly.";
  const auto last = std::ranges::max_element(explanation.cores, {}, [](const auto& core) { return core.second.end; });
  return fmt::format("{}; the busiest, {}, works {} longer than the mean, and {}ends last.", used, busiest_core.name(),
                     percent(excess), last->first == busiest_core ? "" : last->first.name() + " ");
}

}  // namespace

Verdict judge(const Explanation& explanation, const models::ChipSpec& chip) {
  if (explanation.cores.empty() || explanation.time == 0) return {};
  if (explanation.has_hung)
    return {"hang", {"The kernel does not finish, so its time means nothing yet: see the findings."}};
  Verdict verdict;
  add_bound(explanation, verdict);
  add_costliest_lines(explanation, verdict);
  add_slow_lines(explanation, verdict);
  verdict.lines.push_back(roofline_line(explanation));
  verdict.lines.push_back(balance_line(explanation, chip));
  if (const double assumed = assumed_share(explanation); assumed >= kShaky) {
    verdict.lines.push_back(fmt::format(
        "This verdict rests on assumed figures, which nobody measured: {} of the critical path, most of it on {}.",
        percent(assumed), explanation.critical_by_assumption.front().name));
  }
  if (explanation.in_library) {
    verdict.lines.push_back(fmt::format(
        "{} of the critical path lies inside Matmul<> or the advanced calls. Their instructions and automatic tilings "
        "are ascsim's own, so the vendor's library may take another time.",
        percent(*explanation.in_library / explanation.time)));
  }
  return verdict;
}

Verdict judge_interrupted_run() {
  return {"interrupted", {"The run was interrupted: its times, trace and findings cover only the part that ran."}};
}

}  // namespace ascsim::sim
