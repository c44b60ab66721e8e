#include "tools/compiler/expression_cost.hpp"

#include "isa/operation_weights.hpp"

namespace ascsim::compiler {
namespace {

constexpr Cost kVariable = {0, false};

// Higher binds tighter, and 0 is no binary operator.
int precedence_of(std::string_view mark) {
  static const std::unordered_map<std::string_view, int> kPrecedences = {
      {"=", 1},   {"+=", 1},  {"-=", 1},  {"*=", 1}, {"/=", 1}, {"%=", 1}, {"&=", 1}, {"|=", 1},
      {"^=", 1},  {"<<=", 1}, {">>=", 1}, {"?", 2},  {":", 2},  {"||", 3}, {"&&", 4}, {"|", 5},
      {"^", 6},   {"&", 7},   {"==", 8},  {"!=", 8}, {"<", 9},  {">", 9},  {"<=", 9}, {">=", 9},
      {"<<", 10}, {">>", 10}, {"+", 11},  {"-", 11}, {"*", 12}, {"/", 12}, {"%", 12}};
  const auto found = kPrecedences.find(mark);
  return found == kPrecedences.end() ? 0 : found->second;
}

int weight_of(std::string_view mark, const Cost& left, const Cost& right) {
  if (mark == "=" || mark == ":" || (left.is_constant && (right.is_constant || mark == "?"))) return 0;
  return is_among(mark, {"/", "%", "/=", "%="}) && !right.is_constant ? isa::kOperationsOfDivision : 1;
}

bool is_number_type(std::string_view word) {
  return word.ends_with("_t") ||
         is_among(word, {"bool", "char", "short", "int", "long", "unsigned", "signed", "half", "float", "double"});
}

class Reader {
 public:
  Reader(const UserCode& code, TokenRange range, const KnownNames& names)
      : code_(code), names_(names), at_(range.first), end_(range.end) {}

  Cost all() {
    Cost cost;
    while (at_ < end_) {
      const size_t before = at_;
      cost += binary(1);
      if (at_ == before) at_ = code_.after(at_);
    }
    return cost;
  }

 private:
  std::string_view next(size_t ahead = 0) const { return at_ + ahead < end_ ? code_[at_ + ahead] : ";"; }

  Cost brackets() {
    const TokenRange inside = code_.inside(at_);
    at_ = inside.end + 1;
    return cost_of(code_, inside, names_);
  }

  Cost binary(int least_precedence) {
    Cost left = unary();
    for (;;) {
      const bool is_shift = next() == ">" && is_among(next(1), {">", ">="});
      const std::string_view mark = !is_shift ? next() : next(1) == ">" ? ">>" : ">>=";
      const int precedence = precedence_of(mark);
      if (precedence < least_precedence) return left;
      at_ += is_shift ? 2 : 1;
      const Cost right = binary(precedence + 1);
      left.operations += weight_of(mark, left, right);
      left += right;
    }
  }

  Cost unary() {
    while (next() == "(" && is_cast()) at_ = code_.after(at_);
    const std::string_view mark = next();
    if (!is_among(mark, {"-", "!", "~", "++", "--", "+", "*", "&"})) return with_suffixes(primary());
    ++at_;
    Cost cost = unary();
    if (!cost.is_constant && !is_among(mark, {"+", "*", "&"})) ++cost.operations;
    return cost;
  }

  bool is_cast() const {
    const size_t after = code_.after(at_);
    const std::string_view last = code_[after - 2];
    const bool names_type = is_number_type(last) && names_.meaning_of(last) == Meaning::Unknown;
    return after < end_ && (names_type || last == "*" || last == "&" || is_word_character(code_[after][0]));
  }

  Cost primary() {
    if (at_ >= end_) return {};
    if (const auto body = code_.body_of_lambda(at_)) {
      at_ = code_.after(*body);
      return kVariable;
    }
    if (bracket_step(next()) > 0) return brackets();
    if (is_among(next(), {"sizeof", "alignof", "__alignof__", "decltype", "noexcept", "requires"})) {
      for (++at_; next() == ".";) ++at_;
      while (next() == "(" || next() == "{") at_ = code_.after(at_);
      return {};
    }
    if (code_.is_name(at_) || next() == "::") return named();
    const bool is_literal = is_word_character(next().back()) || next().ends_with('"') || next().ends_with('\'') ||
                            (next().size() > 1 && next().ends_with('.'));
    if (is_literal) ++at_;
    return {};
  }

  // What has a scope or template arguments, and is not called, is an enumerator or a trait.
  Cost named() {
    std::string_view name;
    bool is_plain = true;
    for (bool goes_on = true; goes_on;) {
      for (; next() == "::" || next() == "template"; ++at_) is_plain = false;
      name = next();
      ++at_;
      if (pass_template_arguments(name)) is_plain = false;
      goes_on = next() == "::";
    }
    if (next() == "(" && (name.ends_with("_cast") || is_number_type(name))) return brackets();
    if (is_among(name, {"true", "false", "nullptr", "__null"})) return {};
    return {0, !is_plain || names_.meaning_of(name) == Meaning::Constant};
  }

  bool pass_template_arguments(std::string_view name) {
    const std::optional<size_t> after = code_.after_angles(at_);
    if (!after || *after > end_) return false;
    const bool may_compare = names_.meaning_of(name) != Meaning::Unknown ||
                             code_.find({at_, *after}, {"&&", "||", "?"}) != *after || code_[*after] == ">";
    if (may_compare && !is_among(code_[*after], {"(", "{", "::"})) return false;
    at_ = *after;
    return true;
  }

  Cost with_suffixes(Cost cost) {
    for (;;) {
      if (next() == "[") {
        const Cost index = brackets();
        cost += index;
        cost.operations += index.is_constant ? 0 : 1;
      } else if (next() == "(" || next() == "{") {
        cost += {brackets().operations, false};
      } else if (next() == "++" || next() == "--") {
        ++at_;
        cost += {1, false};
      } else if (next() == "." || next() == "->") {
        at_ += next(1) == "template" ? 2 : 1;
        if (at_ < end_ && code_.is_name(at_)) pass_template_arguments(code_[at_++]);
      } else {
        return cost;
      }
    }
  }

  const UserCode& code_;
  const KnownNames& names_;
  size_t at_;
  size_t end_;
};

}  // namespace

Cost cost_of(const UserCode& code, TokenRange expressions, const KnownNames& names) {
  return Reader(code, expressions, names).all();
}

}  // namespace ascsim::compiler
