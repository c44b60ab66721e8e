// Comparisons, which make a bit of each lane, and selections, which go by such bits.
#include <fmt/format.h>

#include <cstring>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/definition.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/relation.hpp"
#include "isa/machine/vector/instructions.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kCompareMaskBytes = 16;

// Calls `visit` with each lane's place in the packed batch, and its number in its repeat.
template <typename Visit>
void for_each_lane(const Batch& batch, Visit visit) {
  size_t place = 0;
  for (const auto [first, count] : batch.stretch.runs) {
    for (int64_t lane = first; lane < first + count; ++lane) visit(place++, lane);
  }
}

template <typename Lane>
void compare_repeat(const VectorCompare& compare, const Batch& batch, const std::byte* a, const std::byte* b,
                    std::span<std::byte> bits) {
  std::array<Lane, kRepeatBytes> left{}, right{};
  const auto count = static_cast<size_t>(batch.lanes());
  read_lanes(compare.type, a, std::span(left).first(count));
  if (b != nullptr) read_lanes(compare.type, b, std::span(right).first(count));
  if (b == nullptr) right.fill(read_lane<Lane>(compare.type, &compare.scalar.bits));
  std::ranges::fill(bits, std::byte{});
  for_each_lane(batch, [&](size_t place, int64_t lane) {
    if (holds(compare.relation, left[place], right[place]))
      bits[static_cast<size_t>(lane / 8)] |= std::byte{1} << lane % 8;
  });
}

// The bytes of bits that the sweep's lanes have, if each repeat's follow those of the one before.
int64_t bytes_of_bits(const Sweep& sweep, DType type) {
  if (sweep.stretches.empty()) return 0;
  const Run last = sweep.stretches.back().runs.back();
  return ceil_div((sweep.repeats - 1) * lanes_per_repeat(type) + last.first + last.count, 8);
}

// Only the kernel's run shows where the bits are, so their bounds are checked then.
Address bits_by_register(const CoreMemory& memory, int64_t bytes) {
  uint32_t offset = 0;
  std::memcpy(&offset, memory.at(results::kCompareMask), sizeof offset);
  if (offset + bytes <= kUbBytesOnA2A3) return {offset};
  throw OperandError(
      OperandError::Kind::OutOfBounds,
      fmt::format("the compare mask gives {:#x} as the address of its bits, which is outside UB", offset),
      "load the address with set_cmpmask first");
}

void add_bits(Plan& plan, const VectorSelect& select, int64_t bytes, bool is_on_a5) {
  using enum VectorSelect::Mode;
  if (select.scalar.is_present) return plan.footprint.push_back(run_at(select.b.address, Access::Read, bytes));
  if (is_on_a5 && select.knows_bits) {
    const int64_t of_repeat = lanes_per_repeat(select.type) / 8;
    return plan.footprint.push_back(run_at(select.bits, Access::Read, select.mode == ByRegister ? of_repeat : bytes));
  }
  const int64_t from_register = select.mode == ByRegister ? lanes_per_repeat(select.type) / 8
                                : select.mode == OrScalar ? size_of(select.type)
                                                          : int64_t{sizeof(uint32_t)};
  plan.footprint.push_back(run_at(results::kCompareMask, Access::Read, from_register));
  if (select.mode == OrScalar) plan.footprint.push_back(run_at(select.b.address, Access::Read, bytes));
  if (select.mode != ByAddress) return;
  if (select.knows_bits) return plan.footprint.push_back(run_at(select.bits, Access::Read, bytes));
  plan.footprint.push_back(run_at({}, Access::Read, kUbBytesOnA2A3));
  plan.footprint.back().role = Role::Indexed;
  plan.list_indexed = [bytes](const CoreMemory& memory, std::vector<Region::Extent>& runs) {
    const int64_t first = bits_by_register(memory, bytes).offset;
    runs.push_back({first, first + bytes});
  };
}

}  // namespace

void emit(Lowering& out, const VectorCompare& compare) {
  const int64_t lanes = lanes_per_repeat(compare.type);
  const bool into_register = compare.dst.space == Space::Results, with_scalar = compare.scalar.is_present;
  Sweep sweep;
  if (into_register || out[control::kMaskCounts] != 0) {
    sweep = Sweep::masked(out, compare.repeats, lanes);
  } else {
    sweep.repeats = out.field(compare.repeats, 8, "repeat count");
  }
  // Only a vector function can stop within a repeat.
  const bool is_counted = out.makes_vector_functions() && out[control::kMaskCounts] != 0;
  if (!into_register && !is_counted) sweep = Sweep::whole(sweep.repeats, lanes);

  const Stream a(sweep, with_scalar ? within_fields(out, compare.a, 16, 12) : within_fields(out, compare.a, 8, 8),
                 compare.type);
  const Stream b = with_scalar ? Stream() : Stream(sweep, within_fields(out, compare.b, 8, 8), compare.type);
  const int64_t bytes = into_register ? kCompareMaskBytes : lanes / 8, step = into_register ? 0 : bytes;
  const int64_t all_bytes = into_register ? bytes : bytes_of_bits(sweep, compare.type);
  VectorStep comparing = sweep.step(with_scalar ? VectorClass::Unary : VectorClass::Binary, compare.type);
  if (!with_scalar) comparing.streams = {kOutsideTheBanks, a.banks(), b.banks()};
  Plan plan{Pipe::Vector, {run_at(compare.dst, Access::Write, all_bytes)}, VectorWork{{comparing}}};
  plan.discards_values = true;  // one byte of bits may stand for valid lanes and for padding
  a.add_to(plan.footprint, sweep, Access::Read);
  if (!with_scalar) b.add_to(plan.footprint, sweep, Access::Read);

  constexpr std::array kRelations = {"eq", "ne", "lt", "le", "gt", "ge"};
  const std::string name = fmt::format("vcmp{}_{}",
                                       into_register ? ""
                                       : with_scalar ? "vs"
                                                     : "v",
                                       kRelations[index_of(compare.relation)]);
  out.add(lasting(name), std::move(plan), [=](const CoreMemory& memory) {
    for_each_batch(sweep, true, [&](const Batch& batch) {
      std::array<Stream::Buffer, 2> buffers;  // NOLINT(cppcoreguidelines-pro-type-member-init): written first
      const std::byte* right = with_scalar ? nullptr : b.read(memory, batch, buffers[1]);
      const int64_t done = batch.first_repeat * step;
      const std::span bits(memory.at(compare.dst + done), static_cast<size_t>(std::min(bytes, all_bytes - done)));
      with_lane_type(compare.type, [&]<typename Lane>(Lane) {
        compare_repeat<Lane>(compare, batch, a.read(memory, batch, buffers[0]), right, bits);
      });
    });
  });
}

void emit(Lowering& out, const VectorSelect& select) {
  using enum VectorSelect::Mode;
  if (select.mode > ByAddress) {
    throw OperandError(OperandError::Kind::Operand, fmt::format("vsel has no mode {}", index_of(select.mode)),
                       "use 0, 1 or 2");
  }
  const int64_t lanes = lanes_per_repeat(select.type);
  const Sweep sweep = Sweep::masked(out, select.repeats, lanes);
  const auto stream = [&](const VectorOperand& operand) {
    return Stream(sweep, within_fields(out, operand, 8, 8), select.type);
  };
  const Stream dst = stream(select.dst), a = stream(select.a),
               b = select.mode == OrScalar ? Stream() : stream(select.b);
  const int64_t bit_bytes = bytes_of_bits(sweep, select.type);

  VectorStep selecting = sweep.step(VectorClass::Binary, select.type);
  if (select.mode != OrScalar) selecting.streams = {dst.banks(), a.banks(), b.banks()};
  Plan plan{Pipe::Vector, {}, VectorWork{{selecting}}};
  dst.add_to(plan.footprint, sweep, Access::Write);
  for (const Stream* source : {&a, &b}) {
    if (source == &b && select.mode == OrScalar) break;
    source->add_to(plan.footprint, sweep, Access::Read);
    dst.disturbs(*source, sweep, out);
  }
  add_bits(plan, select, bit_bytes, out.on_a5());

  out.add("vsel", std::move(plan), [=](const CoreMemory& memory) {
    const Address bits = select.mode == OrScalar     ? select.b.address
                         : select.knows_bits         ? select.bits
                         : select.mode == ByRegister ? results::kCompareMask
                                                     : bits_by_register(memory, bit_bytes);
    const std::byte* value = select.scalar.is_present ? reinterpret_cast<const std::byte*>(&select.scalar.bits)
                                                      : memory.at(results::kCompareMask);
    const auto size = static_cast<size_t>(size_of(select.type));
    for_each_batch(sweep, true, [&](const Batch& batch) {
      std::array<Stream::Buffer, 3> buffers;  // NOLINT(cppcoreguidelines-pro-type-member-init): written first
      const std::byte* chosen = a.read(memory, batch, buffers[0]);
      const std::byte* other = select.mode == OrScalar ? value : b.read(memory, batch, buffers[1]);
      const std::byte* set = memory.at(bits + (select.mode == ByRegister ? 0 : batch.first_repeat * lanes / 8));
      for_each_lane(batch, [&](size_t place, int64_t lane) {
        const bool is_set = (set[lane / 8] >> lane % 8 & std::byte{1}) != std::byte{};
        const std::byte* from = is_set ? chosen + place * size : other + (select.mode == OrScalar ? 0 : place * size);
        std::memcpy(buffers[2].data() + place * size, from, size);
      });
      dst.write(memory, batch, buffers[2].data());
    });
  });
}

namespace ops {
const DefinitionOf<VectorCompare> vector_compare = define_intrinsic<VectorCompare>();
const DefinitionOf<VectorSelect> vector_select = define_intrinsic<VectorSelect>();
}  // namespace ops

}  // namespace ascsim::isa
