// What the elementwise instructions become on A2/A3, and what is reported about their operands.
#include "cce/intrinsics.hpp"
#include "isa/machine/problem.hpp"
#include "pto/instructions/divide.hpp"
#include "pto/instructions/select.hpp"
#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using namespace isa;
using Kind = Problem::Kind;

constexpr uint32_t kSlot = 8 << 10;

TileOperand tile(DType type, uint32_t slot, int32_t rows, int32_t cols, int32_t valid_rows, int32_t valid_cols) {
  return {.type = type,
          .rows = rows,
          .cols = cols,
          .valid_rows = valid_rows,
          .valid_cols = valid_cols,
          .address = slot * kSlot};
}

struct Tiles {
  explicit Tiles(DType type, int32_t rows = 8, int32_t cols = 128, int32_t valid_rows = 3, int32_t valid_cols = 100)
      : dst(tile(type, 0, rows, cols, valid_rows, valid_cols)), a(dst), b(dst), tmp(dst) {
    a.address = 2 * kSlot;
    b.address = 4 * kSlot;
    tmp.address = 6 * kSlot;
  }

  TileOperand dst, a, b, tmp;
  TileOperand mask = tile(DType::U8, 7, 9, 32, 9, 32);
};

using Caller = std::function<void(const Tiles&)>;

ScalarOperand three(const Tiles& t) { return t.a.type == DType::F32 ? scalar_operand(3.0F) : scalar_operand(3); }

template <typename Record>
Caller of(DefinitionOf<Record> definition, std::string_view operands) {
  return [=](const Tiles& t) {
    const auto has = [&](char letter) { return operands.find(letter) != std::string_view::npos; };
    Record record{};
    record.a = t.a;
    if constexpr (requires { record.dst; }) record.dst = t.dst;
    if constexpr (requires { record.mask; }) record.mask = t.mask;
    if constexpr (requires { record.b; }) record.b = has('b') ? t.b : TileOperand{};
    if constexpr (requires { record.tmp; }) record.tmp = has('t') ? t.tmp : has('m') ? t.mask : TileOperand{};
    if constexpr (requires { record.scalar; }) record.scalar = has('s') ? three(t) : ScalarOperand{};
    issue(definition, record, Site{});
  };
}

enum Trait : unsigned {
  kSetsMask = 1,      // whatever the kernel has left
  kNotInPlace = 2,    // dst is written before a has been read for the last time
  kNeedsEqual = 4,    // it does nothing if the valid shapes differ
  kUsesScratch = 8,   // more than a block of it
  kGoesBySource = 16  // and not by the result's valid shape
};

struct Row {
  const char* name;
  DType type;
  Caller call;
  unsigned traits;
  const char* listing;  // for 3 x 100 of 8 x 128
};

const std::vector<Row>& rows() {
  constexpr DType kF = DType::F32, kI = DType::I32;
  constexpr const char* kScalarLoop =
      "set_flag(PIPE_V, PIPE_S, 0); wait_flag(PIPE_V, PIPE_S, 0); scalar loop; set_flag(PIPE_S, PIPE_V, 0); "
      "wait_flag(PIPE_S, PIPE_V, 0)";
#define ROW(id, operands, type, ...) \
  { #id, type, of(ops::id, operands), __VA_ARGS__ }
  // clang-format off
  static const std::vector<Row> all = {
      ROW(tadd, "b", kF, 0, "2 vadd"), ROW(tsub, "b", kF, 0, "2 vsub"), ROW(tmul, "b", kF, 0, "2 vmul"),
      ROW(tdiv, "b", kF, 0, "2 vdiv"), ROW(tmax, "b", kF, 0, "2 vmax"), ROW(tmin, "b", kF, 0, "2 vmin"),
      ROW(tsubrelu, "b", kF, 0, "2 vsubrelu"), ROW(tmuladddst, "b", kF, 0, "2 vmla"),
      ROW(tfusedmuladd, "b", kF, 0, "2 vmadd"), ROW(tfusedmuladdrelu, "b", kF, 0, "2 vmaddrelu"),
      ROW(tand, "b", kI, 0, "4 vand"), ROW(tor, "b", kI, 0, "4 vor"), ROW(tnot, "", kI, 0, "2 vnot"),
      ROW(tabs, "", kF, 0, "2 vabs"), ROW(trelu, "", kF, 0, "2 vrelu"), ROW(texp, "", kF, 0, "2 vexp"),
      ROW(tlog, "", kF, 0, "2 vln"), ROW(tsqrt, "", kF, 0, "2 vsqrt"), ROW(tneg, "", kF, 0, "2 vmuls"),
      ROW(tadds, "s", kF, kNeedsEqual, "2 vadds"), ROW(tsubs, "s", kF, kNeedsEqual, "2 vadds"),
      ROW(tmins, "s", kF, kNeedsEqual, "2 vmins"), ROW(taxpy, "s", kF, kNeedsEqual, "2 vaxpy"),
      ROW(tmuls, "s", kF, 0, "2 vmuls"), ROW(tmaxs, "s", kF, 0, "2 vmaxs"), ROW(tlrelu, "s", kF, 0, "2 vlrelu"),
      ROW(tshls, "s", kI, 0, "2 vshl"), ROW(tshrs, "s", kI, 0, "2 vshr"),
      ROW(tdivs, "s", kF, kNeedsEqual, "2 vector_dup, 2 pipe_barrier, 2 vdiv"),
      ROW(trecip, "", kF, kNeedsEqual | kNotInPlace, "2 vector_dup, 2 pipe_barrier, 2 vdiv"),
      ROW(tdivs, "s", kI, kNeedsEqual | kSetsMask, kScalarLoop), ROW(tshl, "b", kI, kSetsMask, kScalarLoop),
      ROW(tshr, "b", kI, kSetsMask, kScalarLoop), ROW(tpows, "st", kI, kSetsMask, kScalarLoop),
      ROW(trsqrt, "t", kF, kSetsMask, "vector_dup, 3 vsqrt, pipe_barrier, 3 vdiv"),
      ROW(tands, "s", kI, kSetsMask | kNotInPlace, "3 vector_dup, pipe_barrier, 4 vand"),
      ROW(tors, "s", kI, kSetsMask | kNotInPlace, "3 vector_dup, pipe_barrier, 4 vor"),
      ROW(txor, "bt", kI, kUsesScratch, "4 vor, 3 pipe_barrier, 8 vand, 2 vnot"),
      ROW(txors, "st", kI, kSetsMask | kNotInPlace | kUsesScratch, "6 vector_dup, 5 pipe_barrier, 4 vor, 8 vand, 2 vnot"),
      ROW(tfmod, "b", kF, kSetsMask | kNotInPlace, "3 vdiv, 12 pipe_barrier, 3 vconv_f322f32z, 3 vmul, 3 vsub"),
      ROW(tfmods, "s", kF, kSetsMask | kNotInPlace,
          "3 vector_dup, 15 pipe_barrier, 3 vdiv, 3 vconv_f322f32z, 3 vmuls, 3 vsub"),
      ROW(trem, "bt", kF, kSetsMask | kNotInPlace | kUsesScratch,
          "3 vdiv, 30 pipe_barrier, 3 vconv_f322f32f, 6 vmul, 3 vsub, 3 vector_dup, 3 set_cmpmask, 3 vcmpvs_lt, "
          "3 vadd, 3 vsel"),
      ROW(trems, "st", kF, kSetsMask | kNotInPlace | kUsesScratch,
          "3 vector_dup, 30 pipe_barrier, 3 vdiv, 3 vconv_f322f32f, 6 vmuls, 3 vsub, 3 vcmpvs_lt, 3 set_cmpmask, "
          "3 vadds, 3 vsel"),
      ROW(tpow, "bt", kF, kNotInPlace | kUsesScratch, "4 vabs, 20 pipe_barrier, 8 vln, 8 vmul, 8 vexp; set_flag"),
      ROW(tprelu, "bm", kF, kNotInPlace, "2 vmul, 9 pipe_barrier, 3 vcmpvs_gt, 3 vector_dup, 3 set_cmpmask, 3 vsel"),
      ROW(tcmp, "b", kF, kSetsMask | kGoesBySource, "3 vcmpv_eq"),
      ROW(tcmps, "s", kF, kSetsMask | kGoesBySource, "3 vcmpvs_eq"),
      ROW(tsel, "bt", kF, kSetsMask, "3 vector_dup, 6 pipe_barrier, 3 set_cmpmask, 3 vsel"),
      ROW(tsels, "st", kF, kSetsMask,
          "store; set_flag(PIPE_S, PIPE_V, 0); wait_flag(PIPE_S, PIPE_V, 0); set_cmpmask, pipe_barrier, 3 vsel")};
  // clang-format on
  return all;
}

class Core : public BareCore {
 public:
  // All that is reported of the call, each after its kind.
  std::string judge(
      const Caller& call, const Tiles& tiles, const std::function<void()>& before = [] {}) {
    restart(Architecture::A2A3);
    before();
    std::string text;
    try {
      call(tiles);
    } catch (const OperandError& error) {
      text = std::string("fault: ") + error.what();
    }
    for (const Problem& problem : problems)
      text += (problem.kind == Kind::Harmful ? "error: " : "warning: ") + problem.text;
    return text;
  }
};

void expect(const std::string& report, bool is_due, const char* words) {
  is_due ? [&] { CHECK_THAT(report, Mentions(words)); }() : [&] { CHECK(report == ""); }();
}

TEST_CASE("Each elementwise instruction keeps the rules for its operands") {
  Core core;
  for (const Row& row : rows()) {
    CAPTURE(row.name);
    const auto is = [&](Trait trait) { return (row.traits & trait) != 0; };
    const auto changed = [&](const std::function<void(Tiles&)>& change) {
      Tiles tiles(row.type);
      change(tiles);
      return core.judge(row.call, tiles);
    };
    CHECK(changed([](Tiles&) {}) == "");
    CHECK(core.listing.substr(0, std::strlen(row.listing)) == row.listing);
    CHECK(core.read_register(Register::MaskLow) == ~uint64_t{0});
    CHECK(control::kMaskCounts.of(core.read_register(Register::Control)) == 0);

    expect(core.judge(row.call, Tiles(row.type), [] { set_vector_mask(0, 1); }), !is(kSetsMask),
           "error: finds the vector mask left at");
    const auto leave_count = [] {
      set_mask_count();
      set_vector_mask(0, 8);
    };
    // Of whole repeats, as the mask of a tail would be taken for a count that leaves UB.
    expect(core.judge(row.call, Tiles(row.type, 8, 128, 3, 64), leave_count), !is(kSetsMask), "left in count mode");
    expect(changed([](Tiles& t) { t.dst.address = t.a.address; }), is(kNotInPlace), "error: overwrites its source");
    expect(changed([](Tiles& t) { t.tmp.rows = t.tmp.valid_rows = 1, t.tmp.cols = t.tmp.valid_cols = 8; }),
           is(kUsesScratch), "tmp tile");
    expect(changed([](Tiles& t) { ++t.a.valid_rows, ++t.b.valid_rows; }), is(kNeedsEqual), "error: does nothing");
    expect(changed([&](Tiles& t) { --(is(kGoesBySource) ? t.b : t.a).valid_cols; }), row.name != std::string("tcmps"),
           "valid shape");
    CHECK(core.judge(row.call, Tiles(row.type, 8, 128, 0, 100)) == "");
    CHECK(core.judge(row.call, Tiles(row.type, 8, 128, 3, 0)) == "");
  }
}

TEST_CASE("The tiles' types decide how an elementwise instruction is cut up") {
  Core core;
  const auto listing = [&](const Caller& call, const Tiles& tiles) {
    CHECK(core.judge(call, tiles) == "");
    return core.listing;
  };
  const Caller add = of(ops::tadd, "b"), scale = of(ops::tmuls, "s"), exp = of(ops::texp, "");
  Tiles dense(DType::F32, 8, 128, 3, 128);
  CHECK(listing(add, dense) == "vadd");
  CHECK(listing(exp, dense) == "vexp");
  CHECK(listing(scale, dense) == "2 vmuls");
  dense.dst.static_cols = dense.a.static_cols = true;
  CHECK(listing(scale, dense) == "vmuls");
  CHECK(listing(add, Tiles(DType::F32, 3, 512, 3, 500)) == "3 vadd");
  CHECK(listing(exp, Tiles(DType::F32, 300, 8, 300, 7)) == "2 vexp");
}

TEST_CASE("Elementwise calls that a board gets wrong are errors") {
  Core core;
  Tiles tiles(DType::F32);
  SECTION("A static valid shape makes TANDS fill one run") {
    Tiles integers(DType::I32);
    integers.dst.static_cols = true;
    CHECK_THAT(core.judge(of(ops::tands, "s"), integers), Mentions("error: fills 300 elements in one run"));
  }
  SECTION("Dense tiles of two widths") {
    tiles = Tiles(DType::F32, 8, 64, 8, 64);
    tiles.a.cols = tiles.a.valid_cols = 128;
    tiles.dst.static_cols = tiles.a.static_cols = true;
    CHECK_THAT(core.judge(of(ops::tmuls, "s"), tiles), Mentions("error: reads its source, whose rows have 128"));
  }
  SECTION("A tall source of a flat result") {
    tiles.a.rows = 256;
    CHECK_THAT(core.judge(of(ops::texp, ""), tiles), Mentions("error: computes only 36 of its 100 columns"));
  }
  SECTION("A row of more repeats than the field holds") {
    tiles = Tiles(DType::F32, 2, 16448, 1, 16384);
    tiles.a.address = 0;
    CHECK_THAT(core.judge(of(ops::tmuls, "s"), tiles), Mentions("error: needs a repeat count of 256"));
  }
  SECTION("An order of int32_t") {
    const auto less = [](const Tiles& t) { issue(ops::tcmp, {t.mask, t.a, t.b, {}, {}, pto::CmpMode::LT}, Site{}); };
    CHECK_THAT(core.judge(less, Tiles(DType::I32)), Mentions("error: compares int32_t for equality only"));
  }
  SECTION("A subtrahend that no float holds") {
    const auto subtract = [](const Tiles& t) { issue(ops::tsubs, {t.dst, t.a, scalar_operand(16777217)}, Site{}); };
    CHECK_THAT(core.judge(subtract, Tiles(DType::I32)), Mentions("error: subtracts 16777216 instead of 16777217"));
  }
  SECTION("A mask that is too small") {
    tiles.mask.rows = 2;
    CHECK_THAT(core.judge(of(ops::tsel, "bt"), tiles), Mentions("error: needs a mask of 3 rows of 13 bytes"));
  }
  SECTION("A column whose valid shape only the run knows") {
    tiles = Tiles(DType::F32, 64, 1, 64, 1);
    tiles.dst.layout = tiles.a.layout = Layout::Dn;
    CHECK_THAT(core.judge(of(ops::tmuls, "s"), tiles), Mentions("fault: it takes its tiles as row-major"));
    tiles.dst.static_cols = tiles.a.static_cols = true;
    CHECK(core.judge(of(ops::tmuls, "s"), tiles) == "");
  }
}

TEST_CASE("Only TRSQRT without tmp is an estimate") {
  Core core;
  core.judge(of(ops::trsqrt, ""), Tiles(DType::F32));
  REQUIRE(core.problems.size() == 1);
  CHECK(core.problems[0].kind == Kind::Coarse);
}

}  // namespace
}  // namespace ascsim::test
