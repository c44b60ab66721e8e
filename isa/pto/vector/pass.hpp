// One lane-by-lane instruction, applied to a rectangle of row-major operands. These are the ways in which a library
// can cut that up on A2/A3; each instruction chooses among them.
#pragma once

#include "isa/machine/vector/instructions.hpp"
#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {

// Where an operand's rows lie.
struct Rows {
  Address first = {};
  int64_t pitch = 0;  // in bytes

  static Rows of(const TileOperand& tile) { return {at(tile), tile.cols * size_of(tile.type)}; }
};

class Pass {
 public:
  // `operation` gives all but the operands and the repeats.
  Pass(Lowering& out, const VectorOperation& operation, Rows dst, Rows a = {}, Rows b = {});

  // The same pass, where each instruction is only the pattern for several that `expand` emits in its place.
  using Expansion = std::function<void(Lowering&, const VectorOperation&)>;
  Pass expanded_by(Expansion expand) const;

  int64_t lanes() const { return lanes_; }
  // Whether a repeat's stride reaches from each row to the next.
  bool can_go_down() const;

  // Single instructions under the present mask, from an element on: with repeats along its row, or one for each row.
  void along(int64_t row, int64_t col, int64_t repeats) const;
  void down(int64_t row, int64_t col, int64_t repeats) const;

  // These leave the mask full if they change it.
  // An instruction in count mode for each row.
  void counted(const Rectangle& part) const;
  // So many elements from the start: the whole repeats, and then the rest under a mask.
  void in_one_run(int64_t elements) const;
  // Each row's whole repeats in turn. The rest of the rows is left out.
  void whole_repeats_by_rows(const Rectangle& part) const;
  // A strip of at most one repeat's width.
  void strip(const Rectangle& part) const;
  // Strip after strip.
  void by_strips(const Rectangle& part) const;
  // The whole repeats by rows, and the rest as a strip.
  void by_rows_and_strip(const Rectangle& part) const;

 private:
  void emit_at(int64_t row, int64_t col, int64_t repeats, bool goes_down) const;
  void go_down(const Rectangle& part) const;

  Lowering& out_;
  VectorOperation operation_;
  Rows dst_, a_, b_;
  int64_t lanes_;
  Expansion expand_;
};

// The valid part of a source must hold what is read from it. One that does not is reported, and read all the same.
void require_covers(Lowering& out, const TileOperand& source, const Rectangle& part);

}  // namespace ascsim::isa
