#include "isa/machine/scalar/access.hpp"

#include <cstring>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/definition.hpp"

namespace ascsim::isa {
namespace {

void add_access(Lowering& out, const ElementAccess& access, const ScalarWork& work, std::optional<DType> type = {}) {
  const bool writes = access.scalar.is_present;
  Region element = run_at(access.address, writes ? Access::Write : Access::Read, access.bytes);
  element.alignment = access.bytes;
  element.type = type;
  out.add(writes ? "store" : "load", {Pipe::Scalar, {element}, work}, [access, writes](const CoreMemory& memory) {
    const auto bytes = static_cast<size_t>(access.bytes);
    if (writes) {
      std::memcpy(memory.at(access.address), &access.scalar.bits, bytes);
    } else if (memory.result != nullptr) {
      std::memcpy(memory.result, memory.at(access.address), bytes);
    }
  });
}

void access_element(Lowering& out, const ElementAccess& access) { emit(out, access); }

void access_word(Lowering& out, const WordAccess& word) {
  const bool reads = !word.scalar.is_present;
  add_access(out, {{.space = Space::Gm}, word.bytes, word.scalar},
             {.waits_for_l2 = reads, .route = ScalarRoute::Word, .may_poll = reads});
}

void follow_pointer(Lowering& out, const PointerAccess& access) {
  constexpr int64_t kRegisterBytes = 8;
  const ScalarWork work{.memory_accesses = ceil_div(access.bytes, kRegisterBytes),
                        .route = access.address.space == Space::Gm ? ScalarRoute::Cache : ScalarRoute::Direct,
                        .may_poll = access.is_volatile};
  if (access.moves_bytes) return add_access(out, {access.address, access.bytes, access.scalar}, work);
  Region bytes = run_at(access.address, access.scalar.is_present ? Access::Write : Access::Read, access.bytes);
  bytes.alignment = std::min(access.alignment, kRegisterBytes);
  out.add(access.scalar.is_present ? "store" : "load", {Pipe::Scalar, {bytes}, work}, nullptr);
}

void add_to_word(Lowering& out, const WordAccess& word) {
  const Region counter{Space::Gm, Access::Update, sizeof(uint32_t), 0, sizeof(uint32_t)};
  const ScalarWork work{.waits_for_l2 = true, .route = ScalarRoute::Word, .may_poll = true};
  out.add("st_atomic", {Pipe::Scalar, {counter}, work}, [step = word.scalar.bits](const CoreMemory& memory) {
    auto& value = *reinterpret_cast<uint32_t*>(memory.at(Space::Gm, 0));
    if (memory.result != nullptr) std::memcpy(memory.result, &value, sizeof value);
    value += static_cast<uint32_t>(step);
  });
}

// It is charged the round trip that fetches the line again.
void flush_cache(Lowering& out, const CacheFlush& flush) {
  const ScalarRoute route = flush.is_of_every_line ? ScalarRoute::FlushAll : ScalarRoute::FlushLine;
  out.add("dcci", {Pipe::Scalar, {}, ScalarWork{.waits_for_l2 = true, .route = route}}, nullptr);
}

}  // namespace

void emit(Lowering& out, const ElementAccess& access, std::optional<DType> type) {
  add_access(out, access, {.route = access.address.space == Space::Gm ? ScalarRoute::Cache : ScalarRoute::Direct},
             type);
}

void emit(Lowering& out, const Fence& /*fence*/) {
  out.add("dsb", {Pipe::Scalar, {}, ScalarWork{.route = ScalarRoute::Fence}}, nullptr);
}

void emit(Lowering& out, ScalarLoop loop) {
  out.add("scalar loop", {Pipe::Scalar, std::move(loop.footprint), ScalarWork{loop.accesses}}, std::move(loop.values));
}

namespace ops {
const DefinitionOf<ElementAccess> get_value = define<ElementAccess>("GetValue", access_element);
const DefinitionOf<ElementAccess> set_value = define<ElementAccess>("SetValue", access_element);
const DefinitionOf<PointerAccess> scalar_load = define<PointerAccess>("load", follow_pointer);
const DefinitionOf<PointerAccess> scalar_store = define<PointerAccess>("store", follow_pointer);
const DefinitionOf<WordAccess> ld_dev = define<WordAccess>("ld_dev", access_word);
const DefinitionOf<WordAccess> st_dev = define<WordAccess>("st_dev", access_word);
const DefinitionOf<WordAccess> fetch_add = define<WordAccess>("SYNCALL", add_to_word);
const DefinitionOf<CacheFlush> dcci = define<CacheFlush>("dcci", flush_cache);
const DefinitionOf<Fence> dsb = define<Fence>("dsb", [](Lowering& out, const Fence& fence) { emit(out, fence); });
const DefinitionOf<RegisterWrite> write_register = define<RegisterWrite>(
    {}, [](Lowering& out, const RegisterWrite& write) { out.write(write.which, write.value, write.bits); });
const DefinitionOf<MaskWrite> write_mask =
    define<MaskWrite>({}, [](Lowering& out, const MaskWrite& mask) { out.set_mask(mask.high, mask.low); });
}  // namespace ops

}  // namespace ascsim::isa
