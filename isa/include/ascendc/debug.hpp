// Printing from a kernel, and assertions.
#pragma once

#include <cassert>
#include <cstdio>

#include "ascendc/tensor.hpp"
#include "ascsim/placed_array.hpp"
#include "ascsim/scalar_intrinsics.hpp"

namespace ascsim::ascendc {

// The call's result is the stream.
struct Dump {
  const char* name;
  GlobalPointer global;
  Tensor tensor;
  uint32_t label;
  uint32_t count;
  AscendC::ShapeInfo shape = {};
};

namespace ops {
extern const DefinitionOf<Dump> dump;
}  // namespace ops

// In a kernel it is a finding, and ends the launch. In host code it aborts.
[[noreturn]] void fail_assertion(Site site, const char* condition, const char* format, ...);

template <typename... Values>
[[noreturn]] void fail_assertion_with(Site site, const char* condition, const char* format = "", Values... values) {
  fail_assertion(site, condition, format, printable(values)...);
}

}  // namespace ascsim::ascendc

namespace AscendC {

// A call without values finds the C library's too, which is then preferred.
template <typename... Values>
void printf(const char* format, Values... values) {
  cce::printf(format, values...);
}
template <typename... Values>
void PRINTF(const char* format, Values... values) {
  cce::printf(format, values...);
}

template <typename T>
void DumpTensor(const LocalTensor<T>& tensor, uint32_t label, uint32_t count, const ShapeInfo& shape = {},
                ASCSIM_HERE) {
  issue(ascsim_c::ops::dump, {"DumpTensor", {}, tensor, label, count, shape}, site, stdout);
}

template <typename T>
void DumpTensor(const GlobalTensor<T>& tensor, uint32_t label, uint32_t count, const ShapeInfo& shape = {},
                ASCSIM_HERE) {
  issue(ascsim_c::ops::dump, {"DumpTensor", {tensor.GetPhyAddr()}, tensor, label, count, shape}, site, stdout);
}

template <typename AnyTensor>
void DumpAccChkPoint(const AnyTensor& tensor, uint32_t label, uint32_t offset, uint32_t count, ASCSIM_HERE) {
  DumpTensor(tensor[offset], label, count, {}, site);
}

[[noreturn]] inline void Trap(ASCSIM_HERE) { trap(site); }

}  // namespace AscendC

// A pointer does not say which buffer it leads into, but the name does.
#define ASCSIM_DUMP_OF(name, in)                                                                                  \
  template <typename T>                                                                                           \
  void name(T* data, uint32_t label, uint32_t count, ASCSIM_HERE) {                                               \
    using namespace ascsim::ascendc;                                                                              \
    const Space space = in;                                                                                       \
    const Tensor tensor{space, stored_type<T>(),                                                                  \
                        static_cast<uint32_t>(space == Space::Gm ? 0 : reinterpret_cast<uintptr_t>(data))};       \
    issue(ascsim::ascendc::ops::dump, {#name, {space == Space::Gm ? data : nullptr}, tensor, label, count}, site, \
          stdout);                                                                                                \
  }
ASCSIM_DUMP_OF(asc_dump, space_of_pointer(data))
ASCSIM_DUMP_OF(asc_dump_gm, Space::Gm)
ASCSIM_DUMP_OF(asc_dump_ubuf, Space::Ub)
ASCSIM_DUMP_OF(asc_dump_l1buf, Space::L1)
ASCSIM_DUMP_OF(asc_dump_cbuf, Space::L0c)
#undef ASCSIM_DUMP_OF

#define ascendc_assert(condition, ...)                                                                    \
  (static_cast<bool>(condition) ? void()                                                                  \
                                : ::ascsim::ascendc::fail_assertion_with(::ascsim::isa::Site::ascend_c(), \
                                                                         #condition __VA_OPT__(, ) __VA_ARGS__))
#ifndef NDEBUG
#undef assert
#define assert ascendc_assert
#endif
// The vendor's are checked only in its build for the CPU.
#define ASCENDC_ASSERT(...) static_assert(true)
#define ASCENDC_DEBUG_ASSERT(...) static_assert(true)
#ifndef ASSERT
#define ASSERT(...) static_assert(true)
#endif
