// The register instructions that compute. The result comes first, and the predicate after the sources.
#pragma once

#include "cce/register_predicates.hpp"

namespace ascsim::isa {

template <AnyVector R>
void compute_lanes(LaneOperation operation, R& dst, ValueId a, ValueId b, ScalarOperand scalar, vector_bool mask,
                   tags::Merging mode, const char* name, Site site) {
  static_assert(kLaneType<R> <= DType::F32 || sizeof(R) == 0,
                "there is no arithmetic on 8-bit and 4-bit floats; cast the register's reference to an integer's");
  const bool merges = mode == MODE_MERGING;
  const bool reads_result = merges || operation == LaneOperation::AddProduct || operation == LaneOperation::ScaleAndAdd;
  id_of(dst) = record({.kind = RegisterKind::Lanes,
                       .type = kLaneType<R>,
                       .mode = static_cast<uint8_t>(operation),
                       .merges = merges,
                       .has_scalar = scalar.is_present,
                       .a = a,
                       .b = b,
                       .c = reads_result ? id_of(dst) : 0,
                       .mask = mask.id,
                       .scalar = scalar.bits},
                      name, site);
}

template <AnyVector R>
void require_reals() {
  static_assert(Real<typename R::Lane>, "this instruction takes half or float");
}
template <AnyVector R>
void require_integers() {
  static_assert(std::is_integral_v<typename R::Lane>, "this instruction takes integers");
}
template <AnyVector R>
void require_any() {}

// The arguments that end a vcvt: those that its pair of types needs.
struct ConversionOption {
  ConversionOption() = default;
  ConversionOption(tags::Round given) : rounding(given == ROUND_H ? ROUND_A : given) {}
  ConversionOption(tags::Saturate given) : saturates(given == RS_ENABLE) {}
  ConversionOption(tags::Part given) : part(given) {}
  ConversionOption(tags::Merging given) : merges(given == MODE_MERGING) {}

  uint8_t rounding = 0, part = 0;
  bool saturates = false, merges = false;
};

// A step of an instruction that ascsim builds from two.
inline ValueId free_step(LaneOperation operation, DType type, ValueId a, ValueId b, ScalarOperand scalar,
                         vector_bool mask, const char* name, Site site) {
  return record({.kind = RegisterKind::Lanes,
                 .type = type,
                 .mode = static_cast<uint8_t>(operation),
                 .has_scalar = scalar.is_present,
                 .is_free = true,
                 .a = a,
                 .b = b,
                 .mask = mask.id,
                 .scalar = scalar.bits},
                name, site);
}

inline void add_with_carry(int subtracts, vector_bool& carry, ValueId& dst, ValueId a, ValueId b, ValueId carry_in,
                           vector_bool mask, const char* name, Site site) {
  RegisterInstruction sum{.kind = RegisterKind::Carry,
                          .type = DType::U32,
                          .mode = static_cast<uint8_t>(subtracts),
                          .a = a,
                          .b = b,
                          .c = carry_in,
                          .mask = mask.id};
  dst = record(sum, name, site);
  sum.part = 1;
  sum.is_free = true;
  carry.id = record(sum, name, site);
}

}  // namespace ascsim::isa

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_OF_TWO(name, operation, types)                                                      \
  template <ascsim::isa::AnyVector R>                                                              \
  void name(R& dst, const ASCSIM_VECTOR& a, const ASCSIM_VECTOR& b, ASCSIM_UNDER_PREDICATE) {      \
    using namespace ascsim::isa;                                                                   \
    require_##types<R>();                                                                          \
    compute_lanes(LaneOperation::operation, dst, id_of(a), id_of(b), {}, mask, mode, #name, site); \
  }
#define ASCSIM_WITH_SCALAR(name, operation, types)                                                                    \
  template <ascsim::isa::AnyVector R, typename Number>                                                                \
    requires(!ascsim::isa::AnyVector<Number>)                                                                         \
  void name(R& dst, const ASCSIM_VECTOR& a, Number scalar, ASCSIM_UNDER_PREDICATE) {                                  \
    using namespace ascsim::isa;                                                                                      \
    require_##types<R>();                                                                                             \
    compute_lanes(LaneOperation::operation, dst, id_of(a), 0, {lane_bits<R>(scalar), true}, mask, mode, #name, site); \
  }
#define ASCSIM_OF_ONE(name, operation, types)                                               \
  template <ascsim::isa::AnyVector R>                                                       \
  void name(R& dst, const ASCSIM_VECTOR& a, ASCSIM_UNDER_PREDICATE) {                       \
    using namespace ascsim::isa;                                                            \
    require_##types<R>();                                                                   \
    compute_lanes(LaneOperation::operation, dst, id_of(a), 0, {}, mask, mode, #name, site); \
  }
#define ASCSIM_COMPARISON(suffix, relation)                                                                 \
  template <ascsim::isa::AnyVector R>                                                                       \
  void vcmp_##suffix(vector_bool& dst, const R& a, const ASCSIM_VECTOR& b, vector_bool mask, ASCSIM_SITE) { \
    using namespace ascsim::isa;                                                                            \
    dst.id = record({.kind = RegisterKind::Compare,                                                         \
                     .type = kLaneType<R>,                                                                  \
                     .mode = static_cast<uint8_t>(Relation::relation),                                      \
                     .a = id_of(a),                                                                         \
                     .b = id_of(b),                                                                         \
                     .mask = mask.id},                                                                      \
                    "vcmp_" #suffix, site);                                                                 \
  }                                                                                                         \
  template <ascsim::isa::AnyVector R>                                                                       \
  void vcmps_##suffix(vector_bool& dst, const R& a, auto scalar, vector_bool mask, ASCSIM_SITE) {           \
    using namespace ascsim::isa;                                                                            \
    dst.id = record({.kind = RegisterKind::Compare,                                                         \
                     .type = kLaneType<R>,                                                                  \
                     .mode = static_cast<uint8_t>(Relation::relation),                                      \
                     .has_scalar = true,                                                                    \
                     .a = id_of(a),                                                                         \
                     .mask = mask.id,                                                                       \
                     .scalar = lane_bits<R>(scalar)},                                                       \
                    "vcmps_" #suffix, site);                                                                \
  }
// `group` is the bytes that give one result, or 0 for a pair of lanes.
#define ASCSIM_REDUCTION(name, operation, group)                                                                   \
  template <ascsim::isa::AnyVector R, ascsim::isa::AnyVector From>                                                 \
  void name(R& dst, const From& a, vector_bool mask, ascsim::tags::Merging /*mode*/ = MODE_ZEROING, ASCSIM_SITE) { \
    using namespace ascsim::isa;                                                                                   \
    id_of(dst) = record({.kind = RegisterKind::Reduce,                                                             \
                         .type = kLaneType<R>,                                                                     \
                         .from = kLaneType<From>,                                                                  \
                         .mode = static_cast<uint8_t>(LaneOperation::operation),                                   \
                         .count = group == 0 ? 2 : group / kLaneBytes<From>,                                       \
                         .a = id_of(a),                                                                            \
                         .mask = mask.id},                                                                         \
                        #name, site);                                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_OF_TWO(vadd, Add, any)
ASCSIM_OF_TWO(vsub, Subtract, any)
ASCSIM_OF_TWO(vmul, Multiply, any)
ASCSIM_OF_TWO(vdiv, Divide, any)
ASCSIM_OF_TWO(vmax, Max, any)
ASCSIM_OF_TWO(vmin, Min, any)
ASCSIM_OF_TWO(vand, And, any)
ASCSIM_OF_TWO(vor, Or, any)
ASCSIM_OF_TWO(vxor, Xor, any)
ASCSIM_OF_TWO(vshl, ShiftLeft, integers)
ASCSIM_OF_TWO(vshr, ShiftRight, integers)
ASCSIM_OF_TWO(vmod, Modulo, integers)
ASCSIM_OF_TWO(vprelu, LeakyRelu, reals)
ASCSIM_OF_TWO(vmula, AddProduct, any)
ASCSIM_OF_TWO(vmadd, ScaleAndAdd, any)
ASCSIM_WITH_SCALAR(vadds, Add, any)
ASCSIM_WITH_SCALAR(vmuls, Multiply, any)
ASCSIM_WITH_SCALAR(vmaxs, Max, any)
ASCSIM_WITH_SCALAR(vmins, Min, any)
ASCSIM_WITH_SCALAR(vshls, ShiftLeft, integers)
ASCSIM_WITH_SCALAR(vshrs, ShiftRight, integers)
ASCSIM_WITH_SCALAR(vlrelu, LeakyRelu, reals)
ASCSIM_WITH_SCALAR(vaxpy, AddProduct, any)
ASCSIM_OF_ONE(vabs, Abs, any)
ASCSIM_OF_ONE(vneg, Negate, any)
ASCSIM_OF_ONE(vnot, Not, any)
ASCSIM_OF_ONE(vrelu, Relu, any)
ASCSIM_OF_ONE(vexp, Exp, reals)
ASCSIM_OF_ONE(vln, Log, reals)
ASCSIM_OF_ONE(vsqrt, Sqrt, reals)
ASCSIM_OF_ONE(vmov, Copy, any)
ASCSIM_COMPARISON(eq, Equal)
ASCSIM_COMPARISON(ne, NotEqual)
ASCSIM_COMPARISON(lt, Less)
ASCSIM_COMPARISON(le, LessOrEqual)
ASCSIM_COMPARISON(gt, Greater)
ASCSIM_COMPARISON(ge, GreaterOrEqual)
ASCSIM_REDUCTION(vcadd, Add, 256)
ASCSIM_REDUCTION(vcmax, Max, 256)
ASCSIM_REDUCTION(vcmin, Min, 256)
ASCSIM_REDUCTION(vcgadd, Add, 32)
ASCSIM_REDUCTION(vcgmax, Max, 32)
ASCSIM_REDUCTION(vcgmin, Min, 32)
ASCSIM_REDUCTION(vcpadd, Add, 0)

#undef ASCSIM_REDUCTION
#undef ASCSIM_COMPARISON
#undef ASCSIM_OF_ONE
#undef ASCSIM_WITH_SCALAR
#undef ASCSIM_OF_TWO

void vmov(ASCSIM_VECTOR& dst, const ASCSIM_VECTOR& a) { ascsim::isa::id_of(dst) = ascsim::isa::id_of(a); }

template <ascsim::isa::AnyVector R>
void vabsdif(R& dst, const ASCSIM_VECTOR& a, const ASCSIM_VECTOR& b, ASCSIM_UNDER_PREDICATE) {
  using namespace ascsim::isa;
  compute_lanes(LaneOperation::Abs, dst,
                free_step(LaneOperation::Subtract, kLaneType<R>, id_of(a), id_of(b), {}, mask, "vabsdif", site), 0, {},
                mask, mode, "vabsdif", site);
}

// exp(a - b), into float. Halves are taken from `part` of each lane.
template <ascsim::isa::AnyVector R, ascsim::isa::AnyVector From>
void vexpdif(R& dst, const From& a, const From& b, vector_bool mask, ascsim::tags::Part part = PART_EVEN, ASCSIM_SITE) {
  using namespace ascsim::isa;
  const auto widened = [&](ValueId value) {
    if (kLaneType<From> == DType::F32) return value;
    return record({.kind = RegisterKind::Convert,
                   .type = DType::F32,
                   .from = kLaneType<From>,
                   .part = part,
                   .is_free = true,
                   .a = value},
                  "vexpdif", site);
  };
  const ValueId left = widened(id_of(a)), right = widened(id_of(b));
  compute_lanes(LaneOperation::Exp, dst,
                free_step(LaneOperation::Subtract, DType::F32, left, right, {}, mask, "vexpdif", site), 0, {}, mask,
                MODE_ZEROING, "vexpdif", site);
}

template <ascsim::isa::AnyVector R>
void vmull(R& low, R& high, const ASCSIM_VECTOR& a, const ASCSIM_VECTOR& b, vector_bool mask, ASCSIM_SITE) {
  using namespace ascsim::isa;
  static_assert(OneOf<typename R::Lane, int32_t, uint32_t>, "vmull takes integers of 32 bits");
  const ValueId upper =
      free_step(LaneOperation::HighProduct, kLaneType<R>, id_of(a), id_of(b), {}, mask, "vmull", site);
  compute_lanes(LaneOperation::Multiply, low, id_of(a), id_of(b), {}, mask, MODE_ZEROING, "vmull", site);
  id_of(high) = upper;
}

#define ASCSIM_WITH_CARRY(name, subtracts)                                                                            \
  void name(vector_bool& carry, ASCSIM_VECTOR& dst, const ASCSIM_VECTOR& a, const ASCSIM_VECTOR& b, vector_bool mask, \
            ASCSIM_SITE) {                                                                                            \
    using namespace ascsim::isa;                                                                                      \
    add_with_carry(subtracts, carry, id_of(dst), id_of(a), id_of(b), 0, mask, #name, site);                           \
  }                                                                                                                   \
  void name##s(vector_bool& carry, ASCSIM_VECTOR& dst, const ASCSIM_VECTOR& a, const ASCSIM_VECTOR& b,                \
               vector_bool carry_in, vector_bool mask, ASCSIM_SITE) {                                                 \
    using namespace ascsim::isa;                                                                                      \
    add_with_carry(subtracts, carry, id_of(dst), id_of(a), id_of(b), carry_in.id, mask, #name "s", site);             \
  }
ASCSIM_WITH_CARRY(vaddc, 0)
ASCSIM_WITH_CARRY(vsubc, 1)
#undef ASCSIM_WITH_CARRY

// Narrow values sit inside the wide lanes; nothing is compacted.
template <ascsim::isa::AnyVector R, ascsim::isa::AnyVector From>
void vcvt(R& dst, const From& a, vector_bool mask, ascsim::isa::ConversionOption first = {},
          ascsim::isa::ConversionOption second = {}, ascsim::isa::ConversionOption third = {},
          ascsim::isa::ConversionOption fourth = {}, ASCSIM_SITE) {
  using namespace ascsim::isa;
  RegisterInstruction convert{
      .kind = RegisterKind::Convert, .type = kLaneType<R>, .from = kLaneType<From>, .a = id_of(a), .mask = mask.id};
  for (const ConversionOption& option : {first, second, third, fourth}) {
    convert.mode |= option.rounding;
    convert.part |= option.part;
    convert.saturates |= option.saturates;
    convert.merges |= option.merges;
  }
  convert.c = convert.merges ? id_of(dst) : 0;
  id_of(dst) = record(convert, "vcvt", site);
}
template <ascsim::isa::AnyVector R>
void vtrc(R& dst, const R& a, ascsim::tags::Round rounding, ASCSIM_UNDER_PREDICATE) {
  vcvt(dst, a, mask, rounding, mode, {}, {}, site);
}
template <ascsim::isa::AnyVector From>
void vmulscvt(ASCSIM_VECTOR& dst, const From& a, auto scalar, vector_bool mask, ascsim::tags::Part part = PART_EVEN,
              ASCSIM_SITE) {
  using namespace ascsim::isa;
  VectorOf<typename From::Lane> product;
  product.id = free_step(LaneOperation::Multiply, kLaneType<From>, id_of(a), 0, {lane_bits<From>(scalar), true}, mask,
                         "vmulscvt", site);
  vcvt(dst, product, mask, ROUND_A, part, {}, {}, site);
}

template <ascsim::isa::AnyVector R>
void vsel(R& dst, const ASCSIM_VECTOR& a, const ASCSIM_VECTOR& b, vector_bool mask, ASCSIM_SITE) {
  using namespace ascsim::isa;
  id_of(dst) = record(
      {.kind = RegisterKind::Select, .type = unsigned_of(kLaneBytes<R>), .a = id_of(a), .b = id_of(b), .mask = mask.id},
      "vsel", site);
}

template <ascsim::isa::AnyVector R, typename Number>
  requires(!ascsim::isa::AnyVector<Number>)
void vdup(R& dst, Number scalar, ASCSIM_UNDER_PREDICATE) {
  using namespace ascsim::isa;
  const bool merges = mode == MODE_MERGING;
  id_of(dst) = record({.kind = RegisterKind::Fill,
                       .type = unsigned_of(kLaneBytes<R>),
                       .merges = merges,
                       .has_scalar = true,
                       .c = merges ? id_of(dst) : 0,
                       .mask = mask.id,
                       .scalar = lane_bits<R>(scalar)},
                      mask.id == 0 ? "vbr" : "vdup", site);
}
void vbr(ASCSIM_VECTOR& dst, auto scalar, ASCSIM_SITE) { vdup(dst, scalar, {}, MODE_ZEROING, site); }
template <ascsim::isa::AnyVector R>
void vdup(R& dst, const ASCSIM_VECTOR& a, vector_bool mask, ascsim::tags::Position position,
          ascsim::tags::Merging mode = MODE_ZEROING, ASCSIM_SITE) {
  using namespace ascsim::isa;
  const bool merges = mode == MODE_MERGING;
  id_of(dst) = record({.kind = RegisterKind::Spread,
                       .type = unsigned_of(kLaneBytes<R>),
                       .merges = merges,
                       .count = static_cast<uint16_t>(position == POS_LOWEST ? 0 : kVectorBytes / kLaneBytes<R> - 1),
                       .a = id_of(a),
                       .c = merges ? id_of(dst) : 0,
                       .mask = mask.id},
                      "vdup", site);
}
template <ascsim::isa::AnyVector R>
void vci(R& dst, auto first, ascsim::tags::Order order = INC_ORDER, ASCSIM_SITE) {
  using namespace ascsim::isa;
  id_of(dst) = record({.kind = RegisterKind::Sequence,
                       .type = kLaneType<R>,
                       .step = order == INC_ORDER ? 1 : -1,
                       .scalar = lane_bits<R>(first)},
                      "vci", site);
}

template <ascsim::isa::AnyVector R>
void vintlv(R& low, ASCSIM_VECTOR& high, const ASCSIM_VECTOR& a, const ASCSIM_VECTOR& b, ASCSIM_SITE) {
  using namespace ascsim::isa;
  shuffle_pair(RegisterKind::Zip, kLaneBytes<R>, id_of(low), id_of(high), id_of(a), id_of(b), "vintlv", site);
}
template <ascsim::isa::AnyVector R>
void vdintlv(R& even, ASCSIM_VECTOR& odd, const ASCSIM_VECTOR& a, const ASCSIM_VECTOR& b, ASCSIM_SITE) {
  using namespace ascsim::isa;
  shuffle_pair(RegisterKind::Unzip, kLaneBytes<R>, id_of(even), id_of(odd), id_of(a), id_of(b), "vdintlv", site);
}
template <ascsim::isa::AnyVector From>
void vpack(ASCSIM_VECTOR& dst, const From& a, ascsim::tags::Half side, ascsim::tags::Merging /*mode*/ = MODE_ZEROING,
           ASCSIM_SITE) {
  using namespace ascsim::isa;
  id_of(dst) = pack_lanes(kLaneBytes<From> / 2, id_of(a), side, "vpack", site);
}
template <ascsim::isa::AnyVector From>
void vunpack(ASCSIM_VECTOR& dst, const From& a, ascsim::tags::Half side, ASCSIM_SITE) {
  using namespace ascsim::isa;
  const ValueId signs = !std::is_signed_v<typename From::Lane>
                            ? 0
                            : free_step(LaneOperation::ShiftRight, kLaneType<From>, id_of(a), 0,
                                        {8 * kLaneBytes<From> - 1, true}, {}, "vunpack", site);
  id_of(dst) = shuffle(RegisterKind::Zip, kLaneBytes<From>, side, id_of(a), signs, false, "vunpack", site);
}
template <ascsim::isa::AnyVector R>
void vselr(R& dst, const ASCSIM_VECTOR& a, const ASCSIM_VECTOR& indices, ASCSIM_SITE) {
  using namespace ascsim::isa;
  id_of(dst) =
      record({.kind = RegisterKind::Lookup, .type = unsigned_of(kLaneBytes<R>), .a = id_of(a), .b = id_of(indices)},
             "vselr", site);
}
template <ascsim::isa::AnyVector R>
void vsqz(R& dst, const ASCSIM_VECTOR& a, vector_bool mask, ascsim::tags::Keeping /*keeps_count*/ = MODE_NO_STORED,
          ASCSIM_SITE) {
  using namespace ascsim::isa;
  id_of(dst) =
      record({.kind = RegisterKind::Squeeze, .type = unsigned_of(kLaneBytes<R>), .a = id_of(a), .mask = mask.id},
             "vsqz", site);
}
template <ascsim::isa::AnyVector R>
void vusqz(R& dst, vector_bool mask, ASCSIM_SITE) {
  using namespace ascsim::isa;
  id_of(dst) =
      record({.kind = RegisterKind::CountBefore, .type = unsigned_of(kLaneBytes<R>), .mask = mask.id}, "vusqz", site);
}

#define ASCSIM_HISTOGRAM(name, is_cumulative)                                                             \
  void name(ASCSIM_VECTOR& counts, const ASCSIM_VECTOR& bytes, vector_bool mask, ascsim::tags::Bins bins, \
            ASCSIM_SITE) {                                                                                \
    using namespace ascsim::isa;                                                                          \
    id_of(counts) = record({.kind = RegisterKind::Histogram,                                              \
                            .type = DType::U16,                                                           \
                            .mode = (is_cumulative),                                                      \
                            .part = bins,                                                                 \
                            .a = id_of(bytes),                                                            \
                            .c = id_of(counts),                                                           \
                            .mask = mask.id},                                                             \
                           #name, site);                                                                  \
  }
ASCSIM_HISTOGRAM(dhistv2, 0)
ASCSIM_HISTOGRAM(chistv2, 1)
#undef ASCSIM_HISTOGRAM
