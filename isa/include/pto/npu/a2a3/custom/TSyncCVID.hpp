#pragma once

#include "pto/common/custom_sync.hpp"
