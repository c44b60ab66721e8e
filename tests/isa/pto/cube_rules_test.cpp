// What the cube side's tile instructions become, and what they report. The records are issued directly.
#include "pto/instructions/img2col.hpp"
#include "pto/instructions/store_accumulator.hpp"
#include "tests/support/bare_core.hpp"
#include "tests/support/bench.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using namespace isa;
using enum Architecture;

struct Shape2d {
  int rows;
  int cols;
};

TileOperand tile(Space space, Layout layout, DType type, Shape2d capacity, Shape2d valid = {-1, -1},
                 bool compact = false) {
  const auto line = static_cast<int32_t>(space == Space::L0c ? 16 : 32 / size_of(type));
  TileOperand made{.space = space,
                   .type = type,
                   .layout = layout,
                   .compact = compact,
                   .rows = capacity.rows,
                   .cols = capacity.cols,
                   .valid_rows = valid.rows < 0 ? capacity.rows : valid.rows,
                   .valid_cols = valid.cols < 0 ? capacity.cols : valid.cols};
  if (layout > Layout::Dn)
    std::tie(made.fractal_rows, made.fractal_cols) = layout <= Layout::Zz ? std::pair(16, line) : std::pair(line, 16);
  return made;
}

constexpr DType kHalf = DType::F16;

TileOperand nz(Shape2d capacity, DType type = kHalf) { return tile(Space::L1, Layout::Nz, type, capacity); }
TileOperand zn(Shape2d capacity, DType type = kHalf) { return tile(Space::L1, Layout::Zn, type, capacity); }
TileOperand vec(Shape2d capacity, Shape2d valid = {-1, -1}) {
  return tile(Space::Ub, Layout::Nd, DType::F32, capacity, valid);
}
TileOperand left(Shape2d capacity, Shape2d valid = {-1, -1}, bool compact = false) {
  return tile(Space::L0a, Layout::Zz, kHalf, capacity, valid, compact);
}
TileOperand right(Shape2d capacity, Shape2d valid = {-1, -1}, bool compact = false, DType type = kHalf) {
  return tile(Space::L0b, Layout::Zn, type, capacity, valid, compact);
}
TileOperand acc(Shape2d capacity, Shape2d valid = {-1, -1}, bool compact = false) {
  return tile(Space::L0c, Layout::Nz, DType::F32, capacity, valid, compact);
}

void extract(const TileOperand& dst, const TileOperand& src, int row = 0, int col = 0) {
  issue(ops::textract_to_l0, {.dst = dst, .src = src, .kind = CubeMove::Extract, .row = row, .col = col}, Site::here());
}

void multiply(const TileOperand& c, const TileOperand& a, const TileOperand& b) {
  issue(ops::tmatmul, {c, a, b}, Site::here());
}

void drain(const AccumulatorMove& move) { issue(row_of(move).definition, move, Site::here()); }

void store(void* to, const TileOperand& src, Shape2d shape, const TileOperand& scales = {}) {
  const bool has_scales = !scales.is_absent();
  issue(ops::tstore_from_acc,
        {.src = src,
         .scales = scales,
         .global =
             {to, has_scales ? DType::I8 : DType::F32, Layout::Nd, {1, 1, 1, shape.rows, shape.cols}, {0, 0, 0, 64, 1}},
         .options = {.scaling = has_scales ? Scaling::PerColumn : Scaling::None}},
        Site::here());
}

TileOperand scales_at(uint32_t address) {
  TileOperand scales = tile(Space::Scaling, Layout::Nd, DType::U64, {1, 32});
  scales.address = address;
  return scales;
}

struct Rule {
  Architecture architecture;
  std::function<void(void* global)> call;
  std::string listing;
  std::string problem = {};
};

TEST_CASE("The cube side's calls become these instructions, with these problems") {
  constexpr auto kExtract = CubeMove::Extract, kInsert = CubeMove::Insert;
  const std::string to_l1 = "copy_matrix_cc_to_cbuf", to_ub = "copy_matrix_cc_to_ub", to_gm = "copy_matrix_cc_to_gm";
  const std::string image = "img2colv2_cbuf_to_ca";
  const auto repeat_twice = [] { write_register(Register::ImageRepeat, image_repeat::kCount.holding(2), {}); };
  // clang-format off
  const Rule rules[] = {
      {A2A3, [](void*) { extract(left({32, 64}), nz({64, 128}), 5, 64); }, image},
      {A2A3, [](void*) { extract(right({64, 32}), nz({64, 128})); }, "img2colv2_cbuf_to_cb"},
      {A2A3, [](void*) { extract(right({64, 32}), zn({64, 128})); }, "2 load_cbuf_to_cb"},
      {A2A3, [](void*) { extract(right({48, 64}), zn({64, 128})); }, "3 load_cbuf_to_cb"},
      {A2A3, [](void*) { extract(right({64, 96}, {64, 40}, false, DType::I8), nz({64, 128}, DType::I8)); }, "2 load_cbuf_to_cb_transpose"},
      {A5, [](void*) { extract(right({64, 32}), zn({64, 128})); }, "load_cbuf_to_cb"},
      {A2A3, [](void*) { extract(left({32, 64}, {0, 64}, true), nz({64, 128})); }, ""},
      {A2A3, [](void*) { extract(left({32, 64}, {16, 64}), nz({64, 128}), 48, 0); }, image},
      {A2A3, [](void*) { extract(left({32, 64}), nz({64, 128}), 48, 0); }, image, "does not fit its tile of 64 x 128"},
      {A5, [](void*) { extract(right({32, 32}), zn({64, 128}), 0, 8); }, "load_cbuf_to_cb", "does not start on a fractal"},
      {A2A3, [](void*) { extract(right({4096, 16}), zn({4096, 16})); }, "", "repeat count of 256"},
      {A2A3, [=](void*) { repeat_twice(), extract(left({32, 64}), nz({64, 128})); }, image, "repeats of image to column left set"},
      {A2A3, [](void*) { extract(left({32, 32}), tile(Space::L1, Layout::Nd, kHalf, {32, 32})); }, image, "whatever their layout"},

      {A2A3, [](void*) { multiply(acc({32, 32}), left({32, 64}), right({64, 32})); }, "mad"},
      {A2A3, [](void*) { multiply(acc({32, 32}), left({32, 64}, {0, 64}), right({64, 32})); }, ""},
      {A2A3, [](void*) { multiply(acc({32, 32}), left({32, 64}, {32, 0}), right({64, 32})); }, "", "k of 0"},
      {A2A3, [](void*) { multiply(acc({32, 32}), left({32, 64}), right({32, 32})); }, "mad", "holds only 32"},
      {A2A3, [](void*) { multiply(acc({16, 32}), left({32, 64}), right({64, 32})); }, "mad", "writes 4096 bytes into its tile"},

      {A2A3, [](void* to) { store(to, acc({32, 32}, {20, 30}), {32, 30}); }, to_gm},
      {A2A3, [](void* to) { store(to, acc({32, 32}, {0, 30}), {32, 32}); }, ""},
      {A2A3, [](void* to) { store(to, acc({32, 32}, {20, 30}), {20, 32}); }, "", "a board stores nothing"},
      {A5, [](void* to) { store(to, acc({32, 32}, {32, 2}), {32, 1}); }, to_gm, "stores 2 matrices"},
      {A2A3, [](void* to) { store(to, acc({32, 32}), {20, 32}); }, to_gm, "writes them all"},
      {A2A3, [](void* to) { store(to, acc({32, 32}), {32, 32}, scales_at(128)); }, "pipe_barrier(PIPE_FIX); " + to_gm},
      {A5, [](void* to) { store(to, acc({32, 32}), {32, 32}, scales_at(64)); }, to_gm, "multiple of 128"},

      {A2A3, [](void*) { drain({nz({32, 32}), acc({32, 32})}); }, to_l1},
      {A5, [](void*) { drain({nz({16, 32}), acc({32, 32}, {16, 32})}); }, to_l1, "over each other"},
      {A2A3, [=](void*) { drain({.dst = nz({32, 64}), .src = acc({16, 32}), .kind = kInsert, .row = 24}); }, to_l1, "does not fit"},
      {A5, [](void*) { drain({.dst = nz({32, 32}), .src = acc({32, 32}), .options = {UnitFlag::Flip}}); }, to_l1, "ignores its STPhase"},
      {A5, [](void*) { drain({.dst = vec({32, 32}), .src = acc({32, 32}), .options = {.scaling = Scaling::Scalar}}); }, to_ub, "ignores its scale"},
      {A5, [=](void*) { drain({.dst = vec({16, 16}), .src = acc({32, 32}), .kind = kExtract, .options = {.relu = true}}); }, to_ub, "ignores its ReLU"},

      {A5, [=](void*) { issue(ops::tinsert_to_l1, {nz({32, 64}), tile(Space::Ub, Layout::Nz, kHalf, {32, 64}), kInsert, 4}, Site{}); }, "4 copy_ubuf_to_cbuf"},
      {A5, [=](void*) { issue(ops::tinsert_to_l1, {tile(Space::L1, Layout::Nd, DType::F32, {8, 16}), vec({8, 16}, {8, 9}), kInsert}, Site{}); }, "copy_ubuf_to_cbuf", "last 4 bytes"},
  };
  // clang-format on
  BareCore core;
  for (const Rule& rule : rules) {
    CAPTURE(&rule - rules);
    core.restart(rule.architecture);
    rule.call(core.view<char>(Space::Gm, 0, 0).data());
    std::string problems;
    for (const Problem& problem : core.problems) problems += problem.text;
    CHECK(core.listing == rule.listing);
    CHECK_THAT(problems, Mentions(rule.problem));
    CHECK(problems.empty() == rule.problem.empty());
  }
}

TEST_CASE("The loads of one extraction pay for one set-up") {
  Bench bench(chip("910b1", {"path.l1_to_l0b.setup_cycles=10", "path.l1_to_l0b.bytes_per_cycle=128"}));
  bench.run_cube([] { extract(right({64, 64}), zn({64, 128})); });
  const models::Event load = bench.named("TEXTRACT").at(0);
  CHECK((load.end - load.begin).count() == 10 + 64 * 64 * 2 / 128);
}

// The findings of a product of 20 x 32 x 32 in tiles of 64 x 64, of which those named are not compact.
std::string findings_with_spacious(std::string_view names, Shape2d result = {20, 32}) {
  Bench bench(chip(), Values::Computed, {});
  const auto out = bench.allocate<float>(64 * 64);
  const auto is_compact = [&](char name) { return names.find(name) == std::string_view::npos; };
  bench.run_cube([&] {
    const TileOperand a = left({64, 64}, {result.rows, 32}, is_compact('a')),
                      b = right({64, 64}, {32, result.cols}, is_compact('b'));
    const TileOperand c = acc({64, 64}, result, is_compact('c'));
    extract(a, nz({64, 64}));
    extract(b, zn({64, 64}));
    pipe_barrier(PIPE_ALL);
    multiply(c, a, b);
    pipe_barrier(PIPE_ALL);
    store(out.data(), c, result);
  });
  std::string text;
  for (const sim::Finding& finding : bench.session.faults()) text += finding.message() + finding.fix;
  return text;
}

TEST_CASE("A tile of L0 that is written and read at two pitches is told to be compact") {
  // L1 was never written, and that is all that is wrong with these.
  CHECK_THAT(findings_with_spacious(""), Mentions("nothing has written") && !Mentions("Compact"));
  CHECK_THAT(findings_with_spacious("c", {50, 32}), !Mentions("Compact"));
  CHECK_THAT(findings_with_spacious("c", {20, 16}), !Mentions("Compact"));
  CHECK_THAT(findings_with_spacious("a", {16, 32}), !Mentions("Compact"));
  CHECK_THAT(findings_with_spacious("b", {20, 64}), !Mentions("Compact"));

  CHECK_THAT(findings_with_spacious("c"), Mentions("packed for 64 rows, but they were written for 32") &&
                                              Mentions("TileAccCompact") && !Mentions("nothing has written"));
  CHECK_THAT(findings_with_spacious("a"),
             Mentions("packed for 32 columns, but they were written for 64") && Mentions("TileLeftCompact"));
  CHECK_THAT(findings_with_spacious("b"), Mentions("TileRightCompact"));
}

}  // namespace
}  // namespace ascsim::test
