// A rehearsal learns what kernel code would do. It runs in a forked copy of the process, which prints nothing and
// writes to no memory of the original, so the program sees each of its kernels run once.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstring>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ascsim::sim {

// Returns twice, as fork does. The copy gets nothing, and goes on until it calls end_rehearsal. The original waits for
// that and gets the answer, which is empty if the copy crashed or used up its processor time. 0 is no limit.
// Throws RequestError if the system refuses another process.
std::optional<std::vector<std::byte>> begin_rehearsal(std::chrono::microseconds limit = {});

[[noreturn]] void end_rehearsal(std::span<const std::byte> answer);

// Calls `job` with each number below `count`, each in a copy of its own, and so many at a time. An answer is empty
// where its job threw or crashed, or the system refused its copy.
std::vector<std::string> rehearse_side_by_side(size_t count, size_t at_once,
                                               const std::function<std::string(size_t)>& job);

template <typename T>
[[noreturn]] void end_rehearsal_with(const T& answer) {
  end_rehearsal(std::as_bytes(std::span(&answer, 1)));
}

template <typename T>
T answer_or(const std::vector<std::byte>& answer, T otherwise) {
  if (answer.size() == sizeof(T)) std::memcpy(&otherwise, answer.data(), sizeof(T));
  return otherwise;
}

}  // namespace ascsim::sim
