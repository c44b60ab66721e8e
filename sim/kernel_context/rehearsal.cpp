#include "sim/kernel_context/rehearsal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <new>

#include "isa/errors.hpp"
#include "sim/kernel_context/crash_guard.hpp"
#include "sim/kernel_context/stop_request.hpp"
#include "sim/kernel_context/unshared_memory.hpp"

namespace ascsim::sim {
namespace {

int answer_pipe = -1;

[[noreturn]] void give_up() { _exit(EXIT_FAILURE); }

void hide_copy(std::chrono::microseconds limit) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const int nowhere = open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (stream != answer_pipe) dup2(nowhere, stream);
  }

  // The program's own handlers would write results or a core file.
  std::atexit(give_up);
  std::set_new_handler(give_up);
  struct sigaction action = {};
  action.sa_sigaction = [](int signal, siginfo_t* info, void* /*context*/) {
    if (!CrashGuard::opens_address(signal, *info)) give_up();
  };
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGINT, SIGTERM, SIGHUP, SIGPROF})
    sigaction(signal, &action, nullptr);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);

  if (!protect_shared_memory()) give_up();
  const itimerval timer{{}, {limit.count() / 1'000'000, limit.count() % 1'000'000}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

std::vector<std::byte> await_answer(pid_t copy, int pipe) {
  constexpr int kMillisecondsBetweenLooks = 50;
  std::vector<std::byte> answer;
  std::array<std::byte, 4096> part{};
  for (pollfd ready{pipe, POLLIN, 0};;) {
    if (is_stop_requested) kill(copy, SIGKILL);
    if (poll(&ready, 1, kMillisecondsBetweenLooks) <= 0) continue;
    const ssize_t size = read(pipe, part.data(), part.size());
    if (size <= 0) break;
    answer.insert(answer.end(), part.begin(), part.begin() + size);
  }
  int status = 0;
  while (waitpid(copy, &status, 0) < 0 && errno == EINTR) continue;
  if (status != 0) answer.clear();
  return answer;
}

struct Copy {
  pid_t process;  // 0 in the copy itself, and negative if there is none
  int pipe = -1;
  int error = 0;
};

Copy start_copy(std::chrono::microseconds limit) {
  std::array ends = {-1, -1};
  const pid_t process = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (process == 0) {
    answer_pipe = ends[1];
    hide_copy(limit);
    return {0};
  }
  const int error = errno;
  close(ends[1]);
  return {process, ends[0], error};
}

std::vector<std::byte> finish(const Copy& copy) {
  std::vector<std::byte> answer = copy.process > 0 ? await_answer(copy.process, copy.pipe) : std::vector<std::byte>();
  close(copy.pipe);
  return answer;
}

[[noreturn]] void do_in_copy(const std::function<std::string(size_t)>& job, size_t number) {
  try {
    const std::string answer = job(number);
    end_rehearsal(std::as_bytes(std::span(answer)));
  } catch (const std::exception&) {
    give_up();
  }
}

}  // namespace

std::optional<std::vector<std::byte>> begin_rehearsal(std::chrono::microseconds limit) {
  const Copy copy = start_copy(limit);
  if (copy.process == 0) return std::nullopt;
  std::vector<std::byte> answer = finish(copy);
  if (copy.process < 0) {
    throw RequestError(
        fmt::format("cannot start the process that rehearses the kernel: {}; free memory, or raise "
                    "ulimit -u or -n",
                    std::strerror(copy.error)));
  }
  return answer;
}

std::vector<std::string> rehearse_side_by_side(size_t count, size_t at_once,
                                               const std::function<std::string(size_t)>& job) {
  std::vector<Copy> copies;
  std::vector<std::string> answers;
  while (answers.size() < count) {
    while (copies.size() < std::min(count, answers.size() + at_once)) {
      const Copy copy = start_copy({});
      if (copy.process == 0) do_in_copy(job, copies.size());
      copies.push_back(copy);
    }
    const std::vector<std::byte> answer = finish(copies[answers.size()]);
    answers.emplace_back(reinterpret_cast<const char*>(answer.data()), answer.size());
  }
  return answers;
}

void end_rehearsal(std::span<const std::byte> answer) {
  while (!answer.empty()) {
    const ssize_t written = write(answer_pipe, answer.data(), answer.size());
    if (written < 0 && errno != EINTR) give_up();
    if (written > 0) answer = answer.subspan(static_cast<size_t>(written));
  }
  _exit(EXIT_SUCCESS);
}

}  // namespace ascsim::sim
