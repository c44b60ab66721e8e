// Calls, loops, branches and sections, and the ids by which a core finds its share of the work.
#include <fmt/format.h>

#include "isa/operation_weights.hpp"
#include "isa/text/operations/operations.hpp"

namespace ascsim::isa::text {
namespace {

using Slots = std::vector<Slot>;
using Types = std::vector<Type>;

Slots slots_of(const std::vector<Use>& uses) {
  Slots slots;
  for (const Use& use : uses) slots.push_back(use.slot);
  return slots;
}

Types types_of(const std::vector<Use>& uses) {
  Types types;
  for (const Use& use : uses) types.push_back(use.type);
  return types;
}

Slots add_results(Parser& parser, const Types& types) {
  Slots slots;
  for (const Type& type : types) slots.push_back(parser.result(type));
  return slots;
}

void copy_all(Machine& machine, const Slots& to, const Slots& from) {
  for (size_t index = 0; index < from.size(); ++index) machine.copy(to[index], from[index]);
}

// Into the last slots of `to`, as a loop's counter comes first.
void move_all(Machine& machine, const Slots& to, const Slots& from) {
  for (size_t index = 0; index < from.size(); ++index) machine.move(to[to.size() - from.size() + index], from[index]);
}

void require_types(const Parser& parser, const std::vector<Use>& uses, const Types& types) {
  if (uses.size() != types.size()) parser.reject(fmt::format("has {} values, but needs {}", uses.size(), types.size()));
  for (size_t index = 0; index < uses.size(); ++index) require_type(uses[index], types[index]);
}

// func.return, scf.yield and scf.condition.
void read_ending(Parser& parser) {
  const Ending& ending = parser.ending();
  if (ending.name != parser.operation()) parser.reject("cannot end this region");
  std::vector<Use> values;
  if (ending.name == "scf.condition") {
    parser.expect("(");
    values.push_back(parser.operand(Type::Kind::Bool));
    parser.expect(")");
  }
  parser.dictionary();
  if (parser.at("%")) {
    const std::vector<Use> listed = parser.operands();
    parser.expect(":");
    parser.confirm_types(listed);
    values.insert(values.end(), listed.begin(), listed.end());
  }
  require_types(parser, values, ending.types);
  parser.emit([to = ending.slots, from = slots_of(values)](Machine& machine) { copy_all(machine, to, from); });
}

void read_call(Parser& parser) {
  Call& call = parser.function().calls.emplace_back();
  call.position = parser.position();
  call.name = parser.symbol("a function's name");
  parser.expect("(");
  const std::vector<Use> arguments = parser.at(")") ? std::vector<Use>{} : parser.operands();
  parser.expect(")");
  parser.skip_attributes_to(":");
  call.arguments = parser.type_tuple();
  require_types(parser, arguments, call.arguments);
  parser.expect("->");
  call.results = parser.type_tuple();
  parser.emit([&call, from = slots_of(arguments), results = add_results(parser, call.results)](Machine& machine) {
    const Function& callee = *call.callee;
    if (callee.kind.value_or(machine.core.core_kind) != machine.core.core_kind) {
      if (!results.empty()) machine.fail("this function runs on the other kind of core, so it can return nothing here");
      return;
    }
    copy_all(machine, callee.body.arguments, from);
    if (callee.kind) {
      machine.run_on(*callee.kind, callee.body);
    } else {
      machine.run(callee.body);
    }
    move_all(machine, results, callee.results);
  });
}

// `(%name = %first, ...)`
std::vector<Use> read_carried(Parser& parser, std::vector<Parameter>& arguments) {
  std::vector<Use> firsts;
  parser.expect("(");
  while (!parser.accept(")")) {
    if (!firsts.empty()) parser.expect(",");
    arguments.push_back(parser.parameter());
    parser.expect("=");
    arguments.back().type = firsts.emplace_back(parser.operand()).type;
  }
  return firsts;
}

void read_for(Parser& parser) {
  std::vector<Parameter> arguments = {parser.parameter()};
  parser.expect("=");
  const Use first = parser.integer_operand();
  parser.expect_word("to");
  const Use end = parser.operand();
  parser.expect_word("step");
  const Use step = parser.operand();
  require_type(end, first.type);
  require_type(step, first.type);
  arguments.front().type = first.type;
  std::vector<Use> carried;
  if (parser.accept_word("iter_args")) {
    carried = read_carried(parser, arguments);
    parser.expect("->");
    require_types(parser, carried, parser.type_tuple());
  }
  if (parser.accept(":")) parser.confirm_type(first);
  const Slots results = add_results(parser, types_of(carried));
  const Block& body = parser.block(arguments, {"scf.yield", types_of(carried), results});
  parser.dictionary();

  parser.emit([&body, first = first.slot, end = end.slot, step = step.slot, results, line = parser.start().line,
               firsts = slots_of(carried)](Machine& machine) {
    const int64_t stride = machine.integer(step), limit = machine.integer(end);
    if (stride <= 0) machine.fail(fmt::format("scf.for needs a positive step, but has {}", stride));
    copy_all(machine, results, firsts);
    for (int64_t counter = machine.integer(first); counter < limit;) {
      machine.add_operations(kOperationsOfLoopStep, line);
      machine[body.arguments.front()].integer = counter;
      move_all(machine, body.arguments, results);
      machine.run(body);
      if (__builtin_add_overflow(counter, stride, &counter)) break;
    }
  });
}

void read_while(Parser& parser) {
  std::vector<Parameter> arguments;
  const std::vector<Use> carried = parser.at("(") ? read_carried(parser, arguments) : std::vector<Use>{};
  parser.expect(":");
  require_types(parser, carried, parser.type_tuple());
  parser.expect("->");
  const Types result_types = parser.type_tuple();
  const Slots results = add_results(parser, result_types);

  const Slot goes_on = parser.new_slot();
  Ending condition{"scf.condition", {{Type::Kind::Bool, DType::U8}}, {goes_on}};
  std::vector<Parameter> unnamed;
  for (size_t index = 0; index < results.size(); ++index) {
    condition.types.push_back(result_types[index]);
    condition.slots.push_back(results[index]);
    unnamed.push_back({.type = result_types[index]});
  }
  const Block& test = parser.block(arguments, std::move(condition));
  parser.expect_word("do");
  const Block& body = parser.block(unnamed, {"scf.yield", types_of(carried), test.arguments});
  if (parser.accept_word("attributes")) parser.dictionary();

  parser.emit([&test, &body, goes_on, results, firsts = slots_of(carried)](Machine& machine) {
    copy_all(machine, test.arguments, firsts);
    for (machine.run(test); machine.integer(goes_on) != 0; machine.run(test)) {
      move_all(machine, body.arguments, results);
      machine.run(body);
    }
  });
}

void read_if(Parser& parser) {
  const Use condition = parser.operand(Type::Kind::Bool);
  const Types types = parser.accept("->") ? parser.type_tuple() : Types{};
  const Ending ending{"scf.yield", types, add_results(parser, types)};
  const Block* then = &parser.block({}, ending);
  const Block* otherwise = parser.accept_word("else") ? &parser.block({}, ending) : nullptr;
  if (otherwise == nullptr && !types.empty()) parser.reject("has results, and so needs an else region");
  parser.dictionary();
  parser.emit([condition = condition.slot, then, otherwise](Machine& machine) {
    const bool holds = machine.integer(condition) != 0;
    // A condition that may come from data could go either way, so a survey looks at the views of both.
    const Block* untaken = !machine.is_live() && machine.survey->is_guessing() ? (holds ? otherwise : then) : nullptr;
    for (const Block* block : {untaken, holds ? then : otherwise}) {
      if (block != nullptr) machine.run(*block);
    }
  });
}

void read_section(Parser& parser) {
  const CoreKind kind = parser.operation() == "pto.section.cube" ? CoreKind::Cube : CoreKind::Vector;
  if (parser.core().value_or(kind) != kind)
    parser.reject("stands in code for the other kind of core, and would never run");
  parser.function().traits.use(kind);
  parser.function().traits.names_cores = true;
  const Block& body = parser.block({}, {}, kind);
  parser.dictionary();
  parser.emit([kind, &body](Machine& machine) { machine.run_on(kind, body); });
}

template <int64_t CoreRegisters::*Register>
void read_register(Parser& parser) {
  parser.dictionary();
  const Type type = parser.accept(":") ? parser.type() : Type{Type::Kind::Number, DType::I64};
  if (type.element != DType::I64 || !type.is_scalar()) parser.reject("gives an i64");
  if (parser.operation().starts_with("pto.get_subblock")) parser.function().traits.needs_named_core = parser.start();
  parser.emit([result = parser.result(type)](Machine& machine) { machine[result].integer = machine.core.*Register; });
}

void read_trap(Parser& parser) {
  parser.dictionary();
  parser.emit([](Machine& machine) { machine.fail("the kernel has reached pto.trap"); });
}

}  // namespace

void add_control_flow(Readers& readers) {
  readers.insert({{"func.call", read_call},
                  {"func.return", read_ending},
                  {"scf.yield", read_ending},
                  {"scf.condition", read_ending},
                  {"scf.for", read_for},
                  {"scf.while", read_while},
                  {"scf.if", read_if},
                  {"pto.section.cube", read_section},
                  {"pto.section.vector", read_section},
                  {"pto.get_block_idx", read_register<&CoreRegisters::block_idx>},
                  {"pto.get_block_num", read_register<&CoreRegisters::block_num>},
                  {"pto.get_subblock_idx", read_register<&CoreRegisters::subblock_id>},
                  {"pto.get_subblock_num", read_register<&CoreRegisters::subblock_dim>},
                  {"pto.trap", read_trap}});
}

}  // namespace ascsim::isa::text
