#include "tools/sweep/ranking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace ascsim::sweep {

void sort_rows(Ranking& ranking) {
  std::ranges::sort(ranking, {},
                    [](const Row& row) { return std::tuple(row.result.status, row.result.time_us, row.point); });
}

std::span<const Row> ok_rows(const Ranking& ranking) {
  return {ranking.begin(), std::ranges::find_if_not(ranking, &Row::is_ok)};
}

std::string count_by_status(const Grid& grid, const Ranking& ranking) {
  std::string text = fmt::format("{} point{}", grid.size(), grid.size() == 1 ? "" : "s");
  const char* separator = ":";
  const auto add = [&](size_t count, std::string_view name) {
    if (count > 0) text += fmt::format("{} {} {}", std::exchange(separator, ","), count, name);
  };
  for (const std::string_view name : kStatusNames)
    add(static_cast<size_t>(
            std::ranges::count(ranking, name, [](const Row& row) { return name_of(row.result.status); })),
        name);
  add(grid.size() - ranking.size(), "left to other shards");
  return text;
}

}  // namespace ascsim::sweep
