// A table as a spreadsheet saves it: with a byte-order mark, CRLF, quotes, and commas, semicolons or tabs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ascsim::calibration {

struct CsvRow {
  int line;
  std::vector<std::string> cells;  // trimmed
};

struct CsvTable {
  char separator = ',';
  std::vector<CsvRow> rows;  // without empty ones, and those that start with #
};

// Throws RequestError.
CsvTable parse_csv(std::string_view text);

}  // namespace ascsim::calibration
