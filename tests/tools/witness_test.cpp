#include "tools/witness/witness.hpp"

#include <algorithm>

#include "sim/files/digest.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/tools/working_folder.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/compiler/subprocess.hpp"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;
using witness::Observation;

struct WitnessedShell : ScratchFolder, WorkingFolder {
  WitnessedShell() : WorkingFolder(*this / "") {}

  void run(const std::string& script, const fs::path& library = compiler::installation().witness) {
    const ScratchFolder own;
    const witness::Witness witness(library, own / "log");
    REQUIRE(compiler::run_program({"/bin/sh", "-c", script}, {.variables = witness.variables()}).is_success());
    testimony = witness.testimony("/bin/sh");
  }

  // Empty if all observations hold.
  std::string change() const {
    const auto changed = std::ranges::find_if_not(testimony.observations, &Observation::holds);
    return changed == testimony.observations.end() ? "" : changed->describe_change();
  }

  witness::Testimony testimony;
};

TEST_CASE("a digest is XXH3's of 128 bits") {
  // The well-known digest of no bytes.
  CHECK(digest_of("") == "99aa06d3014798d86001c324468d497f");
  const ScratchFolder folder;
  const std::string bytes(200'000, 'x');
  CHECK(digest_of_file(folder.write("long", bytes)) == digest_of(bytes));
  CHECK_FALSE(digest_of_file(folder / ""));
}

TEST_CASE_METHOD(WitnessedShell, "a witness sees what children read, miss and list") {
  put("data/a \"b\"\n", "1");
  put("read", "1");
  run("cat read data/* >/dev/null; cd data; ! test -e ../missed");
  testimony.observations = witness::parse_observations(witness::to_text(testimony.observations)).value();
  put("unrelated", "");
  put("read", "1");
  CHECK(change().empty());

  const std::string file = GENERATE("read", "missed", "data/new", "data/a \"b\"\n");
  put(file, "2");
  CHECK_THAT(change(), Mentions(file == "data/new" ? "data" : file));
}

TEST_CASE_METHOD(WitnessedShell, "what a process writes itself is no input of it") {
  run("mkdir own; echo 1 >>own/a; cat own/a >/dev/null; rm -r own");
  CHECK(change().empty());
  run("echo 1 >output; echo 1 >>log");
  CHECK_FALSE(testimony.reads_what_it_writes);
  run("echo 1 >output; cat output >>log");
  CHECK(testimony.reads_what_it_writes);
  put("output", "2");
  put("log", "2");
  CHECK(change().empty());

  run("test -e made || echo 1 >made");
  CHECK(change().empty());
  put("made", "2");
  CHECK(change() == "'made' has changed");

  run("read -r count <made; echo $count$count >made");
  CHECK(change() == "'made' changed while it was in use");
}

TEST_CASE_METHOD(WitnessedShell, "a child that the witness cannot follow is named, and never holds") {
  run("env -i /bin/true; true");
  CHECK(change() == "ascsim cannot see what '/bin/true' reads");
  run("! ./no-such-program 2>/dev/null");
  CHECK(change().empty());
}

TEST_CASE_METHOD(WitnessedShell, "the witness works from a folder with a space in its name") {
  fs::create_directory("my tools");
  fs::copy_file(compiler::installation().witness, "my tools/witness.so");
  run("! test -e missed", *this / "my tools/witness.so");
  CHECK(change().empty());
  put("missed", "");
  CHECK(change() == "'missed' is new");
}

TEST_CASE("a file of the system may go by its stamp, and one that was just written never does") {
  const ScratchFolder folder;
  const auto observe = [](const std::string& path) {
    return witness::observe(path, false, witness::Digests::OfSmallNewFiles);
  };
  CHECK_FALSE(observe(folder.write("new", std::string(1 << 20, 'x'))).digest.empty());
  Observation shell = witness::parse_observations(witness::to_text({observe("/bin/sh")})).value().front();
  CHECK((shell.digest.empty() && shell.holds()));
  ++shell.stamp.changed_ns;
  CHECK_FALSE(shell.holds());
}

}  // namespace
}  // namespace ascsim::test
