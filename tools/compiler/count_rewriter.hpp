// Makes device code count its own scalar operations. The counts come from tokens, so neither the host's compiler nor
// its optimiser can change them.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace ascsim::compiler {

// Puts a call of ascsim/operation_count.hpp before each straight piece of the functions in the user's files. The call
// names the line of the loop or function around it. Every line keeps its number. Functions that launch kernels, vector
// functions, and what cannot be read as statements stay as they are.
std::string insert_operation_counts(std::string_view preprocessed, std::span<const std::filesystem::path> own_headers);

}  // namespace ascsim::compiler
