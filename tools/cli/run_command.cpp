#include "tools/cli/run_command.hpp"

#include <fmt/format.h>

#include "sim/run/summary_json.hpp"
#include "sim/run/terminal_summary.hpp"
#include "tools/run/run.hpp"

namespace ascsim::cli {
namespace {

// In the words of PTO's examples. A program gives its own.
std::string_view closing_line(const sim::Summary& summary) {
  if (summary.facts.is_program || summary.facts.was_interrupted) return "";
  return summary.is_at_fault()                                  ? "test failed\n"
         : summary.facts.check.status == sim::CheckStatus::Pass ? "test success\n"
                                                                : "";
}

}  // namespace

ExitStatus run_and_print(const sim::Request& request, const Console& console) {
  const char* separator = "";
  const auto print = [&](const sim::Summary& summary) {
    // A build script has nothing to sum up, and its output stays its own.
    const bool is_empty = summary.facts.is_program && summary.launches.empty() && summary.findings.empty();
    if (request.options.json || (is_empty && !summary.is_at_fault())) return;
    console.out << std::exchange(separator, "\n") << format_summary(summary) << closing_line(summary) << std::flush;
  };
  const sim::Result result = runner::run(request, {console.err, console.shows_progress, print});

  const std::vector<sim::Summary>& summaries = result.summaries;
  if (request.options.json && !summaries.empty()) {
    console.out << sim::to_json_text(summaries);
  } else if (summaries.size() > 1) {
    console.out << fmt::format("\n{} {}, {} at fault\n", summaries.size(),
                               request.has_own_main() ? "processes" : "cases",
                               std::ranges::count_if(summaries, &sim::Summary::is_at_fault));
  }
  if (result.failure) console.err << "ascsim: " << result.failure->message << '\n';
  return result.status();
}

}  // namespace ascsim::cli
