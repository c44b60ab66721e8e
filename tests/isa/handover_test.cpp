// Event and TSYNC between pipes; rings, events and barriers between cores.
#include "pto/common/custom_sync.hpp"
#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

using isa::SyncKind;

constexpr int kSide = 16, kEntry = kSide * kSide, kSlotBytes = 4 * kEntry;

std::span<float> counting(Bench& bench, int count) {
  const auto values = bench.allocate<float>(count);
  for (int i = 0; i < count; ++i) values[i] = static_cast<float>(i);
  return values;
}

TEST_CASE("Events alone order a load and two computations and a store") {
  Bench bench;
  const auto in = counting(bench, kEntry), out = bench.allocate<float>(kEntry);
  bench.run_vector([&] {
    auto tile = tile_at<Vec<float, kSide, kSide>>(0, kSide, kSide);
    auto from = by_rows(in.data(), kSide, kSide, kSide), to = by_rows(out.data(), kSide, kSide, kSide);
    const Event<Op::TLOAD, Op::TMULS> loaded = TLOAD(tile, from);
    const Event<Op::TMULS, Op::TADDS> scaled = TMULS(tile, tile, 3, loaded);
    Event<Op::TADDS, Op::TSTORE_VEC, false, EVENT_ID5> computed;
    computed = TADDS(tile, tile, 1, scaled);
    computed.Wait();
    TSTORE(to, tile);
  });
  std::vector<float> expected;
  for (const float value : in) expected.push_back(3 * value + 1);
  CHECK(first_difference(out, expected) == kSame);
  CHECK(findings_of(bench).empty());
  REQUIRE(bench.syncs(SyncKind::SetFlag).size() == 2);
  CHECK(bench.syncs(SyncKind::SetFlag)[1].sync.id == 5);
  CHECK(std::ranges::count(bench.syncs(SyncKind::Barrier), int{PIPE_V}, [](auto& e) { return e.sync.pipe; }) == 1);
}

TEST_CASE("Event ids cycle through eight") {
  Bench bench;
  bench.run_vector([] {
    for (int i = 0; i < 9; ++i) Event<Op::TSTORE_VEC, Op::TLOAD>().Record().Wait();
  });
  const auto sets = bench.syncs(SyncKind::SetFlag);
  REQUIRE(sets.size() == 9);
  for (int i = 1; i < 9; ++i) CHECK(sets[i].sync.id == (sets[0].sync.id + i) % 8);
}

// The cube sends each entry, each vector core scales its half and sends it back, and the cube stores the whole.
template <TileSplitAxis Split>
void check_round_trip() {
  using Ring = TPipe<0, DIR_BOTH, kSlotBytes, 2>;
  constexpr int kEntries = 5, kRows = Split == TILE_UP_DOWN ? kSide / 2 : kSide, kCols = kEntry / 2 / kRows;
  Bench bench;
  const auto in = counting(bench, kEntries * kEntry), out = bench.allocate<float>(kEntries * kEntry);
  const auto slots = bench.allocate<float>(4 * kEntry), identity = bench.allocate<float>(kEntry);
  for (int i = 0; i < kSide; ++i) identity[i * kSide + i] = 1;
  const auto cube = [&] {
    Ring ring(slots.data(), 0, 8192);
    auto mat = tile_at<NzMat<float, kSide, kSide>>(0, kSide, kSide), returned = mat;
    auto left = tile_at<TileLeft<float, kSide, kSide>>(0);
    auto right = tile_at<TileRight<float, kSide, kSide>>(0);
    auto sums = tile_at<TileAcc<float, kSide, kSide>>(0);
    const auto load = [&](float* data) {
      auto from = by_rows(data, kSide, kSide, kSide);
      TLOAD(mat, from);
    };
    const auto pass_through = [&](auto& source) {
      drain();
      TMOV(left, source);
      drain();
      TMATMUL(sums, left, right);
      drain();
    };
    load(identity.data());
    drain();
    TMOV(right, mat);
    drain();
    for (int entry = 0; entry < kEntries; ++entry) {
      load(&in[entry * kEntry]);
      pass_through(mat);
      TPUSH<Ring, decltype(sums), Split>(ring, sums);
      TPOP<Ring, decltype(returned), Split>(ring, returned);
      TFREE<Ring, Split>(ring);
      pass_through(returned);
      auto to = by_rows(&out[entry * kEntry], kSide, kSide, kSide);
      TSTORE(to, sums);
    }
  };
  bench.run(cube, [&] {
    Ring ring(slots.data(), 0, 8192);
    Vec<float, kSide, kSide> tile(kRows, kCols);
    for (int entry = 0; entry < kEntries; ++entry) {
      TPOP<Ring, decltype(tile), Split>(ring, tile);
      drain();
      TMULS(tile, tile, static_cast<float>(2 + get_subblockid()));
      drain();
      TPUSH<Ring, decltype(tile), Split>(ring, tile);
      drain();
    }
  });
  std::vector<float> expected;
  for (int i = 0; i < kEntries * kEntry; ++i) {
    const bool second_half = (Split == TILE_UP_DOWN ? i / kSide : i) % kSide >= kSide / 2;
    expected.push_back(in[i] * (second_half ? 3.0F : 2.0F));
  }
  CHECK(findings_of(bench).empty());
  CHECK(first_difference(out, expected) == kSame);
  // The last entry is still in the first slot of each ring.
  CHECK(first_difference(slots, in.last(kEntry)) == kSame);
  CHECK(first_difference(slots.subspan(2 * kEntry), std::span(expected).last(kEntry)) == kSame);
}

TEST_CASE("A two-way TPipe splits tiles between the vector cores and joins them again") {
  check_round_trip<TILE_UP_DOWN>();
  check_round_trip<TILE_LEFT_RIGHT>();
}

TEST_CASE("An entry offset replaces the default of a two-way TPipe") {
  using Ring = TPipe<0, DIR_BOTH, kSlotBytes, 2>;
  Bench bench;
  const auto slots = bench.allocate<float>(4 * kEntry);
  bench.run_vector([&] {
    Ring ring(slots.data(), 0, 0);
    auto tile = tile_at<Vec<float, kSide, kSide>>(0, 1, 8);
    TEXPANDS(tile, 7);
    drain();
    ring.prod.setEntryOffset(64);
    ring.prod.setRecordStatus(false);
    TPUSH<Ring, decltype(tile), TILE_NO_SPLIT>(ring, tile);
  });
  CHECK(slots[16] == 7);
}

// The vector cores fill slots faster than the cube empties them.
template <uint32_t Slots>
void check_tensor_ring(int entries) {
  using Ring = TPipe<4, DIR_V2C, kSlotBytes, Slots>;
  CAPTURE(Slots, entries);
  Bench bench;
  const auto slots = bench.allocate<float>(Slots * kEntry), out = bench.allocate<float>((entries + 1) * kEntry);
  const auto cube = [&] {
    Ring ring(slots.data(), 0, 0);
    auto tile = tile_at<Tile<TileType::Mat, float, kSide, kSide>>(0);
    for (int entry = 0; entry < entries; ++entry) {
      auto slot = by_rows<float>(nullptr, kSide, kSide, kSide), to = by_rows(&out[entry * kEntry], kSide, kSide, kSide);
      TPOP<Ring, decltype(slot), TILE_UP_DOWN>(ring, slot);
      TLOAD(tile, slot);
      TFREE<Ring, decltype(slot), TILE_UP_DOWN>(ring, slot);
      drain();
      TSTORE(to, tile);
      drain();
    }
  };
  bench.run(cube, [&] {
    Ring ring(slots.data(), 0, 0);
    auto tile = tile_at<Vec<float, kSide, kSide>>(0, kSide / 2, kSide);
    for (int entry = 0; entry < entries; ++entry) {
      auto slot = by_rows<float>(nullptr, kSide / 2, kSide, kSide);
      TEXPANDS(tile, static_cast<float>(1 + 2 * entry + get_subblockid()));
      drain();
      TALLOC<Ring, decltype(slot), TILE_UP_DOWN>(ring, slot);
      TSTORE(slot, tile);
      TPUSH<Ring, decltype(slot), TILE_UP_DOWN>(ring, slot);
      drain();
    }
  });
  std::vector<float> expected(out.size());
  for_each_cell(2 * entries, kEntry / 2,
                [&](int part, int i) { expected[part * kEntry / 2 + i] = static_cast<float>(1 + part); });
  CHECK(findings_of(bench).empty());
  CHECK(first_difference(out, expected) == kSame);

  // Both vector cores must have taken every return of space, once the destructor has run.
  const auto on_space_flag = [&](SyncKind kind) {
    return std::ranges::count(bench.syncs(kind), 5, [](const models::Event& event) { return event.sync.id; });
  };
  const int returns = entries / static_cast<int>(Slots <= 2 ? Slots : Slots / 2);
  CHECK(on_space_flag(SyncKind::SignalCores) == returns);
  CHECK(on_space_flag(SyncKind::WaitCores) == 2 * returns);
}

TEST_CASE("A TPipe of tensors delivers any number of entries and leaves no flag raised") {
  const int entries = GENERATE(0, 1, 2, 4, 5, 8, 13);
  check_tensor_ring<1>(entries);
  check_tensor_ring<2>(entries);
  check_tensor_ring<4>(entries);
  check_tensor_ring<5>(entries);
}

TEST_CASE("TSYNC waits for events or drains the pipe of an instruction") {
  Bench bench;
  const auto in = counting(bench, kEntry);
  float seen = 0;
  bench.run_vector([&] {
    auto tile = tile_at<Vec<float, kSide, kSide>>(0, kSide, kSide);
    auto from = by_rows(in.data(), kSide, kSide, kSide);
    const Event<Op::TLOAD, Op::SCALAR> loaded = TLOAD(tile, from);
    TSYNC<Op::TLOAD>();
    TSYNC(loaded);
    seen = tile.GetValue(77);
  });
  CHECK(seen == 77);
  CHECK(bench.syncs(SyncKind::Barrier).at(0).end == bench.named("TLOAD").at(0).end);
}

// Leaves `values` in the accumulator, as their product with the identity.
template <typename In, typename Sum>
auto accumulate(std::span<In> values, std::span<In> identity) {
  constexpr int kDepth = 32;
  for (int i = 0; i < kSide; ++i) identity[i * kDepth + i] = In(1);
  auto a = tile_at<NzMat<In, kSide, kDepth>>(0, kSide, kDepth);
  auto b = tile_at<ZnMat<In, kDepth, kSide>>(4096, kDepth, kSide);
  auto left = tile_at<TileLeft<In, kSide, kDepth>>(0);
  auto right = tile_at<TileRight<In, kDepth, kSide>>(0);
  auto sums = tile_at<TileAcc<Sum, kSide, kSide>>(0);
  auto rows = by_rows(values.data(), kSide, kDepth, kDepth);
  auto columns = by_columns(identity.data(), kDepth, kSide, kDepth);
  TLOAD(a, rows);
  TLOAD(b, columns);
  drain();
  TMOV(left, a);
  TMOV(right, b);
  drain();
  TMATMUL(sums, left, right);
  drain();
  return sums;
}

struct CubeBench : Bench {
  CubeBench() { scatter(values, 100); }

  auto sums() { return accumulate<int8_t, int32_t>(values, identity); }
  int sum_at(int row, int col) const { return values[row * 32 + col]; }

  std::span<int8_t> values = allocate<int8_t>(2 * kEntry), identity = allocate<int8_t>(2 * kEntry);
  std::span<int32_t> slots = allocate<int32_t>(4 * kEntry);
};

template <TileSplitAxis Split>
void check_odd_split(int rows, int cols) {
  using Ring = TPipe<0, DIR_C2V, kSlotBytes, 1>;
  CubeBench bench;
  const auto out = bench.allocate<int32_t>(kEntry);
  const auto cube = [&] {
    Ring ring(bench.slots.data(), 0, 0);
    bench.sums();
    auto part = tile_at<TileAcc<int32_t, kSide, kSide, DYNAMIC, DYNAMIC>>(0, rows, cols);
    TPUSH<Ring, decltype(part), Split>(ring, part);
  };
  bench.run(cube, [&] {
    Ring ring(bench.slots.data(), 0, 0);
    const bool down = Split == TILE_UP_DOWN_ODD;
    const int second = static_cast<int>(get_subblockid()), larger = (down ? rows : cols) / 2 + 1;
    Vec<int32_t, kSide, kSide> tile(down ? larger - second : rows, down ? cols : larger - second);
    auto to = by_rows(&out[second * larger * (down ? kSide : 1)], tile.GetValidRow(), tile.GetValidCol(), kSide);
    TPOP<Ring, decltype(tile), Split>(ring, tile);
    drain();
    TSTORE(to, tile);
  });
  std::vector<int32_t> expected(kEntry);
  for_each_cell(rows, cols, [&](int row, int col) { expected[row * kSide + col] = bench.sum_at(row, col); });
  CHECK(findings_of(bench).empty());
  CHECK(first_difference(out, expected) == kSame);
}

TEST_CASE("An odd split gives the first vector core the larger part") {
  check_odd_split<TILE_UP_DOWN_ODD>(7, 16);
  check_odd_split<TILE_LEFT_RIGHT_ODD>(6, 13);
}

TEST_CASE_METHOD(CubeBench, "A push with FixpipeParams scales by the latched scalar or vector") {
  using Ring = TPipe<0, DIR_C2V, kSlotBytes, 2>;
  const auto scales = allocate<uint64_t>(kSide);
  for (int col = 0; col < kSide; ++col) scales[col] = isa::bits_of(static_cast<float>(col + 1));
  run_cube([&] {
    Ring ring(slots.data(), 0, 0);
    auto tile = sums();
    auto staged = tile_at<Tile<TileType::Mat, uint64_t, 1, kSide>>(8192);
    auto table = tile_at<Tile<TileType::Scaling, uint64_t, 1, kSide>>(128);
    auto from = by_rows(scales.data(), 1, kSide, kSide);
    TLOAD(staged, from);
    drain();
    TMOV(table, staged);
    SET_QUANT_SCALAR<half>(0.5F);
    SET_QUANT_VECTOR(table);
    ring.prod.setRecordStatus(false);
    TPUSH<Ring, decltype(tile), FixpipeParams<LayoutMode_t::NZ2ND, DEQF16, ReluPreMode::NormalRelu>>(ring, tile);
    TPUSH<Ring, decltype(tile), FixpipeParams<LayoutMode_t::NZ2ND, VDEQF16>>(ring, tile);
    ring.prod.setTileId(0, 0);  // nobody pops, so no space will come back
  });
  std::vector<half> by_scalar, by_column;
  for_each_cell(kSide, kSide, [&](int row, int col) {
    by_scalar.emplace_back(static_cast<float>(std::max(sum_at(row, col), 0)) / 2);
    by_column.emplace_back(static_cast<float>(sum_at(row, col) * (col + 1)));
  });
  const auto halves = [&](int slot) { return std::span(reinterpret_cast<half*>(&slots[slot * kEntry]), kEntry); };
  CHECK(findings_of(*this).empty());
  CHECK(first_difference(halves(0), by_scalar) == kSame);
  CHECK(first_difference(halves(1), by_column) == kSame);
}

TEST_CASE_METHOD(CubeBench, "A TMPipe lays the panels of the cube side by side in each vector core") {
  using Sums = TileAcc<int32_t, kSide, kSide>;
  using Rows = Tile<TileType::Vec, int32_t, kSide / 2, 2 * kSide>;
  using Ring = TMPipe<2, FIFOType::GM_FIFO, 2, 1, Sums, Rows>;
  constexpr int kEntries = 3;
  const auto out = allocate<int32_t>(kEntries * 2 * kEntry);
  const auto cube = [&] {
    Ring ring(slots.data(), 0);
    Sums tile = sums();
    for (int step = 0; step < 2 * kEntries; ++step) {
      const int panel = step % 2;
      ring.prod.setTileId(step / 2, panel);
      ring.prod.setEntryOffset(panel * kSlotBytes);
      ring.prod.setAllocateStatus(panel == 0);
      ring.prod.setRecordStatus(panel == 1);
      TPUSH(tile, ring);
      drain();
      auto left = tile_at<TileLeft<int8_t, kSide, 32>>(0);
      auto right = tile_at<TileRight<int8_t, 32, kSide>>(0);
      TMATMUL_ACC(tile, left, right);
      drain();
    }
  };
  run(cube, [&] {
    Ring ring(slots.data(), 0);
    Rows tile;
    ring.cons.setEntryOffset(static_cast<int>(get_subblockid()) * kSlotBytes / 2);
    for (int entry = 0; entry < kEntries; ++entry) {
      auto to = by_rows(&out[(2 * entry + get_subblockid()) * kEntry], Rows::Rows, Rows::Cols, Rows::Cols);
      TPOP(tile, ring);
      TFREE(ring);
      drain();
      TSTORE(to, tile);
    }
  });
  std::vector<int32_t> expected;
  for_each_cell(kEntries * kSide, 2 * kSide, [&](int row, int col) {
    expected.push_back(sum_at(row % kSide, col % kSide) * (1 + row / kSide * 2 + col / kSide));
  });
  CHECK(findings_of(*this).empty());
  CHECK(first_difference(out, expected) == kSame);
}

TEST_CASE_METHOD(CubeBench, "An Event and a TSync_Custom carry a store of the cube to its vector cores") {
  const bool by_event = GENERATE(true, false);
  using Stored = Event<Op::TMOV_A2V, Op::TADD, false>;
  const TSync_Custom<SyncOpType::TSTORE_C2GM, SyncOpType::TLOAD> custom{3};
  std::vector<int32_t> seen;
  const auto cube = [&] {
    auto tile = sums();
    auto to = by_rows(slots.data(), kSide, kSide, kSide);
    TSTORE(to, tile);
    by_event ? void(Stored().Init<3>()) : custom.record();
    custom.allocate();
  };
  run(cube, [&] {
    by_event ? void(Stored().Wait<3>()) : custom.wait();
    seen.push_back(ld_dev(slots.data(), 4 * (kEntry - 1)));
    custom.free();
  });
  CHECK(findings_of(*this).empty());
  CHECK(seen == std::vector<int32_t>(2, sum_at(kSide - 1, kSide - 1)));
}

TEST_CASE("TSYNC_CVID gives the three cores of a block the number of their AI Core") {
  Bench bench(chip("910b1", {"cores=3", "launch.core_interval_cycles=0"}));
  const auto mailboxes = bench.allocate<uint8_t>(5 * kCvCommSlotBytes);
  std::vector<std::vector<int>> slots(5);
  const auto ask = [&] {
    const int block = static_cast<int>(get_block_idx());
    slots[block].push_back(TSYNC_CVID(block, mailboxes.data()));
  };
  bench.run(ask, ask, 5);
  CHECK(findings_of(bench).empty());
  for (int block = 0; block < 5; ++block) CHECK(slots[block] == std::vector<int>(3, block % 3));
}

// Each core counts itself in after a delay of its own, and reads the count behind the barrier.
template <SyncAllMode Mode, SyncCoreType Cores>
void check_barrier() {
  constexpr int kBlocks = 5, kRounds = 3, kMembers = Cores == SyncCoreType::Mix ? 3 * kBlocks : kBlocks;
  CAPTURE(Mode, Cores);
  Bench bench;
  auto workspace = by_rows(bench.allocate<int32_t>(SYNCALL_SOFT_WORKSPACE_INT32).data(), 1, 1, 1);
  std::array<int, kRounds> arrived = {};
  std::vector<int> seen;
  const Body body = [&] {
    for (int round = 0; round < kRounds; ++round) {
      for (int64_t i = 0; i < (get_coreid() * 7 + round) % 11 * 50; ++i) dsb(DSB_DDR);
      ++arrived[round];
      SYNCALL<Mode, Cores>(workspace);
      seen.push_back(arrived[round]);
    }
  };
  bench.run(Cores == SyncCoreType::AIVOnly ? Body() : body, Cores == SyncCoreType::AICOnly ? Body() : body, kBlocks);
  CHECK(findings_of(bench).empty());
  CHECK(seen == std::vector<int>(size_t{kRounds} * kMembers, kMembers));
}

TEST_CASE("No core leaves a SYNCALL before all have reached it") {
  check_barrier<SyncAllMode::Hard, SyncCoreType::AIVOnly>();
  check_barrier<SyncAllMode::Hard, SyncCoreType::AICOnly>();
  check_barrier<SyncAllMode::Hard, SyncCoreType::Mix>();
  check_barrier<SyncAllMode::Soft, SyncCoreType::AIVOnly>();
  check_barrier<SyncAllMode::Soft, SyncCoreType::AICOnly>();
  check_barrier<SyncAllMode::Soft, SyncCoreType::Mix>();
}

}  // namespace
}  // namespace ascsim::test
