// Files that take their places in a folder all together, or not at all. Everything here throws RequestError.
#pragma once

#include <filesystem>
#include <optional>

#include "sim/files/own_files.hpp"

namespace ascsim::sim {

// A staged file is named by the path that it was meant to have.
[[noreturn]] void refuse_to_write(const std::filesystem::path& path, int error);

// Waits for the other processes that hold one.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  // Not every file system has locks.
  bool is_held() const { return is_held_; }

 private:
  int descriptor_;
  bool is_held_ = false;
};

// Refuses now, before a long run, what a Staging would refuse after it.
void require_room(const std::filesystem::path& folder, Product product, const std::vector<std::string>& names,
                  const Paths& inputs = {});

// Holds the folder against other runs while it lives.
class Staging {
 public:
  // The inputs are never replaced or removed.
  Staging(std::filesystem::path folder, Product product, Paths inputs = {});
  ~Staging();
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  const std::filesystem::path& folder() const { return folder_; }
  // Where to write the files.
  const std::filesystem::path& path() const { return path_; }
  // The product's earlier files go, also those that have no successor. With nothing staged, that is all.
  void publish() const;

 private:
  std::filesystem::path folder_;
  Product product_;
  Paths inputs_;
  std::filesystem::path path_;
  std::optional<FolderLock> lock_;
};

}  // namespace ascsim::sim
