#include "isa/text/parser.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/text/limits.hpp"
#include "isa/text/operations/operations.hpp"

namespace ascsim::isa::text {
namespace {

std::string_view describe(Type::Kind kind) {
  constexpr std::string_view kNames[] = {"an i1",
                                         "an index",
                                         "a number",
                                         "a !pto.ptr",
                                         "a !pto.tensor_view",
                                         "a !pto.partition_tensor_view",
                                         "a !pto.tile_buf",
                                         "a vector",
                                         "a !pto.multi_tile_buf",
                                         "a !pto.local_array"};
  return kNames[static_cast<size_t>(kind)];
}

std::optional<CoreKind> kernel_kind(const Attributes& attributes) {
  const Attribute* kind = find(attributes, "pto.kernel_kind");
  if (kind == nullptr) return std::nullopt;
  if (kind->text != "cube" && kind->text != "vector")
    throw TextError(kind->position, "a kernel kind is cube or vector");
  return kind->text == "cube" ? CoreKind::Cube : CoreKind::Vector;
}

}  // namespace

bool agree(const Type& one, const Type& other) {
  if (!one.is_global() || one.kind != other.kind) return spell(one) == spell(other);
  return one.element == other.element && std::ranges::equal(one.shape, other.shape, [](int64_t a, int64_t b) {
           return a == b || a == kDynamic || b == kDynamic;
         });
}

void require_type(const Use& use, const Type& type) {
  if (agree(use.type, type)) return;
  throw TextError(use.position,
                  fmt::format("%{} is {}, but here it must be {}", use.name, spell(use.type), spell(type)));
}

Parser::Parser(std::string_view text, Module& module, std::optional<Architecture> architecture)
    : Notation(text, module.architecture), module_(module), architecture_is_given_(architecture.has_value()) {
  module_.architecture = architecture.value_or(Architecture::A2A3);
}

void Parser::read_module() { read_items(0); }

void Parser::read_items(int depth) {
  if (depth > kDeepestNesting) fail(fmt::format("modules nest more than {} deep", kDeepestNesting));
  while (depth == 0 ? !at_end() : !accept("}")) {
    if (accept_alias()) continue;
    if (accept_word("module") || accept_word("builtin.module")) {
      if (at("@")) symbol("the module's name");
      if (accept_word("attributes")) read_module_attributes();
      expect("{");
      read_items(depth + 1);
    } else if (accept_word("func.func")) {
      read_function();
    } else if (at("\"")) {
      fail("ascsim does not read MLIR's generic form; print the file without --mlir-print-op-generic");
    } else {
      fail_expecting(depth == 0 ? "'module' or 'func.func'" : "'func.func' or '}'");
    }
    skip_location();
  }
}

void Parser::read_module_attributes() {
  const Attributes attributes = dictionary();
  const Attribute* target = find(attributes, "pto.target_arch");
  const Attribute* device = find(attributes, "pto.device-spec");
  if (target != nullptr && target->text != "a2" && target->text != "a3" && target->text != "a2a3" &&
      target->text != "a5") {
    throw TextError(target->position, R"(pto.target_arch must be "a2", "a3", "a2a3" or "a5")");
  }
  if (architecture_is_given_ || !module_.functions.empty() || (target == nullptr && device == nullptr)) return;
  const bool is_a5 = target != nullptr
                         ? target->text == "a5"
                         : device->text.starts_with("Ascend950") || device->text.starts_with("Ascend910_95");
  module_.architecture = is_a5 ? Architecture::A5 : Architecture::A2A3;
}

Parameter Parser::parameter() {
  Parameter parameter{.position = position()};
  parameter.name = name_after("%", "a name, such as %x");
  return parameter;
}

void Parser::read_function() {
  if (!accept_word("private")) accept_word("public");
  Function& made = module_.functions.emplace_back();
  made.position = position();
  made.name = symbol("the function's name, such as @kernel");
  expect("(");
  while (!accept(")")) {
    if (!made.parameters.empty() && !accept(",")) fail_expecting("',' or ')'");
    const bool is_named = at("%");
    made.parameters.push_back(is_named ? parameter() : Parameter{.position = position()});
    if (is_named) expect(":");
    made.parameters.back().type = type();
    dictionary();
    skip_location();
  }
  if (accept("->")) made.result_types = type_tuple();
  if (accept_word("attributes")) {
    const Attributes attributes = dictionary();
    made.is_entry = find(attributes, "pto.entry") != nullptr || find(attributes, "hacc.entry") != nullptr;
    made.kind = kernel_kind(attributes);
  }
  made.traits.names_cores = made.kind.has_value();
  if (made.kind) made.traits.use(*made.kind);
  made.has_body = at("{");
  if (!made.has_body) return;
  while (made.results.size() < made.result_types.size()) made.results.push_back(new_slot());
  read_block(made.body, made.parameters, {"func.return", made.result_types, made.results}, made.kind);
}

const Block& Parser::block(const std::vector<Parameter>& arguments, Ending ending, std::optional<CoreKind> core) {
  Block& made = module_.blocks.emplace_back();
  read_block(made, arguments, std::move(ending), core ? core : this->core());
  return made;
}

void Parser::read_block(Block& block, const std::vector<Parameter>& arguments, Ending ending,
                        std::optional<CoreKind> core) {
  if (std::ssize(scopes_) >= kDeepestNesting) fail(fmt::format("regions nest more than {} deep", kDeepestNesting));
  expect("{");
  Scope& scope = scopes_.emplace_back(Scope{&block, std::move(ending), core});

  // A label repeats the arguments' types, and names those that the operation left unnamed.
  std::vector<Parameter> named = arguments;
  if (at("^")) {
    name_after("^", "a label");
    const bool has_arguments = accept("(");
    for (Parameter& argument : named) {
      if (&argument != named.data()) expect(",");
      const Parameter label = parameter();
      expect(":");
      confirm_type({.type = argument.type, .name = label.name, .position = label.position});
      argument = {label.name, argument.type, label.position};
      skip_location();
    }
    if (has_arguments) expect(")");
    expect(":");
  }
  for (const Parameter& argument : named) {
    if (argument.name.empty()) fail("this region's arguments have no names; write them as (%x: T)");
    define(argument.name, {block.arguments.emplace_back(new_slot()), argument.type}, argument.position);
  }

  while (!at("}")) {
    if (!scope.operation.empty() && scope.operation == scope.ending.name) {
      fail_expecting(fmt::format("'}}' after {}", scope.operation));
    }
    read_operation();
  }
  if (!scope.ending.types.empty() && scope.operation != scope.ending.name) {
    fail(fmt::format("this region must end with {} and its {} values", scope.ending.name, scope.ending.types.size()));
  }
  if (block.steps.empty()) block.steps.push_back({[](Machine&) {}, position()});
  expect("}");
  for (const auto& [slot, step] : scope.last_steps) block.steps[step].last_uses.push_back(slot);
  for (const std::string& name : scope.names) definitions_.erase(name);
  scopes_.pop_back();
}

std::vector<Parser::ResultName> Parser::result_names() {
  std::vector<ResultName> names;
  if (!at("%")) return names;
  do {
    ResultName& name = names.emplace_back(ResultName{.position = position()});
    name.name = name_after("%", "a result's name");
    if (accept(":")) name.count = std::min(static_cast<size_t>(decimal()), kMostValues);
  } while (accept(","));
  expect("=");
  return names;
}

void Parser::read_operation() {
  Scope& scope = scopes_.back();
  const std::vector<ResultName> names = result_names();
  if (at("\"")) fail("ascsim does not read MLIR's generic form; write the operation without quotes, in its own form");
  if (at("^")) fail("ascsim supports one block in a region; use scf.if, scf.for and scf.while");
  scope.start = position();
  scope.operation = word("an operation or '}'");
  if (scope.operation == "return") scope.operation = "func.return";
  if (scope.operation == "call") scope.operation = "func.call";
  scope.scalar_operands.clear();
  scope.results.clear();
  const size_t step = scope.block->steps.size();
  reader_of(scope.operation)(*this);
  skip_location();

  size_t named = 0;
  for (const ResultName& name : names) named += name.count;
  if (!names.empty() && named != scope.results.size()) {
    reject(fmt::format("gives {} results here, but {} are named", scope.results.size(), named));
  }
  auto value = scope.results.begin();
  for (const ResultName& name : names) {
    for (size_t index = 0; index < name.count; ++index) {
      define(index == 0 ? std::string(name.name) : fmt::format("{}#{}", name.name, index), *value++, name.position);
    }
  }
  std::vector<Slot> results;
  for (const Use& result : scope.results) {
    results.push_back(result.slot);
    if (result.type.holds_tiles()) scope.last_steps[result.slot] = step;
  }
  const int operations = counter_.count(scope.operation, scope.scalar_operands, results);
  if (step < scope.block->steps.size()) scope.block->steps[step].operations = operations;
}

void Parser::define(const std::string& name, const Use& value, Position position) {
  const auto [entry, is_new] = definitions_.try_emplace(name, Definition{value, scopes_.size() - 1});
  if (!is_new) {
    throw TextError(position, fmt::format("%{} is already defined on line {}; choose another name", name,
                                          entry->second.value.position.line));
  }
  entry->second.value.position = position;
  scopes_.back().names.push_back(name);
  if (value.type.holds_tiles()) scopes_.back().last_steps[value.slot] = 0;
}

void Parser::reject(const std::string& rule) const {
  throw TextError(start(), fmt::format("{} {}", operation(), rule));
}

Use Parser::operand() {
  const Position at_name = position();
  const std::string_view name = name_after("%", "a value, such as %x");
  const int64_t index = accept("#") ? decimal() : 0;
  const std::string key = index == 0 ? std::string(name) : fmt::format("{}#{}", name, index);
  const auto found = definitions_.find(key);
  if (found == definitions_.end()) {
    throw TextError(at_name,
                    fmt::format("%{} is not defined here; define it earlier, in this region or one around it", key));
  }
  Use use = found->second.value;
  use.name = name;
  use.position = at_name;
  if (use.type.is_scalar()) scopes_.back().scalar_operands.push_back(use.slot);
  // The step that is being read there is this operation, or the one whose region holds it.
  Scope& home = scopes_[found->second.scope];
  if (use.type.holds_tiles()) home.last_steps[use.slot] = home.block->steps.size();
  return use;
}

Use Parser::operand(Type::Kind kind) {
  Use use = operand();
  if (use.type.kind == kind) return use;
  throw TextError(use.position, fmt::format("%{} is {}, but {} needs {} here", use.name, spell(use.type), operation(),
                                            describe(kind)));
}

Use Parser::integer_operand() {
  Use use = operand();
  if (use.type.is_integer()) return use;
  throw TextError(use.position, fmt::format("%{} is {}, but {} needs an index or an integer here", use.name,
                                            spell(use.type), operation()));
}

std::vector<Use> Parser::operands() {
  std::vector<Use> uses = {operand()};
  while (accept(",")) uses.push_back(operand());
  return uses;
}

void Parser::confirm_type(const Use& use) {
  const Position at_type = position();
  const Type written = type();
  if (agree(use.type, written)) return;
  throw TextError(at_type, fmt::format("%{} is {}, but this says {}", use.name, spell(use.type), spell(written)));
}

void Parser::confirm_types(const std::vector<Use>& uses) {
  for (const Use& use : uses) {
    if (&use != uses.data()) expect(",");
    confirm_type(use);
  }
}

void Parser::skip_attributes_to(std::string_view sign) {
  dictionary();
  expect(sign);
}

Type Parser::type_of_kind(Type::Kind kind) {
  const Position at_type = position();
  Type written = type();
  if (written.kind == kind) return written;
  throw TextError(at_type, fmt::format("{} gives {}, not {}", operation(), describe(kind), spell(written)));
}

Slot Parser::new_slot() {
  if (module_.slots == kMostValues) fail(fmt::format("the file defines more than {} values", kMostValues));
  return module_.slots++;
}

Slot Parser::result(const Type& type, std::optional<int64_t> constant) {
  return scopes_.back().results.emplace_back(Use{.slot = new_slot(), .type = type, .constant = constant}).slot;
}

void Parser::emit(Action action) { scopes_.back().block->steps.push_back({std::move(action), start()}); }

}  // namespace ascsim::isa::text
