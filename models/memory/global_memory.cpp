#include "models/memory/global_memory.hpp"

#include <algorithm>
#include <utility>

namespace ascsim::models {

GlobalMemory::GlobalMemory(const sc_core::sc_module_name& name, Clock& clock, const ChipSpec& chip, size_t ports)
    : Process(name, clock, kSmallStack), chip_(chip), ports_(ports) {}

void GlobalMemory::begin_launch(L2Cache& l2) {
  const double to_bytes_per_cycle = 1e3 / chip_.clock_mhz;
  bandwidth_.reset(chip_.hbm.gb_per_s * to_bytes_per_cycle, chip_.l2.gb_per_s * to_bytes_per_cycle);
  l2_ = &l2;
  for (Port& port : ports_) {
    port.owner = nullptr;
    port.answered_at = 0;
  }
  waiting_.clear();
  active_.clear();
  start_thread();
}

void GlobalMemory::open(size_t port, const Transfer& transfer) {
  ports_[port].transfer = transfer;
  ports_[port].is_looked_up = false;
  ports_[port].cost = {};
  ports_[port].latency = 0;
}

// Transfers that start in one cycle are admitted together and by port, so it does not matter which unit ran first.
void GlobalMemory::start(size_t port, Process& owner, Bytes bytes, double port_bytes_per_cycle) {
  ports_[port].owner = &owner;
  ports_[port].part = bytes;
  ports_[port].bytes_per_cycle = port_bytes_per_cycle;
  waiting_.push_back(port);
  if (waiting_.size() == 1) wake_at(now());
}

void GlobalMemory::run() {
  await(this);
  finished_.clear();
  bandwidth_.advance(now(), finished_);
  for (const FairShare::Flow& flow : finished_) {
    active_.erase(std::ranges::find(active_, flow.port, &Active::port));
    ports_[flow.port].limit = flow.longest_limit();
    std::exchange(ports_[flow.port].owner, nullptr)->wake(this);
  }
  // Those that were woken may start their next part in this very cycle, and so may units that have not run yet.
  if (!finished_.empty() || !waiting_.empty()) let_others_run();
  admit_waiting();
  if (const auto next = bandwidth_.reallocate()) wake_at(*next);
}

void GlobalMemory::admit_waiting() {
  std::ranges::sort(waiting_);
  for (const size_t index : waiting_) {
    Port& port = ports_[index];
    if (!std::exchange(port.is_looked_up, true))
      port.cost = look_up(port.transfer, index / isa::kPipeCount, *l2_, chip_);
    active_.push_back(as_active(index));
  }
  for (const size_t index : waiting_) {
    Port& port = ports_[index];
    bandwidth_.add(
        {index, port.part.real(), port.part.real() / least_cycles(index), port.cost.hbm_bytes, port.cost.l2_bytes});
  }
  waiting_.clear();
}

GlobalMemory::Active GlobalMemory::as_active(size_t index) const {
  const Port& port = ports_[index];
  const int64_t address = port.transfer.region.base;
  return {index, address / chip_.l2.line_bytes, address / (int64_t{chip_.hbm.page_kib} * 1024), port.cost.foreign,
          port.cost.missed};
}

// The longest of three times: that of the port, of its window of requests, and of the queue where others want the same
// lines, or the same page of HBM.
double GlobalMemory::least_cycles(size_t index) {
  Port& port = ports_[index];
  const Active own = as_active(index);
  double crowd = -port.cost.foreign, rivals = -1;
  for (const Active& other : active_) {
    crowd += other.foreign;
    if (other.line == own.line) {
      rivals += 1;
    } else if (other.page == own.page) {
      rivals += other.missed * port.cost.missed;
    }
  }
  const isa::Path path = port.transfer.work.path;
  const Cycles miss = chip_.hbm.latency + (port.transfer.bypasses_l2 ? Cycles(0) : chip_.l2.fill);
  port.latency = (reads_global_memory(path) ? chip_.l2.latency : chip_.l2.write_latency).real() +
                 port.cost.missed * miss.real() + port.cost.foreign * crowd * chip_.l2.crowding_cycles;

  const double requests = port.cost.requests * port.part.real();
  port.answered_at = std::max(port.answered_at, now().real()) +
                     requests * port.latency / chip_.paths[isa::index_of(path)].requests_in_flight;
  return std::max({port.part.real() / port.bytes_per_cycle, port.answered_at - port.latency - now().real(),
                   requests * rivals * chip_.l2.turn_cycles});
}

}  // namespace ascsim::models
