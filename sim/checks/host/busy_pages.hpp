// Keeps host code from reading the pinned memory that an unfinished copy writes, and from writing what one reads.
// A system call fails on a closed page, so a page is closed only to accesses that are wrong for each of its bytes.
#pragma once

#include "sim/checks/host/stream_order.hpp"

namespace ascsim::sim {

class BusyPages {
 public:
  BusyPages();
  ~BusyPages();

  void hold(const Task& task, const isa::Region& region, const DeviceMemory::Allocation& allocation);
  // Frees the pages of the tasks that come before the moment.
  void release(const StreamMoment& moment);

  bool may_be_read(int64_t address) const;

  // Lifts the protection until close().
  void open(Extent bytes);
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ascsim::sim
