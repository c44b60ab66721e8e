// A line on the terminal that shows a long run moving, and is gone when the run ends.
#pragma once

#include <chrono>
#include <ostream>
#include <string>

#include "models/event.hpp"

namespace ascsim::sim {

class Progress : public models::Listener {
 public:
  Progress(std::ostream& terminal, double clock_mhz, std::string label,
           std::chrono::milliseconds delay = std::chrono::milliseconds(500))
      : terminal_(terminal), clock_mhz_(clock_mhz), label_(std::move(label)), due_(began_ + delay) {}
  ~Progress() override { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void on_event(const models::Event& event) override;
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  std::ostream& terminal_;
  double clock_mhz_;
  std::string label_;
  int64_t instructions_ = 0;
  Clock::time_point began_ = Clock::now();
  Clock::time_point due_;
  bool is_shown_ = false;
};

}  // namespace ascsim::sim
