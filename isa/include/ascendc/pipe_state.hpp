// What a TPipe and its queues keep track of. isa/ascendc/queues.cpp turns their turns into syncs.
#pragma once

#include "ascendc/tensor.hpp"

namespace ascsim::ascendc {

// Which ids of each pair of pipes are taken.
class EventIds {
 public:
  int peek(uint8_t event) const { return __builtin_ctz(~unsigned{taken_[event]}); }
  int take(uint8_t event, const char* call, Site site);
  void release(uint8_t event, int id) { taken_[event] &= static_cast<uint8_t>(~(1U << (id & 15))); }

 private:
  uint8_t taken_[256] = {};
};

// Buffers that lie end to end: a TPipe's, or a pool's within one of those.
class Arena {
 public:
  static constexpr int kMostBuffers = 64;

  Buffer* add(AscendC::TPosition position, int64_t count, uint32_t bytes, Site site);
  // Sets bytes aside for a pool, and returns their start.
  uint32_t reserve(AscendC::TPosition position, uint32_t bytes, Site site);
  void open(Space space, uint32_t first, uint32_t bytes);
  // Waits for what each buffer's last FreeTensor has set, and starts again with none.
  void clear(Site site);

  uint32_t first(Space space) const { return first_[static_cast<int>(space)]; }
  uint32_t next(Space space) const { return next_[static_cast<int>(space)]; }

  // For a pool that a kernel lays out by itself.
  Buffer* buffer(uint32_t index) { return buffers_ + index; }
  int count() const { return count_; }
  void set_count(uint32_t count) { count_ = count < kMostBuffers ? static_cast<int>(count) : kMostBuffers; }
  void set_next(Space space, uint32_t address) { next_[static_cast<int>(space)] = address; }

 private:
  Buffer buffers_[kMostBuffers];
  int count_ = 0;
  uint32_t first_[kSpaceCount] = {};
  uint32_t next_[kSpaceCount] = {};
  uint32_t pool_bytes_ = 0;  // 0 for a TPipe's
};

struct PipeState {
  void begin(Site site);
  void end(bool with_barrier);
  void reset(Site site);

  Arena arena;
  EventIds events;
  Site begun_at;
  bool is_open = false;
};

// The latest. Stops the kernel if there is none.
PipeState& current_pipe(const char* call, Site site);

Route route_between(AscendC::TPosition from, AscendC::TPosition to);

class Queue {
 public:
  // With a depth of 0 a queue holds no tensors, and its calls are told which one is meant.
  Queue(Route route, int depth) : route_(route), depth_(depth) {}

  void give(Buffer* buffers, int64_t count, Site site);
  Buffer& allocate(Site site);
  void enqueue(const AscendC::TBuffAddr& tensor, const Route* route, Site site);
  Buffer& dequeue(Site site);
  static void dequeue(const AscendC::TBuffAddr& tensor, Site site);
  void free(const AscendC::TBuffAddr& tensor, Site site) const;
  void wait_for_frees(Site site);

  int waiting() const { return waiting_; }
  bool has_free_buffer() const;

 private:
  static void wait_until_ready(Buffer& buffer, Site site);

  Route route_;
  int depth_;
  Buffer* buffers_ = nullptr;
  int count_ = 0;
  int cursor_ = 0;
  Buffer* oldest_ = nullptr;
  int waiting_ = 0;
};

AscendC::TBuffAddr place_of(Buffer& buffer);
AscendC::TBuffAddr part_of(Buffer* buffer, uint64_t offset, uint64_t bytes, Site site);

constexpr AscendC::TPosition source_of_queue(AscendC::TPosition position) {
  using enum AscendC::TPosition;
  if (position == VECOUT || position == VECCALC || position == CO1 || position == CO2) return position;
  return position == A2 ? A1 : position == B2 ? B1 : position == C2 || position == C2PIPE2GM ? C1 : GM;
}

constexpr AscendC::TPosition target_of_queue(AscendC::TPosition position) {
  using enum AscendC::TPosition;
  return position == VECOUT || position == CO2 ? GM : position == CO1 ? CO2 : position;
}

}  // namespace ascsim::ascendc
