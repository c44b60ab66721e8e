#include "sim/options/number_list.hpp"

#include <algorithm>
#include <sstream>

#include "isa/spelling.hpp"

namespace ascsim::sim {

std::optional<NumberList> NumberList::parse(std::string_view text, int64_t most) {
  NumberList list;
  if (lower_case(text) == "all") {
    list.ranges_.emplace_back(0, most);
    return list;
  }
  std::istringstream items{std::string(text)};
  for (std::string item; std::getline(items, item, ',');) {
    const size_t dash = item.find('-');
    const int64_t first = number_in<int64_t>(item.substr(0, dash)).value_or(-1);
    const int64_t last = dash == std::string::npos ? first : number_in<int64_t>(item.substr(dash + 1)).value_or(-1);
    if (first < 0 || last < first || last > most) return std::nullopt;
    list.ranges_.emplace_back(first, last);
  }
  return list;
}

bool NumberList::has(int64_t number) const {
  return std::ranges::any_of(ranges_,
                             [&](const auto& range) { return range.first <= number && number <= range.second; });
}

}  // namespace ascsim::sim
