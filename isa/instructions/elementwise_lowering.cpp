#include "isa/instructions/elementwise_lowering.hpp"

#include "isa/machine/problem.hpp"
#include "pto/instructions/elementwise.hpp"

namespace ascsim::isa::lower {
namespace {

using enum VectorClass;

bool has_second_tile(const Instruction& instruction) { return instruction.tiles[2].rows != 0; }
bool is_real_valued(const Instruction& instruction) { return is_real(instruction.tiles[0].type); }
const TileOperand& tmp_of(const Instruction& instruction) { return instruction.tiles[3]; }

// For chains that keep an intermediate result in dst and then read the source again.
void require_apart(const Instruction& instruction, const TileOperand& source) {
  if (source.rows == 0 || source.address != instruction.tiles[0].address) return;
  throw OperandError(OperandError::Kind::OutOfBounds,
                     "on A2/A3 it overwrites dst before it has finished with the source at the same address",
                     "give dst a tile of its own");
}

// The scalar unit loads each source element and stores each result.
VectorWork with_scalar_loop(VectorWork work, const Instruction& instruction, const Rectangle& part) {
  work.scalar_round_trips = 1;
  work.scalar_accesses = part.rows * part.cols * (has_second_tile(instruction) ? 3 : 2);
  work.ends_with_barrier = true;
  return work;
}

}  // namespace

Chain mask_with_scalar(const Instruction& instruction, const Rectangle& part, Architecture architecture) {
  if (architecture == Architecture::A5) return {chain(instruction, part, {{Unary}})};
  require_apart(instruction, instruction.tiles[1]);
  return {chain(instruction, part, {{Unary}, {Binary}}, 1)};
}

// A2/A3 builds it from and, or and not.
Chain exclusive_or(const Instruction& instruction, const Rectangle& part, Architecture architecture) {
  const bool by_tile = has_second_tile(instruction);
  if (architecture == Architecture::A5) return {chain(instruction, part, {{by_tile ? Binary : Unary}})};
  if (!by_tile) require_apart(instruction, instruction.tiles[1]);
  return {chain(instruction, part, {{Binary, 3}, {Unary, by_tile ? 1 : 3}}, by_tile ? 3 : 5),
          {checked_region(tmp_of(instruction), Access::Write, part, "scratch region")}};
}

Chain shift_by_tile(const Instruction& instruction, const Rectangle& part, Architecture architecture) {
  if (architecture == Architecture::A5) return {chain(instruction, part, {{Binary}})};
  return {with_scalar_loop({}, instruction, part)};
}

// A product, a comparison and a selection. In tmp lie the mask and, in the row after it, the mask's address.
Chain prelu(const Instruction& instruction, const Rectangle& part, Architecture architecture) {
  if (architecture == Architecture::A5) return {chain(instruction, part, {{Binary}})};
  require_apart(instruction, instruction.tiles[1]);
  const DType type = instruction.tiles[0].type;
  VectorWork work = chain_per_row(type, part, {{Binary, 2}}, 2);
  work.steps.push_back(step(Unary, type, part.rows, 1));
  work.steps.push_back(chain(instruction, part, {{Binary}}).steps[0]);
  work.inner_barriers += 3;
  const Rectangle mask{part.rows + 1, ceil_div(part.cols, 8)};
  return {work, {checked_region(tmp_of(instruction), Access::Write, mask, "mask with its extra row")}};
}

bool divides_by_multiplying(const Instruction& instruction, Architecture architecture) {
  return architecture == Architecture::A2A3 && is_real_valued(instruction) &&
         instruction.tiles[0].address == instruction.tiles[1].address &&
         !instruction.settings.as<ElementwiseSettings>().scalar_first;
}

Chain divide_scalar(const Instruction& instruction, const Rectangle& part, Architecture architecture) {
  if (size_of(instruction.tiles[0].type) < 8 && !is_real_valued(instruction))
    return {with_scalar_loop({}, instruction, part)};
  if (architecture == Architecture::A5) return {chain(instruction, part, {{Divide}})};
  if (divides_by_multiplying(instruction, architecture)) return {chain(instruction, part, {{Unary}})};
  require_apart(instruction, instruction.tiles[1]);
  return {chain(instruction, part, {{Unary}, {Divide}}, 1)};
}

// As fmod, and then the divisor is added where the signs differ. A2/A3 takes integers to float and back.
Chain remainder(const Instruction& instruction, const Rectangle& part, Architecture architecture) {
  const bool real = is_real_valued(instruction), by_tile = has_second_tile(instruction);
  if (architecture == Architecture::A5) {
    return {real ? chain(instruction, part, {{Divide}, {Convert}, {Binary, 6}}) : chain(instruction, part, {{Divide}})};
  }
  require_apart(instruction, instruction.tiles[1]);
  require_apart(instruction, instruction.tiles[2]);
  const TileOperand& dst = instruction.tiles[0];
  const int64_t conversions = real ? 1 : by_tile ? 8 : 6, barriers = (real ? 10 : 13) + (by_tile ? 1 : 0);
  const VectorWork work =
      chain_per_row(dst.type, part, {{Divide}, {Convert, conversions}, {Binary, 6}, {Unary}}, barriers);
  // A row of quotients; TREM keeps its mask one row of dst further on.
  const int64_t bytes = by_tile ? dst.cols * size_of(dst.type) + ceil_div(part.cols, 8) : part.cols * size_of(dst.type);
  return {closed(work), {scratch_run(tmp_of(instruction), bytes)}};
}

Chain fmod(const Instruction& instruction, const Rectangle& part, Architecture architecture) {
  if (architecture == Architecture::A5) return {chain(instruction, part, {{Divide}, {Convert}, {Binary, 2}})};
  require_apart(instruction, instruction.tiles[1]);
  require_apart(instruction, instruction.tiles[2]);
  const int64_t spreads = has_second_tile(instruction) ? 0 : 1;
  return {closed(chain_per_row(instruction.tiles[0].type, part, {{Unary, spreads}, {Divide}, {Convert}, {Binary, 2}},
                               4 + spreads))};
}

// exp(b ln a). A2/A3 takes that of |a| too, into tmp, and its scalar unit then settles signs and special cases.
Chain power(const Instruction& instruction, const Rectangle& part, Architecture architecture) {
  if (architecture == Architecture::A5) return {chain(instruction, part, {{Unary}, {Exp, 2}, {Binary}})};
  if (!is_real_valued(instruction)) return {with_scalar_loop({}, instruction, part)};
  require_apart(instruction, instruction.tiles[1]);
  require_apart(instruction, instruction.tiles[2]);
  return {with_scalar_loop(chain(instruction, part, {{Unary}, {Exp, 4}, {Binary, 2}}, 5), instruction, part),
          {checked_region(tmp_of(instruction), Access::Write, part, "scratch region")}};
}

// With tmp, which holds a block of ones, A2/A3 divides by the root instead of using its coarse instruction.
Chain rsqrt(const Instruction& instruction, const Rectangle& part, Architecture architecture) {
  if (architecture == Architecture::A5) return {chain(instruction, part, {{Exp}, {Divide}})};
  if (tmp_of(instruction).rows == 0) return {chain(instruction, part, {{Unary}})};
  VectorWork work = chain_per_row(instruction.tiles[0].type, part, {{Exp}, {Divide}});
  work.steps.push_back(step(Unary, instruction.tiles[0].type, 1, 1));
  work.inner_barriers = 1;
  return {work, {scratch_run(tmp_of(instruction), kBlockBytes)}};
}

// These three are single instructions on A2/A3 only.
Chain subtract_relu(const Instruction& instruction, const Rectangle& part, Architecture architecture) {
  return {chain(instruction, part, {{Binary, architecture == Architecture::A5 ? 2 : 1}})};
}

Chain multiply_add_relu(const Instruction& instruction, const Rectangle& part, Architecture architecture) {
  return {chain(instruction, part, {{MultiplyAdd}, {Unary, architecture == Architecture::A5 ? 1 : 0}})};
}

Chain relu_convert(const Instruction& instruction, const Rectangle& part, Architecture architecture) {
  if (architecture == Architecture::A5) return {chain(instruction, part, {{Binary}, {Unary}, {Convert}})};
  return {chain_per_row(instruction.tiles[1].type, part, {{Convert}})};
}

}  // namespace ascsim::isa::lower
