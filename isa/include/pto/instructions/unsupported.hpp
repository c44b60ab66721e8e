// The instructions that ascsim lacks. A kernel that calls one is refused by name when it is compiled.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

template <typename...>
inline constexpr bool kNever = false;

}  // namespace ascsim::isa

// Two forms, since a call's explicit template arguments may start with a type or with a value.
#define ASCSIM_UNSUPPORTED(name, reason)                                                          \
  template <typename... Types, typename... Operands>                                              \
  RecordEvent name(Operands&&...) {                                                               \
    static_assert(ascsim_isa::kNever<Operands...>, "ascsim does not support " #name ": " reason); \
    return {};                                                                                    \
  }                                                                                               \
  template <auto Option, typename... Types, typename... Operands>                                 \
  RecordEvent name(Operands&&... operands) {                                                      \
    return name(operands...);                                                                     \
  }

namespace pto {

ASCSIM_UNSUPPORTED(TPREFETCH_ASYNC, "the SDMA engine and misses in L2 are not modelled")

namespace comm {

ASCSIM_UNSUPPORTED(TPUT, "it simulates one card")
ASCSIM_UNSUPPORTED(TGET, "it simulates one card")
ASCSIM_UNSUPPORTED(TPUT_ASYNC, "it simulates one card")
ASCSIM_UNSUPPORTED(TGET_ASYNC, "it simulates one card")
ASCSIM_UNSUPPORTED(TNOTIFY, "it simulates one card")
ASCSIM_UNSUPPORTED(TWAIT, "it simulates one card")
ASCSIM_UNSUPPORTED(TTEST, "it simulates one card")
ASCSIM_UNSUPPORTED(TBROADCAST, "it simulates one card")
ASCSIM_UNSUPPORTED(TGATHER, "between cards it does not exist, as ascsim simulates one")
ASCSIM_UNSUPPORTED(TSCATTER, "between cards it does not exist, as ascsim simulates one")
ASCSIM_UNSUPPORTED(TREDUCE, "it simulates one card")

}  // namespace comm
}  // namespace pto

#undef ASCSIM_UNSUPPORTED
