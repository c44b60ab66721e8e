#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <thread>

#include "tests/support/catch.hpp"
#include "tests/tools/sweep_folder.hpp"
#include "tools/calibration/csv.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/compiler/workshop.hpp"
#include "tools/sweep/plot.hpp"
#include "tools/sweep/tables.hpp"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;

const Command kNinePoints = {"fa", "--preload", "0,2,4", "--tile-s1", "128,256,512"};

std::string table_in(const CommandResult& result) { return result.out.substr(0, result.out.find("wrote")); }

std::string replaced(std::string text, const std::string& part, const std::string& other) {
  return text.replace(text.find(part), part.size(), other);
}

// Starts the command as a user's shell would, and kills it and its children once `is_time` holds.
void kill_when(Command words, const std::function<bool()>& is_time) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  posix_spawnattr_t own_group;
  posix_spawnattr_init(&own_group);
  posix_spawnattr_setflags(&own_group, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  REQUIRE(posix_spawn(&child, pointers[0], nullptr, &own_group, pointers.data(), environ) == 0);
  posix_spawnattr_destroy(&own_group);
  while (!is_time()) {
    if (waitpid(child, nullptr, WNOHANG) != 0) FAIL("the sweep ended by itself");
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  kill(-child, SIGKILL);
  waitpid(child, nullptr, 0);
}

TEST_CASE("a sweep ranks its points by the times that single runs give") {
  const SweepFolder folder;
  const CommandResult result = folder.sweep(kNinePoints);
  REQUIRE(result.status == 0);
  CHECK(folder.read("out/sweep.csv").starts_with("preload,tile_s1,time_us,status,"));
  REQUIRE(folder.column("status") == Cells(9, "ok"));
  const Cells times = folder.column("time_us"), preloads = folder.column("preload"), tiles = folder.column("tile_s1");
  CHECK(std::ranges::is_sorted(times, {}, [](const std::string& time) { return std::stod(time); }));
  for (size_t row = 0; row < times.size(); ++row)
    CHECK(std::stod(times[row]) == Approx(time_of("fa --preload " + preloads[row] + " --tile-s1 " + tiles[row])));

  CHECK(folder.column("check") == Cells{"pass"} + Cells(8, "skipped"));
  CHECK_THAT(result.out, Mentions("its values pass, and its synchronisation has no errors"));
  const auto winner = sim::Json::parse(folder.read("out/winner/summary.json"));
  CHECK(winner["params"]["tile_s1"].dump() == tiles[0]);
  CHECK(std::stod(folder.column("cube_busy_us")[0]) == Approx(winner["pipes"]["cube"]["busy_us"].get<double>()));
  CHECK(std::stod(folder.column("gm_read_bytes")[0]) > 2 * 1024 * 128 * 2);  // K and V
  CHECK_THAT(folder.read("out/sweep.svg"), Mentions("9 points: 9 ok"));
}

TEST_CASE("a sweep that is killed and resumed, or run as shards, gives the same table") {
  const SweepFolder folder;
  const std::string table = table_in(folder.sweep(kNinePoints, "whole"));
  const Command start = Command{compiler::installation().program, "sweep", "--jobs=1"} + kNinePoints;

  setenv("TMPDIR", (folder / "").c_str(), 1);  // for what the killed sweep cannot tidy away
  kill_when(start + Command{"--out", folder / "killed"}, [&] { return folder.stored("killed").size() >= 4; });
  unsetenv("TMPDIR");
  const size_t finished = folder.stored("killed").size();
  const CommandResult resumed = folder.sweep(kNinePoints, "killed");
  CHECK_THAT(resumed.err, Mentions(std::to_string(finished) + " reused, " + std::to_string(9 - finished) + " to run"));
  CHECK(table_in(resumed) == table);

  std::vector<std::future<compiler::Ending>> together;
  for (const std::string shard : {"1", "2", "3"}) {
    together.push_back(std::async(std::launch::async, compiler::run_program,
                                  start + Command{"--shard", shard + "/3", "--out", folder / "together"},
                                  compiler::Surroundings{.output_file = folder / ("log" + shard)}));
    const CommandResult apart = folder.sweep(kNinePoints + Command{"--shard", shard + "/3"}, shard);
    CHECK_THAT(apart.out, Mentions("3 ok, 6 left to other shards") && Mentions("not chosen or checked"));
  }
  for (auto& shard : together) CHECK(shard.get().is_success());
  const CommandResult merged = folder.sweep(kNinePoints + Command{"--merge", folder / "1", folder / "2", folder / "3"});
  CHECK_THAT(merged.err, Mentions("9 reused, 0 to run"));
  CHECK(table_in(merged) == table);

  for (const std::string out : {"killed", "together", "out"}) {
    for (const char* file : {"/sweep.csv", "/sweep.svg"})
      CHECK(folder.read(out + file) == folder.read(std::string("whole") + file));
  }
  const CommandResult foreign = folder.sweep(kNinePoints + Command{"--s1=512", "--merge", folder / "1"});
  CHECK(foreign.status == 2);
  CHECK_THAT(foreign.err, Mentions("belongs to this sweep"));
}

TEST_CASE("a sweep takes lists of switches, chips, figures, macros and cases") {
  const sweep::Grid grid(
      Command{"k.cpp", "-D", "A=1,2", "-DB=f(1\\,2)", "--causal", "0,1", "--set", "l2.mib=8,16", "--set=cores=2",
              "-Wl,-z,now", "--case", "64,128,512,64;128,128,512,128", "--cases", "1,2;3,4"},
      {"a,b"});
  CHECK(grid.size() == 16);
  CHECK(grid.label_at(9) == "A=2 causal=0 l2.mib=8 case=128,128,512,128");
  CHECK(grid.words_at(9, {"--json"}) == Command{"k.cpp", "-DA=2", "-DB=f(1,2)", "--causal=0", "--set=l2.mib=8",
                                                "--set=cores=2", "-Wl,-z,now", "--case=128,128,512,128",
                                                "--cases=1,2;3,4", "--json", "--", "a,b"});
  CHECK(sweep::Grid(Command{"fa", "--case", "64,128,512,64"}, {}).size() == 1);
  CHECK(sweep::Grid(Command{"fa", "--case", "case_a_1,case_b_2"}, {}).size() == 2);

  const SweepFolder folder;
  const std::string first = "128,128,512,128", second = "128,128,1024,128";
  REQUIRE(folder.sweep({"fa", "--causal=0,1", "--chip", "910b4,910b1", "--cases", first + ";" + second}).status == 0);
  CHECK((folder.column("causal")[3] == "0" && folder.column("chip")[3] == "910b4"));
  CHECK(std::stod(folder.column("time_us")[3]) ==
        Approx(time_of("fa --chip 910b4 --case " + first) + time_of("fa --chip 910b4 --case " + second)));
}

TEST_CASE("an invalid point is a row with its reason, and a bad request is refused") {
  const SweepFolder folder;
  REQUIRE(folder.sweep({"fa", "--preload", "9,2", "--timing-only"}).status == 0);
  CHECK(folder.column("status") == Cells{"ok", "invalid"});
  CHECK(folder.column("time_us")[1].empty());
  CHECK_THAT(folder.column("reason")[1], Mentions("--fifo"));
  CHECK_THAT(folder.sweep({"fa", "--preload", "9,2", "--timing-only"}).out, Mentions("values were NOT checked"));

  fs::create_directories(folder / "mine/winner/notes");
  const std::string ten = "=0,1,2,3,4,5,6,7,8,9";
  const std::vector<std::pair<std::string, std::string>> refusals = {
      {"fa --prelaod 0,2", "the nearest is '--preload'"},
      {"fb --preload 0,2", "the nearest is 'fa'"},
      {"fa --set coers=1,2", "no point is valid"},
      {"fa", "needs a kernel and a list"},
      {"fa --preload 0,,2", "empty value"},
      {"fa --preload 2,2", "'2' twice"},
      {"fa --preload 0,2 --preload 4", "given twice"},
      {"fa --set cores=1,l2.mib=2", "a --set of its own"},
      {"fa --preload 0,2 --shard 4/3", "I from 1 to N"},
      {"fa --preload 0,2 --jobs 0", "from 1 to 1024"},
      {"fa --preload 0,2 --jobs", "needs a value"},
      {"fa --preload 0,2 --json", "sweep.csv"},
      {"fa --preload 0,2 --merge " + folder / "nowhere", "holds no sweep"},
      {"fa --preload 0,2 --out " + folder.write("file", ""), "cannot write"},
      {"fa --preload 0,2 --out " + folder / "mine", "not made by a sweep"},
      {"fa -DA" + ten + " -DB" + ten + " -DC" + ten + " -DD" + ten + " -DE" + ten + " -DF=0,1", "200000 points"}};
  for (const auto& [words, message] : refusals) {
    const CommandResult result = command("sweep --out " + folder / "out" + " " + words);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Mentions(message));
  }
}

TEST_CASE("a damaged or newer stored point stops a sweep with the cause") {
  const SweepFolder folder;
  const Command words = {"fa", "--preload", "0,2", "--timing-only"};
  REQUIRE(folder.sweep(words).status == 0);
  const fs::path file = folder.stored().at(0);
  const std::string good = compiler::read_text(file);
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {good.substr(0, good.size() / 2), "is damaged"},
           {"[]", "is damaged"},
           {replaced(good, "\"time_us\": ", "\"time_us\": 1"), "checksum"},
           {replaced(good, "\"format\": 2", "\"format\": 3"), "newer format 3"}}) {
    compiler::write_text(file, text);
    const CommandResult result = folder.sweep(words);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Mentions(cause) && Mentions(file.string()));
  }
  fs::remove(file);
  CHECK_THAT(folder.sweep(words).err, Mentions("1 reused, 1 to run"));
}

TEST_CASE("a sweep does not reuse the points of another ascsim") {
  const SweepFolder folder;
  const fs::path prefix = compiler::installation().program.parent_path().parent_path();
  fs::create_directory(folder / "bin");
  fs::copy_file(compiler::installation().program, folder / "bin/ascsim");
  for (const char* part : {"lib", "include", "share"}) fs::create_directory_symlink(prefix / part, folder / part);
  const Command words = {"fa", "--preload", "0,2", "--timing-only"};
  const auto points_after_the_copy_ran = [&] {
    const Command start = {folder / "bin/ascsim", "sweep", "--out", folder / "out"};
    REQUIRE(compiler::run_program(start + words, {.output_file = folder / "log"}).is_success());
    return folder.stored().size();
  };
  REQUIRE(folder.sweep(words).status == 0);
  CHECK(points_after_the_copy_ran() == 2);
  std::ofstream(folder / "bin/ascsim", std::ios::app) << "another build";
  CHECK(points_after_the_copy_ran() == 4);
  CHECK_THAT(folder.read("log"), Mentions("2 stored points are run again: made by another build of ascsim"));
}

// Doubles its input ROUNDS times. One round is too few, and two have a race.
constexpr std::string_view kDoubling = R"(#include <acl/acl.h>
#include <pto/pto-inst.hpp>
using namespace pto;
__global__ AICORE void twice(__gm__ float* x, int rounds, char mode) {
  GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>> view(x);
  Tile<TileType::Vec, float, 1, 64> a;
  TASSIGN(a, 0);
  TLOAD(a, view);
  if (rounds != 2) pipe_barrier(PIPE_ALL);
  if (mode == 'r') {
    if (a.GetValue(0) == 0) return;
    pipe_barrier(PIPE_ALL);
  }
  for (int i = 0; i < rounds; ++i) {
    TADD(a, a, a);
    pipe_barrier(PIPE_ALL);
  }
  TSTORE(view, a);
}
int main(int, char** argv) {
  aclInit(nullptr);
  aclrtSetDevice(0);
  void* x;
  aclrtMalloc(&x, 256, ACL_MEM_MALLOC_HUGE_FIRST);
  for (int launch = 0; launch < (argv[1][0] == 'l' ? 2 : 1); ++launch) {
    float values[64] = {1};
    aclrtMemcpy(x, 256, values, 256, ACL_MEMCPY_HOST_TO_DEVICE);
    twice<<<1, nullptr, nullptr>>>((float*)x, ROUNDS, argv[1][0]);
    aclrtSynchronizeStream(nullptr);
    aclrtMemcpy(values, 256, x, 256, ACL_MEMCPY_DEVICE_TO_HOST);
    if (values[0] < 4) return 1;
  }
}
)";

TEST_CASE("a sweep of a user's kernel passes over wrong and racy points, and computes values where it must") {
  const SweepFolder folder;
  setenv("ASCSIM_CACHE", (folder / "cache").c_str(), 1);
  const std::string source = folder.write("twice.cpp", kDoubling);

  const CommandResult result = folder.sweep({source, "-DROUNDS=1,2,3,@", "--", "plain"});
  REQUIRE(result.status == 0);
  CHECK(folder.column("ROUNDS") == Cells{"3", "1", "2", "'@"});
  CHECK(folder.column("status") == Cells{"ok", "failed", "failed", "invalid"});
  const Cells reasons = folder.column("reason");
  CHECK_THAT(reasons[1], Mentions("values failed"));
  CHECK_THAT(reasons[2], Mentions("race") && Mentions("twice.cpp:"));
  CHECK_THAT(reasons[3], Mentions("error:"));
  CHECK_THAT(result.err, Mentions("ROUNDS=1 led with"));
  CHECK(folder.sweep({source, "-DROUNDS=1,2", "--", "plain"}).status == 1);
  CHECK_FALSE(fs::exists(folder / "out/winner"));

  const CommandResult unchecked = folder.sweep({source, "-DROUNDS=2,3", "--save", "--", "plain"});
  CHECK((unchecked.status == 2 && folder.column("status") == Cells{"ok", "failed"}));
  CHECK_THAT(unchecked.err, Mentions("cannot be checked: --save"));

  // A launch computes by itself what its scalar code reads.
  REQUIRE(folder.sweep({source, "-DROUNDS=3", "--l2", "cold,warm", "--", "reads"}).status == 0);
  CHECK(folder.column("check") == Cells{"pass", "skipped"});
  // The second launch follows only a correct first.
  REQUIRE(folder.sweep({source, "-DROUNDS=3", "--l2", "cold,warm", "--", "launches twice"}).status == 0);
  CHECK(folder.column("check") == Cells(2, "pass"));
  CHECK(folder.column("blocks") == Cells(2, "2"));
  unsetenv("ASCSIM_CACHE");
}

TEST_CASE("users' text stays text in a sweep's table and plot") {
  const sweep::Grid grid(Command{"<k>.cpp", "-Dstatus==1+1,\"<b>\\,&"}, {});
  const sweep::Ranking ranking = {{0, {.time_us = 1}}, {1, {sweep::Status::Invalid, "<script>\x1b"}}};
  const auto rows = calibration::parse_csv(sweep::format_csv(grid, ranking)).rows;
  CHECK(Cells{rows[0].cells[0], rows[1].cells[0], rows[2].cells[0]} == Cells{"option_status", "'=1+1", "\"<b>,&"});
  CHECK_THAT(sweep::draw_plot(grid, ranking),
             Mentions("&lt;b&gt;,&amp;") && !Mentions("<script>") && !Mentions("<k>") && !Mentions("\x1b"));
  CHECK_THAT(sweep::format_table(grid, ranking), !Mentions("\x1b"));
}

TEST_CASE("a sweep shows a progress bar only on a terminal") {
  const ScratchFolder folder;
  for (const bool is_terminal : {false, true}) {
    std::ostringstream out, err;
    cli::run_command_line(
        {"sweep", "fa", "--preload", "0,2", "--timing-only", "--out", folder / std::to_string(is_terminal)},
        {out, err, is_terminal});
    CHECK((err.str().find("1 of 2 points") != std::string::npos) == is_terminal);
  }
}

}  // namespace
}  // namespace ascsim::test
