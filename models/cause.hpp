// Why something happens no sooner than it does: a time, and the unbroken chain of activities that leads up to it.
// Whoever waits takes over the cause of what ended the wait, so the cause of a launch's end is its critical path.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "models/instruction.hpp"

namespace ascsim::models {

// An Activity in few bytes.
struct Doing {
  const Label* label = nullptr;
  uint16_t lane = 0;
  Activity::Kind kind = Activity::Kind::Pipe;
  Limit limit = Limit::Own;
  bool is_held_back = false;  // what follows inherits this, up to the next signal
};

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
  void prefetch() const { __builtin_prefetch(link_, 1); }

  // This, and then an activity up to `end`.
  Cause then(Doing doing, Cycles end) const;
  // The same chain, with its last activity lasting up to `end`.
  Cause until(Cycles end) const { return {link_, end}; }

  // The same two, in place.
  void go_on(Doing doing, Cycles end);
  void last_until(Cycles end) { time_ = end; }

  // A tie keeps the present one.
  void take_if_later(const Cause& other) {
    if (other.time_ > time_) *this = other;
  }

  // The chain in order of time, cut off at `end`.
  std::vector<PathStep> steps(Cycles end) const;

  // Chains share their links, and a link that no cause leads through is freed. When many are alive even so, fold()
  // makes one of all those of one activity between two forks, except for those that are drawn.
  static bool is_crowded() { return pool.alive > pool.crowd && stays_crowded(); }
  static void fold(const std::function<bool(CoreId, Cycles)>& is_drawn);

 private:
  struct Link;

  struct Pool {
    Link* unheld;  // the last links of chains that nobody holds; each still holds the link before it
    size_t alive;
    size_t crowd;
  };
  static constexpr size_t kLeastCrowd = size_t{1} << 12;
  static inline Pool pool = {nullptr, 0, kLeastCrowd};

  Cause(Link* link, Cycles time);
  static void release(Link* link);
  static Link& take_link();
  static void add_links();
  static bool stays_crowded();
  static void fold_run_before(Link& last);

  Link* link_ = nullptr;
  Cycles time_;
};

struct alignas(32) Cause::Link {
  Link* before = nullptr;
  Cycles begin;
  union {
    const Label* label = nullptr;
    Link* next_unheld;
  };
  uint32_t holders = 0;
  uint16_t lane = 0;
  Activity::Kind kind = Activity::Kind::Pipe;
  Limit limit : 2 = Limit::Own;
  bool is_placed : 1 = true;
  bool can_fold : 1 = false;
  bool is_held_back : 1 = false;
};

inline Cause::Cause(Link* link, Cycles time) : link_(link), time_(time) {
  if (link_ != nullptr) ++link_->holders;
}

inline Cause::~Cause() { release(link_); }

inline void Cause::release(Link* link) {
  if (link == nullptr || --link->holders != 0) return;
  link->next_unheld = std::exchange(pool.unheld, link);
  --pool.alive;
}

// An unheld chain is taken apart only as its links are needed.
inline Cause::Link& Cause::take_link() {
  if (pool.unheld == nullptr) add_links();
  Link& link = *pool.unheld;
  pool.unheld = link.next_unheld;
  ++pool.alive;
  if (link.before != nullptr) __builtin_prefetch(link.before->before, 1);
  release(link.before);
  return link;
}

inline void Cause::go_on(Doing doing, Cycles end) {
  Link& link = take_link();
  link.before = link_;
  link.begin = time_;
  link.label = doing.label;
  link.holders = 1;
  link.lane = doing.lane;
  link.kind = doing.kind;
  link.limit = doing.limit;
  link.is_placed = true;
  link.is_held_back =
      doing.is_held_back || (doing.kind == Activity::Kind::Pipe && link_ != nullptr && link_->is_held_back);
  link_ = &link;
  time_ = end;
}

inline Cause Cause::then(Doing doing, Cycles end) const {
  Cause longer = *this;
  longer.go_on(doing, end);
  return longer;
}

// A cause whose last link is made only if someone asks for it. Of the unit flag's many blocks, few are ever waited for.
class DeferredCause {
 public:
  DeferredCause() = default;
  explicit DeferredCause(Cause before, Doing last = {}) : before_(std::move(before)), last_(last) {}

  Cause until(Cycles end) const { return last_.label == nullptr ? before_.until(end) : before_.then(last_, end); }
  Cause get() const { return until(before_.time()); }

 private:
  Cause before_;
  Doing last_;
};

}  // namespace ascsim::models
