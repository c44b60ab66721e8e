// The vendor's compiler refuses a barrier on the 950's vector pipe or scalar unit, which order their own work.
#pragma once

#include "ascsim/cce.hpp"

#if __NPU_ARCH__ != 2201

namespace ascsim::isa {

// `Line` gives each refused call an error of its own. Were it constexpr, clang would check discarded calls too.
template <int Pipe, int Line>
pipe_t barrier_of_950(pipe_t pipe) {
  static_assert(Pipe != PIPE_V,
                "the 950 has no pipe_barrier(PIPE_V), and needs none; remove it, or keep it under #ifdef __DAV_C220__");
  static_assert(Pipe != PIPE_S, "the 950 has no pipe_barrier(PIPE_S), and needs none; remove it");
  return pipe;
}

}  // namespace ascsim::isa

// Only a macro can see whether an argument is a constant. It starts with its own name, so `::pipe_barrier` still works.
// A comma between template arguments splits the pipe, so a call with several arguments goes unchecked; those of our own
// headers pass on a site.
#define pipe_barrier(pipe, ...) pipe_barrier(ASCSIM_BARRIER_##__VA_OPT__(UN)##CHECKED(pipe) __VA_OPT__(, ) __VA_ARGS__)
#define ASCSIM_BARRIER_UNCHECKED(pipe) pipe
#define ASCSIM_BARRIER_CHECKED(pipe) \
  ::ascsim::isa::barrier_of_950<(__builtin_constant_p(pipe) ? (pipe) : PIPE_ALL), __LINE__>(pipe)

#endif
