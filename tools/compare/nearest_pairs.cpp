#include "tools/compare/nearest_pairs.hpp"

#include <map>
#include <queue>
#include <set>

namespace ascsim::compare {
namespace {

// The nearest pair shares a place, or has no occupied place between its two. So only neighbours are candidates.
class NumberLine {
 public:
  NumberLine(std::span<const std::array<int64_t, 2>> a, std::span<const int64_t> b) : a_(a), b_(b) {
    for (size_t i = 0; i < a.size(); ++i) {
      for (const int64_t place : a[i]) places_[place].a.insert(i);
    }
    for (size_t i = 0; i < b.size(); ++i) places_[b[i]].b.insert(i);
    for (auto place = places_.begin(); place != places_.end(); ++place) offer_pairs_of(place);
  }

  std::vector<std::pair<size_t, size_t>> take_pairs(int64_t reach) {
    std::vector<std::pair<size_t, size_t>> pairs;
    std::vector<bool> is_a_taken(a_.size()), is_b_taken(b_.size());
    while (!candidates_.empty()) {
      const auto [distance, a, b] = candidates_.top();
      candidates_.pop();
      if (distance > reach) break;
      if (is_a_taken[a] || is_b_taken[b]) continue;
      is_a_taken[a] = is_b_taken[b] = true;
      pairs.emplace_back(a, b);
      for (const int64_t place : a_[a]) remove(place, &Occupants::a, a);
      remove(b_[b], &Occupants::b, b);
    }
    return pairs;
  }

 private:
  struct Occupants {
    std::set<size_t> a;
    std::set<size_t> b;
  };
  using Places = std::map<int64_t, Occupants>;
  using Candidate = std::tuple<int64_t, size_t, size_t>;  // the distance and the two indexes

  void offer(Places::iterator of_a, Places::iterator of_b) {
    if (of_a->second.a.empty() || of_b->second.b.empty()) return;
    candidates_.emplace(std::abs(of_a->first - of_b->first), *of_a->second.a.begin(), *of_b->second.b.begin());
  }

  // Those within the place, and those with the place before it.
  void offer_pairs_of(Places::iterator place) {
    if (place == places_.end()) return;
    offer(place, place);
    if (place == places_.begin()) return;
    offer(place, std::prev(place));
    offer(std::prev(place), place);
  }

  void remove(int64_t number, std::set<size_t> Occupants::*side, size_t index) {
    const auto place = places_.find(number);
    if (place == places_.end()) return;
    (place->second.*side).erase(index);
    const auto next = std::next(place);
    if (place->second.a.empty() && place->second.b.empty()) {
      places_.erase(place);
    } else {
      offer_pairs_of(place);
    }
    offer_pairs_of(next);
  }

  std::span<const std::array<int64_t, 2>> a_;
  std::span<const int64_t> b_;
  Places places_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates_;
};

}  // namespace

std::vector<std::pair<size_t, size_t>> nearest_pairs(std::span<const std::array<int64_t, 2>> a,
                                                     std::span<const int64_t> b, int64_t reach) {
  return NumberLine(a, b).take_pairs(reach);
}

}  // namespace ascsim::compare
