// The element-wise calls. Each is one instruction, or on the 950 one vector function.
#include "ascendc/lanewise.hpp"

#include <cstring>

#include "isa/ascendc/masks.hpp"
#include "isa/machine/values/arithmetic.hpp"

namespace ascsim::ascendc {
namespace {

using Kind = Source::Kind;

bool is_in_ub(const Source& source) { return source.kind == Kind::Tensor || source.kind == Kind::FirstElement; }

DType type_of_sources(const Lanewise& call) {
  return (is_in_ub(call.a) ? call.a.operand : is_in_ub(call.b) ? call.b.operand : call.dst).tensor.type;
}

// The steps of what no instruction of A2/A3 computes. The first takes both sources.
std::vector<Arithmetic> steps_of(const Lanewise& call) {
  using enum Arithmetic;
  if (call.compound == Compound::Negate) return {Negate};
  if (call.compound != Compound::None) return {Subtract, call.compound == Compound::AbsDifference ? Abs : Exp};
  if (call.opcode == VectorOpcode::Duplicate || call.opcode == VectorOpcode::Copy) return {};
  return {call.opcode == VectorOpcode::LeakyRelu ? LeakyRelu : static_cast<Arithmetic>(call.opcode)};
}

class Function {
 public:
  Function(Lowering& out, const Lanewise& call, const VectorOperation& operation, DType widest)
      : call_(call),
        operation_(operation),
        steps_(steps_of(call)),
        sweep_(Sweep::masked(out, operation.repeats, lanes_per_repeat(widest))),
        dst_(sweep_, operation.dst, operation.result_type),
        a_(sweep_, operation.a, operation.type),
        b_(sweep_, operation.b, operation.type) {}

  VectorFunction describe(DType widest) const {
    VectorFunction function{.values = *this};
    dst_.add_to(function.footprint, sweep_, Access::Write);
    add_source(function.footprint, call_.a, a_, operation_.a.address);
    add_source(function.footprint, call_.b, b_, operation_.b.address);
    const VectorClass rate = call_.compound == Compound::ExpDifference ? VectorClass::Exp
                             : call_.opcode == VectorOpcode::Divide    ? VectorClass::Divide
                             : call_.a.kind == call_.b.kind            ? VectorClass::Binary
                                                                       : VectorClass::Unary;
    function.steps = {sweep_.step(rate, widest)};
    return function;
  }

  void operator()(const CoreMemory& memory) const {
    with_lane_type(operation_.type, [&]<typename Lane>(Lane) {
      // A single element is read before any result is written.
      const Lane left = single<Lane>(memory, call_.a, operation_.a.address),
                 right = single<Lane>(memory, call_.b, operation_.b.address);
      for_each_batch(sweep_, false, [&](const Batch& batch) {
        Stream::Buffer buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first
        std::vector<Lane> a = make_lanes(batch.lanes(), left), b = make_lanes(batch.lanes(), right);
        if (call_.a.kind == Kind::Tensor) read_lanes(operation_.type, a_.read(memory, batch, buffer), a);
        if (call_.b.kind == Kind::Tensor) read_lanes(operation_.type, b_.read(memory, batch, buffer), b);
        for (const Arithmetic step : steps_)
          evaluate({step, operation_.result_type, Architecture::A5}, a, b.data(), b.data());
        write_lanes(operation_.result_type, a, buffer.data());
        dst_.write(memory, batch, buffer.data());
      });
    });
  }

 private:
  void add_source(Footprint& footprint, const Source& source, const Stream& stream, const Address& first) const {
    if (source.kind == Kind::Tensor) stream.add_to(footprint, sweep_, Access::Read);
    if (source.kind != Kind::FirstElement) return;
    footprint.push_back(run_at(first, Access::Read, size_of(operation_.type)));
    footprint.back().alignment = size_of(operation_.type);
  }

  template <typename Lane>
  Lane single(const CoreMemory& memory, const Source& source, const Address& first) const {
    const void* bits =
        source.kind == Kind::FirstElement ? static_cast<const void*>(memory.at(first)) : &call_.scalar.bits;
    return read_lane<Lane>(operation_.type, bits);
  }

  Lanewise call_;
  VectorOperation operation_;
  std::vector<Arithmetic> steps_;
  Sweep sweep_;
  Stream dst_, a_, b_;
};

void lower_lanewise(Call& call, const Lanewise& given) {
  Lowering& out = call.out;
  const DType from = type_of_sources(given), to = given.dst.tensor.type,
              widest = size_of(from) > size_of(to) ? from : to;
  const auto operand = [&](const Strided& strided) {
    VectorOperand placed = operand_of(call, strided, given.lanes, widest);
    // Of these calls' parameters, only Copy's have more bits for it.
    if (given.opcode != VectorOpcode::Copy) placed.repeat_stride = out.field(placed.repeat_stride, 8, "repeat stride");
    return placed;
  };
  VectorOperation operation{.opcode = given.opcode,
                            .type = from,
                            .result_type = to,
                            .dst = operand(given.dst),
                            .scalar = given.scalar,
                            .repeats = given.lanes.repeats};
  if (is_in_ub(given.a)) operation.a = operand(given.a.operand);
  if (is_in_ub(given.b)) operation.b = operand(given.b.operand);
  const bool is_function = given.compound != Compound::None || given.a.kind >= Kind::Scalar ||
                           given.b.kind == Kind::FirstElement ||
                           (given.opcode == VectorOpcode::Copy && given.lanes.form == Lanes::Form::Count);
  under_mask(out, given.lanes, widest, [&] {
    is_function ? emit(out, Function(out, given, operation, widest).describe(widest)) : emit(out, operation);
  });
}

void lower_wide_product(Call& call, const WideProduct& product) {
  const int64_t bytes = product.count * 4;
  const std::array places = {call.in(Space::Ub, product.low), call.in(Space::Ub, product.high),
                             call.in(Space::Ub, product.a), call.in(Space::Ub, product.b)};
  VectorFunction function{.steps = {{VectorClass::Binary, false, 2, ceil_div(bytes, kRepeatBytes)}}};
  for (size_t i = 0; i < places.size(); ++i)
    function.footprint.push_back(run_at(places[i], i < 2 ? Access::Write : Access::Read, bytes));
  function.values = [places, bytes, type = product.a.type](const CoreMemory& memory) {
    for (int64_t done = 0; done < bytes; done += 4) {
      const auto factor = [&](size_t which) {
        return static_cast<uint64_t>(read_lane<int64_t>(type, memory.at(places[which] + done)));
      };
      const uint64_t whole = factor(2) * factor(3), high = whole >> 32;
      std::memcpy(memory.at(places[0] + done), &whole, 4);
      std::memcpy(memory.at(places[1] + done), &high, 4);
    }
  };
  emit(call.out, std::move(function));
}

}  // namespace

namespace ops {
const DefinitionOf<Lanewise> lanewise = define_call(CoreKind::Vector, lower_lanewise);
const DefinitionOf<WideProduct> wide_product = define_call(CoreKind::Vector, lower_wide_product);
}  // namespace ops

}  // namespace ascsim::ascendc
