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

struct Hold {
  int64_t task;
  Range pages;
  bool writes;
};

}  // namespace

struct BusyPages::State {
  Counts readers, writers;
  std::map<StreamId, std::deque<Hold>> holds;
  ExtentSet opened;

  void count(const Hold& hold, int64_t change) {
    (hold.writes ? writers : readers).add({hold.pages, change});
    protect(hold.pages);
  }

  void protect(Range pages) const {
    set_protection({pages.lower(), pages.upper()}, PROT_READ | PROT_WRITE);
    for (const auto& [counts, protection] : {std::pair(&readers, PROT_READ), std::pair(&writers, PROT_NONE)}) {
      for (auto [run, end] = counts->equal_range(pages); run != end; ++run) {
        const Range shared = run->first & pages;
        set_protection({shared.lower(), shared.upper()}, protection);
      }
    }
  }
};

BusyPages::BusyPages() : state_(std::make_unique<State>()) {}
BusyPages::~BusyPages() = default;

void BusyPages::hold(const Task& task, const isa::Region& region) {
  if (state_->readers.iterative_size() + state_->writers.iterative_size() >= kMostRuns) return;
  const auto [first, end] = pages_of(region.extent());
  const Hold hold{task.number, Range(first, end), region.access != isa::Access::Read};
  state_->holds[task.stream].push_back(hold);
  state_->count(hold, 1);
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

bool BusyPages::may_be_read(int64_t address) const { return state_->writers.find(address) == state_->writers.end(); }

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
