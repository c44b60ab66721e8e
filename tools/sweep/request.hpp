// The command line of `ascsim sweep`.
#pragma once

#include <filesystem>
#include <optional>

#include "sim/options/run_options.hpp"
#include "tools/sweep/grid.hpp"

namespace ascsim::sweep {

// Shards take the points in turn, so that each gets its share of the slow ones.
struct Shard {
  size_t number = 1;
  size_t count = 1;

  bool has(size_t point) const { return (point + 1) % count == number % count; }
};

struct Request {
  Grid grid;
  std::filesystem::path folder;
  std::vector<std::filesystem::path> merged;  // the folders of other shards
  size_t jobs;
  Shard shard;
  sim::RunOptions winner_options;  // only those that add output
};

// Nothing if the words ask for help, which goes to `out`. Throws RequestError.
std::optional<Request> parse_request(std::span<const std::string> words, std::ostream& out);

}  // namespace ascsim::sweep
