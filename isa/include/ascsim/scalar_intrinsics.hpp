// The CCE intrinsics that the scalar unit runs itself.
// Each call that touches memory takes time and lets the other cores run, which is what ends a polling loop.
#pragma once

#include <type_traits>

#include "ascsim/cce.hpp"
#include "ascsim/machine/scalar.hpp"

enum mem_dsb_t : int { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };
enum cache_line_t : int { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t : int { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

namespace ascsim::isa {

template <typename Word>
WordAccess global_word(const volatile Word* base, int64_t byte_offset, ScalarOperand scalar = {}) {
  static_assert(std::is_integral_v<Word>, "ld_dev and st_dev take a pointer to an integer");
  return {global_pointer(reinterpret_cast<const volatile char*>(base) + byte_offset), sizeof(Word), scalar};
}

void print_from_device(const char* format, ...);

template <typename T>
auto printable(T value) {
  if constexpr (std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>) {
    return static_cast<float>(value);
  } else {
    return value;
  }
}

}  // namespace ascsim::isa

inline void dsb(mem_dsb_t /*scope*/, ASCSIM_SITE) { issue(ascsim::isa::ops::dsb, {}, site); }

inline void dcci(const volatile void* address, uint64_t lines, uint64_t /*level*/ = CACHELINE_ALL, ASCSIM_SITE) {
  issue(ascsim::isa::ops::dcci, {ascsim::isa::global_pointer(address), lines == ENTIRE_DATA_CACHE}, site);
}

template <typename Word>
Word ld_dev(const volatile Word* base, int16_t byte_offset, ASCSIM_SITE) {
  Word value = 0;
  issue(ascsim::isa::ops::ld_dev, ascsim::isa::global_word(base, byte_offset), site, &value);
  return value;
}

// A store to the address given to set_ffts_base_addr is a cross-core signal that waits for no pipe.
template <typename Word>
void st_dev(std::type_identity_t<Word> value, volatile Word* base, int16_t byte_offset, ASCSIM_SITE) {
  using namespace ascsim::isa;
  const auto bits = static_cast<uint64_t>(value);
  const WordAccess word = global_word(base, byte_offset, {bits, true});
  if (word.global.data != nullptr && reinterpret_cast<uintptr_t>(word.global.data) == core_registers.ffts_base) {
    return synchronise(ffts_signal(SyncKind::StoreSignal, PIPE_S, bits, site));
  }
  issue(ops::st_dev, word, site);
}

// The instruction cache always hits in this model, so there is nothing to preload and no preload is ever pending.
inline void preload(const void* /*code*/, int64_t /*length*/) {}
inline int64_t get_icache_prl_st() { return 0; }

[[noreturn]] inline void trap(ASCSIM_SITE) {
  ascsim::isa::print_from_device("%s:%d: the kernel called trap()\n", site.file, site.line);
  __builtin_trap();
}

namespace cce {

template <typename... Values>
void printf(const char* format, Values... values) {
  ascsim::isa::print_from_device(format, ascsim::isa::printable(values)...);
}

}  // namespace cce
