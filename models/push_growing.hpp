// Queues are circular buffers, as std::deque allocates every few elements.
#pragma once

#include <boost/circular_buffer.hpp>

namespace ascsim::models {

// A full circular buffer would overwrite its front.
template <typename T>
void push_growing(boost::circular_buffer<T>& queue, const T& value) {
  if (queue.full()) queue.set_capacity(2 * queue.capacity() + 4);
  queue.push_back(value);
}

}  // namespace ascsim::models
