#include "kernels/option_rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "isa/errors.hpp"
#include "isa/spelling.hpp"

namespace ascsim::kernels {
namespace {

std::string aside(std::string_view reason) { return reason.empty() ? "" : fmt::format(" ({})", reason); }

}  // namespace

int64_t parse_integer(std::string_view option, std::string_view text) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::result_out_of_range) throw RequestError(fmt::format("{} {} is far too large", option, text));
  if (error != std::errc() || end != text.data() + text.size()) {
    throw RequestError(fmt::format("{} takes a whole number, not '{}'", option, text));
  }
  return value;
}

isa::DType parse_type(std::string_view option, std::string_view text, isa::DType first, isa::DType second) {
  std::string name = lower_case(text);
  if (name.starts_with("fp")) name.erase(1, 1);
  if (name == name_of(first) || name == name_of(second)) return name == name_of(first) ? first : second;
  throw RequestError(fmt::format("{} is '{}', but must be {} or {}", option, text, name_of(first), name_of(second)));
}

void refuse(std::string_view option, int64_t value, std::string_view rule, int64_t nearest) {
  throw RequestError(fmt::format("{} is {}, but {}; the nearest valid value is {}", option, value, rule, nearest));
}

void require_between(std::string_view option, int64_t value, int64_t least, int64_t most, std::string_view reason) {
  if (value >= least && value <= most) return;
  refuse(option, value, fmt::format("must be from {} to {}{}", least, most, aside(reason)),
         std::clamp(value, least, most));
}

void require_one_of(std::string_view option, int64_t value, std::span<const int> choices, std::string_view reason) {
  const int64_t bounded = std::clamp(value, -kLargestDimension, kLargestDimension);
  const int nearest = *std::ranges::min_element(choices, {}, [&](int choice) { return std::abs(choice - bounded); });
  if (nearest != value)
    refuse(option, value, fmt::format("must be one of {}{}", fmt::join(choices, ", "), aside(reason)), nearest);
}

void require_multiple(std::string_view option, int64_t value, std::string_view step_option, int64_t step,
                      int64_t most) {
  const int64_t largest = most / step * step;
  const int64_t nearest = (std::clamp(value, step, largest) + step / 2) / step * step;
  if (nearest == value) return;
  const std::string of = step_option.empty() ? std::to_string(step) : fmt::format("{} ({})", step_option, step);
  refuse(option, value,
         fmt::format("must be a positive multiple of {}{}", of, value > most ? fmt::format(" up to {}", largest) : ""),
         nearest);
}

}  // namespace ascsim::kernels
