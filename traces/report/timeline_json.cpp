#include "traces/report/timeline_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <utility>

#include "traces/timeline.hpp"

namespace ascsim::traces {
namespace {

using Json = nlohmann::json;

// What the slices of one call have in common from one turn of a loop to the next, stored once.
class Shapes {
 public:
  int64_t number_of(const Slice& slice) {
    const Shape shape = {static_cast<int64_t>(slice.kind),
                         slice.finished ? 1 : 0,
                         static_cast<int64_t>(slice.name),
                         static_cast<int64_t>(slice.file),
                         slice.line,
                         static_cast<int64_t>(slice.stage),
                         slice.tiles,
                         static_cast<int64_t>(slice.tensor),
                         slice.bytes.count(),
                         static_cast<int64_t>(slice.place),
                         slice.is_between_cores ? 1 : 0};
    const auto [entry, is_new] = numbers_.try_emplace(shape, std::ssize(shapes_));
    if (is_new) shapes_.push_back(shape);
    return entry->second;
  }

  Json json() const { return shapes_; }

 private:
  using Shape = std::array<int64_t, 11>;
  std::unordered_map<Shape, int64_t, boost::hash<Shape>> numbers_;
  std::vector<Shape> shapes_;
};

// One number for each item. A column of zeros is written as an empty one.
template <typename Item, typename Value>
void append_column(std::string& out, std::string_view name, const std::vector<Item>& items, Value value) {
  fmt::format_to(std::back_inserter(out), R"("{}":[)", name);
  const size_t start = out.size();
  bool all_zero = true;
  for (const Item& item : items) {
    const int64_t number = value(item);
    all_zero = all_zero && number == 0;
    const fmt::format_int digits(number);
    out.append(digits.data(), digits.size()).push_back(',');
  }
  out.resize(all_zero ? start : out.size() - 1);
  out.append("],");
}

// Times are written as differences, which are short: `gap` since the item before, and `length`.
template <typename Item>
void append_times(std::string& out, const std::vector<Item>& items) {
  Cycles last_end;
  append_column(out, "gap", items,
                [&](const Item& item) { return (item.begin - std::exchange(last_end, item.end)).count(); });
  append_column(out, "length", items, [](const Item& item) { return (item.end - item.begin).count(); });
}

void append_track(std::string& out, const Track& track, Shapes& shapes) {
  const std::vector<Slice>& slices = track.slices;
  out.push_back('{');
  append_times(out, slices);
  append_column(out, "shape", slices, [&](const Slice& slice) { return shapes.number_of(slice); });
  append_column(out, "block", slices, [](const Slice& slice) { return slice.block; });
  append_column(out, "offset", slices, [](const Slice& slice) { return slice.tensor_offset; });
  append_column(out, "waited", slices, [](const Slice& slice) { return slice.waited.count(); });
  append_column(out, "held", slices, [](const Slice& slice) {
    return slice.kind == SliceKind::Work ? std::max<int64_t>((slice.held_until - slice.begin).count(), 0) : 0;
  });
  append_column(out, "wakerTrack", slices, [](const Slice& slice) { return slice.waker ? slice.waker->track + 1 : 0; });
  append_column(out, "wakerSlice", slices, [](const Slice& slice) { return slice.waker ? slice.waker->slice : 0; });
  fmt::format_to(std::back_inserter(out), R"("core":"{}","pipe":"{}","count":{}}})", track.core.name(),
                 name_of(track.pipe), slices.size());
}

void append_critical(std::string& out, const std::vector<CriticalSpan>& spans) {
  out.push_back('{');
  append_times(out, spans);
  append_column(out, "track", spans, [](const CriticalSpan& span) { return span.track; });
  append_column(out, "kind", spans, [](const CriticalSpan& span) { return static_cast<int64_t>(span.kind); });
  append_column(out, "signal", spans, [](const CriticalSpan& span) { return span.signal ? *span.signal + 1 : 0; });
  fmt::format_to(std::back_inserter(out), R"("count":{}}})", spans.size());
}

Json tile_set_json(const TileSet& set) {
  Json uses = Json::array();
  for (const BufferUse& use : set.uses) {
    uses.push_back({{"core", use.core.name()},
                    {"space", name_of(use.space)},
                    {"writes", use.writes},
                    {"first", use.first},
                    {"end", use.end}});
  }
  return {{"tiles", set.tiles}, {"uses", std::move(uses)}, {"machine", set.machine}};
}

// All that does not grow with the length of the run.
Json tables_json(const Timeline& timeline, const Shapes& shapes) {
  Json json = {{"clockMhz", timeline.clock_mhz}, {"begin", timeline.begin.count()}, {"end", timeline.end.count()},
               {"note", timeline.note},          {"texts", timeline.texts},         {"shapes", shapes.json()},
               {"tileSets", Json::array()},      {"sources", Json::array()},        {"callers", Json::object()}};
  for (const TileSet& set : timeline.tile_sets) json["tileSets"].push_back(tile_set_json(set));
  for (const SourceFile& file : timeline.sources)
    json["sources"].push_back({{"name", file.name}, {"lines", file.lines}});
  for (const auto& [place, callers] : timeline.callers) {
    for (const Caller& caller : callers)
      json["callers"][std::to_string(static_cast<uint32_t>(place))].push_back(
          {{"file", caller.file}, {"line", caller.line}});
  }
  for (size_t space = 0; space < isa::index_of(isa::Space::Results); ++space)
    json["capacity"][std::string(name_of(static_cast<isa::Space>(space)))] = timeline.capacity[space].count();
  return json;
}

}  // namespace

std::string timeline_json(const Timeline& timeline) {
  Shapes shapes;
  std::string out = R"({"tracks":[)";
  for (const Track& track : timeline.tracks) {
    if (&track != &timeline.tracks.front()) out.append(",\n");
    append_track(out, track, shapes);
  }
  out.append("],\n\"critical\":");
  append_critical(out, timeline.critical);
  out.append(",\n\"tables\":");
  out.append(tables_json(timeline, shapes).dump(-1, ' ', false, Json::error_handler_t::replace)).push_back('}');
  return out;
}

}  // namespace ascsim::traces
