#include "models/memory/global_memory.hpp"

#include <algorithm>
#include <utility>

namespace ascsim::models {

GlobalMemory::GlobalMemory(const sc_core::sc_module_name& name, Clock& clock, const ChipSpec& chip)
    : sc_module(name),
      clock_(clock),
      chip_(chip),
      change_(clock, [this] { end_parts(); }),
      end_of_cycle_(clock, [this] { start_parts(); }) {}

void GlobalMemory::begin_launch(L2Cache& l2) {
  const double to_bytes_per_cycle = 1e3 / chip_.clock_mhz;
  bandwidth_.reset(chip_.hbm.gb_per_s * to_bytes_per_cycle, chip_.l2.gb_per_s * to_bytes_per_cycle);
  l2_ = &l2;
  ports_.resize(static_cast<size_t>(chip_.cores) * kCoresPerAiCore * isa::kPipeCount);
  for (Port& port : ports_) {
    port.owner = nullptr;
    port.answered_at = 0;
  }
  starts_ = {};
  active_.clear();
}

void GlobalMemory::open(size_t port, const Transfer& transfer) {
  ports_[port].transfer = transfer;
  ports_[port].is_looked_up = false;
  ports_[port].cost = {};
  ports_[port].latency = 0;
  ports_[port].progress = {};
}

void GlobalMemory::carry(size_t port, Cycles start, Bytes bytes, double port_bytes_per_cycle, Waiter& owner) {
  ports_[port].owner = &owner;
  ports_[port].part = bytes;
  ports_[port].bytes_per_cycle = port_bytes_per_cycle;
  starts_.emplace(start, port);
  if (!is_in_cycle_) change_.set(start);
}

const GlobalMemoryIf::Progress* GlobalMemory::progress(size_t port) const {
  return ports_[port].owner == nullptr ? &ports_[port].progress : nullptr;
}

void GlobalMemory::end_parts() {
  is_in_cycle_ = true;
  finished_.clear();
  bandwidth_.advance(clock_.now(), finished_);
  for (const FairShare::Ended& flow : finished_) {
    active_.erase(std::ranges::find(active_, flow.port, &Active::port));
    Port& port = ports_[flow.port];
    port.progress = {clock_.now(), whole_cycles(port.latency), flow.longest_limit, port.cost.traffic};
    wake_and_forget(port.owner);
  }
  end_of_cycle_.set(clock_.now());
}

// Parts that start in one cycle are admitted together and by port, so it does not matter which unit ran first.
void GlobalMemory::start_parts() {
  is_in_cycle_ = false;
  for (; !starts_.empty() && starts_.top().first <= clock_.now(); starts_.pop())
    waiting_.push_back(starts_.top().second);
  admit_waiting();
  std::optional<Cycles> next = bandwidth_.reallocate();
  if (!starts_.empty()) next = std::min(next.value_or(starts_.top().first), starts_.top().first);
  if (next) change_.set(*next);
}

void GlobalMemory::admit_waiting() {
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
  port.answered_at = std::max(port.answered_at, clock_.now().real()) +
                     requests * port.latency / chip_.paths[isa::index_of(path)].requests_in_flight;
  return std::max({port.part.real() / port.bytes_per_cycle, port.answered_at - port.latency - clock_.now().real(),
                   requests * rivals * chip_.l2.turn_cycles});
}

}  // namespace ascsim::models
