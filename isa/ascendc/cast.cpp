#include "ascendc/cast.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/ascendc/masks.hpp"
#include "isa/ascendc/round_modes.hpp"
#include "isa/machine/vector/dequantise.hpp"

namespace ascsim::ascendc {
namespace {

using AscendC::RoundMode;
using enum DType;

// Sets of RoundModes.
constexpr unsigned kPlain = 0b1, kRounded = 0b111110, kOdd = 0b1000000;

struct Pair {
  DType from;
  DType to;
  unsigned modes;
};

constexpr Pair kPairsOfA2A3[] = {
    {F32, F16, kPlain | kRounded | kOdd},
    {F32, BF16, kRounded},
    {F32, F32, kRounded},
    {F32, I16, kRounded},
    {F32, I32, kRounded},
    {F32, I64, kRounded},
    {F16, F32, kPlain},
    {F16, I4, kPlain | kRounded},
    {F16, I8, kPlain | kRounded},
    {F16, U8, kPlain | kRounded},
    {F16, I16, kRounded},
    {F16, I32, kRounded},
    {BF16, F32, kPlain},
    {BF16, I32, kRounded},
    {I4, F16, kPlain},
    {I8, F16, kPlain},
    {U8, F16, kPlain},
    {I16, F16, kPlain | kRounded},
    {I16, F32, kPlain},
    {I32, F32, kPlain | kRounded},
    {I32, I16, kPlain},
    {I32, I64, kPlain},
    {I64, F32, kRounded},
    {I64, I32, kPlain},
};

bool is_on_a2a3(Lowering& out, DType from, DType to, RoundMode mode) {
  const auto* pair =
      std::ranges::find_if(kPairsOfA2A3, [&](const Pair& row) { return row.from == from && row.to == to; });
  const bool is_known = pair != std::end(kPairsOfA2A3);
  if (is_known && (pair->modes >> index_of(mode) & 1) != 0) return true;
  out.report(Problem::Kind::Harmful,
             fmt::format("has no instruction from {} to {}{}, so it leaves its result unwritten, as on a board",
                         name_of(from), name_of(to), is_known ? " in that RoundMode" : ""),
             !is_known               ? "cast in two steps, by way of half or float"
             : pair->modes == kPlain ? "use CAST_NONE"
                                     : "name a rounding, such as CAST_RINT");
  return false;
}

void convert(Call& call, const TypeChange& cast) {
  Lowering& out = call.out;
  const DType from = cast.source.tensor.type, to = cast.dst.tensor.type,
              widest = size_of(from) > size_of(to) ? from : to;
  if (std::max(from, to) >= F8E8M0)
    refuse("ascsim does not support the MX formats", "keep to the types of 8 bits and more");
  const Rounding rounding = rounding_of(cast.mode);
  const VectorOperand dst = operand_of(call, cast.dst, cast.lanes, widest),
                      source = operand_of(call, cast.source, cast.lanes, widest);
  under_mask(out, cast.lanes, widest, [&] {
    if (from == I32 && to == F16) return emit(out, DequantiseToHalf{dst, source, cast.lanes.repeats});
    if (out.on_a5() || is_on_a2a3(out, from, to, cast.mode))
      emit(out, VectorOperation{VectorOpcode::Convert, from, to, rounding, dst, source, {}, {}, cast.lanes.repeats});
  });
}

// The sums wait in the scratch, a piece at a time. The 950 has no such scratch.
void dequantise_sum(Call& call, const Dequantisation& given) {
  constexpr int64_t kLanes = 64, kPiece = AscendC::TMP_UB_SIZE / kRepeatBytes;
  Lowering& out = call.out;
  if (out.on_a5()) refuse("ascsim does not support AddDeqRelu on the 950", "use Add, Relu and Cast");
  const auto operand = [&](const Strided& strided) { return operand_of(call, strided, given.lanes, I32); };
  const VectorOperand dst = operand(given.dst), a = operand(given.a), b = operand(given.b.operand),
                      sums{Call::scratch()};
  const bool is_counted = given.lanes.form == Lanes::Form::Count;
  const auto count = static_cast<int64_t>(std::min<uint64_t>(given.lanes.low, kUbBytesOnA2A3));
  const int64_t repeats = is_counted ? ceil_div(count, kLanes) : out.field(given.lanes.repeats, 8, "repeat count");
  for (int64_t done = 0; done < repeats; done += kPiece) {
    const auto later = [&](VectorOperand moved) {
      return moved.address = moved.address + done * moved.repeat_stride * kBlockBytes, moved;
    };
    const int64_t now = std::min(kPiece, repeats - done);
    under_mask(out, is_counted ? counted(std::min(count - done * kLanes, kPiece * kLanes)) : given.lanes, I32, [&] {
      emit(out,
           VectorOperation{
               .opcode = VectorOpcode::Add, .type = I32, .dst = sums, .a = later(a), .b = later(b), .repeats = now});
      out.barrier();
      emit(out, DequantiseToHalf{later(dst), sums, now});
      out.barrier();
      emit(out, VectorOperation{
                    .opcode = VectorOpcode::Relu, .type = F16, .dst = later(dst), .a = later(dst), .repeats = now});
    });
  }
}

void dequantise(Call& call, const Dequantisation& given) {
  if (given.b.kind != Source::Kind::Absent) return dequantise_sum(call, given);
  const DType from = given.a.tensor.type;
  if (from != I32 && from != I16) refuse("it takes int16_t or int32_t", "cast to one of those first");
  VectorOperand dst = operand_of(call, given.dst, given.lanes, from);
  const VectorOperand source = operand_of(call, given.a, given.lanes, from);
  // Bytes fill half of each block.
  if (from == I16 && given.lanes.form == Lanes::Form::Count) dst.repeat_stride = kBlocksPerRepeat;
  under_mask(call.out, given.lanes, from, [&] {
    if (from == I32) return emit(call.out, DequantiseToHalf{dst, source, given.lanes.repeats});
    emit(call.out, DequantiseToBytes{dst, source, {}, given.lanes.repeats, given.to_upper_halves, given.is_by_table});
  });
}

}  // namespace

Rounding rounding_of(AscendC::RoundMode mode) {
  constexpr std::array kRoundings = {Rounding::Default,     Rounding::NearestEven, Rounding::Floor, Rounding::Ceil,
                                     Rounding::NearestAway, Rounding::Truncate,    Rounding::Odd};
  if (index_of(mode) >= kRoundings.size()) refuse("there is no such RoundMode", "use one from CAST_NONE to CAST_ODD");
  return kRoundings[index_of(mode)];
}

namespace ops {
const DefinitionOf<TypeChange> conversion = define_call(CoreKind::Vector, convert);
const DefinitionOf<Dequantisation> dequantisation = define_call(CoreKind::Vector, dequantise);
}  // namespace ops

}  // namespace ascsim::ascendc
