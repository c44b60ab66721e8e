// What the driver puts before device code, as the vendor's compiler has it built in.
#pragma once

#include "ascsim/cce.hpp"
#include "ascsim/launch.hpp"
#include "ascsim/placed_array.hpp"
#include "ascsim/scalar_intrinsics.hpp"
#include "ascsim/stage.hpp"
#include "cce/intrinsics.hpp"

// These define macros, which must not reach the headers above.
#include "cce/barriers_of_950.hpp"
#include "cce/builtins.hpp"

// Ascend C's way to say which cores run a kernel. The driver reads the attribute.
#define __vector__ __attribute__((aiv))                                   // NOLINT(bugprone-reserved-identifier)
#define __cube__ __attribute__((aic))                                     // NOLINT(bugprone-reserved-identifier)
#define __mix__(cubes, vectors) __attribute__((mix_##cubes##_##vectors))  // NOLINT(bugprone-reserved-identifier)
