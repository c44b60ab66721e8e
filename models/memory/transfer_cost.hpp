// What a transfer asks of global memory, from its bursts and from what L2 holds.
#pragma once

#include "models/event.hpp"
#include "models/memory/l2_cache.hpp"

namespace ascsim::models {

struct Transfer {
  isa::Region region;  // in global memory
  isa::MoveWork work;
  bool bypasses_l2 = false;
};

struct TransferCost {
  // For each byte of the transfer.
  double l2_bytes = 0;
  double hbm_bytes = 0;
  double requests = 0;

  // Shares of its lines.
  double missed = 0;
  double foreign = 0;

  Traffic traffic;
};

// This is when the transfer's lines enter L2.
TransferCost look_up(const Transfer& transfer, size_t core, L2Cache& l2, const ChipSpec& chip);

}  // namespace ascsim::models
