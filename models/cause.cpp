#include "models/cause.hpp"

#include <tsl/robin_map.h>

#include <algorithm>
#include <memory>

#include "isa/machine/hash.hpp"

namespace ascsim::models {
namespace {

constexpr size_t kLinksAtOnce = 1024;

// Never destroyed, like the chip that holds the links.
template <typename Link>
std::vector<std::unique_ptr<std::array<Link, kLinksAtOnce>>>& all_links() {
  static auto* const kLinks = new std::vector<std::unique_ptr<std::array<Link, kLinksAtOnce>>>;
  return *kLinks;
}

template <typename Link, typename Visit>
void for_each_held(Visit visit) {
  for (const auto& links : all_links<Link>()) {
    for (Link& link : *links) {
      if (link.holders > 0) visit(link);
    }
  }
}

}  // namespace

void Cause::add_links() {
  for (Link& link : *all_links<Link>().emplace_back(std::make_unique<std::array<Link, kLinksAtOnce>>()))
    link.next_unheld = std::exchange(pool.unheld, &link);
}

// The count of links that are alive includes those that only unheld chains lead through.
bool Cause::stays_crowded() {
  Link* bare = nullptr;
  while (pool.unheld != nullptr) {
    Link& link = *std::exchange(pool.unheld, pool.unheld->next_unheld);
    release(std::exchange(link.before, nullptr));
    link.next_unheld = std::exchange(bare, &link);
  }
  pool.unheld = bare;
  // Walking the free links again must be paid for by many new ones.
  const size_t spare = all_links<Link>().size() * kLinksAtOnce - pool.alive;
  if (pool.alive <= pool.crowd) pool.crowd = std::max(pool.crowd, pool.alive + spare / 2);
  return pool.alive > pool.crowd;
}

void Cause::fold(const std::function<bool(CoreId, Cycles)>& is_drawn) {
  for_each_held<Link>([](Link& link) { link.can_fold = false; });
  for_each_held<Link>([&](const Link& link) {
    Link* earlier = link.before;
    if (earlier != nullptr && earlier->holders == 1)
      earlier->can_fold = !is_drawn(core_of_lane(earlier->lane), earlier->begin);
  });
  for_each_held<Link>([](Link& link) {
    if (!link.can_fold) fold_run_before(link);
  });
  pool.crowd = std::max({kLeastCrowd, 2 * pool.alive, all_links<Link>().size() * kLinksAtOnce / 2});
}

void Cause::fold_run_before(Link& last) {
  Link* link = last.before;
  if (link == nullptr || !link->can_fold) return;
  using Key = std::pair<const Label*, size_t>;
  struct Sum {
    Key key;
    Link* link;
    Cycles length;
  };
  using Hash =
      decltype([](const Key& key) { return isa::hash_of(reinterpret_cast<uintptr_t>(key.first), key.second); });
  // These keep their memory, as a long run folds again and again.
  static auto& sum_of = *new tsl::robin_map<Key, size_t, Hash>;
  static auto& sums = *new std::vector<Sum>;
  sums.clear();

  Cycles time = last.begin;
  while (link != nullptr && link->can_fold) {
    Link* const earlier = std::exchange(link->before, nullptr);
    const size_t lane_in_any_core = lane_of({0, std::min(core_of_lane(link->lane).part, 1)}, pipe_of_lane(link->lane));
    const size_t how = (lane_in_any_core * 8 + isa::index_of(link->kind)) * 4 + isa::index_of(link->limit);
    const auto [sum, is_first] = sum_of.try_emplace({link->label, how * 2 + (link->is_held_back ? 1 : 0)}, sums.size());
    (is_first ? sums.emplace_back(Sum{sum->first, link}) : sums[sum->second]).length += time - link->begin;
    time = link->begin;
    if (!is_first) release(link);
    link = earlier;
  }
  for (const Sum& sum : sums) {
    sum.link->before = std::exchange(link, sum.link);
    sum.link->begin = std::exchange(time, time + sum.length);
    sum.link->is_placed = false;
    sum_of.erase(sum.key);
  }
  last.before = link;
}

std::vector<PathStep> Cause::steps(Cycles end) const {
  std::vector<PathStep> path;
  end = std::min(end, time_);
  for (const Link* link = link_; link != nullptr; link = link->before) {
    if (link->begin >= end) continue;
    const Event event = link->label->event({core_of_lane(link->lane), pipe_of_lane(link->lane)}, 0, {});
    path.push_back({activity_of(event, link->kind, link->limit), link->begin, end, link->is_placed});
    Activity& activity = path.back().activity;
    activity.figure = link->label->figure;
    activity.waste = link->label->waste;
    activity.is_held_back = link->is_held_back;
    end = link->begin;
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace ascsim::models
