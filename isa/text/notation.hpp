// Reads types, attributes and locations, and keeps their aliases.
#pragma once

#include <map>

#include "isa/text/attribute.hpp"
#include "isa/text/scanner.hpp"
#include "isa/text/type.hpp"

namespace ascsim::isa::text {

class Notation : public Scanner {
 public:
  // The architecture may still change, until the first function.
  Notation(std::string_view text, const Architecture& architecture) : Scanner(text), architecture_(architecture) {}

  Type type();
  // `T`, `(T, T)` or `()`.
  std::vector<Type> type_tuple();
  Attribute attribute() { return attribute(0); }
  // Empty if no brace stands here.
  Attributes dictionary() { return dictionary(0); }
  void skip_location();
  // `!name = type` or `#name = attribute`, if one stands here.
  bool accept_alias();

 private:
  Type type_as_written();
  DType element();
  int64_t extent();
  Type shaped(Type::Kind kind);
  Type pointer();
  Type tile(bool has_count = false);
  Type tiles();
  Type without_prefix();
  Attribute attribute(int depth);
  Attribute number_attribute();
  Attribute named_attribute();
  Attributes list(std::string_view closing, int depth);
  Attributes dictionary(int depth);
  void count_attributes(const Attribute& attribute, int depth);

  const Architecture& architecture_;
  std::map<std::string_view, Type> type_aliases_;
  std::map<std::string_view, Attribute> attribute_aliases_;
  size_t attributes_ = 0;
};

// The buffer that `vec`, `mat` and the like name.
Space space_named(std::string_view name, Position position);

int64_t capacity_bytes(const TileOperand& tile);

}  // namespace ascsim::isa::text
