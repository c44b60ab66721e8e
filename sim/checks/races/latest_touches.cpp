#include "sim/checks/races/latest_touches.hpp"

#include <algorithm>

#include "isa/machine/hash.hpp"

namespace ascsim::sim {
namespace {

using Extent = isa::Region::Extent;

Extent hull_of(Extent a, Extent b) { return {std::min(a.first, b.first), std::max(a.end, b.end)}; }

// Whether `columns`, repeated every `pitch` bytes, meet `others`.
bool meet_in_some_row(Extent columns, Extent others, int64_t pitch) {
  const int64_t gap = ((columns.end - 1 - others.first) % pitch + pitch) % pitch;
  return gap < (columns.end - columns.first) + (others.end - others.first) - 1;
}

}  // namespace

struct RankedRegions::Search {
  const isa::Region& region;
  Extent bytes;
  int64_t pitch;  // 0 if the region does not keep to the shelf's columns
  Ranked best;

  bool may_gain_from(const Bounds& bounds) const {
    return bounds.best_rank > best.rank && bounds.bytes.first < bytes.end && bytes.first < bounds.bytes.end &&
           (pitch == 0 || meet_in_some_row({bytes.first, bytes.first + region.burst}, bounds.columns, pitch));
  }
};

RankedRegions::Node RankedRegions::leaf_of(const TouchedRegion& touched, int64_t rank) {
  const Shelving shelving(touched.region);
  const Bounds bounds{rank, touched.region.extent(), {shelving.column, shelving.column + touched.region.burst}};
  return {{&touched, rank}, {shelving.band, shelving.column, bounds.bytes.first}, bounds, bounds};
}

// Returns the new root. A node's priority is the hash of its index.
int RankedRegions::set_rank(int root, const Node& leaf) {
  if (root == kNone) {
    nodes_.push_back(leaf);
    return static_cast<int>(nodes_.size()) - 1;
  }
  if (node(root).own.touched == leaf.own.touched) {
    node(root).own = leaf.own;
    node(root).own_bounds = leaf.own_bounds;
    update_bounds(root);
    return root;
  }
  const auto order_of = [](const Node& any) { return std::tie(any.position, any.own.touched->number); };
  const size_t side = order_of(leaf) < order_of(node(root)) ? 0 : 1;
  const int child = set_rank(node(root).children[side], leaf);
  const bool rises = isa::hash_of(child, 1) > isa::hash_of(root, 1);
  node(root).children[side] = rises ? std::exchange(node(child).children[1 - side], root) : child;
  update_bounds(root);
  if (!rises) return root;
  update_bounds(child);
  return child;
}

void RankedRegions::update_bounds(int root) {
  Bounds all = node(root).own_bounds;
  for (const int child : node(root).children) {
    if (child == kNone) continue;
    const Bounds& part = node(child).below;
    all = {std::max(all.best_rank, part.best_rank), hull_of(all.bytes, part.bytes), hull_of(all.columns, part.columns)};
  }
  node(root).below = all;
}

RankedRegions::Ranked RankedRegions::highest_overlapping(const isa::Region& region, int64_t pitch) const {
  Search search{region, region.extent(), pitch != 0 && Shelving(region).pitch % pitch == 0 ? pitch : 0};
  descend(root_, search);
  return search.best;
}

// The better side goes first, which mostly rules out the rest.
void RankedRegions::descend(int root, Search& search) const {
  if (root == kNone || !search.may_gain_from(node(root).below)) return;
  const Node& here = node(root);
  auto [first, second] = here.children;
  if (first == kNone || (second != kNone && node(second).below.best_rank > node(first).below.best_rank))
    std::swap(first, second);
  descend(first, search);
  if (search.may_gain_from(here.own_bounds) && search.region.overlaps(here.own.touched->region)) search.best = here.own;
  descend(second, search);
}

void LatestTouches::note(const TouchedRegion& touched, const Touch& touch) {
  const Shelving shelving(touched.region);
  History& history = sources_[{touched.use, touch.stamp.strand.index, touch.place, touch.has_unit_flag, shelving.width,
                               shelving.pitch}];
  if (std::exchange(history.block, touch.block) != touch.block) {
    std::exchange(history.in_block, {}).for_each([&](const RankedRegions::Ranked& old) {
      history.before_block.set_rank(*old.touched, old.rank);
    });
  }
  history.in_block.set_rank(touched, touch.stamp.count);
  if (touch.id.pipe == isa::Pipe::Vector) recent_on_vector_pipe_.push_back(&touched);
}

const std::vector<const TouchedRegion*>& LatestTouches::rivals_of(const TouchedRegion& access) {
  rivals_.clear();
  for (auto& [source, history] : sources_) {
    if (!conflict(source.use, access.use)) continue;
    add_latest(source, history.before_block, history.block - 1, access.region);
    add_latest(source, history.in_block, history.block, access.region);
  }
  for (const TouchedRegion* recent : recent_on_vector_pipe_) {
    if (conflict(recent->use, access.use) && recent->region.overlaps(access.region)) rivals_.push_back(recent);
  }
  std::ranges::sort(rivals_, {}, &TouchedRegion::number);
  rivals_.erase(std::ranges::unique(rivals_).begin(), rivals_.end());
  return rivals_;
}

// A rank is out of date once a cached store has been flushed, or the region has been touched again in another way.
void LatestTouches::add_latest(const Source& source, RankedRegions& regions, int64_t last_block,
                               const isa::Region& region) {
  for (;;) {
    const auto [touched, rank] = regions.highest_overlapping(region, source.pitch);
    if (touched == nullptr) return;
    const Touch& touch = *touched->touch_by({source.strand}, source.place);
    const int64_t true_rank =
        touch.block <= last_block && touch.has_unit_flag == source.has_unit_flag ? touch.stamp.count : 0;
    if (rank == true_rank) return rivals_.push_back(touched);
    regions.set_rank(*touched, true_rank);
  }
}

}  // namespace ascsim::sim
