// Reads what declarations declare, as far as tokens tell.
#pragma once

#include "tools/compiler/expression_cost.hpp"

namespace ascsim::compiler {

enum class Lifetime : bool { Local, Lasting };

// The cost of an expression, or of a declaration's initialisers. The names of a declaration become known.
Cost read_simple_statement(const UserCode& code, TokenRange statement, KnownNames& names,
                           Lifetime lifetime = Lifetime::Local);

// Those of a function, or of a template.
void declare_parameters(const UserCode& code, TokenRange parameters, KnownNames& names, Meaning meaning);

void declare_enumerators(const UserCode& code, TokenRange enumerators, KnownNames& names);

}  // namespace ascsim::compiler
