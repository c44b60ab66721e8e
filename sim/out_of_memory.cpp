#include "sim/out_of_memory.hpp"

#include <unistd.h>

#include <cstdio>
#include <utility>

#include "sim/exit_status.hpp"

namespace ascsim::sim {
namespace {

const OutOfMemoryGuard* outermost = nullptr;

}  // namespace

OutOfMemoryGuard::OutOfMemoryGuard(std::function<bool()> report) : report_(std::move(report)) {
  if (outermost != nullptr) return;
  outermost = this;
  programs_handler_ = std::set_new_handler(leave);
}

OutOfMemoryGuard::~OutOfMemoryGuard() {
  if (outermost != this) return;
  std::set_new_handler(programs_handler_);
  outermost = nullptr;
}

void OutOfMemoryGuard::leave() {
  std::fflush(nullptr);
  if (outermost == nullptr || !outermost->report_ || !outermost->report_())
    std::fprintf(stderr, "ascsim: %.*s\n", static_cast<int>(kOutOfMemory.size()), kOutOfMemory.data());
  _exit(static_cast<int>(ExitStatus::BadRequest));
}

}  // namespace ascsim::sim
