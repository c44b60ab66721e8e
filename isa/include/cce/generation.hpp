// How the headers refuse what one generation of chips lacks.
//
// A refusal is a static_assert in a template. So it comes at any level of optimisation, the compiler's message leads to
// the caller's line, and a call under a false `if constexpr` or in an unused template is no error. Only device code is
// refused: a test may run either generation's calls on its bench.
#pragma once

// The first statement of an intrinsic that one generation has. The intrinsic must be a template, if only by a leading
// `template <int = 0>`: there __func__ is dependent, which puts the assertion off until the call.
#define ASCSIM_ONLY_ON_950() static_assert(true)
#define ASCSIM_ONLY_ON_A2A3() static_assert(true)

#if defined(ASCSIM_DEVICE_PASS) && __NPU_ARCH__ == 2201
#undef ASCSIM_ONLY_ON_950
#define ASCSIM_ONLY_ON_950() \
  static_assert(sizeof(__func__) == 0, "only the 950 has this intrinsic; the kernel is being compiled for A2/A3")
#elif defined(ASCSIM_DEVICE_PASS)
#undef ASCSIM_ONLY_ON_A2A3
#define ASCSIM_ONLY_ON_A2A3() \
  static_assert(sizeof(__func__) == 0, "only A2/A3 has this intrinsic; the kernel is being compiled for the 950")
#endif
