#include "tools/compiler/text_compiler.hpp"

#include <algorithm>

#include "tools/compiler/host_compiler.hpp"
#include "tools/compiler/precompiled_headers.hpp"

namespace ascsim::compiler {
namespace {

namespace fs = std::filesystem;

// clang drops these for preprocessed text, and a call would then spell its file unlike the debug information.
Command prefix_maps_for_clang(const Command& user_flags) {
  Command flags;
  for (const std::string& flag : user_flags) {
    if (flag.starts_with("-ffile-prefix-map=") || flag.starts_with("-fmacro-prefix-map="))
      flags.insert(flags.end(), {"-Xclang", "-fmacro-prefix-map" + flag.substr(flag.find('='))});
  }
  return flags;
}

// clang writes what is not ASCII in a line marker as octal escapes, and version 23 refuses to read those back.
std::string with_plain_file_names(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  bool is_in_marker = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at, 4);
    if (at == 0 || text[at - 1] == '\n')
      is_in_marker = rest.size() == 4 && rest.starts_with("# ") && rest[2] >= '0' && rest[2] <= '9';
    if (is_in_marker && rest.size() == 4 && (rest.starts_with("\\2") || rest.starts_with("\\3"))) {
      plain += static_cast<char>((rest[1] - '0') * 64 + (rest[2] - '0') * 8 + (rest[3] - '0'));
      at += 3;
    } else {
      plain += text[at];
      if (is_in_marker && rest.starts_with("\\\\")) plain += text[++at];
    }
  }
  return plain;
}

bool asks_for_warnings(const std::string& flag) { return flag.starts_with("-W") && !flag.starts_with("-Wno-"); }

}  // namespace

TextCompiler::TextCompiler(Command compiler, const CompileOptions& options, Workshop& workshop, Headers headers)
    : compiler_(std::move(compiler)), options_(options), workshop_(workshop), headers_(headers) {}

void TextCompiler::get_ready() {
  if (headers_ == Headers::Parsed || !is_recent_clang(compiler_.front())) return;
  while (waiting_.size() < 2) waiting_.emplace_back(compiler_.front(), workshop_);
}

Command TextCompiler::command_for(const Preprocessed& text, const Command& flags) const {
  const Command own_flags = text.is_from_clang() ? Command{"-Qunused-arguments", "-Wno-parentheses-equality",
                                                           "-Wno-unknown-attributes", "-Wno-unknown-warning-option",
                                                           "-Wno-missing-template-arg-list-after-template-kw"} +
                                                       prefix_maps_for_clang(options_.flags)
                                                 : Command{"-fno-gnu-unique", "-Wno-attributes"};
  return compiler_ + own_flags + flags + Command{"-std=gnu++20",        "-fno-strict-aliasing", "-fno-lto",
                                                 "-ffunction-sections", "-fdata-sections",      "-Wno-unknown-pragmas"};
}

fs::path TextCompiler::compile(const Preprocessed& text, const Rewrite& rewrite, const Command& flags) {
  const Command command = command_for(text, flags);
  fs::path object = workshop_.file(".o");
  // Only the whole text gives an error, or a warning within a header, the lines that included it.
  const std::optional<Attempt> tried = try_behind_headers(command, text, rewrite, object);
  if (tried && tried->has_succeeded && !tried->mentions(kIncluderOfHeaders)) {
    workshop_.show(tried->messages);
  } else {
    workshop_.run(command + files(rewrite(text.whole), object));
  }
  return object;
}

Attempt TextCompiler::try_quickly(const Preprocessed& text, const Rewrite& rewrite, const Command& flags,
                                  const fs::path& object) {
  const std::optional<Attempt> tried = try_behind_headers(command_for(text, flags), text, rewrite, object);
  return tried ? *tried : try_whole(text, rewrite, flags, object);
}

Attempt TextCompiler::try_whole(const Preprocessed& text, const Rewrite& rewrite, const Command& flags,
                                const fs::path& object) {
  return workshop_.attempt(command_for(text, flags) + files(rewrite(text.whole), object));
}

// Nothing if there are no precompiled headers.
std::optional<Attempt> TextCompiler::try_behind_headers(const Command& command, const Preprocessed& text,
                                                        const Rewrite& rewrite, const fs::path& object) {
  if (headers_ == Headers::Parsed) return std::nullopt;
  const bool for_clang = text.is_from_clang();
  // Some warnings come at the end of a file, and precompiled code does not get them.
  const std::optional<SplitText> all_headers = std::ranges::any_of(options_.flags, asks_for_warnings)
                                                   ? std::nullopt
                                                   : split_off_all_headers(text.whole, text.libraries);
  const auto rewrite_headers = [&](std::string_view part) { return with_plain_file_names(rewrite(part)); };
  const auto headers = precompiled_headers({command, for_clang, text.libraries, all_headers, rewrite_headers});
  if (!headers) return std::nullopt;
  return attempt(command + headers->flags + files(rewrite(headers->rest), object));
}

Attempt TextCompiler::attempt(const Command& command) {
  const size_t turn = attempts_++;
  if (turn >= waiting_.size()) return workshop_.attempt(command);
  return std::next(waiting_.begin(), static_cast<ptrdiff_t>(turn))->attempt(command);
}

Command TextCompiler::files(std::string_view text, const fs::path& object) const {
  const fs::path source = workshop_.file(".ii");
  write_text(source, with_plain_file_names(text));
  return {options_.only_checks_syntax ? "-fsyntax-only" : "-c", source, "-o", object};
}

}  // namespace ascsim::compiler
