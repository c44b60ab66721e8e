#include <fmt/format.h>

#include "tests/isa/text_samples.hpp"
#include "tests/tools/text_run.hpp"

namespace ascsim::test {
namespace {

bool mentions(const std::string& message, const std::string& part) { return message.find(part) != std::string::npos; }

std::vector<float> counting(size_t count, float step) {
  std::vector<float> values(count);
  for (size_t index = 0; index < count; ++index) values[index] = static_cast<float>(index % 7) * step;
  return values;
}

std::vector<float> product(const std::vector<float>& a, const std::vector<float>& b) {
  std::vector<float> c(1024);
  for (size_t index = 0; index < c.size(); ++index) {
    for (size_t k = 0; k < 32; ++k) c[index] += a[index / 32 * 32 + k] * b[k * 32 + index % 32];
  }
  return c;
}

const std::string kPointers = "%x: !pto.ptr<f32>, %y: !pto.ptr<f32>";
// Lines 6 to 9.
const std::string kRowViews = R"(%xs = pto.make_tensor_view %x, shape = [%c1, %c64], strides = [%c64, %c1] : !view
%ys = pto.make_tensor_view %y, shape = [%c1, %c64], strides = [%c64, %c1] : !view
%from = pto.partition_view %xs, offsets = [%c0, %c0], sizes = [%c1, %c64] : !view -> !part
%to = pto.partition_view %ys, offsets = [%c0, %c0], sizes = [%c1, %c64] : !view -> !part
)";

}  // namespace

TEST_CASE("an MX product finds the scales that were moved before their operand had a place") {
  const std::string element = GENERATE("f8E4M3FN", "!pto.f4E2M1x2"), binding = GENERATE("", "named");
  const bool is_packed = element.starts_with('!');
  // The first left tile only makes the second start elsewhere than at 0.
  const std::string source =
      fmt::format(R"(!a1 = !pto.tile_buf<mat, {a1}x{e}, blayout=col_major, slayout=row_major>
!b1 = !pto.tile_buf<mat, {b1}x{e}, slayout=col_major>
!a0 = !pto.tile_buf<left, {a1}x{e}, blayout=col_major, slayout=row_major>
!b0 = !pto.tile_buf<right, {b1}x{e}, slayout=col_major>
!sa1 = !pto.tile_buf<mat, 32x4x!pto.f8E8M0, slayout=row_major, fractal=32>
!sb1 = !pto.tile_buf<mat, 4x32x!pto.f8E8M0, blayout=col_major, slayout=col_major, fractal=32>
!sa0 = !pto.tile_buf<scaling, 32x4x!pto.f8E8M0, slayout=row_major, fractal=32>
!sb0 = !pto.tile_buf<scaling, 4x32x!pto.f8E8M0, blayout=col_major, slayout=col_major, fractal=32>
!sums = !pto.tile_buf<acc, 32x32xf32, blayout=col_major, slayout=row_major, fractal=1024>
!data = !pto.tensor_view<?x?x{e}>
!scales = !pto.tensor_view<?x?x!pto.f8E8M0>
module attributes {{pto.target_arch = "a5"}} {{
func.func @k(%x: !pto.ptr<{e}>, %s: !pto.ptr<!pto.f8E8M0>, %y: !pto.ptr<f32>) {{
  %xa = pto.make_tensor_view %x, shape = [32, 128], strides = [128, 1] : !data
  %xb = pto.make_tensor_view %x, shape = [128, 32], strides = [1, 128] : !data
  %sa = pto.make_tensor_view %s, shape = [32, 4], strides = [4, 1] : !scales
  %sb = pto.make_tensor_view %s, shape = [4, 32], strides = [32, 1] : !scales
  %ys = pto.make_tensor_view %y, shape = [32, 32], strides = [32, 1] : !pto.tensor_view<?x?xf32>
  %a1 = pto.alloc_tile : !a1
  %b1 = pto.alloc_tile : !b1
  %sa1 = pto.alloc_tile : !sa1
  %sb1 = pto.alloc_tile : !sb1
  %other = pto.alloc_tile : !a0
  %a0 = pto.alloc_tile : !a0
  %b0 = pto.alloc_tile : !b0
  %sa0 = pto.alloc_tile : !sa0
  %sb0 = pto.alloc_tile : !sb0
  %c = pto.alloc_tile : !sums
  pto.tload ins(%xa : !data) outs(%a1 : !a1)
  pto.tload ins(%xb : !data) outs(%b1 : !b1)
  pto.tload ins(%sa : !scales) outs(%sa1 : !sa1)
  pto.tload ins(%sb : !scales) outs(%sb1 : !sb1)
  pto.tmov ins(%a1 : !a1) outs(%other : !a0)
  pto.tmov ins(%sa1 : !sa1) outs(%sa0 : !sa0)
  pto.tmov ins(%sb1 : !sb1) outs(%sb0 : !sb0)
  pto.tmov ins(%a1 : !a1) outs(%a0 : !a0)
  pto.tmov ins(%b1 : !b1) outs(%b0 : !b0)
  {bind}
  pto.tmatmul.mx ins(%a0, %sa0, %b0, %sb0 : !a0, !sa0, !b0, !sb0) outs(%c : !sums)
  pto.tstore ins(%c : !sums) outs(%ys : !pto.tensor_view<?x?xf32>)
  return
}}
}})",
                  fmt::arg("e", element), fmt::arg("a1", is_packed ? "16x128" : "32x128"),
                  fmt::arg("b1", is_packed ? "128x16" : "128x32"),
                  fmt::arg("bind", binding.empty() ? "" : "pto.tget_scale_addr ins(%a0 : !a0) outs(%sa0 : !sa0)"));
  // Every element is 1. The first band of 16 lines has scales of 2, and the second of 1/4.
  std::vector<uint8_t> scales(128, 125);
  std::fill_n(scales.begin(), 64, 128);
  std::vector<float> sums(1024);
  for (size_t at = 0; at < sums.size(); ++at) sums[at] = 128 * (at < 512 ? 2 : 0.25F) * (at % 32 < 16 ? 2 : 0.25F);
  TextRun run;
  run.require_pass(source, "--in " + run.file("x", std::vector<uint8_t>(4096, is_packed ? 0x22 : 0x38)) + " --in " +
                               run.file("s", scales) + " --expect " + run.file("y", sums));
}

TEST_CASE("a window keeps its pitch through a bitcast, and a tile has one valid shape under all its names") {
  const std::string source = R"(!whole = !pto.tile_buf<vec, 2x16xf32, valid=?x?>
!reals = !pto.tile_buf<vec, 2x8xf32, valid=?x?>
!words = !pto.tile_buf<vec, 2x8xi32, valid=?x?>
!view = !pto.tensor_view<?x?xf32>
!part = !pto.partition_tensor_view<?x?xf32>
func.func private @shape(%t: !whole, %rows: index, %cols: index) {
  pto.set_validshape %t, %rows, %cols : !whole
  return
}
func.func @k(%x: !pto.ptr<f32>, %y: !pto.ptr<f32>) {
  %height = arith.constant 2 : index
  %width = arith.constant 16 : index
  %half = arith.constant 8 : index
  %origin = arith.constant 0 : index
  %single = arith.constant 1 : index
  %hundred = arith.constant 100.0 : f32
  %xs = pto.make_tensor_view %x, shape = [%height, %width], strides = [%width, %single] : !view
  %ys = pto.make_tensor_view %y, shape = [%height, %half], strides = [%half, %single] : !view
  %from = pto.partition_view %xs, offsets = [%origin, %origin], sizes = [%height, %width] : !view -> !part
  %to = pto.partition_view %ys, offsets = [%origin, %origin], sizes = [%height, %half] : !view -> !part
  %t = pto.alloc_tile valid_row = %height valid_col = %width : !whole
  pto.tload ins(%from : !part) outs(%t : !whole)
  func.call @shape(%t, %single, %width) : (!whole, index, index) -> ()
  pto.tadds ins(%t, %hundred : !whole, f32) outs(%t : !whole)
  func.call @shape(%t, %height, %width) : (!whole, index, index) -> ()
  %window = pto.subset %t[%origin, %half] sizes [2, 8] : !whole
  %bits = pto.bitcast %window : !reals -> !words
  %again = pto.bitcast %bits : !words -> !reals
  pto.tstore ins(%again : !reals) outs(%to : !part)
  return
})";
  TextRun text;
  const std::vector<float> right_half = {101, 102, 103, 104, 105, 106, 100, 101, 3, 4, 5, 6, 0, 1, 2, 3};
  text.require_pass(source, "--in " + text.file("x", counting(32, 1)) + " --expect " + text.file("y", right_half));
}

TEST_CASE("a .pto kernel runs on its blocks, and --expect tells right from wrong") {
  TextRun text;
  const std::string options = "--blocks 3 --arg rows=5 --arg scale=-2 --in " + text.file("x", counting(320, 1));
  text.require_pass(kScaleRows, options + " --expect " + text.file("y", counting(320, -2)));
  CHECK(text.summary()["blocks"] == 3);
  const sim::Json cycles = text.summary()["cycles"];

  const std::string near = options + " --expect " + text.file("y", counting(320, -2.01F));
  const CommandResult wrong = text.run(kScaleRows, near);
  CHECK(wrong.status == 1);
  CHECK(mentions(wrong.out, "y[0, 1] is -2,"));
  text.require_pass(kScaleRows, near + " --tolerance 0.01");
  CHECK(text.run(kScaleRows, near + " --timing-only --what-if").status == 0);
  CHECK(text.summary()["cycles"] == cycles);
}

TEST_CASE("the default tolerance of --expect follows the size of the data") {
  TextRun text;
  const float step = GENERATE(1e-30F, 1e-8F, 1e3F);
  const bool has_mask = GENERATE(false, true);
  std::vector<float> x = counting(320, step);
  const auto status = [&](const std::string& scale) {
    return text
        .run(kScaleRows,
             "--arg rows=5 --arg scale=" + scale + " --in " + text.file("x", x) + " --expect " + text.file("y", x))
        .status;
  };
  if (has_mask) x[7] = -1e30F;
  CHECK(status("1.00005") == 0);
  CHECK(status("1.001") == 1);
  CHECK(status("0") == 1);

  // One small row among large ones.
  std::vector<float> got(320, 1), expected = got;
  std::fill_n(got.begin(), 64, 0);
  std::fill_n(expected.begin(), 64, 1e-6F);
  const std::string files = " --in " + text.file("x", got) + " --expect " + text.file("y", expected);
  CHECK(text.run(kScaleRows, "--arg rows=5 --arg scale=1" + files).status == 1);
}

TEST_CASE("a .pto kernel's seeded data is saved in the shape of its views") {
  TextRun text;
  REQUIRE(text.run(kScaleRows, "--arg rows=4 --arg scale=1 --save").status == 0);
  const std::string saved = text.folder.read("out/x.npy");
  CHECK(mentions(saved, "(4, 64"));
  CHECK(saved == text.folder.read("out/y.npy"));
  const std::string copy = text.folder.write("x.npy", saved);
  text.require_pass(kScaleRows, "--arg rows=4 --arg scale=1 --expect y=" + copy);
  CHECK(text.run(kScaleRows, "--arg rows=4 --arg scale=0 --expect y=" + copy).status == 1);
}

TEST_CASE("the scalar code of .pto text wraps, rounds, loops and calls") {
  TextRun text;
  const std::vector<int32_t> results = {-6, 0x0fffffff, 89, 144, 27, 6, -2, 245};
  text.require_pass(kScalarCode,
                    "--in " + text.file("in", std::vector<int32_t>{11}) + " --expect " + text.file("out", results));
}

TEST_CASE("a .pto pipe carries tiles both ways on either chip") {
  const std::vector<float> x = counting(1024, 1);
  TextRun text;
  const std::string data =
      "--in " + text.file("x", x) + " --expect " + text.file("y", product(x, product(x, counting(1024, 2))));
  text.require_pass(kRoundTrip, data);
  CHECK(mentions(text.run(kRoundTrip, "--chip 950").err, "make one with pto.tmov"));

  const std::string push = "pto.tpush_to_aic(%t : !half)";
  std::string in_fractals = "!nz = !pto.tile_buf<vec, 16x32xf32, blayout=col_major, slayout=row_major>" + kRoundTrip;
  in_fractals.replace(
      in_fractals.find(push), push.size(),
      "%nz = pto.alloc_tile : !nz pto.tmov ins(%t : !half) outs(%nz : !nz) pto.tpush_to_aic(%nz : !nz)");
  text.require_pass(in_fractals, data + " --chip 950");

  // The scalar unit is not held by the pop, so this read needs an inserted barrier.
  in_fractals.insert(in_fractals.find("pto.tmuls"), "%v = pto.tgetval ins(%got, %c0 : !half, index) outs : f32 ");
  text.require_pass(in_fractals, data + " --chip 950");
}

TEST_CASE(".pto text without sections is divided between the cores") {
  const std::string source = kCubeTypes + R"(!vec = !pto.tile_buf<vec, 32x32xf32>
func.func @mixed(%x: !pto.ptr<f32>) {
  %xs = pto.make_tensor_view %x, shape = [32, 32], strides = [32, 1] : !view
  %p = pto.partition_view %xs, offsets = [0, 0], sizes = [32, 32] : !view -> !all
  %v = pto.alloc_tile : !vec
  %m = pto.alloc_tile : !mat
  %a = pto.alloc_tile : !left
  %b = pto.alloc_tile : !right
  %c = pto.alloc_tile : !acc
  pto.tload ins(%p : !all) outs(%v : !vec)
  pto.tadd ins(%v, %v : !vec, !vec) outs(%v : !vec)
  pto.tstore ins(%v : !vec) outs(%p : !all)
  pto.tload ins(%p : !all) outs(%m : !mat)
  pto.tmov ins(%m : !mat) outs(%a : !left)
  pto.tmov ins(%m : !mat) outs(%b : !right)
  pto.tmatmul ins(%a, %b : !left, !right) outs(%c : !acc)
  pto.tstore ins(%c : !acc) outs(%p : !all)
  pto.tload ins(%p : !all) outs(%v : !vec)
  pto.tneg ins(%v : !vec) outs(%v : !vec)
  pto.tstore ins(%v : !vec) outs(%p : !all)
})";
  for (const std::string chip : {"910b1", "950"}) {
    TextRun text;
    text.require_pass(source, "--chip " + chip + " --in " + text.file("x", counting(1024, 1)) + " --expect " +
                                  text.file("x", product(counting(1024, 2), counting(1024, -2))));
  }
}

TEST_CASE("a placed .pto tile lives as long as an alias of it, and no longer") {
  // Two tiles of this size do not fit in UB.
  const std::string body = kRowViews + R"(%zero = arith.constant 0.0 : f32
scf.for %i = %c0 to %c64 step %c1 {
  %big = pto.alloc_tile : !pto.tile_buf<vec, 512x64xf32>
  pto.texpands ins(%zero : f32) outs(%big : !pto.tile_buf<vec, 512x64xf32>)
}
%true = arith.constant true
%kept = scf.if %true -> !row {
  %two = pto.alloc_tile : !pto.tile_buf<vec, 2x64xf32>
  %second = pto.subset %two[%c1, %c0] sizes [1, 64] : !pto.tile_buf<vec, 2x64xf32>
  pto.tload ins(%from : !part) outs(%second : !row)
  scf.yield %second : !row
} else {
  %unused = pto.alloc_tile : !row
  scf.yield %unused : !row
}
%other = pto.alloc_tile : !pto.tile_buf<vec, 512x64xf32>
pto.texpands ins(%zero : f32) outs(%other : !pto.tile_buf<vec, 512x64xf32>)
%square = pto.treshape %kept : !row -> !pto.tile_buf<vec, 8x8xf32>
%one = pto.tgetval ins(%square, %c1 : !pto.tile_buf<vec, 8x8xf32>, index) outs : f32
pto.tsetval ins(%c0, %one : index, f32) outs(%kept : !row)
pto.tstore ins(%kept : !row) outs(%to : !part))";
  TextRun text;
  std::vector<float> expected = counting(64, 1);
  expected[0] = 1;
  text.require_pass(text_kernel(kPointers, body),
                    "--in " + text.file("x", counting(64, 1)) + " --expect " + text.file("y", expected));
}

TEST_CASE("a .pto kernel with flags of its own gets no others, and a race names its lines") {
  const std::string load = kRowViews + R"(%t = pto.alloc_tile : !row
pto.tload ins(%from : !part) outs(%t : !row)
pto.set_flag[<PIPE_MTE2>, <PIPE_V>, <EVENT_ID0>] pto.wait_flag[<PIPE_MTE2>, <PIPE_V>, <EVENT_ID0>]
pto.tneg ins(%t : !row) outs(%t : !row)
)";
  const std::string event =
      "pto.record_event[<TVEC>, <TSTORE_VEC>, <EVENT_ID1>] pto.wait_event[<TVEC>, <TSTORE_VEC>, <EVENT_ID1>]\n";
  const std::string store = "pto.tstore ins(%t : !row) outs(%to : !part)";
  TextRun text;
  text.require_pass(text_kernel(kPointers, load + event + store),
                    "--in " + text.file("x", counting(64, 1)) + " --expect " + text.file("y", counting(64, -1)));
  const CommandResult racing = text.run(text_kernel(kPointers, load + store), "");
  CHECK(racing.status == 1);
  CHECK(text.summary()["findings"][0]["kind"] == "race");
  CHECK(mentions(racing.err, "k.pto:13"));
  CHECK(mentions(racing.err, "k.pto:14"));
}

TEST_CASE("scalar code in .pto text cannot hang or crash the run") {
  TextRun text;
  const std::string endless =
      "%true = arith.constant true\nscf.while : () -> () { scf.condition(%true) } do { scf.yield }";
  CHECK(text.run(text_kernel("", endless), "--runaway-limit 1000").status == 1);
  CHECK(text.summary()["findings"][0]["kind"] == "runaway");
  CHECK(text.summary()["findings"][0]["sites"][0]["line"] == 7);

  const CommandResult division = text.run(text_kernel("", "%q = arith.divsi %c1, %c0 : index"), "");
  CHECK(division.status == 2);
  CHECK(mentions(division.err,
                 "k.pto:6:6: error: arith.divsi divides by zero\n  %q = arith.divsi %c1, %c0 : index\n       ^\n"));

  const std::string stray =
      "%far = arith.constant -99999999 : index\n%v = arith.constant 1.0 : f32\npto.store_scalar %v, %x[%far] : "
      "!pto.ptr<f32>, f32";
  CHECK(text.run(text_kernel(kPointers, stray), "").status == 1);
  CHECK(text.summary()["findings"][0]["kind"] == "out-of-bounds");
}

TEST_CASE("a bad request for a .pto kernel names its fix") {
  TextRun text;
  const auto refused = [&](const std::string& source, const std::string& options, const std::string& part) {
    const CommandResult result = text.run(source, options);
    INFO(result.err);
    CHECK(result.status == 2);
    CHECK(mentions(result.err, part));
  };
  const std::string scalars = "--arg rows=2 --arg scale=1 ", two = "func.func @a() { }\nfunc.func @b() { }";
  refused(kScaleRows, "--arg rows=2", "add --arg scale=<f32>");
  refused(kScaleRows, "--arg rows=2.5 --arg scale=1", "no value of its type, index");
  refused(kScaleRows, scalars + "--in z=z.npy", "pointer of @scale (x, y)");
  refused(kScaleRows, scalars + "--in " + text.file("x", counting(100, 1)),
          "has 100 elements, but the kernel reaches 128");
  refused(kScaleRows, scalars + "--expect " + text.file("y", counting(100, 1)), "but %y has 128");
  refused(kScaleRows, scalars + "--blocks 0", "from 1 to 65535");
  refused(kScaleRows, scalars + "--block 2", "the nearest is '--blocks'");
  refused(text_kernel("", "arith.adi"), "", "the nearest is 'arith.addi'");
  refused(two, "", "--function: a, b");
  std::string pushes_halves = kRoundTrip;
  pushes_halves.insert(pushes_halves.find("pto.tpush_to_aiv"),
                       "%h = pto.alloc_tile : !narrow\npto.tpush_to_aiv(%h : !narrow) {split = 1}\n");
  refused("!narrow = !pto.tile_buf<acc, 16x16xf16, blayout=col_major, slayout=row_major, fractal=1024>" + pushes_halves,
          "", "takes a tile of f32 or i32");
  CHECK(text.run("module attributes {pto.target_arch = \"a5\"} {" + two + "}", "--function b").status == 0);
  CHECK(text.summary()["chip"] == "950");
}

}  // namespace ascsim::test
