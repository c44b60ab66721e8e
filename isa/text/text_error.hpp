#pragma once

#include <string>

#include "isa/errors.hpp"

namespace ascsim::isa::text {

// Both count from 1; the column counts bytes.
struct Position {
  int line = 1;
  int column = 1;
};

// A fault in .pto text. The message does not hold the position: whoever has the text adds it, with a caret.
class TextError : public RequestError {
 public:
  TextError(Position position, const std::string& message) : RequestError(message), position_(position) {}

  Position position() const { return position_; }

 private:
  Position position_;
};

}  // namespace ascsim::isa::text
