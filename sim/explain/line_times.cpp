#include "sim/explain/line_times.hpp"

#include <algorithm>

namespace ascsim::sim {
namespace {

using traces::Callers;
using traces::CallSite;

// The callers of a line in `file`, each by one frame of its chain. Helpers often wrap each other, so that is the first
// frame in which the chains differ, or a later one if the chain leaves the helpers' file there.
std::vector<CallerTime> tell_apart(const std::map<Callers, double>& chains, const std::string& file) {
  if (chains.empty()) return {};
  // The map is sorted, so what its ends share all share.
  const Callers &first = chains.begin()->first, &last = chains.rbegin()->first;
  const int64_t shared = chains.size() == 1 ? 0 : std::ranges::mismatch(first, last).in1 - first.begin();
  std::map<SourceLine, double> sums;
  for (const auto& [chain, time] : chains) {
    const auto differing = chain.begin() + std::min(shared, std::ssize(chain) - 1);
    const auto outside =
        std::find_if(differing, chain.end(), [&](const traces::Caller& any) { return any.file != file; });
    const traces::Caller& caller = outside == chain.end() ? *differing : *outside;
    sums[{caller.file, caller.line}] += time;
  }
  std::vector<CallerTime> callers;
  callers.reserve(sums.size());
  for (const auto& [caller, time] : sums) callers.push_back({caller, time});
  std::ranges::stable_sort(callers, std::greater(), &CallerTime::critical);
  return callers;
}

// Sums by line, and names each line after the call with the greatest weight.
class Lines {
 public:
  explicit Lines(const Evidence& run) : run_(run) {}

  LineTimes& at(const CallSite& call, double weight) { return entry_at({call.file, call.line}, call, weight).times; }

  void note_callers(const CallSite& call, double critical) {
    const auto entry = entries_.find({{call.file, call.line}, ""});
    if (entry != entries_.end() && !call.callers.empty()) entry->second.chains[call.callers] += critical;
  }

  void add_to_callers(const CallSite& call, const TimesInCalls& more) {
    // A line that recurs in the chain takes the time once.
    for (const traces::Caller& caller : std::set(call.callers.begin(), call.callers.end())) {
      std::optional<TimesInCalls>& sum = entry_at({caller.file, caller.line}, call, 0).times.in_calls;
      const TimesInCalls known = sum.value_or(TimesInCalls{});
      sum = {known.busy + more.busy, known.waiting + more.waiting, known.critical + more.critical};
    }
  }

  std::vector<LineTimes> sorted_by(double LineTimes::*time) const {
    std::vector<LineTimes> lines;
    for (const auto& [key, entry] : entries_) {
      LineTimes& line = lines.emplace_back(entry.times);
      line.source = trimmed_line(run_.sources.at(line.where.file), line.where.line);
      line.callers = tell_apart(entry.chains, line.where.file);
    }
    std::ranges::stable_sort(lines, std::greater(), time);
    return lines;
  }

 private:
  struct Entry {
    LineTimes times;
    std::map<std::tuple<std::string, isa::Pipe, std::string_view>, double> weights;
    double greatest = -1;
    std::map<Callers, double> chains;
  };

  Entry& entry_at(const SourceLine& where, const CallSite& call, double weight) {
    // What has no line is told apart by its name.
    Entry& entry = entries_[{where, where.line == 0 ? call.name : ""}];
    if (const double sum = entry.weights[{call.name, call.pipe, part_of_path(call)}] += weight; sum > entry.greatest) {
      entry.greatest = sum;
      entry.times.where = where;
      entry.times.op = call.name;
      entry.times.pipe = call.pipe;
      entry.times.part = part_of_path(call);
    }
    return entry;
  }

  const Evidence& run_;
  std::map<std::pair<SourceLine, std::string>, Entry> entries_;
};

}  // namespace

std::string_view part_of_path(const CallSite& call) {
  constexpr std::array<std::string_view, 5> kNames = {"", "flags", "cross_core", "dispatch", "hang"};
  return call.kind == models::Activity::Kind::Pipe ? name_of(call.pipe) : kNames[isa::index_of(call.kind)];
}

std::vector<LineTimes> lines_on_critical_path(const Evidence& run) {
  Lines lines(run);
  for (const auto& [call, cycles] : run.times.critical_path) {
    const double time = run.chip.microseconds(cycles);
    lines.at(call, time).critical += time;
    lines.note_callers(call, time);
  }
  // Those off the path show that the line is a shared helper's.
  for (const auto& [call, totals] : run.times.calls) lines.note_callers(call, 0);
  return lines.sorted_by(&LineTimes::critical);
}

std::vector<LineTimes> all_lines(const Evidence& run) {
  Lines lines(run);
  for (const auto& [call, totals] : run.times.calls) {
    const double busy = totals.busy_cycles / run.chip.clock_mhz, waiting = totals.waiting_cycles / run.chip.clock_mhz;
    LineTimes& line = lines.at(call, busy + waiting);
    line.count += totals.count;
    line.busy += busy;
    line.waiting += waiting;
    lines.add_to_callers(call, {busy, waiting, 0});
  }
  for (const auto& [call, cycles] : run.times.critical_path) {
    if (call.line == 0) continue;
    lines.at(call, 0).critical += run.chip.microseconds(cycles);
    lines.add_to_callers(call, {0, 0, run.chip.microseconds(cycles)});
  }
  return lines.sorted_by(&LineTimes::busy);
}

}  // namespace ascsim::sim
