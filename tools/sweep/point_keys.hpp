// Names each point by its words and by the build of ascsim that runs it.
#pragma once

#include <filesystem>

#include "tools/sweep/grid.hpp"

namespace ascsim::sweep {

// The files and folders that make up this build, wherever it is installed.
std::vector<std::filesystem::path> parts_of_ascsim();

std::string digest_of_ascsim();

std::string point_key(const std::string& ascsim_digest, const Command& words);

}  // namespace ascsim::sweep
