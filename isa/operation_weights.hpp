// What scalar code counts as, in C++ and in .pto text alike. Any other operator is one operation.
#pragma once

namespace ascsim::isa {

inline constexpr int kOperationsOfBranch = 1;
// An increment, a comparison and a branch.
inline constexpr int kOperationsOfLoopStep = 3;
// By a value that is known only at run time. Assumed: no figure is published.
inline constexpr int kOperationsOfDivision = 4;

}  // namespace ascsim::isa
