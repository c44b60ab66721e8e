// A queue that allocates only to grow, where std::deque does so every few elements.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace ascsim::models {

template <typename T>
class Fifo {
 public:
  bool empty() const { return first_ == end_; }
  size_t size() const { return end_ - first_; }
  T& front() { return at(first_); }
  const T& back() const { return slots_[(end_ - 1) & (slots_.size() - 1)]; }

  void push_back(T value) {
    if (size() == slots_.size()) grow();
    at(end_++) = std::move(value);
  }
  T take_front() { return std::move(at(first_++)); }
  void clear() {
    while (!empty()) take_front();
  }

 private:
  T& at(size_t position) { return slots_[position & (slots_.size() - 1)]; }

  void grow() {
    std::vector<T> larger(std::max<size_t>(4, 2 * slots_.size()));
    const size_t count = size();
    for (size_t i = 0; i < count; ++i) larger[i] = take_front();
    slots_ = std::move(larger);
    first_ = 0;
    end_ = count;
  }

  std::vector<T> slots_;  // a power of two
  size_t first_ = 0;
  size_t end_ = 0;
};

}  // namespace ascsim::models
