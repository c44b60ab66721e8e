// Remembers the last store to each place of global memory, so that a wrong element can be traced to it.
#pragma once

#include <tsl/robin_map.h>

#include "sim/checks/finding.hpp"
#include "sim/values/passes.hpp"
#include "sim/values/watcher.hpp"

namespace ascsim::sim {

class GlobalStores : public ValueWatcher {
 public:
  struct Store {
    isa::Region region;
    std::string_view op;
    const SourceLine* where;
    models::CoreId core;
    int64_t block;
    int64_t pass;
  };

  void on_launch_begin() override;
  bool looks_at(const Operation& operation) override;

  // Those that begin in the extent, oldest first. They last as long as this.
  std::vector<Store> within(isa::Region::Extent extent) const;

 private:
  // What the stores of one loop share.
  struct Kind {
    isa::Region region;  // at address 0
    std::string op;
    SourceLine where;
  };
  struct Entry {
    uint64_t serial;
    uint32_t kind;
    int32_t block;
    int32_t pass;
    uint16_t lane;
  };

  Passes passes_;
  uint64_t serial_ = 0;
  std::vector<Kind> kinds_;
  tsl::robin_map<uint64_t, uint32_t> kind_by_hash_;
  tsl::robin_map<uint64_t, std::pair<int64_t, Entry>> stores_;  // with their addresses, by a hash of their bytes
};

}  // namespace ascsim::sim
