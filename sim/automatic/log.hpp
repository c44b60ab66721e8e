// What ascsim did in a compiler's place, over all blocks of a run.
#pragma once

#include <map>
#include <set>

#include "sim/checks/finding.hpp"

namespace ascsim::sim {

// A flag from one pipe to another, or a barrier if both are the same.
struct InsertedSync {
  SourceLine before;
  SourceLine after;
  isa::Pipe from;
  isa::Pipe to;
  bool is_in_ascend_c = false;

  auto operator<=>(const InsertedSync&) const = default;
};

struct PlacedTile {
  isa::Space space;
  SourceLine declared;
  isa::Bytes size;

  auto operator<=>(const PlacedTile&) const = default;
};

struct AutomaticLog {
  bool inserts_flags = false;
  int64_t dropped_syncs = 0;  // the kernel's own flags and barriers that were left out
  std::map<InsertedSync, int64_t> inserted;
  // Reads of a tile that was never written, where the checks would see what another tile left. With its declaration.
  std::map<SourceLine, SourceLine> unwritten_reads;
  std::map<PlacedTile, std::set<int64_t>> addresses;

  // The kernel left nothing to ascsim.
  bool is_empty() const { return !inserts_flags && addresses.empty(); }
};

}  // namespace ascsim::sim
