// A tile's GetValue and SetValue.
#include "isa/tile_geometry.hpp"
#include "isa/values/lanes.hpp"
#include "pto/common/pto_tile.hpp"

namespace ascsim::isa {
namespace {

int64_t accessed_address(const Instruction& instruction) {
  return instruction.tiles[0].address + instruction.col * size_of(instruction.tiles[0].type);
}

template <Access Kind>
Plan plan_access(const Instruction& instruction, Architecture /*architecture*/) {
  const int64_t size = size_of(instruction.tiles[0].type);
  const Region region{Space::Ub, Kind, size, accessed_address(instruction), size};
  return {Pipe::Scalar, {region}, ScalarWork{}};
}

void read_value(const Instruction& instruction, const CoreMemory& memory) {
  copy_bytes(memory.at(Space::Ub, accessed_address(instruction)), static_cast<std::byte*>(instruction.scalar_result),
             size_of(instruction.tiles[0].type));
}

void write_value(const Instruction& instruction, const CoreMemory& memory) {
  fill_elements(instruction.tiles[0].type, instruction.scalar_bits, memory.at(Space::Ub, accessed_address(instruction)),
                1);
}

}  // namespace

namespace ops {
const Definition get_value{"GetValue", plan_access<Access::Read>, read_value};
const Definition set_value{"SetValue", plan_access<Access::Write>, write_value};
}  // namespace ops

}  // namespace ascsim::isa
