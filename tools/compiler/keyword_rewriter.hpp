// The vendor's keywords that a macro cannot stand in for.
#pragma once

#include <string>

namespace ascsim::compiler {

// Whether other files may launch this one's kernels (ascsim/offered_kernel.hpp). A file with main() offers none.
enum class Offers : bool { None, Kernels };

// Blanks `__global__`, `__ubuf__` and their kin in preprocessed text, places the arrays that they mark, notes the
// system's workspace, and opens the scope of each `__simd_vf__` function. Every line keeps its number. Throws
// RequestError for an array that cannot be placed.
std::string rewrite_keywords(std::string text, Offers offers);

}  // namespace ascsim::compiler
