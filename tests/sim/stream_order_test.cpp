#include "sim/checks/host/stream_order.hpp"

#include <bitset>
#include <random>

#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using isa::Access;

constexpr size_t kTasks = 60, kStreams = 3;
using TaskSet = std::bitset<kTasks>;
using ByteSet = std::bitset<512>;

struct PlainTask {
  sim::StreamId stream;
  Access access;
  ByteSet bytes;
};

// The reference keeps, for the host, each stream and an event, the set of all the tasks that come before it.
TEST_CASE("streams conflict exactly where a search of all tasks and bytes says") {
  std::mt19937 random(GENERATE(range(1U, 41U)));
  const auto below = [&](size_t limit) { return static_cast<int64_t>(random() % limit); };
  sim::StreamOrder order;
  std::vector<PlainTask> tasks;
  std::array<TaskSet, kStreams> before_stream;
  TaskSet before_host, before_event;
  sim::StreamMoment event;

  while (tasks.size() < kTasks) {
    TaskSet& before = before_stream[static_cast<size_t>(below(kStreams))];
    const sim::StreamId stream = &before;
    sim::UsedBytes use{0, {.access = static_cast<Access>(below(3)), .base = 100 + below(200), .burst = 1 + below(12)}};
    use.region.repetitions[0] = {1 + below(4), below(50) - 20};
    PlainTask task{stream, use.region.access};
    use.region.for_each_burst([&](int64_t first) {
      for (int64_t i = 0; i < use.region.burst; ++i) task.bytes.set(static_cast<size_t>(first + i));
    });
    const auto check = [&](const TaskSet& known, const sim::StreamMoment& moment) {
      std::set<sim::StreamId> expected, found;
      for (size_t i = 0; i < tasks.size(); ++i) {
        const bool is_harmless = tasks[i].access == task.access && task.access != Access::Write;
        if (!known[i] && !is_harmless && (tasks[i].bytes & task.bytes).any()) expected.insert(tasks[i].stream);
      }
      for (const sim::Conflict& conflict : order.conflicts(use, moment)) {
        found.insert(conflict.task->stream);
        const auto index = static_cast<size_t>(conflict.task->number - 1);
        CHECK((!known[index] && (tasks[index].bytes & task.bytes)[static_cast<size_t>(conflict.bytes.base)]));
      }
      CHECK(found == expected);
    };

    const int64_t step = below(20);
    if (step < 10) {
      check(before | before_host, order.end_of(stream));
      order.note_use(order.enqueue(stream, "", {}), use);
      before.set(tasks.size());
      tasks.push_back(task);
    } else if (step < 12) {
      check(before_host, {});
    } else if (step < 15) {
      event = order.end_of(stream);
      before_event = before;
    } else if (step < 18) {
      order.make_stream_wait(stream, event);
      before |= before_event;
    } else {
      order.make_host_wait(step == 18 ? event : order.end_of(stream));
      before_host |= step == 18 ? before_event : before;
    }
  }
}

}  // namespace
}  // namespace ascsim::test
