#pragma once

#include <string>

namespace ascsim::compiler {

// A device pass never runs main(), and would spend much of its time on optimising it. This makes it return at once,
// in a way that only the optimiser sees through: the launches in it are still announced, under the same names. The
// text is preprocessed, and every line keeps its number and its columns.
std::string with_idle_main(std::string text);

}  // namespace ascsim::compiler
