#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace ascsim {

// The user asked for something that cannot be done: an option, a file, a shape. The message names the fix.
class RequestError : public std::runtime_error {
 public:
  enum class Kind : uint8_t {
    Invalid,
    UnknownName,  // of a kernel or an option, which no other value would mend
    NeedsValues,  // it could run without --timing-only
  };

  explicit RequestError(const std::string& message, Kind kind = Kind::Invalid, std::string cause = {})
      : std::runtime_error(message), kind_(kind), cause_(std::move(cause)) {}

  Kind kind() const { return kind_; }
  // If another tool failed, the most telling line of its output.
  const std::string& cause() const { return cause_; }

 private:
  Kind kind_;
  std::string cause_;
};

namespace isa {

// An instruction's operands break one of its rules. The simulator turns this into a finding.
class OperandError : public std::runtime_error {
 public:
  enum class Kind : uint8_t { OutOfBounds, Misaligned };

  OperandError(Kind kind, const std::string& message, std::string fix)
      : std::runtime_error(message), kind_(kind), fix_(std::move(fix)) {}

  Kind kind() const { return kind_; }
  const std::string& fix() const { return fix_; }

 private:
  Kind kind_;
  std::string fix_;
};

}  // namespace isa
}  // namespace ascsim
