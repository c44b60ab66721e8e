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

}  // namespace ascsim
