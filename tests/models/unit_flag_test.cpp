// The handshake between the cube and FixPipe on each 512 bytes of L0C.
#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using namespace pto;

constexpr uint32_t kTwos = 8192;       // in L0A
constexpr uint32_t kRightHalf = 8192;  // in L0C

struct UnitFlagBench : Bench {
  UnitFlagBench() : Bench(round_chip()) {}

  // A launch of its own leaves ones in L0B, and ones and twos in L0A. Their products are all 64 and all 128.
  void load_operands() {
    const auto values = allocate<half>(Staged::Numel);
    for (const uint32_t address : {kTwos, 0U}) {
      std::ranges::fill(values, half(address == kTwos ? 2.0F : 1.0F));
      run_cube([&] {
        Global<half, 64, 64> global(values.data());
        auto staged = tile_at<Staged>();
        auto a = tile_at<TileLeft<half, 64, 64>>(address);
        auto b = tile_at<TileRight<half, 64, 64>>();
        TLOAD(staged, global);
        hand_over(PIPE_MTE2, PIPE_MTE1);
        TMOV(a, staged);
        TMOV(b, staged);
      });
    }
    events.clear();
  }

  // The instructions that a deadlock cut off.
  std::string hung() const {
    std::string names;
    for (const models::Event& event : events) names += event.finished ? "" : event.name;
    return names;
  }

  std::span<float> first = allocate<float>(Result::Numel), second = allocate<float>(Result::Numel);
};

template <AccPhase Phase>
void accumulate() {
  auto c = tile_at<Result>();
  auto a = tile_at<TileLeft<half, 64, 64>>();
  auto b = tile_at<TileRight<half, 64, 64>>();
  TMATMUL_ACC<Phase>(c, a, b);
}

TEST_CASE_METHOD(UnitFlagBench, "Each value of the unit flag waits for and leaves the documented bit") {
  enum Outcome { Clear, Set, Stalls };
  struct Row {
    std::string name;
    Body step;
    std::array<Outcome, 2> from_bit;
  };
  const std::vector<Row> rows = {
      {"product 0", [] { multiply<AccPhase::Unspecified>(); }, {Clear, Set}},
      {"product 2", [] { multiply<AccPhase::Partial>(); }, {Clear, Stalls}},
      {"product 3", [] { multiply<AccPhase::Final>(); }, {Set, Stalls}},
      {"store 0", [&] { store_result<STPhase::Unspecified>(first); }, {Clear, Set}},
      {"store 2", [&] { store_result<STPhase::Partial>(first); }, {Stalls, Set}},
      {"store 3", [&] { store_result<STPhase::Final>(first); }, {Stalls, Clear}},
  };
  for (const Row& row : rows) {
    for (const size_t bit : {0, 1}) {
      Outcome outcome = Stalls;
      run_cube([&] {
        if (bit == 1) multiply<AccPhase::Final>();
        row.step();
        pipe_barrier(PIPE_ALL);
        outcome = Clear;
        store_result<STPhase::Partial>(second);  // passes only a set bit
        pipe_barrier(PIPE_ALL);
        outcome = Set;
      });
      CAPTURE(row.name, bit);
      CHECK(outcome == row.from_bit[bit]);
    }
  }
}

TEST_CASE_METHOD(UnitFlagBench, "Under the unit flag FixPipe overlaps the cube") {
  constexpr int kProduct = 2 + 10 + 256 + 40;
  run_cube([&] {
    multiply<AccPhase::Final, 256>();
    store_result<STPhase::Final>(first);
  });
  CHECK(ends(named("TMATMUL")) == Times{kProduct});
  CHECK(last_launch_cycles(*this) == kProduct + 512 / 128 + 200);  // only the last block is left to move

  run_cube([&] {
    multiply<AccPhase::Unspecified, 256>();
    hand_over(PIPE_M, PIPE_FIX);
    store_result(first);
  });
  CHECK(last_launch_cycles(*this) == kProduct + 10 + 20 + 16384 / 128 + 200);
}

TEST_CASE_METHOD(UnitFlagBench, "The next product follows the store block by block") {
  const auto two_tiles = [&] {
    multiply<AccPhase::Final>();
    store_result<STPhase::Final>(first);
    multiply<AccPhase::Final>(kTwos);
    store_result<STPhase::Final>(second);
  };
  run_cube(two_tiles);
  // The cube takes 2 cycles a block and FixPipe 4, so the first block decides when the store has read them all.
  constexpr int kRead = (2 + 10 + 2 + 40) + 32 * 4;
  CHECK(ends(named("TMATMUL")) == Times{2 + 10 + 64 + 40, kRead + 2 + 40});
  CHECK(ends(named("TSTORE")) == Times{kRead + 200, kRead + 20 + 128 + 200});

  // The second product ends before the first store does, and must not show in it.
  load_operands();
  run_cube(two_tiles);
  CHECK(all_equal(first, 64));
  CHECK(all_equal(second, 128));
}

TEST_CASE_METHOD(UnitFlagBench, "Products and stores of the whole of L0C keep FixPipe busy") {
  Global<float, 128, 256> global(allocate<float>(128 * 256).data());
  run_cube([&] {
    auto c = tile_at<TileAcc<float, 128, 256>>();
    auto a = tile_at<TileLeft<half, 128, 64>>();
    auto b = tile_at<TileRight<half, 64, 256>>();
    for (int tile = 0; tile < 2; ++tile) {
      TMATMUL<AccPhase::Final>(c, a, b);
      TSTORE<STPhase::Final>(global, c);
    }
  });
  constexpr int kRead = (2 + 10 + 2 + 40) + 256 * 4;  // the first block is ready, then FixPipe reads all 256
  CHECK(ends(named("TMATMUL")) == Times{2 + 10 + 512 + 40, kRead + 2 + 40});
  CHECK(ends(named("TSTORE")) == Times{kRead + 200, kRead + 20 + 256 * 4 + 200});
}

TEST_CASE_METHOD(UnitFlagBench, "A store takes the whole sum when only the last product has 3") {
  load_operands();
  run_cube([&] {
    multiply<AccPhase::Partial>();
    accumulate<AccPhase::Partial>();
    accumulate<AccPhase::Final>();
    store_result<STPhase::Final>(first);
  });
  CHECK(session.faults().empty());
  CHECK(all_equal(first, 3 * 64));
}

TEST_CASE_METHOD(UnitFlagBench, "Stores of disjoint parts each clear their own blocks") {
  load_operands();
  run_cube([&] {
    multiply<AccPhase::Final>();
    store_result<STPhase::Final, 32>(first);
    store_result<STPhase::Final, 32>(first.subspan(64 * 32), kRightHalf);
    multiply<AccPhase::Final>(kTwos);
    store_result<STPhase::Final>(second);
  });
  CHECK(session.faults().empty());
  CHECK(all_equal(first, 64));
  CHECK(all_equal(second, 128));
}

TEST_CASE("A partial store that ends before its product still has the product's values") {
  Bench bench(round_chip({"l2.write_latency_cycles=0"}));
  const auto out = bench.allocate<float>(64 * 16);
  const auto ones = bench.allocate<half>(Staged::Numel);
  std::ranges::fill(ones, half(1.0F));
  bench.run_cube([&] {
    Global<half, 64, 64> global(ones.data());
    auto staged = tile_at<Staged>();
    auto a = tile_at<TileLeft<half, 64, 64>>();
    auto b = tile_at<TileRight<half, 64, 64>>();
    TLOAD(staged, global);
    hand_over(PIPE_MTE2, PIPE_MTE1);
    TMOV(a, staged);
    TMOV(b, staged);
    hand_over(PIPE_MTE1, PIPE_M);
    multiply<AccPhase::Final>();
    store_result<STPhase::Final, 16>(out);
  });
  CHECK(ends(bench.named("TSTORE")).at(0) < ends(bench.named("TMATMUL")).at(0));
  CHECK(all_equal(out, 64));
}

TEST_CASE_METHOD(UnitFlagBench, "Repeated reads with 2 and then 3 keep the next product out") {
  load_operands();
  run_cube([&] {
    multiply<AccPhase::Final>();
    store_result<STPhase::Partial>(first);
    store_result<STPhase::Final>(second);
    multiply<AccPhase::Final>(kTwos);
  });
  CHECK_FALSE(session.has_hung());
  CHECK(all_equal(first, 64));
  CHECK(all_equal(second, 64));
}

TEST_CASE_METHOD(UnitFlagBench, "Always 2 never sets the bit and so hangs the store") {
  run_cube([&] {
    multiply<AccPhase::Partial>();
    accumulate<AccPhase::Partial>();
    store_result<STPhase::Partial>(first);
  });
  CHECK(hung() == "TSTORE");
  CHECK_THAT(session.faults().at(0).message(), Mentions("AccPhase::Final"));
}

TEST_CASE_METHOD(UnitFlagBench, "Always 3 stores a partial sum and then hangs the cube") {
  load_operands();
  run_cube([&] {
    multiply<AccPhase::Final>();
    accumulate<AccPhase::Final>();
    accumulate<AccPhase::Final>();
    store_result<STPhase::Final>(first);
  });
  CHECK(all_equal(first, 64));
  CHECK(hung() == "TMATMUL_ACC");
  CHECK_THAT(session.faults().at(0).message(), Mentions("STPhase::Final"));
}

TEST_CASE_METHOD(UnitFlagBench, "A store without the unit flag races its product and leaves the bits set") {
  load_operands();
  run_cube([&] {
    for (int i = 0; i < 8; ++i) accumulate<AccPhase::Partial>();
    accumulate<AccPhase::Final>();
    store_result(first);
    multiply<AccPhase::Partial>();
  });
  CHECK(first[0] < 9 * 64);
  CHECK(hung() == "TMATMUL");
}

TEST_CASE_METHOD(UnitFlagBench, "A last store with 2 is right but hangs the next product") {
  load_operands();
  run_cube([&] {
    multiply<AccPhase::Final>();
    store_result<STPhase::Partial>(first);
    multiply<AccPhase::Final>(kTwos);
  });
  CHECK(all_equal(first, 64));
  CHECK(hung() == "TMATMUL");
}

TEST_CASE_METHOD(UnitFlagBench, "A second store with 3 hangs or takes the next tile") {
  const bool has_next = GENERATE(false, true);
  load_operands();
  run_cube([&] {
    multiply<AccPhase::Final>();
    store_result<STPhase::Final>(first);
    store_result<STPhase::Final>(second);
    if (has_next) multiply<AccPhase::Final>(kTwos);
  });
  CHECK(hung() == (has_next ? "" : "TSTORE"));
  CHECK(all_equal(second, has_next ? 128 : 0));
}

TEST_CASE_METHOD(UnitFlagBench, "A store of less than the product leaves bits that hang the next product") {
  run_cube([&] {
    multiply<AccPhase::Final>();
    store_result<STPhase::Final, 32>(first);
    multiply<AccPhase::Final>();
  });
  CHECK(hung() == "TMATMUL");
}

TEST_CASE_METHOD(UnitFlagBench, "A store of more than the product hangs on the extra blocks") {
  run_cube([&] {
    multiply<AccPhase::Final>();
    store_result<STPhase::Final>(first, kRightHalf);
  });
  CHECK(hung() == "TSTORE");
}

TEST_CASE_METHOD(UnitFlagBench, "A ragged tile counts whole fractals on both sides") {
  run_cube([&] {
    auto c = tile_at<TileAccCompact<float, 64, 64, 17, 20>>();
    auto a = tile_at<TileLeft<half, 64, 64, 17, 64>>();
    auto b = tile_at<TileRight<half, 64, 64, 64, 20>>();
    Global<float, 17, 20> global(first.data());
    for (int tile = 0; tile < 2; ++tile) {
      TMATMUL<AccPhase::Final>(c, a, b);
      TSTORE<STPhase::Final>(global, c);
    }
  });
  CHECK(session.faults().empty());
  CHECK(named("TSTORE").size() == 2);
}

}  // namespace
}  // namespace ascsim::test
