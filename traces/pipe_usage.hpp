// Adds up each pipe's busy time and its waits by reason, as the vendor's profiler counts them.
#pragma once

#include <array>
#include <boost/container/flat_map.hpp>
#include <map>
#include <string_view>
#include <vector>

#include "models/event.hpp"

namespace ascsim::traces {

using models::Cycles;

struct PipeTotals {
  Cycles busy;  // includes waits on the unit flag, which are also among the stalls
  isa::Bytes bytes;
  boost::container::flat_map<std::string_view, Cycles> stalls;

  PipeTotals& operator+=(const PipeTotals& other);
};

struct CoreTotals {
  int64_t first_block = 0;
  int64_t blocks = 0;
  Cycles in_blocks;
  Cycles start;  // of its first block
  Cycles end;    // of its last
  std::array<PipeTotals, isa::kPipeCount> pipes;
  std::array<Cycles, isa::kPipeCount> held_by_queue;  // the scalar unit, by the pipe whose queue was full
  std::map<int, Cycles> scalar_waits_by_cross_core_id;
};

class PipeUsage : public models::Listener {
 public:
  void on_event(const models::Event& event) override;
  void on_launch_end(std::span<const models::PathStep> /*critical_path*/) override { by_index_ = {}; }

  // Those that ran.
  const std::map<models::CoreId, CoreTotals>& cores() const { return cores_; }

  // Sums over the cores of one kind.
  PipeTotals totals(isa::CoreKind kind, isa::Pipe pipe) const;
  int64_t cores_that_ran(isa::CoreKind kind) const;
  Cycles time_in_blocks(isa::CoreKind kind) const;

  int64_t instructions() const { return instructions_; }
  int64_t flops() const { return flops_[0] + flops_[1] + flops_[2] + flops_[3]; }
  // These are the sums over the products whose inputs have 4, 8, 16 and 32 bits.
  const std::array<int64_t, 4>& flops_by_width() const { return flops_; }
  isa::Bytes bytes_on(isa::Path path) const { return bytes_[isa::index_of(path)]; }
  const models::Traffic& traffic() const { return traffic_; }

  // This lets it travel to another process.
  template <typename Archive>
  void serialize(Archive& archive) {
    archive(cores_, instructions_, flops_, bytes_, traffic_);
  }

 private:
  std::map<models::CoreId, CoreTotals> cores_;
  std::vector<CoreTotals*> by_index_;  // during the launch
  int64_t instructions_ = 0;
  std::array<int64_t, 4> flops_ = {};
  std::array<isa::Bytes, isa::kPathCount> bytes_ = {};
  models::Traffic traffic_;
};

}  // namespace ascsim::traces
