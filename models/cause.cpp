#include "models/cause.hpp"

#include <algorithm>
#include <boost/container/flat_map.hpp>
#include <deque>
#include <tuple>

namespace ascsim::models {

class Cause::Pool {
 public:
  // Never destroyed, like the chip that holds its links.
  static Pool& get() {
    static Pool* const kPool = new Pool;
    return *kPool;
  }

  // An unheld chain is taken apart only as its links are needed, so that the next one can be fetched meanwhile.
  Link& take() {
    release(std::exchange(next_, nullptr));
    ++alive_;
    std::vector<Link*>& source = unheld_.empty() ? spare_ : unheld_;
    if (source.empty()) return links_.emplace_back();
    Link& link = *source.back();
    source.pop_back();
    next_ = std::exchange(link.before.link_, nullptr);
    if (next_ != nullptr) {
      __builtin_prefetch(next_, 1);
      __builtin_prefetch(&next_->holders, 1);
    }
    return link;
  }
  void give_back_chain(Link& last) {
    --alive_;
    unheld_.push_back(&last);
  }

  bool is_crowded() {
    if (alive_ <= crowd_) return false;
    release(std::exchange(next_, nullptr));
    while (!unheld_.empty()) {
      Link* link = spare_.emplace_back(unheld_.back());
      unheld_.pop_back();
      release(std::exchange(link->before.link_, nullptr));
    }
    return alive_ > crowd_;
  }

  void fold(std::span<Listener* const> listeners) {
    for (Link& link : links_) link.can_fold = false;
    for (const Link& link : links_) {
      Link* earlier = link.before.link_;
      if (earlier == nullptr || earlier->holders > 1) continue;
      earlier->can_fold = std::ranges::none_of(listeners, [&](const Listener* listener) {
        return listener->draws(earlier->activity.core, earlier->before.time_);
      });
    }
    for (Link& link : links_) {
      if (link.holders > 0 && !link.can_fold) fold_run_before(link);
    }
    crowd_ = std::max({kLeastCrowd, 2 * alive_, links_.size() / 2});
  }

 private:
  static constexpr size_t kLeastCrowd = size_t{1} << 12;

  struct Sum {
    Link* link;
    Cycles length;
  };

  // Literals are told apart by their addresses; two copies of one are summed later.
  using Key = std::tuple<int, const char*, Activity::Kind, isa::Pipe, isa::CoreKind, const char*, const char*, Limit>;
  static Key key_of(const Activity& activity) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
    return {activity.line,        activity.name.data(), activity.kind,  activity.pipe,
            activity.core.kind(), activity.file,        activity.stage, activity.limit};
  }

  void release(Link* link) {
    if (link != nullptr && --link->holders == 0) give_back_chain(*link);
  }

  void fold_run_before(Link& last) {
    Link* link = last.before.link_;
    if (link == nullptr || !link->can_fold) return;
    sums_.clear();
    Cycles time = last.before.time_;
    while (link != nullptr && link->can_fold) {
      Link* const earlier = std::exchange(link->before.link_, nullptr);
      const auto [sum, is_first] = sums_.try_emplace(key_of(link->activity), Sum{link});
      sum->second.length += time - link->before.time_;
      time = link->before.time_;
      if (!is_first) {
        link->holders = 0;
        give_back_chain(*link);
      }
      link = earlier;
    }
    for (const auto& [key, sum] : sums_) {
      sum.link->before.link_ = std::exchange(link, sum.link);
      sum.link->before.time_ = std::exchange(time, time + sum.length);
      sum.link->is_placed = false;
    }
    last.before.link_ = link;
  }

  std::deque<Link> links_;
  boost::container::flat_map<Key, Sum> sums_;
  std::vector<Link*> spare_;
  std::vector<Link*> unheld_;  // each still holds the link before it
  Link* next_ = nullptr;       // what the link that was last taken held, until the next is taken
  size_t alive_ = 0;
  size_t crowd_ = kLeastCrowd;
};

Cause Cause::then(const Activity& activity, Cycles end) const {
  Link& link = Pool::get().take();
  link.before = *this;
  link.activity = activity;
  link.is_placed = true;
  return {&link, end};
}

void Cause::free_chain(Link* link) { Pool::get().give_back_chain(*link); }

std::vector<PathStep> Cause::steps(Cycles end) const {
  std::vector<PathStep> path;
  end = std::min(end, time_);
  for (const Link* link = link_; link != nullptr; link = link->before.link_) {
    if (link->before.time_ >= end) continue;
    path.push_back({link->activity, link->before.time_, end, link->is_placed});
    end = link->before.time_;
  }
  std::ranges::reverse(path);
  return path;
}

void Cause::fold_if_crowded(std::span<Listener* const> listeners) {
  if (Pool::get().is_crowded()) Pool::get().fold(listeners);
}

}  // namespace ascsim::models
