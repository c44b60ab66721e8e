// A run makes many calls, but of few distinct forms. Each form is lowered once.
#pragma once

#include <tsl/robin_map.h>

#include "isa/machine/invocation.hpp"

namespace ascsim::isa {

using SharedConfiguration = std::shared_ptr<const Configuration>;

// What a call does on a core with some configuration, wherever its global pointer leads.
struct Form : Lowering::Outcome {
  std::string_view name;
  std::optional<OperandError> error;  // it then has no steps
  SharedConfiguration after;

  // Each plan by which it may touch memory.
  std::vector<const Plan*> plans() const;
};

using SharedForm = std::shared_ptr<const Form>;

class Forms {
 public:
  explicit Forms(Architecture architecture = Architecture::A2A3) : architecture_(architecture) {}

  Architecture architecture() const { return architecture_; }
  const SharedConfiguration& initial_configuration() const { return initial_; }

  // Valid until the next call.
  const SharedForm& of(const Invocation& call, const SharedConfiguration& before);
  // For a form that is steered: lowers the call while it runs. The form has the steps after its last read.
  SharedForm follow(const Invocation& call, const SharedConfiguration& before, Lowering::CatchUp catch_up);

 private:
  struct Entry {
    const Definition* definition;
    std::vector<uint64_t> record;
    SharedConfiguration before;
    SharedForm form;
  };

  SharedConfiguration shared(const Configuration& configuration);

  Architecture architecture_;
  tsl::robin_map<uint64_t, Entry> forms_;  // by a hash; of two with the same, the later stays
  int64_t instructions_kept_ = 0;
  tsl::robin_map<uint64_t, SharedConfiguration> configurations_;
  SharedConfiguration initial_ = shared(Configuration::at_reset(architecture_));
};

// The forms of one core's calls, for who sees them before the scalar unit does.
class FormsInTurn {
 public:
  explicit FormsInTurn(Architecture architecture) : forms_(architecture) {}

  SharedForm next(const Invocation& call) {
    SharedForm form = forms_.of(call, configuration_);
    configuration_ = form->after;
    return form;
  }

 private:
  Forms forms_;
  SharedConfiguration configuration_ = forms_.initial_configuration();
};

}  // namespace ascsim::isa
