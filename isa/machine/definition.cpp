#include "isa/machine/definition.hpp"

namespace ascsim::isa {
namespace {

std::vector<const Definition*>& registry() {
  static auto* const kAll = new std::vector<const Definition*>;  // a kernel may be launched while statics are destroyed
  return *kAll;
}

}  // namespace

const std::vector<const Definition*>& definitions() { return registry(); }

const Definition* add_definition(Definition definition) {
  return registry().emplace_back(new Definition(std::move(definition)));
}

// TRANSITION
Definition::Definition(std::string_view instruction_name, Plan (*planner)(const Instruction&, Architecture),
                       void (*executor)(const Instruction&, const CoreMemory&))
    : name(instruction_name), layout(layout_of_record<Operands>()), plan(planner), execute(executor) {
  layout.global.reset();
  lower = [this](Lowering& out, const void* record) {
    const Instruction instruction{*static_cast<const Operands*>(record), this};
    Plan whole = plan(instruction, out.architecture());
    whole.unit_flag = instruction.unit_flag;
    const auto* vector = std::get_if<VectorWork>(&whole.work);
    for (Region& region : whole.footprint) {
      region.tile = 0;
      if (vector != nullptr && (vector->inner_barriers > 0 || vector->scalar_round_trips > 0) &&
          region.access == Access::Write)
        region.follows_barrier = true;
    }
    out.add(name, whole, [instruction](const CoreMemory& memory) {
      Instruction bound = instruction;
      bound.scalar_result = memory.result;
      instruction.definition->execute(bound, memory);
    });
  };
  registry().push_back(this);
}

}  // namespace ascsim::isa
