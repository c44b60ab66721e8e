#include "sim/files/staging.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <vector>

#include "isa/errors.hpp"

namespace ascsim::sim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = ".ascsim-unfinished-";

thread_local const Staging* outermost = nullptr;

void remove_what_killed_runs_left(const fs::path& folder) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().filename().string().starts_with(kPrefix)) fs::remove_all(entry.path(), ignored);
  }
}

struct Moves {
  std::vector<std::pair<fs::path, fs::path>> paths;
  size_t done = 0;
  int error = 0;

  void make() {
    while (done < paths.size() && rename(paths[done].first.c_str(), paths[done].second.c_str()) == 0) ++done;
    error = errno;
  }
};

// No system call renames several files. So a short-lived process does it, in a session of its own, which a signal to
// this one or to its group does not reach. It shares our memory, and this thread waits until it has ended.
void make_in_another_process(Moves& moves) {
  const auto make = [](void* shared) {
    setsid();
    static_cast<Moves*>(shared)->make();
    return 0;
  };
  std::vector<std::byte> stack(1 << 16);
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t child = clone(make, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK, &moves);
  if (child > 0) waitpid(child, nullptr, __WALL);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (child < 0) moves.make();
}

}  // namespace

void refuse_to_write(const fs::path& path, int error) {
  const bool is_staged = path.parent_path().filename().string().starts_with(kPrefix);
  const fs::path meant = is_staged ? path.parent_path().parent_path() / path.filename() : path;
  throw RequestError(
      fmt::format("cannot write '{}': {}; choose another folder with --out", meant.string(), std::strerror(error)));
}

Staging::Staging(fs::path folder) : folder_(std::move(folder)) {
  if (outermost != nullptr && outermost->folder_ == folder_) {
    path_ = outermost->path_;
    return;
  }
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) refuse_to_write(folder_, error.value());
  lock_ = open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock_ < 0) refuse_to_write(folder_, errno);
  int refused = 0;
  while ((refused = flock(lock_, LOCK_EX)) != 0 && errno == EINTR) continue;
  if (refused == 0) remove_what_killed_runs_left(folder_);  // not every file system has locks

  std::string pattern = folder_ / fmt::format("{}XXXXXX", kPrefix);
  if (mkdtemp(pattern.data()) == nullptr) {
    const int reason = errno;
    close(lock_);
    refuse_to_write(folder_, reason);
  }
  path_ = pattern;
  if (outermost == nullptr) outermost = this;
}

Staging::~Staging() {
  if (lock_ < 0) return;
  if (outermost == this) outermost = nullptr;
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  close(lock_);
}

void Staging::publish() const {
  Moves moves;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(path_, error)) {
    const fs::path target = folder_ / entry.path().filename();
    if (std::error_code absent; fs::is_directory(fs::symlink_status(target, absent))) refuse_to_write(target, EISDIR);
    moves.paths.emplace_back(entry.path(), target);
  }
  if (error) refuse_to_write(folder_, error.value());
  make_in_another_process(moves);
  if (moves.done < moves.paths.size()) refuse_to_write(moves.paths[moves.done].second, moves.error);
}

}  // namespace ascsim::sim
