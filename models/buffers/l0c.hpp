// L0C, with the unit flag: one bit for each 512 bytes, by which FixPipe follows the cube block by block.
#pragma once

#include <optional>
#include <vector>

#include "models/buffers/buffer.hpp"
#include "models/cause.hpp"

namespace ascsim::models {

class UnitFlagIf : public virtual sc_core::sc_interface {
 public:
  static constexpr int64_t kBlockBytes = 512;

  // A unit flips a bit as soon as it knows when that will happen, so that nobody has to wake for every block.
  struct Bit {
    Cycles since;        // when the bit takes that value; this may lie ahead
    Cycles decided;      // when that became known
    ShortId flipped_by;  // a product if it is readable, and else a store
    DeferredCause cause;
    bool readable = false;
  };

  // The bits of a region, in the order in which both units walk it: by rising address.
  virtual void collect(const isa::Region& region, std::vector<Bit*>& bits) = 0;
  // The waiter is woken at the next flips. Returns the address of the bit's block.
  virtual int64_t await(const Bit& bit, Waiter& waiter) = 0;
  virtual void note_flips() = 0;
  // Rises with each such note.
  virtual int64_t version() const = 0;
};

class L0c final : public Buffer, public UnitFlagIf {
 public:
  L0c(const sc_core::sc_module_name& name, const ChipSpec& chip) : Buffer(name, chip, isa::Space::L0c) {}

  void begin_launch() override;
  std::optional<isa::Region::Extent> first_readable_run() const;

  void collect(const isa::Region& region, std::vector<Bit*>& bits) override;
  int64_t await(const Bit& bit, Waiter& waiter) override;
  void note_flips() override;
  int64_t version() const override { return version_; }

 private:
  std::vector<Bit> bits_;                // empty until the launch uses one
  std::array<Waiter*, 2> waiters_ = {};  // the index is the present value of the bit that each awaits
  int64_t version_ = 0;
};

}  // namespace ascsim::models
