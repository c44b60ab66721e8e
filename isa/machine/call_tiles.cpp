#include "isa/machine/call_tiles.hpp"

#include <fmt/format.h>

#include <optional>

#include "isa/machine/names.hpp"
#include "isa/machine/pieces.hpp"

namespace ascsim::isa {
namespace {

using Tiles = std::span<const TileOperand>;

const TileOperand* find_tile(Tiles tiles, uint8_t number) {
  return number == 0 || number > tiles.size() ? nullptr : &tiles[number - 1];
}

int64_t bytes_of(const TileOperand& tile) {
  return int64_t{tile.rows + (tile.spare_row ? 1 : 0)} * tile.cols * size_of(tile.type);
}

void check_overruns(Tiles tiles, std::span<const Region> accesses, std::vector<Problem>& problems) {
  for (const TileOperand& tile : tiles) {
    int64_t needed = 0;
    for (const Region& region : accesses) {
      if (region.tile == tile.number && region.access != Access::Read && region.role != Role::Indexed)
        needed = std::max(needed, region.extent().end - tile.address);
    }
    if (needed <= bytes_of(tile)) continue;
    const std::string place =
        fmt::format("{} x {} at {} {:#x}", tile.rows, tile.cols, name_of(tile.space), tile.address);
    problems.push_back(
        {Problem::Kind::Risky,
         fmt::format("{} {} bytes {} of {}, which has {}; a board overwrites what lies behind it, and so does this run",
                     tile.is_scratch ? "needs" : "writes", needed,
                     tile.is_scratch ? "of scratch in its tmp tile" : "into its tile", place, bytes_of(tile)),
         tile.is_scratch ? fmt::format("give the tmp tile at least {} bytes", needed)
                         : fmt::format("give the tile {} bytes, or shrink the shape that is written", needed)});
  }
}

int64_t start_of_hidden_scratch(std::span<const Region> accesses) {
  int64_t start = INT64_MAX;
  for (const Region& region : accesses) start = region.tile == kHiddenTile ? std::min(start, region.base) : start;
  return start;
}

bool is_at_top(int64_t address) { return address >= kUbBytesOnA2A3 - (8 << 10); }

std::string describe_tile(Tiles tiles, std::span<const Region> accesses, uint8_t number) {
  const TileOperand* tile = find_tile(tiles, number);
  if (tile == nullptr) {
    const int64_t start = start_of_hidden_scratch(accesses);
    return is_at_top(start) ? "its hidden scratch at the top of UB"
                            : fmt::format("its hidden scratch from {:#x} on", start);
  }
  const bool is_written = std::ranges::any_of(
      accesses, [&](const Region& region) { return region.tile == number && region.access != Access::Read; });
  return fmt::format("its {} at {:#x}",
                     tile->is_scratch ? "tmp tile"
                     : is_written     ? "result"
                                      : "source",
                     tile->address);
}

bool is_followed(const Region& region) { return region.tile != 0 && Pieces::can_follow(region); }

// Most calls have no write that comes near another operand.
bool may_collide(std::span<const Region> accesses) {
  struct Reach {
    uint8_t tile;
    bool writes;
    Region::Extent bytes;
  };
  std::vector<Reach> reaches;
  for (const Region& region : accesses) {
    if (!is_followed(region)) continue;
    const Reach next{region.tile, region.access != Access::Read, region.extent()};
    const auto known = std::ranges::find_if(
        reaches, [&](const Reach& other) { return other.tile == next.tile && other.writes == next.writes; });
    Reach& reach = known == reaches.end() ? reaches.emplace_back(next) : *known;
    reach.bytes = {std::min(reach.bytes.first, next.bytes.first), std::max(reach.bytes.end, next.bytes.end)};
  }
  return std::ranges::any_of(reaches, [&](const Reach& a) {
    return a.writes && std::ranges::any_of(reaches, [&](const Reach& b) {
             return a.tile != b.tile && a.bytes.first < b.bytes.end && b.bytes.first < a.bytes.end;
           });
  });
}

struct Collision {
  uint8_t writer;
  uint8_t victim;
  bool is_read_later;
};

// Padding may be read along with the valid elements, but nothing comes of it.
bool holds_valid_element(const TileOperand& tile, Region::Extent bytes) {
  if (tile.is_scratch || tile.layout > Layout::Dn) return bytes.first < tile.address + bytes_of(tile);
  const bool by_rows = tile.layout == Layout::Nd;
  const int64_t pitch = (by_rows ? tile.cols : tile.rows) * size_of(tile.type);
  const int64_t width = (by_rows ? tile.valid_cols : tile.valid_rows) * size_of(tile.type);
  const int64_t offset = bytes.first - tile.address, line = offset / pitch + (offset % pitch < width ? 0 : 1);
  return line < (by_rows ? tile.valid_rows : tile.valid_cols) && tile.address + line * pitch < bytes.end;
}

std::optional<Collision> first_collision(Tiles tiles, std::span<const Region> accesses) {
  struct Writers {
    uint8_t last = 0;
    uint8_t result = 0;
  };
  Pieces pieces;
  for (const Region& region : accesses) {
    if (is_followed(region)) pieces.cut_by(region);
  }
  std::vector<Writers> writers(pieces.count());
  const auto matters = [&](uint8_t number, size_t piece) {
    const TileOperand* tile = find_tile(tiles, number);
    return tile == nullptr || holds_valid_element(*tile, pieces.bytes_of(piece));
  };
  std::optional<Collision> collision;
  for (const Region& region : accesses) {
    if (!is_followed(region)) continue;
    pieces.for_each_in(region, [&](size_t piece) {
      Writers& by = writers[piece];
      if (!collision && region.access != Access::Write && by.last != 0 && by.last != region.tile &&
          matters(region.tile, piece))
        collision = {by.last, region.tile, true};
      if (region.access != Access::Read) by = {region.tile, is_scratch(tiles, region.tile) ? by.result : region.tile};
    });
    if (collision) return collision;
  }
  for (size_t piece = 0; piece < writers.size(); ++piece) {
    const auto [last, result] = writers[piece];
    if (result != 0 && last != result && matters(result, piece)) return Collision{last, result, false};
  }
  return std::nullopt;
}

}  // namespace

int64_t end_of_tile(Tiles tiles, uint8_t number) {
  const TileOperand* tile = find_tile(tiles, number);
  return tile == nullptr ? INT64_MAX : tile->address + bytes_of(*tile);
}

bool is_scratch(Tiles tiles, uint8_t number) {
  const TileOperand* tile = find_tile(tiles, number);
  return tile == nullptr ? number == kHiddenTile : tile->is_scratch;
}

uint8_t tile_holding(Tiles tiles, int64_t ub_address) {
  const auto found = std::ranges::find_if(tiles, [&](const TileOperand& tile) {
    return tile.space == Space::Ub && tile.address <= ub_address && ub_address < tile.address + bytes_of(tile);
  });
  return found == tiles.end() ? 0 : found->number;
}

void check_tiles(Tiles tiles, std::span<const Region> accesses, std::vector<Problem>& problems) {
  const size_t known = problems.size();
  check_overruns(tiles, accesses, problems);
  const std::optional<Collision> collision = may_collide(accesses) ? first_collision(tiles, accesses) : std::nullopt;
  if (!collision) return;

  const std::string harm = fmt::format("overwrites {} with {}{}", describe_tile(tiles, accesses, collision->victim),
                                       describe_tile(tiles, accesses, collision->writer),
                                       collision->is_read_later ? " before it has read it" : "");
  if (problems.size() > known) {
    problems[known].kind = Problem::Kind::Harmful;
    problems[known].text += ". That " + harm;
    return;
  }
  problems.push_back({Problem::Kind::Harmful, harm + ", as it does on a board",
                      collision->writer != kHiddenTile && collision->victim != kHiddenTile
                          ? "give the two tiles bytes of their own"
                      : is_at_top(start_of_hidden_scratch(accesses))
                          ? "keep the tiles below the top 8 KiB of UB, or give the call a tmp tile"
                          : "keep the tiles clear of that scratch"});
}

}  // namespace ascsim::isa
