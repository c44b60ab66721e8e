#include "sim/options/trace_choice.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <sstream>

#include "isa/errors.hpp"
#include "isa/spelling.hpp"

namespace ascsim::sim {
namespace {

template <typename Number>
std::optional<Number> number_in(std::string_view spaced) {
  const std::string text = boost::trim_copy(std::string(spaced));
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::set<int> parse_cores(std::string_view list, int count) {
  std::set<int> cores;
  std::istringstream items(lower_case(std::string(list)) == "all" ? fmt::format("0-{}", count - 1) : std::string(list));
  for (std::string item; std::getline(items, item, ',');) {
    const size_t dash = item.find('-');
    const int first = number_in<int>(item.substr(0, dash)).value_or(-1);
    const int last = dash == std::string::npos ? first : number_in<int>(item.substr(dash + 1)).value_or(-1);
    if (first < 0 || last < first || last >= count) {
      throw RequestError(fmt::format("--trace-cores is '{}', but must be `all`, or AI cores from 0 to {} as in 0,2-3",
                                     list, count - 1));
    }
    for (int core = first; core <= last; ++core) cores.insert(core);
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
