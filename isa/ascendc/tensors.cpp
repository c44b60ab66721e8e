// Where tensors and arrays lie, and the scalar unit's accesses to their elements.
#include <cstring>

#include "ascendc/tensor.hpp"
#include "ascsim/placed_array.hpp"
#include "isa/ascendc/call.hpp"
#include "isa/machine/scalar/access.hpp"

namespace ascsim::isa {

void* place_array(Space space, uint32_t bytes) {
  uint32_t& used = core_registers.globals.array_bytes[index_of(space)];
  const uint32_t first = std::exchange(
      used, static_cast<uint32_t>(round_up(used + bytes, space == Space::Ub ? kBlockBytes : kFractalBytes)));
  if (space == Space::Ub && core_registers.core_kind == CoreKind::Vector) return pointer_into<void>(space, first);
  return reinterpret_cast<void*>(uintptr_t{index_of(space)} << kSpaceShift | first);
}

Space space_of_pointer(const volatile void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  return address >> 32 == core_registers.ub_base >> 32 ? Space::Ub : static_cast<Space>(address >> kSpaceShift);
}

}  // namespace ascsim::isa

namespace ascsim::ascendc {
namespace {

void access_element(Call& call, const Element& element) {
  const Space space = element.tensor.space;
  if (space != Space::Gm) call.out.keep_to(core_with(space));
  if (space != Space::Gm && space != Space::Ub && space != Space::Results)
    refuse("the scalar unit reaches only UB and global memory", "copy the data there first");
  const Address address = call.at(element.tensor);
  const auto type = size_of(element.type) == element.bytes ? std::optional(element.type) : std::nullopt;
  if (!element.is_reference) return emit(call.out, ElementAccess{address, element.bytes, element.scalar}, type);
  call.out.may_touch(Pipe::Scalar, run_at(address, space == Space::Gm ? Access::Read : Access::Update, element.bytes));
}

template <typename Number>
uint64_t updated(const WordUpdate& update, uint64_t old_bits) {
  Number old{}, given{};
  std::memcpy(&old, &old_bits, sizeof old);
  std::memcpy(&given, &update.scalar.bits, sizeof given);
  switch (update.kind) {
    case WordUpdate::Kind::Add:
      return std::is_integral_v<Number> ? old_bits + update.scalar.bits : scalar_of<Number>(old + given).bits;
    case WordUpdate::Kind::Max: return scalar_of(std::max(old, given)).bits;
    case WordUpdate::Kind::Min: return scalar_of(std::min(old, given)).bits;
    case WordUpdate::Kind::CompareAndSwap: return old_bits == update.expected ? update.scalar.bits : old_bits;
    default: return update.scalar.bits;
  }
}

void update_word(Call& call, const WordUpdate& update) {
  const int64_t bytes = size_of(update.type);
  if (bytes < 4) refuse("the scalar unit's atomics take elements of 32 or 64 bits", "use a wider type");
  const Region word{Space::Gm, Access::Update, bytes, 0, bytes};
  const ScalarWork work{.waits_for_l2 = true, .route = ScalarRoute::Word, .may_poll = true};
  call.out.add("atomic", {Pipe::Scalar, {word}, work},
               [update, size = static_cast<size_t>(bytes)](const CoreMemory& memory) {
                 uint64_t old = 0;
                 std::memcpy(&old, memory.at(Space::Gm, 0), size);
                 if (memory.result != nullptr) std::memcpy(memory.result, &old, size);
                 const uint64_t now = update.type == DType::F32   ? updated<float>(update, old)
                                      : update.type == DType::I32 ? updated<int32_t>(update, old)
                                      : update.type == DType::I64 ? updated<int64_t>(update, old)
                                                                  : updated<uint64_t>(update, old);
                 std::memcpy(memory.at(Space::Gm, 0), &now, size);
               });
}

}  // namespace

Tensor tensor_at(const AscendC::TBuffAddr& place, DType type) {
  Tensor tensor{space_of(static_cast<AscendC::TPosition>(place.logicPos)), type, place.bufferAddr};
  const auto* buffer = reinterpret_cast<const Buffer*>(place.bufferHandle);
  if (buffer == nullptr) {
    tensor.end = place.dataLen == 0 ? 0 : place.bufferAddr + place.dataLen;
    return tensor;
  }
  tensor.end = buffer->address + buffer->bytes;
  tensor.is_of_pipe = true;
  tensor.is_of_queue = buffer->is_of_queue;
  tensor.state = buffer->state;
  tensor.route = buffer->route;
  return tensor;
}

AscendC::TBuffAddr place_further_on(const AscendC::TBuffAddr& place, uint64_t bytes) {
  return {static_cast<uint32_t>(place.dataLen > bytes ? place.dataLen - bytes : 0),
          static_cast<uint32_t>(place.bufferAddr + bytes), place.bufferHandle, place.logicPos};
}

void* reference_to(const Tensor& element, int64_t bytes, Site site) {
  static uint64_t spare = 0;
  issue(ops::element, {"operator()", {}, element, bytes, {}, {}, true}, site);
  const bool is_here = element.space == Space::Ub && core_registers.core_kind == CoreKind::Vector;
  return is_here ? pointer_into<void>(Space::Ub, element.address) : &(spare = 0);
}

namespace ops {
const DefinitionOf<Element> element = define_call(std::nullopt, access_element);
const DefinitionOf<WordUpdate> word_update = define_call<WordUpdate>(std::nullopt, update_word);
}  // namespace ops

}  // namespace ascsim::ascendc
