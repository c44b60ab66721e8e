// What Ctrl-C, kill -9, a full disk and other runs do to a run's folder.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/source_folder.hpp"
#include "tools/compiler/host_compiler.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/compiler/subprocess.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using compiler::Command;
using compiler::operator+;  // NOLINT(misc-unused-using-decls)
using Files = std::map<std::string, std::string>;

const std::string kAscsim = compiler::installation().library.parent_path().parent_path() / "bin/ascsim";

// In a process group of its own, as a shell starts it.
class Job {
 public:
  Job(Command words, const std::string& log) {
    std::vector<char*> pointers;
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    pid_ = fork();
    if (pid_ != 0) return;
    setpgid(0, 0);
    std::signal(SIGINT, SIG_DFL);
    const int output = creat(log.c_str(), 0666);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    _exit(execvp(pointers[0], pointers.data()));
  }
  ~Job() {
    if (pid_ <= 0) return;
    signal_group(SIGKILL);
    wait();
  }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  void signal_group(int signal) const { kill(-pid_, signal); }
  void signal_leader(int signal) const { kill(pid_, signal); }

  // The exit status, or minus the signal.
  int wait() {
    int status = 0;
    waitpid(std::exchange(pid_, 0), &status, 0);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
  }

  // True once it catches SIGINT, which `ascsim run` does from its launch on.
  bool is_simulating() const {
    const std::string status = compiler::read_text("/proc/" + std::to_string(pid_) + "/status");
    return (std::stoull(status.substr(status.find("SigCgt:") + 7), nullptr, 16) >> (SIGINT - 1) & 1) != 0 &&
           status.find("Name:\tascsim") != std::string::npos;
  }

  bool has_child() const { return !compiler::read_text(fmt::format("/proc/{0}/task/{0}/children", pid_)).empty(); }

  std::chrono::nanoseconds processor_time() const {
    clockid_t clock = 0;
    timespec time{};
    clock_getcpuclockid(pid_, &clock);
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }

 private:
  pid_t pid_ = 0;
};

void await(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 120s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) FAIL("it never happened");
    std::this_thread::sleep_for(200us);
  }
}

// As on a full disk, a write past that size of a file fails.
CommandResult with_room_for(size_t bytes, const std::function<CommandResult()>& run) {
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{bytes, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  CommandResult result = run();
  setrlimit(RLIMIT_FSIZE, &usual);
  return result;
}

CommandResult with_read_only(const fs::path& folder, const std::function<CommandResult()>& run) {
  fs::permissions(folder, fs::perms::owner_write, fs::perm_options::remove);
  constexpr uid_t kNobody = 65534;
  const bool has_stepped_down = geteuid() == 0 && seteuid(kNobody) == 0;  // root may write anywhere
  CommandResult result = run();
  if (has_stepped_down) REQUIRE(seteuid(0) == 0);
  fs::permissions(folder, fs::perms::owner_write, fs::perm_options::add);
  return result;
}

// Its `out` holds a complete earlier result.
struct UsedFolder : ScratchFolder {
  UsedFolder() {
    REQUIRE(command("run softmax --rows 8 --cols 64 --save --out", {out}).status == 0);
    earlier = files();
  }

  Files files() const {
    Files found;
    for (const auto& entry : fs::directory_iterator(out)) {
      if (entry.is_regular_file()) found[entry.path().filename()] = compiler::read_text(entry);
    }
    return found;
  }
  bool holds_the_earlier_result() const { return files() == earlier; }
  bool has_subfolder() const {
    return std::any_of(fs::directory_iterator(out), {}, [](const auto& entry) { return entry.is_directory(); });
  }
  Job start(const Command& words) const { return {Command{kAscsim} + words, *this / "log"}; }
  Job start_softmax(int rows) const {
    return start({"run", "softmax", "--rows", std::to_string(rows), "--cols", "64", "--save", "--out", out});
  }

  // Returns the summary.
  sim::Json check_interrupted_result() const {
    INFO(read("log"));
    CHECK(holds_the_earlier_result());
    REQUIRE(fs::exists(out + "/interrupted/summary.json"));
    sim::Json summary = sim::Json::parse(read("out/interrupted/summary.json"));
    CHECK(summary["interrupted"] == true);
    CHECK(summary["check"]["status"] == "skipped");
    CHECK(summary["findings"].empty());
    CHECK(summary["instructions"] > 0);
    const std::string trace = read("out/interrupted/trace.json");
    CHECK((sim::Json::accept(trace) && trace.find("\"op\"") != std::string::npos));
    CHECK(read("out/interrupted/report.html").find("The run was interrupted") != std::string::npos);
    CHECK_THAT(read("log"), Mentions("The run was interrupted"));
    return summary;
  }

  std::string out = *this / "out";
  Files earlier;
};

TEST_CASE_METHOD(UsedFolder, "Ctrl-C keeps the run so far beside the earlier result") {
  const Command kernel = GENERATE(Command{"fa", "--s0", "32768", "--s1", "262144", "--trace-window", ":30"},
                                  Command{source_folder() + "/kernels/softmax/softmax.pto", "--arg", "rows=7000000",
                                          "--arg", "cols=1024", "--blocks", "48", "--trace-window", ":30"});
  const std::string l2 = GENERATE("cold", "warm");  // a warm one is found by a rehearsal, in a child
  Job job = start(Command{"run"} + kernel + Command{"--timing-only", "--what-if", "--l2", l2, "--out", out});
  await([&] { return job.is_simulating(); });
  await([&, enough = job.processor_time() + 150ms] {
    return l2 == "warm" ? job.has_child() : job.processor_time() > enough;
  });
  job.signal_group(SIGINT);
  CHECK(job.wait() == -SIGINT);
  check_interrupted_result();
  CHECK_THAT(command("compare --out", {*this / "compared", out, out + "/interrupted"}).out,
             Mentions("was interrupted"));
}

constexpr std::string_view kProgram = R"(#include <acl/acl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
__global__ __aicore__ void count(__gm__ int* word, long steps, const char* ready) {
  for (long step = 0; step < steps; ++step) {
    word[1] = 1;
    if (step == 10 && ready != nullptr) fclose(fopen(ready, "w"));
  }
}
volatile sig_atomic_t was_signalled;
int main(int, char** argv) {
  const char where = argv[1][0];
  if (where == 'o') signal(SIGINT, [](int) { was_signalled = 1; });
  void* word;
  aclrtMalloc(&word, 64, ACL_MEM_MALLOC_HUGE_FIRST);
  count<<<1, nullptr, nullptr>>>((int*)word, where == 'k' ? 1L << 60 : 2, where == 'k' ? argv[2] : nullptr);
  fclose(fopen(argv[2], "w"));
  while (!was_signalled) usleep(1000);
  usleep(300000);
  count<<<1, nullptr, nullptr>>>((int*)word, 2, nullptr);
  _exit(puts("its own handler ran") + fflush(stdout));
})";

TEST_CASE_METHOD(UsedFolder, "Ctrl-C keeps a program's launches wherever it is, and leaves it its own handler") {
  // Two runs fill one cache at the same time.
  setenv("ASCSIM_CACHE", (*this / "cache").c_str(), 1);
  const std::string source = write("count.cpp", kProgram), ready = *this / "ready";
  const auto run = [&](const std::string& folder, const std::string& where, const std::string& sign) {
    return Command{"run",  source, "--l2", "cold", "--runaway-limit", "1000000000000", "--trace-window", ":30", "--out",
                   folder, "--",   where,  sign};
  };
  const auto interrupt = [&](Job job, void (Job::*send)(int) const) {
    await([&] { return fs::remove(ready); });
    (job.*send)(SIGINT);
    CHECK(job.wait() == -SIGINT);
    const size_t launches = check_interrupted_result()["launches"].size();
    fs::remove_all(out + "/interrupted");
    return launches;
  };
  {
    Job rival(Command{kAscsim} + run(*this / "rival", "host", *this / "rival ready"), *this / "rival log");
    CHECK(interrupt(start(run(out, "kernel", ready)), &Job::signal_group) == 1);
    await([&] { return fs::exists(*this / "rival ready"); });
  }
  CHECK(interrupt(start(run(out, "host", ready)), &Job::signal_group) == 1);
  CHECK(interrupt(start(run(out, "host", ready)), &Job::signal_leader) == 1);
  CHECK(interrupt(start(run(out, "own handler", ready)), &Job::signal_group) == 2);
  CHECK_THAT(read("log"), Mentions("its own handler ran"));

  // Without `ascsim exec` around it.
  fs::path program;
  for (const auto& entry : fs::recursive_directory_iterator(*this / "cache")) {
    if (entry.path().filename() == "count") program = entry;
  }
  CHECK(interrupt({{"env", "ASCSIM_OUT=" + out, program, "host", ready}, *this / "log"}, &Job::signal_group) == 1);
  unsetenv("ASCSIM_CACHE");
}

TEST_CASE_METHOD(UsedFolder, "a command that is killed under exec loses no earlier result") {
  CHECK(command("exec --out", {out, "--", "sh", "-c", "kill -9 $$"}).status == 1);
  CHECK(holds_the_earlier_result());
  CHECK_THAT(read("out/interrupted/summary.json"), Mentions("the program was killed"));
}

TEST_CASE_METHOD(UsedFolder, "ending ascsim ends all that it started") {
  const int signal = GENERATE(SIGKILL, SIGTERM, SIGHUP);
  // The grandchild ignores all that it can, in a session of its own.
  const std::string script =
      R"(setsid sh -c 'trap "" TERM HUP; echo $$ >"$0.new"; mv "$0.new" "$0"; exec sleep 1000' "$0" & wait)";
  setenv("TMPDIR", (*this / "").c_str(), 1);  // for what a killed ascsim cannot tidy away
  Job job = start({"exec", "--out", out, "--", "sh", "-c", script, *this / "pid"});
  unsetenv("TMPDIR");
  await([&] { return fs::exists(*this / "pid"); });
  job.signal_leader(signal);
  CHECK(job.wait() == -signal);
  await([&] { return kill(std::stoi(read("pid")), 0) != 0; });
  CHECK(holds_the_earlier_result());
  CHECK(fs::exists(out + "/interrupted/summary.json") == (signal != SIGKILL));
}

TEST_CASE_METHOD(UsedFolder, "kill -9 leaves the earlier result or the new one, and never parts of both") {
  const auto inode_of = [&](const std::string& name) {
    struct stat facts = {};
    stat((out + "/" + name).c_str(), &facts);
    return facts.st_ino;
  };
  {
    const Job job = start_softmax(65536);
    await([&] { return has_subfolder() || read("out/summary.json") != earlier["summary.json"]; });
  }
  CHECK((holds_the_earlier_result() ||
         std::ranges::none_of(files(), [&](const auto& file) { return file.second == earlier[file.first]; })));

  // Now just as the first file has taken its place.
  std::map<std::string, ino_t> before;
  for (const auto& [name, text] : earlier) before[name] = inode_of(name);
  const auto is_new = [&](const auto& file) { return inode_of(file.first) != file.second; };
  {
    const Job job = start_softmax(4096);
    await([&] { return std::ranges::any_of(before, is_new); });
  }
  await([&] { return std::ranges::all_of(before, is_new); });

  CHECK(start_softmax(8).wait() == 0);
  CHECK_FALSE(has_subfolder());
}

TEST_CASE_METHOD(UsedFolder, "a full disk or a read-only folder is refused and loses no earlier result") {
  const auto run = [&] { return command("run softmax --rows 16 --cols 64 --save --out", {out}); };
  SECTION("room for all but the report") {
    const CommandResult result = with_room_for(earlier["report.html"].size() / 2, run);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Mentions("cannot write '" + out + "/report.html'"));
  }
  SECTION("read-only") {
    const CommandResult result = with_read_only(out, run);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Mentions("Permission denied; choose another folder with --out"));
  }
  CHECK(holds_the_earlier_result());
  CHECK_FALSE(has_subfolder());
}

TEST_CASE_METHOD(UsedFolder, "with no room for its picture, a comparison or a sweep keeps its earlier table too") {
  std::string first, second, picture;
  SECTION("compare") {
    REQUIRE(command("run fa --s1 2048 --timing-only --out", {*this / "fa"}).status == 0);
    first = "compare " + out + " " + *this / "fa";
    // Nothing differs, so the table is smaller than the picture.
    second = "compare " + *this / "fa" + " " + *this / "fa";
    picture = "compare.svg";
  }
  SECTION("sweep") {
    // The second has the same winner, and finds all its points stored.
    first = "sweep softmax --cols 64 --rows 8,16,32";
    second = "sweep softmax --cols 64 --rows 8,16";
    picture = "sweep.svg";
  }
  REQUIRE(command(second + " --out", {*this / "roomy"}).status == 0);
  REQUIRE(command(first + " --out", {out}).status == 0);
  earlier = files();
  const CommandResult result =
      with_room_for(read("roomy/" + picture).size() - 1, [&] { return command(second + " --out", {out}); });
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Mentions("cannot write '" + out + "/" + picture + "'"));
  CHECK(holds_the_earlier_result());
}

TEST_CASE_METHOD(UsedFolder, "a compile that is stopped or cannot be written spoils neither the cache nor the result") {
  // While the file `cxx.stall` exists, this compiler leaves half an object, and waits.
  const std::string wrapper = write("cxx", "#!/bin/sh\n" + compiler::host_compiler().string() + R"( "$@" || exit
for last; do :; done
case $last in "$ASCSIM_CACHE"/*) [ ! -e "$0.stall" ] || { echo half >"$last"; mv "$0.stall" "$0.waits"; sleep 100; } ;; esac
)");
  fs::permissions(wrapper, fs::perms::owner_all);
  fs::create_directory(*this / "cache");
  setenv("ASCSIM_CACHE", (*this / "cache").c_str(), 1);
  const Command words = {"run", write("main.cpp", "int main() { return 0; }\n"), "--out", out};
  const auto run = [&] { return command("", words); };

  SECTION("by a signal") {
    const int signal = GENERATE(SIGINT, SIGKILL);
    setenv("ASCSIM_CXX", wrapper.c_str(), 1);
    write("cxx.stall", "");
    Job job = start(words);
    await([&] { return fs::exists(wrapper + ".waits"); });
    job.signal_group(signal);
    CHECK(job.wait() == -signal);
  }
  SECTION("a full disk") { CHECK(with_room_for(512, run).status == 2); }
  SECTION("a read-only cache") {
    for (const std::string& folder : {*this / "", out}) fs::permissions(folder, fs::perms::all);
    const CommandResult result = with_read_only(*this / "cache", run);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Mentions("Permission denied; name another folder in ASCSIM_CACHE"));
  }
  CHECK(holds_the_earlier_result());
  CHECK(start(words).wait() == 0);
  unsetenv("ASCSIM_CXX");
  unsetenv("ASCSIM_CACHE");
}

TEST_CASE_METHOD(UsedFolder, "of several runs on one folder, one is left whole") {
  {
    Job first = start_softmax(16), second = start_softmax(24), third = start_softmax(32);
    CHECK((first.wait() == 0 && second.wait() == 0 && third.wait() == 0));
  }
  const sim::Json summary = sim::Json::parse(read("out/summary.json"));
  Files left = files();
  REQUIRE(start_softmax(summary["params"]["rows"].get<int>()).wait() == 0);
  for (const std::string name : {"x.npy", "y.npy", "trace.json", "op_summary.csv"})
    CHECK((left[name] == read("out/" + name)));
}

}  // namespace
}  // namespace ascsim::test
