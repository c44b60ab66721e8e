#include "tools/compiler/installation.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <optional>
#include <sstream>

#include "isa/errors.hpp"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> find_program(const std::string& name) {
  const auto runs = [](const fs::path& path) {
    std::error_code ignored;
    return access(path.c_str(), X_OK) == 0 && !fs::is_directory(path, ignored);
  };
  if (name.find('/') != std::string::npos) return runs(name) ? std::optional<fs::path>(name) : std::nullopt;
  std::istringstream folders(environment_variable("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (runs(fs::path(folder) / name)) return fs::path(folder) / name;
  }
  return std::nullopt;
}

}  // namespace

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

const Installation& installation() {
  static const Installation kFound = [] {
    const fs::path prefix = fs::canonical("/proc/self/exe").parent_path().parent_path();
    const fs::path include = prefix / "include/ascsim";
    if (!fs::exists(include / "device/pto/pto-inst.hpp")) {
      throw RequestError(
          fmt::format("ascsim's headers are not in '{}'; keep bin, lib, include and share together", include.string()));
    }
    return Installation{{fs::canonical(include / "device"), fs::canonical(include / "host")},
                        prefix / "lib/libascsim.so",
                        prefix / "bin/ascsim",
                        prefix / "lib/libascsim-witness.so",
                        fs::weakly_canonical(prefix / "share/ascsim/kernels")};
  }();
  return kFound;
}

fs::path host_compiler() {
  for (const char* name : {"ASCSIM_CXX", "CXX"}) {
    const std::string chosen = environment_variable(name), file = fs::path(chosen).filename();
    // A build may point CXX at this driver, or still at the vendor's.
    if (chosen.empty() || file.starts_with("ascsim") || file.starts_with("bisheng")) continue;
    if (const auto found = find_program(chosen)) return *found;
    throw RequestError(
        fmt::format("the compiler '{}', which {} names, was not found; name one program, such as g++", chosen, name));
  }
  for (const char* name : {"g++", "clang++"}) {
    if (const auto found = find_program(name)) return *found;
  }
  throw RequestError("no C++ compiler was found; install g++ 12 or clang 16 or later, or name one in ASCSIM_CXX");
}

}  // namespace ascsim::compiler
