#include "sim/explain/slow_lines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/buffers/ub_banks.hpp"

namespace ascsim::sim {
namespace {

using models::Activity;
using models::Waste;
using traces::CallSite;
using traces::CallTotals;

constexpr double kLeastShareOfPath = 0.02;
// A few reads, such as those of a tiling, have no faster form.
constexpr double kFewestTrips = 8;

struct Words {
  std::string cause;
  std::string why;
  std::string fix;
};

Words words_for_trips(const std::string& op, double trips) {
  static const std::map<std::string_view, std::string_view> kFasterForms = {
      {"TROWEXPAND",
       "Fuse it with its use: TROWEXPANDSUB, TROWEXPANDMUL, TROWEXPANDDIV and their kin stay in the vector pipe."},
      {"TCI", "Give it a tmp tile, so that the vector pipe makes the sequence, or make the sequence once and keep it."},
      {"TSCATTER", "Turn the scatter into a TGATHER with the inverse indices."}};
  const auto known = kFasterForms.find(op);
  return {
      "scalar-trips",
      fmt::format("makes {:.0f} trips through the scalar unit on each core, one element at a time", trips),
      std::string(known != kFasterForms.end()
                      ? known->second
                      : "Keep the values in the vector pipe: spread them with Brcb or TROWEXPANDMUL and its kin, pick "
                        "them with a gather, and move them with one copy.")};
}

std::string fix_for_banks(size_t operand, int blocks) {
  constexpr std::array kOperands = {"its result", "its first source", "its second source",
                                    "the source that is not also its result"};
  if (blocks == 0) return "Place its operands 256 bytes out of step, and its result in another 64 KiB of UB.";
  const int rest = blocks % models::kBlocksPerBankRow * static_cast<int>(isa::kBlockBytes);
  if (blocks < models::kBlocksPerBankRow) return fmt::format("Move {} by {} bytes.", kOperands[operand], rest);
  return fmt::format("Move {} by 64 KiB{}.", kOperands[operand], rest == 0 ? "" : fmt::format(" and {} bytes", rest));
}

Words words_for(const Waste& waste, const models::ChipSpec& chip) {
  const auto [first, second, unused] = waste.figures;
  switch (waste.cause) {
    case Waste::Cause::SharedBanks:
      return {"bank-conflict", "has bank conflicts, as its operands meet in the same banks of UB",
              fix_for_banks(first, second)};
    case Waste::Cause::BlockStride:
      return {"bank-conflict",
              fmt::format("has bank conflicts, as a stride of {} blocks puts several blocks of a repeat into one bank",
                          first),
              "Pad each row by 32 bytes, so that the stride is odd."};
    case Waste::Cause::HalfEmptyRepeats:
      return {"half-empty-repeats",
              fmt::format("runs half-empty repeats, which use {} of their {} bytes", first, isa::kRepeatBytes),
              fmt::format("Leave no gaps between the rows, so that it takes them as one run, or use rows of {} bytes.",
                          isa::kRepeatBytes)};
    case Waste::Cause::LoneRepeat:
      return {"half-empty-repeats",
              fmt::format("runs a single repeat, which uses {} of its {} bytes", first, isa::kRepeatBytes),
              "Collect the elements of many such calls side by side, and make one call for them all."};
    case Waste::Cause::ShortBursts:
      return {"short-bursts",
              fmt::format("moves short bursts, {} of {} bytes, where one request takes {}", second, first,
                          chip.l2.request_bytes),
              fmt::format("Move rows of {} bytes or more, and many of them in one call.", chip.l2.request_bytes)};
    case Waste::Cause::SmallProduct:
      return {"small-product",
              fmt::format("makes small products, of {} at {}% fill, and each costs {} cycles to start",
                          plural(first, "fractal"), second, chip.cube.issue.count()),
              "Multiply larger tiles, whose sides are multiples of 16."};
    case Waste::Cause::None: break;
  }
  return {};
}

struct FullQueue {
  isa::Pipe pipe;
  double idle = 0;  // that pipe's idle time on a mean core is all that an earlier issue can save
};

FullQueue fullest_queue(const Evidence& run, isa::CoreKind kind) {
  std::array<models::Cycles, isa::kPipeCount> held = {};
  for (const traces::LaunchRecord& launch : run.launches) {
    for (const auto& [id, core] : launch.usage.cores()) {
      for (size_t pipe = 0; id.kind() == kind && pipe < held.size(); ++pipe) held[pipe] += core.held_by_queue[pipe];
    }
  }
  FullQueue queue{static_cast<isa::Pipe>(std::ranges::max_element(held) - held.begin())};
  for (const traces::LaunchRecord& launch : run.launches) {
    const traces::PipeUsage& usage = launch.usage;
    queue.idle += run.chip.microseconds(usage.time_in_blocks(kind) - usage.totals(kind, queue.pipe).busy) /
                  static_cast<double>(std::max<int64_t>(usage.cores_that_ran(kind), 1));
  }
  return queue;
}

// One call's name on one line, whoever called it.
struct Call {
  CallTotals totals;
  double critical = 0;
  double in_scalar_unit = 0;
  double held_back = 0;
  double in_own_transfers = 0;
  double in_shared_transfers = 0;  // which L2 or HBM held back
  std::map<Waste, double> wasted;
  isa::CoreKind core = isa::CoreKind::Vector;
};

using Calls = std::map<std::pair<SourceLine, std::string>, Call>;

void add_step(Call& call, const CallSite& step, double time) {
  call.critical += time;
  call.core = step.core;
  if (step.kind != Activity::Kind::Pipe) return;
  const bool is_scalar = step.pipe == isa::Pipe::Scalar, is_shared = step.limit != models::Limit::Own;
  if (!is_shared && step.waste.cause != Waste::Cause::None) call.wasted[step.waste] += time * step.waste.percent / 100;
  (is_scalar ? call.in_scalar_unit : is_shared ? call.in_shared_transfers : call.in_own_transfers) += time;
  if (step.is_held_back && !is_scalar) call.held_back += time;
}

// The library's instructions are not the user's to change.
Calls calls_on_path(const Evidence& run) {
  Calls calls;
  for (const auto& [step, cycles] : run.times.critical_path) {
    if (step.line != 0 && !step.is_in_library)
      add_step(calls[{{step.file, step.line}, step.name}], step, run.chip.microseconds(cycles));
  }
  for (const auto& [site, totals] : run.times.calls) {
    const auto call = calls.find({{site.file, site.line}, site.name});
    if (call == calls.end()) continue;
    CallTotals& sum = call->second.totals;
    sum.count += totals.count;
    sum.scalar_accesses += totals.scalar_accesses;
    sum.bytes += totals.bytes;
    sum.splits += totals.splits;
  }
  return calls;
}

// A short transfer takes its latency, aligned or not.
double lost_to_splits(const Call& call, const models::ChipSpec& chip) {
  const CallTotals& totals = call.totals;
  const double extra = static_cast<double>(totals.splits) * chip.l2.split_bytes, all = totals.bytes.real() + extra;
  const double in_latency = static_cast<double>(totals.count) * chip.l2.latency.real() *
                            chip.paths[isa::index_of(isa::Path::GmToUb)].bytes_per_cycle;
  return call.in_shared_transfers * extra / all + call.in_own_transfers * extra / (all + in_latency);
}

std::vector<std::pair<double, Words>> losses_of(const std::string& op, const Call& call, const Evidence& run) {
  const models::ChipSpec& chip = run.chip;
  // The flags and the short instructions between the trips are a part of their cost.
  if (call.totals.scalar_accesses >= kFewestTrips && call.in_scalar_unit > 0)
    return {{call.critical, words_for_trips(op, call.totals.scalar_accesses)}};

  std::vector<std::pair<double, Words>> losses;
  if (call.totals.splits > 0) {
    losses.emplace_back(
        lost_to_splits(call, chip),
        Words{
            "misaligned-bursts",
            fmt::format("moves misaligned bursts, which cross {} more lines of L2 than they need", call.totals.splits),
            fmt::format(
                "Start each row at a multiple of {} bytes, by padding the tensor's rows or moving the tiles' edges.",
                chip.l2.line_bytes)});
  }
  if (call.held_back > 0) {
    const FullQueue queue = fullest_queue(run, call.core);
    losses.emplace_back(
        std::min(call.held_back, queue.idle),
        Words{"full-queue",
              fmt::format("starts late, as the scalar unit stands at the full {} queue before it gets there",
                          name_of(queue.pipe)),
              "Make this call before that long run of calls, or make those fewer and longer."});
  }
  // The shape that loses most speaks for all of its cause.
  std::map<Waste::Cause, double> by_cause;
  for (const auto& [waste, time] : call.wasted) by_cause[waste.cause] += time;
  for (const auto& [cause, time] : by_cause) {
    const auto worst = std::ranges::max_element(
        call.wasted, {}, [of = cause](const auto& entry) { return entry.first.cause == of ? entry.second : 0; });
    losses.emplace_back(time, words_for(worst->first, chip));
  }
  return losses;
}

}  // namespace

std::vector<SlowLine> find_slow_lines(const Evidence& run, double path) {
  std::vector<SlowLine> slow;
  for (const auto& [key, call] : calls_on_path(run)) {
    for (auto& [lost, words] : losses_of(key.second, call, run)) {
      if (lost > 0 && lost >= kLeastShareOfPath * path)
        slow.push_back(
            {key.first, key.second, std::move(words.cause), lost, std::move(words.why), std::move(words.fix)});
    }
  }
  std::ranges::stable_sort(slow, std::greater(), &SlowLine::lost);
  return slow;
}

}  // namespace ascsim::sim
