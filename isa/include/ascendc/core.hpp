// Which core a kernel is on, and the modes of that core.
#pragma once

#include "ascendc/types.hpp"
#include "cce/atomics.hpp"
#include "cce/builtins.hpp"
#include "cce/system.hpp"
#include "cce/vector.hpp"

namespace AscendC {
inline constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
}  // namespace AscendC

#ifdef ASCSIM_DEVICE_PASS
namespace ascsim::ascendc {
constexpr int32_t core_type_of(isa::CoreKind kind) { return kind == isa::CoreKind::Cube ? AscendC::AIC : AscendC::AIV; }
}  // namespace ascsim::ascendc
inline constexpr int32_t g_coreType = ascsim::ascendc::core_type_of(ascsim::isa::CoreKind::ASCSIM_DEVICE_PASS);
#endif
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_NOT_AIC constexpr(g_coreType != AscendC::AIC)
#define ASCEND_IS_NOT_AIV constexpr(g_coreType != AscendC::AIV)

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
};

// The driver reads the type from the kernel's text.
#define KERNEL_TASK_TYPE_DEFAULT(type) static_assert(sizeof(::KernelMetaType{type}) != 0)

inline uint8_t* GetSysWorkSpacePtr() { return static_cast<uint8_t*>(ascsim::isa::core_registers.globals.workspace); }
inline void SetSysWorkSpacePtr(uint8_t* workspace) { ascsim::isa::core_registers.globals.workspace = workspace; }

namespace AscendC {

inline int64_t GetBlockNum() { return get_block_num(); }
inline int64_t GetSubBlockIdx() { return get_subblockid(); }
inline int64_t GetSubBlockNum() { return get_subblockdim(); }
inline int64_t GetTaskRatio() { return get_subblockdim(); }
inline int64_t GetTaskRation() { return get_subblockdim(); }
inline int64_t GetBlockIdx() { return get_block_idx() * get_subblockdim() + get_subblockid(); }
inline int64_t GetSystemCycle() { return get_sys_cnt(); }
inline int64_t GetProgramCounter() { return get_pc(); }
inline void GetArchVersion(uint32_t& version) { version = static_cast<uint32_t>(get_arch_ver() >> 32); }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetUBSizeInBytes() { return ascsim_c::kOn950 ? TOTAL_UB_SIZE : 0; }
inline uint32_t GetRuntimeUBSize() { return GetUBSizeInBytes(); }
constexpr uint32_t GetVecLen() { return ascsim_c::kOn950 ? VECTOR_REG_WIDTH : 0; }

using ::GetSysWorkSpacePtr;
inline void SetSysWorkspace(uint8_t* workspace) { SetSysWorkSpacePtr(workspace); }
inline void SetSysWorkspaceForce(uint8_t* workspace) { SetSysWorkSpacePtr(workspace); }
// An operator project's build would have made its argument the system's workspace by now.
inline uint8_t* GetUserWorkspace(uint8_t* workspace) {
  if (GetSysWorkSpacePtr() == nullptr) SetSysWorkSpacePtr(workspace);
  return GetSysWorkSpacePtr() + RESERVED_WORKSPACE;
}
inline void SetSyncBaseAddr(uint64_t address) { set_ffts_base_addr(address); }

enum class MaskMode : uint8_t { NORMAL, COUNTER };

inline void SetMaskCount(ASCSIM_HERE) { set_mask_count(site); }
inline void SetMaskNorm(ASCSIM_HERE) { set_mask_norm(site); }
inline void ResetMask(ASCSIM_HERE) { set_vector_mask(FULL_MASK, FULL_MASK, site); }

template <typename T, MaskMode Mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, ASCSIM_HERE) {
  set_vector_mask(high, low, site);
}

template <typename T, MaskMode Mode = MaskMode::NORMAL>
void SetVectorMask(int32_t length, ASCSIM_HERE) {
  const auto first = [](int32_t lanes) {
    return lanes <= 0 ? 0 : lanes >= 64 ? FULL_MASK : (uint64_t{1} << lanes) - 1;
  };
  if (Mode == MaskMode::COUNTER) return set_vector_mask(0, static_cast<uint32_t>(length), site);
  set_vector_mask(first(length - 64), first(length), site);
}

template <typename T>
void SetAtomicType(ASCSIM_HERE) {
  using ascsim_c::OneOf;
  static_assert(OneOf<T, float, half, bfloat16_t, int32_t, int16_t, int8_t>,
                "atomic stores take float, half, bfloat16_t, int32_t, int16_t or int8_t");
  constexpr atomic_type_t kType = OneOf<T, float>        ? ATOMIC_F32
                                  : OneOf<T, half>       ? ATOMIC_F16
                                  : OneOf<T, bfloat16_t> ? ATOMIC_BF16
                                  : sizeof(T) == 4       ? ATOMIC_S32
                                  : sizeof(T) == 2       ? ATOMIC_S16
                                                         : ATOMIC_S8;
  write_control(ascsim_c::control::kAtomicType, kType, site);
}

#define ASCSIM_ATOMIC_MODE(name, intrinsic) \
  template <typename T>                     \
  void name(ASCSIM_HERE) {                  \
    intrinsic(site);                        \
    SetAtomicType<T>(site);                 \
  }
ASCSIM_ATOMIC_MODE(SetAtomicAdd, set_atomic_add)
ASCSIM_ATOMIC_MODE(SetAtomicMax, set_atomic_max)
ASCSIM_ATOMIC_MODE(SetAtomicMin, set_atomic_min)
#undef ASCSIM_ATOMIC_MODE

inline void DisableDmaAtomic(ASCSIM_HERE) { set_atomic_none(site); }
inline void SetAtomicNone(ASCSIM_HERE) { set_atomic_none(site); }

enum class AtomicDtype : uint8_t {
  ATOMIC_NONE,
  ATOMIC_F32,
  ATOMIC_F16,
  ATOMIC_S16,
  ATOMIC_S32,
  ATOMIC_S8,
  ATOMIC_BF16
};
enum class AtomicOp : uint8_t { ATOMIC_SUM };

template <AtomicDtype Type, AtomicOp Operation>
void SetStoreAtomicConfig(ASCSIM_HERE) {
  set_st_atomic_cfg(static_cast<atomic_type_t>(Type), static_cast<atomic_op_t>(Operation), site);
}
inline void GetStoreAtomicConfig(uint16_t& type, uint16_t& operation) {
  const auto word = static_cast<uint64_t>(get_st_atomic_cfg());
  type = static_cast<uint16_t>(ascsim_c::store_atomics::kType.of(word));
  operation = static_cast<uint16_t>(ascsim_c::store_atomics::kOperation.of(word));
}

template <int8_t First, int8_t Last>
void SetCtrlSpr(int64_t value, ASCSIM_HERE) {
  ascsim_c::write_control({First, Last - First + 1}, static_cast<uint64_t>(value), site);
}
template <int8_t First, int8_t Last>
int64_t GetCtrlSpr() {
  return static_cast<int64_t>(ascsim_c::BitField{First, Last - First + 1}.of(static_cast<uint64_t>(get_ctrl())));
}
template <int8_t First, int8_t Last>
void ResetCtrlSpr(ASCSIM_HERE) {
  constexpr uint64_t kAfterReset =
      ascsim_c::kOn950 ? uint64_t{1} << 60 | 8 : ascsim_c::control::kKeepsInfinities.mask();
  SetCtrlSpr<First, Last>(static_cast<int64_t>(kAfterReset >> First), site);
}

inline void InitSocState(ASCSIM_HERE) {
  set_atomic_none(site);
  set_mask_norm(site);
  if (ascsim_c::core_registers.core_kind == ascsim_c::CoreKind::Vector) return ResetMask(site);
  write_register(ascsim_c::Register::Padding, 0, site);
}

// Outside a fused super kernel, which ascsim does not build, the vendor's are empty too.
template <pipe_t OnVector = PIPE_MTE3, pipe_t OnCube = PIPE_FIX>
void SetNextTaskStart() {}
template <int = 0>
void WaitPreTaskEnd() {}

// Every instruction is profiled here.
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}

// g++ takes the members of an enum class for shadows of the constants above.
struct EngineType {
  static constexpr int32_t AIC = AscendC::AIC, AIV = AscendC::AIV;
};

template <int32_t Engine, auto Function, typename... Arguments>
void Async(Arguments... arguments) {
  if ((Engine == EngineType::AIC) == (ascsim_c::core_registers.core_kind == ascsim_c::CoreKind::Cube))
    Function(arguments...);
}

}  // namespace AscendC
