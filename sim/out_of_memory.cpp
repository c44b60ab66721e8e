#include "sim/out_of_memory.hpp"

#include <unistd.h>

#include <cstdio>
#include <utility>

#include "sim/exit_status.hpp"

namespace ascsim::sim {
namespace {

const OutOfMemoryGuard* outermost = nullptr;

}  // namespace

OutOfMemoryGuard::OutOfMemoryGuard(std::function<void()> before_leaving) : before_leaving_(std::move(before_leaving)) {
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
  std::fwrite(kOutOfMemory.data(), 1, kOutOfMemory.size(), stderr);
  std::fflush(nullptr);
  if (outermost != nullptr && outermost->before_leaving_) outermost->before_leaving_();
  _exit(static_cast<int>(ExitStatus::BadRequest));
}

}  // namespace ascsim::sim
