#include "sim/checks/host/busy_pages.hpp"

#include <sys/mman.h>

#include <boost/icl/interval_map.hpp>
#include <deque>

namespace ascsim::sim {
namespace {

using Range = boost::icl::right_open_interval<int64_t>;
using Counts = boost::icl::interval_map<int64_t, int64_t, boost::icl::partial_absorber, std::less,
                                        boost::icl::inplace_plus, boost::icl::inter_section, Range>;

// Each run of protected pages is a mapping of its own, and a process that has none left cannot even allocate.
constexpr size_t kMostRuns = 8192;
// AddressSpace leaves at least so many unused bytes between two allocations.
constexpr int64_t kLeastSlack = 4096;

struct Hold {
  int64_t task;
  Extent bytes;
  bool writes;
};

Range range_of(Extent extent) { return {extent.first, extent.end}; }

// The pages that lie wholly within the bytes. If there is none, it ends no later than it begins.
Extent whole_pages_of(Extent bytes) {
  return {pages_of({bytes.first, bytes.first}).end, pages_of({bytes.end, bytes.end}).first};
}

// Nobody may use the slack on either side of an allocation, so it goes with the first and the last byte.
Extent with_slack(Extent bytes, const DeviceMemory::Allocation& allocation) {
  const Extent pages = pages_of(bytes);
  if (bytes.first == allocation.address) bytes.first = std::max(pages.first, bytes.first - kLeastSlack);
  if (bytes.end >= allocation.address + allocation.size.count()) bytes.end = std::min(pages.end, allocation.slack_end);
  return bytes;
}

}  // namespace

struct BusyPages::State {
  Counts users, writers;  // how many tasks use, and write, each byte
  std::map<StreamId, std::deque<Hold>> holds;
  ExtentSet opened;

  void count(const Hold& hold, int64_t change) {
    users.add({range_of(hold.bytes), change});
    if (hold.writes) writers.add({range_of(hold.bytes), change});
    protect(range_of(pages_of(hold.bytes)));
  }

  void protect(Range pages) const {
    set_protection({pages.lower(), pages.upper()}, PROT_READ | PROT_WRITE);
    for (const auto& [counts, protection] : {std::pair(&users, PROT_READ), std::pair(&writers, PROT_NONE)}) {
      ExtentSet busy;
      for (auto [run, end] = counts->equal_range(pages); run != end; ++run) {
        const Range shared = run->first & pages;
        busy.add({shared.lower(), shared.upper()});
      }
      for (const auto& [first, end] : busy.ranges()) {
        if (const Extent whole = whole_pages_of({first, end}); whole.first < whole.end)
          set_protection(whole, protection);
      }
    }
  }
};

BusyPages::BusyPages() : state_(std::make_unique<State>()) {}
BusyPages::~BusyPages() = default;

void BusyPages::hold(const Task& task, const isa::Region& region, const DeviceMemory::Allocation& allocation) {
  const auto hold_bytes = [&](Extent bytes) {
    if (state_->users.iterative_size() >= kMostRuns) return;
    const Hold hold{task.number, with_slack(bytes, allocation), region.access != isa::Access::Read};
    state_->holds[task.stream].push_back(hold);
    state_->count(hold, 1);
  };
  // The gaps between a copy's rows are the program's to use, so narrow rows fill no page.
  const Extent all = region.extent();
  if (all.end - all.first == region.burst * region.repetitions[0].count) {
    hold_bytes(all);
  } else if (region.burst >= pages_of({0, 1}).end) {
    region.for_each_burst([&](int64_t address) { hold_bytes({address, address + region.burst}); });
  }
}

void BusyPages::release(const StreamMoment& moment) {
  for (const auto& [stream, number] : moment) {
    const auto found = state_->holds.find(stream);
    if (found == state_->holds.end()) continue;
    std::deque<Hold>& holds = found->second;
    for (; !holds.empty() && holds.front().task <= number; holds.pop_front()) state_->count(holds.front(), -1);
    if (holds.empty()) state_->holds.erase(found);
  }
}

bool BusyPages::may_be_read(int64_t address) const {
  return !boost::icl::contains(state_->writers, range_of(pages_of({address, address + 1})));
}

void BusyPages::open(Extent bytes) {
  if (state_->holds.empty()) return;
  set_protection(pages_of(bytes), PROT_READ | PROT_WRITE);
  state_->opened.add(pages_of(bytes));
}

void BusyPages::close() {
  for (const auto& [first, end] : state_->opened.ranges()) state_->protect(Range(first, end));
  state_->opened = {};
}

}  // namespace ascsim::sim
