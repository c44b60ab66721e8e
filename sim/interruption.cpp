#include "sim/interruption.hpp"

#include <semaphore.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <climits>
#include <csignal>
#include <iostream>
#include <thread>

#include "models/stop_request.hpp"

namespace ascsim::sim {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

// One Ctrl-C may arrive twice, as `timeout` signals both its child and the whole group.
constexpr std::chrono::seconds kEcho(1);
constexpr std::chrono::milliseconds kNoticePeriod(100);

pid_t guarded_process = 0;
std::array<char, PATH_MAX> notice_path;
std::atomic<Clock::time_point> first_signal;
sem_t signalled;

[[noreturn]] void die() {
  std::signal(SIGINT, SIG_DFL);
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  pthread_sigmask(SIG_UNBLOCK, &interrupt, nullptr);
  raise(SIGINT);
  _exit(128 + SIGINT);  // a container's first process does not die of its own signals
}

void request_stop() {
  first_signal = Clock::now();
  if (notice_path[0] != '\0') mkdir(notice_path.data(), 0777);
  models::is_stop_requested = true;
  sem_post(&signalled);
}

void handle(int /*signal*/) {
  const int saved_errno = errno;
  const bool is_forked_child = getpid() != guarded_process;
  if (is_forked_child || (is_interrupted() && Clock::now() - first_signal.load() > kEcho)) die();
  if (!is_interrupted()) request_stop();
  errno = saved_errno;
}

bool is_handled_by(void (*handler)(int)) {
  struct sigaction current = {};
  sigaction(SIGINT, nullptr, &current);
  return current.sa_handler == handler;
}

void await_interrupt(const fs::path& notice) {
  while (!is_interrupted()) {
    if (notice.empty()) {
      sem_wait(&signalled);
    } else if (access(notice.c_str(), F_OK) == 0 && is_handled_by(handle)) {
      request_stop();
    } else {
      std::this_thread::sleep_for(kNoticePeriod);
    }
  }
}

}  // namespace

InterruptGuard::InterruptGuard(const fs::path& notice) : is_active_(is_handled_by(SIG_DFL)) {
  if (!is_active_) return;
  guarded_process = getpid();
  notice_path[notice.native().copy(notice_path.data(), notice_path.size() - 1)] = '\0';
  sem_init(&signalled, 0, 0);
  struct sigaction action = {};
  action.sa_handler = handle;
  action.sa_flags = SA_RESTART | SA_ONSTACK;
  sigaction(SIGINT, &action, nullptr);
}

InterruptGuard::~InterruptGuard() {
  if (!is_active_) return;
  std::signal(SIGINT, SIG_DFL);
  if (is_interrupted()) end_by_interrupt();
}

void InterruptGuard::watch(fs::path notice, std::function<void()> react) const {
  if (!is_active_) return;
  // The thread inherits the mask, and so takes none of the program's signals.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread([notice = std::move(notice), react = std::move(react)] {
    await_interrupt(notice);
    react();
  }).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

bool is_interrupted() { return models::is_stop_requested; }

void end_by_interrupt() {
  // Not all streams: another thread may hold standard input while it waits for a line.
  std::cout.flush();
  std::fflush(stdout);
  die();
}

void mark_as_interrupted(Json& summary) {
  summary["interrupted"] = true;
  summary["check"] = to_json({.detail = "the run was interrupted"});
  summary["verdict"]["bound"] = "interrupted";
  summary["verdict"]["lines"] =
      Json::array({"The run was interrupted: its times, trace and findings cover only the part that ran."});
}

bool is_marked_as_interrupted(const Json& summary) { return summary.contains("interrupted"); }

fs::path folder_of_result(const fs::path& folder, const Json& summary) {
  return is_marked_as_interrupted(summary) ? folder / "interrupted" : folder;
}

fs::path notice_in(const fs::path& mailbox) { return mailbox.empty() ? mailbox : mailbox / "interrupted"; }

}  // namespace ascsim::sim
