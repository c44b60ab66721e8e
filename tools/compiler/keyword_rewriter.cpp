#include "tools/compiler/keyword_rewriter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <optional>
#include <set>

#include "isa/errors.hpp"
#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {
namespace {

constexpr std::pair<std::string_view, std::string_view> kSpaces[] = {
    {"__ubuf__", "Ub"}, {"__cbuf__", "L1"},      {"__ca__", "L0a"},      {"__cb__", "L0b"},
    {"__cc__", "L0c"},  {"__biasbuf__", "Bias"}, {"__fbuf__", "Scaling"}};
constexpr std::string_view kKernelMark = "__global__", kWorkspaceMark = "__kfc_workspace__",
                           kFunctionMark = "__simd_vf__", kBothSidesMark = "__host_aicore__";

constexpr size_t kHardwareLoops = 4;

// The braces of `extern "C++"` let the template stand inside an `extern "C"` block.
constexpr std::string_view kOffer =
    R"( extern "C++" {{ struct ascsim_offer_{0} {{ template <typename... Arguments> static void launch(long blocks, )"
    R"(const void* stream, Arguments... arguments) {{ {0}<<<blocks, nullptr, stream>>>(arguments...); }} }}; }} )"
    R"(extern "C" {{ __attribute__((weak)) ::ascsim::OfferedKernel ascsim_kernel_{0}(ascsim_offer_{0}{{}}, &{0}, "{0}"); }})";

// Empty for any other word.
std::string_view space_marked_by(std::string_view word) {
  for (const auto& [mark, space] : kSpaces) {
    if (word == mark) return space;
  }
  return {};
}

bool is_keyword(std::string_view word) {
  return word.starts_with("__") && (word == kKernelMark || word == kWorkspaceMark || word == kFunctionMark ||
                                    word == kBothSidesMark || !space_marked_by(word).empty());
}

// Most of a text is the libraries, which have no keyword. This is where the last #include before the first one ends.
std::optional<size_t> start_of_interest(std::string_view text) {
  for (size_t at = text.find("__"), end = 0; at != std::string_view::npos; at = text.find("__", end)) {
    for (end = at; end < text.size() && is_word_character(text[end]);) ++end;
    if (!is_keyword(text.substr(at, end - at))) continue;
    const std::vector<Marker> markers = markers_in(text.substr(0, at));
    const auto last = std::find_if(markers.rbegin(), markers.rend(),
                                   [](const Marker& marker) { return marker.has_flag('1') || marker.has_flag('2'); });
    return last == markers.rend() ? 0 : last->offset;
  }
  return std::nullopt;
}

class Rewriter {
 public:
  Rewriter(std::string_view text, size_t start) : text_(text), tokens_(tokenise(text.substr(start))) {}

  std::string rewrite(Offers offers) {
    for (size_t at = 0; at < tokens_.size(); ++at) {
      if (tokens_[at] == "main" && token(at + 1) == "(") offers = Offers::None;
      if (is_among(tokens_[at], {"vag_b8", "vag_b16", "vag_b32"}) && token(at + 1) == "(") pass_loop_indices(at + 1);
      if (tokens_[at] == "default" && token(at + 1) == ";") keep_aggregate(at);
      if (!is_keyword(tokens_[at])) continue;
      blank(at);
      if (tokens_[at] == kKernelMark) {
        note_kernel(at);
      } else if (tokens_[at] == kWorkspaceMark) {
        note_workspace(at);
      } else if (tokens_[at] == kFunctionMark) {
        open_vector_scope(at);
      } else if (tokens_[at] == kBothSidesMark) {
        let_lose_ties(at);
      } else {
        place_if_array(at);
      }
    }
    for (const auto& [name, end] : kernels_) {
      if (offers == Offers::Kernels && end) insert_after(*end, fmt::format(kOffer, name));
    }
    std::string result;
    size_t copied = 0;
    for (const auto& [at, replacement] : replacements_) {
      result.append(text_.substr(copied, offset_of(at) - copied)).append(replacement);
      copied = offset_of(at) + tokens_[at].size();
    }
    return result.append(text_.substr(copied));
  }

 private:
  std::string_view token(size_t at) const { return at < tokens_.size() ? tokens_[at] : ";"; }
  size_t offset_of(size_t at) const { return static_cast<size_t>(tokens_[at].data() - text_.data()); }
  void blank(size_t at) { replacements_[at] = std::string(tokens_[at].size(), ' '); }
  void insert_after(size_t at, const std::string& text) { replacements_[at] = std::string(tokens_[at]) + text; }

  // The first of `marks` that is not inside a bracket which opens from `at` on.
  size_t next(size_t at, Words marks) const {
    for (int depth = 0; at < tokens_.size() && (depth > 0 || !is_among(tokens_[at], marks)); ++at)
      depth = std::max(0, depth + bracket_step(tokens_[at]));
    return at;
  }

  size_t start_of_statement(size_t at) const {
    while (at > 0 && !is_among(tokens_[at - 1], {";", "{", "}"})) --at;
    return at;
  }

  bool is_in_function(size_t at) const {
    for (int depth = 0; at-- > 1;) {
      depth += tokens_[at] == "}" ? 1 : tokens_[at] == "{" ? -1 : 0;
      if (depth < 0)
        return is_among(tokens_[at - 1], {")", "]", "const", "noexcept", "else", "do", "{", "}", ";", ":"});
    }
    return false;
  }

  void note_kernel(size_t mark) {
    size_t open = next(mark, {"(", ";"});
    while (token(open) == "(" && token(open - 1) == "__attribute__") open = next(next(open + 1, {")"}), {"(", ";"});
    const size_t body = next(open, {"{", ";"});
    if (token(body) != "{") return;
    const size_t end = next(body + 1, {"}"});
    bool can_be_named = end < tokens_.size();
    for (size_t at = start_of_statement(mark); at < open; ++at)
      can_be_named = can_be_named && !is_among(tokens_[at], {"template", "static", "::"});
    const auto [entry, is_only] = kernels_.try_emplace(tokens_[open - 1], end);
    if (!is_only || !can_be_named) entry->second.reset();
  }

  // The system takes the first 16 MiB of that memory, and the kernel sees what follows.
  void note_workspace(size_t mark) {
    const size_t end = next(mark, {",", ")"}), body = next(end, {"{", ";"});
    if (token(body) != "{" || !is_word_character(tokens_[end - 1][0])) return;
    insert_after(body, fmt::format("if ((::ascsim::isa::core_registers.globals.workspace = (void*){0})) "
                                   "{0} = (decltype({0}))((char*){0} + (16 << 20));",
                                   tokens_[end - 1]));
  }

  void open_vector_scope(size_t mark) {
    if (const size_t body = next(mark, {"{", ";"}); token(body) == "{")
      insert_after(body, "const ::ascsim::isa::VectorScope ascsim_scope{::ascsim::isa::Site::ascend_c()};");
  }

  // The bracket that `close` closes, or the one that is open there.
  size_t opening(size_t close) const {
    for (int depth = 1; close > 0 && depth > 0;) depth -= bracket_step(tokens_[--close]);
    return close;
  }

  // The hardware knows the indices of the loops around an address register, and C++ must be told.
  void pass_loop_indices(size_t open) {
    std::vector<std::string> indices;
    for (size_t body = opening(open); body > 1; body = opening(body)) {
      for (size_t end = body; tokens_[body] == "{" && end > 1 && tokens_[end - 1] == ")";) {
        const size_t head = opening(end - 1), equals = next(head + 1, {"=", ";", ")"});
        if (head == 0 || tokens_[head - 1] != "for" || token(equals) != "=") break;
        indices.push_back(fmt::format("(long)({})", tokens_[equals - 1]));
        end = head - 1;
      }
    }
    indices.resize(std::min(indices.size(), kHardwareLoops));
    if (!indices.empty())
      insert_after(open, fmt::format("::ascsim::isa::LoopIndices{{{{{}}}}}, ", fmt::join(indices, ", ")));
  }

  // Of two overloads that fit equally well, bisheng takes the one that is for the device alone. C++ takes the one that
  // is no template, so a free function for both sides becomes one.
  void let_lose_ties(size_t mark) {
    const size_t first = start_of_statement(mark), open = next(mark, {"(", ";"}), around = opening(first);
    const bool is_declared_twice = !names_for_both_sides_.insert(token(open - 1)).second;
    const bool is_free = bracket_step(tokens_[around]) <= 0 || tokens_[start_of_statement(around)] == "namespace";
    if (is_declared_twice || !is_free || token(next(open, {"{", ";"})) != "{") return;
    for (size_t at = first; at < open; ++at) {
      if (is_among(tokens_[at], {"template", "extern", "operator"}) || (at + 2 == open && tokens_[at] == "::")) return;
    }
    replacements_[first] = fmt::format("template <int = 0> {}", first == mark ? "" : tokens_[first]);
  }

  // Kernels are C++17, where a struct whose only constructor is `S() = default;` still takes its members in braces.
  void keep_aggregate(size_t last) {
    const size_t first = start_of_statement(last), name = last - 4;
    if (last < first + 4 || tokens_[name + 1] != "(" || !is_word_character(tokens_[name][0])) return;
    for (size_t at = first; at < name; ++at) {
      if (!is_among(tokens_[at], {"inline", "constexpr"})) return;
    }
    const size_t body = opening(first);
    for (size_t at = next(body + 1, {tokens_[name], "}"}); token(at) == tokens_[name];
         at = next(at + 1, {tokens_[name], "}"})) {
      if (at != name && token(at + 1) == "(" && tokens_[at - 1] != "~") return;
    }
    for (size_t at = first; at <= last + 1; ++at) blank(at);
  }

  void place_if_array(size_t mark) {
    const size_t first = start_of_statement(mark);
    std::string type;
    size_t open = first;
    for (int angles = 0; angles > 0 || token(open + 1) != "[" || open <= mark; ++open) {
      const std::string_view word = token(open);
      if (is_among(word, {"__attribute__", "alignas"})) {
        open = next(open + 2, {")"});
        continue;
      }
      angles += word == "<" ? 1 : word == ">" ? -1 : 0;
      const bool belongs_to_type = angles > 0 || is_word_character(word[0]) || is_among(word, {"::", ">"});
      if (word == ";" || !belongs_to_type || is_among(word, {"typedef", "return"}) || (open == mark && angles > 0))
        return;
      if (!is_keyword(word) && word != "static") type.append(word).append(" ");
    }
    const size_t name = open++;
    if (!is_word_character(tokens_[name][0])) return;
    while (token(open) == "[") {
      for (const size_t close = next(open + 1, {"]"}); open <= close; ++open) type.append(token(open)).append(" ");
    }
    if (token(open) != ";" || tokens_[first] == "extern" || !is_in_function(first)) {
      throw RequestError(fmt::format(
          "{}: ascsim places a {} array only in the form `{} T name[count];` inside a function, with no initialiser",
          position_of(text_, offset_of(mark)), tokens_[mark], tokens_[mark]));
    }
    for (size_t at = first; at < open; ++at) blank(at);
    replacements_[name] =
        fmt::format("[[maybe_unused]] auto& {} = ::ascsim::isa::placed_array<::ascsim::isa::Space::{}, {}>([] {{}})",
                    tokens_[name], space_marked_by(tokens_[mark]), type);
  }

  std::string_view text_;
  Tokens tokens_;
  std::set<std::string_view> names_for_both_sides_;
  std::map<size_t, std::string> replacements_;                 // by token
  std::map<std::string_view, std::optional<size_t>> kernels_;  // the end of each that can be offered
};

}  // namespace

std::string rewrite_keywords(std::string text, Offers offers) {
  const std::optional<size_t> start = start_of_interest(text);
  return start ? Rewriter(text, *start).rewrite(offers) : std::move(text);
}

}  // namespace ascsim::compiler
