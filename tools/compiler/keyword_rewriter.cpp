#include "tools/compiler/keyword_rewriter.hpp"

#include <fmt/format.h>

#include <map>
#include <optional>

#include "isa/errors.hpp"
#include "tools/compiler/tokens.hpp"

namespace ascsim::compiler {
namespace {

constexpr std::pair<std::string_view, std::string_view> kSpaces[] = {
    {"__ubuf__", "Ub"}, {"__cbuf__", "L1"},      {"__ca__", "L0a"},      {"__cb__", "L0b"},
    {"__cc__", "L0c"},  {"__biasbuf__", "Bias"}, {"__fbuf__", "Scaling"}};
constexpr std::string_view kKernelMark = "__global__", kWorkspaceMark = "__kfc_workspace__",
                           kFunctionMark = "__simd_vf__";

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
  return word.starts_with("__") &&
         (word == kKernelMark || word == kWorkspaceMark || word == kFunctionMark || !space_marked_by(word).empty());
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
      if (!is_keyword(tokens_[at])) continue;
      blank(at);
      if (tokens_[at] == kKernelMark) {
        note_kernel(at);
      } else if (tokens_[at] == kWorkspaceMark) {
        note_workspace(at);
      } else if (tokens_[at] == kFunctionMark) {
        open_vector_scope(at);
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

  void note_workspace(size_t mark) {
    const size_t end = next(mark, {",", ")"}), body = next(end, {"{", ";"});
    if (token(body) != "{" || !is_word_character(tokens_[end - 1][0])) return;
    insert_after(body, fmt::format("::ascsim::isa::core_registers.globals.workspace = (void*)({});", tokens_[end - 1]));
  }

  void open_vector_scope(size_t mark) {
    if (const size_t body = next(mark, {"{", ";"}); token(body) == "{")
      insert_after(body, "const ::ascsim::isa::VectorScope ascsim_scope{::ascsim::isa::Site::ascend_c()};");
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
  std::map<size_t, std::string> replacements_;                 // by token
  std::map<std::string_view, std::optional<size_t>> kernels_;  // the end of each that can be offered
};

}  // namespace

std::string rewrite_keywords(std::string text, Offers offers) {
  const std::optional<size_t> start = start_of_interest(text);
  return start ? Rewriter(text, *start).rewrite(offers) : std::move(text);
}

}  // namespace ascsim::compiler
