// The parts of Ascend C that ascsim does not have, so that a failed compile can say so.
#pragma once

#include <optional>
#include <string>

#include "tools/compiler/kernel_survey.hpp"

namespace ascsim::compiler {

// A sentence on the first such name that the user's code has and does not declare.
std::optional<std::string> explain_unbuilt_name(const KernelSurvey& survey);

}  // namespace ascsim::compiler
