// The channel through which all units write their records.
#pragma once

#include "models/clock.hpp"
#include "models/log_records.hpp"

namespace ascsim::models {

// As with a stream's buffer, only a full page costs a virtual call.
class LogIf : public virtual sc_core::sc_interface {
 public:
  template <typename Kind>
  void write(const Kind& record) {
    if (next_ == end_) turn_page();
    constexpr int kAhead = 16;  // the reader's processor had the page last
    __builtin_prefetch(next_ + kAhead, 1);
    std::construct_at(next_++, record);
  }

 protected:
  virtual void turn_page() = 0;

  Record* next_ = nullptr;
  Record* end_ = nullptr;
};

class Log final : public sc_core::sc_module, public LogIf {
 public:
  Log(const sc_core::sc_module_name& name, const Clock& clock) : sc_module(name), clock_(clock) {}

  void begin_launch(LogSink& sink) {
    sink_ = &sink;
    first_ = next_ = end_ = nullptr;
  }

  // For a reader that cannot wait until the page is full. The page is written again from its start.
  std::span<const Record> take_written() { return {first_, std::exchange(next_, first_)}; }

 private:
  void turn_page() override {
    const std::span<Record> page = sink_->turn_page(take_written(), clock_.now());
    first_ = next_ = page.data();
    end_ = first_ + page.size();
  }

  const Clock& clock_;
  LogSink* sink_ = nullptr;
  Record* first_ = nullptr;
};

}  // namespace ascsim::models
