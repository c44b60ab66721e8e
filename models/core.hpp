// The two kinds of core: their units, their buffers, and how these are joined.
#pragma once

#include "models/units/cube.hpp"
#include "models/units/fixpipe.hpp"
#include "models/units/mte.hpp"
#include "models/units/scalar.hpp"
#include "models/units/vector.hpp"

namespace ascsim::models {

// The dispatcher's way to a core.
class BlockIf : public virtual sc_core::sc_interface {
 public:
  // `on_finish` is called in the cycle in which the last of the core's pipes has drained.
  virtual void start_block(Kernel& kernel, const isa::CoreRegisters& registers, const Cause& dispatched,
                           std::function<void()> on_finish) = 0;
  virtual Cause drained() const = 0;
};

class Core : public sc_core::sc_module, public BlockIf {
 public:
  sc_core::sc_port<LogIf> log{"log"};
  sc_core::sc_port<CrossCoreIf> cross_core{"cross_core"};
  sc_core::sc_port<GlobalMemoryIf> global_memory{"global_memory"};

  // The next launch that uses this core gets zeroed buffers of the chip's sizes.
  void release_buffers();
  void begin_launch(std::optional<uint64_t> jitter_seed);
  void list_queued(InstructionSet& instructions) const;
  virtual std::optional<isa::Region::Extent> unclaimed_results() const { return std::nullopt; }

  // These are for a launch in which nothing can move any more.
  void collect_blocked(std::vector<Blocked>& blocked) const;
  Cycles last_activity() const;
  void abandon();

  void start_block(Kernel& kernel, const isa::CoreRegisters& registers, const Cause& dispatched,
                   std::function<void()> on_finish) final {
    scalar_.start_block(kernel, registers, dispatched, std::move(on_finish));
  }
  Cause drained() const final { return scalar_.core_drained(); }

 protected:
  Core(const sc_core::sc_module_name& name, const UnitPlace& place);

  void add(Buffer& buffer);
  void add(Pipe& pipe);
  void add_mover(Mover& mover);

 private:
  void join(Unit& unit);

  const ChipSpec& chip_;
  Scalar scalar_;
  FlagBank flags_;
  BufferMutexes mutexes_;
  std::vector<Pipe*> pipes_;
  std::vector<Buffer*> buffers_;
};

class CubeCore final : public Core {
 public:
  CubeCore(const sc_core::sc_module_name& name, const UnitPlace& place);

  std::optional<isa::Region::Extent> unclaimed_results() const override { return l0c_.first_readable_run(); }

 private:
  Cube cube_;
  Mte mte1_;
  Mte mte2_;
  Mte mte3_;
  FixPipe fixpipe_;
  L1 l1_;
  Buffer l0a_;
  Buffer l0b_;
  L0c l0c_;
  Buffer bias_table_;
  Buffer fixpipe_buffer_;
  Buffer l0a_scales_;
  Buffer l0b_scales_;
};

class VectorCore final : public Core {
 public:
  VectorCore(const sc_core::sc_module_name& name, const UnitPlace& place);

 private:
  Vector vector_;
  Mte mte2_;
  Mte mte3_;
  Ub ub_;
  Buffer result_registers_;
};

}  // namespace ascsim::models
