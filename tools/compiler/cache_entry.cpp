#include "tools/compiler/cache_entry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "sim/files/digest.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/witness/variables.hpp"
#include "tools/witness/witness.hpp"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;
using Clock = fs::file_time_type::clock;
using LastUsedFirst = std::multimap<Clock::time_point, fs::path, std::greater<>>;

constexpr std::string_view kLockName = "lock", kObservedExtension = ".observed";

// Each edit leaves a version, and trying all of a day's would take longer than the compile.
constexpr int kVersionsToTry = 4;

// What g++, clang and the linker take from the environment. A script around them may take anything.
Command compiler_variables(const fs::path& compiler) {
  static const std::set<std::string> kKnown = {
      "PATH",         "CPATH",       "CPLUS_INCLUDE_PATH", "COMPILER_PATH",     "GCC_EXEC_PREFIX",
      "LIBRARY_PATH", "LD_RUN_PATH", "LD_LIBRARY_PATH",    "SOURCE_DATE_EPOCH", "CCC_OVERRIDE_OPTIONS"};
  const bool is_script = std::ifstream(compiler).get() == '#';
  Command variables;
  for (const auto& [name, value] : witness::lasting_variables()) {
    if (is_script || kKnown.contains(name)) variables.push_back(fmt::format("{}={}", name, value));
  }
  return variables;
}

// All that decides a step's result without being a file that its tools read.
Command circumstances(const fs::path& compiler) {
  const fs::path ascsim = fs::canonical("/proc/self/exe");
  return Command{compiler, ascsim, std::to_string(witness::stamp_of(ascsim).changed_ns)} + compiler_variables(compiler);
}

fs::path observations_of(fs::path version) { return version += kObservedExtension; }

LastUsedFirst versions_in(const fs::path& folder) {
  LastUsedFirst found;
  for (const auto& file : fs::directory_iterator(folder)) {
    if (file.is_directory()) found.emplace(file.last_write_time(), file);
  }
  return found;
}

// Another run may be about to use a recent version.
void remove_old_versions(const fs::path& folder) {
  for (const auto& [used, version] : versions_in(folder)) {
    if (used > Clock::now() - std::chrono::hours(24)) continue;
    fs::remove(observations_of(version));
    fs::remove_all(version);
  }
}

}  // namespace

fs::path cache_folder() {
  for (const auto& [name, below] :
       {std::pair{"ASCSIM_CACHE", ""}, {"XDG_CACHE_HOME", "ascsim"}, {"HOME", ".cache/ascsim"}}) {
    const std::string folder = environment_variable(name);
    if (!folder.empty()) return fs::absolute(folder) / below / "builds";
  }
  return {};
}

CacheEntry::CacheEntry(const fs::path& parent, const fs::path& compiler, const Command& words, std::string product)
    : product_(std::move(product)),
      folder_(parent / digest_of(fmt::format("{}\n{}", fmt::join(circumstances(compiler) + words, "\n"), product_))),
      is_new_(fs::create_directories(folder_)),
      lock_(std::fopen((folder_ / kLockName).c_str(), "ae"), std::fclose) {
  // Unlike Boost's lock, this one also keeps out the other threads.
  if (!lock_ || TEMP_FAILURE_RETRY(flock(fileno(lock_.get()), LOCK_EX)) != 0)
    throw fs::filesystem_error("", folder_, {errno, std::generic_category()});
}

// Each observed path is tried again here, so a sweep that witnesses this process learns of them without a compile.
std::optional<fs::path> CacheEntry::find() const {
  int tried = 0;
  for (const auto& [used, version] : versions_in(folder_)) {
    if (++tried > kVersionsToTry) break;
    const auto observations = witness::parse_observations(read_text(observations_of(version)));
    if (!observations || !std::ranges::all_of(*observations, &witness::Observation::holds)) continue;
    if (!fs::exists(version / product_)) continue;
    fs::last_write_time(version, Clock::now());
    return version / product_;
  }
  return std::nullopt;
}

fs::path CacheEntry::make(const fs::path& input, Workshop& workshop, const Writer& write) const {
  remove_old_versions(folder_);
  const fs::path unfinished = folder_ / "unfinished";
  witness::Witness witness(installation().witness, workshop.file(".witness"));
  witness.ignore(cache_folder());
  // ccache would stand between the witness and the headers, and its own files change at every use.
  workshop.set_variables(witness.variables() + Command{"CCACHE_DISABLE=1"});
  write(unfinished);
  const std::string observations = witness::to_text(
      witness.testimony(input, witness::LoadedCode::Counts, witness::Digests::OfSmallNewFiles).observations);

  // The link names its objects by these paths, so it is done again exactly when their contents differ.
  const fs::path version = folder_ / digest_of_file(unfinished).value_or("absent");
  fs::create_directory(version);
  fs::rename(unfinished, version / product_);
  write_text(observations_of(version), observations);
  return version / product_;
}

void shrink_entries(const fs::path& parent, uintmax_t bytes_to_keep) {
  // Other processes may remove and rename files meanwhile.
  std::error_code gone;
  LastUsedFirst products;
  for (fs::recursive_directory_iterator file(parent, gone); file != end(file); file.increment(gone)) {
    const fs::path& path = file->path();
    if (!file->is_regular_file(gone) || path.filename() == kLockName || path.extension() == kObservedExtension)
      continue;
    const bool is_finished = file.depth() > 1;
    products.emplace(fs::last_write_time(is_finished ? path.parent_path() : path, gone), path);
  }
  uintmax_t bytes = 0;
  for (const auto& [used, product] : products) {
    const uintmax_t size = fs::file_size(product, gone);
    if (gone) continue;
    bytes += size;
    if (bytes <= bytes_to_keep) continue;
    fs::remove(product, gone);
    fs::remove(observations_of(product.parent_path()), gone);
  }
}

}  // namespace ascsim::compiler
