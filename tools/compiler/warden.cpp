// The parent may have had threads, so nothing here allocates.
#include "tools/compiler/warden.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <string_view>

namespace ascsim::compiler {
namespace {

// What a command has for its last words, once it is told to end.
constexpr unsigned kSecondsOfGrace = 2;
constexpr int kLooksPerSecond = 100;

void say(std::string_view line) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line.data(), line.size());
}

// The warden adopts the orphans of the whole command, so in time every descendant becomes its child.
void signal_children(int signal) {
  std::array<char, 4096> list{};
  const int file = open("/proc/thread-self/children", O_RDONLY);
  const bool has_list = read(file, list.data(), list.size() - 1) > 0;
  close(file);
  // A number that the buffer has cut short lacks the space after it.
  for (char* next = list.data(); has_list;) {
    const long child = std::strtol(next, &next, 10);
    if (child <= 0 || *next != ' ') break;
    kill(static_cast<pid_t>(child), signal);
  }
}

[[noreturn]] void end_as(int status) {
  if (WIFEXITED(status)) _exit(WEXITSTATUS(status));
  prctl(PR_SET_DUMPABLE, 0);  // a core file would replace the program's
  std::signal(WTERMSIG(status), SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, WTERMSIG(status));
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  raise(WTERMSIG(status));
  _exit(128 + WTERMSIG(status));
}

class Warden {
 public:
  Warden(pid_t parent, pid_t command, const std::function<bool()>& is_awaited)
      : parent_(parent), command_(command), is_awaited_(is_awaited) {}

  [[noreturn]] void watch(const sigset_t& signals) {
    while (true) {
      const bool has_children = reap();
      if (status_ && (!has_children || (stop_signal_ == 0 && !waits_for_orphans()))) end_as(*status_);
      if (getppid() != parent_) stop_signal_ = SIGKILL;
      if (stop_signal_ == SIGKILL) {
        if (!status_) kill(command_, SIGKILL);
        signal_children(SIGKILL);
      } else if (status_ && stop_signal_ != 0 && !has_told_orphans_) {
        has_told_orphans_ = true;
        signal_children(stop_signal_);
        alarm(kSecondsOfGrace);
      }
      constexpr timespec kBetweenLooks{.tv_nsec = 1'000'000'000 / kLooksPerSecond};
      siginfo_t origin{};
      take(sigtimedwait(&signals, &origin, status_ || stop_signal_ == SIGKILL ? &kBetweenLooks : nullptr), origin);
    }
  }

 private:
  // A server that the command leaves running is the user's own affair, but a child that simulates is part of the run.
  bool waits_for_orphans() {
    const bool is_awaited = is_awaited_();
    if (is_awaited) idle_looks_ = 0;
    if (is_awaited && ++busy_looks_ == kLooksPerSecond)
      say("ascsim: the command has ended; waiting for its processes that use ascsim, or for Ctrl-C\n");
    if (++idle_looks_ < kLooksPerSecond) return true;
    say("ascsim: the command has left processes running; they can simulate nothing from now on\n");
    return false;
  }

  // Returns whether any child is left.
  bool reap() {
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
      if (ended == command_) status_ = status;
    }
    return ended == 0;
  }

  void take(int signal, const siginfo_t& origin) {
    if (signal == SIGALRM && stop_signal_ != 0) stop_signal_ = SIGKILL;
    if ((signal != SIGINT && signal != SIGTERM && signal != SIGHUP) || stop_signal_ == SIGKILL) return;
    // `pkill ascsim` signals both, and the parent's SIGTERM may then merge with that one.
    const bool is_parents = origin.si_pid == parent_ || (signal == SIGTERM && stop_signal_ == 0);
    if (is_parents && !status_) kill(command_, signal);
    if (is_parents || origin.si_code == SI_KERNEL) stop_signal_ = signal;
    // A program may take its time over Ctrl-C, as the user can press it again.
    if (is_parents && signal != SIGINT) alarm(kSecondsOfGrace);
  }

  pid_t parent_;
  pid_t command_;
  const std::function<bool()>& is_awaited_;
  int busy_looks_ = 0;
  int idle_looks_ = 0;
  std::optional<int> status_;
  int stop_signal_ = 0;
  bool has_told_orphans_ = false;
};

}  // namespace

pid_t stay_behind_as_warden(pid_t parent, const std::function<bool()>& is_awaited) {
  sigset_t taken, before;
  sigfillset(&taken);
  sigdelset(&taken, SIGTSTP);
  sigprocmask(SIG_SETMASK, &taken, &before);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGCHLD);  // any signal wakes it to look
  const pid_t warden = getpid(), command = fork();
  if (command < 0) _exit(127);
  if (command == 0) {
    sigprocmask(SIG_SETMASK, &before, nullptr);
    return warden;
  }
  // Whoever waits for the end of a pipe must not wait for the warden.
  for (int descriptor = 0; descriptor < FD_SETSIZE; ++descriptor) {
    if (descriptor != STDERR_FILENO) close(descriptor);
  }
  Warden(parent, command, is_awaited).watch(taken);
}

}  // namespace ascsim::compiler
