#include "sim/values/passes.hpp"

#include <fmt/format.h>

namespace ascsim::sim {

std::string dump_options(std::string_view file, int line, int64_t block, int64_t pass, int64_t launch) {
  return fmt::format("--dump {}:{} --dump-blocks {} --dump-passes {}{}", base_name(file), line, block, pass,
                     launch == 1 ? "" : fmt::format(" --dump-launches {}", launch));
}

}  // namespace ascsim::sim
