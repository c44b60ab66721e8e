// SystemC's threads cannot be unwound, so a simulation that runs out of memory can only end its process.
#pragma once

#include <functional>
#include <new>
#include <string_view>

namespace ascsim::sim {

inline constexpr std::string_view kOutOfMemory =
    "this machine ran out of memory; use a smaller shape or --timing-only, or raise its limit";

// While it lives, a failed `new` says so and ends the process as a bad request. Of nested guards the outermost counts.
class OutOfMemoryGuard {
 public:
  // `report` must not allocate. It returns whether it has seen to the message.
  explicit OutOfMemoryGuard(std::function<bool()> report = {});
  ~OutOfMemoryGuard();
  OutOfMemoryGuard(const OutOfMemoryGuard&) = delete;
  OutOfMemoryGuard& operator=(const OutOfMemoryGuard&) = delete;

  // Also for C libraries, whose handlers' types carry the attribute in this spelling.
  __attribute__((noreturn)) static void leave();

 private:
  std::function<bool()> report_;
  std::new_handler programs_handler_ = nullptr;
};

}  // namespace ascsim::sim
