#include "tools/compiler/count_rewriter.hpp"

#include <fmt/format.h>

#include <utility>

#include "isa/operation_weights.hpp"
#include "tools/compiler/declarations.hpp"

namespace ascsim::compiler {
namespace {

struct Insertion {
  size_t after;  // a token. What goes before a statement follows the token before it, so a pragma stays with its loop
  std::string text;
};

// Statements that run together.
struct Piece {
  size_t first = 0;
  int operations = 0;
};

// The pieces of one block, or of one statement that stands for a block.
struct Sequence {
  int line;  // of the loop or function around it
  std::vector<Piece> pieces = {};
  bool is_open = false;  // the last piece goes on

  void add(size_t statement, int operations) {
    if (operations == 0) return;
    if (!std::exchange(is_open, true)) pieces.push_back({statement});
    pieces.back().operations += operations;
  }
};

// What has been seen of a declaration outside functions.
struct Head {
  enum class Kind : uint8_t { Other, Namespace, Class, Enumeration };

  Kind kind = Kind::Other;
  std::optional<size_t> parameters;
  bool has_member_initialisers = false;
};

struct NotAStatement {};

class Rewriter {
 public:
  explicit Rewriter(const UserCode& code) : code_(code) {}

  std::vector<Insertion> insertions() && {
    declarations({0, code_.size()});
    std::ranges::stable_sort(insertions_, {}, &Insertion::after);
    return std::move(insertions_);
  }

 private:
  void declarations(TokenRange range) {
    while (range.first < range.end) range.first = declaration(range);
  }

  // This and the others that read something return the token after it.
  size_t declaration(TokenRange range) {
    const KnownNames::Scope scope(names_);
    if (code_[range.first + 1] == ":") return range.first + 2;  // an access specifier
    Head head;
    size_t first = range.first, at = first;
    while ((at = code_.after_attributes(at)) < range.end && code_[at] != ";" && code_[at] != "=") {
      if (const auto end = code_[at] == "template" ? code_.after_angles(at + 1) : std::nullopt) {
        declare_parameters(code_, {at + 2, *end - 1}, names_, Meaning::Constant);
        first = at = *end;
      } else if (code_[at] != "{" || (head.has_member_initialisers && !is_among(code_[at - 1], {")", "}", "."}))) {
        at = note_in_head(at, head);
      } else if (head.kind != Head::Kind::Other || head.parameters) {
        definition(head, at);
        return code_.after(at);
      } else {
        break;
      }
    }
    const size_t end = code_.find({at, range.end}, {";"});
    lambdas({at, end});
    if (!head.parameters) read_simple_statement(code_, {first, end}, names_, Lifetime::Lasting);
    return end + 1;
  }

  size_t note_in_head(size_t at, Head& head) const {
    const std::string_view token = code_[at];
    if (token == "operator") return code_.find({code_[at + 1] == "(" ? at + 3 : at + 1, code_.size()}, {"(", ";"});
    if (is_among(token, {"decltype", "noexcept", "explicit"}) && code_[at + 1] == "(") return code_.after(at + 1);
    if (token == "requires" && is_among(code_[at - 1], {"requires", "&&", "||"}))
      return code_.after(code_.find({at, code_.size()}, {"{"}));
    if (token == "requires" && code_[at + 1] == "(") return code_.after(at + 1);
    if (token == "namespace" || (token.starts_with('"') && code_[at + 1] == "{")) head.kind = Head::Kind::Namespace;
    if (token == "enum") head.kind = Head::Kind::Enumeration;
    if (is_among(token, {"struct", "class", "union"}) && head.kind == Head::Kind::Other) head.kind = Head::Kind::Class;
    if (token == "(" && !head.parameters) head.parameters = at;
    if (token == ":" && head.parameters) head.has_member_initialisers = true;
    return code_.after_angles(at).value_or(code_.after(at));
  }

  void definition(const Head& head, size_t body) {
    if (head.kind == Head::Kind::Enumeration) return declare_enumerators(code_, code_.inside(body), names_);
    if (head.kind != Head::Kind::Other || !head.parameters) return declarations(code_.inside(body));
    if (code_[*head.parameters - 1] != "main") function(*head.parameters, body);
  }

  void lambdas(TokenRange range) {
    for (size_t at = range.first; at < range.end; ++at) {
      if (const std::optional<size_t> body = code_.body_of_lambda(at)) {
        function(code_.find({at, *body}, {"("}), *body);
        at = code_.after(*body) - 1;
      }
    }
  }

  // A lambda without parameters has its body in their place.
  void function(size_t parameters, size_t body) {
    if (opens_vector_scope(body + 1) || has_launch(code_.inside(body))) return;
    const KnownNames::Scope scope(names_);
    if (parameters != body) declare_parameters(code_, code_.inside(parameters), names_, Meaning::Variable);
    const size_t before = insertions_.size();
    try {
      controlled(body, code_.line(parameters));
    } catch (const NotAStatement&) {
      insertions_.resize(before);
    }
  }

  // As `const ::ascsim::isa::VectorScope ascsim_scope`.
  bool opens_vector_scope(size_t at) const { return code_[at] == "const" && code_[at + 7] == "ascsim_scope"; }

  bool has_launch(TokenRange range) const {
    for (size_t at = range.first; at < range.end; ++at) {
      if (code_[at] == "<<" && code_[at + 1] == "<") return true;
    }
    return false;
  }

  // A block, or the one statement in its place. `on_entry` is added each time that it runs.
  size_t controlled(size_t first, int line, int on_entry = 0) {
    const KnownNames::Scope scope(names_);
    const bool has_braces = code_[first] == "{";
    Sequence sequence{line};
    size_t at = has_braces ? first + 1 : first;
    sequence.add(at, on_entry);
    if (!has_braces) at = statement(at, sequence);
    while (has_braces && at < code_.inside(first).end) at = statement(at, sequence);

    // An inner block's insertions are made first, so its closing brace comes before what follows it.
    const bool needs_braces = !has_braces && !sequence.pieces.empty();
    if (needs_braces) insertions_.push_back({first - 1, " {"});
    for (const Piece& piece : sequence.pieces) {
      insertions_.push_back(
          {piece.first - 1, fmt::format(" ::ascsim::isa::count_operations({}, {});", piece.operations, line)});
    }
    if (needs_braces) insertions_.push_back({at - 1, " }"});
    return has_braces ? code_.after(first) : at;
  }

  size_t statement(size_t first, Sequence& sequence) {
    const size_t at = code_.after_attributes(first);
    const std::string_view word = code_[at];
    if (word == "case" || (code_.is_name(at) && code_[at + 1] == ":")) {
      sequence.is_open = false;
      const size_t next = end_of(at, ":") + 1;
      return code_[next] == "}" ? next : statement(next, sequence);
    }
    if (is_among(word, {"struct", "class", "union", "enum"})) {
      const size_t end = end_of(at, ";") + 1;
      declarations({at, end});
      return end;
    }
    if (!is_among(word, {"{", "if", "switch", "for", "while", "do", "try"})) {
      const size_t end = end_of(at, ";");
      sequence.add(first, simple({word == "return" ? at + 1 : at, end}).operations);
      return end + 1;
    }
    const KnownNames::Scope scope(names_);
    const Control control = word == "if" || word == "switch"   ? branch(at, sequence.line)
                            : word == "for" || word == "while" ? loop(at)
                            : word == "do"                     ? do_loop(at)
                                                               : block(at, sequence.line);
    sequence.add(first, control.operations);
    sequence.is_open = false;
    return control.end;
  }

  // A statement that holds others.
  struct Control {
    size_t end;
    int operations = 0;  // that run once, before those
  };

  Control block(size_t at, int line) {
    size_t end = controlled(code_[at] == "try" ? at + 1 : at, line);
    while (code_[at] == "try" && code_[end] == "catch") end = controlled(code_.after(end + 1), line);
    return {end};
  }

  Control branch(size_t at, int line) {
    const bool is_constexpr = code_[at + 1] == "constexpr";
    const size_t open = at + (is_constexpr ? 2 : 1);
    const TokenRange head = parentheses(open);
    const int test = is_constexpr || opens_vector_scope(head.first) ? 0 : cost_of_test(head);
    size_t end = opens_vector_scope(head.first) && code_[head.end + 1] == "{" ? code_.after(head.end + 1)
                                                                              : controlled(head.end + 1, line);
    if (code_[at] == "if" && code_[end] == "else") end = controlled(end + 1, line);
    return {end, test};
  }

  Control loop(size_t at) {
    const TokenRange head = parentheses(at + 1);
    const auto body = [&](int each_pass) { return controlled(head.end + 1, code_.line(at), each_pass); };
    if (code_[at] == "while") return {body(cost_of_test(head))};
    const size_t start_end = code_.find(head, {";"}), test_end = code_.find({start_end + 1, head.end}, {";"});
    if (test_end == head.end) {
      declare_parameters(code_, head, names_, Meaning::Variable);
      return {body(isa::kOperationsOfLoopStep)};
    }
    const int start = simple({head.first, start_end}).operations;
    const int test = cost_of_test({start_end + 1, test_end});
    return {body(test + cost_of(code_, {test_end + 1, head.end}, names_).operations), start};
  }

  Control do_loop(size_t at) {
    // The test of a body without braces is hard to find beforehand, so it counts as a bare branch.
    const bool has_braces = code_[at + 1] == "{";
    const int test = has_braces ? cost_of_test(parentheses(code_.after(at + 1) + 1)) : isa::kOperationsOfBranch;
    const size_t end = controlled(at + 1, code_.line(at), test);
    if (code_[end] != "while") throw NotAStatement{};
    return {end_of(end, ";") + 1};
  }

  // With the statement that may come before it. A constant needs no branch.
  int cost_of_test(TokenRange head) {
    int operations = 0;
    if (const size_t end = code_.find(head, {";"}); end != head.end) {
      operations = simple({head.first, end}).operations;
      head.first = end + 1;
    }
    // Without an initialiser, `a && b` is no declaration.
    const bool may_declare = code_.find(head, {"="}) != head.end;
    const Cost test = may_declare ? simple(head) : cost_of(code_, head, names_);
    return operations + test.operations + (test.is_constant ? 0 : isa::kOperationsOfBranch);
  }

  Cost simple(TokenRange range) {
    if (is_among(code_[range.first], {"using", "typedef", "static_assert", "namespace", "asm", "__asm__"})) return {};
    lambdas(range);
    const bool is_result = code_[range.first - 1] == "return";
    return is_result ? cost_of(code_, range, names_) : read_simple_statement(code_, range, names_);
  }

  TokenRange parentheses(size_t open) const {
    if (code_[open] != "(") throw NotAStatement{};
    return code_.inside(open);
  }

  size_t end_of(size_t at, std::string_view mark) const {
    const size_t end = code_.find({at, code_.size()}, {mark, "}", ")", "]", "?"});
    if (end < code_.size() && code_[end] == "?") return end_of(mark == ":" ? end_of(end + 1, ":") + 1 : end + 1, mark);
    if (end == code_.size() || code_[end] != mark) throw NotAStatement{};
    return end;
  }

  const UserCode& code_;
  KnownNames names_;
  std::vector<Insertion> insertions_;
};

}  // namespace

std::string insert_operation_counts(std::string_view preprocessed, std::span<const std::filesystem::path> own_headers) {
  const UserCode code(preprocessed, own_headers);
  std::string result;
  const char* copied = preprocessed.data();
  for (const auto& [after, text] : Rewriter(code).insertions()) {
    const char* const end = code[after].data() + code[after].size();
    result.append(std::exchange(copied, end), end).append(text);
  }
  return result.append(copied, preprocessed.data() + preprocessed.size());
}

}  // namespace ascsim::compiler
