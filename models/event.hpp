// The record of what the hardware did. Every report is made from these, and none can change a run.
#pragma once

#include <boost/container/static_vector.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "isa/machine/names.hpp"
#include "isa/machine/region.hpp"
#include "isa/machine/work.hpp"
#include "models/cycles.hpp"

namespace ascsim::isa {
struct Part;
}  // namespace ascsim::isa

namespace ascsim::models {

inline constexpr int kCoresPerAiCore = 3;

struct CoreId {
  int ai_core = 0;
  int part = 0;  // 0 is the cube core; 1 and 2 are the vector cores

  constexpr auto operator<=>(const CoreId&) const = default;
  constexpr size_t index() const { return static_cast<size_t>(ai_core) * kCoresPerAiCore + static_cast<size_t>(part); }
  constexpr isa::CoreKind kind() const { return part == 0 ? isa::CoreKind::Cube : isa::CoreKind::Vector; }

  // As the vendor's tools spell it: "core3.veccore1".
  std::string name() const {
    return "core" + std::to_string(ai_core) + (part == 0 ? ".cubecore0" : ".veccore" + std::to_string(part - 1));
  }
};

// A number for each pipe of each core.
constexpr size_t lane_of(CoreId core, isa::Pipe pipe) { return core.index() * isa::kPipeCount + isa::index_of(pipe); }
constexpr isa::Pipe pipe_of_lane(size_t lane) { return static_cast<isa::Pipe>(lane % isa::kPipeCount); }
constexpr CoreId core_of_lane(size_t lane) {
  const auto core = static_cast<int>(lane / isa::kPipeCount);
  return {core / kCoresPerAiCore, core % kCoresPerAiCore};
}

// Names one event.
struct EventId {
  CoreId core;
  isa::Pipe pipe = isa::Pipe::Scalar;
  uint64_t sequence = 0;  // rises in program order on each core

  constexpr auto operator<=>(const EventId&) const = default;
};

// Names a line of the kernel together with the lines that called it.
enum class PlaceId : uint32_t { Unknown };

enum class EventKind : uint8_t {
  Work,       // an instruction that computes or moves data
  Sync,       // a flag, a barrier or a cross-core signal
  Issue,      // the scalar unit issuing a run of calls
  QueueFull,  // the scalar unit issuing no faster than a pipe's queue gets room
  Block,      // one core's share of a block, from start to end
};

enum class Stall : uint8_t { None, Flag, FlagStillSet, Barrier, CrossCore, QueueFull, UnitFlag, Mutex };

// What a transfer did in L2 and HBM.
struct Traffic {
  int64_t lines_read = 0;
  int64_t lines_missed = 0;
  Bytes from_hbm;
  Bytes to_hbm;        // its own bytes if they went past L2, and else the lines that it pushed out
  int64_t splits = 0;  // the lines that its bursts crossed only because they were misaligned

  Traffic& operator+=(const Traffic& other) {
    return *this = {lines_read + other.lines_read, lines_missed + other.lines_missed, from_hbm + other.from_hbm,
                    to_hbm + other.to_hbm, splits + other.splits};
  }
};

struct Event {
  EventKind kind = EventKind::Work;
  EventId id;
  int64_t block = 0;
  std::string_view name;  // of a Work event
  isa::Sync sync;         // of a Sync event
  isa::Site site;
  const char* stage = nullptr;
  PlaceId place = PlaceId::Unknown;
  int64_t calls = 0;  // in an Issue or QueueFull event
  Bytes bytes;        // moved by a transfer
  isa::Path path = isa::Path::GmToUb;
  Traffic traffic;
  int64_t flops = 0;  // of a matrix product
  // Only a Work event has these two, and they are valid only while a listener is being told of it.
  const isa::Part* part = nullptr;
  std::span<const isa::Region> footprint;  // with the host's addresses for global memory

  // A pipe starts an instruction while the one before is still in flight. [begin, end) is the time for which this one
  // was the oldest unfinished, so these intervals never overlap within a pipe, and their sum is its active time.
  Cycles started;
  Cycles begin;
  Cycles end;
  bool finished = true;  // false for a wait that a deadlock cut off

  Stall stall = Stall::None;
  Cycles stalled;      // how much of [begin, end) was spent waiting
  Cycles stall_begin;  // the wait before an instruction's first block, under the unit flag
  Cycles stall_end;
  std::optional<EventId> waker;  // what ended the wait

  boost::container::static_vector<EventId, 2> senders;  // the signals that a wait consumed
  int receivers = 0;                                    // how many waits will name this signal as a sender
};

// The instruction's name, or the sync's without its arguments.
inline std::string_view call_name(const Event& event) {
  constexpr std::array<std::string_view, 10> kSyncs = {
      "set_flag", "wait_flag",     "pipe_barrier",    "ffts_cross_core_sync",
      "st_dev",   "wait_flag_dev", "set_intra_block", "wait_intra_block",
      "get_buf",  "rls_buf"};
  constexpr std::array<std::string_view, 10> kInAscendC = {
      "SetFlag",           "WaitFlag",         "PipeBarrier",       "CrossCoreSetFlag", "CrossCoreSetFlag",
      "CrossCoreWaitFlag", "CrossCoreSetFlag", "CrossCoreWaitFlag", "Mutex::Lock",      "Mutex::Unlock"};
  if (event.kind != EventKind::Sync) return event.name;
  const isa::Via via = event.sync.site.via;
  if (via > isa::Via::AscendC) return name_of(via);
  return (via == isa::Via::Plain ? kSyncs : kInAscendC)[isa::index_of(event.sync.kind)];
}

// What sets the pace of a transfer: its own pipe, or a bandwidth that it shares.
enum class Limit : uint8_t { Own, L2, Hbm };

// Why an instruction takes longer than its work needs, as far as its operands tell.
struct Waste {
  // Each says what its figures are.
  enum class Cause : uint8_t {
    None,
    SharedBanks,       // the operand to move (see fix_for_banks); by how many blocks, or 0 if no move helps
    BlockStride,       // the stride
    HalfEmptyRepeats,  // the bytes that a repeat uses
    LoneRepeat,        // the same
    ShortBursts,       // the bytes of each; how many
    SmallProduct,      // its fractal products; how full they are, in percent
  };

  Cause cause = Cause::None;
  uint8_t percent = 0;  // the share of the instruction's time that is lost
  std::array<uint16_t, 3> figures = {};

  auto operator<=>(const Waste&) const = default;
};

// What time on the critical path goes to.
struct Activity {
  enum class Kind : uint8_t { Pipe, Flag, CrossCore, Dispatch, Hang };

  Kind kind = Kind::Pipe;
  isa::Pipe pipe = isa::Pipe::Scalar;
  int line = 0;
  CoreId core;
  const char* file = "";
  std::string_view name;
  const char* stage = nullptr;
  Limit limit = Limit::Own;
  bool is_in_library = false;
  PlaceId place = PlaceId::Unknown;

  // These are known only on the critical path. The first two are a Label's.
  std::string_view figure = {};
  Waste waste = {};
  bool is_held_back = false;  // it began late, as the scalar unit had stood at a full queue
};

inline Activity activity_of(const Event& event, Activity::Kind kind = Activity::Kind::Pipe, Limit limit = Limit::Own) {
  return {kind,        event.id.pipe, event.site.line,          event.id.core, event.site.file, call_name(event),
          event.stage, limit,         event.site.is_in_library, event.place};
}

struct PathStep {
  Activity activity;
  Cycles begin;
  Cycles end;
  bool is_placed = true;  // else it is the sum of many steps, and only its length holds
};

// Receives events in the order of their completion; ties go by core, pipe and program order. It may be called on
// another thread than the launch's, though never on two at once.
class Listener {
 public:
  virtual ~Listener() = default;
  virtual void on_event(const Event& event) = 0;
  // The path is in order of time, from the start of the first block to the end of the launch.
  virtual void on_launch_end(std::span<const PathStep> /*critical_path*/) {}
  // Whether it needs to know when such a step of the critical path ran, and not only for how long.
  virtual bool draws(CoreId /*core*/, Cycles /*time*/) const { return false; }
};

}  // namespace ascsim::models
