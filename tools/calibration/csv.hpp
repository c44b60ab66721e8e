// A table as a spreadsheet saves it: in UTF-8 or UTF-16, with CRLF, quotes, and commas, semicolons or tabs.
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
CsvTable parse_csv(std::string_view bytes);

}  // namespace ascsim::calibration
