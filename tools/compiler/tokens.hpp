// As much of C++'s lexical rules as it takes to tell code from comments and strings.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::compiler {

using Tokens = std::vector<std::string_view>;
using Words = std::initializer_list<std::string_view>;

inline bool is_among(std::string_view word, Words words) { return std::ranges::find(words, word) != words.end(); }

// Words, literals and punctuation, as views of `text`. Comments and directives, line markers among them, are passed
// over.
Tokens tokenise(std::string_view text);

bool is_word_character(char c);

// 1 for an opening bracket of any shape, -1 for a closing one.
int bracket_step(std::string_view token);

// `# 12 "file" FLAGS`. Flag 1 enters a file, 2 returns to one, and 3 means a system header.
struct Marker {
  size_t offset;
  std::string_view line;

  bool has_flag(char flag) const { return line.find(flag, line.rfind('"')) != std::string_view::npos; }
};

// All but one on the first line.
std::vector<Marker> markers_in(std::string_view text);

// The file in a line marker, `# 12 "file"`, without its escapes.
std::string file_in_marker(std::string_view marker);

// "file:line", by the preprocessor's last line marker if there is one.
std::string position_of(std::string_view source, size_t offset);

}  // namespace ascsim::compiler
