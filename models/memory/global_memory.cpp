#include "models/memory/global_memory.hpp"

#include <algorithm>
#include <utility>

namespace ascsim::models {

GlobalMemory::GlobalMemory(const sc_core::sc_module_name& name, const Clock& clock, size_t ports)
    : Process(name, clock, kSmallStack), owners_(ports) {}

void GlobalMemory::begin_launch(double bytes_per_cycle) {
  bandwidth_.reset(bytes_per_cycle);
  std::ranges::fill(owners_, nullptr);
}

void GlobalMemory::start(size_t port, Process& owner, Bytes bytes, double port_bytes_per_cycle) {
  finish_due_transfers();
  owners_[port] = &owner;
  bandwidth_.add(port, bytes, port_bytes_per_cycle);
  plan_next_finish();
}

void GlobalMemory::run() {
  sleep();
  finish_due_transfers();
  plan_next_finish();
}

void GlobalMemory::finish_due_transfers() {
  finished_.clear();
  bandwidth_.advance(now(), finished_);
  for (const size_t port : finished_) std::exchange(owners_[port], nullptr)->wake();
}

void GlobalMemory::plan_next_finish() {
  if (const auto next = bandwidth_.reallocate()) wake_at(*next);
}

}  // namespace ascsim::models
