// What a vector function asks of the vector unit: each register instruction in program order, with what it waits for.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/machine/function.hpp"

namespace ascsim::isa {

// Instructions of one latency and rate.
enum class RegisterClass : uint8_t {
  // On a port of UB
  Load,
  Gather,
  Store,
  // On either arithmetic unit
  Simple,
  Add,
  Multiply,
  Integer,
  Convert,
  Exp,
  NarrowExp,
  Divide,
  NarrowDivide,
  // On the first only
  Extreme,
  Sum,
  Shuffle,
  Lookup,
  Squeeze,
  Histogram,
  // On none
  Free,
  Barrier,
};

inline constexpr std::array<std::string_view, 18> kRegisterClassNames = {
    "load",      "gather",       "store",        "simple",  "add", "multiply", "integer", "convert", "exp_32bit",
    "exp_16bit", "divide_32bit", "divide_16bit", "extreme", "sum", "shuffle",  "lookup",  "squeeze", "histogram"};

struct RegisterWork {
  struct Step {
    RegisterClass kind;
    uint8_t turns = 1;                     // for an access: the most blocks that one bank of UB must serve
    MemoryOrder order = MemoryOrder::All;  // of a barrier
    uint32_t line = 0;
    std::array<ValueId, 4> sources = {};  // steps, counted from 1
  };
  struct Line {
    std::string label;  // "softmax.cpp:41 vexp"
    int64_t instructions = 0;
  };

  std::vector<Step> steps;
  std::vector<Line> lines;
  // For reports: where its time goes. The unit that first runs it fills this in.
  mutable std::string account;
};

}  // namespace ascsim::isa
