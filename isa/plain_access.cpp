// The driver compiles device code with the compiler's thread instrumentation, and points its calls at these.
#include "isa/plain_access.hpp"

#include <dlfcn.h>

#include <cstring>

#include "ascsim/core.hpp"
#include "isa/executor.hpp"
#include "isa/latest_hook.hpp"
#include "isa/machine/function/recording.hpp"

namespace ascsim::isa {
namespace {

[[gnu::always_inline]] inline void announce(const void* pointer, size_t bytes, Access access, bool is_volatile = false,
                                            int64_t alignment = 1) {
  latest_hook_caller = __builtin_return_address(0);
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  if (running_core.stack.holds(address) || running_core.executor == nullptr || bytes == 0) return;
  if (address >> 32 == core_registers.ub_base >> 32) wait_if_in_vector_function();
  running_core.executor->follow_pointer({address, static_cast<int64_t>(bytes), access, is_volatile, alignment});
}

}  // namespace

uintptr_t kernel_code_at(uintptr_t address) {
  const auto module_of = [](uintptr_t code) {
    Dl_info found;
    return dladdr(reinterpret_cast<void*>(code), &found) != 0 ? found.dli_fbase : nullptr;
  };
  // The way to a hook leads through a stub in the caller's own module.
  const auto caller = reinterpret_cast<uintptr_t>(latest_hook_caller) - 1,
             hooks = reinterpret_cast<uintptr_t>(&kernel_code_at);
  return module_of(address) == module_of(hooks) || module_of(address) == module_of(caller) ? caller : address;
}

// objcopy cannot give two symbols one name, so each call of the instrumentation has a function of its own.
#define ASCSIM_HOOK_PAIR(kind, bytes, is_volatile, alignment)                                                    \
  void ascsim_##kind##read##bytes(const void* at) { announce(at, bytes, Access::Read, is_volatile, alignment); } \
  void ascsim_##kind##write##bytes(const void* at) { announce(at, bytes, Access::Write, false, alignment); }
#define ASCSIM_HOOKS(bytes)                       \
  ASCSIM_HOOK_PAIR(, bytes, false, bytes)         \
  ASCSIM_HOOK_PAIR(unaligned_, bytes, false, 1)   \
  ASCSIM_HOOK_PAIR(volatile_, bytes, true, bytes) \
  ASCSIM_HOOK_PAIR(unaligned_volatile_, bytes, true, 1)

extern "C" {

ASCSIM_HOOKS(1)
ASCSIM_HOOKS(2)
ASCSIM_HOOKS(4)
ASCSIM_HOOKS(8)
ASCSIM_HOOKS(16)

void ascsim_read_range(const void* at, size_t bytes) { announce(at, bytes, Access::Read); }
void ascsim_write_range(const void* at, size_t bytes) { announce(at, bytes, Access::Write); }

void ascsim_init() {}

// Objects with virtual functions live on a kernel's stack.
void ascsim_vptr_update(const void* /*at*/, const void* /*table*/) {}
void ascsim_vptr_read(const void* /*at*/) {}

void* ascsim_memmove(void* to, const void* from, size_t bytes) {
  announce(from, bytes, Access::Read);
  announce(to, bytes, Access::Write);
  return std::memmove(to, from, bytes);
}

void* ascsim_memset(void* to, int value, size_t bytes) {
  announce(to, bytes, Access::Write);
  return std::memset(to, value, bytes);
}

void* ascsim_memcpy(void* to, const void* from, size_t bytes) { return ascsim_memmove(to, from, bytes); }
void* ascsim_checked_memcpy(void* to, const void* from, size_t bytes) { return ascsim_memmove(to, from, bytes); }
void* ascsim_checked_memmove(void* to, const void* from, size_t bytes) { return ascsim_memmove(to, from, bytes); }
void* ascsim_checked_memset(void* to, int value, size_t bytes) { return ascsim_memset(to, value, bytes); }
}

}  // namespace ascsim::isa
