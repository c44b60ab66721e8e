// A table as a spreadsheet saves it: with a title, comments, CRLF, quotes, and commas, semicolons or tabs.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::calibration {

struct CsvRow {
  // How the row starts. "# words" is a comment, but "#1" or a quoted "# 1" may be a name, which only the table's
  // reader can tell.
  enum class Start : uint8_t { Plain, Hash, Comment };

  int line;
  std::vector<std::string> cells;  // trimmed
  Start start = Start::Plain;

  // Empty past the row's end.
  std::string_view cell(size_t column) const { return column < cells.size() ? cells[column] : std::string_view(); }
};

struct CsvTable {
  char separator = ',';
  std::vector<CsvRow> rows;  // the header, and below it those that are neither empty nor the header again

  // Throws RequestError if a cell that holds the separator seems to have fallen apart.
  void require_fit(const CsvRow& row) const;
};

// How much a row looks like the header; 0 if not at all.
using HeaderRating = std::function<int(const CsvRow&)>;

inline int has_several_cells(const CsvRow& row) { return row.cells.size() > 1 ? 1 : 0; }

// The header is the first row with the best rating, under whichever separator gives it that. Without a header there
// are no rows. Throws RequestError.
CsvTable parse_csv(std::string_view text, const HeaderRating& rating = has_several_cells);

}  // namespace ascsim::calibration
