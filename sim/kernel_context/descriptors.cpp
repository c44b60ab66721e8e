#include "sim/kernel_context/descriptors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "models/chips/pacing_figure.hpp"
#include "models/chips/waste.hpp"
#include "sim/monitor.hpp"

namespace ascsim::sim {
namespace {

uint64_t word_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
uint64_t word_of(int high, int low) { return uint64_t{static_cast<uint32_t>(high)} << 32 | static_cast<uint32_t>(low); }

// All but the site, which the origin stands for. The mode has a few bits only where the sync exists.
std::array<uint64_t, 2> words_of(const isa::Sync& sync, int extra) {
  return {word_of(sync.pipe, sync.peer), word_of(sync.id, sync.mode * 64 + static_cast<int>(sync.kind) * 2 + extra)};
}

// About the room that it takes, counted in machine instructions.
int64_t weight_of(const DecodedCall& call) {
  int64_t weight = 8;
  for (const Descriptor& step : call.steps) weight += step.slots;
  return weight;
}

template <typename Table, typename Make>
const auto& find_or_make(Table& table, const typename Table::key_type& key, Make make) {
  if (const auto found = table.find(key); found != table.end()) return *found->second;
  return *table.emplace(key, make()).first->second;
}

}  // namespace

const CallOrigin& Descriptors::origin_like(const CallOrigin& origin) {
  const LongKey key = {word_of(origin.site.file), word_of(origin.site.line, marks_of(origin.site)),
                       word_of(origin.stage), static_cast<uint64_t>(origin.place)};
  return find_or_make(origins_, key, [&] { return std::make_unique<CallOrigin>(origin); });
}

const models::Label& Descriptors::label_of(const CallOrigin& origin, std::string_view name, std::string_view figure,
                                           models::Waste waste) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): only the addresses are used
  const LongKey key = {word_of(&origin), word_of(name.data()), word_of(figure.data()), std::bit_cast<uint64_t>(waste)};
  return find_or_make(labels_, key, [&] {
    return std::make_unique<models::Label>(
        models::Label{models::EventKind::Work, name, {}, origin.site, origin.stage, origin.place, figure, waste});
  });
}

const models::Label& Descriptors::label_of(const CallOrigin& origin, const isa::Sync& sync) {
  const auto [pipes, rest] = words_of(sync, sync.site.is_direct ? 1 : 0);
  return find_or_make(labels_, {word_of(&origin), 0, pipes, rest}, [&] {
    return std::make_unique<models::Label>(models::Label{
        models::EventKind::Sync, {}, sync, origin.site, origin.stage, origin.place, models::pacing_figure(sync)});
  });
}

const Descriptor& Descriptors::of(const isa::Sync& sync, const CallOrigin& origin, isa::CoreKind core) {
  const auto [pipes, rest] = words_of(sync, static_cast<int>(core));
  return find_or_make(syncs_, {word_of(&origin), pipes, rest},
                      [&] { return std::make_unique<Descriptor>(describe(sync, origin, core)); });
}

const DecodedCall& Descriptors::of(const isa::SharedForm& form, const CallOrigin& origin, isa::CoreKind core) {
  return find_or_make(calls_, {word_of(form.get()), word_of(&origin), isa::index_of(core)}, [&] {
    std::unique_ptr<DecodedCall> call = decode(form->steps, form->name, origin, core);
    call->form = form;
    return call;
  });
}

const DecodedCall& Descriptors::of_steered(std::span<const isa::Step> steps, std::string_view name,
                                           const CallOrigin& origin, isa::CoreKind core) {
  return *steered_.emplace_back(decode(steps, name, origin, core));
}

std::unique_ptr<DecodedCall> Descriptors::decode(std::span<const isa::Step> steps, std::string_view name,
                                                 const CallOrigin& origin, isa::CoreKind core) {
  auto call = std::make_unique<DecodedCall>();
  call->steps.reserve(steps.size());
  for (const isa::Step& step : steps) {
    if (const auto* part = std::get_if<isa::SharedPart>(&step.what)) {
      const models::Label& label =
          label_of(origin, name, models::pacing_figure((*part)->work, chip_), models::waste_of(**part, chip_));
      call->steps.push_back(describe(*part, label, core));
    } else {
      isa::Sync sync = std::get<isa::Sync>(step.what);
      sync.site = origin.site.by(origin.site.via);
      call->steps.push_back(describe(sync, origin, core));
    }
    call->steps.back().register_writes = step.register_writes;
  }
  weight_ += weight_of(*call);
  return call;
}

Descriptor Descriptors::describe(const isa::Sync& sync, const CallOrigin& origin, isa::CoreKind core) {
  Descriptor described{{.label = &label_of(origin, sync)}};
  if (std::optional<models::SyncProblem> problem = models::check_sync(sync, core, chip_.architecture)) {
    described.misuse = std::make_unique<models::SyncProblem>(std::move(*problem));
    described.is_plain = false;
    return described;
  }
  described.pipe = isa::pipe_from_cce(sync.pipe).value_or(isa::Pipe::Scalar);
  const isa::Pipe peer = isa::pipe_from_cce(sync.peer).value_or(isa::Pipe::Scalar);
  if (sync.kind == isa::SyncKind::SetFlag) described.flag = models::flag_number(described.pipe, peer, sync.id);
  if (sync.kind == isa::SyncKind::WaitFlag) described.flag = models::flag_number(peer, described.pipe, sync.id);
  return described;
}

Descriptor Descriptors::describe(const isa::SharedPart& part, const models::Label& label, isa::CoreKind core) const {
  Descriptor described{{.label = &label, .part = part, .pipe = part->pipe, .slots = part->slots}};
  const auto is_elsewhere = [&](const isa::Region& region) {
    return region.owner == isa::Owner::Issuer && !has_buffer(core, region.space);
  };
  const auto is_foreign = [](const isa::Region& region) { return region.owner != isa::Owner::Issuer; };
  const auto* move = std::get_if<isa::MoveWork>(&part->work);
  std::string refusal;
  if (!has_pipe(core, part->pipe) || std::ranges::any_of(part->footprint, is_elsewhere)) {
    refusal = fmt::format(
        "cannot run on a {} core with these tiles; choose the core with --cce-aicore-arch, or in a mixed kernel keep "
        "it under #ifdef {}",
        name_of(core), core == isa::CoreKind::Cube ? "__DAV_VEC__" : "__DAV_CUBE__");
  } else if (move != nullptr && chip_.paths[isa::index_of(move->path)].bytes_per_cycle == 0) {
    refusal = fmt::format("needs a data path that {} lacks", chip_.name);
  } else if (!launch_.is_mixed() && std::ranges::any_of(part->footprint, is_foreign)) {
    refusal = "reaches a core that this launch does not use; build the kernel for both kinds of core";
  }
  if (!refusal.empty()) described.refusal = std::make_unique<std::string>(std::move(refusal));
  described.breaks_bounds = std::ranges::any_of(part->footprint, [&](const isa::Region& region) {
    return region.space != isa::Space::Gm && !launch_.monitor->is_sound(part->pipe, region);
  });
  described.is_plain = !described.refusal && !described.breaks_bounds;
  return described;
}

void Descriptors::drop_calls_but(const std::unordered_set<const models::Instruction*>& in_use) {
  weight_ = 0;
  const auto can_go = [&](const std::unique_ptr<DecodedCall>& call) {
    const bool is_used =
        std::ranges::any_of(call->steps, [&](const Descriptor& step) { return in_use.contains(&step); });
    weight_ += is_used ? weight_of(*call) : 0;
    return !is_used;
  };
  std::erase_if(steered_, can_go);
  Table<Key, DecodedCall> kept;
  for (auto call = calls_.begin(); call != calls_.end(); ++call) {
    if (!can_go(call->second)) kept.emplace(call->first, std::move(call.value()));
  }
  calls_ = std::move(kept);
  most_weight_ = weight_ + std::max(kLeastRoom, weight_);
}

}  // namespace ascsim::sim
