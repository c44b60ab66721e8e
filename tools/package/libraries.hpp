// The libraries' headers that most files need. The build and clang-tidy precompile them, which halves their time.
// JSON's is left out: its literals instantiate a whole parser, which would cost every file a second.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <chrono>
#include <deque>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <sstream>
#include <unordered_map>
#include <variant>
#include <vector>
