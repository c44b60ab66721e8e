// What a board may still be doing on each stream, and what orders it. ascsim runs each task at once, so only this
// record knows that the host, or another stream, has not waited for it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "sim/call_stack.hpp"
#include "sim/device_memory.hpp"

namespace ascsim::sim {

// The program's handle. Null is the default stream, which waits for no other.
using StreamId = const void*;

// A launch, or an asynchronous copy or memset.
struct Task {
  StreamId stream = nullptr;
  int64_t number = 0;  // rises through all streams
  std::string description;
  CallStack calls;
  bool was_blamed = false;  // a finding says that the host did not wait for it
};

// A moment on the device: the number of the last task of each stream that comes before it.
using StreamMoment = std::map<StreamId, int64_t>;

struct Conflict {
  Task* task;
  isa::Region bytes;  // the first run that both touch, with the task's access
};

class StreamOrder {
 public:
  StreamOrder();
  ~StreamOrder();

  Task& enqueue(StreamId stream, std::string description, const CallStack& calls);
  void note_use(const Task& task, const UsedBytes& use);

  // The end of what has been put on the stream, or on all of them.
  StreamMoment end_of(StreamId stream) const;
  StreamMoment end_of_all() const;

  void make_stream_wait(StreamId stream, const StreamMoment& moment);
  void make_host_wait(const StreamMoment& moment);

  // Whether the host has waited for it.
  bool is_finished(StreamId stream, int64_t number) const;
  // Null if the host has waited for all that comes before the moment.
  Task* unfinished_before(const StreamMoment& moment);

  // Unfinished tasks that use some of these bytes, where they or this use write; one task of each stream at most.
  // Those that come before `known` do not count.
  std::vector<Conflict> conflicts(const UsedBytes& use, const StreamMoment& known = {});

 private:
  class Backlog;

  int64_t last_number_ = 0;
  std::map<StreamId, std::unique_ptr<Backlog>> backlogs_;  // of the streams that have unfinished tasks
  std::map<StreamId, StreamMoment> ends_;
};

}  // namespace ascsim::sim
