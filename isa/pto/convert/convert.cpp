// TCVT on A2/A3.
#include "isa/pto/convert/convert.hpp"

#include <fmt/format.h>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/vector/dequantise.hpp"

namespace ascsim::isa {
namespace {

using enum DType;

constexpr int64_t kWordLanes = lanes_per_repeat(I32);

// The mode as the intrinsic's name has it. Pairs that are exact, or have one way only, have no letter.
Rounding spelt_rounding(const TileConversion& call) {
  const DType from = call.src.type, to = call.dst.type;
  const bool has_plain_name = (from == I16 && to == F16) || (from == I32 && to == F32) || to == I4;
  if (has_plain_name) return rounding_of(call) == call.rounding ? call.rounding : Rounding::Default;
  const bool has_modes = from == F32 || (is_real(from) && to != F32) || (from == I64 && to == F32);
  return has_modes ? rounding_of(call) : Rounding::Default;
}

VectorOperation converting(DType from, DType to, const Address& dst, const Address& source, Rounding rounding = {}) {
  return {VectorOpcode::Convert, from, to, rounding, {dst}, {source}};
}

// Clamps to int32 and then keeps the low bits of that, as PyTorch does on a GPU.
void wrap_through_words(Lowering& out, VectorOperation first, VectorOperation second) {
  out.write(control::kWrapsIntegers, 0);
  emit(out, first);
  out.barrier();
  out.write(control::kWrapsIntegers, 1);
  emit(out, second);
}

void wrap_floats(Lowering& out, const VectorOperation& piece, const Address& scratch) {
  VectorOperation first = piece, second = piece;
  first.result_type = second.type = I32;
  first.dst = second.a = {scratch, 1, piece.a.repeat_stride};
  second.rounding = Rounding::Default;
  wrap_through_words(out, first, second);
}

// No instruction narrows int16 to int8, so the low byte is cut out and goes through half.
void keep_low_bytes(Lowering& out, const Address& dst, const Address& shorts) {
  const Address spare = shorts + kWordLanes * size_of(I16);
  for (const VectorOperation& step :
       {VectorOperation{.opcode = VectorOpcode::Duplicate, .type = I16, .dst = {spare}, .scalar = {UINT8_MAX, true}},
        VectorOperation{.opcode = VectorOpcode::And, .type = I16, .dst = {shorts}, .a = {shorts}, .b = {spare}},
        converting(I16, F16, spare, shorts), converting(F16, I8, dst, spare, Rounding::Truncate)}) {
    emit(out, step);
    out.barrier();
  }
}

// Halves go one repeat of words at a time.
void wrap_halves(Lowering& out, const VectorOperation& piece, int64_t lanes, const Address& scratch) {
  const bool to_bytes = piece.result_type == I8;
  for (int64_t repeat = 0; repeat < piece.repeats; ++repeat) {
    for (int64_t lane = 0; lane < lanes; lane += kWordLanes) {
      const auto place = [&](const VectorOperand& operand, DType type) {
        return operand.address + repeat * operand.repeat_stride * kBlockBytes + lane * size_of(type);
      };
      const Address dst = place(piece.dst, piece.result_type);
      out.set_mask_to_first(std::min(kWordLanes, lanes - lane));
      wrap_through_words(out, converting(F16, I32, scratch, place(piece.a, F16), piece.rounding),
                         converting(I32, I16, to_bytes ? scratch : dst, scratch));
      out.barrier();
      if (to_bytes) keep_low_bytes(out, dst, scratch);
    }
  }
  out.set_full_mask();
}

// One instruction's worth of the tile, with so many lanes in each repeat.
void convert_piece(Lowering& out, const TileConversion& call, VectorOperation piece, int64_t lanes) {
  const DType from = piece.type, to = piece.result_type;
  if (!call.tmp.is_absent() && out[control::kWrapsIntegers] != 0 && is_real(from) && wraps_by_default(from, to) &&
      to != U8) {
    const Address scratch = out.scratch(call.tmp);
    return from == F32 ? wrap_floats(out, piece, scratch) : wrap_halves(out, piece, lanes, scratch);
  }
  if (from == I32 && to == F16) {
    out.write(Register::DequantScale, bits_of(half(1.0F)));
    out.barrier();
    return emit(out, DequantiseToHalf{piece.dst, piece.a, piece.repeats});
  }
  if (from == I4) {
    for (VectorOperand* operand : {&piece.dst, &piece.a})
      operand->repeat_stride = out.field(operand->repeat_stride, 8, "repeat stride");
  }
  emit(out, piece);
}

// Each row's whole repeats in turn, even if the rows leave no gap, and then the rest of all rows.
void convert_pieces(Lowering& out, const TileConversion& call, int64_t lanes) {
  const Rectangle part = valid_part(call.dst);
  const int64_t whole = part.cols / lanes, rest = part.cols % lanes;
  const auto convert = [&](int64_t row, int64_t repeat, int64_t repeats) {
    const bool goes_down = repeat == whole && repeats > 1;
    const auto operand = [&](const TileOperand& tile) {
      const int64_t stride = goes_down ? Rows::of(tile).pitch : lanes * element_bits(tile.type) / 8;
      return VectorOperand{at(tile, row, repeat * lanes), 1, stride / kBlockBytes};
    };
    convert_piece(out, call,
                  {VectorOpcode::Convert,
                   call.src.type,
                   call.dst.type,
                   spelt_rounding(call),
                   operand(call.dst),
                   operand(call.src),
                   {},
                   {},
                   repeats},
                  repeat == whole ? rest : lanes);
  };
  for (int64_t row = 0; row < part.rows; ++row) {
    for (int64_t done = 0; done < whole; done += kMostRepeats) convert(row, done, std::min(kMostRepeats, whole - done));
  }
  if (rest == 0) return;
  out.set_mask_to_first(rest);
  for (int64_t row = 0; row < part.rows; row += kMostRepeats)
    convert(row, whole, std::min(kMostRepeats, part.rows - row));
  out.set_full_mask();
}

}  // namespace

void convert_on_a2a3(Lowering& out, const TileConversion& call) {
  const DType from = call.src.type, to = call.dst.type;
  if ((conversions_of(from).on_a2a3 & types::set_of(to)) == 0) {
    return out.report(
        Problem::Kind::Harmful,
        fmt::format(
            "has no conversion from {} to {} on A2/A3; a board leaves the result as it was, and so does this run",
            name_of(from), name_of(to)),
        from == to ? "copy the tile with TMOV" : "convert in two steps, through float or half");
  }
  const int64_t lanes = std::min(lanes_per_repeat(from), lanes_per_repeat(to)), cols = valid_part(call.dst).cols;
  if ((from == I4 || to == I4) && cols > lanes && cols % lanes != 0) {
    out.report(
        Problem::Kind::Harmful,
        fmt::format("puts the last {} 4-bit elements of each row at byte {} of it, and not at byte {}, as on a board",
                    cols % lanes, cols / lanes * lanes, cols / lanes * lanes / 2),
        fmt::format("convert a multiple of {} columns, or fewer than that", lanes));
  }

  // Without tmp, only the pairs that wrap by default may choose.
  const bool clamps = asks_to_clamp(call) || (call.tmp.is_absent() && !wraps_by_default(from, to));
  const uint64_t before = out[control::kWrapsIntegers];
  if (call.sets_control) out.write(control::kWrapsIntegers, clamps ? 0 : 1);
  convert_pieces(out, call, lanes);
  if (call.sets_control) out.write(control::kWrapsIntegers, before);
}

namespace ops {
const DefinitionOf<TileConversion> tcvt =
    define<TileConversion>(signatures::tcvt, [](Lowering& out, const TileConversion& call) {
      require_covers(out, call.src, valid_part(call.dst));
      if (!out.on_a5()) return convert_on_a2a3(out, call);
      TileConversion whole_bytes = call;
      if (is_nibble(call.dst.type) && call.dst.valid_cols % 2 != 0) {
        --whole_bytes.dst.valid_cols;
        out.report(Problem::Kind::Risky, "stores whole bytes of 4-bit elements, so the last, odd column becomes zero",
                   "convert an even number of columns");
      }
      VectorFunction function = conversion_on_a5(whole_bytes);
      if (whole_bytes.dst.valid_cols != call.dst.valid_cols) clear_odd_column(call.dst, function);
      emit(out, std::move(function));
    });
}  // namespace ops

}  // namespace ascsim::isa
