#include "isa/machine/function/evaluation.hpp"

#include "isa/machine/values/arithmetic.hpp"
#include "isa/machine/values/relation.hpp"
#include "isa/machine/values/rounding.hpp"
#include "isa/machine/vector/reduction.hpp"

namespace ascsim::isa {
namespace {

using Kind = RegisterInstruction::Kind;

int size_in_bytes(DType type) { return static_cast<int>(size_of(type)); }

// A register's elements as floats or int64_t.
template <typename Lane>
class WideLanes {
 public:
  WideLanes(DType type, const VectorValue& value) : count_(kVectorBytes / size_of(type)) {
    read_lanes(type, value.at(0), all());
  }

  std::span<Lane> all() { return {lanes_.data(), static_cast<size_t>(count_)}; }
  Lane& operator[](int64_t lane) { return lanes_[static_cast<size_t>(lane)]; }

 private:
  alignas(64) std::array<Lane, kVectorBytes> lanes_;
  int64_t count_;
};

template <typename Word>
void keep_active(const VectorValue& mask, const VectorValue* others, VectorValue& result) {
  using Words = std::array<Word, kVectorBytes / sizeof(Word)>;
  auto words = std::bit_cast<Words>(result);
  const auto bits = std::bit_cast<Words>(mask), rest = others == nullptr ? Words{} : std::bit_cast<Words>(*others);
  for (size_t lane = 0; lane < words.size(); ++lane) words[lane] = (bits[lane] & 1) != 0 ? words[lane] : rest[lane];
  result = std::bit_cast<VectorValue>(words);
}

void keep_active(int width, const VectorValue& mask, const VectorValue* others, VectorValue& result) {
  (width == 1   ? keep_active<uint8_t>
   : width == 2 ? keep_active<uint16_t>
   : width == 4 ? keep_active<uint32_t>
                : keep_active<uint64_t>)(mask, others, result);
}

bool is_active(const Sources& sources, int64_t byte) { return sources.mask == nullptr || sources.mask->is_set(byte); }

VectorValue filled(DType type, uint64_t bits) {
  for (int64_t size = size_of(type); size < 8; size *= 2)
    bits = (bits & ((uint64_t{1} << 8 * size) - 1)) | bits << 8 * size;
  std::array<uint64_t, kVectorBytes / 8> words;
  words.fill(bits);
  return std::bit_cast<VectorValue>(words);
}

void compute_bitwise(LaneOperation operation, const VectorValue& a, const VectorValue& b, VectorValue& result) {
  using enum LaneOperation;
  const auto each = [&](auto combine) { std::ranges::transform(a.bytes, b.bytes, result.bytes.begin(), combine); };
  if (operation == And) return each(std::bit_and());
  if (operation == Or) return each(std::bit_or());
  if (operation == Xor) return each(std::bit_xor());
  each([](std::byte byte, std::byte) { return ~byte; });
}

void compute_lanes(const RegisterInstruction& instruction, const Sources& sources, const VectorValue& b,
                   VectorValue& result) {
  using enum Arithmetic;
  constexpr std::array kArithmetic = {Add,       Subtract, Multiply,  Divide,     Max,        Min,        And,    Or,
                                      Xor,       Not,      ShiftLeft, ShiftRight, Remainder,  Abs,        Negate, Relu,
                                      LeakyRelu, Exp,      Log,       Sqrt,       AddProduct, ScaleAndAdd};
  const auto operation = static_cast<LaneOperation>(instruction.mode);
  if (operation == LaneOperation::Copy) {
    result = sources.a;
    return;
  }
  if (operation >= LaneOperation::And && operation <= LaneOperation::Not)
    return compute_bitwise(operation, sources.a, b, result);
  const DType type = instruction.type;
  const auto formula = [&](Arithmetic step) { return Formula{step, type, Architecture::A5, false, true}; };
  const auto floats = [](const VectorValue& value) { return reinterpret_cast<const float*>(value.at(0)); };
  if (type == DType::F32) {
    result = sources.a;
    return evaluate(formula(kArithmetic[instruction.mode]),
                    {reinterpret_cast<float*>(result.at(0)), kVectorBytes / sizeof(float)}, floats(b),
                    floats(sources.c));
  }
  with_lane_type(type, [&]<typename Lane>(Lane) {
    WideLanes<Lane> left(type, sources.a), right(type, b), third(type, sources.c);
    if (std::is_floating_point_v<Lane> || operation < LaneOperation::AddProduct) {
      evaluate(formula(kArithmetic[instruction.mode]), left.all(), right.all().data(), third.all().data());
    } else if (operation == LaneOperation::HighProduct) {
      evaluate(formula(Multiply), left.all(), right.all().data(), nullptr);
      for (Lane& lane : left.all())
        lane = static_cast<Lane>(static_cast<int64_t>(lane) >> std::min(8 * size_in_bytes(type), 63));
    } else {
      const bool scales = operation == LaneOperation::ScaleAndAdd;
      evaluate(formula(Multiply), left.all(), (scales ? third : right).all().data(), nullptr);
      evaluate(formula(Add), left.all(), (scales ? right : third).all().data(), nullptr);
    }
    write_lanes(type, left.all(), result.at(0));
  });
}

void compare(const RegisterInstruction& instruction, const VectorValue& a, const VectorValue& b, VectorValue& result) {
  const DType type = instruction.type;
  const int size = size_in_bytes(type);
  const auto relation = static_cast<Relation>(instruction.mode);
  with_lane_type(type, [&]<typename Lane>(Lane) {
    WideLanes<Lane> left(type, a), right(type, b);
    for (int lane = 0; lane * size < kVectorBytes; ++lane) {
      const bool is_true = type == DType::U64
                               ? holds(relation, a.unsigned_at(lane * size, size), b.unsigned_at(lane * size, size))
                               : holds(relation, left[lane], right[lane]);
      *result.at(lane * size) = std::byte{is_true};
    }
  });
}

// A difference adds the complement, so its carry is set where nothing is borrowed.
void add_with_carry(const RegisterInstruction& instruction, const Sources& sources, VectorValue& result) {
  constexpr int kSize = sizeof(uint32_t);
  for (int at = 0; at < kVectorBytes; at += kSize) {
    const uint64_t right = sources.b.unsigned_at(at, kSize) ^ (instruction.mode == 0 ? 0 : UINT32_MAX);
    const bool carry = instruction.c == 0 ? instruction.mode != 0 : sources.c.is_set(at);
    const uint64_t sum = (sources.a.unsigned_at(at, kSize) + right + (carry ? 1 : 0)) >> (32 * instruction.part);
    std::memcpy(result.at(at), &sum, kSize);
  }
}

template <int Size>
void copy_cells(const std::byte* from, int from_step, std::byte* to, int to_step, int count) {
  for (int cell = 0; cell < count; ++cell) std::memcpy(to + cell * to_step, from + cell * from_step, Size);
}

void copy_cells(int size, const std::byte* from, int from_step, std::byte* to, int to_step, int count) {
  (size == 1   ? copy_cells<1>
   : size == 2 ? copy_cells<2>
   : size == 4 ? copy_cells<4>
               : copy_cells<8>)(from, from_step, to, to_step, count);
}

void convert(const RegisterInstruction& instruction, const Sources& sources, VectorValue& result) {
  const ConvertedCells cells(instruction);
  const int lanes = kVectorBytes / cells.lane;
  VectorValue packed, converted{};
  copy_cells(cells.from_bytes, sources.a.at(cells.from_first), cells.lane, packed.at(0), cells.from_bytes, lanes);
  convert_elements({instruction.from, instruction.type, static_cast<Rounding>(instruction.mode), instruction.saturates,
                    instruction.saturates && instruction.type >= DType::F16},
                   packed.at(0), converted.at(0), lanes * cells.elements);
  if (instruction.merges) result = sources.c;
  if (sources.mask == nullptr)
    return copy_cells(cells.to_bytes, converted.at(0), cells.to_bytes, result.at(cells.to_first), cells.lane, lanes);
  for (int lane = 0; lane < lanes; ++lane) {
    if (sources.mask->is_set(lane * cells.lane + cells.from_first))
      copy_bytes(converted.at(lane * cells.to_bytes), result.at(lane * cells.lane + cells.to_first), cells.to_bytes);
  }
}

// Sums are binary trees. The extreme of a whole register is followed by its first index.
void reduce(const RegisterInstruction& instruction, const Sources& sources, VectorValue& result) {
  const auto operation = static_cast<Binary>(instruction.mode);
  const int size = size_in_bytes(instruction.from), lanes = kVectorBytes / size, group = instruction.count;
  with_lane_type(instruction.from, [&]<typename Lane>(Lane) {
    WideLanes<Lane> values(instruction.from, sources.a);
    for (int lane = 0; sources.mask != nullptr && lane < lanes; ++lane) {
      if (!sources.mask->is_set(lane * size)) values[lane] = identity_of<Lane>(operation);
    }
    int64_t best = 0;
    for (int lane = 1; operation != Binary::Add && group == lanes && lane < lanes; ++lane)
      best = displaces(operation, values[lane], values[best]) ? lane : best;
    std::span<Lane> left = values.all();
    while (std::ssize(left) > lanes / group) {
      left = left.first(left.size() / 2);
      fold_pairs(operation, left.data(), left);
      if (operation == Binary::Add && is_real(instruction.type)) round_lanes(instruction.type, left);
    }
    // With no active lane an integer extreme is the end of its type's range.
    if (!is_real(instruction.type) && operation != Binary::Add && size < 8) {
      const int64_t span = int64_t{1} << 8 * size, least = is_signed(instruction.type) ? -span / 2 : 0;
      for (Lane& lane : left) lane = std::clamp(lane, static_cast<Lane>(least), static_cast<Lane>(least + span - 1));
    }
    write_lanes(instruction.type, left, result.at(0));
    if (best != 0) std::memcpy(result.at(size), &best, static_cast<size_t>(size));
  });
}

void count_bytes(const RegisterInstruction& instruction, const Sources& sources, VectorValue& result) {
  constexpr int kBins = kVectorBytes / 2;
  std::array<uint16_t, 2 * kBins> counts = {};
  for (int at = 0; at < kVectorBytes; ++at)
    counts[std::to_integer<size_t>(*sources.a.at(at))] += is_active(sources, at) ? 1 : 0;
  for (size_t bin = 1; instruction.mode != 0 && bin < counts.size(); ++bin) counts[bin] += counts[bin - 1];
  auto bins = std::bit_cast<std::array<uint16_t, kBins>>(sources.c);
  for (size_t bin = 0; bin < kBins; ++bin) bins[bin] += counts[instruction.part * kBins + bin];
  result = std::bit_cast<VectorValue>(bins);
}

void make_sequence(const RegisterInstruction& instruction, VectorValue& result) {
  with_lane_type(instruction.type, [&]<typename Lane>(Lane) {
    WideLanes<Lane> lanes(instruction.type, filled(instruction.type, instruction.scalar));
    // A falling one ends at the scalar.
    const int64_t last = std::ssize(lanes.all()) - 1;
    for (int64_t lane = 0; lane <= last; ++lane)
      lanes[lane] += static_cast<Lane>(instruction.step > 0 ? lane : last - lane);
    write_lanes(instruction.type, lanes.all(), result.at(0));
  });
}

// For the kinds that move or count lanes, and start from a result of zeros.
void rearrange(const RegisterInstruction& instruction, const Sources& sources, VectorValue& result) {
  const int size = size_in_bytes(instruction.type), lanes = kVectorBytes / size;
  const auto take = [&](int lane, int from) {
    copy_cells(size, (from < lanes ? sources.a : sources.b).at(from % lanes * size), 0, result.at(lane * size), 0, 1);
  };
  int64_t active = 0;
  for (int lane = 0; lane < lanes; ++lane) {
    switch (instruction.kind) {
      case Kind::Pattern:
        *result.at(lane * size) = std::byte{lane < instruction.count && lane % instruction.step == 0};
        break;
      case Kind::Lookup: take(lane, static_cast<int>(sources.b.unsigned_at(lane * size, size) % lanes)); break;
      case Kind::Squeeze:
        if (is_active(sources, lane * size)) take(static_cast<int>(active++), lane);
        break;
      case Kind::CountBefore:
        std::memcpy(result.at(lane * size), &active, static_cast<size_t>(size));
        active += is_active(sources, lane * size) ? 1 : 0;
        break;
      case Kind::BitsToMask: {
        const int bit = lane / instruction.repeats * instruction.step;
        *result.at(lane) = *sources.a.at((instruction.count + bit / 8) % kVectorBytes) >> (bit % 8) & std::byte{1};
        break;
      }
      case Kind::MaskToBits:
        if (lane * instruction.step < kVectorBytes)
          *result.at(lane / 8) |= *sources.a.at(lane * instruction.step) << (lane % 8);
        break;
      default: take(lane, source_lane_of(instruction, lane));
    }
  }
}

}  // namespace

ByteSet VectorValue::set_bytes() const {
  ByteSet set;
  for (int byte = 0; byte < kVectorBytes; ++byte) {
    if (is_set(byte)) set.add(byte);
  }
  return set;
}

ConvertedCells::ConvertedCells(const RegisterInstruction& convert)
    : elements(is_nibble(convert.from) || is_nibble(convert.type) ? 2 : 1),
      from_bytes(elements * static_cast<int>(element_bits(convert.from)) / 8),
      to_bytes(elements * static_cast<int>(element_bits(convert.type)) / 8),
      lane(std::max(from_bytes, to_bytes)),
      from_first(convert.part * from_bytes % lane),
      to_first(convert.part * to_bytes % lane) {}

int lane_bytes_of(const RegisterInstruction& instruction) {
  if (instruction.kind >= Kind::Load) return instruction.lane;
  if (instruction.kind == Kind::Convert) return ConvertedCells(instruction).lane;
  return size_in_bytes(instruction.kind == Kind::Reduce || instruction.kind == Kind::Histogram ? instruction.from
                                                                                               : instruction.type);
}

int source_lane_of(const RegisterInstruction& shuffle, int lane) {
  const int lanes = kVectorBytes / size_in_bytes(shuffle.type);
  if (shuffle.kind == Kind::Zip) return lane % 2 * lanes + shuffle.part * lanes / 2 + lane / 2;
  return shuffle.kind == Kind::Unzip ? 2 * lane + shuffle.part : shuffle.count;
}

void evaluate(const RegisterInstruction& instruction, const Sources& sources, VectorValue& result) {
  const VectorValue scalars = instruction.has_scalar ? filled(instruction.type, instruction.scalar) : VectorValue{};
  const VectorValue& b = instruction.has_scalar ? scalars : sources.b;
  if (instruction.kind != Kind::Lanes) result = {};
  switch (instruction.kind) {
    case Kind::Fill: result = scalars; break;
    case Kind::Sequence: return make_sequence(instruction, result);
    case Kind::Lanes: compute_lanes(instruction, sources, b, result); break;
    case Kind::Compare: compare(instruction, sources.a, b, result); break;
    case Kind::Carry: add_with_carry(instruction, sources, result); break;
    case Kind::Select: result = sources.a; break;
    case Kind::Convert: return convert(instruction, sources, result);
    case Kind::Reduce: return reduce(instruction, sources, result);
    case Kind::Histogram: return count_bytes(instruction, sources, result);
    case Kind::Spread:
      result = filled(instruction.type,
                      sources.a.unsigned_at(instruction.count * size_of(instruction.type), size_of(instruction.type)));
      break;
    default: return rearrange(instruction, sources, result);
  }
  if (sources.mask == nullptr) return;
  const VectorValue* others = instruction.kind == Kind::Select ? &b : instruction.merges ? &sources.c : nullptr;
  keep_active(lane_bytes_of(instruction), *sources.mask, others, result);
}

}  // namespace ascsim::isa
