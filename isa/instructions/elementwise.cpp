// The elementwise instructions: each is a lowering and a formula.
#include "pto/instructions/elementwise.hpp"

#include <algorithm>

#include "isa/instructions/elementwise_lowering.hpp"
#include "isa/machine/values/arithmetic.hpp"
#include "isa/machine/values/rounding.hpp"

namespace ascsim::isa {
namespace {

Plan plan_with(lower::Rule* rule, Arithmetic operation, const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &a = instruction.tiles[1], &b = instruction.tiles[2];
  const Rectangle part = valid_part(dst);
  Plan plan = lowered_plan(architecture, rule(instruction, part, architecture),
                           {region_of(dst, reads_destination(operation) ? Access::Update : Access::Write, part),
                            checked_region(a, Access::Read, part, "source region")});
  if (b.rows != 0) plan.footprint.push_back(checked_region(b, Access::Read, part, "source region"));
  plan.discards_values = operation == Arithmetic::Multiply && b.rows == 0 && instruction.scalar_bits == 0;
  return plan;
}

// Only the ...RELUCONV instructions leave an integer type narrower than their source's, and they clamp.
template <typename Lane>
void store_row(DType from, DType to, std::span<Lane> lanes, std::byte* row) {
  if (to == from || is_real(to)) return write_lanes(to, lanes, row);
  if (is_real(from)) round_lanes(from, lanes);
  convert_elements({is_real(from) ? DType::F32 : DType::I64, to}, std::as_bytes(lanes).data(), row, std::ssize(lanes));
}

void compute(Arithmetic operation, const Instruction& instruction, uint64_t scalar_bits, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &a = instruction.tiles[1], &b = instruction.tiles[2];
  const auto settings = instruction.settings.as<ElementwiseSettings>();
  const bool as_bits = is_bitwise(operation) && is_real(a.type);
  const DType type = !as_bits ? a.type : a.type == DType::F32 ? DType::U32 : DType::U16;
  // Judging by the results that PTO's tests expect, A2/A3 rounds every product, and A5 that of two half tiles.
  const bool fused = memory.architecture == Architecture::A5 && (dst.type == DType::F32 || b.rows == 0);
  const Formula formula{operation, reads_destination(operation) ? dst.type : type, memory.architecture,
                        settings.precise, fused};
  with_lane_type(type, [&]<typename Lane>(Lane) {
    const Lane scalar = read_lane<Lane>(type, &scalar_bits);
    auto left = make_lanes<Lane>(dst.valid_cols), right = make_lanes<Lane>(dst.valid_cols, scalar);
    auto before = make_lanes<Lane>(reads_destination(operation) ? dst.valid_cols : 0);
    for (int64_t row = 0; row < dst.valid_rows; ++row) {
      if (settings.scalar_first) std::ranges::fill(left, scalar);
      read_lanes(type, element(memory, a, row, 0), settings.scalar_first ? right : left);
      if (b.rows != 0) read_lanes(type, element(memory, b, row, 0), right);
      if (!before.empty()) read_lanes(dst.type, element(memory, dst, row, 0), before);
      evaluate(formula, left, right.data(), before.data());
      store_row<Lane>(type, as_bits ? type : dst.type, left, element(memory, dst, row, 0));
    }
  });
}

template <lower::Rule* Rule, Arithmetic Operation>
Plan plan_elementwise(const Instruction& instruction, Architecture architecture) {
  return plan_with(Rule, Operation, instruction, architecture);
}

template <lower::Rule* Rule, Arithmetic Operation>
void execute_elementwise(const Instruction& instruction, const CoreMemory& memory) {
  compute(Operation, instruction, instruction.scalar_bits, memory);
  if (instruction.tiles[3].rows == 0) return;
  const Rectangle part = valid_part(instruction.tiles[0]);
  spoil_scratch(Rule(instruction, part, memory.architecture), region_of(instruction.tiles[0], Access::Write, part),
                memory);
}

void divide_by_scalar(const Instruction& instruction, const CoreMemory& memory) {
  if (!lower::divides_by_multiplying(instruction, memory.architecture)) {
    return compute(Arithmetic::Divide, instruction, instruction.scalar_bits, memory);
  }
  const DType type = instruction.tiles[0].type;
  const float reciprocal = 1 / read_lane<float>(type, &instruction.scalar_bits);
  uint64_t bits = 0;
  write_lanes(type, std::span(&reciprocal, 1), reinterpret_cast<std::byte*>(&bits));
  compute(Arithmetic::Multiply, instruction, bits, memory);
}

template <lower::Rule* Rule, Arithmetic Operation>
Definition define(std::string_view name) {
  return {name, plan_elementwise<Rule, Operation>, execute_elementwise<Rule, Operation>};
}

constexpr lower::Rule* kBinary = lower::single<VectorClass::Binary>;
constexpr lower::Rule* kUnary = lower::single<VectorClass::Unary>;
constexpr lower::Rule* kFunction = lower::single<VectorClass::Exp>;
constexpr lower::Rule* kFused = lower::single<VectorClass::MultiplyAdd>;

using enum Arithmetic;

}  // namespace

namespace ops {
const Definition tmul = define<kBinary, Multiply>("TMUL");
const Definition tdiv = define<lower::single<VectorClass::Divide>, Divide>("TDIV");
const Definition tmax = define<kBinary, Max>("TMAX");
const Definition tmin = define<kBinary, Min>("TMIN");
const Definition tand = define<kBinary, And>("TAND");
const Definition tor = define<kBinary, Or>("TOR");
const Definition txor = define<lower::exclusive_or, Xor>("TXOR");
const Definition tshl = define<lower::shift_by_tile, ShiftLeft>("TSHL");
const Definition tshr = define<lower::shift_by_tile, ShiftRight>("TSHR");
const Definition tprelu = define<lower::prelu, LeakyRelu>("TPRELU");
const Definition trem = define<lower::remainder, Remainder>("TREM");
const Definition tfmod = define<lower::fmod, Fmod>("TFMOD");
const Definition tpow = define<lower::power, Power>("TPOW");

const Definition tadds = define<kUnary, Add>("TADDS");
const Definition tsubs = define<kUnary, Subtract>("TSUBS");
const Definition tmuls = define<kUnary, Multiply>("TMULS");
const Definition tdivs{"TDIVS", plan_elementwise<lower::divide_scalar, Divide>, divide_by_scalar};
const Definition tmaxs = define<kUnary, Max>("TMAXS");
const Definition tmins = define<kUnary, Min>("TMINS");
const Definition tands = define<lower::mask_with_scalar, And>("TANDS");
const Definition tors = define<lower::mask_with_scalar, Or>("TORS");
const Definition txors = define<lower::exclusive_or, Xor>("TXORS");
const Definition tshls = define<kUnary, ShiftLeft>("TSHLS");
const Definition tshrs = define<kUnary, ShiftRight>("TSHRS");
const Definition tlrelu = define<kUnary, LeakyRelu>("TLRELU");
const Definition trems = define<lower::remainder, Remainder>("TREMS");
const Definition tfmods = define<lower::fmod, Fmod>("TFMODS");
const Definition tpows = define<lower::power, Power>("TPOWS");

const Definition tabs = define<kUnary, Abs>("TABS");
const Definition trelu = define<kUnary, Relu>("TRELU");
const Definition tneg = define<kUnary, Negate>("TNEG");
const Definition tnot = define<kUnary, Not>("TNOT");
const Definition texp = define<kFunction, Exp>("TEXP");
const Definition tlog = define<kFunction, Log>("TLOG");
const Definition tsqrt = define<kFunction, Sqrt>("TSQRT");
const Definition trsqrt = define<lower::rsqrt, Rsqrt>("TRSQRT");
const Definition trecip = define<lower::divide_scalar, Divide>("TRECIP");

const Definition taxpy = define<kFused, AddProduct>("TAXPY");
const Definition tmuladddst = define<kFused, AddProduct>("TMULADDDST");
const Definition tfusedmuladd = define<kFused, ScaleAndAdd>("TFUSEDMULADD");
const Definition tfusedmuladdrelu = define<lower::multiply_add_relu, ScaleAndAddRelu>("TFUSEDMULADDRELU");
const Definition tsubrelu = define<lower::subtract_relu, SubtractRelu>("TSUBRELU");
const Definition taddreluconv = define<lower::relu_convert, AddRelu>("TADDRELUCONV");
const Definition tsubreluconv = define<lower::relu_convert, SubtractRelu>("TSUBRELUCONV");
}  // namespace ops

}  // namespace ascsim::isa
