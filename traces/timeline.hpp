// The traced part of a run as plain data: what the report and the pictures are drawn from.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/event.hpp"
#include "traces/callers.hpp"

namespace ascsim::traces {

using models::Cycles;

// An index into Timeline::texts.
enum class TextId : uint32_t { Empty };

enum class SliceKind : uint8_t {
  Work,    // an instruction
  Wait,    // for a flag, a barrier, another core, a mutex, or room in a queue
  Signal,  // a flag or a cross-core signal leaving; it takes time only if the flag is still set
  Issue,   // the scalar unit issuing calls
};

struct SliceId {
  uint32_t track = 0;
  uint32_t slice = 0;
};

// Bytes of a core's buffer that an instruction reads or writes.
struct BufferUse {
  models::CoreId core;  // on A5 it may be another than the instruction's
  isa::Space space = isa::Space::Ub;
  bool writes = false;
  int64_t first = 0;
  int64_t end = 0;

  bool operator==(const BufferUse&) const = default;
};

// Shared by all the slices that have the same tiles and machine instructions.
struct TileSet {
  std::vector<std::string> tiles;  // for people, in the call's order: "UB byte 16384: 32x256 f32"
  std::vector<BufferUse> uses;
  std::string machine = {};  // the machine instructions: "4 vmax, 4 pipe_barrier, vcmax"
};

struct Slice {
  Cycles begin;
  Cycles end;
  SliceKind kind = SliceKind::Work;
  bool finished = true;  // false for a wait that a deadlock cut off
  TextId name = {};      // "TLOAD", "wait_flag(PIPE_MTE2, PIPE_V, 0)", "issue", "queue full"
  TextId file = {};
  int line = 0;  // 0 if it has none
  TextId stage = {};
  int64_t block = 0;

  uint32_t tiles = 0;  // an index into Timeline::tile_sets, whose first is empty
  TextId tensor = {};  // the allocation in global memory that it reads or writes
  int64_t tensor_offset = 0;
  isa::Bytes bytes;  // moved by a transfer

  // How much of the slice was spent waiting. An instruction waits only on the unit flag, and for its first block until
  // `held_until`.
  Cycles waited;
  Cycles held_until;
  std::optional<SliceId> waker;  // what ended the wait, if that is in the timeline
  models::PlaceId place = models::PlaceId::Unknown;
  bool is_between_cores = false;  // of a signal
};

struct Track {
  models::CoreId core;
  isa::Pipe pipe = isa::Pipe::Scalar;
  std::vector<Slice> slices;  // in order of time, without overlap
};

// Where the critical path runs through a track, or flies from it as a signal.
struct CriticalSpan {
  uint32_t track = 0;
  Cycles begin;
  Cycles end;
  models::Activity::Kind kind = models::Activity::Kind::Pipe;
  std::optional<uint32_t> signal = {};  // the slice whose flight this is
};

struct SourceFile {
  std::string name;  // as the slices and the summary spell it
  std::vector<std::string> lines;
};

struct Timeline {
  double clock_mhz = 1;
  Cycles begin;  // of the traced time
  Cycles end;
  std::string note;  // what was left out and how to get it; empty if the whole run is here
  std::vector<std::string> texts = {""};
  std::vector<TileSet> tile_sets = {{}};
  std::vector<Track> tracks;           // by core, and within a core in the order in which data flows
  std::vector<CriticalSpan> critical;  // in order of time
  std::vector<SourceFile> sources;     // those that could be read
  std::map<models::PlaceId, Callers> callers;
  std::array<isa::Bytes, isa::kSpaceCount> capacity = {};

  const std::string& text(TextId id) const { return texts[static_cast<size_t>(id)]; }
};

}  // namespace ascsim::traces
