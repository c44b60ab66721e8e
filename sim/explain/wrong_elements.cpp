#include "sim/explain/wrong_elements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "sim/extent_set.hpp"

namespace ascsim::sim {
namespace {

using Store = GlobalStores::Store;

// "rows 3, 8-11 of 64", or "all 64 rows". Ranges that follow a pattern are given by it.
std::string spell_ranges(const ExtentSet& set, std::string_view noun, std::optional<int64_t> out_of) {
  constexpr size_t kMostShown = 5;
  const std::vector<std::pair<int64_t, int64_t>> ranges(set.ranges().begin(), set.ranges().end());
  if (out_of && *out_of > 1 && set.covers({0, *out_of})) return fmt::format("all {}", plural(*out_of, noun));
  std::vector<std::string> shown;
  for (const auto& [first, end] : ranges | std::views::take(kMostShown))
    shown.push_back(end - first == 1 ? std::to_string(first) : fmt::format("{}-{}", first, end - 1));
  const bool is_one = ranges.size() == 1 && ranges[0].second - ranges[0].first == 1;
  std::string text = fmt::format("{}{} {}", noun, is_one ? "" : "s", fmt::join(shown, ", "));
  if (ranges.size() > kMostShown) {
    const int64_t step = ranges[1].first - ranges[0].first;
    const bool is_regular = std::ranges::adjacent_find(ranges, [&](const auto& one, const auto& next) {
                              return next.first - one.first != step || next.second - one.second != step;
                            }) == ranges.end();
    text += is_regular ? fmt::format(" and so on, every {}, to {}", step, ranges.back().second - 1)
                       : fmt::format(" and more, to {}", ranges.back().second - 1);
  }
  return out_of ? fmt::format("{} of {}", text, *out_of) : text;
}

class Locator {
 public:
  Locator(const WrongElements& wrong, const GlobalStores& stores)
      : wrong_(wrong), stores_(stores.within({wrong.address, address_of(wrong.rows * wrong.cols)})) {
    for (const auto& [first, end] : wrong.runs) bytes_.add({address_of(first), address_of(end)});
  }

  std::string rows_and_columns() const {
    ExtentSet rows, cols;
    for (const auto& [first, end] : wrong_.runs) {
      const int64_t first_col = first % wrong_.cols, last_col = (end - 1) % wrong_.cols;
      rows.add({first / wrong_.cols, (end - 1) / wrong_.cols + 1});
      if (end - first >= wrong_.cols) {
        cols.add({0, wrong_.cols});
      } else if (first_col <= last_col) {
        cols.add({first_col, last_col + 1});
      } else {
        cols.add({first_col, wrong_.cols});
        cols.add({0, last_col + 1});
      }
    }
    const std::string place =
        wrong_.rows == 1 ? spell_ranges(cols, "element", wrong_.cols)
                         : spell_ranges(rows, "row", wrong_.rows) + "; " + spell_ranges(cols, "column", wrong_.cols);
    return fmt::format("{} is wrong in {}{}", wrong_.tensor, place,
                       wrong_.has_more ? "; and in more, which were not traced" : "");
  }

  std::string tiles() const {
    int64_t spoilt = 0;
    ExtentSet blocks, written;
    for (const Store& store : stores_) {
      if (!touches(store, bytes_)) continue;
      ++spoilt;
      blocks.add({store.block, store.block + 1});
      store.region.for_each_burst([&](int64_t start) { written.add({start, start + store.region.burst}); });
    }
    if (stores_.empty()) return "the kernel stored nothing to it";
    const std::string all = plural(std::ssize(stores_), "stored tile");
    if (spoilt == 0) return fmt::format("all of those lie outside its {}", all);
    const bool are_all_stored = std::ranges::all_of(bytes_.ranges(), [&](const auto& range) {
      return written.covers({range.first, range.second});
    });
    return fmt::format("that touches {} of its {}, from {}{}", spoilt, all, spell_ranges(blocks, "block", std::nullopt),
                       are_all_stored ? "" : "; the rest was never stored");
  }

  std::string first_writer() const {
    const int64_t first = bytes_.ranges().begin()->first;
    ExtentSet element;
    element.add({first, first + 1});
    for (const Store& store : stores_ | std::views::reverse) {
      if (!touches(store, element)) continue;
      return fmt::format("{} was written by {}; {} saves it", element_at(first), describe(store),
                         dump_options(store.where->file, store.where->line, store.block, store.pass));
    }
    std::string unwritten = fmt::format("no store wrote {}", element_at(first));
    if (stores_.empty()) return unwritten;
    // A tail is missed by the store that stops just before it.
    const Store& nearest = *std::ranges::min_element(stores_, {}, [&](const Store& store) {
      int64_t least = INT64_MAX;
      store.region.for_each_burst([&](int64_t start) {
        least = std::min(least,
                         start > first ? start - first + wrong_.element_bytes : first - (start + store.region.burst));
      });
      return least;
    });
    return fmt::format("{}; the nearest is {}", unwritten, describe(nearest));
  }

 private:
  int64_t address_of(int64_t index) const { return wrong_.address + index * wrong_.element_bytes; }

  std::string element_at(int64_t address) const {
    const int64_t index = (address - wrong_.address) / wrong_.element_bytes;
    if (wrong_.rows == 1) return fmt::format("{}[{}]", wrong_.tensor, index);
    return fmt::format("{}[{}, {}]", wrong_.tensor, index / wrong_.cols, index % wrong_.cols);
  }

  static bool touches(const Store& store, const ExtentSet& bytes) {
    bool does = false;
    if (!bytes.overlaps(store.region.extent())) return false;
    store.region.for_each_burst([&](int64_t start) {
      does = does || bytes.overlaps({start, start + store.region.burst});
    });
    return does;
  }

  std::string describe(const Store& store) const {
    const auto [first, end] = store.region.extent();
    const std::string reach =
        store.region.role == isa::Role::Indexed
            ? "whose indices choose its places"
            : fmt::format("whose tile goes from {} to {}", element_at(first), element_at(end - 1));
    return fmt::format("{} at {}:{}, in pass {} of block {} on {}, {}", store.op, base_name(store.where->file),
                       store.where->line, store.pass, store.block, store.core.name(), reach);
  }

  const WrongElements& wrong_;
  std::vector<Store> stores_;
  ExtentSet bytes_;
};

}  // namespace

std::vector<std::string> locate(const WrongElements& wrong, const GlobalStores& stores) {
  const Locator locator(wrong, stores);
  return {locator.rows_and_columns(), locator.tiles(), locator.first_writer()};
}

}  // namespace ascsim::sim
