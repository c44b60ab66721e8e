#include "tests/sim/random_program.hpp"

#include <algorithm>
#include <bitset>
#include <map>

#include "tests/models/steps.hpp"

namespace ascsim::test {
namespace {

using Kind = RandomStep::Kind;

// A tile is 8 rows of 4 blocks, 16 blocks apart, so that tiles interleave.
using Strip = pto::Tile<pto::TileType::Vec, float, 8, 128, pto::BLayout::RowMajor, 8, 32>;
constexpr int kRows = 8, kWidth = 4, kPitch = 16, kUbBlocks = 320;
constexpr std::array kPipes = {PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3};

// Blocks of each core's UB, and then each core's part of global memory.
using Bytes = std::bitset<kRandomCores*(kUbBlocks + 1)>;

struct Footprint {
  Bytes read;
  Bytes written;
};

Footprint footprint_of(const RandomStep& step, int core) {
  const auto tile = [&](int first, int blocks = kRows * kWidth) {
    Bytes bytes;
    for (int i = 0; i < blocks; ++i) bytes.set(core * kUbBlocks + first + i / kWidth * kPitch + i % kWidth);
    return bytes;
  };
  const Bytes global = Bytes().set(kRandomCores * kUbBlocks + (core + step.shift) % kRandomCores);
  switch (step.kind) {
    case Kind::Load: return {global, tile(step.target)};
    case Kind::Store: return {tile(step.source), global};
    case Kind::Add: return {tile(step.source), tile(step.target)};
    case Kind::SetValue: return {{}, tile(step.target, 1)};
    default: return {};
  }
}

// Each step of each core is a node. `before` holds the nodes that are complete when it lets its pipe go on.
class Graph {
 public:
  using Nodes = std::bitset<kRandomCores * 256>;

  explicit Graph(const RandomProgram& program) : before_(program.size() * kRandomCores) {
    for (size_t index = 0; index < program.size(); ++index) {
      const RandomStep& step = program[index];
      std::array<Nodes, kRandomCores> sent;
      for (int core = 0; core < kRandomCores; ++core) sent[core] = drained(program, index, core, PIPE_MTE3);
      for (int core = 0; core < kRandomCores; ++core) {
        Nodes& known = before_[node(index, core)] = inherited(program, index, core, step.pipe);
        if (step.kind == Kind::Wait) known |= drained(program, matching_set(program, index), core, step.peer);
        for (const pipe_t pipe : kPipes) {
          if (step.kind == Kind::Barrier && (step.peer == pipe || step.peer == PIPE_ALL))
            known |= drained(program, index, core, pipe);
        }
        for (int other = 0; other < kRandomCores; ++other) {
          if (step.kind == Kind::MeetAll || (step.kind == Kind::MeetPair && other / 2 == core / 2))
            known |= sent[other];
        }
      }
    }
  }

  static size_t node(size_t index, int core) { return index * kRandomCores + core; }
  bool orders(size_t a, size_t b) const { return before_[a][b] || before_[b][a]; }

 private:
  // From the earlier steps of its own pipe, and of the scalar unit that issued it.
  Nodes inherited(const RandomProgram& program, size_t index, int core, pipe_t pipe) const {
    Nodes known;
    for (size_t i = 0; i < index; ++i) {
      if (program[i].pipe == pipe || program[i].pipe == PIPE_S) known |= before_[node(i, core)];
    }
    return known;
  }

  Nodes drained(const RandomProgram& program, size_t index, int core, pipe_t pipe) const {
    Nodes known = inherited(program, index, core, pipe);
    for (size_t i = 0; i < index; ++i) {
      if (program[i].pipe == pipe) known.set(node(i, core));
    }
    return known;
  }

  static size_t matching_set(const RandomProgram& program, size_t wait) {
    const RandomStep& step = program[wait];
    size_t index = wait;
    while (!(program[index].kind == Kind::Set && program[index].pipe == step.peer && program[index].peer == step.pipe &&
             program[index].id == step.id)) {
      --index;
    }
    return index;
  }

  std::vector<Nodes> before_;
};

}  // namespace

RandomProgram make_random_program(std::mt19937& random) {
  const auto pick = [&](size_t count) { return static_cast<int>(random() % count); };
  const auto tile = [&] { return 2 * pick(7) + 64 * pick(4); };
  const auto shift = [&] { return pick(5) == 0 ? pick(kRandomCores) : 0; };
  RandomProgram program, open_waits;
  for (int steps = 8 + pick(24); steps > 0 || !open_waits.empty(); --steps) {
    const int choice = steps > 0 ? pick(20) : 19;
    const pipe_t from = kPipes[pick(4)], to = kPipes[pick(4)];
    const RandomStep wait{Kind::Wait, to, from, pick(2)};
    const auto is_alike = [&](const RandomStep& other) {
      return other.pipe == to && other.peer == from && other.id == wait.id;
    };
    if (choice < 2) {
      program.push_back({.kind = Kind::Load, .pipe = PIPE_MTE2, .target = tile(), .shift = shift()});
    } else if (choice < 4) {
      program.push_back({.kind = Kind::Store, .pipe = PIPE_MTE3, .source = tile(), .shift = shift()});
    } else if (choice < 7) {
      const int target = tile(), source = tile();
      program.push_back({.kind = Kind::Add, .pipe = PIPE_V, .target = target, .source = source});
      // A result may lie on its source, but not across it.
      if (const Footprint bytes = footprint_of(program.back(), 0); (bytes.read & bytes.written).any())
        program.back().source = target;
    } else if (choice == 7) {
      program.push_back({.kind = Kind::SetValue, .target = tile()});
    } else if (choice == 8) {
      program.push_back({Kind::Barrier, from, from == PIPE_S ? PIPE_ALL : from});
    } else if (choice == 9) {
      program.push_back({pick(2) == 0 ? Kind::MeetPair : Kind::MeetAll});
    } else if (choice < 15 && from != to && std::ranges::none_of(open_waits, is_alike)) {
      program.push_back({Kind::Set, from, to, wait.id});
      open_waits.push_back(wait);
    } else if (!open_waits.empty()) {
      const auto chosen = open_waits.begin() + pick(open_waits.size());
      program.push_back(*chosen);
      open_waits.erase(chosen);
    }
  }
  return program;
}

void run_random_program(const RandomProgram& program, std::span<float> memory) {
  const isa::Awaited none;
  auto all = tile_at<VecTile<float, kUbBlocks / 8, 64>>();
  pto::TEXPANDS(all, 1);
  pipe_barrier(PIPE_ALL, isa::Site::here());
  for (size_t index = 0; index < program.size(); ++index) {
    const RandomStep& step = program[index];
    const isa::Site site{"random", static_cast<int>(index) + 1, true};
    auto target = tile_at<Strip>(32 * step.target), source = tile_at<Strip>(32 * step.source);
    Global<float, 8, 32> global(memory.data() + (get_block_idx() + step.shift) % kRandomCores * kFloatsPerCore);
    const auto at_site = [&](auto call) { call(none, none, none, none, none, none, none, none, site); };
    switch (step.kind) {
      case Kind::Load: at_site([&](const auto&... rest) { pto::TLOAD(target, global, rest...); }); break;
      case Kind::Store: at_site([&](const auto&... rest) { pto::TSTORE(global, source, rest...); }); break;
      case Kind::Add: at_site([&](const auto&... rest) { pto::TADDS(target, source, site.line, rest...); }); break;
      case Kind::SetValue: target.SetValue(0, -site.line, site); break;
      case Kind::Set: set_flag(step.pipe, step.peer, step.id, site); break;
      case Kind::Wait: wait_flag(step.peer, step.pipe, step.id, site); break;
      case Kind::Barrier: pipe_barrier(step.peer, site); break;
      case Kind::MeetPair: signal_cores(PIPE_MTE3, 1, 1), wait_flag_dev(1); break;
      case Kind::MeetAll: signal_cores(PIPE_MTE3, 0, 0), wait_flag_dev(0); break;
    }
  }
}

LinePairs unordered_conflicts(const RandomProgram& program, bool strict) {
  const Graph graph(program);
  std::map<size_t, Footprint> footprints;
  for (size_t node = 0; node < program.size() * kRandomCores; ++node) {
    const RandomStep& step = program[node / kRandomCores];
    if (step.kind <= Kind::SetValue) footprints[node] = footprint_of(step, static_cast<int>(node % kRandomCores));
  }
  LinePairs pairs;
  for (const auto& [a, earlier] : footprints) {
    for (const auto& [b, later] : footprints) {
      if (a >= b || graph.orders(a, b)) continue;
      const pipe_t pipe = program[a / kRandomCores].pipe;
      const bool shares_pipe = a % kRandomCores == b % kRandomCores && pipe == program[b / kRandomCores].pipe;
      if (shares_pipe && pipe == PIPE_S) continue;
      const bool overwrites =
          ((earlier.read | earlier.written) & later.written).any() && (strict || !shares_pipe || pipe != PIPE_V);
      if (overwrites || (earlier.written & later.read).any()) {
        pairs.emplace(a / kRandomCores + 1, b / kRandomCores + 1);
      }
    }
  }
  return pairs;
}

}  // namespace ascsim::test
