// The checks against a brute-force order, on seeded random programs.
#include "tests/sim/random_program.hpp"

#include <bitset>
#include <numeric>
#include <regex>

#include "sim/checks/races/region_table.hpp"
#include "tests/sim/finding_bench.hpp"

namespace ascsim::test {
namespace {

using Kind = RandomStep::Kind;

struct Outcome {
  std::vector<sim::Finding> findings;
  std::vector<float> memory;
};

// The brute force knows no distance at which the vector pipe is safe.
Outcome run(const RandomProgram& program, std::optional<uint64_t> jitter = {}) {
  static const models::ChipSpec kChip = round_chip({"cores=2", "vector.safe_repeats=1000000"});
  FindingBench bench(kChip, {.jitter = jitter});
  const auto memory = bench.allocate<float>(kRandomCores * kFloatsPerCore);
  std::iota(memory.begin(), memory.end(), 0.0F);
  bench.run_vector([&] { run_random_program(program, memory); }, kRandomCores);
  return {bench.session.record().findings, {memory.begin(), memory.end()}};
}

pipe_t pipe_named(const std::string& name) {
  return name == "PIPE_S" ? PIPE_S : name == "PIPE_V" ? PIPE_V : name == "PIPE_MTE2" ? PIPE_MTE2 : PIPE_MTE3;
}

// Does what the fix says, just before the later line.
void apply_fix(RandomProgram& program, const sim::Finding& race) {
  static const std::regex kFlag(R"(wait_flag\((\w+), (\w+)\))"), kBarrier(R"(pipe_barrier\((\w+)\))");
  const auto before = program.begin() + std::max(race.sites[0].line, race.sites[1].line) - 1;
  if (std::smatch words; std::regex_search(race.fix, words, kFlag)) {
    const pipe_t from = pipe_named(words[1]), to = pipe_named(words[2]);
    program.insert(before, {{Kind::Set, from, to, 7}, {Kind::Wait, to, from, 7}});
  } else if (std::regex_search(race.fix, words, kBarrier)) {
    program.insert(before, {Kind::Barrier, pipe_named(words[1]), pipe_named(words[1])});
  } else {
    REQUIRE_THAT(race.fix, Mentions("SYNCALL"));
    program.insert(before, {{Kind::Barrier, PIPE_S, PIPE_ALL}, {Kind::MeetAll}});
  }
}

RandomProgram mended(RandomProgram program) {
  // Each pair of lines can race within a core and between cores.
  for (size_t fixes = 2 * unordered_conflicts(program).size();; --fixes) {
    const std::vector<sim::Finding> findings = run(program).findings;
    if (findings.empty() || findings[0].severity == sim::Severity::Advice) return program;
    REQUIRE(findings[0].kind == FindingKind::Race);
    REQUIRE(fixes > 0);
    apply_fix(program, findings[0]);
  }
}

TEST_CASE("The race check names exactly the lines that a brute-force order finds") {
  std::mt19937 random(1);
  int racy = 0;
  constexpr int kPrograms = 400;
  for (int number = 0; number < kPrograms; ++number) {
    CAPTURE(number);
    const RandomProgram program = make_random_program(random);
    const LinePairs pairs = unordered_conflicts(program);
    std::set<int> expected, reported;
    for (const auto& [first, second] : pairs) expected.insert({first, second});
    for (const sim::Finding& finding :
         run(program, number % 2 == 0 ? std::optional<uint64_t>(number) : std::nullopt).findings) {
      if (finding.kind != FindingKind::Race) continue;
      const std::vector<int> lines = lines_of(finding);
      CHECK(pairs.contains(std::minmax(lines[0], lines[1])));
      reported.insert(lines.begin(), lines.end());
    }
    REQUIRE(reported == expected);
    racy += pairs.empty() ? 0 : 1;
  }
  CHECK((racy > kPrograms / 4 && racy < kPrograms - 20));
}

TEST_CASE("Jitter changes the values of racy programs and never of programs that were mended as advised") {
  std::mt19937 random(2);
  int changed = 0;
  for (int number = 0; number < 40; ++number) {
    CAPTURE(number);
    const RandomProgram racy = make_random_program(random), sound = mended(racy);
    REQUIRE(unordered_conflicts(sound).empty());
    const std::vector<float> values = run(sound).memory, racy_values = run(racy).memory;
    for (const uint64_t seed : {1, 2, 3}) {
      REQUIRE(run(sound, seed).memory == values);
      changed += run(racy, seed).memory != racy_values ? 1 : 0;
    }
  }
  CHECK(changed > 10);
}

TEST_CASE("A sync is called redundant exactly when the brute-force order can do without it") {
  std::mt19937 random(3);
  int redundant = 0, needed = 0;
  for (int number = 0; number < 40; ++number) {
    RandomProgram program = make_random_program(random);
    // What passes from one AI core to another counts as needed, so that is left out.
    std::erase_if(program, [](const RandomStep& step) { return step.kind == Kind::MeetAll; });
    for (RandomStep& step : program) step.shift = 0;
    program = mended(program);
    std::set<int> advised;
    for (const sim::Finding& finding : run(program).findings) {
      if (finding.fix.starts_with("remove")) advised.insert(finding.sites[0].line);
    }
    const LinePairs tolerated = unordered_conflicts(program, true);
    for (size_t index = 0; index < program.size(); ++index) {
      if (program[index].kind != Kind::Wait && program[index].kind != Kind::Barrier) continue;
      RandomProgram without = program;
      without[index] = {Kind::Set, program[index].pipe, PIPE_ALL};  // which orders nothing
      const bool is_redundant = unordered_conflicts(without, true) == tolerated;
      CAPTURE(number, index);
      REQUIRE(advised.contains(static_cast<int>(index) + 1) == is_redundant);
      ++(is_redundant ? redundant : needed);
    }
  }
  CHECK((redundant > 40 && needed > 40));
}

TEST_CASE("Two strided regions overlap exactly when they share a byte and their table knows it") {
  std::mt19937 random(4);
  const auto pick = [&](int64_t count) { return static_cast<int64_t>(random() % count); };
  const auto make = [&] {
    isa::Region region{.base = 1000 + pick(120), .burst = 1 + pick(6)};
    for (int level = 0; level < 3; ++level)
      region.repetitions[level] = {1 + pick(4), 8 * (pick(12) - 3) + (pick(4) == 0 ? pick(8) : 0)};
    return region;
  };
  const auto bytes_of = [](const isa::Region& region) {
    std::bitset<2048> bytes;
    region.for_each_burst([&](int64_t address) {
      for (int64_t i = 0; i < region.burst; ++i) bytes.set(address + i);
    });
    return bytes;
  };
  sim::RegionTable table;
  std::map<const sim::TouchedRegion*, std::bitset<2048>> entries;
  for (int i = 0; i < 400; ++i) {
    isa::Region tile{.base = pick(700), .burst = 1 + pick(9), .repetitions = {{{1 + pick(6), 64 << pick(2)}}}};
    if (i % 4 == 0) tile = make();
    entries.emplace(&table.entry(tile, sim::Use::Write), bytes_of(tile));
  }
  for (const auto& [entry, bytes] : entries) {
    const auto shares = [&, &own = bytes](const auto& other) { return (own & other.second).any(); };
    REQUIRE(std::ssize(entry->rivals) == std::ranges::count_if(entries, shares));
  }

  int wrong = 0, sharing = 0;
  for (int i = 0; i < 20000; ++i) {
    const isa::Region a = make(), b = make();
    const bool share = (bytes_of(a) & bytes_of(b)).any();
    wrong += a.overlaps(b) != share ? 1 : 0;
    sharing += share ? 1 : 0;
  }
  CHECK(wrong == 0);
  CHECK((sharing > 5000 && sharing < 15000));
}

}  // namespace
}  // namespace ascsim::test
