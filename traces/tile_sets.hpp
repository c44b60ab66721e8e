// Numbers the distinct sets of tiles that instructions have, and puts one into words when it is wanted.
#pragma once

#include <tsl/robin_set.h>

#include <deque>

#include "isa/machine/part.hpp"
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
    std::vector<isa::Part::Count> listing;
    std::string account;  // of a vector function
    size_t hash;
  };
  struct HashOfSet {
    size_t operator()(const Set* set) const { return set->hash; }
  };
  struct AreEqual {
    bool operator()(const Set* a, const Set* b) const {
      return a->hash == b->hash && a->tiles == b->tiles && a->uses == b->uses && a->listing == b->listing &&
             a->account == b->account;
    }
  };

  std::deque<Set> sets_;
  tsl::robin_set<const Set*, HashOfSet, AreEqual, std::allocator<const Set*>, /*StoreHash=*/true> known_;
  Set wanted_{};
};

}  // namespace ascsim::traces
