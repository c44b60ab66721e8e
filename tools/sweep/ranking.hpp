// The finished points in the order in which every report shows them.
#pragma once

#include "tools/sweep/grid.hpp"
#include "tools/sweep/result.hpp"

namespace ascsim::sweep {

struct Row {
  size_t point;
  Result result;

  bool is_ok() const { return result.status == Status::Ok; }
};

// By status, then by time, and then by the order of the lists.
using Ranking = std::vector<Row>;

void sort_rows(Ranking& ranking);

// The leading rows.
std::span<const Row> ok_rows(const Ranking& ranking);

// Such as "9 points: 7 ok, 2 invalid".
std::string count_by_status(const Grid& grid, const Ranking& ranking);

}  // namespace ascsim::sweep
