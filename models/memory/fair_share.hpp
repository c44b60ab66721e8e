// The bandwidths of HBM, of L2's reads and of its writes, each of which the transfers share equally, up to what they
// can use.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "models/event.hpp"

namespace ascsim::models {

// An order by port makes the result independent of who came first within a cycle.
class FairShare {
 public:
  struct Flow {
    size_t port;
    double bytes;
    double most_per_cycle;
    double hbm_bytes;  // each of its bytes takes so many of HBM's
    double l2_read_bytes;
    double l2_write_bytes;
    double rate = 0;
    Limit limit = Limit::Own;
    std::array<double, 3> cycles_by_limit = {};
  };

  struct Ended {
    size_t port;
    Limit longest_limit;
  };

  void reset(double hbm_bytes_per_cycle, double l2_bytes_per_cycle);

  // The caller advances to the present first.
  void add(const Flow& flow);

  // Moves time on, and appends the transfers that have ended.
  void advance(Cycles now, std::vector<Ended>& finished);

  // How much of a bandwidth has lately been in use, from 0 to 1.
  double hbm_load() const { return hbm_load_; }
  double l2_read_load() const { return l2_read_load_; }

  // Divides the bandwidths among the present transfers, and says when the first of them will end.
  std::optional<Cycles> reallocate();

 private:
  void limit_by(Limit limit, double Flow::*cost, double capacity);
  double demand_for(double Flow::*cost) const;

  std::vector<Flow> flows_;  // by port
  double hbm_ = 0;
  double l2_ = 0;
  double hbm_load_ = 0;
  double l2_read_load_ = 0;
  Cycles now_;
};

}  // namespace ascsim::models
