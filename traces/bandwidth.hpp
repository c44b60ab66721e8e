// The whole chip's traffic to and from global memory over time, in a bounded number of intervals.
#pragma once

#include <array>
#include <vector>

#include "models/event.hpp"

namespace ascsim::traces {

using models::Cycles;

class Bandwidth {
 public:
  // The paths that cross global memory, then the totals of its reads and writes, and HBM. The vendor has six of them.
  static constexpr std::array<std::string_view, 8> kCurves = {"GM_TO_UB",  "GM_TO_L1",    "UB_TO_GM",    "L1_TO_GM",
                                                              "L0C_TO_GM", "GM_TO_TOTAL", "TOTAL_TO_GM", "HBM"};
  using BytesByCurve = std::array<double, kCurves.size()>;

  explicit Bandwidth(Cycles origin) : origin_(origin) {}

  // A transfer's bytes are spread evenly from its start to its end.
  void add(const models::Event& transfer);

  Cycles start_of(size_t interval) const { return origin_ + static_cast<int64_t>(interval) * length_; }
  Cycles length() const { return length_; }
  const std::vector<BytesByCurve>& intervals() const { return intervals_; }

  // All the intervals from the first that has changed.
  struct Changes {
    Cycles length;
    size_t first = 0;
    std::vector<BytesByCurve> intervals;
  };
  Changes take_changes();
  void apply(const Changes& changes);

 private:
  void double_length();

  Cycles origin_;
  Cycles length_{512};
  std::vector<BytesByCurve> intervals_;
  size_t first_changed_ = 0;
};

}  // namespace ascsim::traces
