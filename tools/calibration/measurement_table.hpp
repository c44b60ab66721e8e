// The cells of a table of measurements, by the names of their columns. Everything here throws RequestError.
#pragma once

#include <map>

#include "tools/calibration/csv.hpp"
#include "tools/calibration/table_numbers.hpp"

namespace ascsim::calibration {

class MeasurementTable {
 public:
  explicit MeasurementTable(std::string_view text);

  // Those that hold a measurement. There is at least one.
  const std::vector<CsvRow>& rows() const { return rows_; }

  // Empty if the table lacks the column.
  std::string text(const CsvRow& row, const std::string& column) const;
  // Nothing if the cell is empty, or no number.
  std::optional<double> number(const CsvRow& row, const std::string& column);

  // What was passed over or could be read otherwise. Each follows the file's name.
  std::vector<std::string> notes() const;

 private:
  void read_header(const CsvRow& header);
  bool is_measurement(const CsvRow& row);
  void refuse_thousands_in_words(const CsvRow& row) const;
  std::string digits(const CsvRow& row, const std::string& column) const;

  std::map<std::string, size_t> columns_;
  std::vector<CsvRow> rows_;
  TableNumbers numbers_;
  std::vector<std::string> notes_;
};

}  // namespace ascsim::calibration
