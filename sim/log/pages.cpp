#include "sim/log/pages.hpp"

#include "models/buffers/mapping.hpp"
#include "sim/host_threads.hpp"
#include "sim/huge_pages.hpp"
#include "sim/out_of_memory.hpp"

namespace ascsim::sim {
namespace {

struct alignas(64) Page {
  std::array<models::Record, 2048> records;
};

// They are kept for the next launch.
std::span<models::Record> page_number(size_t number) {
  static auto& pages = *new std::vector<std::unique_ptr<Page>>;
  while (pages.size() <= number) pages.push_back(std::make_unique<Page>());
  return pages[number]->records;
}

}  // namespace

LogPages::LogPages(Reader reader) : reader_(std::move(reader)), may_use_thread_(host_threads() > 1) {}

std::span<models::Record> LogPages::turn_page(std::span<const models::Record> written, models::Cycles now) {
  if (written.empty() || (!thread_.valid() && !start_thread())) {
    read({written, now});
    return page_number(pages_written_ % kPages);
  }
  std::unique_lock lock(mutex_);
  written_[pages_written_++ % kPages] = {written, now};
  changed_.notify_one();
  changed_.wait(lock, [&] { return pages_written_ - pages_read_ < kPages; });
  return page_number(pages_written_ % kPages);
}

void LogPages::catch_up(std::span<const models::Record> written, models::Cycles now) {
  stop_thread();
  read({written, now});
}

void LogPages::read(const Written& page) noexcept {
  try {
    reader_(page.records, page.now);
  } catch (const models::MappingRefused&) {
    OutOfMemoryGuard::leave();  // the simulation cannot go on without its reader
  }
}

bool LogPages::start_thread() {
  if (!may_use_thread_) return false;
  const SignalsHeldBack held;
  is_ending_ = false;
  try {
    thread_ = std::async(std::launch::async, [this] { read_pages(); });
  } catch (const std::system_error&) {
    may_use_thread_ = false;
  }
  return may_use_thread_;
}

void LogPages::stop_thread() {
  if (!thread_.valid()) return;
  {
    const std::lock_guard lock(mutex_);
    is_ending_ = true;
  }
  changed_.notify_one();
  thread_.get();
}

void LogPages::read_pages() {
  prefer_huge_pages_for_heap();
  for (std::unique_lock lock(mutex_);;) {
    changed_.wait(lock, [&] { return pages_read_ < pages_written_ || is_ending_; });
    if (pages_read_ == pages_written_) return;
    const Written page = written_[pages_read_ % kPages];
    lock.unlock();
    read(page);
    lock.lock();
    ++pages_read_;
    changed_.notify_one();
  }
}

}  // namespace ascsim::sim
