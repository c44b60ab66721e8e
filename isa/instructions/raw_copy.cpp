// The CCE intrinsics that move or fill raw bytes.
#include "ascsim/cce_copy.hpp"
#include "isa/instructions/burst_copy.hpp"
#include "isa/machine/problem.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {
namespace {

// The fields of the byte-counting copies have 21 bits, and 40 for a pitch in global memory.
BurstCopy describe_copy(Path path, const Instruction& instruction) {
  const auto raw = instruction.settings.as<RawCopy>();
  if (raw.padded) {
    throw OperandError(OperandError::Kind::Misaligned, "ascsim does not support this intrinsic's padding",
                       "pass no padding, or use TLOAD");
  }
  if (raw.bursts >> 21 != 0 || raw.length >> 21 != 0 || (raw.to_pitch | raw.from_pitch) >> 40 != 0) {
    throw OperandError(OperandError::Kind::OutOfBounds, "a count, length or pitch does not fit its field",
                       "check the order of the arguments");
  }
  const auto side = [](bool is_global, const volatile void* pointer, uint64_t pitch) {
    return BurstCopy::Side{is_global ? reinterpret_cast<intptr_t>(pointer) : offset_of(pointer),
                           static_cast<int64_t>(pitch)};
  };
  BurstCopy copy{path, side(path == Path::UbToGm || path == Path::L1ToGm, raw.to, raw.to_pitch),
                 side(path == Path::GmToUb || path == Path::GmToL1, raw.from, raw.from_pitch), raw.bursts, raw.length};
  if (path == Path::UbToL1) copy.receiver = Owner::Cube;
  if (path == Path::L1ToUb) copy.receiver = raw.second_vector_core ? Owner::Vector1 : Owner::Vector0;
  return copy;
}

template <Path Route>
Definition copy_along(std::string_view name) {
  return {name, [](const Instruction& instruction, Architecture) { return describe_copy(Route, instruction).plan(); },
          [](const Instruction& instruction, const CoreMemory& memory) {
            describe_copy(Route, instruction).execute(memory);
          }};
}

Region filled_in_l1(const RawFill& fill) {
  const auto field = [&](int first_bit) { return static_cast<int64_t>(fill.layout >> first_bit & 0x7fff); };
  Region region = run_of(Space::L1, Access::Write, offset_of(fill.to), field(16) * kBlockBytes);
  region.repetitions[0] = {field(0), (field(16) + field(32)) * kBlockBytes};
  return region;
}

Plan plan_l1_fill(const Instruction& instruction, Architecture /*architecture*/) {
  const Region region = filled_in_l1(instruction.settings.as<RawFill>());
  return {Pipe::Mte2, {region}, MoveWork{Path::FillL1, 1, region.bytes()}};
}

void fill_l1(const Instruction& instruction, const CoreMemory& memory) {
  const auto fill = instruction.settings.as<RawFill>();
  const Region region = filled_in_l1(fill);
  region.for_each_burst([&](int64_t address) {
    fill_elements(fill.type, fill.pattern, memory.at(Space::L1, address), region.burst / size_of(fill.type));
  });
}

}  // namespace

namespace ops {
const Definition copy_gm_to_ubuf = copy_along<Path::GmToUb>("copy_gm_to_ubuf");
const Definition copy_ubuf_to_gm = copy_along<Path::UbToGm>("copy_ubuf_to_gm");
const Definition copy_cbuf_to_gm = copy_along<Path::L1ToGm>("copy_cbuf_to_gm");
const Definition copy_cbuf_to_ubuf = copy_along<Path::L1ToUb>("copy_cbuf_to_ubuf");
const Definition copy_ubuf_to_cbuf = copy_along<Path::UbToL1>("copy_ubuf_to_cbuf");
const Definition copy_ubuf_to_gm_align_v2 = copy_along<Path::UbToGm>("copy_ubuf_to_gm_align_v2");
const Definition copy_gm_to_cbuf_align_v2 = copy_along<Path::GmToL1>("copy_gm_to_cbuf_align_v2");
const Definition create_cbuf_matrix{"create_cbuf_matrix", plan_l1_fill, fill_l1};
}  // namespace ops

}  // namespace ascsim::isa
