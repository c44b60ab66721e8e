#include "models/units/register_schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace ascsim::models {
namespace {

using isa::MemoryOrder;
using isa::RegisterClass;

// The two arithmetic units and the two ports of UB. Only the second port writes.
enum Unit : uint8_t { FirstUnit = 1, SecondUnit = 2, ReadPort = 4, WritePort = 8 };

struct Choices {
  Unit preferred;
  Unit other;
};

Choices units_for(RegisterClass kind) {
  if (kind == RegisterClass::Store) return {WritePort, WritePort};
  if (kind < RegisterClass::Store) return {ReadPort, WritePort};
  return {kind >= RegisterClass::Extreme ? FirstUnit : SecondUnit, FirstUnit};
}

// Older instructions choose first, and younger ones fill the gaps that those leave.
class Calendar {
 public:
  int64_t book(Choices choices, int64_t earliest, int64_t cycles) {
    const int64_t on_preferred = first_gap(choices.preferred, earliest, cycles);
    const int64_t on_other = on_preferred == earliest ? earliest : first_gap(choices.other, earliest, cycles);
    const int64_t start = std::min(on_preferred, on_other);
    for (int64_t cycle = start; cycle < start + cycles; ++cycle)
      at(cycle) |= on_preferred == start ? choices.preferred : choices.other;
    return start;
  }

 private:
  uint8_t& at(int64_t cycle) {
    if (cycle >= std::ssize(taken_)) taken_.resize(static_cast<size_t>(2 * cycle + 64));
    return taken_[static_cast<size_t>(cycle)];
  }

  int64_t first_gap(Unit unit, int64_t start, int64_t cycles) {
    for (int64_t cycle = start; cycle < start + cycles; ++cycle) start = (at(cycle) & unit) != 0 ? cycle + 1 : start;
    return start;
  }

  std::vector<uint8_t> taken_;
};

// Cycles for which each resource is needed at least.
struct Loads {
  double arithmetic = 0, first_unit = 0, loads = 0, stores = 0;
  int64_t conflicts = 0;  // the part of that which bank conflicts add
  int64_t barriers = 0;   // cycles that accesses were held by them
};

std::string describe_bound(const Loads& busy, int64_t cycles) {
  // Above this share, more overlap would gain little.
  constexpr double kSaturated = 0.6;
  const double issue = std::max(busy.arithmetic / 2, busy.first_unit),
               ports = std::max((busy.loads + busy.stores) / 2, busy.stores);
  const double share = std::max(issue, ports) / static_cast<double>(cycles);
  if (share < kSaturated) {
    return fmt::format("Bound by {}: no unit is busy more than {:.0f}% of the time",
                       3 * busy.barriers > cycles ? "its barriers" : "a dependence chain", 100 * share);
  }
  if (issue >= ports)
    return fmt::format("Bound by issue: the arithmetic units are busy {:.0f}% of the time", 100 * share);
  return fmt::format("Bound by {}: UB is busy {:.0f}% of the time{}", busy.stores >= busy.loads ? "stores" : "loads",
                     100 * share,
                     busy.conflicts > 0 ? fmt::format(", {} cycles of it through bank conflicts", busy.conflicts) : "");
}

}  // namespace

RegisterSchedule schedule(const isa::RegisterWork& work, const ChipSpec& chip) {
  const auto& figures = chip.registers;
  const size_t count = work.steps.size();
  // By step, from 1: when its result is written, and when it has left the queue along with all before it.
  std::vector<int64_t> written(count + 1), left_queue(count + 1), line_cycles(work.lines.size());
  std::vector<int64_t> dispatched = {0};
  // The line that waited for a unit and so made a step of a loop late, if one did.
  std::vector<std::optional<uint32_t>> held_by(count + 1);
  Calendar calendar;
  Loads busy;
  int64_t end = 0, loads_done = 0, stores_done = 0, loads_may_start = 0, stores_may_start = 0;
  for (size_t number = 1; number <= count; ++number) {
    const isa::RegisterWork::Step& step = work.steps[number - 1];
    const bool is_store = step.kind == RegisterClass::Store, is_load = step.kind < RegisterClass::Store;
    int64_t ready = 0;
    for (const isa::ValueId source : step.sources) {
      if (written[source] > ready && work.lines[step.line].instructions != 1) held_by[number] = held_by[source];
      ready = std::max(ready, written[source]);
    }
    if (step.kind == RegisterClass::Free) written[number] = ready;
    if (step.kind == RegisterClass::Barrier) {
      const bool all = step.order == MemoryOrder::All;
      if (all || step.order == MemoryOrder::StoresThenLoads) loads_may_start = stores_done;
      if (all || step.order == MemoryOrder::StoresThenStores)
        stores_may_start = std::max(stores_may_start, stores_done);
      if (all || step.order == MemoryOrder::LoadsThenStores) stores_may_start = std::max(stores_may_start, loads_done);
    }
    if (step.kind >= RegisterClass::Free) continue;

    const auto before = [&](const std::vector<int64_t>& times, int64_t places) {
      return std::ssize(dispatched) > places ? times[dispatched.size() - static_cast<size_t>(places)] + 1 : 0;
    };
    const int64_t dispatch =
        std::max({dispatched.back(), before(dispatched, figures.dispatch_width), before(left_queue, figures.window)});
    ready = std::max(dispatch, ready - (is_store ? figures.store_bypass : figures.bypass).count());
    const int64_t allowed = is_store ? stores_may_start : is_load ? loads_may_start : 0;
    busy.barriers += std::max<int64_t>(0, allowed - std::max({ready, is_store ? stores_done : loads_done}));

    const auto& [latency, occupancy] = figures.classes[isa::index_of(step.kind)];
    const int64_t cycles = std::max<int64_t>(occupancy.count(), step.turns);
    const int64_t start = calendar.book(units_for(step.kind), std::max(ready, allowed), cycles);
    if (start > std::max(ready, allowed) + cycles) held_by[number] = step.line;
    written[number] = start + latency.count() + cycles - occupancy.count();
    left_queue[dispatched.size()] = std::max(left_queue[dispatched.size() - 1], start);
    dispatched.push_back(dispatch);

    if (is_store) stores_done = std::max(stores_done, written[number]);
    if (is_load) loads_done = std::max(loads_done, written[number]);
    (is_store ? busy.stores : is_load ? busy.loads : busy.arithmetic) += static_cast<double>(cycles);
    if (step.kind >= RegisterClass::Extreme) busy.first_unit += static_cast<double>(cycles);
    busy.conflicts += cycles - occupancy.count();
    // A line has the time by which it puts off the end.
    line_cycles[held_by[number].value_or(step.line)] += std::max<int64_t>(0, written[number] - end);
    end = std::max(end, written[number]);
  }

  end = std::max<int64_t>(end, 1);
  RegisterSchedule result{Cycles(end), describe_bound(busy, end)};
  std::string_view last_file;
  for (size_t line = 0; line < work.lines.size(); ++line) {
    const std::string_view label = work.lines[line].label, file = label.substr(0, label.rfind(':'));
    if (work.lines[line].instructions == 0) continue;
    if (file != last_file) result.account += fmt::format("\nCycles by line of {}", file);
    last_file = file;
    result.account +=
        fmt::format("\n{} x {}: {}", label.substr(file.size() + 1), work.lines[line].instructions, line_cycles[line]);
  }
  return result;
}

}  // namespace ascsim::models
