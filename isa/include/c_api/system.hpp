// The C API's synchronisation, atomics, caches, registers and scalar arithmetic.
#pragma once

#include "c_api/call.hpp"

// Flags and barriers on pipes that the core lacks do nothing.
inline void asc_sync_notify(pipe_t from, pipe_t to, int id, ASCSIM_DIRECT_SITE) {
  ascsim::ascendc::synchronise_if_here({ascsim::isa::SyncKind::SetFlag, from, to, id, 0, site});
}
inline void asc_sync_wait(pipe_t from, pipe_t to, int id, ASCSIM_DIRECT_SITE) {
  ascsim::ascendc::synchronise_if_here({ascsim::isa::SyncKind::WaitFlag, to, from, id, 0, site});
}
inline void asc_sync_pipe(pipe_t pipe, ASCSIM_DIRECT_SITE) {
  ascsim::ascendc::synchronise_if_here({ascsim::isa::SyncKind::Barrier, pipe, pipe, 0, 0, site});
}
inline void asc_sync(ASCSIM_DIRECT_SITE) { asc_sync_pipe(PIPE_ALL, site); }
inline void asc_sync_vec(ASCSIM_DIRECT_SITE) { asc_sync_pipe(PIPE_ALL, site); }
inline void asc_sync_data_barrier(mem_dsb_t scope, ASCSIM_SITE) { dsb(scope, site); }

namespace ascsim::ascendc {

// The vector pipe, the other copy pipe and this one itself then wait for what it has been given.
inline void finish_copies(pipe_t pipe, pipe_t other, int id, Site site) {
  for (const pipe_t waiter : {other, PIPE_V}) asc_sync_notify(pipe, waiter, id, site);
  for (const pipe_t waiter : {other, PIPE_V}) asc_sync_wait(pipe, waiter, id, site);
  asc_sync_pipe(pipe, site);
}

}  // namespace ascsim::ascendc

inline void asc_sync_mte2(int id, ASCSIM_SITE) { ascsim::ascendc::finish_copies(PIPE_MTE2, PIPE_MTE3, id, site); }
inline void asc_sync_mte3(int id, ASCSIM_SITE) { ascsim::ascendc::finish_copies(PIPE_MTE3, PIPE_MTE2, id, site); }

#define ASCSIM_SIGNALS(name, mode)                                                \
  inline void asc_sync_##name##_arrive(pipe_t pipe, int id, ASCSIM_DIRECT_SITE) { \
    ascsim::ascendc::signal_cores(mode, pipe, id, site);                          \
  }                                                                               \
  inline void asc_sync_##name##_wait(pipe_t pipe, int id, ASCSIM_SITE) {          \
    ascsim::ascendc::wait_for_cores(mode, pipe, id, site);                        \
  }
ASCSIM_SIGNALS(inter, 0)
ASCSIM_SIGNALS(subblock, 1)
ASCSIM_SIGNALS(block, 2)

#if __NPU_ARCH__ != 2201
ASCSIM_SIGNALS(intra, 4)

enum ascMutexExecuteMode : uint8_t { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };
inline void asc_lock(pipe_t pipe, int id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK, ASCSIM_SITE) {
  ascsim::ascendc::synchronise_if_here({ascsim::isa::SyncKind::GetBuffer, pipe, pipe, id, mode, site});
}
inline void asc_unlock(pipe_t pipe, int id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK, ASCSIM_SITE) {
  ascsim::ascendc::synchronise_if_here({ascsim::isa::SyncKind::ReleaseBuffer, pipe, pipe, id, mode, site});
}

constexpr int64_t asc_get_vf_len() { return ascsim::isa::kVectorBytes; }
inline int64_t asc_get_ar_spr(ASCSIM_SITE) { return get_ar(site); }
inline int64_t asc_get_squeeze_status(ASCSIM_SITE) { return get_ar(site); }

#define ASCSIM_ATOMIC(name, call, value)                                        \
  template <typename T>                                                         \
  T asc_atomic_##name(T* address, std::type_identity_t<T> given, ASCSIM_SITE) { \
    return AscendC::call(address, static_cast<T>(value), site);                 \
  }
ASCSIM_ATOMIC(add, AtomicAdd, given)
ASCSIM_ATOMIC(sub, AtomicAdd, T{} - given)
ASCSIM_ATOMIC(max, AtomicMax, given)
ASCSIM_ATOMIC(min, AtomicMin, given)
ASCSIM_ATOMIC(exch, AtomicExch, given)
#undef ASCSIM_ATOMIC
template <typename T>
T asc_atomic_cas(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value, ASCSIM_SITE) {
  return AscendC::AtomicCas(address, expected, value, site);
}
ASCSIM_C_REFUSAL(atomic_and, "use asc_atomic_cas in a loop")
ASCSIM_C_REFUSAL(atomic_or, "use asc_atomic_cas in a loop")
ASCSIM_C_REFUSAL(atomic_xor, "use asc_atomic_cas in a loop")
ASCSIM_C_REFUSAL(atomic_inc, "use asc_atomic_cas in a loop")
ASCSIM_C_REFUSAL(atomic_dec, "use asc_atomic_cas in a loop")
#endif
#undef ASCSIM_SIGNALS

#define ASCSIM_ATOMIC_MODES(suffix, T)                                                     \
  inline void asc_set_atomic_add_##suffix(ASCSIM_SITE) { AscendC::SetAtomicAdd<T>(site); } \
  inline void asc_set_atomic_max_##suffix(ASCSIM_SITE) { AscendC::SetAtomicMax<T>(site); } \
  inline void asc_set_atomic_min_##suffix(ASCSIM_SITE) { AscendC::SetAtomicMin<T>(site); }
ASCSIM_ATOMIC_MODES(float, float)
ASCSIM_ATOMIC_MODES(float16, half)
ASCSIM_ATOMIC_MODES(bfloat, bfloat16_t)
ASCSIM_ATOMIC_MODES(int, int32_t)
ASCSIM_ATOMIC_MODES(int16, int16_t)
ASCSIM_ATOMIC_MODES(int8, int8_t)
#undef ASCSIM_ATOMIC_MODES
inline void asc_set_atomic_none(ASCSIM_SITE) { set_atomic_none(site); }

union asc_store_atomic_config {
  uint64_t config = 0;
  __extension__ struct {
    uint64_t atomic_type : 3, atomic_op : 2, reserved1 : 59;
  };
};
inline void asc_set_store_atomic_config_v1(int type, int operation, ASCSIM_SITE) {
  set_st_atomic_cfg(static_cast<atomic_type_t>(type), static_cast<atomic_op_t>(operation), site);
}
inline void asc_set_store_atomic_config_v2(int type, int operation, ASCSIM_SITE) {
  asc_set_store_atomic_config_v1(type, operation, site);
}
inline void asc_get_store_atomic_config(asc_store_atomic_config& word) {
  word.config = static_cast<uint64_t>(get_st_atomic_cfg());
}

template <typename Word>
void asc_store_dev(Word* address, std::type_identity_t<Word> value, ASCSIM_SITE) {
  st_dev(value, address, 0, site);
}
inline void asc_dcci_single(const void* address, ASCSIM_SITE) { dcci(address, SINGLE_CACHE_LINE, CACHELINE_ALL, site); }
inline void asc_dcci_entire_all(ASCSIM_SITE) { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_ALL, site); }
inline void asc_dcci_entire_out(ASCSIM_SITE) { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_OUT, site); }
inline void asc_dcci_entire_atomic(ASCSIM_SITE) { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_ATOMIC, site); }
ASCSIM_C_REFUSAL(dcci_entire_ub, "the scalar unit reaches UB without a cache here")
ASCSIM_C_REFUSAL(ub_dcci_single, "the scalar unit reaches UB without a cache here")
ASCSIM_C_REFUSAL(dci, "use asc_dcci_entire_all")
inline void asc_datacache_preload(const void* base, int64_t offset) { dc_preload(base, offset); }
inline void asc_icache_preload(const void* code, int64_t length) { preload(code, length); }

inline void asc_init(ASCSIM_SITE) { AscendC::InitSocState(site); }
inline void asc_set_ctrl(uint64_t word, ASCSIM_SITE) { set_ctrl(word, site); }
inline void asc_set_ffts_base_addr(uint64_t address) { set_ffts_base_addr(address); }
inline void asc_get_arch_ver(uint32_t& version) { AscendC::GetArchVersion(version); }

#define ASCSIM_RENAMED(name, intrinsic) \
  auto asc_##name(auto... arguments) { return intrinsic(arguments...); }
ASCSIM_RENAMED(get_block_idx, get_block_idx)
ASCSIM_RENAMED(get_block_num, get_block_num)
ASCSIM_RENAMED(get_sub_block_id, get_subblockid)
ASCSIM_RENAMED(get_sub_block_num, get_subblockdim)
ASCSIM_RENAMED(get_core_id, get_coreid)
ASCSIM_RENAMED(get_system_cycle, get_sys_cnt)
ASCSIM_RENAMED(get_program_counter, get_pc)
ASCSIM_RENAMED(get_ctrl, get_ctrl)
ASCSIM_RENAMED(get_ffts_base_addr, get_ffts_base_addr)
ASCSIM_RENAMED(get_icache_preload_status, get_icache_prl_st)
ASCSIM_RENAMED(get_phy_buf_addr, get_imm)
ASCSIM_RENAMED(get_status, get_status)
ASCSIM_RENAMED(get_overflow_status, get_overflow_status)
ASCSIM_RENAMED(get_phy_stack_base, get_stack_phy_base)
ASCSIM_RENAMED(sflbits, sflbits)
ASCSIM_RENAMED(ffz, sff0)
ASCSIM_RENAMED(ffs, sff1)
ASCSIM_RENAMED(popc, bcnt1)
ASCSIM_RENAMED(zero_bits_cnt, bcnt0)
ASCSIM_RENAMED(clz, clz)
ASCSIM_RENAMED(set_nthbit, sbitset1)
ASCSIM_RENAMED(clear_nthbit, sbitset0)
#undef ASCSIM_RENAMED
ASCSIM_C_REFUSAL(get_smmu_tag_version, "it has no address translation")
ASCSIM_C_REFUSAL(get_sys_virtual_base, "it has no address translation")

inline int32_t asc_float2int32_rn(float x) { return static_cast<int32_t>(conv_f322s32r(x)); }
inline int32_t asc_float2int32_rna(float x) { return static_cast<int32_t>(conv_f322s32a(x)); }
inline int32_t asc_float2int32_rd(float x) { return static_cast<int32_t>(conv_f322s32f(x)); }
inline int32_t asc_float2int32_ru(float x) { return static_cast<int32_t>(conv_f322s32c(x)); }
