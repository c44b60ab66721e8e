// Global memory's timing: each core's ports, with their requests in flight, before an L2 and an HBM that all share.
#pragma once

#include <queue>
#include <vector>

#include "models/clock.hpp"
#include "models/launch.hpp"
#include "models/memory/fair_share.hpp"
#include "models/memory/fills.hpp"
#include "models/memory/transfer_cost.hpp"

namespace ascsim::models {

// A port is a pipe's lane. It carries one transfer at a time, in one part or several.
class GlobalMemoryIf : public virtual sc_core::sc_interface {
 public:
  struct Progress {
    Cycles end;                // when the last part has been carried
    Cycles latency;            // from then until the transfer is complete
    Limit limit = Limit::Own;  // what set the pace for most of that part
    Traffic traffic;
  };

  virtual void open(size_t port, const Transfer& transfer) = 0;
  // `start` may lie ahead. The owner is woken when the part has ended.
  virtual void carry(size_t port, Cycles start, Bytes bytes, double port_bytes_per_cycle, Waiter& owner) = 0;
  // Null while a part is on its way.
  virtual const Progress* progress(size_t port) const = 0;
};

class GlobalMemory final : public sc_core::sc_module, public GlobalMemoryIf {
 public:
  GlobalMemory(const sc_core::sc_module_name& name, Clock& clock, const ChipSpec& chip);

  // Without a kernel, no indices are known.
  void begin_launch(L2Cache& l2, Kernel* kernel = nullptr);

  void open(size_t port, const Transfer& transfer) override;
  void carry(size_t port, Cycles start, Bytes bytes, double port_bytes_per_cycle, Waiter& owner) override;
  const Progress* progress(size_t port) const override;

 private:
  struct Port {
    Waiter* owner = nullptr;
    Bytes part;
    double bytes_per_cycle = 0;
    double latency = 0;          // the latency of its slowest line
    uint64_t first_brought = 0;  // the arrival of the first line that it missed, if any
    double answered_at = 0;      // when its requests so far will have been answered, one window after another
    bool is_looked_up = false;
    Progress progress;
    TransferCost cost;
    Transfer transfer;
  };

  struct Active {
    size_t port;
    int64_t page;  // of HBM
    double turns;  // each of its requests takes so many
    double missed;
  };
  using Start = std::pair<Cycles, size_t>;

  void end_parts();
  void end_fill(const Port& port);
  void complete(Port& port);
  void start_parts();
  void look_up_lines(size_t index);
  void admit_waiting();
  Active as_active(size_t index) const;
  double least_cycles(size_t index);

  const Clock& clock_;
  const ChipSpec& chip_;
  Alarm change_;  // a part starts or ends
  Alarm end_of_cycle_;
  bool is_in_cycle_ = false;  // between those two
  L2Cache* l2_ = nullptr;
  Kernel* kernel_ = nullptr;
  FairShare bandwidth_;
  Fills fills_;
  std::vector<Port> ports_;
  std::priority_queue<Start, std::vector<Start>, std::greater<>> starts_;
  std::vector<size_t> waiting_;
  std::vector<FairShare::Ended> finished_;
  std::vector<Active> active_;
};

}  // namespace ascsim::models
