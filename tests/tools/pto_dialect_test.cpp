// What today's compilers emit: windows, slots, arrays, fences, meetings, pipes of views, and a core's own place.
#include "tests/isa/text_samples.hpp"
#include "tests/tools/text_run.hpp"

namespace ascsim::test {
namespace {

TEST_CASE("a subview has its stated valid shape, and each slot of a tile its own bytes") {
  const std::string source = text_kernel("%y: !pto.partition_tensor_view<1x64xf32>", R"(
%c8 = arith.constant 8 : index
%two = arith.constant 2.0 : f32
%three = arith.constant 3.0 : f32
%both = pto.alloc_multi_tile : !pto.multi_tile_buf<!row, count=2>
%first = pto.multi_tile_get %both[%c0] : !pto.multi_tile_buf<vec, 1x64xf32, count=2> -> !row
%second = pto.multi_tile_get %both[%c1] : !pto.multi_tile_buf<!row, count=2> -> !row
pto.texpands ins(%two : f32) outs(%first : !row)
pto.texpands ins(%three : f32) outs(%second : !row)
%some = pto.subview %first[%c0, %c8] sizes [1, 32] valid [%c1, %c8] : !row -> !pto.tile_buf<vec, 1x32xf32, valid=?x?>
pto.texpands ins(%three : f32) outs(%some : !pto.tile_buf<vec, 1x32xf32, valid=?x?>)
pto.tadd ins(%first, %second : !row, !row) outs(%first : !row)
pto.tstore ins(%first : !row) outs(%y : !part))");
  std::vector<float> want(64, 5);
  std::fill_n(want.begin() + 8, 8, 6);
  TextRun text;
  text.require_pass(source, "--expect " + text.file("y", want));
}

TEST_CASE("a partition may drop an inner extent of 1, and PyPTO's arguments give each block its place") {
  const std::string source =
      text_kernel("%x: !pto.ptr<f32>, %y: !pto.tensor_view<4x8xf32>, %__pypto_spmd_block_idx: i32", R"(
%me = arith.index_cast %__pypto_spmd_block_idx : i32 to index
%top = arith.addi %me, %me : index
%all = pto.make_tensor_view %x, shape = [2, 2, 8], strides = [16, 8, 1] : !pto.tensor_view<?x?x?xf32>
%from = pto.partition_view %all, offsets = [0, %me, 0], sizes = [2, 1, 8] : !pto.tensor_view<?x?x?xf32> -> <2x8xf32>
%to = pto.partition_view %y, offsets = [%top, 0], sizes = [2, 8] : !pto.tensor_view<4x8xf32> -> <2x8xf32>
%t = pto.alloc_tile : !pto.tile_buf<vec, 2x8xf32>
pto.tload ins(%from : <2x8xf32>) outs(%t : <vec, 2x8xf32>)
pto.tstore ins(%t : <vec, 2x8xf32>) outs(%to : <2x8xf32>))");
  std::vector<float> x(32), want(32);
  for (size_t at = 0; at < 32; ++at) want[at / 8 % 2 * 16 + at / 16 * 8 + at % 8] = x[at] = static_cast<float>(at);
  TextRun text;
  text.require_pass(source, "--blocks 2 --in " + text.file("x", x) + " --expect " + text.file("y", want));
}

TEST_CASE("a flush, a fence and a meeting hand a scalar from one block to the other") {
  const std::string meeting =
      "pto.syncall() mode = #pto.sync_all_mode<hard>, core_type = #pto.sync_core_type<aiv_only>";
  const auto source = [](const std::string& between) {
    return text_kernel("%box: !pto.ptr<i32>, %y: !pto.ptr<i32>, %__pypto_spmd_block_idx: index", R"(
%kept = pto.declare_local_array -> !pto.local_array<2xi32>
%seven = arith.constant 7 : i32
pto.local_array_set %kept[%c1], %seven : !pto.local_array<2xi32>, i32
%is_first = arith.cmpi eq, %__pypto_spmd_block_idx, %c0 : index
scf.if %is_first {
  %value = pto.local_array_get %kept[%c1] : !pto.local_array<2xi32> -> i32
  pto.store_scalar %value, %box[%c0] : !pto.ptr<i32>, i32
  pto.cmo.cacheinvalid %box single_cache_line : !pto.ptr<i32>
  pto.fence.barrier_all #pto.fence_scope<gm>
}
)" + between + R"(
scf.if %is_first {} else {
  pto.cmo.cacheinvalid all #pto.address_space<gm>
  %got = pto.load_scalar %box[%c0] : !pto.ptr<i32> -> i32
  pto.store_scalar %got, %y[%c0] : !pto.ptr<i32>, i32
})");
  };
  TextRun text;
  text.require_pass(source(meeting), "--blocks 2 --expect " + text.file("y", std::vector<int32_t>{7}));
  CHECK(text.run(source(""), "--blocks 2").status == 1);
  CHECK(text.summary()["findings"][0]["kind"] == "race");
}

TEST_CASE("a pipe of views carries five products through two slots") {
  const std::string source = kCubeTypes + R"(
func.func @cube(%x: !view, %ring: !view) attributes {pto.kernel_kind = #pto.kernel_kind<cube>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  pto.aic_initialize_pipe {id = 1, dir_mask = 1, slot_size = 4096, slot_num = 2} (gm_slot_tensor = %ring : !view)
  %from = pto.partition_view %x, offsets = [0, 0], sizes = [32, 32] : !view -> !all
  %m = pto.alloc_tile : !mat
  %a = pto.alloc_tile : !left
  %b = pto.alloc_tile : !right
  %c = pto.alloc_tile : !acc
  pto.tload ins(%from : !all) outs(%m : !mat)
  pto.tmov ins(%m : !mat) outs(%a : !left)
  pto.tmov ins(%m : !mat) outs(%b : !right)
  pto.tmatmul ins(%a, %b : !left, !right) outs(%c : !acc)
  scf.for %i = %c0 to %c5 step %c1 {
    pto.tmatmul.acc ins(%c, %a, %b : !acc, !left, !right) outs(%c : !acc)
    %entry = pto.talloc_to_aiv {id = 1, split = 1} -> !view
    %to = pto.partition_view %entry, offsets = [0, 0], sizes = [32, 32] : !view -> !all
    pto.tstore ins(%c : !acc) outs(%to : !all)
    pto.tpush_to_aiv(%entry : !view) {id = 1, split = 1}
  }
  return
}
!upper = !pto.tensor_view<16x32xf32>
func.func @vector(%y: !view, %ring: !view, %__pypto_spmd_subblock_idx: index) attributes {pto.kernel_kind = #pto.kernel_kind<vector>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0.0 : f32
  pto.aiv_initialize_pipe {id = 1, dir_mask = 1, slot_size = 4096, slot_num = 2} (gm_slot_tensor = %ring : !view)
  %t = pto.alloc_tile : !half
  %sum = pto.alloc_tile : !half
  pto.texpands ins(%zero : f32) outs(%sum : !half)
  scf.for %i = %c0 to %c5 step %c1 {
    %entry = pto.tpop_from_aic {id = 1, split = 1} -> !upper
    %from = pto.partition_view %entry, offsets = [0, 0], sizes = [16, 32] : !upper -> !rows
    pto.tload ins(%from : !rows) outs(%t : !half)
    pto.tfree_from_aic(%entry : !upper) {id = 1, split = 1}
    pto.tadd ins(%sum, %t : !half, !half) outs(%sum : !half)
  }
  %top = arith.muli %__pypto_spmd_subblock_idx, %c16 : index
  %to = pto.partition_view %y, offsets = [%top, 0], sizes = [16, 32] : !view -> !rows
  pto.tstore ins(%sum : !half) outs(%to : !rows)
  return
})";
  // Twice the identity squares to 4, and the entries are 2 to 6 times that.
  std::vector<float> x(1024), want(1024);
  for (size_t at = 0; at < 1024; at += 33) std::tie(x[at], want[at]) = std::pair(2, 80);
  TextRun text;
  text.require_pass(source, std::string(GENERATE("", "--chip 950 ")) + "--in " + text.file("x", x) + " --expect " +
                                text.file("y", want));
}

TEST_CASE("an operation of several cards, and an element that was never set, are refused as that") {
  const TextRun text;
  CHECK_THAT(text.run(text_kernel("", "pto.comm.twait(%c0 : index)"), "").err,
             Mentions("several cards") && !Mentions("nearest"));
  CHECK_THAT(text.run(text_kernel("", R"(%kept = pto.declare_local_array -> !pto.local_array<2xi32>
%value = pto.local_array_get %kept[%c1] : !pto.local_array<2xi32> -> i32)"),
                      "")
                 .err,
             Mentions("k.pto:7") && Mentions("never set"));
}

}  // namespace
}  // namespace ascsim::test
