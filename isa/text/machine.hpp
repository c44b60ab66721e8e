// The state of one core while it interprets one block of a launch.
#pragma once

#include <array>

#include "ascsim/core.hpp"
#include "isa/text/limits.hpp"
#include "isa/text/module.hpp"
#include "isa/text/ring.hpp"
#include "isa/text/survey.hpp"
#include "isa/text/turns.hpp"

namespace ascsim::isa::text {

struct ScalarValue {
  int64_t integer = 0;
  double real = 0;
  bool is_set = false;
};

// It lives outside the kernel's stack, so that a kernel that is left by longjmp leaks nothing.
class Machine {
 public:
  // With a survey it runs on the host and issues nothing.
  Machine(const Module& code, const Traits& traits, Survey* dry_run);

  void begin(const CoreRegisters& registers);
  void run(const Block& block);
  // Runs it only on that kind of core, and says whether it did.
  bool run_on(CoreKind kind, const Block& block);

  Value& operator[](Slot slot) { return slots_[slot].value; }
  int64_t integer(Slot slot) const { return slots_[slot].value.integer; }

  // A placed tile lives for as long as a slot holds it.
  void place(Slot slot, Site site);
  void copy(Slot to, Slot from);
  void move(Slot to, Slot from);
  void drop(Slot slot);
  // A copy is another name for the same tile, and shares its valid shape. A view only shares its bytes.
  void make_view(Slot to, Slot from, const TileOperand& view);
  void set_valid_shape(Slot slot, int32_t rows, int32_t cols);
  bool is_placed(Slot slot) const { return slots_[slot].is_placed; }

  // Whether this core issues work that belongs to that kind. Throws if a section has put it on the other kind.
  bool issues_for(CoreKind kind) const;
  // Whether a core that lacks what an operation needs should leave it to the other kind.
  bool shares_code() const { return kernel.uses_cube && kernel.uses_vector && sections_ == 0; }
  bool is_live() const { return survey == nullptr; }
  void synchronise(const Sync& sync);
  void add_operations(int operations, int line) const;
  void note_call() { steps_without_call_ = 0; }
  [[noreturn]] void fail(const std::string& message) const { throw TextError(position_, message); }

  const Module& module;
  const Traits& kernel;
  Survey* const survey;
  CoreRegisters core;
  Rings rings;
  std::map<Slot, std::vector<ScalarValue>> arrays;  // by the slot that declares each
  Turns turns;
  std::array<Value, kMostOperands> operands;

 private:
  struct Held {
    Value value;
    bool is_placed = false;
    int64_t identity = 0;              // that its copies have too; 0 while it has none
    std::optional<uint32_t> stand_in;  // only on the core that has the tile's buffer
  };

  void count_step();

  std::vector<Held> slots_;
  Position position_;
  int sections_ = 0;
  int64_t last_identity_ = 0;
  int64_t steps_without_call_ = 0;
};

}  // namespace ascsim::isa::text
