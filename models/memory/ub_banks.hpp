// The banks of UB on A2/A3: 16 groups, chosen by address bits 8:5, each of banks chosen by the bits from 16 up.
#pragma once

#include <unordered_map>

#include "isa/machine/work.hpp"
#include "models/cycles.hpp"

namespace ascsim::models {

class UbBanks {
 public:
  using Streams = isa::UbStreams;

  // How much longer than a cycle a repeat takes, as a factor. The first stream is written, `write_delay` after the
  // others have been read.
  double slowdown(const Streams& streams, int64_t repeats, Cycles write_delay);

 private:
  struct Key {
    Streams streams;
    int64_t repeats;
    Cycles write_delay;

    bool operator==(const Key&) const = default;
  };
  struct HashOfKey {
    size_t operator()(const Key& key) const;
  };

  std::unordered_map<Key, double, HashOfKey> known_;
};

}  // namespace ascsim::models
