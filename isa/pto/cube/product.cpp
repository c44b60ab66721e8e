// TMATMUL and TGEMV, with their _ACC, _BIAS and _MX forms.
#include <fmt/format.h>

#include "isa/machine/cube/instructions.hpp"
#include "isa/pto/tile_geometry.hpp"
#include "pto/instructions/scaled_matmul.hpp"

namespace ascsim::isa {
namespace {

enum class Left : uint8_t { Matrix, Row };

// The valid shape of the result plays no part.
void lower(Lowering& out, const TileProduct& call, Left left, SumStart start, bool is_scaled = false) {
  const Rectangle right = valid_part(call.b), taken = left == Left::Row ? Rectangle{1, right.rows} : valid_part(call.a);
  if (taken.cols == 0 && taken.rows * right.cols > 0 && start != SumStart::Accumulator) {
    out.report(Problem::Kind::Risky, "has a k of 0, so a board leaves the accumulator as it was, and so does this run",
               "skip what reads the result too, or give the operands at least one valid element along k");
  }
  if (const int64_t room = left == Left::Row ? call.a.cols : call.b.rows; taken.cols > room) {
    out.report(
        Problem::Kind::Risky,
        fmt::format("has a k of {}, but the other operand's tile holds only {}; a board multiplies what lies behind it",
                    taken.cols, room),
        "give the Left tile as many valid columns as the Right tile has valid rows");
  }
  emit(out, CubeProduct{.c = at(call.c),
                        .a = at(call.a),
                        .b = at(call.b),
                        .bias = {call.bias.address, Space::Bias, Owner::Issuer, call.bias.number},
                        .m = taken.rows,
                        .k = taken.cols,
                        .n = right.cols,
                        .a_type = call.a.type,
                        .b_type = call.b.type,
                        .start = start,
                        .unit_flag = call.unit_flag,
                        .aligns_k = call.k_aligned,
                        .keeps_fractals = left == Left::Matrix,
                        .is_scaled = is_scaled});
}

DefinitionOf<TileProduct> product(const Signature& signature, Left left, SumStart start) {
  return define<TileProduct>(signature, [=](Lowering& out, const TileProduct& call) { lower(out, call, left, start); });
}

void report_misplaced(Lowering& out, const TileOperand& operand, const TileOperand& scales) {
  const Address wanted = scales_of(at(operand));
  if (wanted.offset == scales.address) return;
  out.report(Problem::Kind::Harmful,
             fmt::format("has its scale tile at byte {} of {}, but a board looks at byte {}, a sixteenth of the "
                         "operand's address, and so does this run",
                         scales.address, name_of(wanted.space), wanted.offset),
             "place the scale tile with TASSIGN(scales, GetScaleAddr(operand.data()))");
}

DefinitionOf<ScaledProduct> scaled_product(const Signature& signature, Left left) {
  return define<ScaledProduct>(signature, [=](Lowering& out, const ScaledProduct& call) {
    report_misplaced(out, call.a, call.a_scales);
    report_misplaced(out, call.b, call.b_scales);
    const SumStart start = call.accumulates        ? SumStart::Accumulator
                           : call.bias.is_absent() ? SumStart::Zero
                                                   : SumStart::Bias;
    lower(out, call.plain(), left, start, true);
  });
}

}  // namespace

namespace ops {
const DefinitionOf<TileProduct> tmatmul = product(signatures::tmatmul, Left::Matrix, SumStart::Zero);
const DefinitionOf<TileProduct> tmatmul_acc = product(signatures::tmatmul_acc, Left::Matrix, SumStart::Accumulator);
const DefinitionOf<TileProduct> tmatmul_bias = product(signatures::tmatmul_bias, Left::Matrix, SumStart::Bias);
const DefinitionOf<TileProduct> tgemv = product(signatures::tgemv, Left::Row, SumStart::Zero);
const DefinitionOf<TileProduct> tgemv_acc = product(signatures::tgemv_acc, Left::Row, SumStart::Accumulator);
const DefinitionOf<TileProduct> tgemv_bias = product(signatures::tgemv_bias, Left::Row, SumStart::Bias);
const DefinitionOf<ScaledProduct> tmatmul_mx = scaled_product(signatures::tmatmul_mx, Left::Matrix);
const DefinitionOf<ScaledProduct> tgemv_mx = scaled_product(signatures::tgemv_mx, Left::Row);
}  // namespace ops

}  // namespace ascsim::isa
