// A loop that waits for a word is no race, and a read that takes whatever it finds is one.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <map>

#include "tests/sim/finding_bench.hpp"

namespace ascsim::test {
namespace {

struct PollingBench : FindingBench {
  // Block 0 stores `value` and block 1 runs `reader`. One of them starts long after the other has ended or is waiting.
  void exchange(bool writer_is_first, int32_t value, const Body& reader) {
    const auto kernel = [&] {
      if ((get_block_idx() == 0) != writer_is_first) spend_calls(2000);
      get_block_idx() == 0 ? st_dev(value, words.data(), 0) : reader();
    };
    run_vector(kernel, 2);
  }
  int32_t read(size_t index = 0) const { return ld_dev(&words[16 * index], 0); }

  std::span<int32_t> words = allocate<int32_t>(1024, "words");
};

TEST_CASE_METHOD(PollingBench, "Reads that do not wait are races, before the write or after it") {
  const std::map<std::string, Body> readers = {
      {"once", [&] { read(); }},
      {"a test that decides on work", [&] { read() != 0 ? load_slab(data) : void(); }},
      {"a fixed number of times",
       [&] {
         for (int i = 0; i < 200; ++i) read();
       }},
      {"a loop's bound",
       [&] {
         for (int i = 0; i < read(); ++i) filled_tile<Slab>();
       }},
      {"the bound of a sum",
       [&] {
         for (int i = 0; i < read() && i < 60; ++i) ld_dev(&words[16 + 16 * static_cast<size_t>(i)], 0);
       }},
      {"before a wait for another word", [&] {
         ld_dev(words.data(), 0);
         while (read(1) != 0) continue;
       }}};
  const auto which = GENERATE(range(0, 6));
  const auto& [name, reader] = *std::next(readers.begin(), which);
  const bool writer_is_first = GENERATE(true, false);
  CAPTURE(name, writer_is_first);
  words[0] = 3;
  exchange(writer_is_first, 7, reader);
  CHECK(only_finding(FindingKind::Race).severity == sim::Severity::Error);
}

TEST_CASE_METHOD(PollingBench, "A loop that counts to the word is a race, even if it does nothing else") {
  const std::vector<std::function<bool(int64_t)>> conditions = {
      [&](int64_t i) { return i < read(); },
      [&](int64_t i) { return i != read(); },
      [&](int64_t i) { return i < static_cast<uint32_t>(read()); },
      [&](int64_t i) { return i < int64_t{read()} * 100; },
      [&](int64_t i) { return i < read() / 64; },
      [&](int64_t i) { return i + 100000 < read(); },
      [&](int64_t i) { return i < read() && i < 20; },
      [&](int64_t i) { return 30 - i > read(); }};
  const size_t which = GENERATE(range<size_t>(0, 8));
  const bool writer_is_first = GENERATE(true, false);
  CAPTURE(which, writer_is_first);
  exchange(writer_is_first, 7, [&] {
    for (int64_t i = 0; conditions[which](i); ++i) continue;
  });
  CHECK(only_finding(FindingKind::Race).severity == sim::Severity::Error);
}

TEST_CASE_METHOD(PollingBench, "A retry that gives up before the write is a race") {
  const int most_tries = GENERATE(3, 100, 1500);
  const bool gives_up = GENERATE(true, false);
  CAPTURE(most_tries, gives_up);
  int tries = 0;
  const auto kernel = [&] {
    if (get_block_idx() == 1) {
      while (read() == 0 && ++tries < most_tries) continue;
      return;
    }
    while (tries < (gives_up ? most_tries : most_tries / 2)) ld_dev(&words[16], 0);
    st_dev(1, words.data(), 0);
  };
  run_vector(kernel, 2);
  REQUIRE((tries == most_tries) == gives_up);
  expect_race(gives_up);
}

TEST_CASE_METHOD(PollingBench, "Loops that wait are clean, even if their first read succeeds") {
  struct Wait {
    std::string name;
    int32_t before;
    int32_t after;
    std::function<bool()> goes_on;
  };
  int tries = 0;
  const std::vector<Wait> waits = {
      {"until it is set", 0, 1, [&] { return read() == 0; }},
      {"until it is cleared", 1, 0, [&] { return read() != 0; }},
      {"for one value", 5, 1234, [&] { return read() != 1234; }},
      {"for a count", 47, 48, [&] { return read() < 48; }},
      {"until a marker goes", 0x5a5a5a5a, 9, [&] { return read() == 0x5a5a5a5a; }},
      {"with a limit", 0, 1, [&] { return read() == 0 && ++tries < 50; }},
      {"for several words", 0, 1, [&] { return read(1) + read() + read(2) == 0; }},
      {"with work between", 0, 1, [&] { return read() == 0 && (filled_tile<Slab>(), true); }},
      {"for room that there is already", 0, 1, [&] { return 2 - read() >= 4; }},
      {"for one of three values", 0, 3, [&] { return read() != 1 && read() != 2 && read() != 3; }},
      {"for a far count, with a limit", 0, 5000, [&] { return read() < 4000 && ++tries < 50; }}};
  const Wait& wait = waits[GENERATE(range<size_t>(0, 11))];
  const bool writer_is_first = GENERATE(true, false);
  CAPTURE(wait.name, writer_is_first);
  words[0] = wait.before;
  exchange(writer_is_first, wait.after, [&] {
    while (wait.goes_on()) continue;
  });
  expect_race(false);
}

TEST_CASE_METHOD(PollingBench, "A single read is clean behind a poll that orders it") {
  const auto kernel = [&] {
    if (get_block_idx() == 0) return st_dev(7, &words[16], 0), st_dev(1, words.data(), 0);
    while (read() == 0) continue;
    words[32] = read(1);
  };
  run_vector(kernel, 2);
  expect_race(false);
  CHECK(words[32] == 7);
}

TEST_CASE_METHOD(PollingBench, "The made-up values of a rehearsal reach no memory and no output of the program") {
  auto* shared = static_cast<int32_t*>(mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  std::FILE* const printed = std::tmpfile();
  std::fflush(stdout);
  const int own_output = dup(STDOUT_FILENO);
  dup2(fileno(printed), STDOUT_FILENO);
  exchange(true, 7, [&] {
    const int32_t seen = read();
    *shared += seen;
    isa::print_from_device("%d", seen);
  });
  dup2(own_output, STDOUT_FILENO);
  CHECK(*shared == 7);
  CHECK(words[0] == 7);
  CHECK(lseek(fileno(printed), 0, SEEK_END) == 1);
}

}  // namespace
}  // namespace ascsim::test
