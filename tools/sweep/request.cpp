#include "tools/sweep/request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "isa/errors.hpp"
#include "sim/host_threads.hpp"
#include "sim/options/dump_choice.hpp"
#include "sim/options/trace_choice.hpp"
#include "tools/run/parsing.hpp"

namespace ascsim::sweep {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostJobs = 1024;

std::optional<size_t> number_in(std::string_view text, size_t least, size_t most) {
  size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < least || number > most) return std::nullopt;
  return number;
}

size_t parse_jobs(const std::string& text) {
  if (const auto jobs = number_in(text, 1, kMostJobs)) return *jobs;
  throw RequestError(fmt::format("--jobs is '{}', but must be a whole number from 1 to {}", text, kMostJobs));
}

Shard parse_shard(std::string_view text) {
  if (const size_t slash = text.find('/'); slash != std::string_view::npos) {
    const auto count = number_in(text.substr(slash + 1), 1, kMostPoints);
    const auto number = number_in(text.substr(0, slash), 0, count.value_or(0));
    if (count && number) return {*number, *count};
  }
  throw RequestError(fmt::format("--shard is '{}', but must be I/N with I from 1 to N, and N up to {}; for example 2/3",
                                 text, kMostPoints));
}

bool is_folder(const std::string& word) {
  std::error_code ignored;
  return fs::is_directory(word, ignored);
}

std::string footer() {
  return fmt::format(R"(KERNEL and its options are those of `ascsim run`; a program's arguments follow --.
Without a kernel, a COMMAND follows --. After --, {{NAME}} takes each value of --param NAME=a,b.
A value with commas is a list:
  --OPTION a,b  --SWITCH=0,1  --chip a,b  --set KEY=a,b  -DNAME=a,b  --case "TUPLE;TUPLE"
Write \, for a comma within a value. The lists may make up to {} points.

Examples:
  ascsim sweep fa --preload 0,2,4 --tile-s1 128,256,512
  ascsim sweep add.cpp -DBUFFERS=1,2 --chip 910b1,910b4
  ascsim sweep --param N=64,128 -- python3 bench.py --tile {{N}}
The same command resumes a sweep that was stopped.
Exit status: 0 there is a winner, 1 the kernel fails wherever it runs, 2 the request is at fault, 3 ascsim is.)",
                     kMostPoints);
}

// What only adds output is no part of a point, so that asking for it keeps the stored ones.
void add_winner_options(CLI::App& app, sim::RunOptions& options) {
  for (const sim::Option& option : sim::option_table()) {
    if (option.only_adds_output) runner::add_run_option(app, option, options)->group("For the winner's run");
  }
}

}  // namespace

std::optional<Request> parse_request(std::span<const std::string> words, std::ostream& out) {
  CLI::App app("Run every combination of the options' values, rank them by time, and check the winner", "ascsim sweep");
  app.footer(footer())->allow_extras()->option_defaults()->take_last();
  std::string jobs = std::to_string(sim::usable_processors()), shard = "1/1", folder;
  Command merged;
  sim::RunOptions winner_options;
  app.add_option("--jobs", jobs, "Points at a time; by default one for each processor")->type_name("N");
  app.add_option("--out", folder, "Folder for the tables and the stored points; by default ascsim-out/sweep-KERNEL")
      ->type_name("DIR");
  app.add_option("--shard", shard, "Run only the I-th of N parts, with I from 1 to N")->type_name("I/N");
  app.add_option("--merge", merged, "Take over the points that shards stored in other folders")
      ->type_name("DIR")
      ->take_all();
  const CLI::Option* json = app.add_flag("--json")->group("");
  add_winner_options(app, winner_options);

  const auto end = std::ranges::find(words, "--");
  if (!runner::parse(app, {words.begin(), end}, out)) return std::nullopt;
  if (json->count() > 0) throw RequestError("a sweep has no --json; its result for scripts is DIR/sweep.csv");
  const size_t job_count = parse_jobs(jobs);
  const Shard own_shard = parse_shard(shard);
  // Now, and not after the whole sweep. The points' chips are not known yet, so the largest stands for them.
  sim::choose_trace(winner_options, {.cores = models::kMaxAiCores, .clock_mhz = 1});
  sim::choose_dumps(winner_options);
  // The kernel may follow the folders of --merge.
  const auto not_merged = std::find_if_not(merged.begin() + (merged.empty() ? 0 : 1), merged.end(), is_folder);
  const Command run_words = compiler::operator+(Command(not_merged, merged.end()), app.remaining());
  if (run_words.size() < (end == words.end() ? 2 : 1))
    throw RequestError("a sweep needs a kernel and a list, as in `ascsim sweep fa --preload 0,2,4`; see --help");

  Grid grid(run_words, Command(end == words.end() ? end : end + 1, words.end()));
  if (folder.empty()) folder = fs::path("ascsim-out") / ("sweep-" + grid.kernel());
  return Request{std::move(grid), folder, {merged.begin(), not_merged}, job_count, own_shard, winner_options};
}

}  // namespace ascsim::sweep
