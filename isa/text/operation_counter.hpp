// What each operation of .pto text costs the scalar unit, by the rules that hold for C++.
#pragma once

#include <set>
#include <span>
#include <string_view>

#include "isa/text/module.hpp"

namespace ascsim::isa::text {

class OperationCounter {
 public:
  // It is given the operations in the order of the text, each with its scalar operands. What constants alone decide is
  // free.
  int count(std::string_view operation, std::span<const Slot> operands, std::span<const Slot> results);

 private:
  std::set<Slot> constants_;
};

}  // namespace ascsim::isa::text
