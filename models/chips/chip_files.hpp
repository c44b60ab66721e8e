#pragma once

#include <span>
#include <string_view>

namespace ascsim::models {

struct EmbeddedFile {
  std::string_view stem;
  std::string_view text;
};

// The files of models/chips, which the build compiles in.
std::span<const EmbeddedFile> embedded_chips();
std::string_view embedded_soc_table();

}  // namespace ascsim::models
