#include "tests/support/source_folder.hpp"

std::string ascsim::test::source_folder() { return ASCSIM_SOURCE_DIR; }
