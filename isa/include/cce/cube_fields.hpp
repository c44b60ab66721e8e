// What the cube core's intrinsics share.
#pragma once

#include "ascsim/elements.hpp"
#include "ascsim/machine/registers.hpp"
#include "cce/generation.hpp"

namespace ascsim::isa {

// Bits `first` and up of a packed argument.
constexpr int64_t packed_bits(uint64_t word, int first, int width = 1) {
  return static_cast<int64_t>(BitField{first, width}.of(word));
}

// The bias table's addresses come as pointers or as integers.
inline Address address_in(Space space, uint64_t offset) { return {static_cast<uint32_t>(offset), space}; }

template <typename...>
inline constexpr bool kIsModelled = false;

}  // namespace ascsim::isa

#define ASCSIM_CUBE_REGISTER(name, which) \
  inline void name(uint64_t value, ASCSIM_SITE) { write_register(ascsim::isa::Register::which, value, site); }

#define ASCSIM_CUBE_REGISTER_OF_950(name, which)               \
  template <int = 0>                                           \
  void name(uint64_t value, ASCSIM_SITE) {                     \
    ASCSIM_ONLY_ON_950();                                      \
    write_register(ascsim::isa::Register::which, value, site); \
  }

#define ASCSIM_NOT_MODELLED(name, what)                                                                         \
  template <typename... Arguments>                                                                              \
  void name(Arguments...) {                                                                                     \
    static_assert(ascsim::isa::kIsModelled<Arguments...>, "ascsim does not support " #name ": it lacks " what); \
  }
