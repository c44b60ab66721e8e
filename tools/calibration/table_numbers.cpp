#include "tools/calibration/table_numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <regex>

#include "isa/errors.hpp"

namespace ascsim::calibration {
namespace {

// What a cell is worth if this is the decimal mark.
std::optional<double> value_with(char decimal_mark, std::string_view cell) {
  constexpr size_t kLongestNumber = 40;
  if (cell.size() > kLongestNumber) return std::nullopt;
  std::string digits(cell.substr(cell.starts_with('+') ? 1 : 0));
  const size_t mark = std::min(digits.find(decimal_mark), digits.size());
  std::string whole = digits.substr(0, mark);
  static const std::regex kGrouped("[1-9][0-9]{0,2}([., ']|\u00a0|\u202f|\u2019)[0-9]{3}(\\1[0-9]{3})*");
  if (whole.find_first_not_of("0123456789") != std::string::npos && std::regex_match(whole, kGrouped))
    std::erase_if(whole, [](char letter) { return letter < '0' || letter > '9'; });
  if (whole.find('.') != std::string::npos) return std::nullopt;
  digits = mark == digits.size() ? whole : whole + '.' + digits.substr(mark + 1);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace

void TableNumbers::learn_from(std::string_view cell) {
  const bool suits_point = value_with('.', cell).has_value(), suits_comma = value_with(',', cell).has_value();
  if (suits_point != suits_comma) decimal_marks_.insert(suits_point ? '.' : ',');
}

std::optional<double> TableNumbers::read(std::string_view cell, int line) {
  const std::optional<double> with_point = value_with('.', cell), with_comma = value_with(',', cell);
  if (!with_point || !with_comma || *with_point == *with_comma) return with_point ? with_point : with_comma;

  // A point is a decimal mark unless the table speaks against it. A comma needs the table to speak for one reading.
  const bool has_comma = cell.find(',') != std::string_view::npos;
  if (!has_comma && !decimal_marks_.contains(',')) return with_point;
  if (!has_comma || decimal_marks_.size() != 1) {
    const auto [fraction, thousands] = std::minmax(*with_point, *with_comma);
    throw RequestError(
        fmt::format("line {}: '{}' is ambiguous, as it may be {} or {}; save the numbers without thousands separators, "
                    "and with a decimal point",
                    line, cell, thousands, fraction));
  }
  const bool is_fraction = decimal_marks_.contains(',');
  const double value = is_fraction ? *with_comma : *with_point;
  if (note_.empty()) {
    note_ = fmt::format("has numbers with a decimal {}, so '{}' on line {} is read as {}",
                        is_fraction ? "comma" : "point", cell, line, value);
  }
  return value;
}

bool is_number(std::string_view cell) { return value_with('.', cell) || value_with(',', cell); }

}  // namespace ascsim::calibration
