// Which flags and barriers the kernel could do without.
//
// Each is a suspect until two accesses that need an order turn out to have it through that sync alone. So the advice
// says exactly that a run without it would have no race.
#pragma once

#include <map>
#include <set>

#include "sim/checks/findings.hpp"
#include "sim/checks/order/vector_clock.hpp"

namespace ascsim::sim {

class Redundancy {
 public:
  // For a barrier or a wait. None if it is known to be needed, or is not the kernel's to remove.
  Suspect suspect(const models::Event& sync);
  // The same for a wait_flag, with the set_flag that it took.
  Suspect suspect(const models::Event& wait, models::PlaceId set, bool set_is_direct);

  bool is_open(Suspect suspect) const { return !records_[static_cast<size_t>(suspect)].is_needed; }
  void acquit(Suspect suspect) { records_[static_cast<size_t>(suspect)].is_needed = true; }
  // It alone orders these two instructions.
  void note_need(Suspect suspect, const models::EventId& earlier, const models::EventId& later);

  void advise(Findings& findings) const;

 private:
  struct Record {
    models::Event first;
    int64_t count = 0;
    bool is_needed = false;
    std::vector<models::PlaceId> sets;
    std::set<std::pair<isa::Pipe, isa::Pipe>> orders;  // the pairs of pipes that a PIPE_ALL must order
  };

  size_t record_of(const models::Event& sync);
  std::vector<size_t> waits_sharing_sets(size_t wait) const;
  static void advise_on_barrier(const Record& barrier, Findings& findings);
  void advise_on_flag(size_t wait, Findings& findings) const;

  std::vector<Record> records_;
  std::vector<std::vector<size_t>> by_place_;
};

}  // namespace ascsim::sim
