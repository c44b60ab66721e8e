// What loads, stores, gathers and scatters become, and which of their operands are reported.
#include "cce/intrinsics.hpp"
#include "pto/instructions/gather_global.hpp"
#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using namespace isa;
using enum Architecture;

constexpr int kIndices = 0x8000;

// Of 32 x 32 halves, with so many valid.
TileOperand tile(int rows, int cols, Space space = Space::Ub, Layout layout = Layout::Nd) {
  const int fractal = layout == Layout::Nz ? 16 : 1;
  return {.space = space,
          .type = DType::F16,
          .layout = layout,
          .rows = 32,
          .cols = 32,
          .fractal_rows = fractal,
          .fractal_cols = fractal,
          .valid_rows = rows,
          .valid_cols = cols};
}

TileOperand indices(int rows, int cols) {
  return {.type = DType::I32, .rows = 8, .cols = 8, .valid_rows = rows, .valid_cols = cols, .address = kIndices};
}

struct Case {
  const char* name;
  Architecture architecture;
  std::function<void()> calls;
  std::string expected;  // the one problem's kind and some of its words, or the listing
};

class CopyRules {
 protected:
  GlobalOperand view(int64_t rows, int64_t cols, int64_t pitch = 64, int64_t matrices = 1) {
    return {global(), DType::F16, Layout::Nd, {1, 1, matrices, rows, cols}, {0, 0, 1024, pitch, 1}};
  }
  GlobalOperand strips(int64_t rows, int64_t pitch) {
    return {global(), DType::F16, Layout::Nz, {1, 2, rows / 16, 16, 16}, {0, pitch, 256, 16, 1}};
  }
  void* global() { return core.view<char>(Space::Gm, 0, 1).data(); }

  static void load(const TileOperand& to, const GlobalOperand& from) { issue(ops::tload, {to, from}, Site{}); }
  static void store(const TileOperand& from, const GlobalOperand& to, bool adds = false) {
    issue(ops::tstore_plain, {from, to, adds}, Site{});
  }
  static void gather(const TableAccess& access) { issue(ops::mgather, access, Site{}); }
  static void scatter(const TableAccess& access) { issue(ops::mscatter, access, Site{}); }

  void run(const Case& each) {
    core.restart(each.architecture);
    std::ranges::fill(core.view<int32_t>(Space::Ub, kIndices, 64), 3);
    each.calls();
  }

  BareCore core;
};

TEST_CASE_METHOD(CopyRules, "Copies report the operands with which a board goes wrong, and no others") {
  const TileOperand nz_mat = tile(16, 32, Space::L1, Layout::Nz);
  GlobalOperand sparse = view(4, 8);
  sparse.stride[4] = 2;
  const Case cases[] = {
      {"equal shapes", A2A3, [&] { load(tile(9, 13), view(9, 13)), store(tile(9, 13), view(9, 13)); }, ""},
      {"empty", A2A3, [&] { load(tile(0, 0), view(5000, 0)), store(tile(0, 8), view(0, 8)); }, ""},
      {"a wider view", A2A3, [&] { store(tile(8, 8), view(8, 16)); }, "harmful: by the wrong pitch"},
      {"a wider view without gaps", A2A3, [&] { store(tile(8, 8), view(8, 16, 16)); }, "risky: follow each other"},
      {"a wider view of one row", A2A3, [&] { store(tile(1, 8), view(1, 16, 1)); }, ""},
      {"a wider view on A5", A5, [&] { store(tile(8, 8), view(8, 16)); }, ""},
      {"a narrower view on A5", A5, [&] { store(tile(8, 16), view(8, 8)); }, "risky: past the edge"},
      {"a load of rows that are not valid", A2A3, [&] { load(tile(8, 8), view(20, 8)); }, ""},
      {"a store of rows that are not valid", A2A3, [&] { store(tile(8, 8), view(20, 8)); }, "risky: beyond the valid"},
      {"more rows than the tile", A2A3, [&] { load(tile(32, 32), view(40, 32)); }, "risky: writes 2560 bytes"},
      {"more rows than a strip", A5, [&] { load(tile(32, 17, Space::L1, Layout::Nz), view(33, 17)); },
       "harmful: runs into the next"},
      {"elements with gaps", A5, [&] { load(tile(4, 8), sparse); }, "risky: lie 2 apart"},
      {"4096 rows", A2A3, [&] { load(tile(32, 32), view(4096, 32)); }, "harmful: burst count of 4096"},
      {"part of a block in L1", A2A3, [&] { load(tile(4, 24, Space::L1), view(4, 24)); }, "harmful: rounds the length"},
      {"part of a block in A5's L1", A5, [&] { load(tile(4, 24, Space::L1), view(4, 24)); }, ""},
      {"a wide gap between strips", A2A3, [&] { load(nz_mat, strips(16, 65552 * 16)); },
       "harmful: source gap of 65536"},
      {"a wide pitch into fractals", A2A3, [&] { load(nz_mat, view(16, 32, 65600)); }, "harmful: of 65600"},
      {"a wide pitch of one row", A2A3, [&] { load(nz_mat, view(1, 32, 65600)); }, ""},
      {"the top of taller strips into UB", A2A3, [&] { load(tile(9, 32, Space::Ub, Layout::Nz), strips(16, 256)); },
       ""},
      {"the same into L1", A2A3, [&] { load(tile(9, 32, Space::L1, Layout::Nz), strips(16, 512)); },
       "harmful: wrong pitch"},
      {"an atomic mode by hand", A2A3, [&] { set_atomic_f16(), store(tile(8, 8), view(8, 8)); }, ""},
      {"one of another type", A2A3, [&] { set_atomic_f32(), store(tile(8, 8), view(8, 8)); }, "harmful: set for f32"},
      {"a mask left set", A2A3, [&] { set_mask_count(), load(tile(8, 8), view(8, 8)); }, ""},
      {"loops left set", A5, [&] { set_loop_size_outtoub(1 << 21 | 2), load(tile(8, 8), view(8, 8)); },
       "harmful: left set"},
      {"loops that a store resets", A5, [&] { set_loop_size_ubtoout(1 << 21 | 2), store(tile(8, 8), view(8, 8)); }, ""},
      {"loops that a load has reset", A5, [&] { load(tile(8, 8), view(4, 8, 64, 2)), load(tile(8, 8), view(8, 8)); },
       ""},
      {"a prefetch of ragged rows", A2A3,
       [&] {
         issue(ops::tprefetch, {tile(32, 32), view(100, 3)}, Site{});
       },
       "risky: writes 3200 bytes"},
      {"an index in range", A2A3,
       [&] {
         gather({tile(4, 8), indices(1, 4), view(4, 8)});
       },
       ""},
      {"an index beyond the rows", A2A3,
       [&] {
         gather({tile(4, 8), indices(1, 4), view(3, 8)});
       },
       "harmful: index 3 lies beyond the 3 rows"},
      {"one beyond the elements", A2A3,
       [&] {
         scatter({tile(2, 2), indices(2, 2), view(1, 2), false});
       },
       "harmful: beyond the 2 elements"},
      {"too few indices", A2A3,
       [&] {
         scatter({tile(4, 8), indices(1, 3), view(4, 8)});
       },
       "harmful: 1 x 3 valid indices"},
      {"a table with gaps on A5", A5,
       [&] {
         gather({tile(4, 8), indices(1, 4), view(4, 8)});
       },
       "harmful: 64 apart"},
      {"a dense table on A5", A5,
       [&] {
         gather({tile(4, 8), indices(1, 4), view(4, 8, 8)});
       },
       ""},
      {"a gather over its indices", A2A3,
       [&] {
         TileOperand in_place = tile(4, 8);
         in_place.address = kIndices;
         gather({in_place, indices(1, 4), view(4, 8), true, Beyond::Clamp});
       },
       "harmful: before it has read it"},
  };
  for (const Case& each : cases) {
    CAPTURE(each.name);
    run(each);
    std::string found;
    for (const Problem& problem : core.problems) found += problem.text + "\n";
    CAPTURE(found);
    CHECK(core.problems.empty() == each.expected.empty());
    if (core.problems.empty() || each.expected.empty()) continue;
    CHECK(core.problems[0].kind ==
          (each.expected.starts_with("risky") ? Problem::Kind::Risky : Problem::Kind::Harmful));
    CHECK_THAT(core.problems[0].text, Mentions(each.expected.substr(each.expected.find(' ') + 1)));
  }
}

std::string flags(const char* from, const char* to) {
  const std::string pipes = std::string("(PIPE_") + from + ", PIPE_" + to + ", 0)";
  return "set_flag" + pipes + "; wait_flag" + pipes;
}

TEST_CASE_METHOD(CopyRules, "Copies become the instructions that a board runs") {
  const TileOperand nz_mat = tile(16, 32, Space::L1, Layout::Nz);
  const std::string row_out = "load; copy_ubuf_to_gm_align_b16; " + flags("MTE3", "S") + "; ";
  const Case cases[] = {
      {"matrices", A2A3, [&] { load(tile(12, 8), view(4, 8, 64, 3)); }, "3 copy_gm_to_ubuf_align_b16"},
      {"matrices in A5's loops", A5, [&] { load(tile(12, 8), view(4, 8, 64, 3)); }, "copy_gm_to_ubuf_align_v2"},
      {"fractals", A2A3, [&] { load(nz_mat, view(16, 32)); }, "copy_gm_to_cbuf_multi_nd2nz_b16"},
      {"fractals on A5", A5, [&] { load(nz_mat, view(16, 32)); }, "copy_gm_to_cbuf_multi_nd2nz"},
      {"strips", A2A3, [&] { load(nz_mat, strips(16, 256)), store(nz_mat, strips(16, 256)); },
       "copy_gm_to_cbuf; copy_cbuf_to_gm"},
      {"pieces", A2A3,
       [&] {
         issue(ops::tprefetch, {tile(32, 32), view(96, 64)}, Site{});
       },
       "6 copy_gm_to_ubuf_align_b16"},
      {"scattered rows", A2A3,
       [&] {
         scatter({tile(2, 8), indices(1, 2), view(4, 8)});
       },
       flags("V", "S") + "; " + flags("MTE2", "S") + "; " + flags("S", "MTE3") + "; " + row_out + row_out +
           flags("MTE3", "V") + "; " + flags("MTE3", "MTE2")},
      {"threads", A5,
       [&] {
         scatter({tile(2, 8), indices(1, 2), view(4, 8, 8)});
       },
       "vector function"},
  };
  for (const Case& each : cases) {
    CAPTURE(each.name);
    run(each);
    CHECK(core.listing == each.expected);
  }
}

TEST_CASE_METHOD(CopyRules, "An atomic store turns the mode off again") {
  set_atomic_max();
  core.view<half>(Space::Gm, 0, 1)[0] = 2;
  core.view<half>(Space::Ub, 0, 1)[0] = 3;
  store(tile(1, 1), view(1, 1), true);
  CHECK(core.view<half>(Space::Gm, 0, 1)[0] == half(5));
  store(tile(1, 1), view(1, 1));
  CHECK(core.view<half>(Space::Gm, 0, 1)[0] == half(3));
}

}  // namespace
}  // namespace ascsim::test
