#include "sim/run/progress.hpp"

#include <fmt/format.h>

#include <utility>

namespace ascsim::sim {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";

}  // namespace

void Progress::clear() {
  if (std::exchange(is_shown_, false)) terminal_ << kClearLine << std::flush;
}

void Progress::on_event(const models::Event& event) {
  if (event.kind != models::EventKind::Work && event.kind != models::EventKind::Sync) return;
  constexpr int64_t kInstructionsPerLook = 256;
  if (++instructions_ % kInstructionsPerLook != 0 || Clock::now() < due_) return;

  due_ = Clock::now() + std::chrono::milliseconds(200);
  is_shown_ = true;
  const std::chrono::duration<double> elapsed = Clock::now() - began_;
  terminal_ << fmt::format("{}{}: {:.0f} us, {} instructions, {:.0f} s", kClearLine, label_,
                           event.end.real() / clock_mhz_, instructions_, elapsed.count())
            << std::flush;
}

}  // namespace ascsim::sim
