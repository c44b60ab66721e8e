// L1 has two banks, its lower and its upper half. Within one, a write holds up a read.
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
  // What the read that has ended loses to writes. Unknown while one may yet start or stop before its end.
  virtual std::optional<Cycles> lost_by_reader() = 0;
};

class L1 final : public Buffer, public L1If {
 public:
  L1(const sc_core::sc_module_name& name, const Clock& clock, const ChipSpec& chip)
      : Buffer(name, chip, isa::Space::L1), clock_(clock) {}

  void begin_launch() override;

  void begin_use(Side side, isa::Region::Extent bytes, Cycles begin, Cycles earliest_end) override;
  void end_use(Side side, Cycles end) override;
  std::optional<Cycles> lost_by_reader() override;

 private:
  struct Use {
    Cycles begin;
    Cycles end;
    bool is_upper;
  };

  const Clock& clock_;
  Use read_ = {};
  bool is_read_settled_ = true;
  boost::circular_buffer<Use> writes_;  // it keeps those that a later read may overlap
  Cycles writes_known_until_;
};

}  // namespace ascsim::models
