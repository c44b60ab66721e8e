// The text of a kernel's files, for findings and reports.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace ascsim::sim {

// The lines of each file, by its name.
using SourceTexts = std::map<std::string, std::vector<std::string>>;

// Its lines without their ends; none if it cannot be read. A relative name is looked for in `folders`, in the working
// folder, and among the built-in kernels.
std::vector<std::string> read_source(const std::string& file, const std::set<std::string>& folders);

// Empty if there is no such line.
std::string trimmed_line(const std::vector<std::string>& source, int line);

}  // namespace ascsim::sim
