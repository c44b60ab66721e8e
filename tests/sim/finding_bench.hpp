// A bench with the checks on.
#pragma once

#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {

using sim::FindingKind;

struct FindingBench : Bench {
  explicit FindingBench(const models::ChipSpec& spec = round_chip(), const sim::RunOptions& checks = {},
                        Values values = Values::Computed)
      : Bench(spec, values, checks) {}

  std::string all_faults() const {
    std::string text;
    for (const sim::Finding& finding : session.faults()) text += finding.message() + "\n";
    return text;
  }

  const sim::Finding& only_finding(FindingKind kind) const {
    INFO(all_faults());
    REQUIRE(session.faults().size() == 1);
    const sim::Finding& finding = session.faults()[0];
    CHECK(name_of(finding.kind) == name_of(kind));
    CHECK_FALSE(finding.fix.empty());
    return finding;
  }

  // One race if it is expected, and else nothing.
  void expect_race(bool is_expected) const {
    if (is_expected) {
      only_finding(FindingKind::Race);
    } else {
      CHECK(all_faults().empty());
    }
  }

  std::span<float> data = allocate<float>(Slab::Numel, "data");
  int line = 0;
};

inline std::vector<int> lines_of(const sim::Finding& finding) {
  std::vector<int> lines;
  lines.reserve(finding.sites.size());
  for (const sim::SourceLine& site : finding.sites) lines.push_back(site.line);
  return lines;
}

// Writes a tile, and has that complete before anything else starts.
template <typename Tile>
Tile filled_tile(uint32_t address = 0) {
  auto tile = tile_at<Tile>(address);
  pto::TEXPANDS(tile, 1);
  pipe_barrier(PIPE_ALL);
  return tile;
}

// The operands of multiply().
inline void fill_l0() {
  auto staged = filled_tile<Staged>();
  auto left = tile_at<pto::TileLeft<half, 64, 64>>();
  auto right = tile_at<pto::TileRight<half, 64, 64>>();
  pto::TMOV(left, staged);
  pto::TMOV(right, staged);
  pipe_barrier(PIPE_ALL);
}

}  // namespace ascsim::test
