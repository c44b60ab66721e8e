// Takes the log's full pages from the simulation, and has them read on another thread. What the reader does depends on
// the log alone, so no result depends on that thread, or on whether there is one.
#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>

#include "models/log_records.hpp"

namespace ascsim::sim {

class LogPages final : public models::LogSink {
 public:
  // All that ends before the cycle is in these records, or in earlier ones.
  using Reader = std::function<void(std::span<const models::Record>, models::Cycles)>;

  struct alignas(64) Page {
    std::array<models::Record, 2048> records;
  };

  explicit LogPages(Reader reader);
  ~LogPages();
  LogPages(const LogPages&) = delete;
  LogPages& operator=(const LogPages&) = delete;

  std::span<models::Record> turn_page(std::span<const models::Record> written, models::Cycles now) override;

  // Afterwards all has been read, those records last, and the thread has ended. So the process may fork.
  void catch_up(std::span<const models::Record> written, models::Cycles now);

 private:
  // The simulation may be so many pages ahead.
  static constexpr size_t kPages = 16;

  struct Written {
    Page* page;
    std::span<const models::Record> records;
    models::Cycles now;
  };

  void read(const Written& page) noexcept;
  bool start_thread();
  void stop_thread();
  void read_pages();

  Reader reader_;
  bool may_use_thread_;
  Page* open_ = nullptr;
  std::future<void> thread_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::array<Written, kPages> written_;
  size_t pages_written_ = 0;
  size_t pages_read_ = 0;
  bool is_ending_ = false;
};

}  // namespace ascsim::sim
