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

FolderLock::FolderLock(const fs::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ < 0) refuse_to_write(folder, errno);
  is_held_ = TEMP_FAILURE_RETRY(flock(descriptor_, LOCK_EX)) == 0;
}

FolderLock::~FolderLock() { close(descriptor_); }

void require_room(const fs::path& folder, Product product, const std::vector<std::string>& names, const Paths& inputs) {
  // The folder is not made yet, as the request may still be refused.
  std::error_code ignored;
  fs::path nearest = fs::absolute(folder);
  while (!fs::exists(nearest, ignored) && nearest.has_relative_path()) nearest = nearest.parent_path();
  if (!fs::is_directory(nearest, ignored)) refuse_to_write(folder, ENOTDIR);
  if (faccessat(AT_FDCWD, nearest.c_str(), W_OK | X_OK, AT_EACCESS) != 0) refuse_to_write(folder, errno);
  if (!fs::exists(folder, ignored)) return;
  const FolderLock lock(folder);  // or another run's files could be seen without their list
  const OwnFiles own(folder, product, inputs);
  for (const std::string& name : names) own.require_replaceable(name);
}

Staging::Staging(fs::path folder, Product product, Paths inputs)
    : folder_(std::move(folder)), product_(product), inputs_(std::move(inputs)) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) refuse_to_write(folder_, error.value());
  lock_.emplace(folder_);
  if (lock_->is_held()) remove_what_killed_runs_left(folder_);
  std::string pattern = folder_ / fmt::format("{}XXXXXX", kPrefix);
  if (mkdtemp(pattern.data()) == nullptr) refuse_to_write(folder_, errno);
  path_ = pattern;
}

Staging::~Staging() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void Staging::publish() const {
  const OwnFiles own(folder_, product_, inputs_);
  const Paths staged(fs::directory_iterator(path_), {});
  const std::vector<std::string> earlier = own.removable();
  Moves moves;
  for (const fs::path& file : staged) {
    if (std::ranges::count(earlier, file.filename().native()) == 0) own.require_replaceable(file.filename());
    moves.paths.emplace_back(file, folder_ / file.filename());
  }
  // What has no successor moves into the hidden folder, and goes with it.
  for (const std::string& name : earlier) {
    if (!fs::exists(path_ / name)) moves.paths.emplace_back(folder_ / name, path_ / name);
  }
  if (!staged.empty()) {
    own.write_list(path_);
    moves.paths.emplace_back(path_ / own.list_name(), folder_ / own.list_name());
  } else if (fs::exists(folder_ / own.list_name())) {
    moves.paths.emplace_back(folder_ / own.list_name(), path_ / own.list_name());
  }
  make_in_another_process(moves);
  if (moves.done < moves.paths.size()) refuse_to_write(moves.paths[moves.done].second, moves.error);
}

}  // namespace ascsim::sim
