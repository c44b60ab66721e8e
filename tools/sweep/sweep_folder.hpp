// The parts of a sweep's folder that only one process may write at a time.
#pragma once

#include <filesystem>
#include <string>

namespace ascsim::sweep {

// Waits for other shards that are writing their reports. Throws RequestError.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& sweep_folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

// DIR/winner, with the files of the winner's run. A hidden stamp in it tells whose they are.
class WinnerFolder {
 public:
  // Throws RequestError if something of that name is there that no sweep made.
  explicit WinnerFolder(const std::filesystem::path& sweep_folder);

  const std::filesystem::path& path() const { return path_; }
  bool has_stamp(const std::string& stamp) const;
  void set_stamp(const std::string& stamp) const;
  void remove() const;

 private:
  std::filesystem::path path_;
};

}  // namespace ascsim::sweep
