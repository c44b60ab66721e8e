// A buffer's turn has two hand-overs: from its producer to its consumer, and back. Each is a flag, but on the 950's
// vector cores, where it is a turn at the buffer's mutex.
#include "ascendc/pipe_state.hpp"
#include "ascendc/sync.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ascendc/reduce.hpp"
#include "isa/ascendc/call.hpp"

namespace ascsim::ascendc {
namespace {

using AscendC::TBufState;
using AscendC::TPosition;

constexpr int kEventIds = 8, kMutexesOfQueues = 28;
// A TPipe on the cube keeps these flags from the cube to MTE1 set, for the Matmul library.
constexpr int kFlagsOfMatmul = 3;
constexpr uint32_t kTopOfL1 = 511 << 10;

uint8_t event_of(Pipe from, Pipe to) {
  return event_between(static_cast<pipe_t>(cce_number_of(from)), static_cast<pipe_t>(cce_number_of(to)));
}

void set(Pipe from, Pipe to, int id, Site site) {
  synchronise_if_here({SyncKind::SetFlag, cce_number_of(from), cce_number_of(to), id, 0, site});
}

void wait(Pipe from, Pipe to, int id, Site site) {
  synchronise_if_here({SyncKind::WaitFlag, cce_number_of(to), cce_number_of(from), id, 0, site});
}

enum class Turn : uint8_t { Wait, Announce };

void take_turn(const Buffer& buffer, Pipe pipe, Turn turn, Site site) {
  for (const SyncKind kind : {SyncKind::GetBuffer, SyncKind::ReleaseBuffer})
    synchronise({kind, cce_number_of(pipe), cce_number_of(pipe), buffer.mutex, turn == Turn::Wait ? 0 : 1, site});
}

EventIds& events(Site site) { return current_pipe("a queue", site).events; }

void wait_until_free(Buffer& buffer, Site site) {
  if (buffer.free_id < 0) return;
  const auto [producer, consumer] = buffer.free_route;
  wait(consumer, producer, buffer.free_id, site);
  events(site).release(event_of(consumer, producer), std::exchange(buffer.free_id, -1));
}

Buffer& buffer_of(const AscendC::TBuffAddr& tensor, const char* call, Site site) {
  auto* buffer = reinterpret_cast<Buffer*>(tensor.bufferHandle);
  if (buffer != nullptr && buffer->is_of_queue) return *buffer;
  stop_kernel(call, Problem::Kind::Fatal, "is given a tensor that no queue has handed out",
              "pass the one that AllocTensor or DeQue gave", site);
}

}  // namespace

int EventIds::take(uint8_t event, const char* call, Site site) {
  const int id = peek(event);
  if (id >= kEventIds) {
    stop_kernel(
        call, Problem::Kind::Fatal,
        "needs a ninth event id between two pipes, which have 8; on a board the kernel hangs or gets wrong data",
        "keep at most 8 tensors of one position enqueued or freed at a time, by fewer queues or buffers, and release "
        "the ids of AllocEventID",
        site);
  }
  taken_[event] |= static_cast<uint8_t>(1U << id);
  return id;
}

int spare_scalar_event() {
  const auto* pipe = static_cast<const PipeState*>(core_registers.globals.pipe);
  if (pipe == nullptr) return 0;
  return std::max({pipe->events.peek(event_between(PIPE_V, PIPE_S)), pipe->events.peek(event_between(PIPE_S, PIPE_V)),
                   pipe->events.peek(event_between(PIPE_S, PIPE_MTE3))});
}

uint32_t Arena::reserve(TPosition position, uint32_t bytes, Site site) {
  const size_t space = index_of(space_of(position));
  if (space_of(position) == Space::L1 && core_registers.globals.has_matmul_server) {
    // The cube's own buffers start at the bottom of L1. Those of its vector cores lie side by side from the top.
    const auto each = static_cast<uint32_t>(round_up(bytes, kFractalBytes));
    next_[space] += each * static_cast<uint32_t>(core_registers.subblock_dim);
    return kTopOfL1 - next_[space] + each * static_cast<uint32_t>(core_registers.subblock_id);
  }
  const uint32_t first =
      std::exchange(next_[space], static_cast<uint32_t>(next_[space] + round_up(bytes, kBlockBytes)));
  if (const uint32_t used = next_[space] - first_[space];
      pool_bytes_ != 0 && used > round_up(pool_bytes_, kBlockBytes)) {
    complain("InitBuffer", Problem::Kind::Harmful,
             fmt::format("brings its pool to {} bytes, but the pool has {}", used, pool_bytes_),
             "give InitBufPool more bytes", site, true);
  }
  return first;
}

Buffer* Arena::add(TPosition position, int64_t count, uint32_t bytes, Site site) {
  if (count < 1 || count_ + count > kMostBuffers) {
    stop_kernel("InitBuffer", Problem::Kind::Fatal,
                count < 1
                    ? fmt::format("asks for {} buffers", count)
                    : fmt::format("makes {} buffers in all, and a TPipe has room for {}", count_ + count, kMostBuffers),
                count < 1 ? "ask for at least one" : "cut several tensors out of one TBuf with GetWithOffset", site);
  }
  Buffer* first = buffers_ + count_;
  for (const int64_t end = count_ + count; count_ < end; ++count_)
    buffers_[count_] = {reserve(position, bytes, site), static_cast<uint32_t>(round_up(bytes, kBlockBytes)), position};
  return first;
}

void Arena::open(Space space, uint32_t first, uint32_t bytes) {
  first_[index_of(space)] = next_[index_of(space)] = first;
  pool_bytes_ = bytes;
}

// A mutex orders only the uses of its own buffer, so the next owner of the bytes must wait for the pipes.
void Arena::clear(Site site) {
  bool had_mutexes = false;
  for (Buffer& buffer : std::span(buffers_, static_cast<size_t>(std::exchange(count_, 0)))) {
    wait_until_free(buffer, site.by(Via::TPipe));
    if (buffer.mutex >= 0) AscendC::ReleaseMutexID(static_cast<uint8_t>(buffer.mutex));
    had_mutexes = had_mutexes || buffer.mutex >= 0;
  }
  if (had_mutexes) synchronise({SyncKind::Barrier, PIPE_ALL, PIPE_ALL, 0, 0, site.by(Via::TPipe)});
  std::ranges::copy(first_, next_);
}

void PipeState::begin(Site site) {
  if (is_open) end(false);
  *this = {.begun_at = site.by(Via::TPipe), .is_open = true};
  core_registers.globals.pipe = this;
  for (int space = 0; space < kSpaceCount; ++space)
    arena.open(static_cast<Space>(space), core_registers.globals.array_bytes[space], 0);
  for (int flag = 0; core_registers.core_kind == CoreKind::Cube && flag < kFlagsOfMatmul; ++flag)
    set(Pipe::Cube, Pipe::Mte1, events.take(event_of(Pipe::Cube, Pipe::Mte1), "TPipe", site), begun_at);
}

void PipeState::end(bool with_barrier) {
  if (!std::exchange(is_open, false)) return;
  void* latest = std::exchange(core_registers.globals.pipe, this);
  arena.clear(begun_at);
  for (int id = 0; core_registers.core_kind == CoreKind::Cube && id < kFlagsOfMatmul; ++id)
    wait(Pipe::Cube, Pipe::Mte1, id, begun_at);
  if (with_barrier) synchronise({SyncKind::Barrier, PIPE_ALL, PIPE_ALL, 0, 0, begun_at});
  core_registers.globals.pipe = latest == this ? nullptr : latest;
}

void PipeState::reset(Site site) {
  arena.clear(site);
  events = {};
  for (int flag = 0; core_registers.core_kind == CoreKind::Cube && flag < kFlagsOfMatmul; ++flag)
    events.take(event_of(Pipe::Cube, Pipe::Mte1), "TPipe", site);
}

PipeState& current_pipe(const char* call, Site site) {
  if (auto* pipe = static_cast<PipeState*>(core_registers.globals.pipe)) return *pipe;
  stop_kernel(call, Problem::Kind::Fatal, "needs a TPipe, and there is none", "declare a TPipe that outlives this call",
              site);
}

Route route_between(TPosition from, TPosition to) {
  using enum Pipe;
  const Space target = space_of(to);
  switch (space_of(from)) {
    case Space::Gm: return {Mte2, target == Space::Ub ? Vector : target == Space::L1 ? Mte1 : Cube};
    case Space::Ub:
      return target == Space::Gm ? Route{Vector, Mte3} : target == Space::L1 ? Route{Mte3, Mte1} : Route{Mte2, Mte3};
    case Space::L1:
      return {Mte1, target == Space::Scaling ? Fix : target == Space::Gm ? Mte3 : target == Space::Ub ? Vector : Cube};
    default: return {Cube, Fix};
  }
}

void Queue::give(Buffer* buffers, int64_t count, Site site) {
  *this = Queue(route_, depth_);
  buffers_ = buffers;
  count_ = static_cast<int>(count);
  const bool has_mutexes =
      core_registers.architecture == Architecture::A5 && core_registers.core_kind == CoreKind::Vector;
  for (Buffer& buffer : std::span(buffers_, static_cast<size_t>(count_))) {
    buffer.is_of_queue = true;
    buffer.route = buffer.free_route = route_;
    const bool is_mutex_left = std::countr_one(core_registers.globals.mutexes_in_use) < kMutexesOfQueues;
    if (has_mutexes && space_of(buffer.position) == Space::Ub && is_mutex_left) buffer.mutex = take_mutex(site);
  }
}

bool Queue::has_free_buffer() const {
  return std::any_of(buffers_, buffers_ + count_, [](const Buffer& buffer) { return buffer.state == TBufState::FREE; });
}

Buffer& Queue::allocate(Site site) {
  if (count_ == 0)
    stop_kernel("AllocTensor", Problem::Kind::Fatal, "is called on a queue that has no buffers",
                "call InitBuffer for it first", site);
  // A queue of depth 0 keeps no account, and goes round.
  if (depth_ > 0 && !has_free_buffer()) {
    stop_kernel(
        "AllocTensor", Problem::Kind::Hangs,
        fmt::format("waits for ever for a free buffer: its queue has {}, and none was freed since line {} took it",
                    count_, buffers_[cursor_].taken_at_line),
        "call FreeTensor when a tensor has been used, or give InitBuffer more buffers", site);
  }
  while (depth_ > 0 && buffers_[cursor_].state != TBufState::FREE) cursor_ = (cursor_ + 1) % count_;
  Buffer& buffer = buffers_[std::exchange(cursor_, (cursor_ + 1) % count_)];
  buffer.state = TBufState::OCCUPIED;
  buffer.route = route_;
  buffer.taken_at_line = site.line;
  site = site.by(Via::AllocTensor);
  buffer.mutex >= 0 ? take_turn(buffer, route_.producer, Turn::Wait, site) : wait_until_free(buffer, site);
  return buffer;
}

void Queue::enqueue(const AscendC::TBuffAddr& tensor, const Route* route, Site site) {
  Buffer& buffer = buffer_of(tensor, "EnQue", site);
  if (buffer.state == TBufState::ENQUE)
    stop_kernel("EnQue", Problem::Kind::Fatal, "is given a tensor that is in a queue already",
                "take it out with DeQue first", site);
  if (depth_ > 0 && ++waiting_ > depth_) {
    complain("EnQue", Problem::Kind::Harmful,
             fmt::format("puts {} tensors into a queue of depth {}; on a board this one takes the place of another",
                         waiting_, depth_),
             fmt::format("declare the TQue with a depth of {}, or call DeQue first", waiting_), site);
  }
  Buffer** last = &oldest_;
  while (*last != nullptr) last = &(*last)->next;
  if (depth_ > 0) *last = &buffer;
  buffer.state = TBufState::ENQUE;
  buffer.route = route == nullptr ? route_ : *route;

  site = site.by(Via::EnQue);
  const auto [producer, consumer] = buffer.route;
  if (buffer.mutex >= 0) return take_turn(buffer, producer, Turn::Announce, site);
  set(producer, consumer, buffer.ready_id = events(site).take(event_of(producer, consumer), "EnQue", site), site);
}

void Queue::wait_until_ready(Buffer& buffer, Site site) {
  buffer.state = TBufState::DEQUE;
  site = site.by(Via::DeQue);
  const auto [producer, consumer] = buffer.route;
  if (buffer.mutex >= 0) return take_turn(buffer, consumer, Turn::Wait, site);
  wait(producer, consumer, buffer.ready_id, site);
  events(site).release(event_of(producer, consumer), std::exchange(buffer.ready_id, -1));
}

Buffer& Queue::dequeue(Site site) {
  if (oldest_ == nullptr)
    stop_kernel("DeQue", Problem::Kind::Hangs, "waits for ever: its queue is empty",
                "call EnQue once before each DeQue, on every path", site);
  Buffer& buffer = *oldest_;
  oldest_ = std::exchange(buffer.next, nullptr);
  --waiting_;
  wait_until_ready(buffer, site);
  return buffer;
}

void Queue::dequeue(const AscendC::TBuffAddr& tensor, Site site) {
  Buffer& buffer = buffer_of(tensor, "DeQue", site);
  if (buffer.state != TBufState::ENQUE)
    stop_kernel("DeQue", Problem::Kind::Hangs, "waits for ever: its tensor is not in the queue",
                "call EnQue once before each DeQue, on every path", site);
  wait_until_ready(buffer, site);
}

void Queue::free(const AscendC::TBuffAddr& tensor, Site site) const {
  Buffer& buffer = buffer_of(tensor, "FreeTensor", site);
  if (std::exchange(buffer.state, TBufState::FREE) == TBufState::FREE) {
    return complain("FreeTensor", Problem::Kind::Harmful,
                    "is given a tensor that is free already; on a board that leaves a flag set, and its id taken",
                    "free each tensor once", site);
  }
  site = site.by(Via::FreeTensor);
  const auto [producer, consumer] = buffer.free_route = route_;
  if (buffer.mutex >= 0) return take_turn(buffer, consumer, Turn::Announce, site);
  set(consumer, producer, buffer.free_id = events(site).take(event_of(consumer, producer), "FreeTensor", site), site);
}

void Queue::wait_for_frees(Site site) {
  for (Buffer& buffer : std::span(buffers_, static_cast<size_t>(count_))) wait_until_free(buffer, site.by(Via::TPipe));
}

AscendC::TBuffAddr place_of(Buffer& buffer) {
  return {buffer.bytes, buffer.address, reinterpret_cast<AscendC::TBufHandle>(&buffer),
          static_cast<uint8_t>(buffer.position)};
}

AscendC::TBuffAddr part_of(Buffer* buffer, uint64_t offset, uint64_t bytes, Site site) {
  if (buffer == nullptr)
    stop_kernel("Get", Problem::Kind::Fatal, "is called on a TBuf that has no buffer", "call InitBuffer for it first",
                site);
  AscendC::TBuffAddr part = place_further_on(place_of(*buffer), offset);
  part.dataLen = static_cast<uint32_t>(bytes);
  return part;
}

}  // namespace ascsim::ascendc
