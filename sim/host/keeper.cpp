#include "sim/host/keeper.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <iterator>
#include <sstream>

#include "sim/files/output_file.hpp"
#include "sim/run/terminal_summary.hpp"

namespace ascsim::sim {
namespace {

namespace fs = std::filesystem;

constexpr int kMillisecondsBetweenLooks = 10;

// What the head sends. The answer is one byte for the status, and then the text to print.
struct Farewell {
  ProgramEnding ending;
  FileIdentity its_stderr;
};

// The name is in Linux's abstract namespace: only one process can bind it, and it vanishes with that process.
int open_socket(std::string_view name, int (*attach)(int, const sockaddr*, socklen_t)) {
  sockaddr_un address{.sun_family = AF_UNIX};
  name.copy(address.sun_path + 1, name.size());
  const int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (attach(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return descriptor;
  const int error = errno;
  close(descriptor);
  errno = error;
  return -1;
}

struct ProcessFacts {
  bool is_running = false;
  pid_t parent = 0;
  bool is_fork = false;  // it has not started a program of its own
  uint64_t start_time = 0;
};

// The fields are numbered as in the manual page proc(5).
ProcessFacts facts_of(pid_t process) {
  std::string line;
  if (!std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line, '\0')) return {};
  std::istringstream after_name(line.substr(line.rfind(')') + 1));
  const Words fields(std::istream_iterator<std::string>(after_name), {});
  const auto field = [&](size_t number) { return fields.at(number - 3); };
  constexpr uint64_t kForkedWithoutExec = 0x40;
  // One that has ended stays listed until its parent asks, which may first wait for the keeper's standard error.
  return {field(3) != "Z", std::stoi(field(4)), (std::stoull(field(9)) & kForkedWithoutExec) != 0,
          std::stoull(field(22))};
}

// A pool's workers may load ascsim after they were forked.
pid_t find_head() {
  pid_t head = getpid();
  std::error_code hidden;
  for (ProcessFacts facts = facts_of(head);
       facts.is_fork && fs::equivalent("/proc/self/exe", fmt::format("/proc/{}/exe", facts.parent), hidden);
       facts = facts_of(head)) {
    head = facts.parent;
  }
  return head;
}

class Keeper {
 public:
  Keeper(fs::path journals, EndedProgram program) : journals_(std::move(journals)), program_(std::move(program)) {}

  void serve(int listener, pid_t head, bool will_head_call) {
    while (facts_of(head).is_running || has_writers(journals_)) {
      pollfd caller{.fd = listener, .events = POLLIN};
      if (poll(&caller, 1, kMillisecondsBetweenLooks) > 0) answer(accept(listener, nullptr, nullptr), head);
      if (!will_head_call && !has_writers(journals_)) conclude_any_news();
    }
    // The head left without a word, or others went on after it.
    conclude_any_news();
    fs::remove_all(journals_);
  }

 private:
  void conclude_any_news() {
    if (size_of_journals() != concluded_size_) write_all(STDERR_FILENO, conclude().second);
  }

  void answer(int caller, pid_t head) {
    ucred who{};
    socklen_t size = sizeof who;
    Farewell farewell;
    if (getsockopt(caller, SOL_SOCKET, SO_PEERCRED, &who, &size) == 0 && who.pid == head &&
        recv(caller, &farewell, sizeof farewell, MSG_WAITALL) == sizeof farewell) {
      program_.ending = farewell.ending;
      program_.users_stderr = farewell.its_stderr;
      const auto [status, text] = conclude();
      write_all(caller, static_cast<char>(status) + text);
    }
    close(caller);
  }

  std::pair<ExitStatus, std::string> conclude() {
    concluded_size_ = size_of_journals();
    Result result;
    std::string text;
    try {
      Outcome outcome = conclude_program(program_, read_journals(journals_));
      result.failure = outcome.failure;
      for (const Outcome::Part& part : outcome.parts) text += format_findings(part.unshown, part.record.options.advice);
      publish(outcome, {});
      for (const Outcome::Part& part : outcome.parts)
        text += format_summary(result.summaries.emplace_back(part.summary));
    } catch (const std::exception& error) {
      result.failure = Failure::of(error);
    }
    if (result.failure) text += fmt::format("ascsim: {}\n", result.failure->message);
    return {result.status(), text};
  }

  uintmax_t size_of_journals() const {
    uintmax_t size = 0;
    for (const auto& journal : fs::directory_iterator(journals_)) size += journal.file_size();
    return size;
  }

  fs::path journals_;
  EndedProgram program_;
  uintmax_t concluded_size_ = 0;
};

// It must not hold the program's pipes open, run its handlers, or die with its group.
void leave_the_program(int listener) {
  setsid();
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, signal == SIGPIPE ? SIG_IGN : SIG_DFL);
  for (const fs::path& open_file : Paths(fs::directory_iterator("/proc/self/fd"), {})) {
    const int descriptor = std::stoi(open_file.filename());
    if (descriptor != STDERR_FILENO && descriptor != listener) close(descriptor);
  }
}

// As a grandchild, so that the program's own wait() does not find it.
bool run_apart(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    if (fork() == 0) work();
    _exit(0);
  }
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  return child > 0;
}

}  // namespace

KeeperLink::KeeperLink() : head_(find_head()), is_loaded_in_head_(head_ == getpid()) {
  fmt::format_to(name_.data(), "ascsim-{}-{}-{:x}", geteuid(), head_, facts_of(head_).start_time);
}

fs::path KeeperLink::start(const RunOptions& options) const {
  const auto refuse = [](int error) {
    throw RequestError(fmt::format("cannot set up the keeping of results: {}; check TMPDIR, or use `ascsim exec`",
                                   std::strerror(error)));
  };
  std::error_code error;
  const fs::path journals = fs::absolute(fs::temp_directory_path(error) / name_.data());
  if (error) refuse(error.value());
  if (mkdir(journals.c_str(), 0700) != 0 && errno != EEXIST) refuse(errno);
  if (struct stat facts = {}; lstat(journals.c_str(), &facts) != 0 || facts.st_uid != geteuid()) refuse(EPERM);
  join_writers(journals);

  const int listener = open_socket(name_.data(), bind);
  if (listener < 0 && errno == EADDRINUSE) return journals;
  const auto keep = [&]() noexcept {
    leave_the_program(listener);
    Keeper(journals, {program_invocation_short_name, options, {}, FileIdentity::of(STDERR_FILENO)})
        .serve(listener, head_, is_loaded_in_head_);
  };
  if (listener < 0 || listen(listener, 1) != 0 || !run_apart(keep)) refuse(errno);
  close(listener);
  return journals;
}

ExitStatus KeeperLink::conclude(ProgramEnding ending) const noexcept {
  const int keeper = getpid() == head_ ? open_socket(name_.data(), connect) : -1;
  if (keeper < 0) return ExitStatus::Success;
  const Farewell farewell{ending, FileIdentity::of(STDERR_FILENO)};
  send(keeper, &farewell, sizeof farewell, MSG_NOSIGNAL);
  const auto receive = [keeper](void* into, size_t size) { return TEMP_FAILURE_RETRY(read(keeper, into, size)); };
  ExitStatus status = ExitStatus::InternalFault;
  receive(&status, sizeof status);
  std::array<char, 1024> text{};
  for (ssize_t size = 0; (size = receive(text.data(), text.size())) > 0;)
    write_all(STDERR_FILENO, {text.data(), static_cast<size_t>(size)});
  close(keeper);
  return status;
}

}  // namespace ascsim::sim
