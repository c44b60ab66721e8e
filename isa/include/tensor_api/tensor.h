// AscendC::Te, the 950's calls on tensors that know their layouts.
#pragma once

#include "ascendc/te/atoms.hpp"
#include "c_api/asc_simd.h"
#include "kernel_operator.h"
