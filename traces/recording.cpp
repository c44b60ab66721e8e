#include "traces/recording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ascsim::traces {

using models::Event;
using models::EventKind;

Recording::Recording(TraceChoice choice, FindTensor find_tensor)
    : choice_(std::move(choice)), find_tensor_(std::move(find_tensor)), bandwidth_(choice_.begin) {}

bool Recording::keeps(int ai_core) const {
  return choice_.ai_cores ? choice_.ai_cores->contains(ai_core) : !dropped_cores_.contains(ai_core);
}

bool Recording::draws(models::CoreId core, Cycles time) const {
  return keeps(core.ai_core) && time >= choice_.begin && time < cut_at_.value_or(choice_.end);
}

TileSet Recording::tile_set(uint32_t number) const {
  return received_.tile_sets.empty() ? tile_sets_.describe(number) : received_.tile_sets[number - 1];
}

void Recording::on_event(const Event& event) {
  ai_cores_that_ran_ = std::max(ai_cores_that_ran_, event.id.core.ai_core + 1);
  if (event.kind == EventKind::Block) return;
  if (!event.finished && !draws(event.id.core, std::max(event.begin, choice_.begin)) && !unseen_hang_)
    unseen_hang_ = {event.id.core.ai_core, event.begin};
  if (event.end < choice_.begin || event.begin >= choice_.end) {
    has_events_outside_window_ = true;
    return;
  }
  if (cut_at_) return;
  bandwidth_.add(event);
  if (!keeps(event.id.core.ai_core)) return;
  if (event.id.pipe == isa::Pipe::Scalar) {
    Issuing& issuing = issuing_[event.id.core];
    if (event.kind == EventKind::Issue || event.kind == EventKind::QueueFull) return extend(issuing, event);
    flush(issuing);
  }
  keep(event);
  if (size_ > choice_.slices) make_room(event.end);
}

void Recording::on_launch_end(std::span<const models::PathStep> critical_path) {
  for (auto& [core, issuing] : issuing_) flush(issuing);
  for (const models::PathStep& step : critical_path) {
    const bool is_on_a_pipe = step.activity.kind < models::Activity::Kind::Dispatch;
    if (is_on_a_pipe) critical_by_ai_core_[step.activity.core.ai_core] += step.end - step.begin;
    const Cycles first_shown = std::clamp(choice_.begin, step.begin, step.end - Cycles(1));
    if (step.is_placed && is_on_a_pipe && draws(step.activity.core, first_shown)) critical_path_.push_back(step);
  }
  ++launch_;
  copies_.clear();
}

// Against a full queue the scalar unit alternates between calls and waits. From the first wait to the last, that
// becomes a single slice.
void Recording::extend(Issuing& issuing, const Event& event) {
  if (event.kind == EventKind::Issue) {
    if (issuing.run) flush(issuing);
    issuing.run = event;
  } else if (issuing.held) {
    issuing.held->end = event.end;
    issuing.held->finished = event.finished;
    issuing.held->stalled += event.stalled;
    issuing.held->calls += event.calls;
    issuing.held->waker = event.waker;
    if (issuing.run) issuing.held->calls += issuing.run->calls;
    issuing.run.reset();
  } else {
    flush(issuing);
    issuing.held = event;
  }
}

void Recording::flush(Issuing& issuing) {
  if (issuing.held) keep(*issuing.held);
  if (issuing.run) keep(*issuing.run);
  issuing = {};
}

void Recording::keep(const Event& event) {
  if (!keeps(event.id.core.ai_core)) return;
  Recorded& kept = events_[event.id.core.ai_core].emplace_back(event, launch_);
  ++size_;
  kept.event.site.file = kept.event.sync.site.file = own_copy(event.site.file);
  kept.event.stage = own_copy(event.stage);
  kept.event.part = nullptr;
  kept.event.footprint = {};
  if (event.part == nullptr) return;

  kept.tiles = tile_sets_.number_of(event);
  const auto global = std::ranges::find(event.footprint, isa::Space::Gm, &isa::Region::space);
  if (global == event.footprint.end() || !find_tensor_) return;
  const TensorPlace place = find_tensor_(global->base);
  const auto known = texts_.find(place.name);
  kept.tensor = (known != texts_.end() ? known : texts_.emplace(place.name).first)->c_str();
  kept.tensor_offset = place.offset;
}

void Recording::make_room(Cycles time) {
  if (choice_.ai_cores || events_.size() == 1) {
    cut_at_ = time;
    return;
  }
  // The last core stays, since it starts last, and so has the critical path if the work is even.
  // Most go at once, or many would be recorded only to be dropped.
  const size_t staying = events_.size() == 2 ? 1 : std::max<size_t>(events_.size() / 4, 2);
  while (events_.size() > staying) {
    const auto dropped = std::prev(events_.end(), 2);
    dropped_cores_.insert(dropped->first);
    size_ -= dropped->second.size();
    events_.erase(dropped);
  }
}

const char* Recording::own_copy(const char* literal) {
  if (literal == nullptr) return nullptr;
  const auto [entry, is_new] = copies_.try_emplace(literal);
  if (is_new) entry->second = texts_.emplace(literal).first->c_str();
  return entry->second;
}

std::string Recording::note(double clock_mhz) const {
  std::vector<std::string> parts;
  if (ai_cores_that_ran_ > 0 && events_.empty()) {
    return "is empty, as nothing ran on the cores and in the time that --trace-cores and --trace-window name";
  }
  if (std::ssize(events_) < ai_cores_that_ran_) {
    parts.push_back(
        fmt::format("has {} of {} AI cores{}", events_.size(), ai_cores_that_ran_,
                    !dropped_cores_.empty() ? ", so that viewers can open it (--trace-cores chooses)" : ""));
  }
  if (choice_.begin > Cycles(0)) parts.push_back(fmt::format("starts at {:.2f} us", choice_.begin.real() / clock_mhz));
  if (cut_at_) {
    parts.push_back(fmt::format("ends at {:.2f} us, with {} slices (--trace-window chooses)",
                                cut_at_->real() / clock_mhz, choice_.slices));
  } else if (has_events_outside_window_ && choice_.end != TraceChoice().end) {
    parts.push_back(fmt::format("ends at {:.2f} us", choice_.end.real() / clock_mhz));
  }
  const auto critical =
      std::ranges::max_element(critical_by_ai_core_, {}, [](const auto& core) { return core.second; });
  if (unseen_hang_) {
    parts.push_back(fmt::format("lacks a wait that never ends (--trace-cores {} --trace-window {:.0f}: has it)",
                                unseen_hang_->first, std::floor(unseen_hang_->second.real() / clock_mhz)));
  } else if (critical != critical_by_ai_core_.end() && !keeps(critical->first)) {
    parts.push_back(fmt::format("lacks most of the critical path (--trace-cores {} has it)", critical->first));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace ascsim::traces
