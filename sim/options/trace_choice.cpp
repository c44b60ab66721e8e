#include "sim/options/trace_choice.hpp"

#include <fmt/format.h>

#include "isa/errors.hpp"
#include "sim/options/number_list.hpp"

namespace ascsim::sim {
namespace {

std::set<int> parse_cores(std::string_view text, int count) {
  const std::optional<NumberList> list = NumberList::parse(text, count - 1);
  if (!list) {
    throw RequestError(
        fmt::format("--trace-cores is '{}', but must be `all`, or AI cores from 0 to {} as in 0,2-3", text, count - 1));
  }
  std::set<int> cores;
  for (int core = 0; core < count; ++core) {
    if (list->has(core)) cores.insert(core);
  }
  return cores;
}

}  // namespace

traces::TraceChoice choose_trace(const RunOptions& options, const models::ChipSpec& chip) {
  const std::string_view cores = options.trace_cores, window = options.trace_window;
  if ((options.no_trace && options.trace_gzip) || (!options.draws() && !(cores.empty() && window.empty())))
    throw RequestError("--no-trace writes no trace, so the --trace-... options have no use; drop one of them");
  traces::TraceChoice choice;
  if (!cores.empty()) {
    choice.ai_cores = parse_cores(cores, chip.cores);
    choice.slices = traces::TraceChoice::kMostSlices;
  }
  if (window.empty()) return choice;

  constexpr double kLatest = 1e12;
  const size_t colon = window.find(':');
  const std::string_view from = window.substr(0, colon),
                         to = colon == std::string_view::npos ? "?" : window.substr(colon + 1);
  const double begin = from.empty() ? 0 : number_in<double>(from).value_or(-1);
  const double end = to.empty() ? kLatest : number_in<double>(to).value_or(-1);
  if (!(begin >= 0 && begin < end && end <= kLatest)) {
    throw RequestError(fmt::format(
        "--trace-window is '{}', but must be FROM:TO in microseconds, as in 10:25.5; either may be left out", window));
  }
  choice.begin = models::whole_cycles(begin * chip.clock_mhz);
  if (!to.empty()) choice.end = models::whole_cycles(end * chip.clock_mhz);
  return choice;
}

}  // namespace ascsim::sim
