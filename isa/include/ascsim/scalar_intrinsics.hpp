// The CCE intrinsics that the scalar unit runs itself.
// Each call that touches memory takes time and lets the other cores run, which is what ends a polling loop.
#pragma once

#include <type_traits>

#include "ascsim/cce.hpp"

enum mem_dsb_t : int { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };
enum cache_line_t : int { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t : int { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

namespace ascsim::isa {

namespace ops {
extern const Definition dsb, dcci, ld_dev, st_dev, fetch_add;
}  // namespace ops

template <typename Word>
GlobalOperand global_word(const volatile Word* base, int64_t byte_offset) {
  static_assert(std::is_integral_v<Word>, "ld_dev and st_dev take a pointer to an integer");
  constexpr DType kBySize[] = {DType::U8, DType::U16, DType::U32, DType::U64};
  return {.data = reinterpret_cast<const char*>(const_cast<const Word*>(base)) + byte_offset,
          .type = kBySize[__builtin_ctz(sizeof(Word))]};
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

inline void dsb(mem_dsb_t /*scope*/, ASCSIM_SITE) { issue(ascsim::isa::ops::dsb, ascsim::isa::Operands{}, site); }

inline void dcci(const volatile void* address, uint64_t lines, uint64_t /*level*/ = CACHELINE_ALL, ASCSIM_SITE) {
  issue(ascsim::isa::ops::dcci,
        ascsim::isa::Operands{.global = {.data = const_cast<const void*>(address)}, .scalar_bits = lines}, site);
}

template <typename Word>
Word ld_dev(const volatile Word* base, int16_t byte_offset, ASCSIM_SITE) {
  Word value = 0;
  issue(ascsim::isa::ops::ld_dev,
        ascsim::isa::Operands{.global = ascsim::isa::global_word(base, byte_offset), .scalar_result = &value}, site);
  return value;
}

// A store to the address given to set_ffts_base_addr is a cross-core signal that waits for no pipe.
template <typename Word>
void st_dev(std::type_identity_t<Word> value, volatile Word* base, int16_t byte_offset, ASCSIM_SITE) {
  using namespace ascsim::isa;
  const GlobalOperand word = global_word(base, byte_offset);
  const auto bits = static_cast<uint64_t>(value);
  if (word.data != nullptr && reinterpret_cast<uintptr_t>(word.data) == core_registers.ffts_base) {
    return synchronise(ffts_signal(SyncKind::StoreSignal, PIPE_S, bits, site));
  }
  issue(ops::st_dev, Operands{.global = word, .scalar_bits = bits}, site);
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
