// Finds an access's rivals where regions overlap too many others to list them, as sliding windows do. Of the touches
// that one line made on one pipe, the latest that overlaps the access stands for all: if it is ordered, so are they.
#pragma once

#include <boost/circular_buffer.hpp>
#include <map>

#include "sim/checks/races/touch.hpp"

namespace ascsim::sim {

// Regions of one shelf, each with a rank. It is a treap whose nodes know the bounds and the best rank below them.
class RankedRegions {
 public:
  void set_rank(const TouchedRegion& touched, int64_t rank) { root_ = set_rank(root_, leaf_of(touched, rank)); }

  struct Ranked {
    const TouchedRegion* touched = nullptr;
    int64_t rank = 0;
  };
  // Null if none with a rank above 0 overlaps the region. `pitch` is the shelf's.
  Ranked highest_overlapping(const isa::Region& region, int64_t pitch) const;

  template <typename Visit>
  void for_each(Visit visit) const {
    for (const Node& node : nodes_) visit(node.own);
  }

 private:
  static constexpr int kNone = -1;

  struct Bounds {
    int64_t best_rank;
    isa::Region::Extent bytes;
    isa::Region::Extent columns;
  };
  struct Node {
    Ranked own;
    std::array<int64_t, 3> position;
    Bounds own_bounds;
    Bounds below;  // itself included
    std::array<int, 2> children = {kNone, kNone};
  };
  struct Search;

  static Node leaf_of(const TouchedRegion& touched, int64_t rank);
  Node& node(int index) { return nodes_[static_cast<size_t>(index)]; }
  const Node& node(int index) const { return nodes_[static_cast<size_t>(index)]; }
  int set_rank(int root, const Node& leaf);
  void update_bounds(int root);
  void descend(int root, Search& search) const;

  std::vector<Node> nodes_;
  int root_ = kNone;
};

class LatestTouches {
 public:
  // Each pipe's touches must come in their order.
  void note(const TouchedRegion& touched, const Touch& touch);
  // Valid until the next call.
  const std::vector<const TouchedRegion*>& rivals_of(const TouchedRegion& access);

 private:
  // Between vector instructions the distance counts, so the latest may be safe where one just before it is not.
  static constexpr size_t kRecentVectorTouches = 64;

  struct Source {
    Use use;
    int strand;
    models::PlaceId place;
    bool has_unit_flag;
    int width;
    int64_t pitch;

    auto operator<=>(const Source&) const = default;
  };
  // Nothing orders a block after an earlier one, so the latest touch of those is wanted too.
  struct History {
    int64_t block = 0;
    RankedRegions in_block;
    RankedRegions before_block;
  };

  void add_latest(const Source& source, RankedRegions& regions, int64_t last_block, const isa::Region& region);

  std::map<Source, History> sources_;
  boost::circular_buffer<const TouchedRegion*> recent_on_vector_pipe_{kRecentVectorTouches};
  std::vector<const TouchedRegion*> rivals_;
};

}  // namespace ascsim::sim
