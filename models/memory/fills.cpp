#include "models/memory/fills.hpp"

#include <algorithm>

namespace ascsim::models {

void Fills::add(Fill fill, Cycles now) {
  if (fills_.size() >= crowd_) {
    std::erase_if(fills_, [&](const Fill& other) { return other.complete && *other.complete <= now; });
    crowd_ = 2 * fills_.size() + 16;
  }
  fills_.push_back(std::move(fill));
}

Fills::Fill* Fills::bringing(uint64_t arrival) {
  const auto fill = std::ranges::lower_bound(fills_, arrival, {}, &Fill::last);
  return fill != fills_.end() && fill->first <= arrival ? &*fill : nullptr;
}

}  // namespace ascsim::models
