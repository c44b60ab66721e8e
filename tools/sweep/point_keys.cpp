#include "tools/sweep/point_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "isa/errors.hpp"
#include "tools/compiler/build_cache.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/sweep/included_files.hpp"

namespace ascsim::sweep {
namespace {

namespace fs = std::filesystem;
using compiler::digest_of;

// Empty for what is not a file.
std::string digest_of_file(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return "";
  std::ifstream file(path, std::ios::binary);
  std::string digests, chunk(size_t{1} << 16, '\0');
  while (file.read(chunk.data(), std::ssize(chunk)).gcount() > 0)
    digests += digest_of({chunk.data(), static_cast<size_t>(file.gcount())});
  return digest_of(digests);
}

// Its headers, and the sources of built-in kernels that are compiled on demand.
std::string digest_of_installed_code() {
  const compiler::Installation& installed = compiler::installation();
  std::string digests;
  for (const fs::path& folder : {installed.headers[0], installed.headers[1], installed.kernels}) {
    std::error_code missing;
    const std::set<fs::path> sorted(fs::recursive_directory_iterator(folder, missing), {});
    for (const fs::path& file : sorted) digests += digest_of_file(file);
  }
  return digest_of(digests);
}

// Of FILE, --chip=FILE and --in=NAME=FILE.
std::vector<fs::path> paths_in(const std::string& word) {
  std::vector<fs::path> paths = {word};
  for (size_t at = word.find('='); at != std::string::npos; at = word.find('=', at + 1))
    paths.emplace_back(word.substr(at + 1));
  return paths;
}

}  // namespace

fs::path ascsim_program() { return compiler::installation().library.parent_path().parent_path() / "bin/ascsim"; }

PointKeys::PointKeys(const Grid& grid) {
  std::string common = digest_of_installed_code();
  for (const fs::path& file : {ascsim_program(), compiler::installation().library}) common += digest_and_watch(file);
  for (const fs::path& file : included_files(grid.fixed_words())) common += digest_and_watch(file);
  common = digest_of(common);

  std::map<std::string, std::string> digest_of_word;
  for (size_t point = 0; point < grid.size(); ++point) {
    std::string digests = common;
    bool is_argument = false;  // which may name a file that the program itself writes
    for (const std::string& word : grid.words_at(point)) {
      is_argument = is_argument || word == "--";
      const auto [known, is_new] = digest_of_word.try_emplace(word, digest_of(word));
      for (const fs::path& path : is_new ? paths_in(word) : std::vector<fs::path>{})
        known->second += is_argument ? digest_of_file(path) : digest_and_watch(path);
      digests += known->second;
    }
    keys_.push_back(digest_of(digests));
  }
}

std::string PointKeys::digest_and_watch(const fs::path& file) {
  std::error_code ignored;
  if (fs::is_regular_file(file, ignored)) saved_at_.try_emplace(file, fs::last_write_time(file, ignored));
  return digest_of_file(file);
}

void PointKeys::require_unchanged_files() const {
  for (const auto& [file, saved] : saved_at_) {
    std::error_code gone;
    if (fs::last_write_time(file, gone) == saved) continue;
    throw RequestError(fmt::format("'{}' changed while the sweep ran; run the same command again", file.string()));
  }
}

}  // namespace ascsim::sweep
