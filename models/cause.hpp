// Why something happens no sooner than it does: a time, and the unbroken chain of activities that leads up to it.
// Whoever waits takes over the cause of what ended the wait, so the cause of a launch's end is its critical path.
#pragma once

#include <utility>
#include <vector>

#include "models/event.hpp"

namespace ascsim::models {

class Cause {
 public:
  Cause() = default;
  explicit Cause(Cycles start) : time_(start) {}
  Cause(const Cause& other) : Cause(other.link_, other.time_) {}
  Cause(Cause&& other) noexcept : link_(std::exchange(other.link_, nullptr)), time_(other.time_) {}
  Cause& operator=(Cause other) noexcept {
    std::swap(link_, other.link_);
    time_ = other.time_;
    return *this;
  }
  ~Cause();

  Cycles time() const { return time_; }

  // This, and then `activity` up to `end`.
  Cause then(const Activity& activity, Cycles end) const;
  // The same chain, with its last activity lasting up to `end`.
  Cause until(Cycles end) const { return {link_, end}; }

  // A tie keeps the present one.
  void take_if_later(const Cause& other) {
    if (other.time_ > time_) *this = other;
  }

  // The chain in order of time, cut off at `end`.
  std::vector<PathStep> steps(Cycles end) const;

  // Chains share their links, and a link that no cause leads through is freed. When many are alive even so, those of
  // one activity between two forks become one, except for those that the listeners draw.
  static void fold_if_crowded(std::span<Listener* const> listeners);

 private:
  friend class DeferredCause;
  struct Link;
  class Pool;

  Cause(Link* link, Cycles time);
  static void free_chain(Link* link);

  Link* link_ = nullptr;
  Cycles time_;
};

struct Cause::Link {
  Cause before;  // the activity begins at its time
  Activity activity;
  uint32_t holders = 0;
  bool is_placed = true;
  bool can_fold = false;
};

inline Cause::Cause(Link* link, Cycles time) : link_(link), time_(time) {
  if (link_ != nullptr) ++link_->holders;
}

inline Cause::~Cause() {
  if (link_ != nullptr && --link_->holders == 0) free_chain(link_);
}

// A cause whose last link is made only if someone asks for it. Of the unit flag's many blocks, few are ever waited for.
class DeferredCause {
 public:
  DeferredCause() = default;
  explicit DeferredCause(const Cause& cause) : before_(cause), last_(cause.time()) {}
  // `before`, and then the last activity of `model`.
  DeferredCause(const Cause& before, const Cause& model) : before_(before), last_(model.until(before.time())) {}

  Cycles time() const { return last_.time(); }
  DeferredCause until(Cycles end) const {
    DeferredCause later = *this;
    later.last_.time_ = end;
    return later;
  }
  Cause get() const {
    return last_.link_ == nullptr ? before_.until(time()) : before_.then(last_.link_->activity, time());
  }

 private:
  Cause before_;
  Cause last_;
};

inline Activity activity_of(const Event& event, Activity::Kind kind = Activity::Kind::Pipe, Limit limit = Limit::Own) {
  return {kind, event.id.pipe, event.site.line, event.id.core, event.site.file, call_name(event), event.stage, limit};
}

}  // namespace ascsim::models
