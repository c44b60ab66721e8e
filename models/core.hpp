// A cube core or a vector core: its scalar unit, its pipes and its buffers.
#pragma once

#include <memory>

#include "models/memory/mapping.hpp"
#include "models/units/scalar.hpp"

namespace ascsim::models {

class Core : public sc_core::sc_module {
 public:
  Core(const sc_core::sc_module_name& name, ChipState& chip, CoreId id);

  // Gives up the buffers. The next launch that uses this core gets zeroed ones of the chip's sizes.
  void release_buffers();
  void begin_launch();
  void abandon();
  void collect_blocked(std::vector<Blocked>& blocked) const;
  void collect_unclaimed(std::vector<Unclaimed>& unclaimed) const;

  CoreId id() const { return state_.id; }
  Scalar& scalar() { return scalar_; }

 private:
  CoreState state_;
  std::array<Mapping, isa::kSpaceCount> buffers_;
  Scalar scalar_;
  std::vector<std::unique_ptr<QueuedUnit>> pipes_;
};

}  // namespace ascsim::models
