// A board's profile often has other kernels, and many repeats of the one in question.
#pragma once

#include "tools/compare/result.hpp"

namespace ascsim::compare {

// Makes the two sides' times stand for the same work, and notes how. Of a profile, only the launches whose name holds
// `op` count. Throws RequestError where it is unclear which are meant.
void align_launches(Result& a, Result& b, const std::string& op);

}  // namespace ascsim::compare
