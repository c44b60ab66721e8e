#include "sim/run/outcome.hpp"

#include <fmt/format.h>

#include <ranges>
#include <set>

#include "sim/run/result_files.hpp"

namespace ascsim::sim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kProcessPrefix = "process_";

bool is_inner_result(const fs::path& folder) {
  const std::string name = folder.filename();
  return name == folder_of_run("", true) ||
         (name.starts_with(kProcessPrefix) && name.size() > kProcessPrefix.size() &&
          name.find_first_not_of("0123456789", kProcessPrefix.size()) == std::string::npos);
}

// A folder in which other files lie stays, with those.
void remove_inner_results(const fs::path& folder, const std::set<fs::path>& kept, const Paths& inputs) {
  std::error_code ignored;
  for (const fs::path& inner : Paths(fs::directory_iterator(folder, ignored), {})) {
    if (!is_inner_result(inner) || kept.contains(inner) || !fs::is_directory(fs::symlink_status(inner, ignored)))
      continue;
    remove_inner_results(inner, {}, inputs);
    Staging(inner, Product::Run, inputs).publish();
    fs::remove(inner, ignored);
  }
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
    publish_result(part.record, part.summary, *staging);
    remove_inner_results(part.folder, folders, inputs);
    folders.insert(part.folder);
  }
}

}  // namespace ascsim::sim
