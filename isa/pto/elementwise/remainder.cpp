// TREM and TFMOD, which subtract a whole multiple of the divisor. A2/A3 works through them row by row in count mode.
#include "isa/pto/elementwise/whole_tiles.hpp"
#include "pto/instructions/divide.hpp"

namespace ascsim::isa {
namespace {

using enum VectorOpcode;
constexpr DType kFloat = DType::F32, kInteger = DType::I32;

// One row of the call. Each stage is followed by a barrier; conversions are in place, and end no stage by themselves.
class Row {
 public:
  Row(Lowering& out, const Terms& terms, int64_t row)
      : out_(out), terms_(terms), dst_(at(terms.dst, row)), a_(at(terms.a, row)), tmp_(out.scratch(terms.tmp)) {
    if (by_tile()) b_ = at(terms.b, row);
  }

  // The quotient is cut toward zero, and kept in the result.
  void truncated() const {
    if (!by_tile()) stage(Duplicate, kFloat, dst_, {}, {}, terms_.scalar);
    stage(Divide, kFloat, dst_, a_, by_tile() ? b_ : dst_);
    convert(dst_, kFloat, kFloat, Rounding::Truncate);
    out_.barrier();
    subtract_multiple(dst_);
  }

  void floored_reals() const {
    if (!by_tile()) stage(Duplicate, kFloat, tmp_, {}, {}, terms_.scalar);
    stage(Divide, kFloat, tmp_, a_, by_tile() ? b_ : tmp_);
    convert(tmp_, kFloat, kFloat, Rounding::Floor);
    out_.barrier();
    subtract_multiple(tmp_);
    mend_sign();
  }

  // The sources turn into floats and back where they lie, and a tile of divisors is left as floats.
  void floored_integers() const {
    convert(a_, kInteger, kFloat);
    if (by_tile()) convert(b_, kInteger, kFloat);
    by_tile() ? out_.barrier() : stage(Duplicate, kFloat, tmp_, {}, {}, scalar_as(kFloat));
    stage(Divide, kFloat, tmp_, a_, by_tile() ? b_ : tmp_);
    convert(tmp_, kFloat, kInteger, Rounding::Floor);
    if (by_tile()) out_.barrier();
    convert(a_, kFloat, kInteger, Rounding::NearestEven);
    if (by_tile()) convert(b_, kFloat, kInteger, Rounding::NearestEven);
    out_.barrier();
    subtract_multiple(tmp_);
    convert(dst_, kInteger, kFloat);
    convert(by_tile() ? b_ : tmp_, kInteger, kFloat);
    out_.barrier();
    mend_sign();
    convert(dst_, kFloat, kInteger, Rounding::Truncate);
    out_.barrier();
  }

  void count_lanes(bool counts) const {
    out_.set_count_mode(counts);
    counts ? out_.set_mask(0, static_cast<uint64_t>(terms_.dst.valid_cols)) : out_.set_full_mask();
  }

 private:
  bool by_tile() const { return !terms_.b.is_absent(); }

  ScalarOperand scalar_as(DType type) const {
    if (by_tile() || type == terms_.dst.type) return terms_.scalar;
    return scalar_of_value(type, static_cast<float>(read_lane<int64_t>(kInteger, &terms_.scalar.bits)));
  }

  void stage(VectorOpcode opcode, DType type, Address to, Address a, Address b, ScalarOperand scalar = {}) const {
    emit(out_, VectorOperation{.opcode = opcode, .type = type, .dst = {to}, .a = {a}, .b = {b}, .scalar = scalar});
    out_.barrier();
  }

  void with_divisor(VectorOpcode opcode, DType type, Address to, Address a) const {
    stage(opcode, type, to, a, b_, scalar_as(type));
  }

  void convert(Address place, DType from, DType to, Rounding rounding = Rounding::Default) const {
    emit(out_, VectorOperation{Convert, from, to, rounding, {place}, {place}});
  }

  void subtract_multiple(Address quotient) const {
    with_divisor(Multiply, terms_.dst.type, dst_, quotient);
    stage(Subtract, terms_.dst.type, dst_, a_, dst_);
  }

  void load_compare_mask(Address from) const {
    emit(out_, CompareMaskMove{from, true});
    out_.barrier();
  }

  void mark_negative(Address bits, int64_t repeats) const {
    emit(out_, VectorCompare{Relation::Less, kFloat, bits, {tmp_}, {}, scalar_of_value(kFloat, 0), repeats});
    out_.barrier();
  }

  // Adds the divisor where the signs differ. With a scalar, the bits of the first repeat serve for all.
  void mend_sign() const {
    with_divisor(Multiply, kFloat, tmp_, dst_);
    VectorSelect select{VectorSelect::Mode::ByRegister, kFloat, {dst_}, {tmp_}, {dst_}};
    if (by_tile()) {
      select.mode = VectorSelect::Mode::ByAddress;
      select.knows_bits = true;
      select.bits = tmp_ + terms_.dst.cols * size_of(kFloat);
      mark_by_address(select.bits);
    } else {
      mark_negative(tmp_, 1);
      load_compare_mask(tmp_);
    }
    with_divisor(Add, kFloat, tmp_, dst_);
    emit(out_, select);
    out_.barrier();
  }

  // The bits' own address is first spread where they will lie: over a repeat for floats, and a row for integers.
  void mark_by_address(Address bits) const {
    const bool of_reals = terms_.dst.type == kFloat;
    if (of_reals) count_lanes(false);
    stage(Duplicate, DType::U32, bits, {}, {}, scalar_operand(static_cast<uint32_t>(bits.offset)));
    load_compare_mask(bits);
    if (!of_reals) count_lanes(false);
    mark_negative(bits, ceil_div(terms_.dst.valid_cols, lanes_per_repeat(kFloat)));
    count_lanes(true);
  }

  Lowering& out_;
  const Terms& terms_;
  Address dst_, a_, tmp_, b_;
};

// Only TREM sets and restores the mask for each row.
void by_rows(Lowering& out, const Terms& terms, void (Row::*steps)() const) {
  const bool for_each_row = !terms.tmp.is_absent() && !terms.b.is_absent();
  const Row first(out, terms, 0);
  first.count_lanes(!for_each_row);
  for (int64_t number = 0; number < terms.dst.valid_rows; ++number) {
    const Row row(out, terms, number);
    if (for_each_row) row.count_lanes(true);
    (row.*steps)();
    if (for_each_row) row.count_lanes(false);
  }
  if (!for_each_row) first.count_lanes(false);
}

void truncated_remainder(Lowering& out, const Terms& terms) { by_rows(out, terms, &Row::truncated); }

const LoopBody kTruncatedOnA5{{VectorClass::Divide}, {VectorClass::Convert}, {VectorClass::Binary, 2}};
const LoopBody kFlooredOnA5{{VectorClass::Divide}, {VectorClass::Convert}, {VectorClass::Binary, 6}};

void floored_remainder(Lowering& out, const Composite& call) {
  const bool of_reals = is_real(call.dst.type);
  require_sources(out, call);
  if (out.on_a5())
    return emit_function(out, call, Arithmetic::Remainder, of_reals ? kFlooredOnA5 : LoopBody{{VectorClass::Divide}});
  by_rows(out, call, of_reals ? &Row::floored_reals : &Row::floored_integers);
}

}  // namespace

namespace ops {
const DefinitionOf<Composite> trem = define<Composite>(signatures::trem, floored_remainder);
const DefinitionOf<Composite> trems = define<Composite>(signatures::trems, floored_remainder);
const DefinitionOf<Elementwise> tfmod =
    define_elementwise<Elementwise>(signatures::tfmod, Arithmetic::Fmod, kTruncatedOnA5, truncated_remainder);
const DefinitionOf<Composite> tfmods =
    define_elementwise<Composite>(signatures::tfmods, Arithmetic::Fmod, kTruncatedOnA5, truncated_remainder);
}  // namespace ops

}  // namespace ascsim::isa
