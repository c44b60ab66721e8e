// Reads a trace back as a stream, and keeps only one AI core, so that its size does not matter.
#include <fmt/format.h>

#include <algorithm>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_stream.hpp>
#include <charconv>
#include <fstream>
#include <nlohmann/json.hpp>

#include "isa/errors.hpp"
#include "tools/compare/readers.hpp"
#include "traces/chrome_trace.hpp"

namespace ascsim::compare {
namespace {

using Json = nlohmann::json;
using models::CoreId;
using models::Cycles;
using traces::SliceKind;

// The fields of an event, and of its `args`, that the pictures need.
struct TraceEvent {
  std::string phase, name, category, process, thread, stage;
  std::optional<Cycles> begin, length;
  Cycles waited;
  bool never_ends = false;
};

// In the order in which data flows.
constexpr std::array<std::pair<std::string_view, isa::Pipe>, isa::kPipeCount> kThreads = {
    {{"SCALAR", isa::Pipe::Scalar},
     {"MTE2", isa::Pipe::Mte2},
     {"MTE1", isa::Pipe::Mte1},
     {"CUBE", isa::Pipe::Cube},
     {"VECTOR", isa::Pipe::Vector},
     {"FIXP", isa::Pipe::Fix},
     {"MTE3", isa::Pipe::Mte3}}};

std::optional<CoreId> core_named(std::string_view name) {
  constexpr std::string_view kPrefix = "core";
  if (!name.starts_with(kPrefix)) return std::nullopt;
  CoreId core;
  std::from_chars(name.data() + kPrefix.size(), name.data() + name.size(), core.ai_core);
  core.part = name.ends_with("cubecore0") ? 0 : name.ends_with("veccore0") ? 1 : 2;
  return core.name() == name ? std::optional(core) : std::nullopt;
}

SliceKind kind_of(const TraceEvent& event) {
  if (event.category == "op") return SliceKind::Work;
  if (event.category == "scalar") return SliceKind::Issue;
  return event.name.starts_with("SET_") || event.name == "RLS_BUF" ? SliceKind::Signal : SliceKind::Wait;
}

class TimelineBuilder {
 public:
  void add(const TraceEvent& event) {
    if (event.phase != "X" || (event.category != "op" && event.category != "sync" && event.category != "scalar"))
      return;
    if (!event.begin || !event.length) throw RequestError("a slice lacks its `cycle` or `cycles`");
    const Cycles end = *event.begin + *event.length;
    timeline_.end = std::max(timeline_.end, end);
    first_begin_ = std::min(first_begin_.value_or(end), *event.begin);

    const std::optional<CoreId> core = core_named(event.process);
    const auto thread = std::ranges::find(kThreads, event.thread, [](const auto& entry) { return entry.first; });
    if (!core || thread == kThreads.end() || (end == *event.begin && !event.never_ends)) return;
    if (!tracks_.empty()) {
      const int kept = tracks_.begin()->second.core.ai_core;
      if (core->ai_core > kept) return;
      if (core->ai_core < kept) tracks_.clear();
    }
    traces::Track& track =
        tracks_.try_emplace({core->part, thread - kThreads.begin()}, traces::Track{*core, thread->second})
            .first->second;
    if (event.name == "WAIT_UNIT_FLAG") {
      if (!track.slices.empty()) track.slices.back().held_until = end;
      return;
    }
    track.slices.push_back({.begin = *event.begin,
                            .end = end,
                            .kind = kind_of(event),
                            .finished = !event.never_ends,
                            .name = text_id(event.name),
                            .stage = text_id(event.stage),
                            .waited = event.waited});
  }

  traces::Timeline finish(double clock_mhz) {
    timeline_.clock_mhz = clock_mhz;
    // A trace of a late window would otherwise be a sliver at the picture's right edge.
    if (first_begin_ && 2 * *first_begin_ > timeline_.end) timeline_.begin = *first_begin_;
    for (auto& [place, track] : tracks_) timeline_.tracks.push_back(std::move(track));
    return std::move(timeline_);
  }

 private:
  traces::TextId text_id(const std::string& text) {
    const auto [found, is_new] = text_ids_.try_emplace(text, static_cast<traces::TextId>(timeline_.texts.size()));
    if (is_new) timeline_.texts.push_back(text);
    return found->second;
  }

  traces::Timeline timeline_;
  std::optional<Cycles> first_begin_;
  std::map<std::pair<int, ptrdiff_t>, traces::Track> tracks_;
  std::map<std::string, traces::TextId> text_ids_ = {{"", traces::TextId::Empty}};
};

// nlohmann's SAX interface.
class TraceParser {
 public:
  traces::Timeline finish() {
    if (!has_events_ || !has_format_ || clock_mhz_ < 1) throw RequestError("it is not a trace of ascsim");
    traces::Timeline timeline = builder_.finish(clock_mhz_);
    if (cut_at_)
      timeline.note = fmt::format("has a trace that reached its size limit at {:.2f} us", cut_at_->real() / clock_mhz_);
    return timeline;
  }

  bool key(std::string& name) {
    key_.swap(name);
    return true;
  }
  bool string(std::string& text) {
    if (std::string* field = text_field()) field->swap(text);
    return true;
  }
  bool boolean(bool value) {
    if (is_at(kArgs, "never_ends")) event_.never_ends = value;
    return true;
  }
  bool number_unsigned(uint64_t value) { return number(static_cast<double>(value)); }
  bool number_integer(int64_t value) { return number(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*spelling*/) { return number(value); }
  static bool null() { return true; }
  static bool binary(Json::binary_t& /*bytes*/) { return true; }

  bool start_object(size_t /*size*/) {
    if (++depth_ == kEvent) event_ = {};
    return true;
  }
  bool end_object() {
    if (depth_-- == kEvent && is_in_events_) builder_.add(event_);
    return true;
  }
  bool start_array(size_t /*size*/) {
    if (depth_ == kTop) is_in_events_ = is_at(kTop, "traceEvents");
    has_events_ |= is_in_events_;
    ++depth_;
    return true;
  }
  bool end_array() {
    if (--depth_ == kTop) is_in_events_ = false;
    return true;
  }
  static bool parse_error(size_t byte, const std::string& /*token*/, const Json::exception& error) {
    const bool is_cut = std::string_view(error.what()).find("end of input") != std::string_view::npos;
    throw RequestError(is_cut ? "it is cut short" : fmt::format("it is cut short or not valid JSON at byte {}", byte));
  }

 private:
  static constexpr int64_t kTop = 1, kEvent = 3, kArgs = 4;

  bool is_at(int64_t depth, std::string_view key) const { return depth_ == depth && key_ == key; }

  std::string* text_field() {
    if (is_at(kEvent, "ph")) return &event_.phase;
    if (is_at(kEvent, "name")) return &event_.name;
    if (is_at(kEvent, "cat")) return &event_.category;
    if (is_at(kEvent, "pid")) return &event_.process;
    if (is_at(kEvent, "tid")) return &event_.thread;
    return is_at(kArgs, "stage") ? &event_.stage : nullptr;
  }

  Cycles cycles(double value) const {
    constexpr double kMostCycles = 1e15;
    if (value < 0 || value > kMostCycles) throw RequestError(fmt::format("a `{}` is {}", key_, value));
    return Cycles(static_cast<int64_t>(value));
  }

  bool number(double value) {
    if (is_at(kArgs, "cycle")) event_.begin = cycles(value);
    if (is_at(kArgs, "cycles")) event_.length = cycles(value);
    if (is_at(kArgs, "waited_cycles")) event_.waited = cycles(value);
    if (is_at(kTop, "cut_at_cycle")) cut_at_ = cycles(value);
    if (is_at(kTop, "clock_mhz")) clock_mhz_ = value;
    if (is_at(kTop, "format")) {
      if (value > traces::kTraceFormat) {
        throw RequestError(fmt::format("it has format {}, and this ascsim reads up to {}; use a newer ascsim", value,
                                       traces::kTraceFormat));
      }
      has_format_ = true;
    }
    return true;
  }

  TimelineBuilder builder_;
  TraceEvent event_;
  std::string key_;
  int64_t depth_ = 0;
  bool is_in_events_ = false;
  bool has_events_ = false;
  bool has_format_ = false;
  double clock_mhz_ = 0;
  std::optional<Cycles> cut_at_;
};

traces::Timeline parse_trace(const std::filesystem::path& path) {
  constexpr std::streamsize kBufferBytes = 1 << 18;
  std::ifstream file(path, std::ios::binary);
  if (!file) throw RequestError(std::generic_category().message(errno));
  boost::iostreams::filtering_istream stream;
  if (path.extension() == ".gz") stream.push(boost::iostreams::gzip_decompressor(), kBufferBytes);
  stream.push(file, kBufferBytes);
  TraceParser parser;
  try {
    Json::sax_parse(stream, &parser);
  } catch (const boost::iostreams::gzip_error&) {
    throw RequestError("its compressed data is cut short or damaged");
  } catch (const std::ios::failure& error) {
    throw RequestError(error.code().message());
  }
  return parser.finish();
}

}  // namespace

traces::Timeline read_trace(const std::filesystem::path& path) {
  try {
    return parse_trace(path);
  } catch (const RequestError& error) {
    throw RequestError(
        fmt::format("'{}': {}. Without that file, the rest can still be compared", path.string(), error.what()));
  }
}

}  // namespace ascsim::compare
