// Writes a recording as a Chrome trace for Perfetto and MindStudio Insight: a process per core, a thread per pipe.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "traces/recording.hpp"

namespace ascsim::traces {

inline constexpr int kTraceFormat = 1;

class ChromeTrace {
 public:
  using Sink = std::function<void(std::string_view)>;

  // Writes the slices and the counters at once.
  ChromeTrace(const Recording& recording, double clock_mhz, Sink sink);

  // A span on a track of its own, above the cores.
  void add_launch(std::string_view kernel, models::Cycles begin, models::Cycles end);
  // An instant on a pipe's track.
  void add_finding(const models::EventId& id, models::Cycles time, std::string_view kind, std::string_view severity,
                   std::string_view message);
  void finish();

 private:
  struct Arrow {
    int64_t id;
    std::string category;
  };

  struct Track {
    std::string address;  // the "pid" and "tid" members
    std::vector<Arrow> arriving;
    models::Cycles released_at;
  };

  void declare(std::string_view kind, std::string_view address, std::string_view name, size_t sort_index);
  Track& track_of(const models::EventId& id);
  void write_event(const models::Event& event);
  void write_issuing(Track& track, const models::Event& event);
  void write_work(Track& track, const models::Event& event);
  void write_sync(Track& track, const models::Event& event);

  void write_bandwidth(const Bandwidth& bandwidth);
  void write_fifo_fill(const RecordedEvents& events);
  void write_counter(std::string_view process, std::string_view name, std::string_view key, models::Cycles time,
                     int64_t value);

  // A slice is opened, given its further arguments, and closed; arrows that end on it follow it in the file.
  void open_slice(Track& track, std::string_view name, std::string_view category, models::Cycles begin,
                  models::Cycles end);
  void close_slice(Track& track, const models::Event& event);
  void write_arrow(const Track& track, char phase, const Arrow& arrow, models::Cycles time);
  void land_arrows(Track& track);
  void land_stray_arrows(Track& track);

  int64_t nanoseconds(models::Cycles cycles) const;
  const std::string& escaped_once(const char* text);

  double clock_mhz_;
  Sink sink_;
  std::optional<models::Cycles> cut_at_;
  fmt::memory_buffer out_;
  std::string_view separator_ = "\n";
  Track launches_;
  std::map<size_t, Track> tracks_;  // by lane
  std::map<models::CoreId, std::string> cores_;
  std::multimap<models::EventId, Arrow> in_flight_;  // by the signal that they leave
  int64_t last_arrow_ = 0;
  std::unordered_map<const char*, std::string> escaped_;
};

}  // namespace ascsim::traces
