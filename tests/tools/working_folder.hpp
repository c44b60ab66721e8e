// Makes a folder the working one, with a build cache of its own, and afterwards puts back the folder and the variables.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>

namespace ascsim::test {

class WorkingFolder {
 public:
  explicit WorkingFolder(const std::filesystem::path& folder) {
    std::filesystem::current_path(folder);
    set("ASCSIM_CACHE", folder / "cache");
  }
  ~WorkingFolder() {
    std::filesystem::current_path(before_);
    for (const auto& [name, value] : variables_)
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  }
  WorkingFolder(const WorkingFolder&) = delete;
  WorkingFolder& operator=(const WorkingFolder&) = delete;

  void set(const std::string& name, const std::string& value) {
    const char* before = std::getenv(name.c_str());
    variables_.try_emplace(name, before == nullptr ? std::nullopt : std::optional<std::string>(before));
    setenv(name.c_str(), value.c_str(), 1);
  }

  // Also makes the file's folders.
  static void put(const std::filesystem::path& file, std::string_view text) {
    std::filesystem::create_directories(absolute(file).parent_path());
    std::ofstream(file) << text;
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
  std::map<std::string, std::optional<std::string>> variables_;
};

}  // namespace ascsim::test
