#include <iterator>
#include <utility>

#include "direct_exchange.hpp"
#include "nd_to_nz.hpp"
#include "streams.hpp"
#include "tuned_gemm.hpp"
#ifdef __DAV_VEC__
#include "vector_calls.hpp"
#endif

namespace probes {

__global__ AICORE __attribute__((aiv)) void read_into_ub(Read read, __gm__ half* x) { read_matrix<InUb>(read, x); }
__global__ AICORE __attribute__((aic)) void read_into_l1(Read read, __gm__ half* x) { read_matrix<InL1>(read, x); }

__global__ AICORE __attribute__((aiv)) void vector_add(Add add, __gm__ half* x, __gm__ half* y, __gm__ half* z) {
  add_rows(add, x, y, z);
}

__global__ AICORE void exchange(int rounds, bool to_cube, __gm__ half* slots, [[maybe_unused]] __gm__ half* x,
                                [[maybe_unused]] __gm__ half* y) {
#ifdef __DAV_CUBE__
  exchange_on_cube(rounds, to_cube, slots + get_block_idx() * kSlotElements);
#else
  exchange_on_vector(rounds, to_cube, slots + get_block_idx() * kSlotElements, x, y);
#endif
}

__global__ AICORE void direct_exchange([[maybe_unused]] int rounds, [[maybe_unused]] bool to_cube) {
#if __NPU_ARCH__ != 2201 && defined(__DAV_CUBE__)
  exchange_directly_on_cube(rounds, to_cube);
#elif __NPU_ARCH__ != 2201
  exchange_directly_on_vector(rounds, to_cube);
#endif
}

__global__ AICORE __attribute__((aiv)) void nd_to_nz(NdToNz plan, __gm__ half* x, __gm__ half* z) {
  rearrange_share(plan, x, z);
}

template <size_t Index>
__global__ AICORE __attribute__((aic)) void tuned_gemm(Gemm gemm, __gm__ half* a, __gm__ half* b, __gm__ half* c) {
  constexpr GemmShape kShape = kGemmShapes[Index];
  TunedGemm<kShape.m, kShape.n, kShape.a_steps, kShape.b_steps>(gemm, a, b, c).run();
}

__global__ AICORE __attribute__((aiv)) void repeat_instruction([[maybe_unused]] Vector vector,
                                                               [[maybe_unused]] __gm__ uint32_t* table) {
#ifdef __DAV_VEC__
  repeat_call(vector, table);
#endif
}

// clang-format off
void launch_read(const Read& read, bool to_l1, int blocks, void* x) {
  if (to_l1) return read_into_l1<<<blocks, nullptr, nullptr>>>(read, static_cast<half*>(x));
  read_into_ub<<<blocks, nullptr, nullptr>>>(read, static_cast<half*>(x));
}

void launch_add(const Add& add, int blocks, void* x, void* y, void* z) {
  vector_add<<<blocks, nullptr, nullptr>>>(add, static_cast<half*>(x), static_cast<half*>(y), static_cast<half*>(z));
}

void launch_exchange(int rounds, bool to_cube, int blocks, void* slots, void* x, void* y) {
  exchange<<<blocks, nullptr, nullptr>>>(rounds, to_cube, static_cast<half*>(slots), static_cast<half*>(x),
                                         static_cast<half*>(y));
}

void launch_direct_exchange(int rounds, bool to_cube, int blocks) {
  direct_exchange<<<blocks, nullptr, nullptr>>>(rounds, to_cube);
}

void launch_nd_to_nz(const NdToNz& plan, int blocks, void* x, void* z) {
  nd_to_nz<<<blocks, nullptr, nullptr>>>(plan, static_cast<half*>(x), static_cast<half*>(z));
}

template <size_t Index = 0>
void launch_shaped(const Gemm& gemm, int shape, int blocks, half* a, half* b, half* c) {
  if (shape == Index) return tuned_gemm<Index><<<blocks, nullptr, nullptr>>>(gemm, a, b, c);
  if constexpr (Index + 1 < std::size(kGemmShapes)) launch_shaped<Index + 1>(gemm, shape, blocks, a, b, c);
}

void launch_gemm(const Gemm& gemm, int shape, int blocks, void* a, void* b, void* c) {
  launch_shaped(gemm, shape, blocks, static_cast<half*>(a), static_cast<half*>(b), static_cast<half*>(c));
}

void launch_vector(const Vector& vector, int blocks, void* table) {
  repeat_instruction<<<blocks, nullptr, nullptr>>>(vector, static_cast<uint32_t*>(table));
}
// clang-format on

}  // namespace probes
