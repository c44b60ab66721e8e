// The GEMM of probe-gemm through Matmul<>, with a tiling that is written out.
#include <kernel_operator.h>

#define ASCENDC_CUBE_ONLY
#include <lib/matmul_intf.h>

#include "probes_kernel.hpp"

namespace probes {

using namespace AscendC;

// The grid of cores covers as many rows as it can, and then the next so many.
template <bool UsesUnitFlag>
__global__ __cube__ void library_gemm(TCubeTiling tiling, __gm__ half* a, __gm__ half* b, __gm__ half* c) {
  static constexpr MatmulConfig kConfig = GetMDLConfig(false, false, 0, false, false, false, UsesUnitFlag);
  using Matrix = MatmulType<TPosition::GM, CubeFormat::ND, half>;
  TPipe pipe;
  Matmul<Matrix, MatmulType<TPosition::GM, CubeFormat::ND, half, true>, Matrix, Matrix, kConfig> product;
  REGIST_MATMUL_OBJ(&pipe, nullptr, product, &tiling);
  const int64_t grid_rows = GetBlockNum() / CeilDivision(tiling.N, tiling.singleCoreN);
  const int64_t left = GetBlockIdx() / grid_rows * tiling.singleCoreN;
  for (int64_t top = GetBlockIdx() % grid_rows * tiling.singleCoreM; top < tiling.M;
       top += grid_rows * tiling.singleCoreM) {
    product.SetTail(Std::min(tiling.singleCoreM, static_cast<int>(tiling.M - top)),
                    Std::min(tiling.singleCoreN, static_cast<int>(tiling.N - left)));
    product.SetTensorA(GlobalTensor<half>{a + top * tiling.Ka});
    product.SetTensorB(GlobalTensor<half>{b + left * tiling.Kb}, true);
    product.IterateAll(GlobalTensor<half>{c + top * tiling.N + left});
  }
  product.End();
}

void launch_library_gemm(const Gemm& gemm, const GemmShape& shape, int blocks, void* a, void* b, void* c) {
  const auto [m, n, a_steps, b_steps] = shape;
  TCubeTiling t;
  std::tie(t.M, t.N, t.Ka, t.Kb, t.singleCoreM, t.singleCoreN, t.singleCoreK) =
      std::tie(gemm.m, gemm.n, gemm.k, gemm.k, gemm.core_m, gemm.core_n, gemm.k);
  std::tie(t.baseM, t.baseN, t.baseK, t.stepKa, t.stepKb, t.depthA1, t.depthB1) =
      std::tuple(m, n, kGemmStep, a_steps, b_steps, a_steps * gemm.buffers, b_steps * gemm.buffers);
  t.stepM = t.stepN = t.dbL0C = 1;
  t.dbL0A = t.dbL0B = 2;
  auto *left = static_cast<half*>(a), *right = static_cast<half*>(b), *result = static_cast<half*>(c);
  // clang-format off
  if (gemm.unit_flag != 0) library_gemm<true><<<blocks, nullptr, nullptr>>>(t, left, right, result);
  if (gemm.unit_flag == 0) library_gemm<false><<<blocks, nullptr, nullptr>>>(t, left, right, result);
  // clang-format on
}

}  // namespace probes
