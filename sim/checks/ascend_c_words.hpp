// The checks speak of tiles and intrinsics. A finding in Ascend C code gets that language's words for them.
#pragma once

#include "sim/checks/finding.hpp"

namespace ascsim::sim {

void put_in_words_of_ascend_c(Finding& finding);

// "`x`" for argument `number`, from 1, of a call on this line of source. Where the line does not tell, "the tensor".
std::string name_of_argument(std::string_view line, std::string_view call, int number);

}  // namespace ascsim::sim
