// The core's remaining registers and hints, and the intrinsics that ascsim refuses by name.
#pragma once

#include "ascsim/machine/registers.hpp"

// The vendor's enumerators (L1, UB, ...) would collide with kernels' own names, and callers cast a number anyway.
enum mem_t : int {};

inline void set_lpcnt(uint64_t value, ASCSIM_SITE) { write_register(ascsim::isa::Register::LoopCount, value, site); }
inline int64_t get_lpcnt() { return static_cast<int64_t>(read_register(ascsim::isa::Register::LoopCount)); }

inline void set_condition_flag(uint64_t value, ASCSIM_SITE) {
  write_register(ascsim::isa::Register::ConditionFlag, value, site);
}
inline int64_t get_condition_flag() {
  return static_cast<int64_t>(read_register(ascsim::isa::Register::ConditionFlag));
}

// An address in the caller's code, as preload() takes it.
[[gnu::noinline]] inline int64_t get_pc() { return reinterpret_cast<intptr_t>(__builtin_return_address(0)); }

// A read takes as long here whether the data cache has its line or not, so there is nothing to gain.
inline void dc_preload(const volatile void* /*base*/, int64_t /*byte_offset*/) {}

// As in generation.hpp, only a call that is compiled is refused.
#define ASCSIM_UNSUPPORTED_INTRINSIC(name, reason)                                      \
  template <int = 0>                                                                    \
  int64_t name(auto... /*arguments*/) {                                                 \
    static_assert(sizeof(__func__) == 0, "ascsim does not support " #name ": " reason); \
    return 0;                                                                           \
  }
ASCSIM_UNSUPPORTED_INTRINSIC(hset_flag, "use set_flag after the instruction")
ASCSIM_UNSUPPORTED_INTRINSIC(hwait_flag, "use wait_flag before the instruction")
ASCSIM_UNSUPPORTED_INTRINSIC(get_status, "it keeps no status bits")
ASCSIM_UNSUPPORTED_INTRINSIC(get_overflow_status, "it keeps no status bits")
ASCSIM_UNSUPPORTED_INTRINSIC(fake_overflow_status_1, "it keeps no status bits")
ASCSIM_UNSUPPORTED_INTRINSIC(set_data_exp_0, "it raises no data exceptions")
ASCSIM_UNSUPPORTED_INTRINSIC(set_data_exp_1, "it raises no data exceptions")
ASCSIM_UNSUPPORTED_INTRINSIC(set_data_exp_2, "it raises no data exceptions")
ASCSIM_UNSUPPORTED_INTRINSIC(set_data_exp_3, "it raises no data exceptions")
ASCSIM_UNSUPPORTED_INTRINSIC(set_pcie_rd_ctrl, "it has no PCIe")
ASCSIM_UNSUPPORTED_INTRINSIC(get_thread_id, "it has no threads within a task")
ASCSIM_UNSUPPORTED_INTRINSIC(get_thread_dim, "it has no threads within a task")
ASCSIM_UNSUPPORTED_INTRINSIC(get_para_base, "a kernel's arguments do not lie in device memory")
ASCSIM_UNSUPPORTED_INTRINSIC(get_stack_phy_base, "a kernel's stack does not lie in device memory")
ASCSIM_UNSUPPORTED_INTRINSIC(get_l2_in_main, "L2 has no addresses of its own")
ASCSIM_UNSUPPORTED_INTRINSIC(get_l2_vaddr_base, "L2 has no addresses of its own")

#if __NPU_ARCH__ == 2201
// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is the vendor's.
#define __VEC_SCOPE__ _Pragma("GCC error \"only the 950 has __VEC_SCOPE__; the kernel is being compiled for A2/A3\"")
#endif
