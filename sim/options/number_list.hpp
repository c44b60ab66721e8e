// Numbers as users write them in options.
#pragma once

#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ascsim::sim {

// None unless the whole text is one.
template <typename Number>
std::optional<Number> number_in(std::string_view spaced) {
  const std::string text = boost::trim_copy(std::string(spaced));
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

class NumberList {
 public:
  // `all`, or such as "0,2-3". None if the text is neither, or has a number above `most`.
  static std::optional<NumberList> parse(std::string_view text, int64_t most = INT64_MAX);

  bool has(int64_t number) const;

 private:
  std::vector<std::pair<int64_t, int64_t>> ranges_;  // both ends belong to each
};

}  // namespace ascsim::sim
