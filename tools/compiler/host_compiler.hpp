// Which C++ compiler the driver drives.
#pragma once

#include <filesystem>
#include <optional>

#include "tools/compiler/subprocess.hpp"

namespace ascsim::compiler {

// The one that ASCSIM_CXX names. Otherwise a clang, as bisheng is one and kernels rely on that; or else CXX, or g++.
// A clang that nobody named is passed over if `flags` need a compiler's own libraries, which it often lacks.
// Throws RequestError if there is none.
std::filesystem::path host_compiler(const Command& flags = {});

bool is_recent_clang(const std::filesystem::path& program);

// From the first folder of PATH that has one new enough for ascsim's headers.
std::optional<std::filesystem::path> find_clang();

// In PATH, unless the name has a slash.
std::optional<std::filesystem::path> find_program(const std::string& name);

}  // namespace ascsim::compiler
