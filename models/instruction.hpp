// An instruction as the hardware holds it. All that repeats is made once, so what waits in a queue is a small ticket.
#pragma once

#include "isa/machine/part.hpp"
#include "models/event.hpp"

namespace ascsim::models {

// What reports say of an instruction. It lasts as long as the launch.
struct Label {
  EventKind kind = EventKind::Work;
  std::string_view name;  // a sync has none
  isa::Sync sync;
  isa::Site site;
  const char* stage = nullptr;
  PlaceId place = PlaceId::Unknown;
  std::string_view figure = {};  // the key of the chip's figure that decides most of its time
  Waste waste = {};

  Event event(EventId id, int64_t block, Cycles time) const {
    return {.kind = kind,
            .id = id,
            .block = block,
            .name = name,
            .sync = sync,
            .site = site,
            .stage = stage,
            .place = place,
            .begin = time};
  }
};

// A sync, or one part of a call.
struct Instruction {
  const Label* label = nullptr;
  isa::SharedPart part;  // null for a sync
  isa::Pipe pipe = isa::Pipe::Scalar;
  int64_t slots = 1;
  size_t flag = 0;  // the flag_number() of a set_flag or wait_flag

  // The unit that runs it works these out at its first run.
  struct Cost {
    Cycles cycles;
    isa::Region::Extent extent;  // in L1
    Cycles tail = {};            // from the end of those cycles until it is complete
  };
  mutable std::optional<Cost> cost;
};

// An EventId in one word, or none. Those of one pipe compare in program order, after none.
class ShortId {
 public:
  static constexpr int kLaneBits = 11;

  ShortId() = default;
  ShortId(size_t lane, uint64_t sequence) : word_((sequence + 1) << kLaneBits | lane) {}

  explicit operator bool() const { return word_ != 0; }
  auto operator<=>(const ShortId&) const = default;

  size_t lane() const { return word_ % (1U << kLaneBits); }
  uint64_t sequence() const { return (word_ >> kLaneBits) - 1; }
  EventId full() const { return {core_of_lane(lane()), pipe_of_lane(lane()), sequence()}; }
  std::optional<EventId> if_any() const { return *this ? std::optional(full()) : std::nullopt; }

 private:
  uint64_t word_ = 0;
};

// One issue of an instruction.
struct Ticket {
  const Instruction* instruction = nullptr;
  ShortId id;
  int64_t operand = 0;  // the call's pointer into global memory, or a mutex's count of earlier releases
  // The hardware only passes these two on, to the checks.
  uint32_t since_scalar_reads = 0;  // what the scalar unit read so many places earlier, or before, has been handed on
  bool is_guessed : 1 = false;      // its addresses come from a value that the run does not compute

  bool bypasses_l2 : 1 = false;
  bool follows_mask_write : 1 = false;
  bool is_first_result : 1 = false;  // no earlier part of its call writes a result

  const Label& label() const { return *instruction->label; }
  const isa::Part& part() const { return *instruction->part; }
  // For a region of the part that lies in global memory.
  void bind(isa::Region& region) const {
    region.move_by(operand);
    if (is_guessed) region.role = isa::Role::Indexed;
  }
};

}  // namespace ascsim::models
