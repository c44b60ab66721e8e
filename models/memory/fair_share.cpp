#include "models/memory/fair_share.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace ascsim::models {
namespace {

constexpr double kRoundingError = 1e-6;  // in cycles
// A queue takes about so long to fill or to empty.
constexpr double kLoadMemoryCycles = 1000;

double choose(bool condition, double if_so, double if_not) {
  const uint64_t mask = condition ? UINT64_MAX : 0;
  return std::bit_cast<double>((std::bit_cast<uint64_t>(if_so) & mask) | (std::bit_cast<uint64_t>(if_not) & ~mask));
}

}  // namespace

void FairShare::reset(double hbm_bytes_per_cycle, double l2_bytes_per_cycle) {
  flows_.clear();
  hbm_ = hbm_bytes_per_cycle;
  l2_ = l2_bytes_per_cycle;
  hbm_load_ = l2_read_load_ = 0;
}

void FairShare::add(const Flow& flow) {
  flows_.insert(std::ranges::upper_bound(flows_, flow.port, {}, &Flow::port), flow);
}

void FairShare::advance(Cycles now, std::vector<Ended>& finished) {
  const double elapsed = (now - std::exchange(now_, now)).real();
  const size_t before = finished.size();
  double hbm_used = 0, l2_used = 0;
  for (Flow& flow : flows_) {
    hbm_used += flow.rate * flow.hbm_bytes;
    l2_used += flow.rate * flow.l2_read_bytes;
    flow.bytes -= flow.rate * elapsed;
    flow.cycles_by_limit[isa::index_of(flow.limit)] += elapsed;
    if (flow.bytes > flow.rate * kRoundingError) continue;
    const auto& cycles = flow.cycles_by_limit;
    finished.push_back({flow.port, static_cast<Limit>(std::ranges::max_element(cycles) - cycles.begin())});
  }
  const double weight = std::max(elapsed, 0.0) / (std::max(elapsed, 0.0) + kLoadMemoryCycles);
  hbm_load_ += weight * (hbm_used / hbm_ - hbm_load_);
  l2_read_load_ += weight * (l2_used / l2_ - l2_read_load_);
  if (finished.size() > before)
    std::erase_if(flows_, [](const Flow& flow) { return flow.bytes <= flow.rate * kRoundingError; });
}

// What a slow transfer cannot use of its share is left for the others. Which those are is not predictable, so the loops
// have no branches.
void FairShare::limit_by(Limit limit, double Flow::*cost, double capacity) {
  double share = capacity / static_cast<double>(flows_.size());
  for (size_t limited = flows_.size(), before = 0; limited != before;) {
    before = std::exchange(limited, 0);
    double unused = capacity;
    for (const Flow& flow : flows_) {
      const double wanted = flow.rate * flow.*cost;
      limited += wanted > share ? 1 : 0;
      unused -= choose(wanted > share, 0, wanted);
    }
    if (limited == 0) return;
    share = std::max(share, unused / static_cast<double>(limited));
  }
  for (Flow& flow : flows_) {
    const bool is_limited = flow.rate * flow.*cost > share;
    flow.rate = choose(is_limited, share / flow.*cost, flow.rate);
    flow.limit = std::array{flow.limit, limit}[is_limited ? 1 : 0];
  }
}

double FairShare::demand_for(double Flow::*cost) const {
  double demand = 0;
  for (const Flow& flow : flows_) demand += flow.rate * flow.*cost;
  return demand;
}

std::optional<Cycles> FairShare::reallocate() {
  if (flows_.empty()) return std::nullopt;
  double hbm_demand = 0, read_demand = 0, write_demand = 0;
  for (Flow& flow : flows_) {
    flow.rate = flow.most_per_cycle;
    flow.limit = Limit::Own;
    hbm_demand += flow.rate * flow.hbm_bytes;
    read_demand += flow.rate * flow.l2_read_bytes;
    write_demand += flow.rate * flow.l2_write_bytes;
  }
  if (hbm_demand > hbm_) {
    limit_by(Limit::Hbm, &Flow::hbm_bytes, hbm_);
    read_demand = demand_for(&Flow::l2_read_bytes);
    write_demand = demand_for(&Flow::l2_write_bytes);
  }
  if (read_demand > l2_) limit_by(Limit::L2, &Flow::l2_read_bytes, l2_);
  if (write_demand > l2_) limit_by(Limit::L2, &Flow::l2_write_bytes, l2_);
  double soonest = flows_.front().bytes / flows_.front().rate;
  for (const Flow& flow : flows_) {
    if (flow.bytes < soonest * flow.rate) soonest = flow.bytes / flow.rate;
  }
  return now_ + std::max(Cycles(1), whole_cycles(soonest - kRoundingError / 2));
}

}  // namespace ascsim::models
