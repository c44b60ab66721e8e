#include "isa/scalar_code.hpp"

#include <array>
#include <bit>
#include <utility>

#include "ascsim/operation_count.hpp"
#include "isa/latest_hook.hpp"

namespace ascsim::isa {
namespace {

// Lines that share a slot are summed under the later one.
constexpr unsigned kSlots = 64;
std::array<ScalarCode, kSlots> tally;
uint64_t slots_in_use = 0;

// It compares no sum, so that a loop which gets nowhere still changes no register, as the spin guard expects.
[[gnu::always_inline]] inline void add(int operations, const Site& site) {
  if (core_registers.globals.vector_scopes != 0) return;
  const unsigned slot = static_cast<unsigned>(site.line) % kSlots;
  tally[slot].operations += operations;
  tally[slot].site = site;
  slots_in_use |= uint64_t{1} << slot;
}

}  // namespace

void add_operations(int operations, Site site) { add(operations, site); }

void add_operations(int operations, const char* file, int line) noexcept {
  latest_hook_caller = __builtin_return_address(0);
  add(operations, {file, line});
}

ScalarCode take_scalar_code() {
  ScalarCode code;
  for (int64_t most = 0; slots_in_use != 0; slots_in_use &= slots_in_use - 1) {
    ScalarCode& line = tally[static_cast<size_t>(std::countr_zero(slots_in_use))];
    const int64_t operations = std::exchange(line.operations, 0);
    code.operations += operations;
    if (operations <= most) continue;
    most = operations;
    code.site = line.site;
  }
  return code;
}

}  // namespace ascsim::isa
