// The cube packs fractals by m, k and n, but the movers go by a tile's type. This finds the tiles of L0 that one of
// them reads otherwise than the other has written.
#pragma once

#include "sim/checks/findings.hpp"
#include "sim/operation.hpp"

namespace ascsim::sim {

class FractalPitches {
 public:
  FractalPitches(int cores, Findings& findings) : written_(static_cast<size_t>(cores)), findings_(findings) {}

  // It must see all work, in program order.
  void on_issue(const Issue& issue);
  bool has_found_any() const { return has_found_any_; }

 private:
  // The last write at a tile's address.
  struct Written {
    isa::Space space;
    int64_t address;
    int32_t rows = 0;
    int32_t cols = 0;
    int64_t pitch = 0;  // the bytes from one strip of fractals to the next; 0 if unknown, or if there is one strip
    models::PlaceId place = models::PlaceId::Unknown;
  };

  void note_write(const Issue& issue, const isa::Region& region);
  void check_read(const Issue& issue, const isa::Region& region);

  std::vector<std::vector<Written>> written_;  // for each AI Core
  Findings& findings_;
  bool has_found_any_ = false;
};

}  // namespace ascsim::sim
