// A bandwidth that transfers share equally, each up to the rate of its own port (max-min fairness).
#pragma once

#include <optional>
#include <vector>

#include "models/cycles.hpp"

namespace ascsim::models {

// Integer arithmetic and an order by port make the result independent of who came first within a cycle.
class FairShare {
 public:
  void reset(double bytes_per_cycle);

  // The caller advances to the present first.
  void add(size_t port, Bytes bytes, double port_bytes_per_cycle);

  // Moves time on, and appends the ports whose transfers have ended.
  void advance(Cycles now, std::vector<size_t>& finished);

  // Divides the bandwidth among the present transfers, and says when the first of them will end.
  std::optional<Cycles> reallocate();

 private:
  static constexpr double kScale = 1 << 20;  // amounts and rates count this fraction of a byte

  struct Transfer {
    int64_t limit;
    size_t port;
    int64_t remaining;
    int64_t rate;
  };

  std::vector<Transfer> transfers_;  // by limit, then by port
  int64_t capacity_ = 0;
  Cycles now_;
};

}  // namespace ascsim::models
