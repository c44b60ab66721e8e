#include "isa/machine/vector/dequantise.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/definition.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/rounding.hpp"
#include "isa/machine/vector/instructions.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kLanesPerBlock = kBlockBytes / sizeof(int16_t);

// Rounded to odd, so that a second rounding to half gives what one rounding would.
float keeping_stickiness(double exact) {
  const auto nearest = static_cast<float>(exact);
  if (static_cast<double>(nearest) == exact || std::bit_cast<uint32_t>(nearest) % 2 == 1) return nearest;
  return std::nextafter(nearest, exact > static_cast<double>(nearest) ? INFINITY : -INFINITY);
}

std::byte requantised(int64_t value, uint64_t word) {
  constexpr BitField kScale{13, 19};  // a float's sign, its exponent and ten bits of its fraction
  constexpr BitField kOffset{37, 8}, kOffsetIsNegative{45}, kIsSigned{46};
  const auto scale = std::bit_cast<float>(static_cast<uint32_t>(word & kScale.mask()));
  const double offset = static_cast<double>(kOffset.of(word)) - (kOffsetIsNegative.of(word) != 0 ? 256 : 0);
  const double whole = std::nearbyint(static_cast<double>(value) * static_cast<double>(scale) + offset);
  const double lowest = kIsSigned.of(word) != 0 ? INT8_MIN : 0;
  return static_cast<std::byte>(std::isnan(whole) ? 0
                                                  : static_cast<int>(std::clamp(whole, lowest, lowest + UINT8_MAX)));
}

// The bytes of the result that the lanes of a sweep go to.
Sweep in_half_blocks(Sweep sweep, bool upper) {
  for (Stretch& stretch : sweep.stretches) {
    std::vector<Run> bytes;
    for (const auto [first, count] : stretch.runs) {
      for (int64_t lane = first; lane < first + count; ++lane)
        bytes.push_back(
            {lane / kLanesPerBlock * kBlockBytes + lane % kLanesPerBlock + (upper ? kLanesPerBlock : 0), 1});
    }
    stretch.runs = std::move(bytes);
  }
  return sweep;
}

class ByteConversion {
 public:
  ByteConversion(Lowering& out, const DequantiseToBytes& conversion)
      : adds_(conversion.takes_relu_of_a_plus_b),
        by_table_(conversion.by_table),
        word_(out[Register::DequantScale]),
        sweep_(Sweep::masked(out, conversion.repeats, lanes_per_repeat(DType::I16))) {
    const auto limited = [&](const VectorOperand& operand) { return within_fields(out, operand, adds_ ? 8 : 16, 8); };
    dst_ = Stream(in_half_blocks(sweep_, conversion.to_upper_halves), limited(conversion.dst), DType::U8);
    a_ = Stream(sweep_, limited(conversion.a), DType::I16);
    if (adds_) b_ = Stream(sweep_, limited(conversion.b), DType::I16);
    dst_.disturbs(a_, sweep_, out);
    if (adds_) dst_.disturbs(b_, sweep_, out);
  }

  Plan plan() const {
    Plan plan{Pipe::Vector, {}, VectorWork{{sweep_.step(VectorClass::Convert, DType::I16)}}};
    dst_.add_to(plan.footprint, sweep_, Access::Write);
    a_.add_to(plan.footprint, sweep_, Access::Read);
    if (adds_) b_.add_to(plan.footprint, sweep_, Access::Read);
    if (by_table_) plan.footprint.push_back(run_at(table(), Access::Read, sizeof(Words)));
    return plan;
  }

  void operator()(const CoreMemory& memory) const {
    Words words{};
    words.fill(word_);
    if (by_table_) std::memcpy(words.data(), memory.at(table()), sizeof words);
    for_each_batch(sweep_, true, [&](const Batch& batch) {
      Stream::Buffer buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first
      std::array<int64_t, kLanes> a{}, b{};
      const auto count = static_cast<size_t>(batch.lanes());
      read_lanes(DType::I16, a_.read(memory, batch, buffer), std::span(a).first(count));
      if (adds_) read_lanes(DType::I16, b_.read(memory, batch, buffer), std::span(b).first(count));
      size_t next = 0;
      for (const auto [first, lanes] : batch.stretch.runs) {
        for (int64_t lane = first; lane < first + lanes; ++lane, ++next) {
          const int64_t value = adds_ ? std::max<int64_t>(a[next] + b[next], 0) : a[next];
          buffer[next] = requantised(value, words[static_cast<size_t>(lane % kLanesPerBlock)]);
        }
      }
      dst_.write(memory, batch, buffer.data());
    });
  }

 private:
  static constexpr int64_t kLanes = lanes_per_repeat(DType::I16);
  using Words = std::array<uint64_t, kLanesPerBlock>;

  // As in an address, only the low 32 bits count.
  Address table() const { return {static_cast<uint32_t>(word_ * kBlockBytes)}; }

  bool adds_;
  bool by_table_;
  uint64_t word_;
  Sweep sweep_;
  Stream dst_, a_, b_;
};

void lower_narrowed_relu(Lowering& out, const NarrowedRelu& call) {
  if (call.to_upper_halves) {
    throw OperandError(OperandError::Kind::Operand,
                       "ascsim does not support a true last argument of vaddreluconv or vsubreluconv",
                       "pass false, as the vendor's libraries do");
  }
  emit(out, call.operation);
}

}  // namespace

void emit(Lowering& out, const DequantiseToHalf& conversion) {
  const Sweep sweep = Sweep::masked(out, conversion.repeats, lanes_per_repeat(DType::I32));
  const Stream dst(sweep, within_fields(out, conversion.dst, 16, 12), DType::F16);
  const Stream source(sweep, within_fields(out, conversion.source, 16, 12), DType::I32);
  const bool one_by_one = dst.disturbs(source, sweep, out);
  Plan plan{Pipe::Vector, {}, VectorWork{{sweep.step(VectorClass::Convert, DType::I32)}}};
  dst.add_to(plan.footprint, sweep, Access::Write);
  source.add_to(plan.footprint, sweep, Access::Read);

  const uint64_t word = out[Register::DequantScale];
  const auto scale = static_cast<double>(read_lane<float>(DType::F16, &word));
  const Conversion narrowing{.from = DType::F32, .to = DType::F16, .keep_finite = out[control::kKeepsInfinities] == 0};
  out.add("vconv_deq", std::move(plan), [=](const CoreMemory& memory) {
    for_each_batch(sweep, one_by_one, [&](const Batch& batch) {
      // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): they are written first
      alignas(64) Stream::Buffer buffer;
      std::array<float, Batch::kMostLanes> products;
      // NOLINTEND(cppcoreguidelines-pro-type-member-init)
      const std::byte* integers = source.read(memory, batch, buffer);
      for (size_t lane = 0; lane < static_cast<size_t>(batch.lanes()); ++lane) {
        int32_t value = 0;
        std::memcpy(&value, integers + lane * sizeof value, sizeof value);
        products[lane] = keeping_stickiness(value * scale);
      }
      convert_elements(narrowing, std::as_bytes(std::span(products)).data(), buffer.data(), batch.lanes());
      dst.write(memory, batch, buffer.data());
    });
  });
}

void emit(Lowering& out, const DequantiseToBytes& conversion) {
  constexpr std::array<std::array<std::string_view, 2>, 2> kNames = {
      {{"vconv_deqs162b8l", "vconv_deqs162b8h"}, {"vconv_vdeqs162b8l", "vconv_vdeqs162b8h"}}};
  const ByteConversion bytes(out, conversion);
  out.add(conversion.takes_relu_of_a_plus_b ? "vaddreluconv_vdeqs162b8"
                                            : kNames[conversion.by_table ? 1 : 0][conversion.to_upper_halves ? 1 : 0],
          bytes.plan(), bytes);
}

namespace ops {
const DefinitionOf<DequantiseToHalf> dequantise_to_half = define_intrinsic<DequantiseToHalf>();
const DefinitionOf<DequantiseToBytes> dequantise_to_bytes = define_intrinsic<DequantiseToBytes>();
const DefinitionOf<NarrowedRelu> narrowed_relu = define<NarrowedRelu>({}, lower_narrowed_relu);
}  // namespace ops

}  // namespace ascsim::isa
