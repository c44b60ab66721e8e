#include "isa/instructions/burst_copy.hpp"

#include <stdexcept>

#include "isa/machine/values/lanes.hpp"
#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {
namespace {

struct Route {
  Pipe pipe;
  Space from;
  Space to;
};

Route route_of(Path path) {
  switch (path) {
    case Path::GmToUb: return {Pipe::Mte2, Space::Gm, Space::Ub};
    case Path::GmToL1: return {Pipe::Mte2, Space::Gm, Space::L1};
    case Path::UbToGm: return {Pipe::Mte3, Space::Ub, Space::Gm};
    case Path::L1ToGm: return {Pipe::Mte3, Space::L1, Space::Gm};
    case Path::UbToL1: return {Pipe::Mte3, Space::Ub, Space::L1};
    case Path::L1ToUb: return {Pipe::Mte1, Space::L1, Space::Ub};
    default: throw std::logic_error("this path does not carry plain bursts");
  }
}

}  // namespace

Plan BurstCopy::plan() const {
  const auto region = [&](Space space, Access access, const Side& side) {
    Region result = run_of(space, access, side.base, length);
    if (space == Space::Gm) result.alignment = 1;
    result.repetitions[0] = {bursts, side.pitch};
    return result;
  };
  const Route route = route_of(path);
  Region written = region(route.to, Access::Write, to);
  written.owner = receiver;
  return {route.pipe, {written, region(route.from, Access::Read, from)}, MoveWork{path, instructions, written.bytes()}};
}

void BurstCopy::execute(const CoreMemory& memory) const {
  if (length == 0) return;
  const Route route = route_of(path);
  for (int64_t burst = 0; burst < bursts; ++burst) {
    copy_bytes(memory.at(route.from, from.base + burst * from.pitch),
               memory.of(receiver).at(route.to, to.base + burst * to.pitch), length);
  }
}

}  // namespace ascsim::isa
