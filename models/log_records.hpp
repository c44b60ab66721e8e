// What the hardware writes down as it runs. Values, checks and every report are made from these alone.
#pragma once

#include <variant>

#include "models/instruction.hpp"

namespace ascsim::models {
namespace record {

struct BlockStart {
  CoreId core;
  int64_t block = 0;
};

// These come in each core's program order.
struct Issued {
  const Instruction* instruction = nullptr;
  ShortId id;
  Cycles time;
};

// In each pipe's order. The records below add to the next one of their lane.
struct Finished : Ticket {
  Stall stall = Stall::None;
  uint8_t receivers : 2 = 0;
  bool waker_is_sender : 1 = false;
  bool overflows_counter : 1 = false;
  bool is_cut_off : 1 = false;  // a deadlock ended it
  Cycles started;
  Cycles end;
  ShortId waker;
};

struct Transferred {
  size_t lane = 0;
  Traffic traffic;
};

struct Stalled {
  size_t lane = 0;
  Cycles first_begin;
  Cycles first_end;
  Cycles in_all;
};

struct Received {
  size_t lane = 0;
  std::array<ShortId, 2> senders;
};

// Under the unit flag the other pipe may follow an instruction that has not finished, so this says all about it.
struct Handshake {
  Ticket ticket;
  Cycles started;
  ShortId follows;  // the other pipe's instruction whose values come first, even if it completes later
};

// Time of the scalar unit that is no single instruction's.
struct Span {
  EventKind kind = EventKind::Issue;
  bool is_cut_off = false;
  uint32_t calls = 0;
  ShortId id;
  const Label* held = nullptr;  // the first call that a full queue held up
  Cycles started;
  Cycles end;
  Cycles stalled;
  ShortId waker;
};

}  // namespace record

using Record = std::variant<record::BlockStart, record::Issued, record::Finished, record::Transferred, record::Stalled,
                            record::Received, record::Handshake, record::Span>;
static_assert(sizeof(Record) <= 64, "a record is one cache line");

// Where the log's pages go.
class LogSink {
 public:
  // Takes the records that were written, and returns room for the next. All that ends before `now` has been written.
  virtual std::span<Record> turn_page(std::span<const Record> written, Cycles now) = 0;

 protected:
  ~LogSink() = default;
};

}  // namespace ascsim::models
