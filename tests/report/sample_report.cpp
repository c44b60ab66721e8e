// Prints a report whose content is known exactly, for the browser tests.
//   sample_report TURNS TEXT
// In each turn of 1,000 cycles, MTE2 loads for 400 and sets a flag; the vector pipe waits for that, and adds for 600.
// TEXT stands wherever a user's text can.
#include <iostream>
#include <nlohmann/json.hpp>

#include "traces/report/report.hpp"
#include "traces/timeline.hpp"

namespace ascsim::traces {
namespace {

using Json = nlohmann::json;

constexpr models::CoreId kCore = {0, 1};
constexpr int64_t kTurnCycles = 1000;
constexpr int64_t kLoadCycles = 400;

Timeline sample_timeline(uint32_t turns, const std::string& text) {
  Timeline timeline = {.clock_mhz = 1000, .end = Cycles(turns * kTurnCycles), .note = text};
  if (turns == 0) return timeline;
  timeline.texts = {"", text, "TLOAD", "set_flag(MTE2, V)", "wait_flag(MTE2, V)", "TADD"};
  timeline.sources = {{text, {"TLOAD(a, in);  // " + text, "set_flag();", "wait_flag();", "TADD(b, a, a);"}}};
  timeline.capacity[isa::index_of(isa::Space::Ub)] = isa::Bytes(8192);
  timeline.tile_sets.push_back({{"UB byte 0: tile a", text}, {{kCore, isa::Space::Ub, true, 0, 1024}}});
  timeline.tile_sets.push_back({{"UB byte 4096: tile b", "UB byte 0: tile a"},
                                {{kCore, isa::Space::Ub, true, 4096, 6144}, {kCore, isa::Space::Ub, false, 0, 1024}}});
  timeline.tracks = {{kCore, isa::Pipe::Mte2}, {kCore, isa::Pipe::Vector}};

  const auto add = [&](size_t track, SliceKind kind, int line, Cycles begin, Cycles end) -> Slice& {
    constexpr TextId kUsersText{1};
    return timeline.tracks[track].slices.emplace_back(
        Slice{begin, end, kind, true, static_cast<TextId>(line + 1), kUsersText, line, kUsersText});
  };
  for (uint32_t turn = 0; turn < turns; ++turn) {
    const Cycles begin(turn * kTurnCycles), loaded = begin + Cycles(kLoadCycles), end = begin + Cycles(kTurnCycles);
    add(0, SliceKind::Work, 1, begin, loaded).tiles = 1;
    add(0, SliceKind::Signal, 2, loaded, loaded);
    Slice& wait = add(1, SliceKind::Wait, 3, begin, loaded);
    wait.waited = loaded - begin;
    wait.waker = SliceId{0, 2 * turn + 1};
    add(1, SliceKind::Work, 4, loaded, end).tiles = 2;
    timeline.critical.push_back({0, begin, loaded});
    timeline.critical.push_back({1, loaded, end});
  }
  return timeline;
}

std::string sample_summary(uint32_t turns, const std::string& text) {
  const Json site = {{"file", text}, {"line", 1}, {"source", text}, {"callers", Json::array()}};
  const Json finding = {{"kind", "race"}, {"severity", "warning"},        {"message", text},
                        {"fix", text},    {"sites", Json::array({site})}, {"count", 1}};
  const Json summary = {{"kernel", text},
                        {"chip", text},
                        {"params", {{text, text}}},
                        {"cycles", turns * kTurnCycles},
                        {"time_us", turns},
                        {"blocks", 1},
                        {"instructions", 4 * turns},
                        {"verdict", {{"bound", "vector"}, {"lines", Json::array({text})}}},
                        {"findings", Json::array({finding})}};
  return summary.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace
}  // namespace ascsim::traces

int main(int argc, char** argv) {
  using namespace ascsim::traces;
  if (argc < 3) {
    std::cerr << "usage: sample_report TURNS TEXT\n";
    return 2;
  }
  const auto turns = static_cast<uint32_t>(std::stoul(argv[1]));
  // It ends in a broken UTF-8 sequence, which Node cannot pass as an argument.
  const std::string text = std::string(argv[2]) + "\xe2";
  std::cout << render_report(sample_timeline(turns, text), sample_summary(turns, text));
}
