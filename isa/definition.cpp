#include "isa/definition.hpp"

namespace ascsim::isa {
namespace {

std::vector<const Definition*>& registry() {
  static std::vector<const Definition*> all;
  return all;
}

}  // namespace

Definition::Definition(std::string_view instruction_name, Plan (*planner)(const Instruction&, Architecture),
                       void (*executor)(const Instruction&, const CoreMemory&))
    : name(instruction_name), plan(planner), execute(executor) {
  registry().push_back(this);
}

const std::vector<const Definition*>& definitions() { return registry(); }

}  // namespace ascsim::isa
