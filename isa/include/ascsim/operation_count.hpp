// What the driver inserts into device code, so that ordinary C++ takes time on the scalar unit.
#pragma once

namespace ascsim::isa {

void add_operations(int operations, const char* file, int line) noexcept;

[[gnu::always_inline]] constexpr void count_operations(int operations, int line,
                                                       const char* file = __builtin_FILE()) noexcept {
  if (!__builtin_is_constant_evaluated()) add_operations(operations, file, line);
}

}  // namespace ascsim::isa
