#include <cstdarg>
#include <cstdio>

#include "ascsim/scalar_intrinsics.hpp"

namespace ascsim::isa {

void print_from_device(const char* format, ...) {
  va_list values;
  va_start(values, format);
  std::vprintf(format, values);  // NOLINT(clang-analyzer-valist.Uninitialized): started above
  va_end(values);
  std::fflush(stdout);
}

}  // namespace ascsim::isa
