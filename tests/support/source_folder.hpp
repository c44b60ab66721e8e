#pragma once

#include <string>

namespace ascsim::test {

// The root of this clone. Only one file is compiled with it, so that clones share the other compilations.
std::string source_folder();

}  // namespace ascsim::test
