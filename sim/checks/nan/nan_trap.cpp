#include "sim/checks/nan/nan_trap.hpp"

#include <algorithm>
#include <ranges>

namespace ascsim::sim {
namespace {

using isa::DType;

std::optional<DType> real_type_of(const OperandBytes& operand) {
  const std::optional<DType> type = operand.region->type;
  return type && is_real(*type) ? type : std::nullopt;
}

// `visit` also gets the element's index in the operand.
template <typename Visit>
void for_each_non_finite(const OperandBytes& operand, DType type, Visit visit) {
  const auto size = static_cast<size_t>(size_of(type));
  int64_t index = 0;
  for (const std::span<std::byte> run : operand.runs) {
    for (size_t offset = 0; offset + size <= run.size(); offset += size, ++index) {
      if (const Number number = number_at(&run[offset], type); number != Number::Finite)
        visit(&run[offset], number, index);
    }
  }
}

const std::byte* element_at(const OperandBytes& operand, int64_t offset) {
  for (const std::span<std::byte> run : operand.runs) {
    if (offset < std::ssize(run)) return run.data() + offset;
    offset -= std::ssize(run);
  }
  return nullptr;
}

// Such a call makes no new numbers, and the indices among its results may look like NaNs. FixPipe converts, and an
// atomic store adds.
bool only_copies(const Operation& operation) {
  using isa::Access, isa::Region, isa::VectorClass;
  const isa::Part& part = *operation.part;
  const auto has = [&](Access access) {
    return std::ranges::count(operation.footprint(), access, &Region::access) > 0;
  };
  if (const auto* vector = std::get_if<isa::VectorWork>(&part.work)) {
    return std::ranges::any_of(vector->steps, [&](const isa::VectorStep& step) {
      const bool picks_extreme = step.operation == VectorClass::Reduce && vector->steps.size() == 1;
      return picks_extreme || step.operation == VectorClass::Sort || step.operation == VectorClass::Merge;
    });
  }
  if (std::holds_alternative<isa::ScalarWork>(part.work))
    return part.has_result && (has(Access::Read) || has(Access::Update));
  return std::holds_alternative<isa::MoveWork>(part.work) && part.pipe != isa::Pipe::Fix && !has(Access::Update);
}

// A scalar store may have no type. No integer is likely to have the bits that the host's arithmetic gives a NaN.
bool stores_float_nan(const OperandBytes& result) {
  return result.size == sizeof(float) && (load_as<uint32_t>(result.runs.front().data()) & 0x7fffffff) == 0x7fc00000;
}

models::Event kept_copy(models::Event event) {
  event.part = nullptr;
  event.footprint = {};
  return event;
}

}  // namespace

bool NanTrap::looks_at(const Operation& operation) {
  pass_ = operation.part->has_result ? passes_.pass_of(operation) : passes_.next_pass_of(operation);
  return !operation.footprint().empty() && !(taints_.empty() && only_copies(operation));
}

void NanTrap::after(const Operation& operation) {
  store_.reset();
  const std::vector<Source> tainted = tainted_sources();
  if (trial_.results().empty()) return note_scalar_read(operation, tainted);
  for (const OperandBytes& result : trial_.results()) {
    for (const std::span<std::byte> run : result.runs) taints_.clear(run);
  }
  if (operation.part->values.empty() || (tainted.empty() && only_copies(operation))) return;

  std::optional<DType> usual_type;
  if (operation.part->pipe == isa::Pipe::Scalar && !trial_.results().front().region->type) {
    const ScalarRead* read = scalar_read_before(operation.event);
    if (read != nullptr && size_of(read->type) == trial_.results().front().size) usual_type = read->type;
    if (stores_float_nan(trial_.results().front())) usual_type = DType::F32;
  }
  // A plain copy keeps the elements as they were made, whatever type it is given.
  const bool keeps_type = std::holds_alternative<isa::MoveWork>(operation.part->work) && only_copies(operation);
  Suspects suspects = find_suspects(tainted.empty() ? usual_type : tainted.front().type, keeps_type);
  pass_on(operation, tainted, suspects);
  if (only_copies(operation)) return;
  // Where the type is only borrowed from a source, the bits may be any integer's.
  if (!usual_type) std::erase_if(suspects, [](const Suspect& suspect) { return !real_type_of(*suspect.result); });
  excuse_given(suspects);
  const Suspects overflows = take_overflows_of_integers(operation, suspects);
  excuse_constants(operation, suspects);
  suspects.insert(suspects.begin(), overflows.begin(), overflows.end());
  if (!suspects.empty()) blame(operation, suspects);
}

std::vector<NanTrap::Source> NanTrap::tainted_sources() {
  std::vector<Source> tainted;
  for (const OperandBytes& source : trial_.sources()) {
    int64_t passed = 0;
    for (const std::span<std::byte> run : source.runs) {
      const size_t known = tainted.size();
      taints_.for_each_in(run, [&](Taints::Element element) {
        const auto position =
            static_cast<double>(passed + (element.at - run.data())) / static_cast<double>(source.size);
        tainted.push_back({std::move(element), position});
      });
      if (tainted.size() > known && source.region->space == isa::Space::Gm) taints_.note_read(run);
      passed += std::ssize(run);
    }
  }
  return tainted;
}

// What scalar code does with a value is not seen. So a call that gives NaNs or infinities whatever its sources hold is
// taken to have them from the last such value that its core has read.
void NanTrap::note_scalar_read(const Operation& operation, std::span<const Source> tainted) {
  constexpr size_t kMostKept = 64;
  if (trial_.sources().size() != 1) return;
  const OperandBytes& read = trial_.sources().front();
  if (read.size != 2 && read.size != 4) return;
  if (tainted.empty() && read.region->type && !real_type_of(read)) return;
  const DType type =
      tainted.empty() ? real_type_of(read).value_or(read.size == 4 ? DType::F32 : DType::F16) : tainted.front().type;
  if (size_of(type) > read.size || number_at(read.runs.front().data(), type) == Number::Finite) return;
  const models::Event& event = operation.event;
  std::deque<ScalarRead>& reads = scalar_reads_[event.id.core];
  reads.push_back({event.id.sequence, event.block, type, tainted.empty() ? Taint{} : tainted.front().taint});
  if (reads.size() > kMostKept) reads.pop_front();
}

const NanTrap::ScalarRead* NanTrap::scalar_read_before(const models::Event& event) const {
  const auto reads = scalar_reads_.find(event.id.core);
  if (reads == scalar_reads_.end()) return nullptr;
  for (const ScalarRead& read : reads->second | std::views::reverse) {
    if (read.block == event.block && read.sequence < event.id.sequence) return &read;
  }
  return nullptr;
}

NanTrap::Suspects NanTrap::find_suspects(std::optional<DType> usual_type, bool overrules) const {
  Suspects suspects;
  for (const OperandBytes& result : trial_.results()) {
    const std::optional<DType> type = real_type_of(result) && !overrules ? real_type_of(result) : usual_type;
    if (!type) continue;
    for_each_non_finite(result, *type, [&](std::byte* at, Number number, int64_t index) {
      suspects.push_back({at, *type, number, &result, index});
    });
  }
  return suspects;
}

NanTrap::Suspects NanTrap::take_changed(Suspects& suspects, const Trial::Changes& changes, int byte) {
  Suspects changed;
  if (suspects.empty() || changes.empty()) return changed;
  trial_.run_with(changes, byte, [&] {
    const auto rest = std::ranges::stable_partition(
        suspects, [](const Suspect& suspect) { return number_at(suspect.at, suspect.type) == suspect.number; });
    changed.assign(rest.begin(), rest.end());
    suspects.erase(rest.begin(), rest.end());
  });
  return changed;
}

// The trial tells which results come of the tainted sources. Each takes the taint that lies at its own position in a
// source, or next after it, which is exact for lanewise work, copies, and reductions of rows.
void NanTrap::pass_on(const Operation& operation, std::span<const Source> tainted, Suspects& suspects) {
  Trial::Changes changes;
  std::vector<const Source*> by_position;
  for (const Source& source : tainted) {
    changes.emplace_back(source.at, static_cast<size_t>(size_of(source.type)));
    by_position.push_back(&source);
  }
  const auto position_of = [](const Source* source) { return source->position; };
  std::ranges::stable_sort(
      by_position, {}, [](const Source* source) { return std::pair(source->position, source->taint.origin->serial); });
  for (const Suspect& suspect : take_changed(suspects, changes)) {
    const double position =
        static_cast<double>(suspect.index * size_of(suspect.type)) / static_cast<double>(suspect.result->size);
    const auto next = std::ranges::lower_bound(by_position, position, {}, position_of);
    mark(operation, suspect, (next == by_position.end() ? by_position.back() : *next)->taint);
  }
}

// A NaN or infinity in the inputs or in a mask may spread. But a NaN that comes of infinities is new.
void NanTrap::excuse_given(Suspects& suspects) {
  if (suspects.empty()) return;
  Trial::Changes nans, all;
  trial_.look_at_sources([&] {
    for (const OperandBytes& source : trial_.sources()) {
      // If the type is unknown, the two 16-bit readings also cover the upper half of a float.
      for (const DType type : {DType::F16, DType::BF16, DType::F32}) {
        if (source.region->type ? source.region->type != type : type == DType::F32) continue;
        for_each_non_finite(source, type, [&](std::byte* at, Number number, int64_t /*index*/) {
          all.emplace_back(at, static_cast<size_t>(size_of(type)));
          const bool may_be_infinite = !source.region->type && number_at(at, DType::BF16) > Number::Nan;
          if (number == Number::Nan && !may_be_infinite) nans.push_back(all.back());
        });
      }
    }
  });
  const auto is_nan = [](const Suspect& suspect) { return suspect.number == Number::Nan; };
  Suspects infinities;
  std::ranges::remove_copy_if(suspects, std::back_inserter(infinities), is_nan);
  std::erase_if(suspects, std::not_fn(is_nan));
  take_changed(suspects, nans);
  take_changed(infinities, all);
  suspects.insert(suspects.end(), infinities.begin(), infinities.end());
}

// A conversion's infinity goes with small integers, and is positive with large ones. A mask's does not behave so.
NanTrap::Suspects NanTrap::take_overflows_of_integers(const Operation& operation, Suspects& suspects) {
  if (operation.part->list_indexed) return {};
  Trial::Changes integers;
  for (const OperandBytes& source : trial_.sources()) {
    if (source.region->space != isa::Space::Gm && source.region->type && size_of(*source.region->type) >= 2 &&
        !real_type_of(source))
      integers.insert(integers.end(), source.runs.begin(), source.runs.end());
  }
  Suspects dependent = take_changed(suspects, integers, 0), overflows;
  if (dependent.empty()) return {};
  trial_.run_with(integers, kPositiveByte, [&] {
    const auto rest = std::ranges::stable_partition(
        dependent, [](const Suspect& suspect) { return number_at(suspect.at, suspect.type) != Number::PlusInfinity; });
    overflows.assign(rest.begin(), rest.end());
    dependent.erase(rest.begin(), rest.end());
  });
  suspects.insert(suspects.end(), dependent.begin(), dependent.end());
  return overflows;
}

// An infinity that comes out the same for any sources was asked for, as a mask or a padding is.
void NanTrap::excuse_constants(const Operation& operation, Suspects& suspects) {
  if (suspects.empty()) return;
  Trial::Changes everything;
  for (const OperandBytes& source : trial_.sources()) {
    if (source.region->space == isa::Space::Gm) return;  // it may be read-only
    if (real_type_of(source) || (!source.region->type && !operation.part->list_indexed))
      everything.insert(everything.end(), source.runs.begin(), source.runs.end());
  }
  const ScalarRead* read = scalar_read_before(operation.event);
  Suspects made = take_changed(suspects, everything);
  // A scalar of infinity makes one of either sign, but one that was read is accounted for.
  if (read == nullptr) std::ranges::copy(take_changed(suspects, everything, kNegativeByte), std::back_inserter(made));
  for (const Suspect& suspect : suspects) {
    if (read != nullptr && read->taint.origin) mark(operation, suspect, read->taint);
    if (read == nullptr && suspect.number == Number::Nan) made.push_back(suspect);
  }
  suspects = std::move(made);
}

void NanTrap::blame(const Operation& operation, const Suspects& suspects) {
  constexpr size_t kMostWithOperands = 64;
  const auto origin =
      std::make_shared<NanOrigin>(NanOrigin{kept_copy(operation.event),
                                            pass_,
                                            ++serial_,
                                            operation.instruction->part,
                                            {operation.footprint().begin(), operation.footprint().end()},
                                            operation.memory});
  // Only a call of one kind of lanewise instruction has, for each result, the element at the same index of each source.
  const auto* vector = std::get_if<isa::VectorWork>(&operation.part->work);
  const bool is_lanewise = vector != nullptr && !vector->registers && trial_.results().size() == 1;
  trial_.look_at_sources([&] {
    for (const Suspect& suspect : suspects | std::views::take(is_lanewise ? kMostWithOperands : 0)) {
      NanOrigin::Operands operands{suspect.at};
      for (const OperandBytes& source : trial_.sources()) {
        const std::optional<DType> type = real_type_of(source);
        if (!type || operands.values.size() == operands.values.capacity() ||
            source.size / size_of(*type) != suspect.result->size / size_of(suspect.type))
          return;
        operands.values.push_back(value_at(element_at(source, suspect.index * size_of(*type)), *type));
      }
      origin->operands.push_back(operands);
    }
  });
  for (const Suspect& suspect : suspects) mark(operation, suspect, {origin, suspect.at, suspect.number});
}

void NanTrap::mark(const Operation& operation, const Suspect& suspect, Taint taint) {
  const bool is_stored = suspect.result->region->space == isa::Space::Gm;
  if (is_stored && !store_) store_ = std::make_shared<const models::Event>(kept_copy(operation.event));
  taints_.add({suspect.at, suspect.type, std::move(taint), is_stored ? store_ : nullptr});
}

}  // namespace ascsim::sim
