#include "tools/cli/compare_command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>

#include "isa/errors.hpp"
#include "sim/files/output_file.hpp"
#include "sim/files/staging.hpp"
#include "sim/terminal_width.hpp"
#include "tools/compare/comparison.hpp"
#include "tools/compare/launches.hpp"
#include "tools/compare/readers.hpp"
#include "tools/run/parsing.hpp"
#include "traces/pictures/pictures.hpp"

namespace ascsim::cli {
namespace {

constexpr std::string_view kExamples = R"(Examples:
  ascsim run fa --preload 0 --out before && ascsim run fa --preload 4 --out after
  ascsim compare before after
  ascsim compare after PROF_000001/ --op flash)";

struct Request {
  std::string a;
  std::string b;
  std::string op;
  std::string folder = "ascsim-out/compare";
  bool json = false;
};

// Nothing if the words only asked for help, which has then been printed.
std::optional<Request> parse_request(std::span<const std::string> words, const Console& console) {
  Request request;
  CLI::App app("Show the times, pipes and source lines that differ between two results", "ascsim compare");
  app.footer(std::string(kExamples))->option_defaults()->take_last();
  app.add_option("A", request.a, "A run's folder or summary.json, or a profiler's CSV or its folder")
      ->required()
      ->type_name("PATH");
  app.add_option("B", request.b, "The same, for the other side")->required()->type_name("PATH");
  app.add_option("--op", request.op, "In a profiler's CSV, only the kernels with this in their name")
      ->type_name("NAME");
  app.add_option("--out", request.folder, "Folder for compare.svg and compare.json; by default " + request.folder)
      ->type_name("DIR");
  app.add_flag("--json", request.json, "Print the comparison as JSON, and nothing else");
  if (!runner::parse(app, words, console.out)) return std::nullopt;
  if (request.folder.empty()) throw RequestError("--out needs the name of a folder");
  return request;
}

void write_files(const Request& request, const std::string& json, const std::vector<traces::Panel>& panels) {
  const sim::Staging staging(request.folder, sim::Product::Comparison, {request.a, request.b});
  sim::write_file(staging.path() / "compare.json", json);
  if (!panels.empty()) sim::write_file(staging.path() / "compare.svg", traces::draw_pipeline(panels));
  staging.publish();
}

}  // namespace

ExitStatus run_compare(std::span<const std::string> words, const Console& console) {
  const std::optional<Request> request = parse_request(words, console);
  if (!request) return ExitStatus::Success;
  compare::Result a = compare::read_result(request->a), b = compare::read_result(request->b);
  align_launches(a, b, request->op);
  const compare::Comparison comparison = compare_results(a, b);
  std::vector<traces::Panel> panels;
  if (a.timeline) panels.push_back({"A: " + a.path, &*a.timeline});
  if (b.timeline) panels.push_back({"B: " + b.path, &*b.timeline});

  const std::filesystem::path folder = request->folder;
  const std::string json = to_json_text(comparison);
  write_files(*request, json, panels);

  if (request->json) {
    console.out << json;
    return ExitStatus::Success;
  }
  const int columns = sim::terminal_columns(STDOUT_FILENO, /*without_terminal=*/110);
  console.out << to_table(comparison, columns);
  if (!panels.empty()) console.out << '\n' << traces::draw_in_terminal(panels, columns);
  console.out << fmt::format("\nwrote {}{}\n", (folder / "compare.json").string(),
                             panels.empty() ? "" : " and compare.svg");
  return ExitStatus::Success;
}

}  // namespace ascsim::cli
