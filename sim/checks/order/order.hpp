// The order that a kernel's synchronisation guarantees, whatever the timing: a vector clock for each pipe.
#pragma once

#include <deque>
#include <unordered_map>

#include "models/sync/sync_rules.hpp"
#include "sim/checks/order/redundancy.hpp"
#include "sim/operation.hpp"

namespace ascsim::sim {

using SharedClock = std::shared_ptr<const VectorClock>;

class Order {
 public:
  Order(int ai_cores, Redundancy& redundancy);

  // In program order: what the scalar unit has waited for comes before all that it issues afterwards.
  void on_issue(const models::EventId& id);

  // Around an operation's effect. In between, clock() is what was complete when the operation began.
  void begin(const Operation& operation);
  void finish(const Operation& operation);

  const VectorClock& clock(const models::EventId& id) { return pipe_of(id).clock; }
  SharedClock share(const models::EventId& id);

  // The operation has read a value that was written at `write`, by a pipe that knew `known`.
  void acquire(const models::EventId& id, const VectorClock& known, Stamp write);

 private:
  struct Heard {
    uint64_t from_sequence;
    SharedClock clock;
  };

  struct Pipe {
    VectorClock clock;
    int64_t work_count = 0;  // past its last instruction
    std::deque<Heard> from_scalar;
    SharedClock last_heard;
    std::deque<Heard> handshakes;  // its recent instructions that flipped unit flags
  };

  // The signals of a barrier across all cores of a kind.
  struct Round {
    VectorClock clock;
    std::set<models::CoreId> senders;
  };

  struct Signal {
    VectorClock clock;
    int receivers;
    models::PlaceId place;
    bool is_direct;
    std::shared_ptr<Round> round;
  };

  struct Core {
    std::array<Pipe, isa::kPipeCount> pipes;
    SharedClock shared;  // the scalar unit's clock, until that changes
    std::vector<VectorClock> mutexes;
  };

  Core& core_of(models::CoreId id);
  Pipe& pipe_of(const models::EventId& id) { return core_of(id.core).pipes[isa::index_of(id.pipe)]; }
  VectorClock drained_clock(models::CoreId core, isa::Pipe pipe);
  void join(VectorClock& clock, const VectorClock& other, Suspect through = Suspect::None);

  void follow_handshake(const models::EventId& id, const models::EventId& partner);
  void finish_work(const Operation& operation);
  void finish_sync(const models::Event& event);
  void pass_barrier(const models::Event& event);
  void send(const models::Event& event);
  void receive(const models::Event& event);

  Redundancy& redundancy_;
  std::vector<std::unique_ptr<Core>> cores_;
  std::unordered_map<uint64_t, Signal> in_flight_;
  std::map<std::pair<isa::CoreKind, int>, std::deque<std::shared_ptr<Round>>> rounds_;
};

}  // namespace ascsim::sim
