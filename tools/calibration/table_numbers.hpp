// Numbers as spreadsheets write them, with a decimal point or comma, and perhaps with separators of thousands.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace ascsim::calibration {

// In 1,206 the mark may be of either kind. Only the other numbers of its table can tell.
class TableNumbers {
 public:
  // Every number of the table is shown here before any is read.
  void learn_from(std::string_view cell);

  // Nothing if the cell is no number. Throws RequestError if it is ambiguous.
  std::optional<double> read(std::string_view cell, int line);

  // Says how the first number such as 1,206 was read. Empty if there was none.
  const std::string& note() const { return note_; }

 private:
  std::set<char> decimal_marks_;
  std::string note_;
};

// In any of these spellings, even an ambiguous one.
bool is_number(std::string_view cell);

}  // namespace ascsim::calibration
