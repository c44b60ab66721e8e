#include "traces/pictures/palette.hpp"

#include <array>

#include "traces/pictures/layout.hpp"

namespace ascsim::traces::pictures {
namespace {

// In the order of isa::Pipe.
constexpr std::array<std::pair<std::string_view, std::string_view>, isa::kPipeCount> kPipeInks = {
    {{"scalar", "#9d755d"},
     {"vector", "#f58518"},
     {"cube", "#e45756"},
     {"L1 to L0", "#72b7b2"},
     {"load", "#4c78a8"},
     {"store", "#54a24b"},
     {"out of L0C", "#b279a2"}}};
constexpr std::array<std::string_view, 9> kStageColours = {"#4c78a8", "#f58518", "#54a24b", "#b279a2", "#72b7b2",
                                                           "#eeca3b", "#e45756", "#ff9da6", "#9ecae9"};

// In the order in which they first compute, as a later stage may load early. Empty unless every panel has stages.
std::vector<std::string> stages_of(std::span<const Panel> panels) {
  std::vector<std::string> stages;
  for (const Panel& panel : panels) {
    const Timeline& timeline = *panel.timeline;
    using Rank = std::pair<bool, Cycles>;
    std::map<TextId, Rank> ranks;
    for (const Track* track : tracks_of(timeline, first_ai_core(timeline))) {
      const bool only_moves = track->pipe != isa::Pipe::Cube && track->pipe != isa::Pipe::Vector;
      for (const Slice& slice : track->slices) {
        if (slice.kind != SliceKind::Work || slice.stage == TextId::Empty) continue;
        const Rank rank = {only_moves, slice.begin};
        Rank& least = ranks.try_emplace(slice.stage, rank).first->second;
        least = std::min(least, rank);
      }
    }
    if (ranks.empty()) return {};
    std::multimap<Rank, TextId> in_order;
    for (const auto& [stage, rank] : ranks) in_order.emplace(rank, stage);
    for (const auto& [rank, stage] : in_order) stages.push_back(timeline.text(stage));
  }
  return stages;
}

}  // namespace

Palette::Palette(std::span<const Panel> panels) {
  for (const std::string& stage : stages_of(panels)) {
    const bool is_new = stages_.try_emplace(stage, inks_.size()).second;
    if (is_new && inks_.size() < kStageColours.size()) inks_.push_back({stage, kStageColours[inks_.size()]});
  }
  if (stages_.empty()) {
    for (const auto& [meaning, colour] : kPipeInks) inks_.push_back({std::string(meaning), colour});
  } else {
    inks_.push_back({"other stages", "#9d755d"});
    inks_.push_back({"no stage", "#55606e"});
  }
  inks_.push_back({"waiting on the unit flag", "#d9d9d9"});
  inks_.push_back({"waiting for ever", "#8b0000"});
}

InkId Palette::work(const Timeline& timeline, const Track& track, const Slice& slice) const {
  if (stages_.empty()) return isa::index_of(track.pipe);
  const auto stage = stages_.find(timeline.text(slice.stage));
  return stage == stages_.end() ? unit_flag() - 1 : stage->second;
}

}  // namespace ascsim::traces::pictures
