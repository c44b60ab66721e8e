// The elementwise instructions of two tiles that are one machine instruction.
#include "isa/machine/values/arithmetic.hpp"
#include "isa/pto/elementwise/passes.hpp"
#include "pto/instructions/elementwise.hpp"

namespace ascsim::isa {
namespace {

void compute_rows(const Elementwise& call, Arithmetic arithmetic, const CoreMemory& memory) {
  const TileOperand& dst = call.dst;
  with_lane_type(dst.type, [&]<typename Lane>(Lane) {
    auto left = make_lanes<Lane>(dst.valid_cols), right = left;
    for (int64_t row = 0; row < dst.valid_rows; ++row) {
      read_lanes(dst.type, element(memory, call.a, row, 0), left);
      read_lanes(dst.type, element(memory, call.b, row, 0), right);
      evaluate({arithmetic, dst.type, Architecture::A5}, left, right.data(), nullptr);
      write_lanes(dst.type, left, element(memory, dst, row, 0));
    }
  });
}

VectorFunction function_of(const Elementwise& call, Arithmetic arithmetic) {
  const Rectangle part = valid_part(call.dst);
  const int64_t lanes = lanes_per_repeat(call.dst.type), strips = ceil_div(part.cols, lanes);
  const bool has_gaps = call.dst.cols != part.cols || call.a.cols != part.cols || call.b.cols != part.cols;
  VectorStep step{VectorClass::Binary, size_of(call.dst.type) <= 2, 1, ceil_div(part.rows * part.cols, lanes)};
  if (has_gaps) std::tie(step.instructions, step.repeats) = std::minmax(strips, part.rows);
  return {{region_of(call.dst, Access::Write, part), region_of(call.a, Access::Read, part),
           region_of(call.b, Access::Read, part)},
          {step},
          [=](const CoreMemory& memory) { compute_rows(call, arithmetic, memory); }};
}

DefinitionOf<Elementwise> binary(const Signature& signature, VectorOpcode opcode, Arithmetic arithmetic) {
  return define<Elementwise>(signature, [=](Lowering& out, const Elementwise& call) {
    for (const TileOperand& source : {call.a, call.b}) require_covers(out, source, valid_part(call.dst));
    if (out.on_a5()) return emit(out, function_of(call, arithmetic));
    pass_over_tiles(out, opcode, call.dst, call.a, call.b);
  });
}

}  // namespace

namespace ops {
const DefinitionOf<Elementwise> tadd = binary(signatures::tadd, VectorOpcode::Add, Arithmetic::Add);
const DefinitionOf<Elementwise> tsub = binary(signatures::tsub, VectorOpcode::Subtract, Arithmetic::Subtract);
}  // namespace ops

}  // namespace ascsim::isa
