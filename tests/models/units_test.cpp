// The time that each unit takes on its own.
#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using namespace pto;

int64_t cube_cycles(const Body& body, const models::ChipSpec& spec = round_chip()) {
  Bench bench(spec);
  bench.run_cube(body);
  REQUIRE(bench.session.faults().empty());
  return last_launch_cycles(bench);
}

int64_t vector_cycles(const Body& body, const models::ChipSpec& spec = round_chip()) {
  Bench bench(spec);
  bench.run_vector(body);
  REQUIRE(bench.session.faults().empty());
  return last_launch_cycles(bench);
}

template <typename Input, typename Sum, int M = 64, int K = 64, int N = 64>
void multiply_as() {
  auto c = tile_at<TileAcc<Sum, 64, 64, M, N>>();
  auto a = tile_at<TileLeft<Input, 64, 64, M, K>>();
  auto b = tile_at<TileRight<Input, 64, 64, K, N>>();
  TMATMUL(c, a, b);
}

template <typename Dst, typename Src>
void move_tile() {
  auto dst = tile_at<Dst>();
  auto src = tile_at<Src>();
  TMOV(dst, src);
}

template <typename T>
void exponentiate() {
  auto tile = tile_at<T>();
  TEXP(tile, tile);
}

void reduce_three_strips() {
  auto src = tile_at<VecTile<float, 16, 192>>(), tmp = tile_at<VecTile<float, 16, 192>>(16384);
  auto dst = tile_at<Tile<TileType::Vec, float, 16, 1, BLayout::ColMajor>>(32768);
  TROWMAX(dst, src, tmp);
}

TEST_CASE("The scalar unit charges each call and each memory access") {
  CHECK(vector_cycles([] { spend_calls(10); }) == 10 * 2);
  CHECK(vector_cycles([] {
          auto slab = tile_at<Slab>();
          slab.SetValue(1, slab.GetValue(0));
        }) == 2 * (2 + 8));
}

TEST_CASE("Calls issue in program order and their pipes run side by side") {
  Bench bench(round_chip());
  const auto data = bench.allocate<float>(Slab::Numel);
  bench.run_vector([&] {
    load_slab(data);
    double_slab();
    store_slab(data);
  });
  CHECK(starts(bench.named("TLOAD")) == Times{2});
  CHECK(starts(bench.named("TADD")) == Times{4});
  CHECK(starts(bench.named("TSTORE")) == Times{6});
}

TEST_CASE("A full queue stops the scalar unit and starves the other pipes") {
  const bool fills = GENERATE(true, false);
  Bench bench(round_chip({fills ? "queue.vector=2" : "queue.vector=3"}));
  const auto data = bench.allocate<float>(Slab::Numel);
  bench.run_vector([&] {
    for (int i = 0; i < 4; ++i) double_slab();
    load_slab(data);
  });
  // The fourth call is ready at 8. The second leaves the queue when the first frees the pipe, at 2 + 10 + 32.
  CHECK(stalls(of_kind(bench, models::EventKind::QueueFull)) == (fills ? Times{44 - 8} : Times{}));
  CHECK(starts(bench.named("TLOAD")) == Times{fills ? 44 + 2 : 5 * 2});
}

TEST_CASE("The system counter has its own clock and waits for no pipe") {
  Bench bench(round_chip());
  const auto data = bench.allocate<float>(Slab::Numel);
  Times ticks;
  bench.run_vector([&] {
    load_slab(data);
    spend_calls(17);
    ticks = {get_sys_cnt(), get_sys_cnt()};
  });
  CHECK(ticks == Times{1, 2});  // cycles 38 and 40, at 20 cycles a tick
}

TEST_CASE("The system counter loses no tick to rounding") {
  Bench bench(round_chip({"system_counter_mhz=1000"}));
  int64_t wrong = 0;
  bench.run_vector([&] {
    for (int64_t call = 1; call <= 5000; ++call) wrong += get_sys_cnt() == 2 * call ? 0 : 1;
  });
  CHECK(wrong == 0);
}

TEST_CASE("MTE1 fills L0A and L0B each at its own rate") {
  CHECK(cube_cycles(move_tile<TileLeft<half, 64, 64>, Staged>) == 2 + 30 + 8192 / 256);
  CHECK(cube_cycles(move_tile<TileRight<half, 64, 64>, Staged>) == 2 + 30 + 8192 / 128);
}

TEST_CASE("A chain of transfers pays each set-up but the latency once") {
  Bench bench(round_chip());
  const auto data = bench.allocate<float>(Slab::Numel);
  SECTION("on MTE2") {
    bench.run_vector([&] {
      for (int i = 0; i < 3; ++i) load_slab(data);
    });
    CHECK(ends(bench.named("TLOAD")) == Times{2 + 84 + 200, 2 + 2 * 84 + 200, 2 + 3 * 84 + 200});  // 84 = 20 + 64
  }
  SECTION("on MTE3") {
    bench.run_vector([&] {
      for (int i = 0; i < 2; ++i) store_slab(data);
    });
    CHECK(ends(bench.named("TSTORE")) == Times{2 + 158 + 200, 2 + 2 * 158 + 200});  // 158 = 30 + 128
  }
}

TEST_CASE("A load pays a set-up for each index of its outer dimensions") {
  Bench bench(round_chip());
  GlobalTensor<float, Shape<1, 1, 2, 16, 64>, Stride<4096, 4096, 2048, 64, 1>> global(
      bench.allocate<float>(4096).data());
  bench.run_vector([&] {
    auto slab = tile_at<Slab>();
    TLOAD(slab, global);
  });
  CHECK(last_launch_cycles(bench) == 2 + 2 * 20 + 64 + 200);
}

TEST_CASE("The cube takes a step for each pair of fractals at the rate of their type") {
  CHECK(cube_cycles(multiply_as<half, float>) == 2 + 10 + 4 * 4 * 4 + 40);
  CHECK(cube_cycles(multiply_as<int8_t, int32_t>) == 2 + 10 + 4 * 2 * 4 + 40);
  CHECK(cube_cycles(multiply_as<float, float>) == 2 + 10 + 4 * 8 * 4 * 2 + 40);
}

TEST_CASE("The cube rounds ragged sizes up to whole fractals") {
  CHECK(cube_cycles(multiply_as<half, float, 17, 33, 16>) == 2 + 10 + 2 * 3 * 1 + 40);
}

TEST_CASE("A burst of products drains the cube once") {
  CHECK(cube_cycles([] {
          for (int i = 0; i < 3; ++i) multiply();
        }) == 2 + 3 * (10 + 64) + 40);
}

TEST_CASE("Vector repeats run at the rate of their class and width") {
  CHECK(vector_cycles(double_slab) == 2 + 10 + 32 + 20);
  CHECK(vector_cycles(exponentiate<Slab>) == 2 + 10 + 32 * 2 + 20);
  CHECK(vector_cycles(exponentiate<VecTile<half, 32, 128>>) == 2 + 10 + 32 * 4 + 20);
  CHECK(vector_cycles(exponentiate<VecTile<float, 1, 64>>) == 2 + 10 + 2 + 20);
}

TEST_CASE("Vector instructions overlap unless a barrier parts them") {
  CHECK(vector_cycles([] {
          double_slab();
          double_slab();
        }) == 2 + 10 + 2 * 32 + 20);
  CHECK(vector_cycles([] {
          double_slab();
          pipe_barrier(PIPE_V);
          double_slab();
        }) == 2 + 2 * (10 + 32 + 20));
}

TEST_CASE("The barriers inside a row reduction drain the vector pipe") {
  // Two combining steps of 16 repeats, each with a barrier, then 16 reducing repeats and a closing barrier.
  constexpr int kReduction = 10 + 2 * (16 + 20 + 10) + 16 * 7 + 20;
  CHECK(vector_cycles([] {
          reduce_three_strips();
          double_slab();
        }) == 2 + kReduction + (10 + 32 + 20));
}

TEST_CASE("Round trips through the scalar unit hold back all later issue") {
  Bench bench(round_chip());
  const auto data = bench.allocate<float>(Slab::Numel);
  bench.run_vector([&] {
    auto dst = tile_at<VecTile<float, 8, 64>>();
    auto column = tile_at<Tile<TileType::Vec, float, 8, 1, BLayout::ColMajor>>(8192);
    TROWEXPAND(dst, column);
    load_slab(data);
  });
  // Each row takes a flag and a scalar read; and then a flag, a start-up, an instruction and a drain.
  constexpr int kRead = 10 + 8, kRow = kRead + 10 + 10 + 1 + 20;
  CHECK(ends(bench.named("TROWEXPAND")).back() == 2 + 8 * kRow);
  CHECK(starts(bench.named("TLOAD")) == Times{2 + 7 * kRow + kRead + 2});
}

TEST_CASE("Vector functions on A5 never overlap and have no barriers inside") {
  const models::ChipSpec a5 = round_chip({"vector.strided_cycles_per_repeat=1"}, "950");
  const auto twice = [] {
    double_slab();
    double_slab();
  };
  CHECK(vector_cycles(twice, a5) == 2 + 2 * (10 + 32 + 20));
  CHECK(vector_cycles(reduce_three_strips, a5) == 2 + 10 + 2 * 16 + 3 * 16 * 7 + 20);
}

TEST_CASE("FixPipe is bound by its bytes or by its elements") {
  const bool few_converters = GENERATE(false, true);
  Bench bench(round_chip({few_converters ? "fixpipe.elements_per_cycle=16" : "fixpipe.elements_per_cycle=128"}));
  const auto wide = bench.allocate<float>(Result::Numel);
  Global<half, 64, 64> narrow(bench.allocate<half>(Result::Numel).data());

  bench.run_cube([&] { store_result(wide); });
  CHECK(last_launch_cycles(bench) == 2 + 20 + (few_converters ? 4096 / 16 : 16384 / 128) + 200);
  bench.run_cube([&] {
    auto c = tile_at<Result>();
    TSTORE(narrow, c);
  });
  CHECK(last_launch_cycles(bench) == 2 + 20 + (few_converters ? 4096 / 16 : 8192 / 128) + 200);
}

TEST_CASE("FixPipe reaches L1 without the latency of global memory") {
  CHECK(cube_cycles(move_tile<Staged, Result>) == 2 + 20 + 8192 / 128);
}

}  // namespace
}  // namespace ascsim::test
