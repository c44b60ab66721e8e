// Matmul<>: its calls give their tensors to a MatmulObject.
#pragma once

#include "ascendc/library/matmul_object.hpp"
#include "kernel_operator.h"

#define ASCSIM_IN_MATMUL ::ascsim::isa::Site site = ::ascsim::isa::Site::in_library(::ascsim::isa::Via::Matmul)

namespace ascsim::ascendc {

template <typename Type>
constexpr MatrixKind matrix_kind() {
  return {space_of(Type::pos), stored_type<typename Type::T>(), Type::format, Type::layout, Type::isTrans,
          Type::ibShare};
}

template <typename Type>
concept HasScales = requires { Type::scalePosition; };

template <typename Type>
constexpr MatrixKind kind_of_scales() {
  if constexpr (HasScales<Type>)
    return {space_of(Type::scalePosition), DType::U16, Type::scaleFormat, LayoutMode::NONE, Type::isScaleTrans};
  return {};
}

constexpr MatmulApiStaticTiling as_static_tiling(const MatmulApiStaticTiling& tiling) { return tiling; }
constexpr MatmulApiStaticTiling as_static_tiling(const MatmulConfig& config) { return {{}, config}; }

template <typename T>
MatrixPlace matrix_at(const AscendC::GlobalTensor<T>& tensor,
                      AscendC::CacheRwMode access = AscendC::CacheRwMode::READ) {
  return {Space::Gm, reinterpret_cast<uintptr_t>(tensor.ascsim_pointer(access).data)};
}
template <typename T>
MatrixPlace matrix_at(const AscendC::LocalTensor<T>& tensor,
                      AscendC::CacheRwMode /*access*/ = AscendC::CacheRwMode::READ) {
  const Tensor local = tensor;
  return {local.space, local.address, local};
}

template <typename T>
concept AnyTensor = IsGlobal<T> || IsLocal<T>;

}  // namespace ascsim::ascendc

namespace AscendC {

template <typename A, typename B, typename C, typename Bias = C, const auto& Config = CFG_NORM,
          typename Callbacks = MatmulCallBackFunc<>,
          template <const auto&, typename...> class Policy = Impl::Detail::MatmulPolicy>
class MatmulImpl {
  using Result = typename C::T;
  static constexpr MatmulApiStaticTiling kConstants = ascsim_c::as_static_tiling(Config);
  static constexpr ascsim_c::MatmulKind kKind = {ascsim_c::matrix_kind<A>(),
                                                 ascsim_c::matrix_kind<B>(),
                                                 ascsim_c::matrix_kind<C>(),
                                                 ascsim_c::matrix_kind<Bias>(),
                                                 ascsim_c::kind_of_scales<A>(),
                                                 ascsim_c::kind_of_scales<B>(),
                                                 ascsim_c::HasScales<A>,
                                                 kConstants.cfg,
                                                 kConstants,
                                                 Policy<Config, void, A, B, C, Bias>::kKind,
                                                 Callbacks::DataCopyOutPtr,
                                                 Callbacks::CopyA1Ptr,
                                                 Callbacks::CopyB1Ptr};
  static_assert(sizeof(typename A::T) == sizeof(typename B::T),
                "ascsim does not support a Matmul<> that widens B on its way; A and B need elements of one size");
  static_assert(!kConstants.cfg.intraBlockPartSum && !kConstants.cfg.isCO1Shared,
                "ascsim does not support intraBlockPartSum and isCO1Shared");

 public:
  void Init(const TCubeTiling* tiling, TPipe* /*the current one*/ = nullptr, ASCSIM_IN_MATMUL) {
    ascsim_object.init(tiling, site);
  }
  void End(ASCSIM_IN_MATMUL) { ascsim_object.end(site); }

  void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
  void SetOrgShape(int m, int n, int a_k, int b_k, int c_n = 0) {
    TCubeTiling& tiling = ascsim_object.tiling;
    std::tie(tiling.M, tiling.N, tiling.Ka, tiling.Kb, ascsim_object.c_pitch) = std::tie(m, n, a_k, b_k, c_n);
  }
  void SetSingleShape(int m, int n, int k) { ascsim_object.set_part(m, n, k); }
  void SetTail(int m = -1, int n = -1, int k = -1) { ascsim_object.set_part(m, n, k); }

#define ASCSIM_INPUT(name, input, transposed_by_default)                                            \
  void name(const ascsim_c::AnyTensor auto& tensor, bool is_transposed = (transposed_by_default)) { \
    ascsim_object.set_input(ascsim_object.input, ascsim_c::matrix_at(tensor), is_transposed);       \
  }
  ASCSIM_INPUT(SetTensorA, a, false)
  ASCSIM_INPUT(SetTensorB, b, false)
  ASCSIM_INPUT(SetTensorScaleA, a_scales, false)
  ASCSIM_INPUT(SetTensorScaleB, b_scales, true)
#undef ASCSIM_INPUT
  void SetTensorA(typename A::T value) { set_constant(ascsim_object.a, value); }
  void SetTensorB(typename B::T value) { set_constant(ascsim_object.b, value); }

  void SetBias(const ascsim_c::AnyTensor auto& tensor) {
    ascsim_object.set_input(ascsim_object.bias, ascsim_c::matrix_at(tensor), false);
    ascsim_object.has_bias = kKind.config.enableSetBias;
  }
  void DisableBias() { ascsim_object.has_bias = false; }
  void ClearBias() { DisableBias(); }
  void SetQuantScalar(uint64_t scale) {
    ascsim_object.scale = {scale, true};
    ascsim_object.scales.place = {};
  }
  void SetQuantVector(const ascsim_c::AnyTensor auto& tensor) {
    ascsim_object.set_input(ascsim_object.scales, ascsim_c::matrix_at(tensor), false);
  }

  void SetHF32(bool is_on = false, int32_t rounding = 0, ASCSIM_IN_MATMUL) {
    ascsim_object.set_hf32(is_on, rounding, site);
  }
  void SetSubBlockIdx(uint8_t partner) { ascsim_object.partner = partner; }
  uint8_t GetSubBlockIdx() const { return ascsim_object.partner; }
  void SetUserDefInfo(uint64_t info) { ascsim_object.user_info = info; }
  void SetSelfDefineData(uint64_t data) { ascsim_object.user_data = data; }
  void SetBatchNum(int32_t a_count, int32_t b_count) { batches_ = {a_count, b_count, 0, 0}; }
  template <typename T>
  void SetWorkspace(const GlobalTensor<T>& tensor) {
    ascsim_object.workspace = ascsim_c::matrix_at(tensor);
  }
  void SetWorkspace(const void* first, int /*count*/) {
    ascsim_object.workspace = {ascsim_c::Space::Gm, reinterpret_cast<uintptr_t>(first)};
  }
  // These chips change layouts on the way, with no room in UB.
  void SetLocalWorkspace(const LocalTensor<uint8_t>& /*unused*/) {}

  template <bool sync = true>
  bool Iterate(bool accumulates = false, ASCSIM_IN_MATMUL) {
    return sync || accumulates ? ascsim_object.iterate(accumulates, {}, site) : ascsim_object.iterate_ahead(site);
  }
  template <bool sync = true, typename T>
  bool Iterate(bool accumulates, const LocalTensor<T>& sums, ASCSIM_IN_MATMUL) {
    return ascsim_object.iterate(accumulates, ascsim_c::matrix_at(sums), site);
  }

  template <bool sync = true>
  void GetTensorC(const ascsim_c::AnyTensor auto& to, uint8_t atomic = 0, bool is_sequential = false,
                  ASCSIM_IN_MATMUL) {
    ascsim_object.fetch(result_at(to), {atomic, is_sequential, sync}, site);
  }
  template <bool sync = true>
  void GetTensorC(const GlobalTensor<Result>& /*global*/, const LocalTensor<Result>& /*local*/, auto... /*options*/) {
    static_assert(sizeof(Result) == 0, "ascsim does not support GetTensorC into both global memory and UB");
  }
  template <bool sync = true>
  GlobalTensor<Result> GetTensorC(uint8_t /*atomic*/ = 0, bool /*is_sequential*/ = false, ASCSIM_IN_MATMUL) {
    return {reinterpret_cast<Result*>(ascsim_object.fetch_in_place(site))};
  }
  void AsyncGetTensorC(const LocalTensor<Result>& to, ASCSIM_IN_MATMUL) { GetTensorC<false>(to, 0, true, site); }
  // AsyncGetTensorC has left the copy on MTE2.
  void WaitGetTensorC(ASCSIM_IN_MATMUL) { PipeBarrier<PIPE_ALL>(site); }

  template <bool sync = true>
  void IterateAll(const ascsim_c::AnyTensor auto& to, uint8_t atomic = 0, bool is_sequential = false,
                  bool is_waited_for = false, bool is_fake = false, ASCSIM_IN_MATMUL) {
    ascsim_object.iterate_all(is_fake ? ascsim_c::MatrixPlace{} : result_at(to),
                              {atomic, is_sequential, sync, is_waited_for}, site);
  }
  void WaitIterateAll(ASCSIM_IN_MATMUL) { ascsim_object.wait(site); }

  template <bool sync = true, bool waitIterateBatch = false>
  void IterateBatch(const ascsim_c::AnyTensor auto& to, uint32_t a_count, uint32_t b_count, bool is_sequential,
                    uint32_t a_stride = 0, uint32_t b_stride = 0, uint32_t /*reserved*/ = 0,
                    bool /*a batch always starts from zero*/ = false, uint8_t atomic = 0, ASCSIM_IN_MATMUL) {
    ascsim_object.iterate_batches(result_at(to), {a_count, b_count, a_stride, b_stride},
                                  {atomic, is_sequential, sync, waitIterateBatch}, site);
  }
  template <std::same_as<bool> Flag>
  void IterateBatch(const ascsim_c::AnyTensor auto& to, Flag accumulates, uint8_t atomic, bool is_sequential,
                    uint32_t a_stride = 0, uint32_t b_stride = 0, uint32_t reserved = 0, ASCSIM_IN_MATMUL) {
    IterateBatch<true, false>(to, static_cast<uint32_t>(batches_.a_count), static_cast<uint32_t>(batches_.b_count),
                              is_sequential, a_stride, b_stride, reserved, accumulates, atomic, site);
  }
  template <bool sync = true, bool waitIterateBatch = false>
  void IterateNBatch(uint32_t rounds, uint32_t a_count, uint32_t b_count, bool is_sequential, uint32_t a_stride = 0,
                     uint32_t b_stride = 0, uint32_t /*reserved*/ = 0, ASCSIM_IN_MATMUL) {
    ascsim_object.iterate_batches(ascsim_object.workspace, {a_count, b_count, a_stride, b_stride, rounds},
                                  {0, is_sequential, sync, true}, site);
  }
  void WaitIterateBatch(ASCSIM_IN_MATMUL) { ascsim_object.wait(site); }

#define ASCSIM_BATCH_RESULT(name)                                                                              \
  template <bool sync = true>                                                                                  \
  GlobalTensor<Result> name(uint32_t a_count, uint32_t b_count, bool /*reserved*/ = false, ASCSIM_IN_MATMUL) { \
    return {reinterpret_cast<Result*>(ascsim_object.fetch_batch({}, Std::max(a_count, b_count), site))};       \
  }                                                                                                            \
  template <bool sync = true>                                                                                  \
  void name(const LocalTensor<Result>& to, uint32_t a_count, uint32_t b_count, bool /*reserved*/ = false,      \
            ASCSIM_IN_MATMUL) {                                                                                \
    ascsim_object.fetch_batch(result_at(to), Std::max(a_count, b_count), site);                                \
  }
  ASCSIM_BATCH_RESULT(GetBatchTensorC)
  ASCSIM_BATCH_RESULT(GetBatchC)
#undef ASCSIM_BATCH_RESULT

  ascsim_c::MatmulObject ascsim_object{kKind};

 private:
  static ascsim_c::MatrixPlace result_at(const auto& tensor) { return ascsim_c::matrix_at(tensor, CacheRwMode::WRITE); }
  void set_constant(ascsim_c::MatmulInput& input, auto value) {
    ascsim_object.set_input(input, {}, false);
    input.constant = ascsim_c::scalar_of(value);
  }

  ascsim_c::BatchShape batches_{1, 1, 0, 0};
};

template <typename A, typename B, typename C, typename Bias = C, const auto& Config = CFG_NORM,
          typename Callbacks = MatmulCallBackFunc<>,
          template <const auto&, typename...> class Policy = Impl::Detail::MatmulPolicy>
using Matmul = MatmulImpl<A, B, C, Bias, Config, Callbacks, Policy>;

}  // namespace AscendC

namespace matmul = AscendC;

namespace ascsim::ascendc {

// REGIST_MATMUL_OBJ lists objects, each followed by its tiling. A single one may have none.
template <typename Object>
void register_matmuls(Site site, Object& object) {
  if (object.ascsim_object.kind.constants.singleCoreK > 0) object.Init(nullptr, nullptr, site);
}
template <typename Object, typename... Rest>
void register_matmuls(Site site, Object& object, const TCubeTiling* tiling, Rest&&... rest) {
  object.Init(tiling, nullptr, site);
  if constexpr (sizeof...(Rest) > 0) register_matmuls(site, rest...);
}

template <typename... Listed>
MatmulService matmul_service(void* workspace, Site site, Listed&&... listed) {
  const auto object_of = [](auto& given) -> MatmulObject* {
    if constexpr (requires { given.ascsim_object; }) return &given.ascsim_object;
    return nullptr;
  };
  return {{object_of(listed)...}, workspace, site};
}

}  // namespace ascsim::ascendc

#define ASCSIM_MATMUL_SITE ::ascsim::isa::Site::in_library(::ascsim::isa::Via::Matmul)
// The driver takes the name after `sizeof` as a sign of the cores that the kernel needs.
#ifdef ASCENDC_CUBE_ONLY
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)               \
  static_cast<void>(sizeof(decltype(pipe)) + sizeof(PIPE_M)); \
  ::ascsim::ascendc::register_matmuls(ASCSIM_MATMUL_SITE, __VA_ARGS__)
#else
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)                                                     \
  static_cast<void>(sizeof(decltype(pipe)) + sizeof(PIPE_M) + sizeof(::AscendC::TPosition::VECIN)); \
  ::ascsim::ascendc::MatmulService ascsim_service =                                                 \
      ::ascsim::ascendc::matmul_service(workspace, ASCSIM_MATMUL_SITE, __VA_ARGS__);                \
  ::ascsim::ascendc::register_matmuls(ASCSIM_MATMUL_SITE, __VA_ARGS__);                             \
  if (ascsim_service.serve()) return
#endif
