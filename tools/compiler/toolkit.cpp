#include "tools/compiler/toolkit.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "tools/compiler/installation.hpp"

namespace ascsim::compiler {
namespace {

std::string with_folder_first(const char* variable, const std::string& folder) {
  const std::string list = environment_variable(variable);
  if (list.empty() || (list + ':').starts_with(folder + ':'))
    return fmt::format("{}={}", variable, list.empty() ? folder : list);
  return fmt::format("{}={}:{}", variable, folder, list);
}

}  // namespace

Command toolkit_variables() {
  const std::filesystem::path& home = installation().toolkit;
  // The loader gets a folder of its own: among the names for the linker are common ones, such as libplatform.so.
  return {"ASCEND_HOME_PATH=" + home.string(),
          "ASCEND_TOOLKIT_HOME=" + home.string(),
          "ASCEND_INSTALL_PATH=" + home.string(),
          with_folder_first("PATH", home / "bin"),
          with_folder_first("CMAKE_PREFIX_PATH", home),
          with_folder_first("PYTHONPATH", home / "python/site-packages"),
          with_folder_first("LIBRARY_PATH", home / "lib64"),
          with_folder_first("LD_LIBRARY_PATH", home / "loaded")};
}

std::string toolkit_script() {
  std::string script;
  for (const std::string& variable : toolkit_variables()) {
    const size_t value = variable.find('=') + 1;
    script += fmt::format("export {}'{}'\n", variable.substr(0, value),
                          boost::replace_all_copy(variable.substr(value), "'", R"('\'')"));
  }
  return script;
}

}  // namespace ascsim::compiler
