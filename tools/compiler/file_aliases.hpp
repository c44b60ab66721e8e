// clang makes the file names in precompiled headers absolute and tidy, which would change them in findings. So a name
// such as ./mine.h is precompiled under an alias, and flags turn that back.
#pragma once

#include <map>

#include "tools/compiler/subprocess.hpp"

namespace ascsim::compiler {

class FileAliases {
 public:
  explicit FileAliases(std::string_view headers);

  bool empty() const { return aliases_.empty(); }
  std::string applied_to(std::string_view headers) const;

  // They do not reach clang's messages, but each alias starts with kIncluderOfHeaders.
  Command flags() const;

 private:
  std::map<std::string, std::string> aliases_;  // by the file's name
};

}  // namespace ascsim::compiler
