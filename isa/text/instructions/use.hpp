// One use of a tile operation, with its operands' types and its attributes.
#pragma once

#include <initializer_list>

#include "ascsim/signature.hpp"
#include "isa/machine/names.hpp"
#include "isa/text/tile_instruction.hpp"

namespace ascsim::isa::text::tiles {

using namespace types;

// Operands are numbered through the ins and then the outs.
inline constexpr int kAbsent = -1;
using Numbers = std::initializer_list<int>;

class Use {
 public:
  explicit Use(const Spelling& spelling);

  // A letter for each operand, with > before the outs: t tile, s scalar, g view, v vector.
  const std::string& form() const { return form_; }
  Architecture architecture() const { return spelling_.architecture; }
  bool is_a5() const { return architecture() == Architecture::A5; }
  int count() const { return static_cast<int>(spelling_.ins.size() + spelling_.outs.size()); }
  int out() const { return static_cast<int>(spelling_.ins.size()); }
  int optional_in(int number) const { return number < out() ? number : kAbsent; }

  const Argument& argument(int number) const;
  const Type& type(int number) const { return argument(number).type; }
  const TileOperand& tile(int number) const { return type(number).tile; }
  DType element(int number) const { return type(number).element; }
  int64_t bytes(int number) const { return size_of(element(number)); }
  bool holds(int number, Set elements) const { return (set_of(element(number)) & elements) != 0; }

  // Each throws a TextError at the operand. A rule continues the operation's name. Absent operands pass.
  void require(bool is_met, int number, std::string_view rule) const;
  void require_accepted(const Refusal& refusal) const;
  void require_scalar_like(int number, int tile) const;
  void require_elements(int number, Elements elements) const;
  void require_same_elements(Numbers numbers) const;

  std::vector<Type> types() const;
  // What the types say of each operand. A tile's number is one more than the operand's.
  std::vector<Value> static_values() const;

  bool has(std::string_view attribute) const { return find(spelling_.attributes, attribute) != nullptr; }
  int64_t integer(std::string_view attribute) const;  // 0 if absent
  // The place of the attribute's word among `words`, whatever its case and underscores.
  int choice(std::string_view attribute, std::initializer_list<std::string_view> words, int if_absent = 0) const;
  UnitFlag phase(std::string_view attribute) const;

 private:
  void require_well_formed(int number) const;

  const Spelling& spelling_;
  std::string form_;
};

}  // namespace ascsim::isa::text::tiles
