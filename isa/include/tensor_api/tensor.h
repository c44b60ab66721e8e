// AscendC::Te, the 950's calls on tensors that know their layouts.
#pragma once

#include "ascendc/te/atoms.hpp"
#include "kernel_operator.h"
