// Numbers the distinct sets of tiles that instructions have, and puts one into words when it is wanted.
#pragma once

#include "traces/hash_index.hpp"
#include "traces/timeline.hpp"

namespace ascsim::traces {

class TileSets {
 public:
  // From 1. Only while a listener is being told of the event.
  uint32_t number_of(const models::Event& work);
  size_t size() const { return sets_.size(); }
  TileSet describe(uint32_t number) const;

 private:
  struct Tile {
    isa::Space space;
    isa::DType type;
    uint32_t address;
    int32_t rows;
    int32_t cols;

    bool operator==(const Tile&) const = default;
  };
  struct Set {
    uint32_t number;
    std::vector<Tile> tiles;
    std::vector<BufferUse> uses;
  };

  HashIndex<Set> sets_;
  Set wanted_{};
};

}  // namespace ascsim::traces
