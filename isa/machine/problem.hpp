// What can be wrong with a call's operands. The simulator turns these into findings.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "ascsim/vocabulary.hpp"

namespace ascsim::isa {

// A rule is broken, but a board would run the call, and so it runs here in the same way.
struct Problem {
  enum class Kind : uint8_t {
    Harmful,  // a board computes something else than was asked for
    Risky,    // it may do no harm in this kernel
    Coarse,   // a board's result is less precise than ours
    Hangs,    // on a board the call never returns
    Fatal,    // the kernel cannot go on
  };

  Kind kind;
  std::string text;  // continues the call's name
  std::string fix;
  bool leaves_bounds = false;
  // These have a line only within a vector function. The text of a race stands by itself.
  Site site = {};
  Site races_with = {};

  bool stops_kernel() const { return kind >= Kind::Hangs; }
};

// The call cannot run at all: a board would fault, or what it would do is not known.
class OperandError : public std::runtime_error {
 public:
  enum class Kind : uint8_t { OutOfBounds, Misaligned, Operand };

  OperandError(Kind kind, const std::string& message, std::string fix, Site site = {})
      : std::runtime_error(message), kind_(kind), fix_(std::move(fix)), site_(site) {}

  Kind kind() const { return kind_; }
  const std::string& fix() const { return fix_; }
  const Site& site() const { return site_; }  // as in Problem

 private:
  Kind kind_;
  std::string fix_;
  Site site_;
};

}  // namespace ascsim::isa
