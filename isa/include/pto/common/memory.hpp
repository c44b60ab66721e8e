// Kernels include this path; what they need from it is in the main header.
#pragma once

#include "pto/pto-inst.hpp"
