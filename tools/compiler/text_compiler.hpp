// Compiles the preprocessed text of one pass.
#pragma once

#include <list>

#include "tools/compiler/compile_options.hpp"
#include "tools/compiler/split_text.hpp"
#include "tools/compiler/waiting_clang.hpp"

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
  TextCompiler(Command compiler, const CompileOptions& options, Workshop& workshop, Headers headers);

  // Starts what it can of a host pass and a device pass, whose texts are still to come.
  void get_ready();

  // Returns the object. The messages are the same with precompiled headers as without. Throws RequestError.
  std::filesystem::path compile(const Preprocessed& text, const Rewrite& rewrite, const Command& flags);

  // These show nothing. The first uses precompiled headers if it can, and may fail where the second would not.
  Attempt try_quickly(const Preprocessed& text, const Rewrite& rewrite, const Command& flags,
                      const std::filesystem::path& object);
  Attempt try_whole(const Preprocessed& text, const Rewrite& rewrite, const Command& flags,
                    const std::filesystem::path& object);

 private:
  Command command_for(const Preprocessed& text, const Command& flags) const;
  std::optional<Attempt> try_behind_headers(const Command& command, const Preprocessed& text, const Rewrite& rewrite,
                                            const std::filesystem::path& object);
  Attempt attempt(const Command& command);
  Command files(std::string_view text, const std::filesystem::path& object) const;

  Command compiler_;
  const CompileOptions& options_;
  Workshop& workshop_;
  Headers headers_;
  std::list<WaitingClang> waiting_;
  std::atomic<size_t> attempts_ = 0;
};

}  // namespace ascsim::compiler
