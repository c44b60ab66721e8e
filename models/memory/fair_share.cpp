#include "models/memory/fair_share.hpp"

#include <algorithm>

namespace ascsim::models {

void FairShare::reset(double bytes_per_cycle) {
  transfers_.clear();
  capacity_ = static_cast<int64_t>(std::ceil(bytes_per_cycle * kScale));
}

void FairShare::add(size_t port, Bytes bytes, double port_bytes_per_cycle) {
  const Transfer transfer{static_cast<int64_t>(std::ceil(port_bytes_per_cycle * kScale)), port,
                          bytes.count() * static_cast<int64_t>(kScale), 0};
  const auto order = [](const Transfer& t) { return std::pair(t.limit, t.port); };
  transfers_.insert(std::ranges::upper_bound(transfers_, order(transfer), {}, order), transfer);
}

void FairShare::advance(Cycles now, std::vector<size_t>& finished) {
  const int64_t elapsed = (now - now_).count();
  now_ = now;
  for (Transfer& transfer : transfers_) {
    transfer.remaining -= transfer.rate * elapsed;
    if (transfer.remaining <= 0) finished.push_back(transfer.port);
  }
  std::erase_if(transfers_, [](const Transfer& transfer) { return transfer.remaining <= 0; });
}

std::optional<Cycles> FairShare::reallocate() {
  if (transfers_.empty()) return std::nullopt;
  // What a slow port cannot use of its share is left for the faster ones after it.
  int64_t unused = capacity_, waiting = std::ssize(transfers_), soonest = INT64_MAX;
  for (Transfer& transfer : transfers_) {
    const bool port_bound = transfer.limit * waiting <= unused;
    transfer.rate = port_bound ? transfer.limit : isa::ceil_div(unused, waiting);
    if (port_bound) {
      unused -= transfer.rate;
      --waiting;
    }
    soonest = std::min(soonest, isa::ceil_div(transfer.remaining, transfer.rate));
  }
  return now_ + Cycles(soonest);
}

}  // namespace ascsim::models
