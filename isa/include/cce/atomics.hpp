// The atomic mode of stores to global memory, and the scalar unit's own atomic store.
#pragma once

#include "ascsim/elements.hpp"
#include "ascsim/machine/copy.hpp"

enum atomic_type_t : int { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum atomic_op_t : int { ATOMIC_SUM };

#define ASCSIM_ATOMIC_SETTER(name, field, value) \
  inline void name(ASCSIM_SITE) { write_control(ascsim::isa::control::field, value, site); }
ASCSIM_ATOMIC_SETTER(set_atomic_none, kAtomicType, ATOMIC_NONE)
ASCSIM_ATOMIC_SETTER(set_atomic_f32, kAtomicType, ATOMIC_F32)
ASCSIM_ATOMIC_SETTER(set_atomic_f16, kAtomicType, ATOMIC_F16)
ASCSIM_ATOMIC_SETTER(set_atomic_s16, kAtomicType, ATOMIC_S16)
ASCSIM_ATOMIC_SETTER(set_atomic_s32, kAtomicType, ATOMIC_S32)
ASCSIM_ATOMIC_SETTER(set_atomic_s8, kAtomicType, ATOMIC_S8)
ASCSIM_ATOMIC_SETTER(set_atomic_bf16, kAtomicType, ATOMIC_BF16)
ASCSIM_ATOMIC_SETTER(set_atomic_add, kAtomicOperation, 0)
ASCSIM_ATOMIC_SETTER(set_atomic_max, kAtomicOperation, 1)
ASCSIM_ATOMIC_SETTER(set_atomic_min, kAtomicOperation, 2)
#undef ASCSIM_ATOMIC_SETTER

inline void set_st_atomic_cfg(uint64_t packed, ASCSIM_SITE) {
  write_register(ascsim::isa::Register::StoreAtomics, packed, site);
}

inline void set_st_atomic_cfg(atomic_type_t type, atomic_op_t operation, ASCSIM_SITE) {
  using namespace ascsim::isa::store_atomics;
  set_st_atomic_cfg(kType.holding(static_cast<uint64_t>(type)) | kOperation.holding(static_cast<uint64_t>(operation)),
                    site);
}

inline int64_t get_st_atomic_cfg() { return static_cast<int64_t>(read_register(ascsim::isa::Register::StoreAtomics)); }

template <typename T>
void st_atomic(std::type_identity_t<T> value, volatile T* address, ASCSIM_SITE) {
  using namespace ascsim::isa;
  static_assert(sizeof(T) <= 4, "st_atomic takes elements of up to 32 bits");
  issue(ops::atomic_word, {global_pointer(address), sizeof(T), scalar_operand(value)}, site);
}
