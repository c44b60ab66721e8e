#include "tools/sweep/sweep_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

#include "isa/errors.hpp"
#include "sim/files/output_file.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::sweep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStampFile = ".point";

}  // namespace

FolderLock::FolderLock(const fs::path& sweep_folder)
    : descriptor_(open((sweep_folder / ".lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) {
    throw RequestError(fmt::format("cannot write in '{}': {}; choose another folder with --out", sweep_folder.string(),
                                   std::strerror(errno)));
  }
  // Some cluster file systems have no locks. The stored points need none.
  while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) continue;
}

FolderLock::~FolderLock() { close(descriptor_); }

WinnerFolder::WinnerFolder(const fs::path& sweep_folder) : path_(sweep_folder / "winner") {
  std::error_code ignored;
  if (fs::exists(path_, ignored) && !fs::is_empty(path_, ignored) && !fs::exists(path_ / kStampFile, ignored)) {
    throw RequestError(fmt::format(
        "'{}' was not made by a sweep, and would be replaced; move it, or choose another --out", path_.string()));
  }
}

bool WinnerFolder::has_stamp(const std::string& stamp) const {
  return compiler::read_text(path_ / kStampFile) == stamp;
}

void WinnerFolder::set_stamp(const std::string& stamp) const { sim::write_file(path_ / kStampFile, stamp); }

// The stamp goes last, so that a sweep that is killed here still knows the folder as its own.
void WinnerFolder::remove() const {
  std::error_code ignored;
  if (fs::exists(path_ / kStampFile, ignored)) set_stamp("");
  for (const fs::directory_entry& entry : fs::directory_iterator(path_, ignored)) {
    if (entry.path().filename() != kStampFile) fs::remove_all(entry, ignored);
  }
  fs::remove_all(path_, ignored);
}

}  // namespace ascsim::sweep
