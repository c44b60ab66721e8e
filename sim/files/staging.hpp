// Files that take their places in a folder all together, or not at all. Everything here throws RequestError.
#pragma once

#include <filesystem>

namespace ascsim::sim {

// A staged file is named by the path that it was meant to have.
[[noreturn]] void refuse_to_write(const std::filesystem::path& path, int error);

// Holds the folder against other runs while it lives. One that is made meanwhile for the same folder joins it, and
// publishes the files of both.
class Staging {
 public:
  explicit Staging(std::filesystem::path folder);
  ~Staging();
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  // Where to write the files.
  const std::filesystem::path& path() const { return path_; }
  void publish() const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path path_;
  int lock_ = -1;  // none in one that joined another
};

}  // namespace ascsim::sim
