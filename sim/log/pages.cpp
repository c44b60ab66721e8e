#include "sim/log/pages.hpp"

#include "models/buffers/mapping.hpp"
#include "sim/host_threads.hpp"
#include "sim/huge_pages.hpp"
#include "sim/out_of_memory.hpp"

namespace ascsim::sim {
namespace {

using Page = LogPages::Page;

// Kept for the next launch. The last to be freed is the next to be used, as it is still in the host's cache.
std::vector<Page*>& free_pages() {
  static auto& pages = *new std::vector<Page*>;
  return pages;
}

}  // namespace

LogPages::LogPages(Reader reader) : reader_(std::move(reader)), may_use_thread_(host_threads() > 1) {}

LogPages::~LogPages() {
  stop_thread();
  if (open_ != nullptr) free_pages().push_back(open_);
}

std::span<models::Record> LogPages::turn_page(std::span<const models::Record> written, models::Cycles now) {
  if (open_ != nullptr && !thread_.valid() && !start_thread()) {
    read({open_, written, now});
    return open_->records;
  }
  std::unique_lock lock(mutex_);
  if (open_ != nullptr) written_[pages_written_++ % kPages] = {open_, written, now};
  changed_.notify_one();
  changed_.wait(lock, [&] { return pages_written_ - pages_read_ < kPages; });
  if (free_pages().empty()) free_pages().push_back(new Page);
  open_ = free_pages().back();
  free_pages().pop_back();
  return open_->records;
}

void LogPages::catch_up(std::span<const models::Record> written, models::Cycles now) {
  stop_thread();
  read({open_, written, now});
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
    free_pages().push_back(page.page);
    changed_.notify_one();
  }
}

}  // namespace ascsim::sim
