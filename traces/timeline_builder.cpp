#include "traces/timeline_builder.hpp"

#include <algorithm>

namespace ascsim::traces {
namespace {

using isa::Pipe;
using isa::SyncKind;
using models::Event;
using models::EventKind;

constexpr std::array kInOrderOfFlow = {Pipe::Scalar, Pipe::Mte2,   Pipe::Mte1, Pipe::Cube,
                                       Pipe::Fix,    Pipe::Vector, Pipe::Mte3};

bool is_between_cores(SyncKind kind) {
  return kind == SyncKind::SignalCores || kind == SyncKind::StoreSignal || kind == SyncKind::SetIntraBlock;
}

SliceKind kind_of(const Event& event) {
  if (event.kind == EventKind::Work) return SliceKind::Work;
  if (event.kind == EventKind::Issue) return SliceKind::Issue;
  return event.receivers > 0 ? SliceKind::Signal : SliceKind::Wait;
}

class Builder {
 public:
  Builder(Timeline& timeline, const Recording& recording)
      : timeline_(timeline), recording_(recording), tile_indices_(recording.tile_set_count() + 1) {}

  void add_ai_core(const RecordedEvents& events) {
    add_tracks(events);
    std::vector<SliceId> ids;
    for (const Recorded& recorded : events) {
      const uint32_t track = tracks_.at(lane_of(recorded.event.id.core, recorded.event.id.pipe));
      std::vector<Slice>& slices = timeline_.tracks[track].slices;
      ids.push_back({track, static_cast<uint32_t>(slices.size())});
      slices.push_back(slice_of(recorded));
      if (recorded.event.kind <= EventKind::Sync)
        calls_[track].push_back({key_of(recorded.launch, recorded.event.id), ids.back().slice});
    }
    for (size_t i = 0; i < ids.size(); ++i) {
      if (const auto& waker = events[i].event.waker)
        woken_.push_back({ids[i], lane_of(waker->core, waker->pipe), key_of(events[i].launch, *waker)});
    }
  }

  // Last, as a waker may finish after what it woke, or lie on a later core.
  void link_wakers() {
    for (const auto& [id, lane, key] : woken_) {
      const auto track = tracks_.find(lane);
      if (track == tracks_.end()) continue;
      const std::vector<Call>& calls = calls_[track->second];
      const auto waker = std::ranges::lower_bound(calls, key, {}, &Call::key);
      if (waker != calls.end() && waker->key == key)
        timeline_.tracks[id.track].slices[id.slice].waker = {track->second, waker->slice};
    }
  }

  void add_critical_step(const models::PathStep& step) {
    const auto track = tracks_.find(lane_of(step.activity.core, step.activity.pipe));
    if (track == tracks_.end()) return;
    std::vector<CriticalSpan>& spans = timeline_.critical;
    const models::Activity::Kind kind = step.activity.kind;
    if (kind != models::Activity::Kind::Pipe) {
      spans.push_back({track->second, step.begin, step.end, kind, sender_of(step, timeline_.tracks[track->second])});
    } else if (!spans.empty() && spans.back().track == track->second && spans.back().end == step.begin &&
               spans.back().kind == kind) {
      spans.back().end = step.end;
    } else {
      spans.push_back({track->second, step.begin, step.end});
    }
  }

 private:
  using Key = std::pair<uint32_t, uint64_t>;  // rises along a track
  struct Call {
    Key key;
    uint32_t slice;
  };
  struct Woken {
    SliceId id;
    size_t lane;  // with the key, of its waker
    Key key;
  };

  // A signal's slice lies where its flight begins, or a little later.
  static std::optional<uint32_t> sender_of(const models::PathStep& flight, const Track& track) {
    const std::vector<Slice>& slices = track.slices;
    for (auto slice = std::ranges::lower_bound(slices, flight.begin, {}, &Slice::end);
         slice != slices.end() && slice->begin <= flight.end; ++slice) {
      const bool is_sync =
          slice->kind == SliceKind::Signal || (slice->kind == SliceKind::Wait && track.pipe == Pipe::Scalar);
      if (is_sync && slice->line == flight.activity.line && slice->place == flight.activity.place)
        return static_cast<uint32_t>(slice - slices.begin());
    }
    return std::nullopt;
  }

  static Key key_of(uint32_t launch, const models::EventId& id) { return {launch, id.sequence}; }

  void add_tracks(const RecordedEvents& events) {
    std::array<std::array<size_t, isa::kPipeCount>, models::kCoresPerAiCore> counts = {};
    for (const Recorded& recorded : events)
      ++counts[static_cast<size_t>(recorded.event.id.core.part)][isa::index_of(recorded.event.id.pipe)];
    for (int part = 0; part < models::kCoresPerAiCore; ++part) {
      for (const Pipe pipe : kInOrderOfFlow) {
        const size_t count = counts[static_cast<size_t>(part)][isa::index_of(pipe)];
        if (count == 0) continue;
        const models::CoreId core{events.front().event.id.core.ai_core, part};
        tracks_[lane_of(core, pipe)] = static_cast<uint32_t>(timeline_.tracks.size());
        calls_.emplace_back();
        timeline_.tracks.emplace_back(Track{core, pipe}).slices.reserve(count);
      }
    }
  }

  Slice slice_of(const Recorded& recorded) {
    const Event& event = recorded.event;
    return {.begin = event.begin,
            .end = event.end,
            .kind = kind_of(event),
            .finished = event.finished,
            .name = name_of(event),
            .file = text(event.site.file),
            .line = event.site.line,
            .stage = text(event.stage),
            .block = event.block,
            .tiles = tile_index(recorded.tiles),
            .tensor = text(recorded.tensor),
            .tensor_offset = recorded.tensor_offset,
            .bytes = event.bytes,
            .waited = event.stalled,
            .held_until = event.stall_end > event.stall_begin ? event.stall_end : event.begin,
            .place = event.place,
            .is_between_cores = event.kind == EventKind::Sync && is_between_cores(event.sync.kind)};
  }

  // Those of cores that were dropped stay out.
  uint32_t tile_index(uint32_t number) {
    uint32_t& index = tile_indices_[number];
    if (number != 0 && index == 0) {
      index = static_cast<uint32_t>(timeline_.tile_sets.size());
      timeline_.tile_sets.push_back(recording_.tile_set(number));
    }
    return index;
  }

  TextId name_of(const Event& event) {
    if (event.kind == EventKind::Work) return text(event.name);
    if (event.kind != EventKind::Sync) return text(event.kind == EventKind::Issue ? "issue" : "queue full");
    const isa::Sync& sync = event.sync;
    const auto [entry, is_new] =
        syncs_.try_emplace({sync.kind, sync.pipe, sync.peer, sync.id, sync.mode, sync.site.via});
    if (is_new) entry->second = text(describe(sync));
    return entry->second;
  }

  TextId text(const char* words) {
    const auto [entry, is_new] = by_address_.try_emplace(words);
    if (is_new && words != nullptr) entry->second = text(std::string_view(words));
    return entry->second;
  }

  TextId text(std::string_view words) {
    if (const auto known = texts_.find(words); known != texts_.end()) return known->second;
    timeline_.texts.emplace_back(words);
    return texts_.emplace(words, static_cast<TextId>(timeline_.texts.size() - 1)).first->second;
  }

  Timeline& timeline_;
  const Recording& recording_;
  std::vector<uint32_t> tile_indices_;           // by number
  std::unordered_map<size_t, uint32_t> tracks_;  // by lane
  std::map<std::string, TextId, std::less<>> texts_ = {{"", TextId::Empty}};
  std::map<std::tuple<SyncKind, int, int, int, int, isa::Via>, TextId> syncs_;
  std::vector<std::vector<Call>> calls_;  // by track
  std::vector<Woken> woken_;
  std::unordered_map<const char*, TextId> by_address_;
};

}  // namespace

Timeline build_timeline(const Recording& recording, double clock_mhz, Cycles end) {
  const TraceChoice& choice = recording.choice();
  Timeline timeline{.clock_mhz = clock_mhz,
                    .begin = choice.begin,
                    .end = std::max(choice.begin, std::min(end, recording.cut_at().value_or(choice.end)))};
  if (const std::string note = recording.note(clock_mhz); !note.empty()) timeline.note = "The timeline " + note + ".";
  Builder builder(timeline, recording);
  for (const auto& [ai_core, events] : recording.events()) builder.add_ai_core(events);
  builder.link_wakers();
  for (const models::PathStep& step : recording.critical_path()) builder.add_critical_step(step);
  return timeline;
}

}  // namespace ascsim::traces
