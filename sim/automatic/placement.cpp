#include "sim/automatic/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "ascsim/machine/product.hpp"
#include "isa/errors.hpp"
#include "isa/machine/problem.hpp"

namespace ascsim::sim {
namespace {

using isa::Region;
using isa::Space;

// A stand-in is the tile's slot, and below that an offset.
constexpr int kOffsetBits = 20;
constexpr size_t kSlots = (kFirstStandIn >> kOffsetBits) - 1;

size_t slot_in(int64_t stand_in) { return static_cast<size_t>(stand_in - kFirstStandIn) >> kOffsetBits; }
int64_t offset_in(int64_t stand_in) { return stand_in % (1 << kOffsetBits); }
bool has_stand_in(const isa::TileOperand& tile) { return tile.rows != 0 && tile.address >= kFirstStandIn; }

bool is_for_scales(Space space) { return space == Space::LeftScales || space == Space::RightScales; }

int64_t alignment_in(Space space) {
  constexpr std::array<int64_t, isa::kSpaceCount> kAlignments = {1, 32, 512, 512, 512, 1024, 64, 128, 32, 32, 1};
  return kAlignments[isa::index_of(space)];
}

std::string position(isa::Site site) { return fmt::format("{}:{}", site.file, site.line); }

void give_address(isa::Invocation& call, size_t use, uint32_t stand_in, int64_t address) {
  if (use < call.tiles().size()) {
    call.tiles()[use].address += static_cast<uint32_t>(address) - stand_in;
    return;
  }
  const std::span<uint64_t> words = call.words();
  for (size_t i = call.tiles().size_bytes() / sizeof(uint64_t); i < words.size(); ++i) {
    // The bits of most negative numbers look like some stand-in.
    if (call.definition().layout.scalar == i * sizeof(uint64_t)) continue;
    if (words[i] >> kOffsetBits == stand_in >> kOffsetBits) words[i] += static_cast<uint64_t>(address) - stand_in;
  }
}

Region hull_of(const Region& a, const Region& b) {
  const int64_t first = std::min(a.extent().first, b.extent().first);
  return {.base = first, .burst = std::max(a.extent().end, b.extent().end) - first};
}

bool covers(const Region& later, const Region& earlier) {
  const auto [first, end] = later.extent();
  const bool is_solid = later.bytes().count() >= end - first;
  return later.has_bytes_of(earlier) || (is_solid && first <= earlier.extent().first && earlier.extent().end <= end);
}

}  // namespace

Placement::Buffer& Placement::buffer(Space space) {
  std::optional<Buffer>& buffer = buffers_[isa::index_of(space)];
  if (!buffer) {
    // On A2/A3 some instructions overwrite the 8 KiB from here without being given them.
    constexpr int64_t kHiddenScratch = 184 << 10;
    const isa::Bytes capacity = chip_.capacity[isa::index_of(space)];
    const int64_t usual_ub = chip_.architecture == isa::Architecture::A2A3 ? std::min(kHiddenScratch, capacity.count())
                                                                           : chip_.ub_of_kernel({}).count();
    buffer = Buffer{{capacity, space == Space::Ub ? usual_ub : capacity.count(), alignment_in(space)}};
  }
  return *buffer;
}

uint32_t Placement::new_tile(Space space, isa::Bytes size, const CallOrigin& declared) {
  if (size.count() > 1 << kOffsetBits) {
    throw RequestError(fmt::format("{}: this tile of {} bytes does not fit in {}", position(declared.site),
                                   size.count(), name_of(space)));
  }
  // Slots are reused as late as can be, so that a view that outlives its tile is noticed.
  if (slots_.size() < kSlots) {
    spare_slots_.push_front(slots_.size());
    slots_.emplace_back();
  }
  if (spare_slots_.empty()) {
    throw RequestError(
        fmt::format("{}: more than {} tiles without an address exist at once", position(declared.site), kSlots));
  }
  std::deque<Variable>& variables = variables_[{declared.place, space, size}];
  const auto unheld = std::ranges::find(variables, false, &Variable::is_held);
  Variable& variable = unheld == variables.end() ? variables.emplace_back() : *unheld;
  variable.is_held = true;

  const size_t slot = spare_slots_.front();
  spare_slots_.pop_front();
  const auto stand_in = kFirstStandIn + static_cast<uint32_t>(slot << kOffsetBits);
  slots_[slot] = std::make_shared<Tile>(Tile{stand_in, space, std::max(size, isa::Bytes(1)), declared.site, &variable});
  return stand_in;
}

Placement::TilePointer& Placement::slot_of(uint32_t stand_in, isa::Site user) {
  if (stand_in >= kFirstStandIn && slot_in(stand_in) < slots_.size() && slots_[slot_in(stand_in)])
    return slots_[slot_in(stand_in)];
  throw RequestError(position(user) +
                     ": a tile points into one that no longer exists; keep that one until its views are done with");
}

void Placement::retain(uint32_t stand_in) { ++slot_of(stand_in, {})->holders; }

void Placement::release(uint32_t stand_in) {
  TilePointer& tile = slot_of(stand_in, {});
  if (--tile->holders > 0) return;
  tile->variable->is_held = false;
  if (tile->queued_uses == 0) unplace(*tile);
  tile.reset();
  spare_slots_.push_back(slot_in(stand_in));
}

void Placement::reserve(Space space, Region::Extent bytes, isa::Site declared) {
  Buffer& in = buffer(space);
  if (!in.reserved.try_emplace({bytes.first, bytes.end}, declared).second) return;
  for (const TilePointer& tile : in.placed) {
    if (tile->bytes().end <= bytes.first || bytes.end <= tile->bytes().first) continue;
    throw RequestError(
        fmt::format("{}: this uses {} from {:#x} to {:#x}, where the tile of {} has been placed; use those bytes "
                    "earlier, or smaller tiles",
                    position(declared), name_of(space), bytes.first, bytes.end, position(tile->declared)));
  }
  in.map.take(bytes);
}

void Placement::add(const Call& call) {
  Queued& queued = queue_.emplace_back(Queued{call});
  const auto* invocation = std::get_if<isa::Invocation>(&call.what);
  if (invocation == nullptr) return;
  const isa::SharedForm form = forms_.next(*invocation);
  if (slots_.empty()) return;
  for (const isa::TileOperand& tile : invocation->tiles()) {
    TileUse& use = queued.uses.emplace_back();
    if (has_stand_in(tile)) note_use(use, tile.address, call.origin.site);
  }
  for (const isa::Plan* plan : form->plans()) {
    for (const Region& region : plan->footprint) note_access(queued, region, plan->discards_values);
  }
}

void Placement::note_use(TileUse& use, uint32_t stand_in, isa::Site user) {
  Tile& tile = *(use.tile = slot_of(stand_in, user));
  ++tile.queued_uses;
  if (!std::exchange(tile.variable->is_used, true)) buffer(tile.space).declared += tile.size;
}

void Placement::note_access(Queued& queued, Region region, bool discards_values) {
  const isa::Site site = queued.call.origin.site;
  const bool is_in_buffer = region.space != Space::Gm && region.space != Space::Results && !is_for_scales(region.space);
  if (!is_in_buffer || region.owner != isa::Owner::Issuer || region.empty()) return;
  if (region.role == isa::Role::PastTile || (region.role == isa::Role::Indexed && region.tile == 0 && region.base == 0))
    return;
  if (region.base < kFirstStandIn) return reserve(region.space, region.extent(), site);

  const auto is_its_tile = [&](const TileUse& use) {
    return use.tile && slot_in(use.tile->stand_in) == slot_in(region.base);
  };
  const auto known = std::ranges::find_if(queued.uses, is_its_tile);
  TileUse& use = known == queued.uses.end() ? queued.uses.emplace_back() : *known;
  if (!use.tile) note_use(use, static_cast<uint32_t>(region.base), site);
  region.base = offset_in(region.base);
  if (region.role == isa::Role::OwnResult) return;
  // Some calls use the bytes behind their tmp tile, however large that is.
  if (region.role == isa::Role::HiddenScratch && !use.tile->address)
    use.tile->size = std::max(use.tile->size, isa::Bytes(region.extent().end));
  use.reads = use.reads || (region.access != isa::Access::Write && !discards_values);
  use.keeps_rest =
      use.keeps_rest || region.access != isa::Access::Write || region.role == isa::Role::Indexed || use.writes;
  if (region.access != isa::Access::Read) use.writes = use.writes ? hull_of(*use.writes, region) : region;
}

std::optional<Call> Placement::next(MoreCalls more) {
  has_ended_ = more == MoreCalls::Never;
  const bool can_wait = more == MoreCalls::MayCome && !slots_.empty();
  if (queue_.empty() || (can_wait && queue_.size() < lookahead_)) return std::nullopt;

  Queued& front = queue_.front();
  for (const TileUse& use : front.uses) {
    if (!use.tile || use.tile->address || place(use.tile)) continue;
    if (!can_wait || lookahead_ >= kLongestLookahead) throw RequestError(explain_overflow(*use.tile, more));
    lookahead_ *= 2;  // later calls may show that a tile is done with
    return std::nullopt;
  }
  for (const TileUse& use : front.uses) require_no_overrun(use, front.call.origin.site);
  for (size_t i = 0; i < front.uses.size(); ++i) {
    const TileUse& use = front.uses[i];
    if (!use.tile) continue;
    Tile& tile = *use.tile;
    if (use.reads && !tile.written && tile.has_used_room) {
      const isa::Site site = front.call.origin.site;
      log_.unwritten_reads.try_emplace({site.file, site.line}, SourceLine{tile.declared.file, tile.declared.line});
    }
    auto& invocation = std::get<isa::Invocation>(front.call.what);
    give_address(invocation, i, tile.stand_in, *tile.address);
    if (use.reads) tile.has_unread_scales = false;
    // A scale tile that has its operand's stand-in lies where a product looks for that one's scales.
    if (i < invocation.tiles().size() && is_for_scales(invocation.tiles()[i].space) && !is_for_scales(tile.space)) {
      invocation.tiles()[i].address /= isa::kOperandBytesPerScaleByte;
      tile.has_unread_scales = i == 0;
    }
    if (use.writes)
      tile.written =
          !tile.written || covers(*use.writes, *tile.written) ? *use.writes : hull_of(*tile.written, *use.writes);
    if (--tile.queued_uses == 0 && (tile.holders == 0 || has_ended_)) unplace(tile);
  }
  std::optional<Call> call = front.call;
  queue_.pop_front();
  return call;
}

// The race check would take it for an ordered write of the neighbour.
void Placement::require_no_overrun(const TileUse& use, isa::Site site) {
  if (!use.writes || use.writes->extent().end <= use.tile->size.count()) return;
  const Tile& tile = *use.tile;
  const int64_t end = tile.bytes().first + use.writes->extent().end;
  for (const TilePointer& other : buffer(tile.space).placed) {
    if (other->bytes().first < tile.bytes().end || other->bytes().first >= end || !other->written) continue;
    throw RequestError(
        fmt::format("{}: this writes {} bytes past the end of the tile of {}, into that of {}; make the first larger",
                    position(site), end - tile.bytes().end, position(tile.declared), position(other->declared)));
  }
}

bool Placement::place(const TilePointer& tile) {
  Buffer& in = buffer(tile->space);
  const auto find_room = [&] {
    const std::optional<int64_t> former = tile->variable->address;
    if (former && in.map.is_free({*former, *former + tile->size.count()})) return former;
    return in.map.find_room(tile->size, in.declared > chip_.capacity[isa::index_of(tile->space)]);
  };
  tile->address = find_room();
  if (!tile->address) {
    for (const TilePointer& other : std::vector(in.placed)) {
      if (holds_no_value(*other)) unplace(*other);
    }
    tile->address = find_room();
  }
  if (!tile->address) return false;

  tile->has_used_room = in.map.was_used(tile->bytes());
  in.map.take(tile->bytes());
  in.placed.push_back(tile);
  if (std::exchange(tile->variable->address, tile->address) != tile->address)
    log_.addresses[{tile->space, {tile->declared.file, tile->declared.line}, tile->size}].insert(*tile->address);
  return true;
}

// Whether all that the tile holds is overwritten before it is read.
bool Placement::holds_no_value(const Tile& tile) const {
  if (tile.has_unread_scales) return false;
  for (const Queued& queued : queue_) {
    for (const TileUse& use : queued.uses) {
      if (use.tile.get() != &tile) continue;
      if (use.keeps_rest || &queued == &queue_.front()) return false;
      if (use.writes && (!tile.written || covers(*use.writes, *tile.written))) return true;
    }
  }
  return tile.holders == 0 || has_ended_;
}

void Placement::unplace(Tile& tile) {
  if (!tile.address) return;
  Buffer& in = buffer(tile.space);
  in.map.give_up(tile.bytes());
  tile.address.reset();
  tile.written.reset();
  std::erase_if(in.placed, [&](const TilePointer& other) { return other.get() == &tile; });
}

std::string Placement::explain_overflow(const Tile& tile, MoreCalls more) {
  const Buffer& in = buffer(tile.space);
  std::map<std::pair<int64_t, int64_t>, std::string> rows;
  for (const auto& [bytes, site] : in.reserved) rows[bytes] = "fixed, by " + position(site);
  for (const TilePointer& other : in.placed)
    rows[{other->bytes().first, other->bytes().end}] = "the tile of " + position(other->declared);

  const int64_t capacity = chip_.capacity[isa::index_of(tile.space)].count();
  std::string text = fmt::format("{}: this tile of {} bytes does not fit in the {} of {}, when {} first needs it:\n",
                                 position(tile.declared), tile.size.count(), capacity, name_of(tile.space),
                                 position(queue_.front().call.origin.site));
  int64_t reached = 0, taken = 0;
  const auto add_row = [&](int64_t first, int64_t end, std::string_view what) {
    if (end > first) text += fmt::format("  {:#07x} to {:#07x} {:7} bytes  {}\n", first, end, end - first, what);
    reached = std::max(reached, end);
  };
  for (const auto& [bytes, what] : rows) {
    add_row(reached, bytes.first, "free");
    taken += std::max<int64_t>(bytes.second - std::max(reached, bytes.first), 0);
    add_row(bytes.first, bytes.second, what);
  }
  add_row(reached, capacity, "free");
  if (capacity - taken >= tile.size.count())
    return text + "enough is free, but not in one piece: use the large tile first, or give the tiles addresses";
  if (more == MoreCalls::AfterThese)
    return text +
           "scalar code reads a value before ascsim sees the last use of these: declare each where it is needed, in a "
           "scope of its own";
  return text + "use smaller tiles, or finish with one before the next is written";
}

}  // namespace ascsim::sim
