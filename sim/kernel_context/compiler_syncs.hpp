// The syncs that bisheng adds to Ascend C on a vector core: a barrier between dependent vector instructions on A2/A3,
// and a pair of flags between the scalar unit and each pipe. It decides from the source, and we from the bytes, so it
// inserts at least these.
#pragma once

#include <boost/container/static_vector.hpp>

#include "sim/automatic/kept_order.hpp"
#include "sim/kernel_context/assembler.hpp"

namespace ascsim::sim {

// How often each was inserted in a launch.
class SyncTally {
 public:
  struct Row {
    isa::Site before;
    isa::Site after;
    isa::Pipe from;
    isa::Pipe to;
    int64_t count;
  };

  void add(const CallOrigin& before, const CallOrigin& after, isa::Pipe from, isa::Pipe to) {
    ++counts_[{&before, &after, from, to}];
  }
  std::vector<Row> list() const;

 private:
  std::map<std::tuple<const CallOrigin*, const CallOrigin*, isa::Pipe, isa::Pipe>, int64_t> counts_;
};

// For one block on one core. The origins must outlast the tally.
class CompilerSyncs {
 public:
  using Syncs = boost::container::static_vector<isa::Sync, 6>;

  CompilerSyncs(isa::Architecture architecture, SyncTally& tally) : architecture_(architecture), tally_(tally) {}

  // `global` is the call's pointer.
  Syncs before(const isa::Plan& plan, int64_t global, const CallOrigin& origin);
  void note_work(const isa::Plan& plan, int64_t global, const CallOrigin& origin);
  void note_sync(const isa::Sync& sync) { order_.note_sync(sync); }

 private:
  struct Access {
    isa::Space space;
    bool writes;
    isa::Region::Extent bytes;
    int64_t position = 0;
    const CallOrigin* origin = nullptr;
  };

  static std::optional<Access> access_of(isa::Pipe pipe, const isa::Region& region, int64_t global);
  const Access* latest_rival(isa::Pipe from, const isa::Plan& plan, int64_t global) const;

  isa::Architecture architecture_;
  SyncTally& tally_;
  KeptOrder order_;
  int64_t position_ = 0;
  std::array<std::vector<Access>, isa::kPipeCount> accesses_;  // oldest first
};

}  // namespace ascsim::sim
