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

void GlobalMemory::begin_launch(L2Cache& l2, Kernel* kernel) {
  const double to_bytes_per_cycle = 1e3 / chip_.clock_mhz;
  bandwidth_.reset(chip_.hbm.gb_per_s * to_bytes_per_cycle, chip_.l2.gb_per_s * to_bytes_per_cycle);
  l2_ = &l2;
  kernel_ = kernel;
  ports_.resize(static_cast<size_t>(chip_.cores) * kCoresPerAiCore * isa::kPipeCount);
  for (Port& port : ports_) {
    port.owner = nullptr;
    port.answered_at = 0;
  }
  starts_ = {};
  active_.clear();
  fills_.clear();
}

void GlobalMemory::open(size_t port, const Transfer& transfer) {
  ports_[port].transfer = transfer;
  ports_[port].is_looked_up = false;
  ports_[port].cost = {};
  ports_[port].latency = 0;
  ports_[port].first_brought = 0;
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
    end_fill(port);
    Fills::Fill* const awaited = fills_.bringing(port.cost.newest_found);
    if (awaited != nullptr && !awaited->complete) {
      awaited->followers.push_back(flow.port);
    } else {
      complete(port);
    }
  }
  end_of_cycle_.set(clock_.now());
}

// Those that wait for the lines which this transfer brings are held back by what held it back.
void GlobalMemory::end_fill(const Port& port) {
  Fills::Fill* const fill = fills_.bringing(port.first_brought);
  if (fill == nullptr) return;
  fill->complete = port.progress.end + port.progress.latency;
  for (const size_t follower : fill->followers) {
    ports_[follower].progress.limit = port.progress.limit;
    complete(ports_[follower]);
  }
}

void GlobalMemory::complete(Port& port) {
  port.progress.end = clock_.now();
  if (const Fills::Fill* awaited = fills_.bringing(port.cost.newest_found))
    port.progress.latency = std::max(port.progress.latency, *awaited->complete - clock_.now());
  wake_and_forget(port.owner);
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

void GlobalMemory::look_up_lines(size_t index) {
  Port& port = ports_[index];
  const uint64_t before = l2_->arrivals();
  std::vector<isa::Region::Extent> runs;
  if (kernel_ != nullptr && port.transfer.indexed_by != nullptr)
    runs = kernel_->indexed_runs(*port.transfer.indexed_by);
  port.cost = look_up(port.transfer, runs, *l2_, chip_);
  if (port.cost.missed == 0 || port.transfer.bypasses_l2) return;
  port.first_brought = before + 1;
  fills_.add({port.first_brought, l2_->arrivals()}, clock_.now());
}

void GlobalMemory::admit_waiting() {
  for (const size_t index : waiting_) {
    if (!std::exchange(ports_[index].is_looked_up, true)) look_up_lines(index);
    active_.push_back(as_active(index));
  }
  for (const size_t index : waiting_) {
    const Port& port = ports_[index];
    const bool reads = reads_global_memory(port.transfer.work.path);
    bandwidth_.add({index, port.part.real(), port.part.real() / least_cycles(index), port.cost.hbm_bytes,
                    reads ? port.cost.l2_bytes : 0, reads ? 0 : port.cost.l2_bytes});
  }
  waiting_.clear();
}

GlobalMemory::Active GlobalMemory::as_active(size_t index) const {
  const Port& port = ports_[index];
  const int64_t address = port.transfer.region.base;
  const bool is_cube = core_of_lane(index).kind() == isa::CoreKind::Cube;
  return {index, address / (int64_t{chip_.hbm.page_kib} * 1024), is_cube ? 1 : 1.0 / chip_.l2.vector_cores_per_turn,
          port.cost.missed};
}

// The longest of three times: that of the port, of its window of requests, and of the queue where others miss in the
// same page of HBM.
double GlobalMemory::least_cycles(size_t index) {
  Port& port = ports_[index];
  const Active own = as_active(index);
  double rivals = 0;
  for (const Active& other : active_) {
    if (other.port != index && other.page == own.page) rivals += other.turns * other.missed * own.missed;
  }
  // Queues grow with the square of the load.
  const isa::Path path = port.transfer.work.path;
  const double l2_load = bandwidth_.l2_read_load(), hbm_load = bandwidth_.hbm_load();
  const double hit = reads_global_memory(path) ? chip_.l2.latency.real() + chip_.l2.queue_cycles * l2_load * l2_load
                                               : chip_.l2.write_latency.real();
  const double miss = (chip_.hbm.latency + (port.transfer.bypasses_l2 ? Cycles(0) : chip_.l2.fill)).real() +
                      chip_.hbm.queue_cycles * hbm_load * hbm_load;
  const double mean = hit + port.cost.missed * miss;
  port.latency = hit + (port.cost.missed > 0 ? miss : 0);

  // A request keeps its place in the window until it is answered.
  const TransferCost& cost = port.cost;
  const double held = cost.requests * (1 - cost.missed) * hit + cost.requests_if_missed * cost.missed * (hit + miss);
  port.answered_at = std::max(port.answered_at, clock_.now().real()) +
                     held * port.part.real() / chip_.paths[isa::index_of(path)].requests_in_flight;
  return std::max({port.part.real() * port.cost.port_bytes / port.bytes_per_cycle,
                   port.answered_at - mean - clock_.now().real(),
                   cost.requests * port.part.real() * rivals * chip_.l2.turn_cycles});
}

}  // namespace ascsim::models
