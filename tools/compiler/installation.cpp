#include "tools/compiler/installation.hpp"

#include <fmt/format.h>

#include "isa/errors.hpp"

namespace ascsim::compiler {

namespace fs = std::filesystem;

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
    return Installation{{fs::canonical(include / "device"), fs::canonical(include / "host"), include / "names"},
                        prefix / "lib/libascsim.so",
                        prefix / "bin/ascsim",
                        prefix / "lib/libascsim-witness.so",
                        fs::weakly_canonical(prefix / "share/ascsim/kernels"),
                        prefix / "lib/ascsim/toolkit"};
  }();
  return kFound;
}

}  // namespace ascsim::compiler
