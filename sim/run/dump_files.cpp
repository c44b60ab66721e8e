#include "sim/run/dump_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "sim/files/npy.hpp"
#include "sim/files/staging.hpp"
#include "sim/options/dump_choice.hpp"
#include "sim/values/passes.hpp"

namespace ascsim::sim {
namespace {

std::string hint_at_lines(const SourceLine& asked, const traces::SourceTimes& times) {
  std::set<int> lines;
  std::set<std::string_view> files;
  for (const auto& [call, totals] : times.calls) {
    if (!totals.has_result) continue;
    files.insert(base_name(call.file));
    if (SourceLine{call.file, asked.line}.is_named_by(asked)) lines.insert(call.line);
  }
  if (lines.empty())
    return files.empty() ? "no line did" : fmt::format("those that did are in {}", fmt::join(files, ", "));
  if (lines.contains(asked.line)) return "a store through a plain pointer cannot be saved, but SetValue's can";
  const int nearest = std::ranges::min(lines, {}, [&](int line) { return std::abs(line - asked.line); });
  return fmt::format("the nearest that did is line {}", nearest);
}

}  // namespace

void publish_dumps(std::span<const Dump> dumps, const std::filesystem::path& run_folder, const Paths& inputs) {
  const std::filesystem::path folder = run_folder / kDumpFolder;
  if (dumps.empty() && OwnFiles(folder, Product::Dumps, inputs).removable().empty()) return;
  {
    const Staging staging(folder, Product::Dumps, inputs);
    for (const auto& [facts, bytes] : dumps) {
      write_npy(staging.path() / facts.file_name, facts.type, {facts.rows, facts.cols},
                reinterpret_cast<const std::byte*>(bytes.data()));
    }
    staging.publish();
  }
  std::error_code still_has_files;
  if (dumps.empty()) std::filesystem::remove(folder, still_has_files);
}

Words notes_on_dumps(const RunRecord& record) {
  const std::vector<SourceLine> asked = choose_dumps(record.options).lines;
  const DumpTally& tally = record.dump_tally;
  Words notes;
  for (size_t i = 0; i < asked.size(); ++i) {
    if (i >= tally.matched.size() || tally.matched[i] == 0) {
      notes.push_back(fmt::format("{} made no call that writes a buffer; {}", record.options.dump[i],
                                  hint_at_lines(asked[i], record.times)));
    } else if (tally.chosen[i] == 0) {
      notes.push_back(fmt::format("{} ran {}, but not in the chosen blocks, passes and launches",
                                  record.options.dump[i], plural(tally.matched[i], "time")));
    }
  }
  if (tally.left_out > 0) {
    notes.push_back(fmt::format(
        "{} came past the limit of {} files or {} MiB; choose with --dump-blocks, --dump-passes and --dump-launches",
        plural(tally.left_out, "call"), kMostDumps, kMostDumpedBytes.count() >> 20));
  }
  return notes;
}

}  // namespace ascsim::sim
