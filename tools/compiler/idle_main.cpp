#include "tools/compiler/idle_main.hpp"

#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {

std::string with_idle_main(std::string text) {
  if (text.find("main") == std::string::npos) return text;
  const Tokens tokens = tokenise(text);
  int depth = 0;
  bool is_in_head = false;
  for (size_t at = 1; at + 1 < tokens.size(); depth += bracket_step(tokens[at++])) {
    if (depth != 0) continue;
    if (tokens[at - 1] == "int" && tokens[at] == "main" && tokens[at + 1] == "(") is_in_head = true;
    if (tokens[at] == ";") is_in_head = false;
    if (!is_in_head || tokens[at] != "{") continue;
    const size_t after = static_cast<size_t>(tokens[at].data() - text.data()) + 1;
    if (text[after] == '\n') text.insert(after, " { bool ascsim_is_idle = true; if (ascsim_is_idle) return 0; }");
    break;
  }
  return text;
}

}  // namespace ascsim::compiler
