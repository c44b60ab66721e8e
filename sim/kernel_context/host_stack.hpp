#pragma once

#include <pthread.h>

#include <cstddef>

// Null unless the program has ASan.
extern "C" {
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom, size_t* old_size);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
}

namespace ascsim::sim {

// Back from its coroutines, SystemC 2.3 tells ASan that the stack is empty. ASan then cannot clean up after an
// exception, and reports overflows that are none.
inline void show_host_stack_to_sanitizer() {
  pthread_attr_t attributes;
  if (__sanitizer_start_switch_fiber == nullptr || pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  void *bottom = nullptr, *fake_stack = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  __sanitizer_start_switch_fiber(&fake_stack, bottom, size);
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
}

}  // namespace ascsim::sim
