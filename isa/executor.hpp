// Where kernel code's calls go: the scalar unit of the core that is running.
#pragma once

#include "ascsim/core.hpp"

namespace ascsim::isa {

class Executor {
 public:
  virtual ~Executor() = default;

  virtual void issue(const Definition& definition, const Operands& operands, Site site) = 0;
  virtual void synchronise(const Sync& sync) = 0;
  virtual uint64_t read_system_counter() = 0;
};

// Set whenever kernel code runs, and null otherwise.
void set_running_executor(Executor* executor);

}  // namespace ascsim::isa
