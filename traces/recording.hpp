// Keeps the events of some cores and some time for the trace and the report, within a bound that viewers can open.
#pragma once

#include <boost/container/deque.hpp>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "traces/bandwidth.hpp"
#include "traces/tile_sets.hpp"

namespace ascsim::traces {

struct TraceChoice {
  // About 250 bytes of trace.json each.
  static constexpr size_t kDefaultSlices = 200'000, kMostSlices = 1'000'000;

  std::optional<std::set<int>> ai_cores;  // none for as many as fit
  Cycles begin;
  Cycles end{INT64_MAX};
  size_t slices = kDefaultSlices;  // past so many, cores are left out if that is allowed, and else the rest of the run
};

struct TensorPlace {
  std::string_view name;  // empty for an address that no allocation holds
  int64_t offset = 0;
};

struct Recorded {
  Recorded(const models::Event& kept, uint32_t its_launch) : event(kept), launch(its_launch) {}

  models::Event event;  // its texts are the recording's own copies
  uint32_t launch = 0;
  uint32_t tiles = 0;  // a number of TileSets, or 0
  const char* tensor = nullptr;
  int64_t tensor_offset = 0;
};

// std::deque would allocate for each.
using RecordedEvents =
    boost::container::deque<Recorded, void, boost::container::deque_options_t<boost::container::block_size<128>>>;

class Recording : public models::Listener {
 public:
  using FindTensor = std::function<TensorPlace(int64_t address)>;

  explicit Recording(TraceChoice choice = {}, FindTensor find_tensor = {});

  void on_event(const models::Event& event) override;
  void on_launch_end(std::span<const models::PathStep> critical_path) override;
  bool draws(models::CoreId core, Cycles time) const override;

  // By AI core, in the order of their completion.
  const std::map<int, RecordedEvents>& events() const { return events_; }
  size_t tile_set_count() const { return tile_sets_.size() + received_.tile_sets.size(); }
  TileSet tile_set(uint32_t number) const;
  const std::vector<models::PathStep>& critical_path() const { return critical_path_; }
  const Bandwidth& bandwidth() const { return bandwidth_; }
  const TraceChoice& choice() const { return choice_; }
  std::optional<Cycles> cut_at() const { return cut_at_; }
  bool keeps(int ai_core) const;

  // What was left out and how to get it; empty if nothing was.
  std::string note(double clock_mhz) const;

  // Between launches: all that is new since the last call. A recording that receives these in turn shows the same.
  void send_news(std::ostream& stream);
  void receive_news(std::istream& stream);

 private:
  // The scalar unit's slices that are not complete yet: waits on full queues, and the run of issue after them.
  struct Issuing {
    std::optional<models::Event> held;
    std::optional<models::Event> run;
  };

  void extend(Issuing& issuing, const models::Event& event);
  void flush(Issuing& issuing);
  void keep(const models::Event& event);
  void make_room(Cycles time);
  const char* own_copy(const char* literal);
  template <typename Archive>
  void exchange_totals(Archive& archive);

  TraceChoice choice_;
  FindTensor find_tensor_;
  std::set<int> dropped_cores_;
  std::map<int, Cycles> critical_by_ai_core_;
  std::optional<std::pair<int, Cycles>> unseen_hang_;  // on which AI core, and from when
  int ai_cores_that_ran_ = 0;
  bool has_events_outside_window_ = false;
  std::optional<Cycles> cut_at_;
  uint32_t launch_ = 0;
  size_t size_ = 0;
  std::map<int, RecordedEvents> events_;
  std::map<models::CoreId, Issuing> issuing_;
  std::vector<models::PathStep> critical_path_;  // their texts may not be read
  Bandwidth bandwidth_;

  TileSets tile_sets_;
  // A kernel's library may be unloaded before the results are written.
  std::set<std::string, std::less<>> texts_;
  std::unordered_map<const char*, const char*> copies_;

  struct {
    std::map<int, size_t> events;  // by AI core
    size_t critical_steps;
    uint32_t tile_sets;
    std::unordered_set<uintptr_t> texts;
  } sent_ = {};
  struct {
    std::unordered_map<uintptr_t, const char*> texts;  // by their addresses in the sender
    std::vector<TileSet> tile_sets;
  } received_;
};

}  // namespace ascsim::traces
