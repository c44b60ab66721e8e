// When blocks ran: what a kernel that reads the system counter at its start and end would report.
#pragma once

#include <algorithm>
#include <vector>

#include "models/event.hpp"

namespace ascsim::traces {

class BlockSpans : public models::Listener {
 public:
  struct Span {
    models::Cycles begin;
    models::Cycles end;
  };

  void on_event(const models::Event& event) override {
    if (event.kind != models::EventKind::Block) return;
    const auto block = static_cast<size_t>(event.block);
    spans_.resize(std::max(spans_.size(), block + 1));
    // A block's cores start together, and events arrive by their end.
    spans_[block] = {event.begin, event.end};
  }

  // By block, for a single launch.
  const std::vector<Span>& spans() const { return spans_; }

 private:
  std::vector<Span> spans_;
};

}  // namespace ascsim::traces
