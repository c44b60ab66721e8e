#include "sim/checks/memory/fractal_pitches.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/machine/names.hpp"

namespace ascsim::sim {
namespace {

using isa::Space;

const isa::TileOperand* tile_of(const Issue& issue, const isa::Region& region) {
  const auto found = std::ranges::find(issue.instruction->part->tiles, region.tile, &isa::TileOperand::number);
  return found == issue.instruction->part->tiles.end() ? nullptr : &*found;
}

// The rows or columns that the pitch of a tile stands for.
struct Side {
  const char* name;
  int32_t capacity;
  int64_t bytes_each;
};

Side side_of(const isa::TileOperand& tile) {
  if (tile.space == Space::L0b) return {"columns", tile.cols, isa::kBlockBytes};
  if (tile.space == Space::L0a && tile.layout == isa::Layout::Zz)
    return {"columns", tile.cols, isa::kFractalLines * size_of(tile.type)};
  return {"rows", tile.rows, tile.fractal_cols * size_of(tile.type)};
}

std::string fix_for(const isa::TileOperand& tile, const Side& side) {
  const char* alias = tile.space == Space::L0a ? "TileLeft" : tile.space == Space::L0b ? "TileRight" : "TileAcc";
  if (!tile.compact) {
    return fmt::format("declare the tile as a {}Compact with the product's valid shape, or multiply all its {} {}",
                       alias, side.capacity, side.name);
  }
  return fmt::format("give the tile the product's valid shape in both calls{}",
                     tile.space == Space::L0c ? "; a move to NZ needs a capacity of just that many rows" : "");
}

}  // namespace

void FractalPitches::on_issue(const Issue& issue) {
  for (const isa::Region& region : issue.instruction->part->footprint) {
    if (region.space < Space::L0a || region.space > Space::L0c) continue;
    region.access == isa::Access::Read ? check_read(issue, region) : note_write(issue, region);
  }
}

void FractalPitches::note_write(const Issue& issue, const isa::Region& region) {
  Written write{region.space, region.base};
  if (const isa::TileOperand* tile = tile_of(issue, region); tile != nullptr && tile->address == region.base) {
    write = {region.space, region.base, tile->rows, tile->cols, 0, issue.instruction->label->place};
    const Side side = side_of(*tile);
    const int64_t all = int64_t{tile->rows} * tile->cols * size_of(tile->type);
    // A load that fills the tile has laid it out by its capacity.
    if (region.space != Space::L0c && region.extent().end - region.base == all)
      write.pitch = side.capacity * side.bytes_each;
    if (region.space == Space::L0c && region.burst > region.repetitions[0].stride)
      write.pitch = region.repetitions[0].stride;
  }
  std::vector<Written>& known = written_[static_cast<size_t>(issue.id.core.ai_core)];
  const auto old = std::ranges::find_if(
      known, [&](const Written& other) { return other.space == write.space && other.address == write.address; });
  (old == known.end() ? known.emplace_back(write) : *old) = write;
}

void FractalPitches::check_read(const Issue& issue, const isa::Region& region) {
  const isa::TileOperand* tile = tile_of(issue, region);
  const int64_t pitch = region.repetitions[0].stride;
  if (tile == nullptr || pitch == 0 || region.extent().end - tile->address <= pitch) return;
  const std::vector<Written>& known = written_[static_cast<size_t>(issue.id.core.ai_core)];
  const auto write = std::ranges::find_if(known, [&](const Written& other) {
    return other.space == tile->space && other.address == tile->address && other.rows == tile->rows &&
           other.cols == tile->cols;
  });
  if (write == known.end() || write->pitch == 0 || write->pitch == pitch) return;

  // An operand whose fractals are all alike, such as a matrix of ones, takes no harm.
  const Severity severity = tile->space == Space::L0c ? Severity::Error : Severity::Warning;
  const models::Event event = issue.event();
  const Side side = side_of(*tile);
  has_found_any_ = true;
  findings_.add(
      {FindingKind::Operand,
       fmt::format("{} reads its tile of {} x {} in {} as fractals packed for {} {}, but they were written for {}, "
                   "so it takes the wrong ones, as on a board",
                   event.name, tile->rows, tile->cols, name_of(tile->space), pitch / side.bytes_each, side.name,
                   write->pitch / side.bytes_each),
       fix_for(*tile, side),
       {findings_.site_of(event), findings_.site_of(write->place, "they are written here")},
       {},
       severity});
}

}  // namespace ascsim::sim
