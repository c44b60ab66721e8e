// What `kernel<<<blocks, l2, stream>>>(args)` is rewritten to.
//
// A kernel file is compiled once per core type. In each pass a launch becomes a lambda that calls the kernel. The
// pass's device copy registers that call under the lambda's type name, and its host copy launches by the same name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <typeinfo>
#include <utility>

#include "ascsim/vocabulary.hpp"

namespace ascsim::isa {

using KernelEntry = void (*)(void* const* arguments);

// The parts at the top of the 950's UB that a compiler option has given to the kernel.
struct FreedUb {
  bool spill_area = false;
  bool library_area = false;
};

// Whether a kernel runs on one kind of core. A mixed kernel has two vector cores to each cube, unless it asks for one.
enum class Presence : uint8_t { Absent, Present, OneToOne };

// One kernel, compiled for one core type.
struct KernelImage {
  const char* key;
  Architecture architecture;
  CoreKind core_kind;
  KernelEntry entry;
  char* statics_begin;  // the writable data of its object file, which each core has a copy of
  char* statics_end;
  FreedUb freed_ub;
  Presence presence;
  bool has_compiler_syncs;  // as under bisheng's --cce-auto-sync
};

void register_kernel(const KernelImage& image);
void launch_kernel(const char* key, const char* name, int64_t blocks, const void* stream, void* const* arguments);
void prefetch_into_l2(const void* data, uint64_t bytes);

#ifdef ASCSIM_DEVICE_PASS

extern "C" __attribute__((visibility("hidden"))) char ascsim_statics_begin[], ascsim_statics_end[];

constexpr FreedUb kFreedUb = {
#ifdef __ASC_DISABLE_VF_STACK_RESERVED__
    .spill_area = true,
#endif
#ifdef __ASC_DISABLE_RESERVED_UBUF__
    .library_area = true,
#endif
};

#ifdef ASCSIM_NO_COMPILER_SYNCS
constexpr bool kHasCompilerSyncs = false;
#else
constexpr bool kHasCompilerSyncs = true;
#endif

// `Unit` tells apart launches in different files whose lambdas have one name.
template <uint64_t Unit, typename Call, typename... Arguments>
struct LaunchSite {
  static const char* key() { return typeid(LaunchSite).name(); }

  static void enter(void* const* arguments) {
    [arguments]<size_t... Index>(std::index_sequence<Index...>) {
      Call{}(*static_cast<Arguments*>(arguments[Index])...);
    }(std::index_sequence_for<Arguments...>{});
  }

  struct Announcement {
    explicit Announcement(Presence how) {
      register_kernel({key(), __CCE_AICORE__ == 310 ? Architecture::A5 : Architecture::A2A3,
                       CoreKind::ASCSIM_DEVICE_PASS, &enter, ascsim_statics_begin, ascsim_statics_end, kFreedUb, how,
                       kHasCompilerSyncs});
    }
  };

  // Constructors of this priority are the only ones that a device object keeps.
  __attribute__((init_priority(101))) static inline Announcement announcement{Presence::Present};
  __attribute__((init_priority(101))) static inline Announcement announcement_of_pair{Presence::OneToOne};
};

template <uint64_t Unit, Presence How, typename Call>
struct Launcher {
  const char* name;
  int64_t blocks;
  const void* stream;

  template <typename... Arguments>
  void operator()(Arguments... arguments) const {
    using Here = LaunchSite<Unit, Call, Arguments...>;
    if constexpr (How == Presence::Present) (void)&Here::announcement;
    if constexpr (How == Presence::OneToOne) (void)&Here::announcement_of_pair;
    void* const addresses[] = {&arguments..., nullptr};
    launch_kernel(Here::key(), name, blocks, stream, addresses);
  }
};

template <uint64_t Unit, Presence How, typename Call, typename L2 = std::nullptr_t>
Launcher<Unit, How, Call> launcher(Call /*call*/, const char* name, int64_t blocks, L2 /*l2*/ = {},
                                   const void* stream = nullptr) {
  return {name, blocks, stream};
}

// Stands in for the device assembly that reads a special register.
template <typename Variable>
void store_register(int64_t value, Variable& variable) {
  variable = static_cast<Variable>(value);
}

#endif

}  // namespace ascsim::isa
