// Removes each flag and barrier of the built-in kernels in turn. The linker sends their calls through this file.
#include <deque>
#include <map>
#include <regex>

#include "ascsim/call.hpp"
#include "isa/executor.hpp"
#include "sim/checks/source/places.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"

namespace ascsim::test {

void real_synchronise(const isa::Sync& sync) __asm__("__real_" ASCSIM_SYNCHRONISE_SYMBOL);
void real_wait_for_events(const isa::Call& call) __asm__("__real_" ASCSIM_AWAIT_SYMBOL);
void wrapped_synchronise(const isa::Sync& sync) __asm__("__wrap_" ASCSIM_SYNCHRONISE_SYMBOL);
void wrapped_wait_for_events(const isa::Call& call) __asm__("__wrap_" ASCSIM_AWAIT_SYMBOL);

namespace {

using isa::SyncKind;
using Place = std::vector<sim::SourceLine>;

// Syncs that can only go together: a barrier, the sets and waits that pair up, or all on one signal or mutex.
struct Group {
  std::set<Place> places;
  isa::Sync example;
};

struct Surgery {
  sim::Places places;
  std::set<Place> removed;
  std::multimap<Place, isa::Sync> inserted;  // before the instruction there

  bool is_surveying = true;
  std::vector<Group> groups;
  std::map<std::tuple<int64_t, int, int, int>, std::deque<Place>> untaken;
  std::map<std::pair<bool, int>, Place> first_on_id;

  void unite(const Place& a, const Place& b, const isa::Sync& sync) {
    Group joined{{a, b}, sync};
    std::erase_if(groups, [&](Group& group) {
      if (!group.places.contains(a) && !group.places.contains(b)) return false;
      joined.places.merge(group.places);
      return true;
    });
    groups.push_back(joined);
  }

  void survey(const isa::Sync& sync, const Place& place) {
    const int64_t core = isa::core_registers.core_id;
    if (sync.kind == SyncKind::SetFlag) return untaken[{core, sync.pipe, sync.peer, sync.id}].push_back(place);
    if (sync.kind == SyncKind::Barrier) return unite(place, place, sync);
    if (sync.kind == SyncKind::WaitFlag) {
      std::deque<Place>& sets = untaken[{core, sync.peer, sync.pipe, sync.id}];
      unite(place, sets.front(), sync);
      return sets.pop_front();
    }
    unite(place, first_on_id.try_emplace({sync.kind >= SyncKind::GetBuffer, sync.id}, place).first->second, sync);
  }
};

Surgery* surgery = nullptr;

[[gnu::always_inline]] inline Place place_of(isa::Site site) {
  sim::CallStack calls;
  sim::capture_calls(isa::running_core.stack, calls);
  return surgery->places.lines(surgery->places.locate(calls, site));
}

Place place_of(const sim::Json& site) {
  Place place = {{site["file"], site["line"]}};
  for (const sim::Json& caller : site["callers"]) place.push_back({caller["file"], caller["line"]});
  return place;
}

sim::Json findings_of(const std::string& arguments) {
  const ScratchFolder folder;
  const CommandResult result = command("run " + arguments + " --timing-only --json --no-trace --out", {folder / "out"});
  return sim::Json::parse(result.out)["findings"];
}

bool has_error(const sim::Json& findings) { return !findings.empty() && findings[0]["severity"] == "error"; }

int pipe_named(const std::string& name) {
  return cce_number_of(*std::ranges::find(isa::kPipes, name, isa::cce_name_of));
}

// Puts what the fix names just before the later line.
void apply_fix(const sim::Json& race) {
  static const std::regex kFlag(R"(wait_flag\((\w+), (\w+)\).*EVENT_ID(\d) is free)"),
      kBarrier(R"(pipe_barrier\((\w+)\))");
  const auto fix = race["fix"].get<std::string>();
  const Place later = place_of(race["sites"][0]);
  const isa::Site site = isa::Site::here();
  std::smatch words;
  if (std::regex_search(fix, words, kBarrier)) {
    surgery->inserted.emplace(later,
                              isa::Sync{SyncKind::Barrier, pipe_named(words[1]), pipe_named(words[1]), 0, 0, site});
    return;
  }
  REQUIRE(std::regex_search(fix, words, kFlag));
  const int from = pipe_named(words[1]), to = pipe_named(words[2]), id = std::stoi(words[3]);
  surgery->inserted.emplace(later, isa::Sync{SyncKind::SetFlag, from, to, id, 0, site});
  surgery->inserted.emplace(later, isa::Sync{SyncKind::WaitFlag, to, from, id, 0, site});
}

void mend(const std::string& arguments, sim::Json findings) {
  for (int round = 0; has_error(findings); ++round) {
    INFO(findings[0].dump());
    REQUIRE((round < 12 && findings[0]["kind"] == "race"));
    const sim::Json mended = findings[0]["sites"];
    apply_fix(findings[0]);
    findings = findings_of(arguments);
    for (const sim::Json& left : findings) {
      CHECK_FALSE((left["kind"] == "race" && left["sites"][0] == mended[0] && left["sites"][1] == mended[1]));
    }
  }
}

TEST_CASE("Every sync of the built-in kernels is either missed when removed or reported as redundant") {
  const std::string fa = "fa --s0 256 --s1 2048 --tile-s1 128 --preload 2 --fifo 4 --sync-period 2 ";
  const std::string matmul = "matmul --m 64 --k 256 --n 96 --tile-m 32 --tile-k 32 --tile-n 32 --k-l1 128 --grid 1x1 ";
  const std::vector<std::string> runs = {
      fa,
      fa + "--chip 950",
      "fa --s0 1024 --s1 1024 --tile-s1 128 --preload 1 --fifo 2 --sync-period 1 --causal",
      matmul,
      matmul + "--no-unit-flag",
      matmul + "--no-unit-flag --chip 950 --sync mutex",
      "topk --set cores=1 --rows 24 --cols 160 --k 8",
      "conv2d --set cores=1 --batch 1 --in-channels 48 --height 12 --width 12 --out-channels 32"};
  constexpr std::array<size_t, 8> kExplained = {6, 4, 5, 0, 0, 0, 0, 0};  // by the two reasons below
  const size_t run = GENERATE(range(0, 8));
  const std::string& arguments = runs.at(run);
  Surgery state;
  surgery = &state;
  const sim::Json advice = findings_of(arguments);
  state.is_surveying = false;
  std::set<Place> redundant;
  for (const sim::Json& finding : advice) {
    REQUIRE(finding["severity"] == "advice");
    redundant.insert(place_of(finding["sites"][0]));
  }

  size_t reported = 0;
  for (const Group& group : state.groups) {
    const Place& first = *group.places.begin();
    INFO(arguments << ": " << describe(group.example) << " at " << first[0].line << ", called from "
                   << first.at(1).line);
    state.removed = group.places;
    state.inserted.clear();
    const sim::Json findings = findings_of(arguments);
    const bool was_advised = std::ranges::find_first_of(group.places, redundant) != group.places.end();
    const bool is_between_cores =
        group.example.kind == SyncKind::SignalCores || group.example.kind == SyncKind::WaitCores;
    reported += has_error(findings) ? 1 : 0;
    if (has_error(findings)) {
      CHECK((findings[0]["kind"] == "race" && !was_advised));
      // Where a signal goes in a ring of slots is for the author to say.
      if (!is_between_cores) mend(arguments, findings);
    } else if (is_between_cores) {
      // No advice is given on signals. Id 6 only keeps the cube until the end. With fewer tiles in flight than slots,
      // the returns of space (1, 3 and 5) follow from the signals of the other rings.
      CHECK((group.example.id == 6 || group.example.id % 2 == 1));
    } else if (!was_advised) {
      // A barrier before an overwrite of what the vector pipe has just read: the vendor asks for it, and so there is
      // no advice, but its own library does without, and so there is no race.
      CHECK((group.example.kind == SyncKind::Barrier && group.example.pipe == PIPE_V));
    }
  }
  CHECK(reported >= 4);
  CHECK(state.groups.size() - reported - redundant.size() == kExplained.at(run));
  surgery = nullptr;
}

}  // namespace

void wrapped_synchronise(const isa::Sync& sync) {
  if (surgery == nullptr) return real_synchronise(sync);
  const Place place = place_of(sync.site);
  if (surgery->is_surveying) surgery->survey(sync, place);
  if (!surgery->removed.contains(place)) real_synchronise(sync);
}

void wrapped_wait_for_events(const isa::Call& call) {
  if (surgery != nullptr && !surgery->inserted.empty()) {
    const auto [first, end] = surgery->inserted.equal_range(place_of(call.site));
    for (auto sync = first; sync != end; ++sync) real_synchronise(sync->second);
  }
  real_wait_for_events(call);
}

}  // namespace ascsim::test
