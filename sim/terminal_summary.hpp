// What a run prints.
#pragma once

#include <filesystem>
#include <span>

#include "sim/summary.hpp"

namespace ascsim::sim {

// `remark` is the kernel's own line, if it has one.
std::string format_summary(const Json& summary, std::string_view remark, const std::filesystem::path& folder,
                           const std::vector<std::string>& written);

// In a compiler's manner, so that editors can jump to the line.
std::string format_findings(std::span<const Finding> findings);

}  // namespace ascsim::sim
