// Which of this process's environment variables may decide what a child does.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace ascsim::witness {

// The names of those that are set and only tell one shell, terminal, login or batch job from another.
std::vector<std::string> session_variables();

// The others, by name; but not those that say where scratch files go.
std::map<std::string, std::string> lasting_variables();

}  // namespace ascsim::witness
