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

}  // namespace ascsim::isa
