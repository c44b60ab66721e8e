// Adds up each pipe's busy time and its waits by reason, as the vendor's profiler counts them.
#pragma once

#include <array>
#include <map>
#include <set>
#include <string_view>

#include "models/event.hpp"

namespace ascsim::traces {

using models::Cycles;

// Sums over the cores of one kind.
struct PipeTotals {
  Cycles busy;  // includes waits on the unit flag, which are also among the stalls
  std::map<std::string_view, Cycles> stalls;
};

class PipeUsage : public models::Listener {
 public:
  void on_event(const models::Event& event) override;

  const PipeTotals& totals(isa::CoreKind kind, isa::Pipe pipe) const {
    return totals_[isa::index_of(kind)][isa::index_of(pipe)];
  }
  int64_t cores_that_ran(isa::CoreKind kind) const { return std::ssize(cores_[isa::index_of(kind)]); }
  Cycles time_in_blocks(isa::CoreKind kind) const { return in_blocks_[isa::index_of(kind)]; }
  int64_t instructions() const { return instructions_; }
  int64_t flops() const { return flops_; }
  isa::Bytes bytes_on(isa::Path path) const { return bytes_[isa::index_of(path)]; }
  const models::Traffic& traffic() const { return traffic_; }

 private:
  std::array<std::array<PipeTotals, isa::kPipeCount>, 2> totals_;
  std::array<std::set<models::CoreId>, 2> cores_;
  std::array<Cycles, 2> in_blocks_;
  int64_t instructions_ = 0;
  int64_t flops_ = 0;
  std::array<isa::Bytes, isa::kPathCount> bytes_ = {};
  models::Traffic traffic_;
};

}  // namespace ascsim::traces
