#include "isa/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace ascsim {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; });
  return result;
}

std::string nearest_name(std::string_view given, std::span<const std::string> choices) {
  const std::string wanted = lower_case(given.substr(0, 100));
  return *std::ranges::min_element(choices, {}, [&](const std::string& choice) {
    const std::string candidate = lower_case(choice);
    // A name that holds what was typed beats any that merely resembles it.
    return std::pair(wanted.size() < 3 || candidate.find(wanted) == std::string::npos,
                     edit_distance(wanted, candidate));
  });
}

}  // namespace ascsim
