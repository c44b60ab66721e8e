// Placement by lifetime and inserted flags, through the calls that auto mode and `.pto` text make.
#include "ascsim/automatic.hpp"

#include "tests/models/steps.hpp"
#include "tests/sim/random_program.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/summary.hpp"

namespace ascsim::test {
namespace {

using isa::Space;
using isa::SyncKind;
using Addresses = std::set<int64_t>;

template <typename Tile>
class Placed : public Tile {
 public:
  explicit Placed(int line)
      : stand_in_(isa::new_tile(isa::space_of(Tile::Loc), isa::bytes_of<Tile>(), {"k.cpp", line})) {
    isa::aim<Tile>(*this, stand_in_);
  }
  ~Placed() { isa::release_tile(stand_in_); }
  Placed(const Placed&) = delete;
  Placed& operator=(const Placed&) = delete;

 private:
  uint32_t stand_in_;
};

using Large = VecTile<float, 128, 128>;  // 64 KiB, so two fit in UB beside its hidden scratch

Addresses addresses_of(Bench& bench, int line) {
  for (const auto& [tile, addresses] : bench.session.record().automatic.addresses) {
    if (tile.declared.line == line) return addresses;
  }
  return {};
}

std::vector<std::string> inserted(Bench& bench) {
  std::vector<std::string> syncs;
  const sim::Json summary = summary_json_of(bench.session);
  for (const sim::Json& sync : summary["automatic"]["inserted"]) syncs.push_back(sync["sync"]);
  std::ranges::sort(syncs);
  return syncs;
}

TEST_CASE("Inserted flags give the time of those written by hand") {
  Bench bench(round_chip(), Values::Computed, {});
  const auto data = bench.allocate<float>(Slab::Numel);
  std::ranges::fill(data, 3);
  bench.run_vector([&] {
    isa::insert_flags();
    load_slab(data);
    double_slab();
    store_slab(data);
  });
  CHECK(all_equal(data, 6));
  CHECK(last_launch_cycles(bench) == 2 + 284 + 10 + 62 + 10 + 358);
  // The store overwrites what the load read, but the two flags imply that order.
  CHECK(inserted(bench) ==
        std::vector<std::string>{"set_flag/wait_flag(PIPE_MTE2, PIPE_V)", "set_flag/wait_flag(PIPE_V, PIPE_MTE3)"});
  CHECK(bench.session.record().findings.empty());
}

TEST_CASE("A flag is set straight after its instruction, so later work on that pipe overlaps") {
  Bench bench(round_chip(), Values::Skipped);
  const auto data = bench.allocate<float>(Slab::Numel);
  bench.run_vector([&] {
    isa::insert_flags();
    Global<float, 32, 64> global(data.data());
    for (uint32_t i = 0; i < 12; ++i) {
      auto slab = tile_at<Slab>(i * 8192);
      pto::TLOAD(slab, global);
    }
    for (uint32_t i = 0; i < 12; ++i) {
      auto slab = tile_at<Slab>(i * 8192);
      pto::TADD(slab, slab, slab);
    }
  });
  // There are more flags than ids, and still each add follows its own load.
  const Times loaded = ends(bench.named("TLOAD")), added = starts(bench.named("TADD"));
  for (size_t i = 0; i < 8; ++i) CHECK(added[i] == loaded[i] + 10);
  CHECK(bench.syncs(SyncKind::SetFlag).size() == 12);
  CHECK(bench.session.faults().empty());
}

TEST_CASE("Short vector instructions get a barrier on A2/A3 alone, and the unit flag needs no flag") {
  const std::string name = GENERATE("910b1", "950");
  Bench bench(chip(name), Values::Skipped, {});
  const auto out = bench.allocate<float>(Result::Numel);
  bench.run_vector([] {
    isa::insert_flags();
    auto row = tile_at<VecTile<float, 1, 64>>();
    for (int i = 0; i < 2; ++i) pto::TADD(row, row, row);
  });
  CHECK(bench.syncs(SyncKind::Barrier).size() == (name == "950" ? 0 : 1));
  if (name == "950") return;
  bench.run_cube([&] {
    isa::insert_flags();
    for (int i = 0; i < 2; ++i) {
      multiply<pto::AccPhase::Final>();
      store_result<pto::STPhase::Final>(out);
    }
  });
  CHECK(bench.syncs(SyncKind::SetFlag).empty());
  CHECK_FALSE(bench.session.has_errors());
}

TEST_CASE("A variable keeps its address in a loop, and others get room of their own") {
  Bench bench(round_chip());
  bench.run_vector([] {
    for (int pass = 0; pass < 3; ++pass) {
      for (const int line : {1, 2}) {
        Placed<Slab> slab(line);
        pto::TEXPANDS<Slab>(slab, 1);
      }
    }
  });
  CHECK(addresses_of(bench, 1) == Addresses{0});
  CHECK(addresses_of(bench, 2) == Addresses{8192});
}

TEST_CASE("Tiles that do not fit together share room where their values do not overlap") {
  Bench bench(round_chip(), Values::Computed, {});
  const auto out = bench.allocate<float>(Large::Numel);
  const int passes = GENERATE(1, 200);
  bench.run_vector([&] {
    isa::insert_flags();
    Placed<Large> a(1), b(2), c(3), d(4);
    Global<float, 128, 128> global(out.data());
    for (int pass = 1; pass <= passes; ++pass) {
      pto::TEXPANDS<Large>(a, static_cast<float>(pass));
      pto::TADD<Large, Large, Large>(b, a, a);
      pto::TADD<Large, Large, Large>(c, b, b);
      pto::TADD<Large, Large, Large>(d, c, c);
      pto::TSTORE(global, static_cast<Large&>(d));
    }
  });
  CHECK(all_equal(out, 8.0F * static_cast<float>(passes)));
  CHECK(bench.session.faults().empty());
}

TEST_CASE("Tiles that cannot fit are refused with a map of the buffer") {
  Bench bench(round_chip());
  const auto kernel = [] {
    isa::reserve_bytes(Space::Ub, 0, 1024, {"k.cpp", 9});
    Placed<Large> a(1), b(2), c(3);
    pto::TEXPANDS<Large>(a, 1);
    pto::TEXPANDS<Large>(b, 1);
    pto::TADD<Large, Large, Large>(c, a, b);
  };
  CHECK_THROWS_WITH(bench.run_vector(kernel),
                    Mentions("k.cpp:3: this tile of 65536 bytes does not fit in the 196608 of UB") &&
                        Mentions("0x00000 to 0x00400    1024 bytes  fixed, by k.cpp:9\n"
                                 "  0x00400 to 0x10400   65536 bytes  the tile of k.cpp:1\n"
                                 "  0x10400 to 0x20400   65536 bytes  the tile of k.cpp:2\n"
                                 "  0x20400 to 0x30000   64512 bytes  free"));
}

TEST_CASE("Placement follows a transposition through its lists of addresses") {
  using Square = VecTile<float, 32, 32>;
  Bench bench(round_chip(), Values::Computed, {});
  const auto data = bench.allocate<float>(Square::Numel);
  data[1] = 5;
  bench.run_vector([&] {
    isa::insert_flags();
    Placed<Square> x(1), y(2), tmp(3);
    Global<float, 32, 32> global(data.data());
    TLOAD(static_cast<Square&>(x), global);
    x.GetValue(0);
    TTRANS(static_cast<Square&>(y), static_cast<Square&>(x), static_cast<Square&>(tmp));
    TSTORE(global, static_cast<Square&>(y));
  });
  CHECK(bench.session.faults().empty());
  CHECK((data[1] == 0 && data[32] == 5));
}

TEST_CASE("Placement leaves alone a scalar whose bits look like a tile's stand-in") {
  using Row = VecTile<int32_t, 1, 64>;
  Bench bench(round_chip(), Values::Computed, {});
  const auto data = bench.allocate<int32_t>(Row::Numel);
  bench.run_vector([&] {
    isa::insert_flags();
    Placed<Row> row(1);
    Global<int32_t, 1, 64> global(data.data());
    vector_dup(row.data(), INT32_MIN, 1, 1, 1, 8, 8);
    TSTORE(global, static_cast<Row&>(row));
  });
  CHECK(data[63] == INT32_MIN);
}

TEST_CASE("FixPipe finds its scales where they were placed") {
  using namespace pto;
  using Scales = Tile<TileType::Scaling, uint64_t, 1, 64>;
  Bench bench(round_chip(), Values::Skipped, {});
  const auto out = bench.allocate<int8_t>(Result::Numel);
  bench.run_cube([&] {
    isa::insert_flags();
    isa::reserve_bytes(Space::Scaling, 0, 256, {});
    Placed<Scales> scales(1);
    auto staged = tile_at<Tile<TileType::Mat, uint64_t, 1, 64>>();
    auto result = tile_at<Result>();
    Global<int8_t, 64, 64> global(out.data());
    TMOV(static_cast<Scales&>(scales), staged);
    TSTORE_FP(global, result, static_cast<Scales&>(scales));
  });
  CHECK(addresses_of(bench, 1) == Addresses{256});
  CHECK_FALSE(bench.session.has_errors());
  CHECK(bench.named("TSTORE").size() == 1);
}

TEST_CASE("A long-lived tile keeps clear of the room that a large one needs, and a forgotten load is noticed there") {
  using Middling = VecTile<float, 96, 128>;
  using Huge = VecTile<float, 256, 128>;
  Bench bench(round_chip(), Values::Computed, {});
  bench.run_vector([] {
    isa::insert_flags();
    Placed<Middling> first(1), second(2);
    Placed<Huge> third(3);
    pto::TEXPANDS<Middling>(first, 1);
    pto::TADD<Middling, Middling, Middling>(second, first, first);
    pto::TADD<Huge, Huge, Huge>(third, third, third);
    pto::TADD<Middling, Middling, Middling>(second, second, second);
  });
  CHECK(addresses_of(bench, 2) == Addresses{(184 - 48) * 1024});
  REQUIRE(bench.session.faults().size() == 1);
  CHECK(bench.session.faults()[0].kind == sim::FindingKind::Uninitialized);
  CHECK(bench.session.faults()[0].sites.at(1).line == 3);
}

TEST_CASE("A write past a placed tile into its neighbour is refused") {
  Bench bench(round_chip());
  const auto kernel = [] {
    Placed<Slab> first(1), second(2);
    pto::TEXPANDS<Slab>(first, 1);
    pto::TEXPANDS<Slab>(second, 1);
    Slab view;
    pto::TSUBVIEW<Slab, Slab>(view, first, 1, 0);
    pto::TEXPANDS(view, 2);
    pto::TADD<Slab, Slab, Slab>(first, first, second);
  };
  CHECK_THROWS_WITH(bench.run_vector(kernel),
                    Mentions("256 bytes past the end of the tile of k.cpp:1, into that of k.cpp:2"));
}

TEST_CASE("A view that outlives its tile, and a loop that only makes tiles, are stopped") {
  Bench bench(round_chip(), Values::Computed, {.runaway_limit = 1000});
  bench.run_vector([] {
    for (;;) const Placed<Slab> slab(1);
  });
  CHECK(bench.session.has_hung());
  const auto dangle = [] {
    Slab view = Placed<Slab>(1);  // NOLINT(cppcoreguidelines-slicing): that is the fault
    pto::TEXPANDS(view, 1);
  };
  CHECK_THROWS_WITH(bench.run_vector(dangle), Mentions("no longer exists"));
}

TEST_CASE("Dropping a kernel's own flags keeps the order that they gave to its signals") {
  Bench bench(round_chip(), Values::Computed, {.auto_sync = true});
  const auto data = bench.allocate<float>(2 * Slab::Numel);
  const auto kernel = [&] {
    auto slab = tile_at<Slab>();
    pto::TEXPANDS(slab, static_cast<float>(get_block_idx() + 1));
    store_slab(data.subspan(static_cast<size_t>(get_block_idx()) * Slab::Numel));
    hand_over(PIPE_MTE3, PIPE_V);
    signal_cores(PIPE_V, 0);
    wait_flag_dev(0);
    auto other = tile_at<Slab>(8192);
    Global<float, 32, 64> global(data.data() + (1 - get_block_idx()) * Slab::Numel);
    pto::TLOAD(other, global);
  };
  bench.run_vector(kernel, 2);
  CHECK(bench.session.faults().empty());
  CHECK(inserted(bench) ==
        std::vector<std::string>{"set_flag/wait_flag(PIPE_MTE3, PIPE_V)", "set_flag/wait_flag(PIPE_V, PIPE_MTE3)"});
}

// The reference is the same program with a full barrier after every step.
TEST_CASE("Automatically synchronised random programs never race, and give the values of their order") {
  using Kind = RandomStep::Kind;
  const auto run = [](const RandomProgram& program, const sim::RunOptions& checks) {
    Bench bench(round_chip(), Values::Computed, checks);
    const auto memory = bench.allocate<float>(kRandomCores * kFloatsPerCore);
    bench.run_vector([&] { run_random_program(program, memory); }, kRandomCores);
    return std::pair(std::vector(memory.begin(), memory.end()), bench.session.faults().size());
  };
  std::mt19937 random(7);
  int racy = 0;
  for (uint64_t number = 0; number < 150; ++number) {
    RandomProgram program, serial;
    for (uint64_t part = 0; part < (number % 50 == 0 ? 100 : 3); ++part) {
      for (RandomStep step : make_random_program(random)) {
        if (step.kind > Kind::SetValue) continue;
        step.shift = 0;  // what cores do to each other is theirs to order
        // The barrier is dropped in the one, and keeps the lines, which are the values, alike in both.
        program.insert(program.end(), {step, {Kind::Barrier, PIPE_V, PIPE_V}});
        serial.insert(serial.end(), {step, {Kind::Barrier, PIPE_S, PIPE_ALL}});
      }
    }
    CAPTURE(number);
    const auto [values, faults] = run(program, {.auto_sync = true, .jitter = number});
    REQUIRE(faults == 0);
    REQUIRE(values == run(serial, {.no_checks = true}).first);
    if (number % 10 == 1) racy += run(program, {}).second > 0 ? 1 : 0;
  }
  CHECK(racy == 15);
}

TEST_CASE("Random programs on placed tiles give the values of plain arithmetic") {
  using Medium = VecTile<float, 64, 128>;  // five fit
  constexpr size_t kTiles = 9, kMostLive = 4;
  std::mt19937 random(8);
  for (int number = 0; number < 20; ++number) {
    Bench bench(round_chip(), Values::Computed, {});
    const auto out = bench.allocate<float>(Medium::Numel);
    float expected = 0;
    bench.run_vector([&] {
      isa::insert_flags();
      std::deque<Placed<Medium>> tiles;
      for (size_t i = 0; i < kTiles; ++i) tiles.emplace_back(1);
      Global<float, 64, 128> global(out.data());
      std::deque<std::pair<size_t, float>> live;
      for (int step = 0; step < 100; ++step) {
        const size_t target = random() % kTiles;
        Medium& tile = tiles[target];
        float value = expected;
        if (live.empty() || random() % 4 == 0) {
          pto::TLOAD(tile, global);
        } else {
          const auto [source, held] = live[random() % live.size()];
          pto::TADDS(tile, static_cast<Medium&>(tiles[source]), static_cast<float>(step));
          value = held + static_cast<float>(step);
        }
        std::erase_if(live, [&](const auto& entry) { return entry.first == target; });
        live.emplace_back(target, value);
        if (live.size() > kMostLive) live.pop_front();
        if (random() % 3 != 0) continue;
        pto::TSTORE(global, static_cast<Medium&>(tiles[live.front().first]));
        expected = live.front().second;
      }
    });
    CAPTURE(number);
    REQUIRE(bench.session.faults().empty());
    REQUIRE(all_equal(out, expected));
  }
}

}  // namespace
}  // namespace ascsim::test
