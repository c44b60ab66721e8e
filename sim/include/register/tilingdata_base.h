// How an operator's host code declares its tiling. A class has the bytes of a plain struct with the same fields.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernel_tiling/kernel_tiling.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_TILING_BYTES                           \
  size_t GetDataSize() const { return sizeof *this; } \
  void SaveToBuffer(void* to, size_t capacity) const { std::memcpy(to, this, std::min(capacity, sizeof *this)); }
#define ASCSIM_ACCESSORS(type, name)            \
  void set_##name(type given) { name = given; } \
  type get_##name() const { return name; }

#define BEGIN_TILING_DATA_DEF(Name) \
  class Name {                      \
   public:                          \
    ASCSIM_TILING_BYTES
#define TILING_DATA_FIELD_DEF(type, name) \
  ASCSIM_ACCESSORS(type, name)            \
  type name = {}
#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                      \
  void set_##name(const type* given) { std::copy_n(given, count, name); } \
  type* get_##name() { return name; }                                     \
  type name[count] = {}
#define TILING_DATA_FIELD_DEF_STRUCT(type, name) type name
#define END_TILING_DATA_DEF }
// Only a framework looks an operator's tiling up by name.
#define REGISTER_TILING_DATA_CLASS(op, Name)

#define ASCSIM_ACCESSORS_I(name) ASCSIM_ACCESSORS(int32_t, name)
#define ASCSIM_ACCESSORS_U(name) ASCSIM_ACCESSORS(uint32_t, name)
#define ASCSIM_HOST_TILING(Name, LIST, SIGN)                          \
  struct Name : ::AscendC::tiling::Name {                             \
    ASCSIM_TILING_BYTES                                               \
    ASCSIM_##LIST##_FIELDS(ASCSIM_ACCESSORS_##SIGN, ASCSIM_ACCESSORS) \
  };
// NOLINTEND(bugprone-macro-parentheses)

namespace optiling {
ASCSIM_TILINGS(ASCSIM_HOST_TILING)
}  // namespace optiling
