#include "tools/sweep/request.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "isa/errors.hpp"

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

size_t usable_processors() {
  cpu_set_t processors;
  return sched_getaffinity(0, sizeof processors, &processors) == 0 ? static_cast<size_t>(CPU_COUNT(&processors)) : 1;
}

bool is_folder(const std::string& word) {
  std::error_code ignored;
  return fs::is_directory(word, ignored);
}

}  // namespace

std::string help_text() {
  return fmt::format(R"(Run every combination of the options' values, rank them by time, and check the winner
Usage: ascsim sweep KERNEL --OPTION a,b,c ... [OPTIONS] [-- ARGS]

KERNEL and its options are those of `ascsim run`. A value with commas is a list:
  --OPTION a,b  --SWITCH=0,1  --chip a,b  --set KEY=a,b  -DNAME=a,b  --case "TUPLE;TUPLE"
Write \, for a comma within a value. The lists may make up to {} points.

Options:
  --jobs N                    Points at a time; by default one for each processor
  --out DIR                   Folder for sweep.csv, sweep.svg and the stored points; by default ascsim-out/sweep-KERNEL
  --shard I/N                 Run only the I-th of N parts, with I from 1 to N
  --merge DIR...              Take over the points that shards stored in other folders

Examples:
  ascsim sweep fa --preload 0,2,4 --tile-s1 128,256,512
  ascsim sweep add.cpp -DBUFFERS=1,2 --chip 910b1,910b4

The same command resumes a sweep that was stopped.
Exit status: 0 there is a winner, 1 the kernel fails wherever it runs, 2 the request is at fault, 3 ascsim is.
)",
                     kMostPoints);
}

std::optional<Request> parse_request(std::span<const std::string> words) {
  static const std::set<std::string> kWinnerSwitches = {"--save", "--no-trace", "--trace-gzip",
                                                        "--svg",  "--timeline", "--what-if"};
  Command run_words, winner_options;
  fs::path folder;
  std::vector<fs::path> merged;
  size_t jobs = usable_processors();
  Shard shard;
  bool may_compute_values = true;

  const auto end = std::ranges::find(words, "--");
  for (auto word = words.begin(); word != end; ++word) {
    const std::string name = word->substr(0, word->find('='));
    const auto value = [&] {
      const bool is_joined = name != *word, is_next = !is_joined && word + 1 != end && !word[1].starts_with("--");
      std::string text = is_joined ? word->substr(name.size() + 1) : is_next ? *++word : "";
      if (text.empty()) throw RequestError(name + " needs a value; see `ascsim sweep --help`");
      return text;
    };
    if (name == "--help" || name == "-h") return std::nullopt;
    if (name == "--json") throw RequestError("a sweep has no --json; its result for scripts is DIR/sweep.csv");
    if (name == "--jobs") {
      jobs = parse_jobs(value());
    } else if (name == "--shard") {
      shard = parse_shard(value());
    } else if (name == "--out") {
      folder = value();
    } else if (name == "--merge") {
      merged.emplace_back(value());
      while (word + 1 != end && is_folder(word[1])) merged.emplace_back(*++word);
    } else if (kWinnerSwitches.contains(*word)) {
      winner_options.push_back(*word);
    } else if (name == "--trace-cores" || name == "--trace-window") {
      winner_options.push_back(name + "=" + value());
    } else {
      if (*word == "--timing-only") may_compute_values = false;
      run_words.push_back(*word);
    }
  }
  if (run_words.size() < 2) {
    throw RequestError("a sweep needs a kernel and a list, as in `ascsim sweep fa --preload 0,2,4`; see --help");
  }

  Grid grid(run_words, Command(end == words.end() ? end : end + 1, words.end()));
  if (folder.empty()) folder = fs::path("ascsim-out") / ("sweep-" + grid.kernel());
  return Request{std::move(grid), folder, merged, jobs, shard, may_compute_values, winner_options};
}

}  // namespace ascsim::sweep
