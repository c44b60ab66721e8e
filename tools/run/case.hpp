// What a request becomes before it is simulated. Everything here throws RequestError.
#pragma once

#include "kernels/builtin.hpp"
#include "sim/run/outcome.hpp"
#include "tools/run/run.hpp"

namespace ascsim::runner {

// Something that can be simulated, also more than once.
class Case {
 public:
  virtual ~Case() = default;

  // Of its folder, unless --out names one.
  virtual std::string name() const = 0;
  // The files that --save adds.
  virtual sim::Words tensor_files() const { return {}; }

  // The inputs are files that it must not replace.
  virtual sim::Outcome simulate(const sim::RunOptions& options, const sim::Paths& inputs, const Audience& audience) = 0;
  // For its times alone, and unseen.
  virtual sim::Outcome simulate_again(const sim::RunOptions& options) = 0;
  // A user's program may not: two copies of it could write to one file.
  virtual bool may_run_beside_itself() const { return false; }

  // Adds the finished run to any table of the kernel's own under `folder`, and returns a line for the terminal.
  virtual std::string report(const sim::Summary& /*summary*/, const std::filesystem::path& /*folder*/) const {
    return {};
  }
};

struct Plan {
  sim::RunOptions options;  // the request's, with what its subject decides
  std::vector<std::unique_ptr<Case>> cases;
  sim::Paths inputs;
};

Plan plan_for(const sim::BuiltinKernel& kernel, const sim::RunOptions& options, const Audience& audience);
Plan plan_for(const sim::TextKernel& kernel, const sim::RunOptions& options, const Audience& audience);
Plan plan_for(const sim::Sources& sources, const sim::RunOptions& options, const Audience& audience);
Plan plan_for(const sim::Program& program, const sim::RunOptions& options, const Audience& audience);

// For a kernel whose data ascsim keeps.
std::unique_ptr<Case> make_case(std::string kernel, std::unique_ptr<kernels::Workload> workload);

// The FILE of each NAME=FILE.
sim::Paths files_named_in(const sim::Words& assignments);

}  // namespace ascsim::runner
