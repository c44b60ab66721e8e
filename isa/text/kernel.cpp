#include "isa/text/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "ascsim/automatic.hpp"
#include "isa/machine/names.hpp"
#include "isa/text/linker.hpp"
#include "isa/text/machine.hpp"
#include "isa/text/parser.hpp"

namespace ascsim::isa::text {
namespace {

using Functions = std::vector<const Function*>;

std::string list_names(const Functions& functions) {
  std::string names;
  for (const Function* function : functions) names += (names.empty() ? "" : ", ") + function->name;
  return names;
}

bool are_joined_by_a_pipe(const Functions& functions) {
  const auto is_an_end = [](const Function* function) { return function->kind && function->traits.has_pipe; };
  return functions.size() == 2 && std::ranges::all_of(functions, is_an_end) && functions[0]->kind != functions[1]->kind;
}

Functions choose_entries(const Module& module, std::string_view wanted) {
  std::set<const Function*> called;
  for (const Function& function : module.functions) {
    for (const Call& call : function.calls) called.insert(call.callee);
  }
  Functions all, marked, uncalled;
  for (const Function& function : module.functions) {
    if (!function.has_body) continue;
    if (function.name == wanted.substr(wanted.starts_with('@') ? 1 : 0)) return {&function};
    all.push_back(&function);
    if (function.is_entry) marked.push_back(&function);
    if (!called.contains(&function)) uncalled.push_back(&function);
  }
  if (all.empty()) throw TextError({}, "the file defines no function; a kernel is a func.func with a body");
  if (!wanted.empty()) {
    throw RequestError(fmt::format("{} has no function '{}'; it has {}", module.file, wanted, list_names(all)));
  }
  const Functions& candidates = marked.empty() ? uncalled : marked;
  if (candidates.size() == 1 || are_joined_by_a_pipe(candidates)) return candidates;
  throw RequestError(
      fmt::format("{} has several kernels; choose one with --function: {}", module.file, list_names(candidates)));
}

// PyPTO's runtime gives each core its own place under these names.
std::optional<int64_t> place_named(std::string_view name, const CoreRegisters& core) {
  if (name == "__pypto_spmd_block_idx") return core.block_idx;
  if (name == "__pypto_spmd_block_num") return core.block_num;
  if (name == "__pypto_spmd_subblock_idx") return core.subblock_id;
  return std::nullopt;
}

// A view that is an argument is dense.
void shape_argument(const Type& type, GlobalOperand& view, Survey* survey) {
  int64_t elements = 1;
  for (size_t dim = kMostDimensions, left = type.shape.size(); dim-- > 0;) {
    view.stride[dim] = elements;
    elements *= view.shape[dim] = left > 0 ? type.shape[--left] : 1;
  }
  if (survey != nullptr) survey->note_view(view, type.shape.size());
}

bool can_be_argument(const Type& type) {
  double elements = 1;
  for (const int64_t extent : type.shape) elements *= extent < 1 ? INFINITY : static_cast<double>(extent);
  return !type.holds_tiles() && type.kind != Type::Kind::Array && elements <= static_cast<double>(kMostViewBytes);
}

void merge(Traits& all, const Traits& one) {
  for (bool Traits::*trait : {&Traits::uses_cube, &Traits::uses_vector, &Traits::names_cores, &Traits::has_flags,
                              &Traits::has_pipe, &Traits::has_unsplit_pipe, &Traits::places_tiles}) {
    all.*trait = all.*trait || one.*trait;
  }
  if (!all.needs_named_core) all.needs_named_core = one.needs_named_core;
}

}  // namespace

bool is_place_of_core(const Parameter& parameter) {
  return parameter.type.is_integer() && place_named(parameter.name, {}).has_value();
}

UnknownOperation::UnknownOperation(Position position, std::string_view name)
    : TextError(position, fmt::format("'{}' is not an operation that ascsim supports", name)), name_(name) {}

Kernel::Kernel(std::string file, std::string_view text, const Choice& choice) : module_(std::make_unique<Module>()) {
  module_->file = std::move(file);
  if (text.size() > kMostTextBytes) {
    throw RequestError(fmt::format("{} has more than {} MiB of text; split it", module_->file, kMostTextBytes >> 20));
  }
  Parser(text, *module_, choice.architecture).read_module();
  link(*module_);
  for (const Function* entry : choose_entries(*module_, choice.function)) adopt(*entry);
  gather_traits();
}

// Two entries share the parameters that have one name.
void Kernel::adopt(const Function& entry) {
  const auto earlier = static_cast<ptrdiff_t>(parameters_.size());
  entries_.push_back(&entry);
  for (const Parameter& parameter : entry.parameters) {
    if (!can_be_argument(parameter.type)) {
      throw TextError(parameter.position, fmt::format("a kernel's arguments are pointers, scalars and views with "
                                                      "static extents, but %{} is {}; call @{} from a "
                                                      "function that makes it",
                                                      parameter.name, spell(parameter.type), entry.name));
    }
    const auto end = parameters_.begin() + earlier;
    const auto shared = std::ranges::find(parameters_.begin(), end, parameter.name, &Parameter::name);
    if (shared == end) {
      parameters_.push_back(parameter);
    } else if (!agree(shared->type, parameter.type)) {
      throw TextError(parameter.position, fmt::format("%{} is {} in @{}; rename one, or call both from a pto.entry",
                                                      parameter.name, spell(shared->type), name()));
    }
  }
}

void Kernel::gather_traits() {
  Functions reached = entries_;
  std::set<const Function*> seen(reached.begin(), reached.end());
  for (size_t next = 0; next < reached.size(); ++next) {
    const Function& function = *reached[next];
    merge(traits_, function.traits);
    for (const Reservation& reservation : function.reservations) reservations_.push_back(&reservation);
    for (const Call& call : function.calls) {
      if (seen.insert(call.callee).second) reached.push_back(call.callee);
    }
  }
  if (!traits_.uses_cube) traits_.uses_vector = true;
  if (traits_.is_undivided() && traits_.needs_named_core) {
    throw TextError(*traits_.needs_named_core,
                    "the kernel has work for the cube and for the vector cores, and ascsim cannot divide this "
                    "operation between them; use pto.section.cube and pto.section.vector");
  }
}

bool Kernel::runs_on(CoreKind kind) const { return kind == CoreKind::Cube ? traits_.uses_cube : traits_.uses_vector; }

void Kernel::interpret(Machine& machine, std::span<const Value> arguments) const {
  // On A5 a pipe that is not split has no end on the second vector core.
  if (traits_.has_unsplit_pipe && architecture() == Architecture::A5 && machine.core.subblock_id != 0) return;
  if (machine.is_live()) {
    if (!traits_.has_flags) insert_flags();
    for (const Reservation* kept : reservations_) {
      if (!traits_.places_tiles || !has_buffer(machine.core.core_kind, kept->space)) continue;
      reserve_bytes(kept->space, kept->first.value_or(0), kept->bytes, {module_->file.c_str(), kept->position.line});
    }
  }
  for (const Function* entry : entries_) {
    for (size_t index = 0; index < entry->parameters.size(); ++index) {
      const auto shared = entry == entries_.front()
                              ? parameters_.begin() + static_cast<ptrdiff_t>(index)
                              : std::ranges::find(parameters_, entry->parameters[index].name, &Parameter::name);
      Value& value = machine[entry->body.arguments[index]] =
          arguments[static_cast<size_t>(shared - parameters_.begin())];
      if (value.integer == kOwnPlace) value.integer = place_named(shared->name, machine.core).value_or(kOwnPlace);
      if (shared->type.is_global()) shape_argument(shared->type, value.global, machine.survey);
    }
    if (entry->kind) {
      machine.run_on(*entry->kind, entry->body);
    } else {
      machine.run(entry->body);
    }
    for (const Slot result : entry->results) machine.drop(result);
  }
  if (machine.is_live()) machine.rings.close();
}

std::vector<PointerUse> Kernel::survey(std::vector<Value> arguments, int64_t blocks) const {
  for (size_t index = 0; index < arguments.size(); ++index) {
    arguments[index].global = {.data = Survey::pointer(index), .type = parameters_[index].type.element};
  }
  std::vector<CoreRegisters> cores;
  const int64_t vectors = !traits_.uses_vector ? 0 : traits_.uses_cube ? 2 : 1;
  if (traits_.uses_cube) cores.push_back({.block_num = blocks, .subblock_dim = 1});
  for (int64_t id = 0; id < vectors; ++id) {
    cores.push_back({.block_num = blocks, .subblock_id = id, .subblock_dim = vectors, .core_kind = CoreKind::Vector});
  }

  Survey survey(parameters_.size());
  Machine machine(*module_, traits_, &survey);
  // The last block mostly reaches furthest, so it goes first in case the survey is cut short.
  for (int64_t block = blocks - 1; block >= 0 && !survey.is_exhausted(); --block) {
    for (CoreRegisters& core : cores) {
      core.block_idx = block;
      survey.begin_block();
      machine.begin(core);
      try {
        interpret(machine, arguments);
      } catch (const TextError&) {  // NOLINT(bugprone-empty-catch): the run meets it again if it is real
      }
    }
  }
  return survey.uses();
}

Launch::Launch(const Kernel& kernel, std::vector<Value> arguments)
    : kernel_(kernel), arguments_(std::move(arguments)) {}

Launch::~Launch() = default;

void Launch::enter(void* const* arguments) { static_cast<Launch*>(arguments[0])->run_block(); }

void Launch::run_block() {
  if (fault_) return;
  if (idle_.empty()) {
    idle_.push_back(
        machines_.emplace_back(std::make_unique<Machine>(*kernel_.module_, kernel_.traits_, nullptr)).get());
  }
  Machine& machine = *idle_.back();
  idle_.pop_back();
  machine.begin(core_registers);
  try {
    kernel_.interpret(machine, arguments_);
    idle_.push_back(&machine);
  } catch (const std::exception&) {
    if (!fault_) fault_ = std::current_exception();
  }
}

void Launch::throw_any_fault() const {
  if (fault_) std::rethrow_exception(fault_);
}

}  // namespace ascsim::isa::text
