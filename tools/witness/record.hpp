// The log that the preloaded library writes and a Witness reads.
#pragma once

#include <sys/stat.h>

#include <compare>
#include <cstdint>

namespace ascsim::witness {

// Names the logs to write, one on each line: a witnessed process may itself witness others.
inline constexpr const char* kLogsVariable = "ASCSIM_WITNESS";

// Every change to a file changes its stamp, as no program can set the time of the last change. Zero for an absent file.
struct Stamp {
  uint64_t type = 0;  // S_IFREG, S_IFDIR, ...
  uint64_t inode = 0;
  int64_t bytes = 0;
  int64_t changed_ns = 0;

  auto operator<=>(const Stamp&) const = default;
};

inline Stamp stamp_from(const struct stat& status) {
  return {status.st_mode & S_IFMT, status.st_ino, status.st_size,
          status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

enum class Event : uint8_t {
  Look,           // asks whether the path exists, or what it is
  Read,           // opens or runs it
  List,           // reads the names in a folder
  Load,           // has it as its program or as a library, or would have if it existed
  Replace,        // makes, empties or removes it, so that what it held has no further effect
  Update,         // may write to it, and keeps what it held
  MakeTemporary,  // has made a file or folder with a name that no other process has
  Unseen,         // reads there in a way that the library cannot follow

  // These tell whether each program that was started had the library too.
  Start,
  Exec,
  ExecFailed,
  Spawn,  // the process is the child
};

// It is followed by the folder in which a relative name is sought, and then by the name.
struct Record {
  Event event;
  int32_t process;
  uint32_t folder_bytes;
  uint32_t name_bytes;
  Stamp stamp;  // just before the event
};

}  // namespace ascsim::witness
