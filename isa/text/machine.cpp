#include "isa/text/machine.hpp"

#include <fmt/format.h>

#include <utility>

#include "ascsim/automatic.hpp"
#include "isa/machine/definition.hpp"
#include "isa/machine/names.hpp"
#include "isa/scalar_code.hpp"
#include "isa/text/notation.hpp"

namespace ascsim::isa::text {
namespace {

constexpr int64_t kFreeSteps = 1'000'000;

// Gives a line to the report on a loop that issues nothing.
struct ScalarCode {};
const auto kScalarCode = define<ScalarCode>("scalar code", [](Lowering& out, const ScalarCode& /*code*/) {
  out.add("scalar code", {Pipe::Scalar, {}, ScalarWork{}}, nullptr);
});

}  // namespace

Machine::Machine(const Module& code, const Traits& traits, Survey* dry_run)
    : module(code), kernel(traits), survey(dry_run), slots_(code.slots) {}

void Machine::begin(const CoreRegisters& registers) {
  core = registers;
  rings = {};
  turns.clear();
  sections_ = 0;
  steps_without_call_ = 0;
}

void Machine::run(const Block& block) {
  for (const Step& step : block.steps) {
    position_ = step.position;
    count_step();
    if (step.operations != 0) add_operations(step.operations, step.position.line);
    step.action(*this);
    for (const Slot slot : step.last_uses) drop(slot);
  }
}

bool Machine::run_on(CoreKind kind, const Block& block) {
  if (kind != core.core_kind) return false;
  ++sections_;
  run(block);
  --sections_;
  return true;
}

void Machine::add_operations(int operations, int line) const {
  if (is_live()) isa::add_operations(operations, Site{module.file.c_str(), line});
}

// After very much arithmetic each step counts as a call, so that the watchdog sees it.
void Machine::count_step() {
  if (!is_live()) {
    if (!survey->may_go_on()) fail("the survey ends here");
  } else if (++steps_without_call_ == kFreeSteps) {
    issue(kScalarCode, {}, Site{module.file.c_str(), position_.line});
  } else if (steps_without_call_ > kFreeSteps) {
    read_system_counter();
  }
}

void Machine::place(Slot slot, Site site) {
  Held& held = slots_[slot];
  TileOperand& tile = held.value.tile;
  held.is_placed = true;
  if (!is_live() || !has_buffer(core.core_kind, tile.space)) return;
  tile.address = new_tile(tile.space, static_cast<uint32_t>(capacity_bytes(tile)), site);
  held.stand_in = tile.address;
}

void Machine::copy(Slot to, Slot from) {
  if (to == from) return;
  if (const auto stand_in = slots_[from].stand_in) retain_tile(*stand_in);
  drop(to);
  if (slots_[from].identity == 0) slots_[from].identity = ++last_identity_;
  slots_[to] = slots_[from];
}

void Machine::make_view(Slot to, Slot from, const TileOperand& view) {
  copy(to, from);
  slots_[to].value.tile = view;
  slots_[to].identity = 0;
}

void Machine::set_valid_shape(Slot slot, int32_t rows, int32_t cols) {
  const int64_t identity = slots_[slot].identity;
  for (Held& held : identity == 0 ? std::span(&slots_[slot], 1) : std::span(slots_)) {
    if (held.identity != identity) continue;
    held.value.tile.valid_rows = rows;
    held.value.tile.valid_cols = cols;
  }
}

void Machine::move(Slot to, Slot from) {
  copy(to, from);
  drop(from);
}

void Machine::drop(Slot slot) {
  Held& held = slots_[slot];
  held.is_placed = false;
  held.identity = 0;
  if (const auto stand_in = std::exchange(held.stand_in, std::nullopt)) release_tile(*stand_in);
}

bool Machine::issues_for(CoreKind kind) const {
  if (kind != core.core_kind && sections_ > 0) {
    fail(fmt::format("this needs a {} core, but is reached from code for the {} core", name_of(kind),
                     name_of(core.core_kind)));
  }
  return is_live() && kind == core.core_kind && (core.subblock_id == 0 || !kernel.is_undivided());
}

void Machine::synchronise(const Sync& sync) {
  if (!is_live()) return;
  note_call();
  isa::synchronise(sync);
}

}  // namespace ascsim::isa::text
