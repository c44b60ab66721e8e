#include "sim/run/outcome.hpp"

#include <fmt/format.h>

#include <fstream>
#include <ranges>
#include <set>
#include <sstream>

#include "sim/files/output_file.hpp"
#include "sim/run/dump_files.hpp"
#include "sim/run/result_files.hpp"

namespace ascsim::sim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kProcessPrefix = "process_", kCasesFile = ".ascsim-cases";

std::set<fs::path> cases_noted_in(const fs::path& folder) {
  std::set<fs::path> cases;
  std::ifstream list(folder / kCasesFile);
  for (fs::path name; list >> name;) cases.insert(folder / name);
  return cases;
}

bool is_inner_result(const fs::path& folder) {
  const std::string name = folder.filename();
  return name == folder_of_run("", true) ||
         (name.starts_with(kProcessPrefix) && name.size() > kProcessPrefix.size() &&
          name.find_first_not_of("0123456789", kProcessPrefix.size()) == std::string::npos);
}

// A folder in which other files lie stays, with those.
void remove_inner_results(const fs::path& folder, const std::set<fs::path>& kept, const Paths& inputs) {
  const std::set<fs::path> cases = cases_noted_in(folder);
  std::error_code ignored;
  for (const fs::path& inner : Paths(fs::directory_iterator(folder, ignored), {})) {
    const bool is_earlier = (is_inner_result(inner) || cases.contains(inner)) && !kept.contains(inner);
    if (!is_earlier || !fs::is_directory(fs::symlink_status(inner, ignored))) continue;
    remove_inner_results(inner, {}, inputs);
    publish_dumps({}, inner, inputs);
    Staging(inner, Product::Run, inputs).publish();
    fs::remove(inner, ignored);
  }
  fs::remove(folder / kCasesFile, ignored);
}

}  // namespace

fs::path folder_of_run(const fs::path& folder, bool was_interrupted) {
  return was_interrupted ? folder / "interrupted" : folder;
}

fs::path folder_of_process(const fs::path& folder, size_t number) {
  return number == 1 ? folder : folder / fmt::format("{}{}", kProcessPrefix, number);
}

void publish(Outcome& outcome, const Paths& inputs) {
  std::set<fs::path> folders;
  // The first part's summary names the others, so it comes when they are there.
  for (Outcome::Part& part : outcome.parts | std::views::reverse) {
    const std::unique_ptr<Staging> staging =
        part.tensors ? std::move(part.tensors) : std::make_unique<Staging>(part.folder, Product::Run, inputs);
    publish_dumps(part.record.dumps, part.folder, inputs);
    publish_result(part.record, part.summary, *staging);
    remove_inner_results(part.folder, folders, inputs);
    folders.insert(part.folder);
  }
}

void hand_over(const fs::path& folder, const Paths& written, const Paths& inputs) {
  if (!fs::exists(folder)) return;
  const Staging staging(folder, Product::Run, inputs);
  staging.publish();
  publish_dumps({}, folder, inputs);
  remove_inner_results(folder, {written.begin(), written.end()}, inputs);
  std::ostringstream names;
  for (const fs::path& inner : written) {
    if (inner == folder / inner.filename()) names << inner.filename() << '\n';
  }
  if (!names.view().empty()) write_file(folder / kCasesFile, names.view());
}

}  // namespace ascsim::sim
