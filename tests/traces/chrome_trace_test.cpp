// The trace, read back by the rules of its viewers.
#include "traces/chrome_trace.hpp"

#include <nlohmann/json.hpp>

#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using Json = nlohmann::json;

int64_t nanoseconds(const Json& microseconds) { return std::llround(microseconds.get<double>() * 1000); }

std::string track_of(const Json& event) {
  return event.at("pid").get<std::string>() + "/" + event.at("tid").get<std::string>();
}

struct Slice {
  std::string track;
  std::string name;
  int64_t begin = 0;
  int64_t end = 0;
  Json json;
};

using Samples = std::vector<std::pair<int64_t, int64_t>>;

struct Arrow {
  Slice from;
  Slice to;
};

// Reading it checks that slices nest, and that each end of an arrow follows a slice that starts at that time.
class Trace {
 public:
  Trace(const models::ChipSpec& spec, const std::function<void(Bench&)>& scenario,
        const traces::TraceChoice& choice = {}) {
    traces::Recording recording(choice);
    Bench bench(spec);
    bench.session.listen(recording);
    scenario(bench);
    traces::ChromeTrace(recording, spec.clock_mhz, [&](std::string_view part) { text += part; }).finish();
    note = recording.note(spec.clock_mhz);
    const Json json = Json::parse(text);
    for (const Json& event : json.at("traceEvents")) {
      if (event.at("ph") == "X") add_slice(event);
      if (event.at("ph") == "C")
        counters[track_of(event) + "/" + event.at("name").get<std::string>()].emplace_back(nanoseconds(event.at("ts")),
                                                                                           event.at("args").front());
      if (event.at("ph") == "s" || event.at("ph") == "t") add_arrow_end(event);
    }
  }

  std::vector<Slice> named(std::string_view name) const {
    std::vector<Slice> chosen = slices;
    std::erase_if(chosen, [&](const Slice& slice) { return slice.name != name; });
    return chosen;
  }

  std::string text;
  std::string note;
  std::map<std::string, Samples> counters;
  std::vector<Slice> slices;
  std::map<int64_t, Arrow> arrows;

 private:
  void add_slice(const Json& event) {
    const int64_t begin = nanoseconds(event.at("ts"));
    const Slice slice{track_of(event), event.at("name"), begin, begin + nanoseconds(event.at("dur")), event};
    REQUIRE(std::exchange(latest_begin_[slice.track], begin) <= begin);
    Times& open = open_ends_[slice.track];
    while (!open.empty() && open.back() <= begin) open.pop_back();
    REQUIRE((open.empty() || slice.end <= open.back()));
    open.push_back(slice.end);
    slices.push_back(slice);
  }

  void add_arrow_end(const Json& event) {
    REQUIRE(slices.back().track == track_of(event));
    REQUIRE(slices.back().begin == nanoseconds(event.at("ts")));
    const int64_t id = event.at("id");
    REQUIRE(arrows.contains(id) == (event.at("ph") == "t"));
    Slice& end = event.at("ph") == "s" ? arrows[id].from : arrows[id].to;
    REQUIRE(end.name.empty());
    end = slices.back();
  }

  std::map<std::string, int64_t> latest_begin_;
  std::map<std::string, Times> open_ends_;
};

TEST_CASE("An empty trace is valid and opens with the mark that Insight looks for") {
  const Trace trace(round_chip(), [](Bench&) {});
  CHECK(trace.slices.empty());
  CHECK(trace.text.find(R"("profilingType":"op")") < trace.text.find('['));
}

TEST_CASE("An arrow goes from its set to the slice that the wait releases") {
  const Trace trace(round_chip(), [](Bench& bench) {
    const auto data = bench.allocate<float>(Slab::Numel);
    bench.run_vector([&] {
      load_slab(data);
      hand_over(PIPE_MTE2, PIPE_V);
      double_slab();
      hand_over(PIPE_V, PIPE_MTE3);
    });
  });
  REQUIRE(trace.arrows.size() == 2);
  const auto& [from, to] = trace.arrows.begin()->second;
  CHECK(from.track == "core0.veccore0/MTE2");
  CHECK(from.json["args"]["detail"] == "PIPE:MTE2,TRIGGERPIPE:VECTOR,FLAGID:0,");
  CHECK(from.begin == 2 + 20 + 64 + 200);
  CHECK(to.name == "TADD");
  CHECK(to.json["cat"] == "op");
  CHECK(to.begin == from.begin + 10);
  CHECK(to.end == to.begin + 10 + 32 + 20);
  CHECK(trace.arrows.rbegin()->second.to.name == "RELEASED");  // MTE3 had nothing more to do
}

TEST_CASE("In a crowded run all slices nest and every arrow lands at the end of a wait") {
  const Trace trace(crowded_chip(), run_crowded_kernel);
  // In each of 4 rounds of 5 blocks, each vector core has two flags and a signal each way.
  REQUIRE(trace.arrows.size() == 5 * 4 * 2 * 4);
  for (const auto& entry : trace.arrows) {
    const Arrow& arrow = entry.second;
    CHECK(arrow.from.name.starts_with("SET_"));
    CHECK(arrow.from.begin < arrow.to.begin);
    CHECK(std::ranges::any_of(trace.slices, [&](const Slice& wait) {
      return wait.name.starts_with("WAIT_FLAG") && wait.end == arrow.to.begin && wait.track == arrow.to.track;
    }));
  }
  CHECK_FALSE(trace.named("WAIT_UNIT_FLAG").empty());
  CHECK_FALSE(trace.named("QUEUE_FULL").empty());
}

TEST_CASE("A file name stays text whatever it holds") {
  const Trace trace(round_chip(), [](Bench& bench) {
    bench.run_vector([] { pipe_barrier(PIPE_V, {"a\"b\\c\n}{\xff.cpp", 7}); });
  });
  CHECK(trace.named("BARRIER").at(0).json["args"]["code"] == "a\"b\\c\n}{\xef\xbf\xbd.cpp:7");
  CHECK(trace.text.find("}{") == std::string::npos);
}

TEST_CASE("A deadlocked run gives a valid trace whose waits reach its end") {
  const Trace trace(round_chip(), [](Bench& bench) {
    const auto data = bench.allocate<float>(Result::Numel);
    bench.run([&] { store_result<pto::STPhase::Final>(data); },
              [&] {
                load_slab(data);
                wait_flag(PIPE_MTE2, PIPE_V, 0);
                for (int i = 0; i < 40; ++i) double_slab();
              });
    bench.run_vector(double_slab);
  });
  for (const char* name : {"TSTORE", "WAIT_FLAG", "QUEUE_FULL"}) {
    CAPTURE(name);
    const Slice wait = trace.named(name).at(0);
    CHECK(wait.json["args"].contains("never_ends"));
    CHECK(wait.end == 2 + 20 + 64 + 200);  // the last thing to move is the load
  }
  CHECK(trace.named("TADD").size() == 1);
}

TEST_CASE("Free issue after a full queue is not drawn as a wait") {
  const Trace trace(round_chip({"queue.vector=2"}), [](Bench& bench) {
    bench.run_vector([] {
      for (int i = 0; i < 6; ++i) double_slab();
      spend_calls(1000);
    });
  });
  // The sixth call gets in when the fourth starts, at 2 + 10 + 3 * 32.
  REQUIRE(trace.named("QUEUE_FULL").size() == 1);
  CHECK(trace.named("QUEUE_FULL")[0].end == 108);
  CHECK(trace.named("ISSUE").back().end == 108 + 1000 * 2);
}

void add_on_cores(Bench& bench, int64_t blocks) {
  bench.run_vector(
      [] {
        for (int i = 0; i < 100; ++i) double_slab();
      },
      blocks);
}

TEST_CASE("A trace that reaches its limit is whole JSON, and says where it was cut") {
  const Trace trace(round_chip(), [](Bench& bench) { add_on_cores(bench, 1); }, {.slices = 50});
  // The 51st add passes the limit.
  CHECK(Json::parse(trace.text).at("cut_at_cycle") == 2 + 10 + 51 * 32 + 20);
  CHECK_THAT(trace.note, Mentions("ends at 1.66 us"));
}

TEST_CASE("A trace that is cut before a hang says where that is") {
  const auto hang = [](Bench& bench) {
    add_on_cores(bench, 1);
    bench.run_vector([] { wait_flag(PIPE_MTE2, PIPE_V, 0); });
  };
  CHECK_THAT(Trace(round_chip(), hang, {.slices = 50}).note,
             Mentions("never ends (--trace-cores 0 --trace-window 3: "));
}

TEST_CASE("A long run traces fewer cores, whole, and says so") {
  const Trace trace(round_chip(), [](Bench& bench) { add_on_cores(bench, 12); }, {.slices = 500});
  CHECK(trace.named("TADD").size() == 2 * 2 * 100);
  CHECK(trace.named("TADD").back().track.starts_with("core5."));
  CHECK_THAT(trace.note, Mentions("has 2 of 6 AI cores") && Mentions("--trace-cores"));
  CHECK_FALSE(Json::parse(trace.text).contains("cut_at_cycle"));
}

TEST_CASE("The cores and the time to trace can be chosen") {
  const traces::TraceChoice choice{.ai_cores = {{3}}, .begin = models::Cycles(1000), .end = models::Cycles(2000)};
  const Trace trace(
      round_chip(), [](Bench& bench) { add_on_cores(bench, 7); }, choice);
  const std::vector<Slice> adds = trace.named("TADD");
  // The n-th ends at 32 + 32 n, so the 31st to the 62nd reach into the window.
  REQUIRE(adds.size() == 32);
  CHECK(adds.front().track == "core3.veccore0/VECTOR");
  CHECK(adds.front().end == 1024);
  CHECK(trace.note ==
        "has 1 of 4 AI cores; starts at 1.00 us; ends at 2.00 us; lacks most of the critical path (--trace-cores 0 has "
        "it)");
}

TEST_CASE("Counters show the bandwidth, and how full a FIFO is") {
  const Trace trace(round_chip(), [](Bench& bench) {
    const auto data = bench.allocate<float>(Slab::Numel);
    bench.run(
        [] {
          for (int i = 0; i < 2; ++i) signal_cores(PIPE_FIX, 2, 3);
        },
        [&] {
          load_slab(data);
          for (int i = 0; i < 2; ++i) wait_flag_dev(3);
        });
  });
  // Both vector cores load 8192 bytes within the first interval of 512 ns.
  CHECK(trace.counters.at("MTE Throughput/NA/GM_TO_UB") == Samples{{1, 2 * 8192 * 1000 / 512}, {512, 0}});
  CHECK_FALSE(trace.counters.contains("MTE Throughput/NA/UB_TO_GM"));
  CHECK(trace.counters.at("core0.veccore1/NA/FIFO flag 3") == Samples{{2, 1}, {4, 2}, {102, 1}, {104, 0}});
}

}  // namespace
}  // namespace ascsim::test
