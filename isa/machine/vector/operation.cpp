// Arithmetic, conversions, copies and fills, lane by lane.
#include <fmt/format.h>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/definition.hpp"
#include "isa/machine/values/arithmetic.hpp"
#include "isa/machine/values/rounding.hpp"
#include "isa/machine/vector/instructions.hpp"

namespace ascsim::isa {
namespace {

using enum VectorOpcode;

struct Traits {
  std::string_view name;
  std::string_view name_with_scalar;
  VectorClass rate;
  Arithmetic arithmetic;
};

constexpr Traits kTraits[] = {
    {"vadd", "vadds", VectorClass::Binary, Arithmetic::Add},
    {"vsub", "", VectorClass::Binary, Arithmetic::Subtract},
    {"vmul", "vmuls", VectorClass::Binary, Arithmetic::Multiply},
    {"vdiv", "", VectorClass::Divide, Arithmetic::Divide},
    {"vmax", "vmaxs", VectorClass::Binary, Arithmetic::Max},
    {"vmin", "vmins", VectorClass::Binary, Arithmetic::Min},
    {"vand", "", VectorClass::Binary, Arithmetic::And},
    {"vor", "", VectorClass::Binary, Arithmetic::Or},
    {"vaddrelu", "", VectorClass::Binary, Arithmetic::AddRelu},
    {"vsubrelu", "", VectorClass::Binary, Arithmetic::SubtractRelu},
    {"", "vshl", VectorClass::Unary, Arithmetic::ShiftLeft},
    {"", "vshr", VectorClass::Unary, Arithmetic::ShiftRight},
    {"", "vshr", VectorClass::Unary, Arithmetic::RoundingShiftRight},
    {"", "vlrelu", VectorClass::Unary, Arithmetic::LeakyRelu},
    {"vmla", "vaxpy", VectorClass::MultiplyAdd, Arithmetic::AddProduct},
    {"vmadd", "", VectorClass::MultiplyAdd, Arithmetic::ScaleAndAdd},
    {"vmaddrelu", "", VectorClass::MultiplyAdd, Arithmetic::ScaleAndAddRelu},
    {"vabs", "", VectorClass::Unary, Arithmetic::Abs},
    {"vrelu", "", VectorClass::Unary, Arithmetic::Relu},
    {"vnot", "", VectorClass::Unary, Arithmetic::Not},
    {"vexp", "", VectorClass::Exp, Arithmetic::Exp},
    {"vln", "", VectorClass::Exp, Arithmetic::Log},
    {"vsqrt", "", VectorClass::Exp, Arithmetic::Sqrt},
    {"vrsqrt", "", VectorClass::Unary, Arithmetic::Rsqrt},
    {"vrec", "", VectorClass::Unary, Arithmetic::Reciprocal},
    {"vcopy", "", VectorClass::Copy, {}},
    {"vconv", "", VectorClass::Convert, {}},
    {"", "vector_dup", VectorClass::Copy, {}},
};
static_assert(std::size(kTraits) == index_of(Duplicate) + 1);

const Traits& traits_of(const VectorOperation& operation) { return kTraits[index_of(operation.opcode)]; }
bool reads_a(const VectorOperation& operation) { return operation.opcode != Duplicate; }
bool reads_b(const VectorOperation& operation) { return operation.opcode < Abs && !operation.scalar.is_present; }
bool reads_dst(const VectorOperation& operation) { return reads_destination(traits_of(operation).arithmetic); }

bool converts(const VectorOperation& operation) {
  return operation.opcode == Convert || (operation.type != operation.result_type && !reads_dst(operation));
}

std::string_view name_of(const VectorOperation& operation) {
  const Traits& traits = traits_of(operation);
  if (!converts(operation)) return operation.scalar.is_present ? traits.name_with_scalar : traits.name;
  constexpr std::array<std::string_view, 12> kTypes = {"s8",  "u8",  "s16", "u16",  "s32", "u32",
                                                       "s64", "u64", "f16", "bf16", "f32", "s4"};
  constexpr std::array<std::string_view, 7> kRoundings = {"", "r", "a", "f", "c", "z", "o"};
  return lasting(fmt::format("{}{}_{}2{}{}", traits.name, operation.opcode == Convert ? "" : "conv",
                             kTypes.at(index_of(operation.type)), kTypes.at(index_of(operation.result_type)),
                             kRoundings[index_of(operation.rounding)]));
}

VectorClass rate_of(const VectorOperation& operation) {
  const VectorClass rate = traits_of(operation).rate;
  const bool narrows =
      operation.opcode == Convert && operation.type == DType::F32 && operation.result_type == DType::F16;
  if (converts(operation)) return narrows ? VectorClass::Narrow : VectorClass::Convert;
  if (!operation.scalar.is_present) return rate;
  // A scalar in place of a source makes one operand fewer.
  return rate == VectorClass::Binary        ? VectorClass::Unary
         : rate == VectorClass::MultiplyAdd ? VectorClass::Binary
                                            : rate;
}

template <typename Operator>
void bytewise(const uint8_t* a, const uint8_t* b, std::span<uint8_t> to) {
  std::transform(a, a + to.size(), b, to.begin(), Operator());
}

// The instruction with all that it takes from the core's registers.
class Lanewise {
 public:
  Lanewise(Lowering& out, const VectorOperation& operation)
      : operation_(operation),
        widest_(size_of(operation.type) > size_of(operation.result_type) ? operation.type : operation.result_type),
        sweep_(Sweep::masked(out, operation.repeats, lanes_per_repeat(widest_))),
        conversion_{operation.type, operation.result_type, operation.rounding, out[control::kWrapsIntegers] == 0,
                    out[control::kKeepsInfinities] == 0},
        architecture_(out.architecture()) {
    // Three operands share the bits that two have otherwise.
    const auto stream = [&](const VectorOperand& operand, DType type) {
      return Stream(sweep_,
                    reads_b(operation) ? within_fields(out, operand, 8, 8) : within_fields(out, operand, 16, 12), type);
    };
    dst_ = stream(operation.dst, operation.result_type);
    if (reads_a(operation)) a_ = stream(operation.a, operation.type);
    if (reads_b(operation)) b_ = stream(operation.b, operation.type);
    // A sum may go on where an earlier repeat left it.
    one_by_one_ =
        reads_dst(operation) && operation.dst.repeat_stride <= (kBlocksPerRepeat - 1) * operation.dst.block_stride;
    if (reads_a(operation) && dst_.disturbs(a_, sweep_, out)) one_by_one_ = true;
    if (reads_b(operation) && dst_.disturbs(b_, sweep_, out)) one_by_one_ = true;
  }

  Plan plan() const {
    Plan plan{Pipe::Vector};
    VectorStep step = sweep_.step(rate_of(operation_), widest_);
    const auto add = [&](const Stream& stream, Access access) {
      stream.add_to(plan.footprint, sweep_, access);
      // Conversions and the slower functions leave the banks time to catch up.
      if (converts(operation_) || step.operation == VectorClass::Exp) return;
      step.streams.insert(step.streams.end(), access == Access::Update ? 2 : 1, stream.banks());
    };
    add(dst_, reads_dst(operation_) ? Access::Update : Access::Write);
    if (reads_a(operation_)) add(a_, Access::Read);
    if (reads_b(operation_)) add(b_, Access::Read);
    plan.work = VectorWork{{step}};
    plan.discards_values = operation_.opcode == Multiply && operation_.scalar.is_present && operation_.scalar.bits == 0;
    return plan;
  }

  void operator()(const CoreMemory& memory) const {
    for_each_batch(sweep_, one_by_one_, [&](const Batch& batch) {
      alignas(64) Stream::Buffer packed;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first
      // A conversion may write a lane before it has read another from the same bytes.
      std::byte* in_place = one_by_one_ ? nullptr : dst_.in_place(memory, batch);
      compute(memory, batch, in_place != nullptr ? in_place : packed.data());
      if (in_place == nullptr) dst_.write(memory, batch, packed.data());
    });
  }

 private:
  void compute(const CoreMemory& memory, const Batch& batch, std::byte* result) const {
    const DType type = operation_.type;
    alignas(64) Stream::Buffer buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first
    switch (operation_.opcode) {
      case Duplicate: return fill_elements(type, operation_.scalar.bits, result, batch.lanes());
      case Copy: return copy_bytes(a_.read(memory, batch, buffer), result, batch.lanes() * size_of(type));
      case Convert: return convert_elements(conversion_, a_.read(memory, batch, buffer), result, batch.lanes());
      default: break;
    }
    if (reads_b(operation_) && (operation_.opcode == And || operation_.opcode == Or)) {
      return combine<uint8_t>(memory, batch, buffer, result,
                              operation_.opcode == And ? bytewise<std::bit_and<>> : bytewise<std::bit_or<>>);
    }
    if (type == DType::F32 && !converts(operation_) && operation_.opcode <= Min && reads_b(operation_)) {
      return combine<float>(memory, batch, buffer, result, [&](const float* a, const float* b, std::span<float> to) {
        apply(static_cast<Binary>(traits_of(operation_).arithmetic), a, b, to);
      });
    }
    with_lane_type(type, [&]<typename Lane>(Lane) { calculate<Lane>(memory, batch, buffer, result); });
  }

  // For elements that are computed as they are stored.
  template <typename T, typename Apply>
  void combine(const CoreMemory& memory, const Batch& batch, Stream::Buffer& buffer, std::byte* result,
               Apply apply_to_all) const {
    alignas(64) Stream::Buffer second;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first
    const size_t count = static_cast<size_t>(batch.lanes() * size_of(operation_.type)) / sizeof(T);
    apply_to_all(reinterpret_cast<const T*>(a_.read(memory, batch, buffer)),
                 reinterpret_cast<const T*>(b_.read(memory, batch, second)),
                 std::span(reinterpret_cast<T*>(result), count));
  }

  template <typename Lane>
  void calculate(const CoreMemory& memory, const Batch& batch, Stream::Buffer& buffer, std::byte* result) const {
    const DType from = operation_.type, to = operation_.result_type;
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): they are written first
    alignas(64) std::array<std::array<Lane, Batch::kMostLanes>, 3> lanes;
    const auto count = static_cast<size_t>(batch.lanes());
    const std::span<Lane> a(lanes[0].data(), count), b(lanes[1].data(), count), before(lanes[2].data(), count);
    read_lanes(from, a_.read(memory, batch, buffer), a);
    if (reads_b(operation_)) read_lanes(from, b_.read(memory, batch, buffer), b);
    if (operation_.scalar.is_present) std::ranges::fill(b, read_lane<Lane>(from, &operation_.scalar.bits));
    if (reads_dst(operation_)) read_lanes(to, dst_.read(memory, batch, buffer), before);
    // Judging by the results that PTO's tests expect, a product is rounded before it is added.
    evaluate({traits_of(operation_).arithmetic, reads_dst(operation_) ? to : from, architecture_}, a, b.data(),
             before.data());
    if (to == from || is_real(to)) return write_lanes(to, a, result);
    if (is_real(from)) round_lanes(from, a);
    convert_elements({is_real(from) ? DType::F32 : DType::I64, to}, std::as_bytes(a).data(), result, batch.lanes());
  }

  VectorOperation operation_;
  DType widest_;
  Sweep sweep_;
  Conversion conversion_;
  Architecture architecture_;
  Stream dst_, a_, b_;
  bool one_by_one_ = false;
};

void advise_on_estimate(Lowering& out, const VectorOperation& operation) {
  const bool is_root = operation.opcode == Rsqrt;
  out.report(Problem::Kind::Coarse,
             fmt::format("is exact here, but on a board {} is an estimate, whose error the vendor puts above {}",
                         name_of(operation), operation.type == DType::F32 ? "1 in 10,000" : "1 in 1,000"),
             is_root ? "where that matters, give TRSQRT a tmp tile, or divide 1 by the square root"
                     : "where that matters, divide 1 by the value");
}

}  // namespace

void emit(Lowering& out, const VectorOperation& operation) {
  if (operation.has_stride_modes) {
    throw OperandError(OperandError::Kind::Operand, "ascsim does not support repeatStrideMode and strideSizeMode",
                       "leave both at 0, as the vendor's libraries do");
  }
  if (operation.opcode == Copy && out[control::kMaskCounts] != 0) return emit_counted_copy(out, operation);
  VectorOperation settled = operation;
  if (is_bitwise(traits_of(operation).arithmetic) && is_real(operation.type))
    settled.type = settled.result_type = operation.type == DType::F32 ? DType::U32 : DType::U16;
  const bool is_function = out.makes_vector_functions();
  if (!is_function && (operation.opcode == Rsqrt || operation.opcode == Reciprocal)) advise_on_estimate(out, operation);
  const std::string_view name = is_function ? kVectorFunction : name_of(operation);
  if (name.empty()) throw std::logic_error("no vector instruction has this opcode with these operands");
  const Lanewise lanewise(out, settled);
  out.add(name, lanewise.plan(), lanewise);
}

namespace ops {
const DefinitionOf<VectorOperation> vector_operation = define_intrinsic<VectorOperation>();
}  // namespace ops

}  // namespace ascsim::isa
