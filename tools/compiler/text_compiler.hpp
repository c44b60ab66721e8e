// Compiles the preprocessed text of one pass.
#pragma once

#include "tools/compiler/compile_options.hpp"
#include "tools/compiler/split_text.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::compiler {

enum class Headers : bool { Parsed, Precompiled };

struct Preprocessed {
  std::string whole;
  SplitText libraries;

  bool is_from_clang() const { return whole.find("# 1 \"<command line>\"") != std::string::npos; }
};

class TextCompiler {
 public:
  // `compiler` is the program with the user's flags.
  TextCompiler(Command compiler, const CompileOptions& options, Workshop& workshop, Headers headers)
      : compiler_(std::move(compiler)), options_(options), workshop_(workshop), headers_(headers) {}

  // Returns the object. The messages are the same with precompiled headers as without. Throws RequestError.
  std::filesystem::path compile(const Preprocessed& text, const Rewrite& rewrite, const Command& flags) const;

 private:
  bool compile_behind_headers(const Command& command, const Preprocessed& text, const Rewrite& rewrite,
                              const std::filesystem::path& object) const;
  Command files(std::string_view text, const std::filesystem::path& object) const;

  Command compiler_;
  const CompileOptions& options_;
  Workshop& workshop_;
  Headers headers_;
};

}  // namespace ascsim::compiler
