// What the families of tile instructions share: the checks of one use, and the making of its record.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "isa/text/tile_instruction.hpp"

namespace ascsim::isa::text::lowering {

// One use of an operation. Its operands are numbered through the ins and then the outs.
class Form {
 public:
  explicit Form(const Signature& signature);

  const std::string& name() const { return signature_.name; }
  Position position() const { return signature_.position; }
  Architecture architecture() const { return signature_.architecture; }
  bool is_a5() const { return architecture() == Architecture::A5; }
  size_t ins() const { return signature_.ins.size(); }
  const Type& type(size_t operand) const { return argument(operand).type; }
  const TileOperand& tile(size_t operand) const { return type(operand).tile; }

  // A shape has a letter for each operand, with `>` before the outs: t a tile, s a scalar, g a view, v a vector.
  bool has_shape(std::string_view shape) const { return shape == shape_; }
  void require_shape(std::initializer_list<std::string_view> shapes) const;
  // The rule follows the operation's name in the error.
  void require(bool holds, std::string_view rule) const;
  void require_of(size_t operand, bool holds, std::string_view rule) const;
  void require_plain(size_t operand) const;
  void require_same_elements(size_t operand, size_t model) const;
  // The sets have a bit for each DType.
  void require_elements(size_t operand, uint32_t on_a2a3, uint32_t on_a5) const;

  // The number of the attribute's word; `usual` if it is absent.
  int choice(std::string_view name, std::initializer_list<std::string_view> words, int usual = 0);
  int64_t number(std::string_view name, int64_t usual = 0);
  // No attribute that could change the meaning is passed over.
  void reject_unread_attributes() const;

 private:
  const Argument& argument(size_t operand) const;
  const Attribute* read(std::string_view name);

  const Signature& signature_;
  std::string shape_;
  std::vector<const Attribute*> read_;
};

// Which operand goes where in the record.
struct Recipe {
  using Operand = std::optional<size_t>;

  const Definition* definition = nullptr;
  std::array<Operand, kMaxTileOperands> tiles = {};
  Operands fixed;
  Operand global;
  Operand row;
  Operand col;
  Operand scalar;
  bool scalar_is_real = false;
  DType scalar_type = DType::F32;

  // The scalar is converted to the elements of that tile.
  void take_scalar(const Form& form, size_t operand, size_t tile);
  Operands fill(std::span<const Value> values) const;
  Issuer issuer() const;
};

using Lowering = std::function<Issuer(Form&)>;
using Lowerings = std::map<std::string, Lowering>;

void add_vector_arithmetic(Lowerings& lowerings);
void add_vector_rearrangements(Lowerings& lowerings);
void add_transfers(Lowerings& lowerings);

}  // namespace ascsim::isa::text::lowering
