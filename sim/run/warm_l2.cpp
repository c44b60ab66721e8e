#include "sim/run/warm_l2.hpp"

#include "models/memory/l2_cache.hpp"
#include "sim/checks/launch_checks.hpp"
#include "sim/host_threads.hpp"
#include "sim/kernel_context/execution.hpp"
#include "sim/kernel_context/rehearsal.hpp"

namespace ascsim::sim {
namespace {

using models::L2Cache;

// Later repeats are not rehearsed, or a program with very many small launches would spend its time on forks.
constexpr size_t kAlwaysRehearsedLaunches = 16;

enum class Outcome : uint8_t { Fits, Overflows, Refused };

// The answer's last byte is the outcome. What L2 was left with comes before it.
[[noreturn]] void rehearse(Launch launch, const models::ChipSpec& chip, DeviceMemory& memory) noexcept {
  const RunOptions options{.no_checks = true};
  RunChecks unchecked(options);
  LaunchChecks monitor(chip, memory, launch, unchecked);
  launch.monitor = &monitor;
  launch.locates_calls = false;
  launch.listeners.clear();
  launch.l2->give_new_lines(false);
  set_host_threads(1);

  if (Execution(launch).run_to_end().refusal) end_rehearsal_with(Outcome::Refused);
  if (!launch.l2->has_overflowed()) end_rehearsal_with(Outcome::Fits);
  const std::vector<L2Cache::HeldLine> left = launch.l2->contents();
  const std::span<const std::byte> bytes = std::as_bytes(std::span(left));
  std::vector<std::byte> answer(bytes.begin(), bytes.end());
  answer.push_back(static_cast<std::byte>(Outcome::Overflows));
  end_rehearsal(answer);
}

// Values cost time and move no cycle, so they are computed only for a kernel that asks for one.
std::vector<std::byte> rehearse_cheaply(Launch launch, const models::ChipSpec& chip, DeviceMemory& memory) {
  const bool may_compute_values = std::exchange(launch.compute_values, false);
  for (;; launch.compute_values = true) {
    const std::optional<std::vector<std::byte>> answer = begin_rehearsal();
    if (!answer) rehearse(launch, chip, memory);
    if (answer_or(*answer, Outcome::Fits) != Outcome::Refused || launch.compute_values == may_compute_values)
      return *answer;
  }
}

}  // namespace

bool warm_l2_for(const Launch& launch, size_t launches_before, bool is_repeat, const models::ChipSpec& chip,
                 DeviceMemory& memory) {
  L2Cache& l2 = *launch.l2;
  const std::optional<Bytes> within_reach = memory.bytes_within_reach(Bytes(chip.l2.line_bytes));
  const bool surely_fits = within_reach && *within_reach <= chip.l2.capacity;
  const bool has_overflowed = launches_before > 0 && l2.has_overflowed();
  l2.give_new_lines(surely_fits || !has_overflowed);
  if (surely_fits || has_overflowed || (is_repeat && launches_before >= kAlwaysRehearsedLaunches)) return true;

  const std::vector<std::byte> answer = rehearse_cheaply(launch, chip, memory);
  if (answer.empty()) return false;
  const auto outcome = static_cast<Outcome>(answer.back());
  l2.give_new_lines(outcome == Outcome::Fits);
  if (outcome != Outcome::Overflows || launches_before > 0) return true;
  std::vector<L2Cache::HeldLine> left(answer.size() / sizeof(L2Cache::HeldLine));
  std::memcpy(left.data(), answer.data(), answer.size() - 1);
  l2.restore(left);
  return true;
}

}  // namespace ascsim::sim
