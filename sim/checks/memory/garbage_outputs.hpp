// The stores that put never-written bytes into global memory. One that the launch does not read back made an output.
#pragma once

#include <map>

#include "sim/checks/findings.hpp"
#include "sim/device_memory.hpp"

namespace ascsim::sim {

// Where meaningless bytes entered a computation.
struct GarbageSource {
  models::Event event;
  isa::Region bytes;
  bool is_scratch =
      false;  // the instruction overwrote them with its hidden scratch; else it was the first to read them
};

class GarbageOutputs {
 public:
  void add(const models::Event& store, const isa::Region& region, isa::Region::Extent first_run,
           const GarbageSource& source);
  void note_clean_store(const isa::Region& region);
  // Returns the source of what lies there, if a store of this launch put it there.
  const GarbageSource* note_load(const isa::Region& region);

  bool empty() const { return stores_.empty(); }
  void report(const DeviceMemory& memory, Findings& findings) const;

 private:
  struct Store {
    models::Event event;
    isa::Region region;
    isa::Region::Extent first_run;
    GarbageSource source;
    bool was_read = false;
  };

  std::map<int64_t, Store> stores_;  // by first byte
  int64_t longest_ = 0;
};

}  // namespace ascsim::sim
