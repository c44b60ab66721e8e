// The arith dialect, on scalars.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "isa/text/operations/operations.hpp"
#include "isa/text/scalars.hpp"

namespace ascsim::isa::text {
namespace {

// Wide enough that no operation on 64 bits overflows it, a product of unsigned operands aside.
__extension__ using Wide = __int128;

enum class Sign : uint8_t { Signed, Unsigned };
enum class Hazard : uint8_t { None, Division, Shift };

struct IntegerOperation {
  std::string_view name;
  Wide (*apply)(Wide, Wide);
  Sign sign = Sign::Signed;
  Hazard hazard = Hazard::None;
};

Wide quotient(Wide a, Wide b) { return a / b; }
Wide modulus(Wide a, Wide b) { return a % b; }
Wide floor_quotient(Wide a, Wide b) { return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0); }
Wide ceiling_quotient(Wide a, Wide b) { return -floor_quotient(-a, b); }
Wide least(Wide a, Wide b) { return std::min(a, b); }
Wide most(Wide a, Wide b) { return std::max(a, b); }
Wide shift_right(Wide a, Wide b) { return a >> b; }

constexpr IntegerOperation kIntegerOperations[] = {
    {"arith.addi", [](Wide a, Wide b) { return a + b; }},
    {"arith.subi", [](Wide a, Wide b) { return a - b; }},
    {"arith.muli", [](Wide a, Wide b) { return a * b; }},
    {"arith.andi", [](Wide a, Wide b) { return a & b; }},
    {"arith.ori", [](Wide a, Wide b) { return a | b; }},
    {"arith.xori", [](Wide a, Wide b) { return a ^ b; }},
    {"arith.minsi", least},
    {"arith.maxsi", most},
    {"arith.minui", least, Sign::Unsigned},
    {"arith.maxui", most, Sign::Unsigned},
    {"arith.divsi", quotient, Sign::Signed, Hazard::Division},
    {"arith.divui", quotient, Sign::Unsigned, Hazard::Division},
    {"arith.remsi", modulus, Sign::Signed, Hazard::Division},
    {"arith.remui", modulus, Sign::Unsigned, Hazard::Division},
    {"arith.floordivsi", floor_quotient, Sign::Signed, Hazard::Division},
    {"arith.ceildivsi", ceiling_quotient, Sign::Signed, Hazard::Division},
    {"arith.ceildivui", ceiling_quotient, Sign::Unsigned, Hazard::Division},
    {"arith.shli", [](Wide a, Wide b) { return a << b; }, Sign::Signed, Hazard::Shift},
    {"arith.shrsi", shift_right, Sign::Signed, Hazard::Shift},
    {"arith.shrui", shift_right, Sign::Unsigned, Hazard::Shift},
};

struct RealOperation {
  std::string_view name;
  double (*apply)(double, double);
};

constexpr RealOperation kRealOperations[] = {
    {"arith.addf", [](double a, double b) { return a + b; }},
    {"arith.subf", [](double a, double b) { return a - b; }},
    {"arith.mulf", [](double a, double b) { return a * b; }},
    {"arith.divf", [](double a, double b) { return a / b; }},
    {"arith.remf", [](double a, double b) { return std::fmod(a, b); }},
    {"arith.maxnumf", [](double a, double b) { return std::fmax(a, b); }},
    {"arith.minnumf", [](double a, double b) { return std::fmin(a, b); }},
    {"arith.maximumf", [](double a, double b) { return std::isunordered(a, b) ? a + b : std::fmax(a, b); }},
    {"arith.minimumf", [](double a, double b) { return std::isunordered(a, b) ? a + b : std::fmin(a, b); }},
};

enum class Width : uint8_t { Any, Wider, Narrower };

struct Cast {
  std::string_view name;
  bool from_real;
  bool to_real;
  Sign sign = Sign::Signed;
  Width width = Width::Any;
};

constexpr Cast kCasts[] = {
    {"arith.index_cast", false, false},
    {"arith.index_castui", false, false, Sign::Unsigned},
    {"builtin.unrealized_conversion_cast", false, false},
    {"arith.extsi", false, false, Sign::Signed, Width::Wider},
    {"arith.extui", false, false, Sign::Unsigned, Width::Wider},
    {"arith.trunci", false, false, Sign::Signed, Width::Narrower},
    {"arith.sitofp", false, true},
    {"arith.uitofp", false, true, Sign::Unsigned},
    {"arith.fptosi", true, false},
    {"arith.fptoui", true, false, Sign::Unsigned},
    {"arith.extf", true, true, Sign::Signed, Width::Wider},
    {"arith.truncf", true, true, Sign::Signed, Width::Narrower},
};

// The outcomes for which a predicate holds.
enum Outcome : uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

struct Predicate {
  std::string_view name;
  int outcomes;
};

constexpr Predicate kRelations[] = {{"eq", kEqual},         {"ne", kLess | kGreater}, {"lt", kLess},
                                    {"le", kLess | kEqual}, {"gt", kGreater},         {"ge", kGreater | kEqual}};

template <typename Row, size_t Count>
const Row* row_named(const Row (&table)[Count], std::string_view name) {
  const Row* found = std::ranges::find(table, name, &Row::name);
  return found == std::end(table) ? nullptr : found;
}

Wide widen(int64_t value, NumberFormat format, Sign sign) {
  return sign == Sign::Signed ? Wide{format.as_signed(value)} : Wide{format.as_unsigned(value)};
}

Use number(Parser& parser, bool is_real) {
  if (!is_real) return parser.integer_operand();
  Use use = parser.operand();
  if (use.type.is_real()) return use;
  throw TextError(use.position, fmt::format("%{} is {}, but {} needs f32, f16 or bf16", use.name, spell(use.type),
                                            parser.operation()));
}

// The flags only allow a compiler to assume more.
void confirm_operand_type(Parser& parser, const Use& use) {
  if (parser.accept_word("overflow") || parser.accept_word("fastmath")) parser.skip_brackets();
  parser.skip_attributes_to(":");
  parser.confirm_type(use);
}

struct Pair {
  Slot left;
  Slot right;
  Type type;
};

Pair read_pair(Parser& parser, bool is_real) {
  const Use left = number(parser, is_real);
  parser.expect(",");
  const Use right = parser.operand();
  require_type(right, left.type);
  confirm_operand_type(parser, left);
  return {left.slot, right.slot, left.type};
}

void read_constant(Parser& parser) {
  parser.dictionary();
  const Position start = parser.position();
  if (parser.accept_word("dense")) {
    parser.skip_brackets();
    parser.expect(":");
    // No operation reads a vector: pto.tmrgsort only names one for its counts.
    parser.result(parser.type_of_kind(Type::Kind::Vector));
    return parser.emit([](Machine&) {});
  }
  const bool is_truth = parser.next_word() == "true" || parser.next_word() == "false";
  const std::string_view text = is_truth ? parser.word("") : parser.number();
  if (!is_truth && !parser.at(":")) parser.fail_expecting("':' and the constant's type");
  const Type type = parser.accept(":") ? parser.type() : Type{Type::Kind::Bool, DType::U8};
  const std::optional<Value> value = type.is_scalar() ? parse_scalar(text, NumberFormat::of(type)) : std::nullopt;
  if (!value) throw TextError(start, fmt::format("this is no value of the type {}", spell(type)));
  const Slot result = parser.result(type, type.is_integer() ? std::optional(value->integer) : std::nullopt);
  parser.emit([result, integer = value->integer, real = value->real](Machine& machine) {
    machine[result].integer = integer;
    machine[result].real = real;
  });
}

void read_integer_operation(Parser& parser) {
  const IntegerOperation* operation = row_named(kIntegerOperations, parser.operation());
  const Pair pair = read_pair(parser, false);
  parser.emit([operation, left = pair.left, right = pair.right, format = NumberFormat::of(pair.type),
               result = parser.result(pair.type)](Machine& machine) {
    const Wide a = widen(machine.integer(left), format, operation->sign);
    const Wide b = widen(machine.integer(right), format, operation->sign);
    if (operation->hazard == Hazard::Division && b == 0)
      machine.fail(fmt::format("{} divides by zero", operation->name));
    if (operation->hazard == Hazard::Shift && (b < 0 || b >= format.bits)) {
      machine.fail(fmt::format("{} shifts by {}, but its type has {} bits", operation->name, machine.integer(right),
                               format.bits));
    }
    machine[result].integer = format.wrap(static_cast<uint64_t>(operation->apply(a, b)));
  });
}

void read_real_operation(Parser& parser) {
  const auto apply = row_named(kRealOperations, parser.operation())->apply;
  const Pair pair = read_pair(parser, true);
  parser.emit([apply, left = pair.left, right = pair.right, format = NumberFormat::of(pair.type),
               result = parser.result(pair.type)](Machine& machine) {
    machine[result].real = format.round(apply(machine[left].real, machine[right].real));
  });
}

void read_negation(Parser& parser) {
  const Use value = number(parser, true);
  confirm_operand_type(parser, value);
  parser.emit([from = value.slot, result = parser.result(value.type)](Machine& machine) {
    machine[result].real = -machine[from].real;
  });
}

std::optional<int> outcomes_of(std::string_view predicate, bool is_real) {
  constexpr int kOrdered = kLess | kEqual | kGreater;
  constexpr Predicate kSpecial[] = {
      {"false", 0}, {"ord", kOrdered}, {"uno", kUnordered}, {"true", kOrdered | kUnordered}};
  if (const Predicate* special = row_named(kSpecial, predicate); is_real && special != nullptr)
    return special->outcomes;
  const bool is_bare = !is_real && (predicate == "eq" || predicate == "ne");
  const bool has_prefix = predicate.starts_with('u') || predicate.starts_with(is_real ? 'o' : 's');
  const Predicate* relation =
      is_bare || has_prefix ? row_named(kRelations, predicate.substr(is_bare ? 0 : 1)) : nullptr;
  if (relation == nullptr) return std::nullopt;
  return relation->outcomes | (is_real && predicate.starts_with('u') ? kUnordered : 0);
}

template <typename Number>
int outcome_of(Number a, Number b) {
  return a < b ? kLess : a == b ? kEqual : a > b ? kGreater : kUnordered;
}

void read_comparison(Parser& parser) {
  const bool is_real = parser.operation() == "arith.cmpf";
  const std::optional<int> outcomes = outcomes_of(parser.next_word(), is_real);
  if (!outcomes) parser.fail_expecting(is_real ? "a predicate, such as oeq or olt" : "a predicate, such as eq or slt");
  const Sign sign = parser.word("").starts_with('u') ? Sign::Unsigned : Sign::Signed;
  parser.expect(",");
  const Pair pair = read_pair(parser, is_real);
  parser.emit([outcomes = *outcomes, sign, left = pair.left, right = pair.right, format = NumberFormat::of(pair.type),
               result = parser.result({Type::Kind::Bool, DType::U8})](Machine& machine) {
    const int outcome = format.is_real() ? outcome_of(machine[left].real, machine[right].real)
                                         : outcome_of(widen(machine.integer(left), format, sign),
                                                      widen(machine.integer(right), format, sign));
    machine[result].integer = (outcome & outcomes) != 0 ? 1 : 0;
  });
}

void read_selection(Parser& parser) {
  const Use condition = parser.operand(Type::Kind::Bool);
  parser.expect(",");
  const Use first = parser.operand();
  parser.expect(",");
  const Use second = parser.operand();
  require_type(second, first.type);
  confirm_operand_type(parser, first);
  parser.emit([condition = condition.slot, first = first.slot, second = second.slot,
               result = parser.result(first.type)](Machine& machine) {
    machine.copy(result, machine.integer(condition) != 0 ? first : second);
  });
}

Type read_cast_target(Parser& parser, const Use& value) {
  confirm_operand_type(parser, value);
  parser.expect_word("to");
  return parser.type();
}

// A real that the integer cannot hold gives the nearest that it can.
Wide saturate(double value, NumberFormat format, Sign sign) {
  const Wide highest = format.as_unsigned(-1) >> (sign == Sign::Signed ? 1 : 0);
  const Wide lowest = sign == Sign::Signed ? -highest - 1 : 0;
  return std::isnan(value) ? 0 : std::clamp(static_cast<Wide>(std::clamp(value, -0x1p65, 0x1p65)), lowest, highest);
}

void read_cast(Parser& parser) {
  const Cast* cast = row_named(kCasts, parser.operation());
  const Use value = number(parser, cast->from_real);
  const Type target = read_cast_target(parser, value);
  const NumberFormat from = NumberFormat::of(value.type), to = NumberFormat::of(target);
  const bool has_width =
      cast->width == Width::Any || (cast->width == Width::Wider ? to.bits > from.bits : to.bits < from.bits);
  if (!(cast->to_real ? target.is_real() : target.is_integer()) || !has_width) {
    parser.reject(fmt::format("cannot turn {} into {}", spell(value.type), spell(target)));
  }
  parser.emit([cast, from, to, source = value.slot, result = parser.result(target)](Machine& machine) {
    const double real = machine[source].real;
    const Wide whole =
        cast->from_real ? saturate(real, to, cast->sign) : widen(machine.integer(source), from, cast->sign);
    if (cast->to_real) {
      machine[result].real = to.round(cast->from_real ? real : static_cast<double>(whole));
    } else {
      machine[result].integer = to.wrap(static_cast<uint64_t>(whole));
    }
  });
}

void read_bitcast(Parser& parser) {
  const Use value = parser.operand(Type::Kind::Number);
  const Type target = read_cast_target(parser, value);
  const NumberFormat from = NumberFormat::of(value.type), to = NumberFormat::of(target);
  if (target.kind != Type::Kind::Number || from.bits != to.bits) parser.reject("needs two number types of one width");
  parser.emit([from, to, source = value.slot, result = parser.result(target)](Machine& machine) {
    machine[result] = to.from_bits(from.to_bits(machine[source]));
  });
}

}  // namespace

void add_arithmetic(Readers& readers) {
  for (const IntegerOperation& operation : kIntegerOperations) readers[operation.name] = read_integer_operation;
  for (const RealOperation& operation : kRealOperations) readers[operation.name] = read_real_operation;
  for (const Cast& cast : kCasts) readers[cast.name] = read_cast;
  readers.insert({{"arith.constant", read_constant},
                  {"arith.negf", read_negation},
                  {"arith.cmpi", read_comparison},
                  {"arith.cmpf", read_comparison},
                  {"arith.select", read_selection},
                  {"arith.bitcast", read_bitcast}});
}

}  // namespace ascsim::isa::text
