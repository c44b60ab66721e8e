// Counts the operators of an expression that are left for run time. It goes by tokens, and knows no types.
#pragma once

#include "tools/compiler/known_names.hpp"
#include "tools/compiler/user_code.hpp"

namespace ascsim::compiler {

struct Cost {
  int operations = 0;
  bool is_constant = true;

  Cost& operator+=(const Cost& other) {
    operations += other.operations;
    is_constant = is_constant && other.is_constant;
    return *this;
  }
};

// Of expressions between commas. Copies, casts, members and calls are free, as a compiler inlines them and keeps values
// in registers. So are the bodies of lambdas, which count when they run.
Cost cost_of(const UserCode& code, TokenRange expressions, const KnownNames& names);

}  // namespace ascsim::compiler
