// --trap-nan: follows each NaN and infinity from the instruction that made it to the launch's outputs.
#pragma once

#include <deque>

#include "sim/checks/nan/taints.hpp"
#include "sim/checks/nan/trial.hpp"
#include "sim/values/passes.hpp"
#include "sim/values/watcher.hpp"

namespace ascsim::sim {

// It serves one launch.
class NanTrap : public ValueWatcher {
 public:
  bool looks_at(const Operation& operation) override;
  void before(const Operation& operation) override { trial_.begin(operation); }
  void after(const Operation& operation) override;

  const Taints& taints() const { return taints_; }

 private:
  // An element of a source or a result, and how far into its region it lies, from 0 to 1.
  struct Source : Taints::Element {
    double position;
  };
  struct Suspect {
    std::byte* at;
    isa::DType type;
    Number number;
    const OperandBytes* result;
    int64_t index;
  };
  using Suspects = std::vector<Suspect>;

  struct ScalarRead {
    uint64_t sequence;
    int64_t block;
    isa::DType type;
    Taint taint;
  };

  std::vector<Source> tainted_sources();
  void note_scalar_read(const Operation& operation, std::span<const Source> tainted);
  const ScalarRead* scalar_read_before(const models::Event& event) const;
  // The usual type serves results that have no real one of their own, or all if it overrules.
  Suspects find_suspects(std::optional<isa::DType> usual_type, bool overrules) const;
  // Takes those out that come out otherwise after the changes.
  Suspects take_changed(Suspects& suspects, const Trial::Changes& changes, int byte = kPositiveByte);
  void pass_on(const Operation& operation, std::span<const Source> tainted, Suspects& suspects);
  void excuse_given(Suspects& suspects);
  Suspects take_overflows_of_integers(const Operation& operation, Suspects& suspects);
  void excuse_constants(const Operation& operation, Suspects& suspects);
  void blame(const Operation& operation, const Suspects& suspects);
  void mark(const Operation& operation, const Suspect& suspect, Taint taint);

  Taints taints_;
  Trial trial_;
  Passes passes_;
  int64_t pass_ = 0;  // the pass of the operation in hand
  uint64_t serial_ = 0;
  std::shared_ptr<const models::Event> store_;  // that operation's event, once it has stored a tainted element
  std::map<models::CoreId, std::deque<ScalarRead>> scalar_reads_;  // the latest that were not finite
};

}  // namespace ascsim::sim
