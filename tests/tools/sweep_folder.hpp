// A scratch folder in which to run sweeps and read their tables.
#pragma once

#include <algorithm>

#include "tests/support/command.hpp"
#include "tools/calibration/csv.hpp"
#include "tools/compiler/subprocess.hpp"

namespace ascsim::test {

using compiler::Command;
using compiler::operator+;
using Cells = std::vector<std::string>;

struct SweepFolder : ScratchFolder {
  CommandResult sweep(const Command& words, const std::string& out = "out") const {
    return command("sweep --out", Command{*this / out} + words);
  }

  Cells column(const std::string& name, const std::string& out = "out") const {
    const auto rows = calibration::parse_csv(read(out + "/sweep.csv")).rows;
    const auto place = static_cast<size_t>(std::ranges::find(rows.at(0).cells, name) - rows[0].cells.begin());
    Cells cells;
    for (size_t row = 1; row < rows.size(); ++row) cells.push_back(rows[row].cells.at(place));
    return cells;
  }

  std::vector<std::filesystem::path> stored(const std::string& out = "out") const {
    std::vector<std::filesystem::path> files;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(*this / (out + "/points"), missing)) {
      if (entry.path().extension() == ".json") files.push_back(entry.path());
    }
    return files;
  }
};

}  // namespace ascsim::test
