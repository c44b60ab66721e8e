#include "traces/chrome_trace.hpp"

#include <fmt/compile.h>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

namespace ascsim::traces {
namespace {

using isa::SyncKind;
using models::Cycles;
using models::Event;
using models::EventKind;

struct Thread {
  std::string_view name;
  int sort_index;
};

// The vendor simulator's names and order.
const Thread& thread_of(isa::Pipe pipe) {
  static constexpr std::array<Thread, isa::kPipeCount> kThreads = {
      {{"SCALAR", 1}, {"VECTOR", 7}, {"CUBE", 4}, {"MTE1", 3}, {"MTE2", 6}, {"MTE3", 8}, {"FIXP", 5}}};
  return kThreads[isa::index_of(pipe)];
}

std::string_view slice_name(SyncKind kind) {
  constexpr std::array<std::string_view, 10> kNames = {
      "SET_FLAG",      "WAIT_FLAG",       "BARRIER",          "SET_CROSS_CORE", "SET_CROSS_CORE",
      "WAIT_FLAG_DEV", "SET_INTRA_BLOCK", "WAIT_INTRA_BLOCK", "GET_BUF",        "RLS_BUF"};
  return kNames[isa::index_of(kind)];
}

std::string_view peer_thread(const isa::Sync& sync) {
  return thread_of(isa::pipe_from_cce(sync.peer).value_or(isa::Pipe::Scalar)).name;
}

std::string escaped(std::string_view text) {
  const std::string quoted = nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  std::string inside = quoted.substr(1, quoted.size() - 2);
  // Insight counts braces to find an event's end, even inside strings.
  boost::replace_all(inside, "{", "\\u007b");
  boost::replace_all(inside, "}", "\\u007d");
  return inside;
}

}  // namespace

ChromeTrace::ChromeTrace(const Recording& recording, double clock_mhz, Sink sink)
    : clock_mhz_(clock_mhz), sink_(std::move(sink)), cut_at_(recording.cut_at()) {
  fmt::format_to(
      fmt::appender(out_),
      R"({{"profilingType":"op","displayTimeUnit":"ns","schemaVersion":2,"format":{},"clock_mhz":{},"traceEvents":[)",
      kTraceFormat, clock_mhz);
  for (const auto& [ai_core, events] : recording.events()) {
    for (const Recorded& recorded : events) write_event(recorded.event);
    write_fifo_fill(events);
  }
  write_bandwidth(recording.bandwidth());
}

void ChromeTrace::write_event(const Event& event) {
  Track& track = track_of(event.id);
  if (event.kind == EventKind::Work) {
    write_work(track, event);
  } else if (event.kind == EventKind::Sync) {
    write_sync(track, event);
  } else {
    write_issuing(track, event);
  }
  constexpr size_t kBufferBytes = 1 << 18;
  if (out_.size() < kBufferBytes) return;
  sink_({out_.data(), out_.size()});
  out_.clear();
}

void ChromeTrace::write_bandwidth(const Bandwidth& bandwidth) {
  const auto& intervals = bandwidth.intervals();
  if (intervals.empty()) return;
  constexpr std::string_view kProcess = "MTE Throughput";
  declare("process", fmt::format(R"("pid":"{}","tid":"NA")", kProcess), kProcess, 0);
  for (size_t curve = 0; curve < Bandwidth::kCurves.size(); ++curve) {
    int64_t shown = 0;
    for (size_t i = 0; i <= intervals.size(); ++i) {
      const int64_t rate =
          i == intervals.size() ? 0 : std::llround(intervals[i][curve] / bandwidth.length().real() * clock_mhz_);
      if (std::exchange(shown, rate) != rate)
        write_counter(kProcess, Bandwidth::kCurves[curve], "throughput(MB/s)", bandwidth.start_of(i), rate);
    }
  }
}

// A FIFO between cores is a counter of signals: each counts from when it is sent to when a wait has taken it.
void ChromeTrace::write_fifo_fill(const RecordedEvents& events) {
  std::map<models::EventId, Cycles> sent;
  std::map<std::tuple<models::CoreId, SyncKind, int>, std::map<Cycles, int64_t>> changes;
  for (const Recorded& recorded : events) {
    const Event& event = recorded.event;
    if (event.receivers > 0 && event.sync.kind != SyncKind::SetFlag) sent[event.id] = event.end;
    if (event.stall != models::Stall::CrossCore || !event.waker || !sent.contains(*event.waker)) continue;
    auto& counter = changes[{event.id.core, event.sync.kind, event.sync.id}];
    ++counter[sent[*event.waker]];
    --counter[event.end];
  }
  for (const auto& [counter, steps] : changes) {
    const auto& [core, kind, id] = counter;
    const std::string name = fmt::format("FIFO {}flag {}", kind == SyncKind::WaitIntraBlock ? "intra-block " : "", id);
    int64_t fill = 0;
    for (const auto& [time, step] : steps) write_counter(core.name(), name, "fill", time, fill += step);
  }
}

void ChromeTrace::write_counter(std::string_view process, std::string_view name, std::string_view key, Cycles time,
                                int64_t value) {
  const int64_t at = std::max<int64_t>(nanoseconds(time), 1);  // Insight drops a sample at 0
  fmt::format_to(fmt::appender(out_),
                 ",\n"
                 R"({{"ph":"C","name":"{}","pid":"{}","tid":"NA","ts":{}.{:03},"args":{{"{}":{}}}}})",
                 name, process, at / 1000, at % 1000, key, value);
}

void ChromeTrace::add_launch(std::string_view kernel, Cycles begin, Cycles end) {
  if (launches_.address.empty()) {
    launches_.address = R"("pid":"launches","tid":"KERNEL")";
    declare("process", R"("pid":"launches","tid":"NA")", "launches", 0);
    declare("thread", launches_.address, "KERNEL", 1);
  }
  open_slice(launches_, escaped(kernel), "launch", begin, end);
  out_.append(std::string_view("}}"));
}

void ChromeTrace::add_finding(const models::EventId& id, Cycles time, std::string_view kind, std::string_view severity,
                              std::string_view message) {
  const std::string& address = track_of(id).address;
  const int64_t at = nanoseconds(time);
  fmt::format_to(
      fmt::appender(out_),
      ",\n"
      R"({{"ph":"i","s":"t","name":"{}","cat":"finding",{},"ts":{}.{:03},"args":{{"severity":"{}","message":"{}"}}}})",
      kind, address, at / 1000, at % 1000, severity, escaped(message));
}

void ChromeTrace::finish() {
  for (auto& [lane, track] : tracks_) land_stray_arrows(track);
  out_.append(std::string_view("\n]"));
  if (cut_at_) fmt::format_to(fmt::appender(out_), R"(,"cut_at_cycle":{})", cut_at_->count());
  out_.append(std::string_view("}\n"));
  sink_({out_.data(), out_.size()});
  out_.clear();
}

void ChromeTrace::declare(std::string_view kind, std::string_view address, std::string_view name, size_t sort_index) {
  fmt::format_to(fmt::appender(out_),
                 R"({0}{{"ph":"M","name":"{1}_name",{2},"args":{{"name":"{3}"}}}},)"
                 "\n"
                 R"({{"ph":"M","name":"{1}_sort_index",{2},"args":{{"sort_index":{4}}}}})",
                 std::exchange(separator_, ",\n"), kind, address, name, sort_index);
}

ChromeTrace::Track& ChromeTrace::track_of(const models::EventId& id) {
  const auto [found, is_new] = tracks_.try_emplace(lane_of(id.core, id.pipe));
  if (!is_new) return found->second;

  const auto [core, is_new_core] = cores_.try_emplace(id.core, id.core.name());
  const auto address = [&name = core->second](std::string_view thread) {
    return fmt::format(R"("pid":"{}","tid":"{}")", name, thread);
  };
  if (is_new_core) declare("process", address("NA"), core->second, id.core.index() + 1);
  const Thread& thread = thread_of(id.pipe);
  found->second.address = address(thread.name);
  declare("thread", found->second.address, thread.name, static_cast<size_t>(thread.sort_index));
  return found->second;
}

void ChromeTrace::write_issuing(Track& track, const Event& event) {
  const bool held = event.kind == EventKind::QueueFull;
  open_slice(track, held ? "QUEUE_FULL" : "ISSUE", held ? "sync" : "scalar", event.begin, event.end);
  fmt::format_to(fmt::appender(out_), R"(,"calls":{})", event.calls);
  if (held) fmt::format_to(fmt::appender(out_), R"(,"waited_cycles":{})", event.stalled.count());
  close_slice(track, event);
}

void ChromeTrace::write_work(Track& track, const Event& event) {
  open_slice(track, event.name, "op", event.begin, event.end);
  if (event.bytes > models::Bytes(0))
    fmt::format_to(fmt::appender(out_), FMT_COMPILE(R"(,"process_bytes":"{}")"), event.bytes.count());
  if (event.stalled > Cycles(0)) fmt::format_to(fmt::appender(out_), R"(,"waited_cycles":{})", event.stalled.count());
  close_slice(track, event);
  if (event.stall_end > event.stall_begin) {
    open_slice(track, "WAIT_UNIT_FLAG", "sync", event.stall_begin, event.stall_end);
    close_slice(track, event);
  }
}

void ChromeTrace::write_sync(Track& track, const Event& event) {
  const isa::Sync& sync = event.sync;
  const std::string_view own = thread_of(event.id.pipe).name;
  open_slice(track, slice_name(sync.kind), "sync", event.begin, event.end);
  if (sync.kind == SyncKind::SetFlag || sync.kind == SyncKind::WaitFlag) {
    const bool sets = sync.kind == SyncKind::SetFlag;
    fmt::format_to(fmt::appender(out_), FMT_COMPILE(R"(,"detail":"PIPE:{},TRIGGERPIPE:{},FLAGID:{},")"),
                   sets ? own : peer_thread(sync), sets ? peer_thread(sync) : own, sync.id);
  } else {
    fmt::format_to(fmt::appender(out_), R"(,"detail":"{}")", describe(sync));
  }
  if (sync.site.via > isa::Via::AscendC) fmt::format_to(fmt::appender(out_), R"(,"call":"{}")", name_of(sync.site.via));
  if (sync.is_inserted()) out_.append(std::string_view(R"(,"inserted":true)"));
  close_slice(track, event);

  // A signal of an earlier launch can have the same id, if nothing took it.
  if (event.receivers > 0) in_flight_.erase(event.id);
  for (int i = 0; i < event.receivers; ++i) {
    const std::string_view elsewhere = sync.kind == SyncKind::ReleaseBuffer ? "NextHolder" : "OtherCore";
    const Arrow arrow{++last_arrow_, fmt::format(FMT_COMPILE("{}To{}"), own,
                                                 sync.kind == SyncKind::SetFlag ? peer_thread(sync) : elsewhere)};
    write_arrow(track, 's', arrow, event.begin);
    in_flight_.emplace(event.id, arrow);
  }
  for (const models::EventId& sender : event.senders) {
    const auto arrow = in_flight_.lower_bound(sender);
    if (arrow == in_flight_.end() || arrow->first != sender) continue;
    track.arriving.push_back(std::move(in_flight_.extract(arrow).mapped()));
    track.released_at = event.end;
  }
}

// Both ends are rounded to whole nanoseconds first, since viewers truncate the start and the length separately.
void ChromeTrace::open_slice(Track& track, std::string_view name, std::string_view category, Cycles begin, Cycles end) {
  if (begin != track.released_at) land_stray_arrows(track);
  const int64_t start = nanoseconds(begin), length = nanoseconds(end) - start;
  fmt::format_to(
      fmt::appender(out_),
      FMT_COMPILE(
          ",\n"
          R"({{"ph":"X","name":"{}","cat":"{}",{},"ts":{}.{:03},"dur":{}.{:03},"args":{{"cycle":{},"cycles":{})"),
      name, category, track.address, start / 1000, start % 1000, length / 1000, length % 1000, begin.count(),
      (end - begin).count());
}

void ChromeTrace::close_slice(Track& track, const Event& event) {
  if (event.site.line != 0) {
    fmt::format_to(fmt::appender(out_), FMT_COMPILE(R"(,"code":"{}:{}")"), escaped_once(event.site.file),
                   event.site.line);
  }
  if (event.stage != nullptr)
    fmt::format_to(fmt::appender(out_), FMT_COMPILE(R"(,"stage":"{}")"), escaped_once(event.stage));
  if (!event.finished) out_.append(std::string_view(R"(,"never_ends":true)"));
  fmt::format_to(fmt::appender(out_), FMT_COMPILE(R"(,"block":{}}}}})"), event.block);
  land_arrows(track);
}

void ChromeTrace::write_arrow(const Track& track, char phase, const Arrow& arrow, Cycles time) {
  const int64_t at = nanoseconds(time);
  fmt::format_to(fmt::appender(out_),
                 FMT_COMPILE(",\n"
                             R"({{"ph":"{}","name":"flow","cat":"{}","id":{},{},"ts":{}.{:03}}})"),
                 phase, arrow.category, arrow.id, track.address, at / 1000, at % 1000);
}

void ChromeTrace::land_arrows(Track& track) {
  for (const Arrow& arrow : track.arriving) write_arrow(track, 't', arrow, track.released_at);
  track.arriving.clear();
}

// An arrow must end on a slice that starts at the release. Where the pipe had nothing to do then, it gets an empty one.
void ChromeTrace::land_stray_arrows(Track& track) {
  if (track.arriving.empty()) return;
  open_slice(track, "RELEASED", "sync", track.released_at, track.released_at);
  out_.append(std::string_view("}}"));
  land_arrows(track);
}

int64_t ChromeTrace::nanoseconds(Cycles cycles) const { return std::llround(cycles.real() * 1000 / clock_mhz_); }

const std::string& ChromeTrace::escaped_once(const char* text) {
  const auto [found, is_new] = escaped_.try_emplace(text);
  if (is_new) found->second = escaped(text);
  return found->second;
}

}  // namespace ascsim::traces
