#include "models/core.hpp"

#include "models/units/cube.hpp"
#include "models/units/fixpipe.hpp"
#include "models/units/vector.hpp"

namespace ascsim::models {

Core::Core(const sc_core::sc_module_name& name, ChipState& chip, CoreId id)
    : sc_module(name), state_{.chip = chip, .id = id}, scalar_("scalar", state_) {
  chip.cores.push_back(&state_);
  pipes_.push_back(std::make_unique<Mte>("mte2", state_, isa::Pipe::Mte2));
  pipes_.push_back(std::make_unique<Mte>("mte3", state_, isa::Pipe::Mte3));
  if (id.kind() == isa::CoreKind::Vector) {
    pipes_.push_back(std::make_unique<Vector>("vector", state_));
  } else {
    pipes_.push_back(std::make_unique<Mte>("mte1", state_, isa::Pipe::Mte1));
    pipes_.push_back(std::make_unique<Cube>("cube", state_));
    pipes_.push_back(std::make_unique<FixPipe>("fixpipe", state_));
  }
}

void Core::release_buffers() { buffers_ = {}; }

void Core::begin_launch() {
  const ChipSpec& spec = state_.chip.spec;
  state_.memory.architecture = spec.architecture;
  for (size_t i = isa::index_of(isa::Space::Ub); i < buffers_.size(); ++i) {
    const auto space = static_cast<isa::Space>(i);
    if (buffers_[i] || !has_buffer(state_.id.kind(), space) || spec.capacity[i] == Bytes(0)) continue;
    buffers_[i] =
        space == isa::Space::Ub ? map_memory_at_4gib_boundary(spec.capacity[i]) : map_memory(spec.capacity[i]);
    state_.memory.buffers[i] = buffers_[i].get();
  }
  for (int part = 0; part < kCoresPerAiCore; ++part) {
    state_.memory.ai_core[static_cast<size_t>(part)] =
        &state_.chip.cores[CoreId{state_.id.ai_core, part}.index()]->memory;
  }
  state_.flags = {};
  state_.mutexes = {};
  state_.l1_banks = {};
  if (state_.id.kind() == isa::CoreKind::Cube) state_.unit_flags.reset(spec.capacity[isa::index_of(isa::Space::L0c)]);
  scalar_.begin_launch();
  for (const auto& pipe : pipes_) pipe->begin_launch();
}

void Core::abandon() {
  scalar_.abandon();
  for (const auto& pipe : pipes_) pipe->abandon();
}

void Core::collect_blocked(std::vector<Blocked>& blocked) const {
  for (const Unit* unit : state_.units) {
    if (unit == nullptr) continue;
    if (auto waiting = unit->blocked()) blocked.push_back(std::move(*waiting));
  }
}

void Core::collect_unclaimed(std::vector<Unclaimed>& unclaimed) const {
  if (const auto bytes = state_.unit_flags.first_readable_run()) unclaimed.push_back({state_.id, *bytes});
}

}  // namespace ascsim::models
