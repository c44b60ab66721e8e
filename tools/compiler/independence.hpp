// Tells whether a header may be compiled ahead of the code that comes before it. It goes by names, and in doubt says
// no.
#pragma once

#include <string_view>

#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {

// Any but those that concern only the next loop or statements.
bool has_lasting_pragma(std::string_view preprocessed);

// It keeps views of the preprocessed texts that it is given.
class EarlierCode {
 public:
  void add(std::string_view text);

  // The code ends between two global declarations, sets no pragma that lasts, and neither it nor the header has a
  // global name that the other declares. What a namespace holds cannot be reached without the namespace's name.
  bool is_independent_of(std::string_view header) const;

 private:
  Tokens tokens_;
  bool has_lasting_pragma_ = false;
};

}  // namespace ascsim::compiler
