// L1 has two banks, its lower and its upper half. A read and a write get in each other's way only within one.
#pragma once

#include <boost/circular_buffer.hpp>
#include <optional>

#include "isa/machine/region.hpp"
#include "models/buffers/buffer.hpp"

namespace ascsim::models {

// Each side has one use at a time, and its times may lie ahead.
class L1If : public virtual sc_core::sc_interface {
 public:
  enum class Side : uint8_t { Reader, Writer };

  virtual void begin_use(Side side, isa::Region::Extent bytes, Cycles begin, Cycles earliest_end) = 0;
  virtual void end_use(Side side, Cycles end) = 0;
  // What the use that has ended loses to the other side. Unknown while that side may yet start or stop before its end.
  virtual std::optional<Cycles> lost_by(Side side) = 0;
};

class L1 final : public Buffer, public L1If {
 public:
  L1(const sc_core::sc_module_name& name, const Clock& clock, const ChipSpec& chip)
      : Buffer(name, chip, isa::Space::L1), clock_(clock) {}

  void begin_launch() override;

  void begin_use(Side side, isa::Region::Extent bytes, Cycles begin, Cycles earliest_end) override;
  void end_use(Side side, Cycles end) override;
  std::optional<Cycles> lost_by(Side side) override;

 private:
  struct Use {
    Cycles begin;
    Cycles end;
    bool is_upper;
  };
  struct History {
    boost::circular_buffer<Use> uses;  // that the other side may yet ask about
    Cycles known_until;
    bool is_settled = true;  // its last use
  };

  History& history_of(Side side) { return sides_[isa::index_of(side)]; }
  History& other_than(Side side) { return sides_[1 - isa::index_of(side)]; }

  const Clock& clock_;
  std::array<History, 2> sides_;
};

}  // namespace ascsim::models
