// Each load and store mode against the byte that it should take, and the faults inside a vector function.
#include "isa/machine/problem.hpp"
#include "tests/isa/machine/register_trial.hpp"

namespace ascsim::test {
namespace {

using Bytes = RegisterTrial<uint8_t>;
using Floats = RegisterTrial<float>;

constexpr int kNone = -1;

// The byte of the source that lands at a byte of the result.
template <typename Mode>
using Layouts = std::vector<std::pair<Mode, std::function<int(int)>>>;

auto widened(int size, int lane) {
  return [=](int at) { return at % lane < size ? at / lane * size + at % lane : kNone; };
}
auto repeated(int size, int times) {
  return [=](int at) { return at / size / times * size + at % size; };
}
auto every_nth(int size, int step, int first = 0) {
  return [=](int at) { return (at / size * step + first) * size + at % size; };
}

TEST_CASE("Each load mode lays UB's bytes into a register") {
  const Layouts<Dist> layouts = {{NORM, repeated(1, 1)},     {BRC_B8, repeated(1, 256)}, {BRC_B16, repeated(2, 128)},
                                 {BRC_B32, repeated(4, 64)}, {US_B8, repeated(1, 2)},    {US_B16, repeated(2, 2)},
                                 {DS_B8, every_nth(1, 2)},   {DS_B16, every_nth(2, 2)},  {UNPK_B8, widened(1, 2)},
                                 {UNPK_B16, widened(2, 4)},  {UNPK_B32, widened(4, 8)},  {UNPK4_B8, widened(1, 4)},
                                 {BLK, repeated(32, 8)},     {E2B_B16, repeated(2, 16)}, {E2B_B32, repeated(4, 8)}};
  for (const auto& layout : layouts) {
    CAPTURE(layout.first);
    Bytes t(1);
    t.run([&](auto& d, auto&...) { vlds(d, ub<uint8_t>(kLeft), 32, layout.first); });
    t.expect(256, [&](int at) { return layout.second(at) == kNone ? 0 : t.a(32 + layout.second(at)); });
  }
}

TEST_CASE("Two registers are loaded and stored in turn") {
  const int shift = GENERATE(0, 1, 2), size = 1 << shift;
  Bytes t(2);
  t.run([&](auto& d, auto& x, auto&...) {
    vlds(x, d, ub<uint8_t>(kLeft), 0, std::array{DINTLV_B8, DINTLV_B16, DINTLV_B32}[shift]);
  });
  t.expect(256, [&](int at) { return t.a(every_nth(size, 2, 1)(at)); });
  t.run(
      [&](auto&, auto& x, auto& y, auto& p) {
        vsts(x, y, ub<uint8_t>(kOut), 0, std::array{INTLV_B8, INTLV_B16, INTLV_B32}[shift], p);
      },
      false);
  t.expect(512, [&](int at) { return at / size % 2 == 0 ? t.a(repeated(size, 2)(at)) : t.b(repeated(size, 2)(at)); });
}

TEST_CASE("Each store mode writes its active lanes, and no other byte") {
  struct Store {
    DistVST mode;
    int size, lane, bytes;
  };
  const Store store =
      GENERATE(Store{NORM_B8, 1, 1, 256}, Store{NORM_B16, 2, 2, 256}, Store{NORM_B32, 4, 4, 256},
               Store{PK_B16, 1, 2, 128}, Store{PK_B32, 2, 4, 128}, Store{PK_B64, 4, 8, 128}, Store{PK4_B32, 1, 4, 64},
               Store{ONEPT_B8, 1, 1, 1}, Store{ONEPT_B16, 2, 2, 2}, Store{ONEPT_B32, 4, 4, 4});
  CAPTURE(store.mode);
  Bytes t(3);
  t.run([&](auto&, auto& x, auto&, auto& p) { vsts(x, ub<uint8_t>(kOut), 0, store.mode, p); }, false);
  t.expect(512, [&](int at) {
    const int lane = at / store.size * store.lane;
    return at < store.bytes && (store.bytes == store.size || t.bit(lane)) ? t.a(lane + at % store.size) : t.old(at);
  });
}

TEST_CASE("Registers reach UB by pitches, indices and unaligned runs") {
  Floats t(4);
  vector_u32 indices;
  vector_align carry;
  float *from = ub<float>(kLeft) + 3, *to = ub<float>(kOut) + 1;
  SECTION("a pointer that advances") {
    from = ub<float>(kLeft);
    t.run([&](auto& d, auto&...) { vlds(d, from, 8, NORM, POST_UPDATE), vlds(d, from, 8, NORM, POST_UPDATE); });
    t.expect(64, [&](int i) { return t.a(8 + i); });
    CHECK(from == ub<float>(kLeft) + 16);
  }
  SECTION("vsldb") {
    t.run([&](auto& d, auto&...) { vsldb(d, ub<float>(kLeft), 3 << 16, pset_b32(PAT_VL32)); });
    t.expect(64, [&](int i) { return i < 32 ? t.a(i / 8 * 24 + i % 8) : 0; });
  }
  SECTION("vsstb") {
    t.run([&](auto&, auto& x, auto&...) { vsstb(x, ub<float>(kOut), 2 << 16, pset_b32(PAT_ALL)); }, false);
    t.expect(128, [&](int i) { return i / 8 % 2 == 0 ? t.a(i / 16 * 8 + i % 8) : t.old(i); });
  }
  SECTION("vgather2, by data") {
    t.run([&](auto& d, auto&, auto& y, auto& p) {
      vcvt(reinterpret_cast<vector_s32&>(indices), y, p, ROUND_Z);
      vgather2(d, ub<float>(kLeft), indices, p);
    });
    t.expect(64, [&](int i) { return t.is_on(i) ? t.a(static_cast<int>(t.b(i))) : 0; });
  }
  SECTION("vgatherb") {
    t.run([&](auto& d, auto&...) {
      vci(indices, 0);
      vmuls(indices, indices, 64, pset_b32(PAT_ALL));
      vgatherb(d, ub<float>(kLeft), indices, pset_b32(PAT_ALL));
    });
    t.expect(64, [&](int i) { return t.a(i / 8 * 16 + i % 8); });
  }
  SECTION("vscatter") {
    t.run([&](auto&, auto& x, auto&, auto& p) { vci(indices, 0, DEC_ORDER), vscatter(x, ub<float>(kOut), indices, p); },
          false);
    t.expect(64, [&](int i) { return t.is_on(63 - i) ? t.a(63 - i) : t.old(i); });
  }
  SECTION("unaligned") {
    t.run(
        [&](auto&, auto& x, auto& y, auto&) {
          vldas(carry, from);
          vldus(x, carry, from);
          vstus(carry, 5, x, to, POST_UPDATE);
          vstus(carry, 20, y, to, POST_UPDATE);
          vstas(carry, to, 0);
        },
        false);
    t.expect(64, [&](int i) { return i == 0 || i > 25 ? t.old(i) : i < 6 ? t.a(2 + i) : t.b(i - 6); });
  }
  SECTION("appended") {
    std::vector<double> kept;
    for (int lane = 0; lane < 128; ++lane) {
      if (t.is_on(lane % 64)) kept.push_back(lane < 64 ? t.a(lane) : t.b(lane - 64));
    }
    t.run(
        [&](auto& d, auto& x, auto& y, auto& p) {
          sprclr(SPR_AR);
          for (auto* source : {&x, &y}) vsqz(d, *source, p, MODE_STORED), vstur(carry, d, ub<float>(kOut));
          vstar(carry, ub<float>(kOut));
        },
        false);
    t.expect(128, [&](int i) { return i < std::ssize(kept) ? kept[i] : t.old(i); });
    CHECK(get_ar() == 4 * std::ssize(kept));
  }
}

TEST_CASE("Predicates are loaded and stored as bits") {
  Bytes t(5);
  const int mode = GENERATE(0, 1, 2);
  t.run([&](auto& d, auto&, auto&, auto& p) {
    plds(p, ub<uint32_t>(kBits), 0, std::array{NORM, US, DS}[mode]), vdup(d, 1, p);
  });
  t.expect(256, [&](int i) { return t.bit(std::array{i, i / 2, 2 * i}[mode]); });
  t.run([&](auto&, auto&, auto&, auto& p) { psts(p, ub<uint32_t>(kOut), 0, NORM); }, false);
  t.expect(32, [&](int i) { return t.at(kBits, i); });
}

TEST_CASE("Each mem_bar is missed, and only the right kind will do") {
  const tags::Barrier needed = GENERATE(VST_VLD, VST_VST, VLD_VST),
                      given = GENERATE(VV_ALL, VST_VLD, VST_VST, VLD_VST, VS_ALL);
  // A store behind a barrier for loads counts as ordered.
  if (given == VST_VLD && needed != given) return;
  CAPTURE(needed, given);
  Floats t(6);
  float* const shared = ub<float>(kOut + 1024);
  t.run([&](auto& d, auto& x, auto& y, auto& p) {
    needed == VLD_VST ? vlds(d, shared, 0, NORM) : vsts(x, shared, 0, NORM_B32, p);
    mem_bar(given);
    needed == VST_VLD ? vlds(d, shared, 0, NORM) : vsts(y, shared, 0, NORM_B32, p);
  });
  const bool is_ordered = given == needed || given == VV_ALL || (needed == VLD_VST && given == VST_VST);
  REQUIRE(t.core.problems.size() == (is_ordered ? 0 : 1));
  if (!is_ordered) CHECK(t.core.problems[0].races_with.line + 2 == t.core.problems[0].site.line);
}

TEST_CASE("A vector function's faults are named") {
  Floats t(7);
  vector_align carry;
  const auto load_from = [&](int64_t at) { t.run([&](auto& d, auto&...) { vlds(d, ub<float>(at), 0, NORM); }); };
  SECTION("misaligned") { CHECK_THROWS_WITH(load_from(4), Mentions("not a multiple of 32")); }
  SECTION("past UB") { CHECK_THROWS_WITH(load_from((256 << 10) - 32), Mentions("reaches bytes")); }
  SECTION("but not lanes that nothing uses") {
    t.run([&](auto& d, auto& x, auto&...) {
      vlds(x, ub<float>((256 << 10) - 32), 0, NORM), vadds(d, x, 1, pset_b32(PAT_VL8));
    });
    CHECK(t.core.problems.empty());
  }
  SECTION("no flush") {
    t.run([&](auto&, auto& x, auto&...) { vstus(carry, 5, x, ub<float>(kOut)); }, false);
    REQUIRE(t.core.problems.size() == 1);
    CHECK_THAT(t.core.problems[0].fix, Mentions("vstas"));
  }
  SECTION("no scope") {
    mem_bar(VV_ALL);
    REQUIRE(t.core.problems.size() == 1);
    CHECK_THAT(t.core.problems[0].fix, Mentions("__VEC_SCOPE__"));
  }
}

}  // namespace
}  // namespace ascsim::test
