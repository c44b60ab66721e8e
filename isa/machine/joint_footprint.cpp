#include "isa/machine/joint_footprint.hpp"

#include <map>
#include <optional>

#include "isa/machine/call_tiles.hpp"
#include "isa/machine/pieces.hpp"

namespace ascsim::isa {
namespace {

// How a piece of UB is read, or written.
struct Use {
  Access access;
  Role role;
  bool follows_barrier;
  bool precedes_barrier;

  // Results come first.
  auto key() const { return std::tuple(access == Access::Read, role, follows_barrier, precedes_barrier); }
  bool operator<(const Use& other) const { return key() < other.key(); }
};

struct Piece {
  std::optional<Use> read;
  std::optional<Use> write;
};

// Calls `visit` with each region, which has been told where the barriers are.
template <typename Visit>
void for_each_region(std::span<const MachineInstruction> instructions, Visit visit) {
  while (instructions.back().is_barrier()) instructions = instructions.first(instructions.size() - 1);
  const int64_t barriers = std::ranges::count_if(instructions, &MachineInstruction::is_barrier);
  int64_t passed = 0;
  for (const MachineInstruction& instruction : instructions) {
    passed += instruction.is_barrier() ? 1 : 0;
    for (const bool reads : {true, false}) {
      for (Region region : instruction.plan.footprint) {
        if ((region.access == Access::Read) != reads) continue;
        region.follows_barrier = passed > 0;
        region.precedes_barrier = passed < barriers;
        visit(region);
      }
    }
  }
}

// A misaligned region stays as it is, so that it is reported.
bool is_joined(const Region& region) { return Pieces::can_follow(region) && region.base % region.alignment == 0; }

void keep_as_it_is(Footprint& footprint, const Region& region) {
  if (!region.empty()) {
    if (std::ranges::find(footprint, region) == footprint.end()) footprint.push_back(region);
    return;
  }
  // Of an operand with no bytes, only the address is checked.
  const auto other = std::ranges::find_if(footprint, [](const Region& kept) { return kept.empty(); });
  if (other == footprint.end()) return footprint.push_back(region);
  if (region.base > other->base) *other = region;
}

void note(std::optional<Use>& use, Access access, Role role, const Region& region) {
  if (!use) use = {access, role, region.follows_barrier, false};
  use->precedes_barrier = region.precedes_barrier;
  if (role == Role::Operand && use->role != Role::OwnResult) use->role = role;
}

void touch(Piece& piece, const Region& region, bool is_past_tile, bool is_scratch) {
  if (region.access != Access::Write) {
    const Role role = piece.write ? Role::OwnResult : is_past_tile ? Role::PastTile : region.role;
    note(piece.read, Access::Read, role, region);
  }
  if (region.access != Access::Read)
    note(piece.write, Access::Write, is_past_tile && is_scratch ? Role::HiddenScratch : region.role, region);
}

// Most calls are one instruction that stays within its tiles.
bool is_plain(std::span<const MachineInstruction> instructions, std::span<const TileOperand> tiles) {
  return instructions.size() == 1 && std::ranges::all_of(instructions[0].plan.footprint, [&](const Region& region) {
           return region.empty() || region.extent().end <= end_of_tile(tiles, region.tile);
         });
}

}  // namespace

Footprint joint_footprint(std::span<const MachineInstruction> instructions, std::span<const TileOperand> tiles) {
  if (is_plain(instructions, tiles)) return instructions[0].plan.footprint;

  Pieces pieces;
  Footprint others;
  for_each_region(instructions, [&](const Region& region) {
    if (!is_joined(region)) return keep_as_it_is(others, region);
    pieces.cut_by(region);
    if (const int64_t end = end_of_tile(tiles, region.tile); end < region.extent().end) pieces.cut_at(end);
  });
  std::vector<Piece> touched(pieces.count());
  for_each_region(instructions, [&](const Region& region) {
    if (!is_joined(region)) return;
    const int64_t end = end_of_tile(tiles, region.tile);
    pieces.for_each_in(region, [&](size_t piece) {
      touch(touched[piece], region, pieces.bytes_of(piece).first >= end, is_scratch(tiles, region.tile));
    });
  });

  std::map<Use, std::vector<Pattern>> runs;
  const auto add_run = [&](const Use& use, Region::Extent bytes) {
    std::vector<Pattern>& known = runs[use];
    // Two tiles that touch stay two regions, as automatic placement and the findings go by tiles.
    const bool starts_tile =
        std::ranges::count(tiles, bytes.first, [](const auto& tile) { return int64_t{tile.address}; }) != 0;
    if (Region* last = known.empty() ? nullptr : known.back().footprint.data();
        last != nullptr && last->base + last->burst == bytes.first && !starts_tile) {
      last->burst += bytes.end - bytes.first;
      return;
    }
    known.push_back({{{.space = Space::Ub,
                       .access = use.access,
                       .base = bytes.first,
                       .burst = bytes.end - bytes.first,
                       .role = use.role,
                       .tile = tile_holding(tiles, bytes.first),
                       .follows_barrier = use.follows_barrier,
                       .precedes_barrier = use.precedes_barrier}}});
  };
  for (size_t piece = 0; piece < touched.size(); ++piece) {
    const auto& [read, write] = touched[piece];
    if (write) add_run(*write, pieces.bytes_of(piece));
    // The write stands for a read of its bytes, unless a barrier ends only the write.
    const bool is_covered =
        read && write && read->role == Role::OwnResult && read->precedes_barrier == write->precedes_barrier;
    if (read && !is_covered) add_run(*read, pieces.bytes_of(piece));
  }

  Footprint joint;
  for (auto& [use, patterns] : runs) {
    fold(patterns);
    for (const Pattern& pattern : patterns) joint.push_back(pattern.footprint.front());
  }
  joint.insert(joint.end(), others.begin(), others.end());
  return joint;
}

}  // namespace ascsim::isa
