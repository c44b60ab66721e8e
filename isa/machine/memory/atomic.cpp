#include "isa/machine/memory/atomic.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ascsim/machine/copy.hpp"
#include "isa/machine/definition.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {
namespace {

// By their codes; the types' start at 1.
constexpr std::array kTypes = {DType::F32, DType::F16, DType::I16, DType::I32, DType::I8, DType::BF16};
constexpr std::array kOperations = {Binary::Add, Binary::Max, Binary::Min};

AtomicMode decode(uint64_t type, uint64_t operation) {
  if (type == 0) return {};
  if (type > kTypes.size() || operation >= kOperations.size()) {
    throw OperandError(
        OperandError::Kind::Operand,
        fmt::format("finds the atomic mode at type {} and operation {}, which has no meaning", type, operation),
        "choose the mode with the set_atomic intrinsics");
  }
  return {true, kTypes[type - 1], kOperations[operation]};
}

void store_word(Lowering& out, const AtomicWord& word) {
  const uint64_t setting = out[Register::StoreAtomics];
  const AtomicMode mode = decode(store_atomics::kType.of(setting), store_atomics::kOperation.of(setting));
  if (mode.is_on && size_of(mode.type) != word.bytes) {
    out.report(Problem::Kind::Harmful,
               fmt::format("stores {} bytes, but is set up for {}", word.bytes, name_of(mode.type)),
               "give set_st_atomic_cfg the type of the value");
  }
  const Region target{Space::Gm, mode.access(), word.bytes, 0, word.bytes};
  out.add("st_atomic", {Pipe::Scalar, {target}, ScalarWork{.route = ScalarRoute::Word}}, [=](const CoreMemory& memory) {
    mode.store(reinterpret_cast<const std::byte*>(&word.scalar.bits), memory.at(kGlobalStart), word.bytes);
  });
}

}  // namespace

void AtomicMode::store(const std::byte* from, std::byte* to, int64_t bytes) const {
  if (!is_on) return copy_bytes(from, to, bytes);
  with_lane_type(type, [&]<typename Lane>(Lane) {
    constexpr int64_t kAtOnce = 256;
    std::array<Lane, kAtOnce> held, given;
    const int64_t size = size_of(type), elements = bytes / size;
    for (int64_t done = 0; done < elements; done += kAtOnce) {
      const std::span<Lane> lanes(held.data(), static_cast<size_t>(std::min(kAtOnce, elements - done)));
      read_lanes(type, to + done * size, lanes);
      read_lanes(type, from + done * size, std::span<Lane>(given.data(), lanes.size()));
      apply(operation, held.data(), given.data(), lanes);
      write_lanes(type, lanes, to + done * size);
    }
  });
}

AtomicMode atomic_mode(const Lowering& out) {
  return decode(out[control::kAtomicType], out[control::kAtomicOperation]);
}

void begin_atomic_add(Lowering& out, DType type) {
  out.write(control::kAtomicType, static_cast<uint64_t>(std::ranges::find(kTypes, type) - kTypes.begin()) + 1);
  out.write(control::kAtomicOperation, 0);
}

void end_atomic_mode(Lowering& out) { out.write(control::kAtomicType, 0); }

void require_atomic_type(Lowering& out, DType stored) {
  const AtomicMode mode = atomic_mode(out);
  const bool adds_alike =
      !is_real(stored) && !is_real(mode.type) && size_of(stored) == size_of(mode.type) && mode.operation == Binary::Add;
  if (!mode.is_on || mode.type == stored || adds_alike) return;
  out.report(Problem::Kind::Harmful,
             fmt::format("stores {} while the atomic mode is set for {}, so the bytes are combined with memory as "
                         "that type, as on a board",
                         name_of(stored), name_of(mode.type)),
             "call set_atomic_none() before it, or set the mode for the stored type");
}

namespace ops {
const DefinitionOf<AtomicWord> atomic_word = define<AtomicWord>({}, store_word);
}  // namespace ops

}  // namespace ascsim::isa
