// Takes the machine instructions, flags and register writes that one call becomes, in their order.
#pragma once

#include <variant>

#include "ascsim/sync.hpp"
#include "isa/machine/configuration.hpp"
#include "isa/machine/names.hpp"
#include "isa/machine/part.hpp"

namespace ascsim::isa {

struct BitField;

// What the scalar unit issues for a call.
struct Step {
  std::variant<SharedPart, Sync> what;
  int64_t register_writes = 0;  // since the step before
};

// Which lanes of a repeat take part or, when `counts`, in `low` how many elements in all.
struct VectorMask {
  uint64_t high;
  uint64_t low;
  bool counts;
};

class Lowering {
 public:
  // Issues the steps so far. The last one reads a value, which it leaves at `result` if the run has values.
  using CatchUp = std::function<void(std::span<const Step> steps, void* result)>;

  // Without `catch_up`, nothing runs meanwhile. A call that has tiles is held to the rules of call_tiles.hpp.
  Lowering(Architecture architecture, const Configuration& configuration, std::span<const TileOperand> tiles,
           CatchUp catch_up = nullptr);

  Architecture architecture() const { return architecture_; }
  bool on_a5() const { return architecture_ == Architecture::A5; }

  // For the emit() of a machine record. The name must last; see lasting().
  void add(std::string_view name, Plan plan, Values values);
  // The low bits of `value`, which is what a board keeps. If others were set, that is reported.
  int64_t field(int64_t value, int bits, std::string_view name);
  // The mask, for an instruction with so many lanes in a repeat. A tile call that relies on one which the kernel has
  // left changed is reported.
  VectorMask mask_for(int64_t lanes);

  uint64_t operator[](Register which) const { return configuration_[which]; }
  uint64_t operator[](const BitField& of_control) const;
  void write(Register which, uint64_t value, uint64_t bits = ~uint64_t{0});
  void write(const BitField& of_control, uint64_t value);
  void set_mask(uint64_t high, uint64_t low);
  void set_full_mask() { set_mask(~uint64_t{0}, ~uint64_t{0}); }
  void set_mask_to_first(int64_t lanes);
  void set_count_mode(bool counts);

  // As on a board, a library's own flags take event id 0. A5 orders its vector pipe by itself and gets no barrier.
  void barrier(Pipe pipe = Pipe::Vector);
  void set_flag(Pipe from, Pipe to, int id = 0);
  void wait_flag(Pipe from, Pipe to, int id = 0);
  void hand_over(Pipe from, Pipe to, int id = 0);
  void synchronise(const Sync& sync);

  // The scalar unit reads up to 8 bytes, and what follows may depend on them. Such a call is lowered anew each time.
  // Before the run, and in one without values, the answer is `if_unknown`.
  uint64_t read(const Address& address, int64_t bytes, uint64_t if_unknown = 0);
  // All that the pipe could touch under any answers to read(). Placement and inserted flags go by it.
  void may_touch(Pipe pipe, const Region& region);

  // Once for each text.
  void report(Problem::Kind kind, std::string text, std::string fix) {
    report({kind, std::move(text), std::move(fix)});
  }
  void report(Problem problem);

  // For a call of Ascend C. Its definition serves many names, and on the other kind of core it does nothing. On A5 each
  // of its vector instructions is a vector function. `watch` sees each access to a numbered operand.
  using Watch = std::function<void(Pipe, Region&)>;
  void begin_library_call(std::string_view name, Watch watch);
  void keep_to(CoreKind core) { outcome_.only_on = core; }
  bool makes_vector_functions() const { return on_a5() && watch_; }
  // A vector function has a predicate of its own, which costs nothing to set and leaves the core's mask as it is.
  void with_predicate(const VectorMask& mask, const std::function<void()>& body);

  // Where a lowering keeps intermediate results: at the start of a tmp tile, or at a fixed offset in UB.
  Address scratch(const TileOperand& tmp);
  static Address hidden_scratch(int64_t offset);

  struct Outcome {
    std::vector<Step> steps;
    int64_t last_register_writes = 0;
    std::vector<Problem> problems;
    std::vector<Plan> reach;  // from may_touch()
    bool is_steered = false;  // by read()
    std::string_view first_name;
    std::optional<CoreKind> only_on;
  };

  Outcome finish();
  // What is left of a call that cannot run.
  Outcome abandon() const { return {.first_name = watch_ ? outcome_.first_name : "", .only_on = outcome_.only_on}; }
  const Configuration& configuration() const { return configuration_; }

 private:
  void close_parts();
  void note_accesses(Plan& plan);

  Architecture architecture_;
  Configuration configuration_;
  std::vector<TileOperand> tiles_;
  CatchUp catch_up_;
  Watch watch_;
  Outcome outcome_;
  std::vector<MachineInstruction> open_;  // of one pipe, and not yet in a step
  std::vector<Region> accesses_;
  bool has_set_mask_ = false;
  bool has_set_mode_ = false;
};

}  // namespace ascsim::isa
