#include "tools/compiler/host_compiler.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "isa/errors.hpp"
#include "tools/compiler/installation.hpp"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;

// Names are tried one by one, since a sweep would depend on every file of a folder that was listed.
constexpr int kOldestClang = 16, kNewestClang = 32;

bool is_program(const fs::path& path) {
  std::error_code ignored;
  return access(path.c_str(), X_OK) == 0 && !fs::is_directory(path, ignored);
}

std::vector<fs::path> folders_of_path() {
  std::vector<fs::path> folders;
  std::istringstream list(environment_variable("PATH"));
  for (std::string folder; std::getline(list, folder, ':');) folders.emplace_back(folder);
  return folders;
}

std::optional<fs::path> named_by(const char* variable) {
  const std::string chosen = environment_variable(variable), file = fs::path(chosen).filename();
  // A build may point CXX at this driver, or still at the vendor's.
  if (chosen.empty() || file.starts_with("ascsim") || file.starts_with("bisheng") || file == "ccec")
    return std::nullopt;
  if (auto found = find_program(chosen)) return found;
  throw RequestError(
      fmt::format("the compiler '{}', which {} names, was not found; name one program, such as g++", chosen, variable));
}

bool needs_compilers_library(const std::string& flag) {
  return flag.starts_with("-fsanitize=") || flag.starts_with("-fprofile-") || flag == "-fopenmp" ||
         flag == "--coverage";
}

}  // namespace

std::optional<fs::path> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return is_program(name) ? std::optional<fs::path>(name) : std::nullopt;
  for (const fs::path& folder : folders_of_path()) {
    if (is_program(folder / name)) return folder / name;
  }
  return std::nullopt;
}

// Starting a clang to ask would take as long as a run from the cache. Its version is in the name of the file behind the
// links, or else in that of the folder with its own headers.
bool is_recent_clang(const fs::path& program) {
  std::error_code ignored;
  const fs::path file = fs::canonical(program, ignored);
  const std::string name = file.filename();
  if (!name.starts_with("clang") || !is_program(file)) return false;
  if (const size_t dash = name.find('-'); dash != std::string::npos)
    return std::strtol(&name[dash + 1], nullptr, 10) >= kOldestClang;
  for (int version = kOldestClang; version <= kNewestClang; ++version) {
    if (fs::exists(file.parent_path().parent_path() / "lib/clang" / std::to_string(version), ignored)) return true;
  }
  return false;
}

std::optional<fs::path> find_clang() {
  for (const fs::path& folder : folders_of_path()) {
    if (is_recent_clang(folder / "clang++")) return folder / "clang++";
    for (int version = kNewestClang; version >= kOldestClang; --version) {
      fs::path program = folder / fmt::format("clang++-{}", version);
      if (is_program(program)) return program;
    }
  }
  return std::nullopt;
}

fs::path host_compiler(const Command& flags) {
  if (const auto chosen = named_by("ASCSIM_CXX")) return *chosen;
  const std::optional<fs::path> usual = named_by("CXX");
  if (usual && is_recent_clang(*usual)) return *usual;
  const std::optional<fs::path> clang = find_clang();
  if (clang && std::ranges::none_of(flags, needs_compilers_library)) return *clang;
  for (const std::optional<fs::path>& other : {usual, find_program("g++"), clang, find_program("clang++")}) {
    if (other) return *other;
  }
  throw RequestError("no C++ compiler was found; install clang 16 or g++ 12 or later, or name one in ASCSIM_CXX");
}

}  // namespace ascsim::compiler
