// What to run, and how, as plain data. tools/run/run.hpp carries it out.
#pragma once

#include <variant>

#include "sim/options/run_options.hpp"
#include "sim/run/params.hpp"

namespace ascsim::sim {

struct BuiltinKernel {
  std::string name;
  Params options;  // by their flags, as in {"--tile-s1", 256}
};

// A kernel in .pto text.
struct TextKernel {
  std::string file;
  std::string function;  // empty for the one that the text marks
  int64_t blocks = 1;
  Words scalars;          // NAME=VALUE
  Words expected;         // NAME=FILE
  std::string tolerance;  // empty for that of each element type
};

// Files with a main(), which are compiled first.
struct Sources {
  Words compile_words;  // as for `ascsim cc`
  Words arguments;
};

// A program that `ascsim cc` built, or one that loads such a library.
struct Program {
  Words command;
};

struct Request {
  std::variant<BuiltinKernel, TextKernel, Sources, Program> subject;
  RunOptions options;
  bool writes_files = true;

  bool has_own_main() const {
    return std::holds_alternative<Sources>(subject) || std::holds_alternative<Program>(subject);
  }
};

}  // namespace ascsim::sim
