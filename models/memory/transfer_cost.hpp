// What a transfer asks of global memory, from its bursts and from what L2 holds.
#pragma once

#include "models/instruction.hpp"
#include "models/memory/l2_cache.hpp"

namespace ascsim::models {

struct Transfer {
  isa::Region region;  // in global memory
  isa::MoveWork work;
  bool bypasses_l2 = false;
  const Ticket* indexed_by = nullptr;  // the running instruction, if its indices choose what it touches of the region
};

struct TransferCost {
  // These are what one byte of the transfer takes.
  double l2_bytes = 0;
  double hbm_bytes = 0;
  double port_bytes = 1;
  double requests = 0;
  double requests_if_missed = 0;  // a load into fractals takes a missed line in parts, each a request of its own

  double missed = 0;          // the share of its lines
  uint64_t newest_found = 0;  // as in L2Cache::Lookup
  Traffic traffic;
};

// This is when the transfer's lines enter L2. `runs` are the bytes that its indices name, if those are known.
TransferCost look_up(const Transfer& transfer, std::span<const isa::Region::Extent> runs, L2Cache& l2,
                     const ChipSpec& chip);

}  // namespace ascsim::models
