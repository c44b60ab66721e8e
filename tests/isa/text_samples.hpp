// Small kernels in .pto text.
#pragma once

#include <string>

namespace ascsim::test {

// A kernel of one function, whose body starts on line 6.
inline std::string text_kernel(const std::string& parameters, const std::string& body) {
  return "!row = !pto.tile_buf<vec, 1x64xf32> !part = !pto.partition_tensor_view<1x64xf32> !view = "
         "!pto.tensor_view<?x?xf32>\n"
         "func.func @kernel(" +
         parameters +
         ") {\n"
         "%c0 = arith.constant 0 : index\n"
         "%c1 = arith.constant 1 : index\n"
         "%c64 = arith.constant 64 : index\n" +
         body + "\nreturn\n}\n";
}

// y = x * scale, with the rows dealt out to the blocks.
inline const std::string kScaleRows = R"(// A comment.
!row = !pto.tile_buf<vec, 1x64xf32>
#plain = #pto.layout<nd>
module attributes {pto.target_arch = "a3"} {
  func.func @scale(%x: !pto.ptr<f32> loc(#here), %y: !pto.ptr<f32>, %rows: index, %scale: f32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index loc("a.py":3:1)
    %id = pto.get_block_idx
    %count = pto.get_block_num
    %first = arith.index_cast %id : i64 to index
    %step = arith.index_cast %count : i64 to index
    %xs = pto.make_tensor_view %x, shape = [%rows, %c64], strides = [%c64, %c1] {layout = #plain} : !pto.tensor_view<?x?xf32>
    %ys = pto.make_tensor_view %y, shape = [%rows, %c64] strides = [%c64, %c1] : !pto.tensor_view<?x64xf32>
    scf.for %i = %first to %rows step %step {
      %from = pto.partition_view %xs, offsets = [%i, %c0], sizes = [%c1, %c64] : !pto.tensor_view<?x?xf32> -> !pto.partition_tensor_view<1x64xf32>
      %to = pto.partition_view %ys, offsets = [%i, %c0], sizes = [%c1, %c64] : !pto.tensor_view<?x64xf32> -> !pto.partition_tensor_view<1x64xf32>
      %t = pto.alloc_tile : !pto.tile_buf<loc=vec, dtype=f32, rows=1, cols=64, v_row=1, v_col=64, blayout=row_major, slayout=none_box, fractal=512, pad=0>
      pto.tload ins(%from : !pto.partition_tensor_view<1x64xf32>) outs(%t : !row)
      pto.tmuls ins(%t, %scale : !row, f32) outs(%t : !row)
      pto.tstore ins(%t : !row) outs(%to : !pto.partition_tensor_view<1x64xf32>)
    }
    return
  } loc(#here)
}
#here = loc("a.py":1:1)
)";

inline const std::string kCubeTypes = R"(
!mat = !pto.tile_buf<mat, 32x32xf32, blayout=col_major, slayout=row_major>
!left = !pto.tile_buf<left, 32x32xf32, slayout=row_major>
!right = !pto.tile_buf<right, 32x32xf32, slayout=col_major>
!acc = !pto.tile_buf<acc, 32x32xf32, blayout=col_major, slayout=row_major, fractal=1024>
!half = !pto.tile_buf<vec, 16x32xf32>
!all = !pto.partition_tensor_view<32x32xf32>
!rows = !pto.partition_tensor_view<16x32xf32>
!view = !pto.tensor_view<32x32xf32>
)";

// y = 2 x^3 for a 32 x 32 matrix: the vector cores double its square. Eleven rounds wrap both rings.
inline const std::string kRoundTrip = kCubeTypes + R"(
func.func @both(%x: !pto.ptr<f32>, %y: !pto.ptr<f32>, %slots: !pto.ptr<f32>) attributes {pto.entry} {
  func.call @cube(%x, %y, %slots) : (!pto.ptr<f32>, !pto.ptr<f32>, !pto.ptr<f32>) -> ()
  call @vector(%slots) : (!pto.ptr<f32>) -> ()
  return
}
func.func private @cube(%x: !pto.ptr<f32>, %y: !pto.ptr<f32>, %slots: !pto.ptr<f32>) attributes {pto.kernel_kind = #pto.kernel_kind<cube>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c11 = arith.constant 11 : index
  %ub = pto.import_reserved_buffer {name = "down", peer_func = @vector} -> i32
  %l1 = pto.reserve_buffer {name = "up", size = 16384, location = #pto.address_space<mat>, auto = true} -> i32
  pto.aic_initialize_pipe {dir_mask = 3, slot_size = 4096} (gm_slot_buffer = %slots : !pto.ptr<f32>, c2v_consumer_buf = %ub : i32, v2c_consumer_buf = %l1 : i32)
  %xs = pto.make_tensor_view %x, shape = [32, 32], strides = [32, 1] : !view
  %ys = pto.make_tensor_view %y, shape = [32, 32], strides = [32, 1] : !view
  %from = pto.partition_view %xs, offsets = [0, 0], sizes = [32, 32] : !view -> !all
  %to = pto.partition_view %ys, offsets = [0, 0], sizes = [32, 32] : !view -> !all
  %m = pto.alloc_tile : !mat
  %a = pto.alloc_tile : !left
  %b = pto.alloc_tile : !right
  %c = pto.alloc_tile : !acc
  pto.tload ins(%from : !all) outs(%m : !mat)
  pto.tmov ins(%m : !mat) outs(%a : !left)
  scf.for %i = %c0 to %c11 step %c1 {
    pto.tmov ins(%m : !mat) outs(%b : !right)
    pto.tmatmul ins(%a, %b : !left, !right) outs(%c : !acc)
    pto.tpush_to_aiv(%c : !acc) {split = 1}
    %back = pto.tpop_from_aiv {split = 1} -> !mat
    pto.tmov ins(%back : !mat) outs(%b : !right)
    pto.tfree_from_aiv {split = 1}
    pto.tmatmul ins(%a, %b : !left, !right) outs(%c : !acc)
  }
  pto.tstore ins(%c : !acc) outs(%to : !all)
  return
}
func.func private @vector(%slots: !pto.ptr<f32>) attributes {pto.kernel_kind = #pto.kernel_kind<vector>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c11 = arith.constant 11 : index
  %two = arith.constant 2.0 : f32
  %ub = pto.reserve_buffer {name = "down", size = 16384, location = <vec>, auto = true} -> i32
  %l1 = pto.import_reserved_buffer {name = "up", peer_func = @cube} -> i32
  pto.aiv_initialize_pipe {dir_mask = 3, slot_size = 4096} (gm_slot_buffer = %slots : !pto.ptr<f32>, c2v_consumer_buf = %ub : i32, v2c_consumer_buf = %l1 : i32)
  %t = pto.alloc_tile : !half
  scf.for %i = %c0 to %c11 step %c1 {
    %got = pto.tpop_from_aic {split = 1} -> !half
    pto.tmuls ins(%got, %two : !half, f32) outs(%t : !half)
    pto.tfree_from_aic {split = 1}
    pto.tpush_to_aic(%t : !half) {split = 1}
  }
  return
}
)";

// It stores eight results of scalar code.
inline const std::string kScalarCode = R"(
func.func private @triple(%n: i32) -> i32 {
  %three = arith.constant 3 : i32
  %r = arith.muli %n, %three overflow<nsw> : i32
  return %r : i32
}
func.func private @put(%out: !pto.ptr<i32>, %at: i32, %value: i32) {
  %i = arith.index_cast %at : i32 to index
  pto.store_scalar %value, %out[%i] : !pto.ptr<i32>, i32
  return
}
func.func @scalars(%in: !pto.ptr<i32>, %out: !pto.ptr<i32>) {
  %c0 = arith.constant 0 : index
  %0 = arith.constant 0 : i32
  %1 = arith.constant 1 : i32
  %2 = arith.constant 2 : i32
  %3 = arith.constant 3 : i32
  %4 = arith.constant 4 : i32
  %5 = arith.constant 5 : i32
  %6 = arith.constant 6 : i32
  %7 = arith.constant 0x7 : i32
  %n = pto.load_scalar %in[%c0] : !pto.ptr<i32> -> i32
  %minus = arith.subi %0, %n : i32
  %floor = arith.floordivsi %minus, %2 : i32
  %high = arith.shrui %minus, %4 : i32
  %pair:2 = scf.for %i = %0 to %n step %1 iter_args(%a = %0, %b = %1) -> (i32, i32) : i32 {
    %sum = arith.addi %a, %b : i32
    scf.yield %b, %sum : i32, i32
  }
  %power = scf.while (%p = %1) : (i32) -> i32 {
    %small = arith.cmpi ult, %p, %n : i32
    scf.condition(%small) %p : i32
  } do {
  ^bb0(%q: i32):
    %next = func.call @triple(%q) : (i32) -> i32
    scf.yield %next : i32
  }
  %less = arith.cmpi ult, %minus, %n : i32
  %chosen = scf.if %less -> (i32) { scf.yield %5 : i32 } else { scf.yield %6 : i32 }
  %real = arith.sitofp %minus : i32 to f32
  %quarter = arith.constant 0x3E800000 : f32
  %part = arith.mulf %real, %quarter : f32
  %whole = arith.fptosi %part : f32 to i32
  %byte = arith.trunci %minus : i32 to i8
  %wide = arith.extui %byte : i8 to i32
  call @put(%out, %0, %floor) : (!pto.ptr<i32>, i32, i32) -> ()
  call @put(%out, %1, %high) : (!pto.ptr<i32>, i32, i32) -> ()
  call @put(%out, %2, %pair#0) : (!pto.ptr<i32>, i32, i32) -> ()
  call @put(%out, %3, %pair#1) : (!pto.ptr<i32>, i32, i32) -> ()
  call @put(%out, %4, %power) : (!pto.ptr<i32>, i32, i32) -> ()
  call @put(%out, %5, %chosen) : (!pto.ptr<i32>, i32, i32) -> ()
  call @put(%out, %6, %whole) : (!pto.ptr<i32>, i32, i32) -> ()
  call @put(%out, %7, %wide) : (!pto.ptr<i32>, i32, i32) -> ()
  return
}
)";

}  // namespace ascsim::test
