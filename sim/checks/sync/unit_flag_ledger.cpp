#include "sim/checks/sync/unit_flag_ledger.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ascsim::sim {

std::string UnitFlagLedger::Step::describe() const {
  if (flag == isa::UnitFlag::Off) return fmt::format("{} without a unit flag", event.name);
  return fmt::format("{} with {}::{}", event.name, event.id.pipe == isa::Pipe::Cube ? "AccPhase" : "STPhase",
                     flag == isa::UnitFlag::Flip ? "Final" : "Partial");
}

void UnitFlagLedger::on_effect(const Operation& operation) {
  const models::Event& event = operation.event;
  const auto region = std::ranges::find(operation.footprint(), isa::Space::L0c, &isa::Region::space);
  if (region == operation.footprint().end() || region->empty()) return;
  std::vector<Step>& steps = steps_[{event.id.core, event.id.pipe}];
  const auto known = std::ranges::find_if(steps, [&](const Step& step) { return step.region.has_bytes_of(*region); });
  Step& step = known != steps.end() ? *known : steps.emplace_back();

  // The store that it waited for comes later in the program, so that store was meant to have this sum too.
  const bool was_overtaken = region->access == isa::Access::Update && operation.values_after &&
                             operation.values_after->sequence > event.id.sequence;
  const Step* store = was_overtaken ? last_at(event.id.core, isa::Pipe::Fix, region->base) : nullptr;
  const Step* early = was_overtaken ? last_at(event.id.core, isa::Pipe::Cube, region->base) : nullptr;
  if (findings_ != nullptr && store != nullptr && early != nullptr && early->flag == isa::UnitFlag::Flip) {
    findings_->add(
        {FindingKind::UnitFlag,
         fmt::format("{} on {} (block {}) hands over a sum that is not complete", early->describe(),
                     event.id.core.name(), event.block),
         "use AccPhase::Final on the last step of K only, and AccPhase::Partial on all before it",
         {findings_->site_of(early->event), findings_->site_of(store->event, store->describe() + " takes that sum"),
          findings_->site_of(event, fmt::format("{} adds to it only afterwards", event.name))},
         {{early->event.id, early->event.begin}}});
  }
  step = {event, *region, operation.part->unit_flag};
}

const UnitFlagLedger::Step* UnitFlagLedger::last_at(models::CoreId core, isa::Pipe pipe, int64_t address) const {
  const auto steps = steps_.find({core, pipe});
  if (steps == steps_.end()) return nullptr;
  const Step* last = nullptr;
  for (const Step& step : steps->second) {
    const bool is_later = last == nullptr || step.event.id.sequence > last->event.id.sequence;
    if (is_later && step.region.overlaps({.base = address, .burst = 1})) last = &step;
  }
  return last;
}

void UnitFlagLedger::on_launch_end(const std::vector<models::Unclaimed>& unclaimed) const {
  if (findings_ == nullptr) return;
  for (const auto& [core, bytes] : unclaimed) {
    const Step* product = last_at(core, isa::Pipe::Cube, bytes.first);
    if (product == nullptr) continue;
    Finding finding{
        FindingKind::UnitFlag,
        fmt::format("{} on {} (block {}) leaves the unit flag of L0C bytes {} to {} set, where the next product "
                    "would wait for ever",
                    product->describe(), core.name(), product->event.block, bytes.first, bytes.end),
        "store all that the product writes, in whole fractals, and each part for the last time with STPhase::Final",
        {findings_->site_of(product->event)},
        {{product->event.id, product->event.begin}}};
    const Step* store = last_at(core, isa::Pipe::Fix, bytes.first);
    if (store == nullptr) store = last_at(core, isa::Pipe::Fix, product->region.base);
    if (store != nullptr) {
      const auto [first, end] = store->region.extent();
      finding.sites.push_back(findings_->site_of(
          store->event,
          fmt::format("the last store is {}, of {} bytes from {} to {}; the product wrote {}", store->describe(),
                      store->region.bytes().count(), first, end, product->region.bytes().count())));
    }
    findings_->add(std::move(finding));
  }
}

}  // namespace ascsim::sim
