// TCOLSUM, TCOLMAX, TCOLMIN and TCOLPROD.
#include "isa/pto/reductions/functions.hpp"

namespace ascsim::isa {
namespace reductions {
namespace {

// Each level adds the rows in pairs, and an odd one to the first sum.
void sum_as_tree(Lowering& out, const ColumnReduction& call, const Rectangle& part) {
  const DType type = call.src.type;
  const Rows tmp{out.scratch(call.tmp), call.tmp.cols * size_of(call.tmp.type)};
  const auto add = [&](const Address& sum, const Address& a, const Address& b) {
    emit(out, VectorOperation{.opcode = VectorOpcode::Add, .type = type, .dst = {sum}, .a = {a}, .b = {b}});
  };
  require_scratch_rows(out, tmp, part.rows / 2, part.cols * size_of(type), type);
  for (int64_t rows = part.rows; rows > 1; rows /= 2) {
    const Rows terms = rows == part.rows ? Rows::of(call.src) : tmp;
    begin_counting(out, part.cols);
    for (int64_t pair = 0; pair < rows / 2; ++pair)
      add(start_of(tmp, pair), start_of(terms, 2 * pair), start_of(terms, 2 * pair + 1));
    out.barrier();
    if (rows % 2 == 1) {
      add(tmp.first, tmp.first, start_of(terms, rows - 1));
      out.barrier();
    }
    end_counting(out);
    if (rows < part.rows) out.barrier();
  }
  copy_blocks(out, at(call.dst), tmp.first, part.cols * size_of(type));
  out.barrier();
}

// The first row is copied, and the others join it one by one. Except in a sum, their ragged ends come in a second pass.
void reduce_in_sequence(Lowering& out, VectorOpcode opcode, const ColumnReduction& call, const Rectangle& part) {
  const bool sums = opcode == VectorOpcode::Add;
  const Rows result{at(call.dst)};
  const Pass pass(out, {opcode, call.src.type}, result, result, Rows::of(call.src));
  const auto join_rows = [&](int64_t col) {
    for (int64_t row = 1; row < part.rows; ++row) {
      pass.along(row, col, 1);
      out.barrier();
    }
  };
  copy_blocks(out, result.first, at(call.src), part.cols * size_of(call.src.type));
  if (part.rows > 1 || !sums || !call.tmp.is_absent()) out.barrier();
  if (part.rows == 1) return;

  const int64_t rest = sums ? 0 : part.cols % pass.lanes();
  if (part.cols > rest) {
    begin_counting(out, part.cols - rest);
    join_rows(0);
    end_counting(out);
  }
  if (rest > 0) {
    out.set_mask_to_first(rest);
    join_rows(part.cols - rest);
    out.set_full_mask();
  }
  if (!sums) out.barrier();
}

DefinitionOf<ColumnReduction> column_reduction(const Signature& signature, VectorOpcode opcode) {
  return define<ColumnReduction>(signature, [opcode](Lowering& out, const ColumnReduction& call) {
    const Rectangle part = valid_part(call.src);
    require_filled(out, call.dst.valid_cols, part.rows == 0 ? 0 : part.cols, "columns");
    if (part.rows == 0 || part.cols == 0) return;
    if (out.on_a5()) return emit(out, function_of(call, binary_of(opcode), out.scratch(call.tmp)));
    call.as_tree&& part.rows > 1 ? sum_as_tree(out, call, part) : reduce_in_sequence(out, opcode, call, part);
  });
}

}  // namespace
}  // namespace reductions

namespace ops {
using reductions::column_reduction;
const DefinitionOf<ColumnReduction> tcolsum = column_reduction(signatures::tcolsum, VectorOpcode::Add);
const DefinitionOf<ColumnReduction> tcolmax = column_reduction(signatures::tcolmax, VectorOpcode::Max);
const DefinitionOf<ColumnReduction> tcolmin = column_reduction(signatures::tcolmin, VectorOpcode::Min);
const DefinitionOf<ColumnReduction> tcolprod = column_reduction(signatures::tcolprod, VectorOpcode::Multiply);
}  // namespace ops

}  // namespace ascsim::isa
