// How a recording travels to another process, launch by launch, at a cost that follows each launch alone.
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include "traces/archive_fields.hpp"
#include "traces/recording.hpp"

namespace cereal {

ASCSIM_FIELDS(ascsim::traces::BufferUse, core, space, writes, first, end)
ASCSIM_FIELDS(ascsim::traces::TileSet, tiles, uses, machine)

}  // namespace cereal

namespace ascsim::traces {
namespace {

// An event travels as its bytes. It owns no memory elsewhere, and its pointers are mended on arrival.
cereal::BinaryData<void*> bytes_of(Recorded& recorded) { return {&recorded, sizeof recorded}; }

template <typename Archive, typename Step>
void exchange_step(Archive& archive, Step& step) {
  auto& activity = step.activity;
  archive(activity.kind, activity.core, activity.pipe, activity.line, activity.place, step.begin, step.end);
}

uintptr_t address_of(const char* text) { return reinterpret_cast<uintptr_t>(text); }

}  // namespace

template <typename Archive>
void Recording::exchange_totals(Archive& archive) {
  archive(dropped_cores_, critical_by_ai_core_, unseen_hang_, ai_cores_that_ran_, has_events_outside_window_, cut_at_);
}

void Recording::send_news(std::ostream& stream) {
  cereal::BinaryOutputArchive archive(stream);
  exchange_totals(archive);

  std::map<uintptr_t, std::string> new_texts;
  const auto note_text = [&](std::string_view text) {
    const uintptr_t address = address_of(text.begin());
    if (address != 0 && sent_.texts.insert(address).second) new_texts[address] = text;
  };
  archive(events_.size());
  for (auto& [ai_core, events] : events_) {
    size_t& sent = sent_.events[ai_core];
    archive(ai_core, events.size() - sent);
    for (; sent < events.size(); ++sent) {
      Recorded& recorded = events[sent];
      archive(bytes_of(recorded));
      note_text(recorded.event.name);
      for (const char* text : {recorded.event.site.file, recorded.event.stage, recorded.tensor}) {
        if (text != nullptr) note_text(text);
      }
    }
  }
  archive(new_texts, critical_path_.size() - sent_.critical_steps);
  for (const models::PathStep& step : std::span(critical_path_).subspan(sent_.critical_steps))
    exchange_step(archive, step);
  sent_.critical_steps = critical_path_.size();

  std::vector<TileSet> new_tile_sets;
  while (sent_.tile_sets < tile_sets_.size()) new_tile_sets.push_back(tile_sets_.describe(++sent_.tile_sets));
  const Bandwidth::Changes changes = bandwidth_.take_changes();
  archive(new_tile_sets, changes.length, changes.first, changes.intervals);
}

void Recording::receive_news(std::istream& stream) {
  cereal::BinaryInputArchive archive(stream);
  exchange_totals(archive);
  for (const int dropped : dropped_cores_) events_.erase(dropped);

  std::vector<Recorded*> arrived;
  size_t cores = 0;
  for (archive(cores); cores > 0; --cores) {
    int ai_core = 0;
    size_t count = 0;
    archive(ai_core, count);
    for (RecordedEvents& events = events_[ai_core]; count > 0; --count)
      archive(bytes_of(*arrived.emplace_back(&events.emplace_back(models::Event{}, 0))));
  }
  std::map<uintptr_t, std::string> new_texts;
  size_t steps = 0;
  archive(new_texts, steps);
  for (const auto& [address, text] : new_texts) received_.texts[address] = texts_.insert(text).first->c_str();
  const auto own = [&](const char* text) { return text == nullptr ? nullptr : received_.texts.at(address_of(text)); };
  for (Recorded* recorded : arrived) {
    models::Event& event = recorded->event;
    event.name = {own(event.name.begin()), event.name.size()};
    event.site.file = event.sync.site.file = own(event.site.file);
    event.stage = own(event.stage);
    recorded->tensor = own(recorded->tensor);
  }
  for (; steps > 0; --steps) {
    models::PathStep& step = critical_path_.emplace_back();
    exchange_step(archive, step);
  }

  std::vector<TileSet> new_tile_sets;
  Bandwidth::Changes changes;
  archive(new_tile_sets, changes.length, changes.first, changes.intervals);
  std::ranges::move(new_tile_sets, std::back_inserter(received_.tile_sets));
  bandwidth_.apply(changes);
}

}  // namespace ascsim::traces
