#include "isa/machine/function/program.hpp"

#include <fmt/format.h>

#include <utility>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/function/pieces.hpp"
#include "isa/machine/problem.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {
namespace {

using Kind = RegisterInstruction::Kind;

// With the usual sizes known to the compiler, each is one move.
void copy_piece(const std::byte* from, std::byte* to, int64_t bytes) {
  switch (bytes) {
    case 1: *to = *from; break;
    case 2: std::memcpy(to, from, 2); break;
    case 4: std::memcpy(to, from, 4); break;
    default: std::memcpy(to, from, static_cast<size_t>(bytes));
  }
}

ByteSet lanes_under(const VectorValue& mask, const RegisterInstruction& access) {
  const ByteSet bits = mask.set_bytes();
  return access.lane == kBlockBytes && access.kind != Kind::Gather ? bits.touched_lanes(access.lane)
                                                                   : bits.active_lanes(access.lane);
}

}  // namespace

bool is_steered_by_data(const Analysis& analysis, const RegisterInstruction& access) {
  return access.kind == Kind::Append || (takes_indices(access) && !analysis.facts[access.b].is_constant());
}

void require_in_ub(const RegisterInstruction& access, int64_t first, int64_t bytes) {
  if (first >= 0 && first + bytes <= kUbBytesOnA5) return;
  throw OperandError(
      OperandError::Kind::OutOfBounds,
      fmt::format("its {} reaches bytes {} to {} of UB, which has {}", access.name, first, first + bytes, kUbBytesOnA5),
      takes_indices(access) ? "check the indices of the active lanes"
                            : "check the pointer, the offset and the predicate",
      {access.file, static_cast<int>(access.line)});
}

Program::Program(const Analysis& analysis) {
  const auto is_run = [&](ValueId value) {
    const RegisterInstruction& instruction = analysis.maker_of(value);
    return has_side_effect(instruction) ? instruction.kind < Kind::Prime
                                        : !analysis.facts[value].is_constant() && !analysis.facts[value].needed.empty();
  };
  std::vector<ValueId> last_use(analysis.facts.size());
  for (ValueId value = 1; value <= analysis.last(); ++value) {
    const RegisterInstruction& user = analysis.maker_of(value);
    for (const ValueId source : {user.a, user.b, user.c, user.mask})
      last_use[source] = is_run(value) ? value : last_use[source];
  }

  // A value that nothing needs is taken for the constant zero.
  std::vector<Slot> slots(analysis.facts.size()), kept(analysis.constants.size(), -1), unused;
  const auto slot_of = [&](ValueId value) {
    if (slots[value] < 0) return slots[value];
    const auto constant = static_cast<size_t>(std::max(analysis.facts[value].constant, 0));
    if (kept[constant] < 0) {
      kept[constant] = static_cast<Slot>(constants_.size());
      constants_.push_back(analysis.constants[constant]);
    }
    return kept[constant];
  };
  for (ValueId value = 1; value <= analysis.last(); ++value) {
    if (!is_run(value)) continue;
    const RegisterInstruction& instruction = analysis.maker_of(value);
    if (unused.empty()) unused.push_back(~static_cast<Slot>(variables_++));
    slots[value] = unused.back();
    if (!has_side_effect(instruction)) unused.pop_back();
    const bool is_access = reaches_memory(instruction), is_known = analysis.has_constant_mask(instruction);
    steps_.push_back({instruction, slots[value], slot_of(instruction.a), slot_of(instruction.b), slot_of(instruction.c),
                      slot_of(instruction.mask),
                      !is_known || (!is_access && analysis.active_bytes(instruction) != ByteSet::all()),
                      is_steered_by_data(analysis, instruction), is_access ? analysis.moved_bytes(value) : ByteSet()});
    for (const ValueId source : {instruction.a, instruction.b, instruction.c, instruction.mask}) {
      if (slots[source] < 0 &&
          std::exchange(last_use[source], last_use[source] == value ? 0 : last_use[source]) == value)
        unused.push_back(slots[source]);
    }
  }
}

template <typename Notice>
void Program::run(std::byte* ub, std::byte* count, Notice notice) const {
  std::vector<VectorValue> variables(variables_);
  const auto in = [&](Slot slot) -> const VectorValue& {
    return slot >= 0 ? constants_[static_cast<size_t>(slot)] : variables[~static_cast<size_t>(slot)];
  };
  for (const Step& step : steps_) {
    const RegisterInstruction& instruction = step.instruction;
    VectorValue& result = variables[~static_cast<size_t>(step.result)];
    if (!reaches_memory(instruction)) {
      evaluate(instruction, {in(step.a), in(step.b), in(step.c), step.is_masked ? &in(step.mask) : nullptr}, result);
      continue;
    }
    const bool is_store = has_side_effect(instruction);
    const auto move = [&](int64_t byte, int64_t address, int64_t bytes) {
      if (step.is_steered) {
        require_in_ub(instruction, address, bytes);
        notice(is_store, address, bytes);
      }
      is_store ? copy_piece(in(step.a).at(byte), ub + address, bytes)
               : copy_piece(ub + address, result.at(byte), bytes);
    };
    const ByteSet moved = step.is_masked ? step.moved & lanes_under(in(step.mask), instruction) : step.moved;
    if (instruction.kind == Kind::ClearCount) {
      std::memset(count, 0, sizeof(uint64_t));
    } else if (instruction.kind == Kind::StoreCount) {
      std::memcpy(ub + instruction.scalar, count, sizeof(uint32_t));
    } else if (instruction.kind == Kind::Append) {
      int64_t so_far = 0, bytes = 0;
      std::memcpy(&so_far, count, sizeof(uint32_t));
      moved.for_each_run([&](int first, int end) { bytes += end - first; });
      move(0, static_cast<int64_t>(instruction.scalar) + so_far, bytes);
      so_far += bytes;
      std::memcpy(count, &so_far, sizeof so_far);
    } else if (instruction.kind == Kind::Load && instruction.step == 0 && instruction.size < kBlockBytes &&
               !moved.empty()) {
      fill_elements(instruction.type, read_lane<int64_t>(instruction.type, ub + instruction.scalar), result.at(0),
                    instruction.count);
    } else {
      if (!is_store) result = {};
      for_each_piece(instruction, moved, in(step.b), move);
    }
  }
}

void Program::run(const CoreMemory& memory) const {
  run(memory.at(Space::Ub, 0), memory.at(results::kKeptCount), [](bool, int64_t, int64_t) {});
}

void Program::list_steered(const CoreMemory& memory, Access access, std::vector<Region::Extent>& runs) const {
  std::vector<std::byte> ub(memory.at(Space::Ub, 0), memory.at(Space::Ub, kUbBytesOnA5));
  std::array<std::byte, sizeof(uint64_t)> count{};
  std::memcpy(count.data(), memory.at(results::kKeptCount), count.size());
  const size_t before = runs.size();
  run(ub.data(), count.data(), [&](bool is_store, int64_t first, int64_t bytes) {
    if (is_store == (access != Access::Read) && bytes > 0) runs.push_back({first, first + bytes});
  });
  // Single elements would be far too many for the checks.
  std::sort(runs.begin() + static_cast<ptrdiff_t>(before), runs.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
  size_t joined = before;
  for (size_t at = before; at < runs.size(); ++at) {
    if (joined > before && runs[at].first <= runs[joined - 1].end) {
      runs[joined - 1].end = std::max(runs[joined - 1].end, runs[at].end);
    } else {
      runs[joined++] = runs[at];
    }
  }
  runs.resize(joined);
}

}  // namespace ascsim::isa
