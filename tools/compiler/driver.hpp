// `ascsim cc`: a compiler driver that takes bisheng's command lines.
#pragma once

#include "tools/compiler/kernel_compiler.hpp"

namespace ascsim::compiler {

// Throws RequestError, after the compiler's own messages have gone to `messages`.
void run_driver(const Command& words, std::ostream& out, std::ostream& messages, Persona persona = Persona::Own);

}  // namespace ascsim::compiler
