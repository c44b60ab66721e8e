#include "tools/compiler/declarations.hpp"

namespace ascsim::compiler {
namespace {

bool is_pointer_mark(std::string_view token) { return is_among(token, {"*", "&", "&&"}); }

// The name that follows a type, if the statement starts with one.
std::optional<size_t> first_declared_name(const UserCode& code, TokenRange statement) {
  std::optional<size_t> name;
  bool has_type = false;
  size_t at = code.after_attributes(statement.first);
  while (at < statement.end && (code.is_name(at) || code[at] == "::" || (has_type && is_pointer_mark(code[at])))) {
    name = has_type && code.is_name(at) && code[at - 1] != "::" ? std::optional(at) : std::nullopt;
    has_type = true;
    at =
        code.after_attributes(code[at] == "decltype" ? code.after(at + 1) : code.after_angles(at + 1).value_or(at + 1));
  }
  return at >= statement.end || is_among(code[at], {"=", ",", "(", "{", "[", ":"}) ? name : std::nullopt;
}

// The comma that ends a declarator or a parameter.
size_t end_of_item(const UserCode& code, TokenRange list) {
  size_t at = list.first;
  while (at < list.end && code[at] != ",") at = code.after_angles(at).value_or(code.after(at));
  return std::min(at, list.end);
}

}  // namespace

Cost read_simple_statement(const UserCode& code, TokenRange statement, KnownNames& names, Lifetime lifetime) {
  const std::optional<size_t> first = first_declared_name(code, statement);
  if (!first) return cost_of(code, statement, names);
  const auto has = [&](Words words) { return code.find({statement.first, *first}, words) != *first; };
  Cost total;
  for (size_t name = *first; name < statement.end;) {
    const size_t end = end_of_item(code, {name, statement.end});
    const size_t initialiser = code.find({name, end}, {"=", "(", "{"});
    const Cost cost = has({"constexpr"}) ? Cost{} : cost_of(code, {initialiser, end}, names);
    const bool is_constant = has({"constexpr", "const"}) && initialiser != end && cost.is_constant;
    const Meaning meaning = is_constant ? Meaning::Constant : Meaning::Variable;
    lifetime == Lifetime::Local ? names.declare_local(code[name], meaning) : names.declare_lasting(code[name], meaning);
    total += cost;
    for (name = end + 1; is_pointer_mark(code[name]);) ++name;
  }
  return total;
}

void declare_parameters(const UserCode& code, TokenRange parameters, KnownNames& names, Meaning meaning) {
  for (size_t first = parameters.first; first < parameters.end;) {
    const size_t end = end_of_item(code, {first, parameters.end});
    const std::optional<size_t> name = first_declared_name(code, {first, end});
    if (name) names.declare_local(code[*name], meaning);
    first = end + 1;
  }
}

void declare_enumerators(const UserCode& code, TokenRange enumerators, KnownNames& names) {
  for (size_t at = enumerators.first; at < enumerators.end; at = code.find({at, enumerators.end}, {","}) + 1)
    names.declare_lasting(code[at], Meaning::Constant);
}

}  // namespace ascsim::compiler
