// The attributes of .pto text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isa/text/text_error.hpp"

namespace ascsim::isa::text {

struct Attribute {
  enum class Kind : uint8_t {
    Unit,     // a name alone; `integer` is 1
    Integer,  // 7, 7 : i32, true, false
    Real,
    String,
    Word,    // the last word of #pto<round_mode ROUND>, #pto.layout<nd>, <PIPE_V> or a bare ROUND
    Symbol,  // @name, without the @
    List,    // [..], array<i32: ..>, dense<..> and {..}
  };

  std::string name;  // empty in a list
  Kind kind = Kind::Unit;
  int64_t integer = 1;
  double real = 0;
  std::string text;  // of a string, a word or a symbol
  std::vector<Attribute> items;
  Position position;
};

using Attributes = std::vector<Attribute>;

inline const Attribute* find(const Attributes& attributes, std::string_view name) {
  for (const Attribute& attribute : attributes) {
    if (attribute.name == name) return &attribute;
  }
  return nullptr;
}

}  // namespace ascsim::isa::text
