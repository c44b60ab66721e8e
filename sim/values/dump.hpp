// What --dump has saved.
#pragma once

#include "sim/checks/finding.hpp"

namespace ascsim::sim {

inline constexpr std::string_view kDumpFolder = "dumps";
inline constexpr int64_t kMostDumps = 1000;
inline constexpr isa::Bytes kMostDumpedBytes(int64_t{256} << 20);

// One result of one pass of a call.
struct DumpFacts {
  std::string file_name;
  SourceLine where;
  std::string op;
  int64_t launch = 1;
  int64_t block = 0;
  int64_t pass = 0;
  models::CoreId core;
  isa::Space space = isa::Space::Ub;
  isa::DType type = isa::DType::U8;
  int64_t rows = 0;
  int64_t cols = 0;
};

struct Dump {
  DumpFacts facts;
  std::string bytes;  // row by row
};

struct DumpTally {
  int64_t left_out = 0;          // the calls that came past the limit
  std::vector<int64_t> matched;  // for each --dump, the calls that wrote anything
  std::vector<int64_t> chosen;   // those of them in the chosen launches, blocks and passes
};

}  // namespace ascsim::sim
