// What --dump and its companions ask for.
#pragma once

#include "sim/checks/finding.hpp"
#include "sim/options/number_list.hpp"
#include "sim/options/run_options.hpp"

namespace ascsim::sim {

struct DumpChoice {
  std::vector<SourceLine> lines;  // as the user wrote them
  NumberList blocks;
  NumberList passes;
  NumberList launches;
};

// Throws RequestError.
DumpChoice choose_dumps(const RunOptions& options);

}  // namespace ascsim::sim
