// How the C API's calls are declared.
#pragma once

#include "kernel_operator.h"

#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_AIV ASCEND_IS_AIV

inline constexpr uint16_t ASC_C_API_DATABLOCK_NUM = 8, ASC_C_API_ONE_DATABLOCK_SIZE = 32;

namespace ascsim::ascendc {

// Whatever may stand for a number in a call: an integer, a bool or an enumerator.
struct Number {
  template <typename Given>
    requires std::is_arithmetic_v<Given> || std::is_enum_v<Given>
  constexpr Number(Given given) : value(static_cast<int64_t>(given)) {}
  constexpr operator int64_t() const { return value; }

  int64_t value;
};

// The intrinsics on 4-bit elements have names of their own.
template <typename T>
inline constexpr bool kHas4Bits = bytes_of<T>(2) == 1;
template <>
inline constexpr bool kHas4Bits<void> = false;

}  // namespace ascsim::ascendc

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_BARE(...) __VA_ARGS__

// A call for one kind of core, which does nothing on the other. As a template, it is checked only where it is used.
#define ASCSIM_C_CALL(core, name, parameters, ...)          \
  template <int Later = 0>                                  \
  void asc_##name(ASCSIM_BARE parameters, ASCSIM_SITE) {    \
    using namespace ascsim::ascendc;                        \
    if (core_registers.core_kind != CoreKind::core) return; \
    __VA_ARGS__;                                            \
  }

// The same, and its form that then waits for all pipes.
#define ASCSIM_C_CALLS(core, name, parameters, ...)  \
  ASCSIM_C_CALL(core, name, parameters, __VA_ARGS__) \
  ASCSIM_C_CALL(core, name##_sync, parameters, __VA_ARGS__; (pipe_barrier)(PIPE_ALL, site))

#define ASCSIM_C_REFUSAL(name, reason) \
  ASCSIM_UNSUPPORTED_INTRINSIC(asc_##name, reason) ASCSIM_UNSUPPORTED_INTRINSIC(asc_##name##_sync, reason)
// NOLINTEND(bugprone-macro-parentheses)

#define ASCSIM_NUMBER ::ascsim::ascendc::Number
#define ASCSIM_POINTERS auto *dst, auto *src
