#include "models/core.hpp"

namespace ascsim::models {

CubeCore::CubeCore(const sc_core::sc_module_name& name, const UnitPlace& place)
    : Core(name, place),
      cube_("cube", place),
      mte1_("mte1", place, isa::Pipe::Mte1),
      mte2_("mte2", place, isa::Pipe::Mte2),
      mte3_("mte3", place, isa::Pipe::Mte3),
      fixpipe_("fixpipe", place),
      l1_("l1", place.clock, place.chip),
      l0a_("l0a", place.chip, isa::Space::L0a),
      l0b_("l0b", place.chip, isa::Space::L0b),
      l0c_("l0c", place.chip),
      bias_table_("bias_table", place.chip, isa::Space::Bias),
      fixpipe_buffer_("fixpipe_buffer", place.chip, isa::Space::Scaling),
      l0a_scales_("l0a_scales", place.chip, isa::Space::LeftScales),
      l0b_scales_("l0b_scales", place.chip, isa::Space::RightScales) {
  add(cube_);
  for (Mover* mover : std::array<Mover*, 4>{&mte1_, &mte2_, &mte3_, &fixpipe_}) add_mover(*mover);
  for (Buffer* buffer :
       std::array<Buffer*, 8>{&l1_, &l0a_, &l0b_, &l0c_, &bias_table_, &fixpipe_buffer_, &l0a_scales_, &l0b_scales_})
    add(*buffer);
  mte1_.l1(l1_);
  mte2_.l1(l1_);
  cube_.l0c(l0c_);
  fixpipe_.l0c(l0c_);
}

VectorCore::VectorCore(const sc_core::sc_module_name& name, const UnitPlace& place)
    : Core(name, place),
      vector_("vector", place),
      mte2_("mte2", place, isa::Pipe::Mte2),
      mte3_("mte3", place, isa::Pipe::Mte3),
      ub_("ub", place.chip),
      result_registers_("result_registers", place.chip, isa::Space::Results) {
  add_mover(vector_);
  add_mover(mte2_);
  add_mover(mte3_);
  add(ub_);
  add(result_registers_);
  vector_.ub(ub_);
}

Core::Core(const sc_core::sc_module_name& name, const UnitPlace& place)
    : sc_module(name), chip_(place.chip), scalar_("scalar", place), flags_("flags"), mutexes_("mutexes") {
  join(scalar_);
  scalar_.global_memory(global_memory);
}

void Core::join(Unit& unit) {
  unit.log(log);
  unit.flags(flags_);
  unit.mutexes(mutexes_);
  unit.cross_core(cross_core);
}

void Core::add(Buffer& buffer) {
  scalar_.buffers(buffer);
  buffers_.push_back(&buffer);
}

void Core::add(Pipe& pipe) {
  join(pipe);
  scalar_.pipes(pipe);
  pipes_.push_back(&pipe);
}

void Core::add_mover(Mover& mover) {
  add(mover);
  mover.global_memory(global_memory);
}

void Core::release_buffers() {
  for (Buffer* buffer : buffers_) buffer->release();
}

void Core::begin_launch(std::optional<uint64_t> jitter_seed) {
  flags_.begin_launch();
  mutexes_.begin_launch(chip_.architecture);
  for (Buffer* buffer : buffers_) buffer->begin_launch();
  for (Pipe* pipe : pipes_) pipe->begin_launch(jitter_seed);
  scalar_.begin_launch(jitter_seed);
}

void Core::list_queued(InstructionSet& instructions) const {
  for (const Pipe* pipe : pipes_) pipe->list_queued(instructions);
}

void Core::collect_blocked(std::vector<Blocked>& blocked) const {
  const auto collect = [&](const Unit& unit) {
    if (const std::optional<Blocked> waiting = unit.blocked())
      blocked.emplace_back(*waiting).event.block = scalar_.block();
  };
  collect(scalar_);
  for (const Pipe* pipe : pipes_) collect(*pipe);
}

Cycles Core::last_activity() const {
  Cycles last = scalar_.last_activity();
  for (const Pipe* pipe : pipes_) last = std::max(last, pipe->last_activity());
  return last;
}

void Core::abandon() {
  scalar_.abandon();
  for (Pipe* pipe : pipes_) pipe->abandon();
}

}  // namespace ascsim::models
