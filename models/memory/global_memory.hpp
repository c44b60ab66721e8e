// Global memory's timing: each core's ports, with their requests in flight, before an L2 and an HBM that all share.
#pragma once

#include <vector>

#include "models/memory/fair_share.hpp"
#include "models/memory/transfer_cost.hpp"
#include "models/process.hpp"

namespace ascsim::models {

class GlobalMemory : public Process {
 public:
  GlobalMemory(const sc_core::sc_module_name& name, Clock& clock, const ChipSpec& chip, size_t ports);

  void begin_launch(L2Cache& l2);

  // A port carries one transfer at a time, in one part or several. Its `owner` awaits this for a part to end.
  void open(size_t port, const Transfer& transfer);
  void start(size_t port, Process& owner, Bytes bytes, double port_bytes_per_cycle);
  bool is_busy(size_t port) const { return ports_[port].owner != nullptr; }
  // The core is slow to take the data, so the port's requests stay in flight for longer.
  void hold(size_t port, Cycles time) { ports_[port].answered_at += time.real(); }

  // Of the transfer, once a part has ended.
  Cycles latency(size_t port) const { return whole_cycles(ports_[port].latency); }
  Limit limit(size_t port) const { return ports_[port].limit; }
  const Traffic& traffic(size_t port) const { return ports_[port].cost.traffic; }

 private:
  struct Port {
    Transfer transfer;
    bool is_looked_up = false;
    TransferCost cost;
    Process* owner = nullptr;
    Bytes part;
    Limit limit = Limit::Own;  // for most of the part
    double bytes_per_cycle = 0;
    double latency = 0;
    double answered_at = 0;  // when its requests so far will have been answered, one window after another
  };

  struct Active {
    size_t port;
    int64_t line;
    int64_t page;  // of HBM
    double foreign;
    double missed;
  };

  void run() override;
  void admit_waiting();
  Active as_active(size_t index) const;
  double least_cycles(size_t index);

  const ChipSpec& chip_;
  L2Cache* l2_ = nullptr;
  FairShare bandwidth_;
  std::vector<Port> ports_;
  std::vector<size_t> waiting_;
  std::vector<FairShare::Flow> finished_;
  std::vector<Active> active_;
};

}  // namespace ascsim::models
