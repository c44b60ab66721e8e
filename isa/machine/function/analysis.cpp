#include "isa/machine/function/analysis.hpp"

#include <tsl/robin_map.h>

#include "isa/machine/hash.hpp"
#include "isa/machine/units.hpp"

namespace ascsim::isa {
namespace {

using Kind = RegisterInstruction::Kind;

bool reads_third(const RegisterInstruction& instruction) {
  return instruction.kind != Kind::Lanes || static_cast<LaneOperation>(instruction.mode) >= LaneOperation::AddProduct;
}

}  // namespace

Analysis::Analysis(const Listing& instructions)
    : listing(instructions), facts(listing.size() + 1), constants(1, VectorValue{}) {
  facts[0] = {.constant = 0, .may_be_set = {}};
  find_constants();
  for (ValueId value = last(); value > 0; --value) pass_need_back(value);
}

ByteSet Analysis::active_bytes(const RegisterInstruction& instruction) const {
  if (instruction.mask == 0) return ByteSet::all();
  const ByteSet& bits = facts[instruction.mask].may_be_set;
  const int width = lane_bytes_of(instruction);
  if (instruction.kind == Kind::Convert) {
    const int first = ConvertedCells(instruction).from_first;
    return (bits & ByteSet::in_lanes(width, first, first + 1)).touched_lanes(width);
  }
  // Any of a block's bits moves all of it.
  return width == kBlockBytes && instruction.kind != Kind::Gather ? bits.touched_lanes(width)
                                                                  : bits.active_lanes(width);
}

ByteSet Analysis::moved_bytes(ValueId access) const {
  const RegisterInstruction& instruction = maker_of(access);
  const ByteSet moved = active_bytes(instruction) & ByteSet::run(0, instruction.count * instruction.lane) &
                        ByteSet::in_lanes(instruction.lane, 0, instruction.size);
  return has_side_effect(instruction) ? moved : moved & facts[access].needed;
}

void Analysis::find_constants() {
  // A loop makes the same predicate again and again.
  tsl::robin_map<std::pair<uint64_t, uint64_t>, ValueId,
                 decltype([](const auto& key) { return hash_of(key.first, key.second); })>
      made;
  for (ValueId value = 1; value <= last(); ++value) {
    const RegisterInstruction& instruction = maker_of(value);
    const ValueFacts &a = facts[instruction.a], &b = facts[instruction.b], &c = facts[instruction.c],
                     &mask = facts[instruction.mask];
    ValueFacts& own = facts[value];
    if (reaches_memory(instruction)) continue;
    if (!a.is_constant() || !b.is_constant() || !c.is_constant() || !mask.is_constant()) {
      if (instruction.kind <= Kind::Carry && !instruction.merges) own.may_be_set = active_bytes(instruction);
      if (instruction.kind == Kind::Lanes && static_cast<LaneOperation>(instruction.mode) == LaneOperation::And &&
          !instruction.merges && !instruction.has_scalar)
        own.may_be_set = own.may_be_set & a.may_be_set & b.may_be_set;
      continue;
    }
    if (instruction.kind <= Kind::Pattern && instruction.mask == 0) {
      const uint64_t form = index_of(instruction.kind) | index_of(instruction.type) << 8 |
                            uint64_t{instruction.count} << 16 | uint64_t{static_cast<uint32_t>(instruction.step)} << 32;
      const auto [earlier, is_new] = made.try_emplace({form, instruction.scalar}, value);
      if (!is_new) {
        own = facts[earlier->second];
        own.is_repeat = instruction.mode == 0;  // that of a count is worked out on every pass
        continue;
      }
    }
    const auto of = [&](const ValueFacts& source) -> const VectorValue& {
      return constants[static_cast<size_t>(source.constant)];
    };
    own.constant = static_cast<int32_t>(constants.size());
    evaluate(instruction, {of(a), of(b), of(c), instruction.mask == 0 ? nullptr : &of(mask)}, constants.emplace_back());
    own.may_be_set = constants.back().set_bytes();
  }
}

void Analysis::pass_need_back(ValueId value) {
  const RegisterInstruction& instruction = maker_of(value);
  if (has_side_effect(instruction)) facts[value].is_used = true;
  if (!facts[value].is_used) return;
  for (const ValueId source : {instruction.a, instruction.b, instruction.c, instruction.mask})
    facts[source].is_used = true;
  const ByteSet needed = facts[value].needed;
  if (needed.empty() && !has_side_effect(instruction)) return;

  const int width = lane_bytes_of(instruction);
  const ByteSet active = active_bytes(instruction), lanes = needed.touched_lanes(width);
  ByteSet &a = facts[instruction.a].needed, &b = facts[instruction.b].needed, &c = facts[instruction.c].needed;
  const auto need_lane = [&](int source) {
    const int first = source * width % kVectorBytes;
    (source * width < kVectorBytes ? a : b) |= ByteSet::run(first, first + width);
  };
  const auto for_each_needed_lane = [&](auto visit) {
    for (int lane = 0; lane * width < kVectorBytes; ++lane) {
      if (lanes.has(lane * width)) visit(lane);
    }
  };
  facts[instruction.mask].needed |= instruction.kind <= Kind::Convert ? lanes : ByteSet::all();
  if (instruction.merges) c |= needed;
  switch (instruction.kind) {
    case Kind::Lanes:
    case Kind::Compare:
    case Kind::Carry:
      a |= lanes & active;
      b |= lanes & active;
      if (reads_third(instruction)) c |= lanes & active;
      break;
    case Kind::Select:
      a |= needed & active;
      b |= has_constant_mask(instruction) ? needed & ~active : needed;
      break;
    case Kind::Convert: {
      const ConvertedCells cells(instruction);
      a |= lanes & active & ByteSet::in_lanes(width, cells.from_first, cells.from_first + cells.from_bytes);
      break;
    }
    case Kind::Zip:
    case Kind::Unzip:
    case Kind::Spread: for_each_needed_lane([&](int lane) { need_lane(source_lane_of(instruction, lane)); }); break;
    case Kind::Lookup:
      b |= lanes;
      if (!facts[instruction.b].is_constant()) a = ByteSet::all();
      if (!facts[instruction.b].is_constant()) break;
      for_each_needed_lane([&](int lane) {
        const VectorValue& indices = constants[static_cast<size_t>(facts[instruction.b].constant)];
        need_lane(static_cast<int>(indices.unsigned_at(lane * width, width) % (kVectorBytes / width)));
      });
      break;
    case Kind::Reduce:
      // Each result has its own group of sources, but for the index behind an extreme.
      for (int group = 0, bytes = instruction.count * width; group * bytes < kVectorBytes; ++group) {
        if (bytes == kVectorBytes || lanes.has(group * static_cast<int>(size_of(instruction.type))))
          a |= active & ByteSet::run(group * bytes, (group + 1) * bytes);
      }
      break;
    case Kind::Squeeze:
    case Kind::Histogram:
      a |= active;
      c = ByteSet::all();
      break;
    case Kind::BitsToMask:
      needed.for_each_run([&](int first, int end) {
        const auto byte_of = [&](int bit) {
          return instruction.count + bit / instruction.repeats * instruction.step / 8;
        };
        a |= ByteSet::run(byte_of(first), byte_of(end - 1) + 1);
      });
      break;
    case Kind::Gather:
    case Kind::Scatter:
      b |= instruction.mode == width ? active : ByteSet::run(0, instruction.count * instruction.mode);
      [[fallthrough]];
    case Kind::Store: a |= moved_bytes(value); break;
    default: a = ByteSet::all();
  }
}

}  // namespace ascsim::isa
