// The parts of a sweep's folder that only one process may write at a time.
#pragma once

#include <filesystem>
#include <ostream>
#include <string>

namespace ascsim::sweep {

enum class Sharing : uint8_t { Shared, Exclusive };

// Waits for other processes and threads. It holds nothing where the file cannot be made or locked, as on some cluster
// file systems.
class FileLock {
 public:
  FileLock(const std::filesystem::path& file, Sharing sharing);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  int descriptor_;
};

// DIR/winner, with the files of the winner's run. A hidden file in it tells whose run that was, and which files it
// wrote: no other is replaced or removed. Everything here throws RequestError.
class WinnerFolder {
 public:
  // Refuses something of that name that no sweep made.
  WinnerFolder(const std::filesystem::path& sweep_folder, std::ostream& messages);

  // Also false if one of the files has been changed or removed.
  bool has_stamp(const std::string& stamp) const;

  // Where a run writes the files that publish() makes the winner's.
  const std::filesystem::path& unpublished() const { return unpublished_; }
  void discard_unpublished() const;
  void publish(const std::string& stamp) const;

  void remove() const;

 private:
  void set_aside_unlisted_results() const;

  std::filesystem::path path_;
  std::filesystem::path unpublished_;
  std::ostream& messages_;
};

}  // namespace ascsim::sweep
