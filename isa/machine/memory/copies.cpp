// The fields of the plain copies, and the bursts that they stand for.
#include <fmt/format.h>

#include "isa/machine/definition.hpp"
#include "isa/machine/memory/bursts.hpp"
#include "isa/machine/memory/instructions.hpp"

namespace ascsim::isa {
namespace {

constexpr int kBurstCountBits = 12, kBlockCountBits = 16, kByteCountBits = 21, kPaddingBits = 6;

std::string_view name_of_copy(const Address& dst, const Address& source, std::string_view suffix = "") {
  const auto word = [](Space space) { return space == Space::Gm ? "gm" : space == Space::Ub ? "ubuf" : "cbuf"; };
  return lasting(fmt::format("copy_{}_to_{}{}", word(source.space), word(dst.space), suffix));
}

// A single burst has no use for a gap or a pitch, so any will do.
int64_t step_field(Lowering& out, int64_t bursts, int64_t value, int bits, std::string_view name) {
  return bursts > 1 ? out.field(value, bits, name) : 0;
}

Bursts::Loop loop_of(const Address& dst, int64_t count, int64_t global_step, int64_t local_step) {
  return dst.space == Space::Gm ? Bursts::Loop{count, global_step, local_step}
                                : Bursts::Loop{count, local_step, global_step};
}

int64_t padding_bytes(Lowering& out, int64_t elements, int64_t element_bytes) {
  const int64_t bytes = out.field(elements, kPaddingBits, "padding") * element_bytes;
  if (bytes <= kBlockBytes) return bytes;
  throw OperandError(OperandError::Kind::Operand,
                     fmt::format("pads a burst with {} bytes on one side, and the hardware allows 32", bytes),
                     "pad less, and fill the rest with a vector instruction");
}

// In a buffer, whatever is left of a burst's last block is padded too.
void pad_to_blocks(Lowering& out, Bursts& bursts, int64_t left, int64_t right) {
  bursts.left_padding = padding_bytes(out, left, bursts.element_bytes);
  const int64_t filled = bursts.left_padding + bursts.length * (bursts.is_packed ? bursts.loops[0].count : 1);
  bursts.right_padding = round_up(filled + padding_bytes(out, right, bursts.element_bytes), kBlockBytes) - filled;
  const Register value = bursts.dst.space == Space::Ub ? Register::PadToUb : Register::PadToL1;
  bursts.pattern = word_pattern(out[value], bursts.element_bytes);
}

// Widening reads global memory without gaps, and narrowing writes L1 so.
void apply_pad_mode(Lowering& out, Bursts& bursts, int64_t mode) {
  constexpr std::array<int64_t, 8> kBytesOfBlock = {1, 2, 4, 8, 16, 4, 8, 16};
  constexpr int64_t kLastWidening = 5;
  if (mode < 0 || mode > std::ssize(kBytesOfBlock) || (mode <= kLastWidening && bursts.length != kBlockBytes)) {
    throw OperandError(OperandError::Kind::Operand,
                       fmt::format("has the pad mode {} and a length of {} blocks", mode, bursts.length / kBlockBytes),
                       "use a mode from 0 to 8, and with 1 to 5 a length of 1");
  }
  const int64_t kept = kBytesOfBlock[static_cast<size_t>(mode - 1)], blocks = bursts.length / kBlockBytes;
  bursts.length = kept;
  if (mode <= kLastWidening) {
    bursts.loops[0].source_step = kept;
    bursts.right_padding = kBlockBytes - kept;
    bursts.pattern = word_pattern(out[Register::Padding], std::min<int64_t>(kept, 2));
  } else {
    bursts.loops[1] = {bursts.loops[0].count, blocks * kept, bursts.loops[0].source_step};
    bursts.loops[0] = {blocks, kept, kBlockBytes};
  }
}

void require_whole_blocks(int64_t count, int64_t local_step) {
  if (count <= 1 || local_step % kBlockBytes == 0) return;
  throw OperandError(OperandError::Kind::Misaligned,
                     fmt::format("steps through its buffer by {} bytes, which is not a multiple of 32", local_step),
                     "round the pitch up; that of the bursts may also equal their length");
}

}  // namespace

void emit(Lowering& out, const BlockCopy& copy) {
  const int64_t length = out.field(copy.length, kBlockCountBits, "burst length");
  const int64_t count = length == 0 ? 0 : out.field(copy.bursts, kBurstCountBits, "burst count");
  const auto pitch = [&](int64_t gap, std::string_view name) {
    return (length + step_field(out, count, gap, kBlockCountBits, name)) * kBlockBytes;
  };
  Bursts bursts{.dst = copy.dst, .source = copy.source, .length = length * kBlockBytes};
  bursts.loops[0] = {count, pitch(copy.dst_gap, "destination gap"), pitch(copy.source_gap, "source gap")};
  if (copy.pad_mode != 0) apply_pad_mode(out, bursts, copy.pad_mode);
  add_bursts(out, name_of_copy(copy.dst, copy.source), bursts);
}

void emit(Lowering& out, const ByteCopy& copy) {
  constexpr int kGapBits = 32;
  Bursts bursts{copy.dst, copy.source, copy.element_bytes, out.field(copy.bytes, kByteCountBits, "burst length")};
  const int64_t count = bursts.length == 0 ? 0 : out.field(copy.bursts, kBurstCountBits, "burst count");
  bursts.pads_with_first = copy.left_padding == 0 && copy.right_padding == 0;
  if (copy.dst.space != Space::Gm) {
    pad_to_blocks(out, bursts, copy.left_padding, copy.right_padding);
  } else if (!bursts.pads_with_first) {
    throw OperandError(OperandError::Kind::Operand, "has padding, which ascsim does not support in a store",
                       "pass 0 for both paddings");
  }
  const int64_t taken = round_up(bursts.left_padding + bursts.length + bursts.right_padding, kBlockBytes);
  const int64_t global_gap = step_field(out, count, copy.global_gap, kGapBits, "gap in global memory");
  const int64_t local_gap = step_field(out, count, copy.local_gap, kGapBits, "gap in UB");
  bursts.loops[0] = loop_of(copy.dst, count, bursts.length + global_gap, taken + local_gap * kBlockBytes);
  add_bursts(out, name_of_copy(copy.dst, copy.source, fmt::format("_align_b{}", 8 * copy.element_bytes)), bursts);
}

void emit(Lowering& out, const PitchedCopy& copy) {
  using namespace copy_loops;
  Bursts bursts{copy.dst, copy.source, copy.element_bytes, out.field(copy.bytes, kByteCountBits, "burst length")};
  const int64_t count = bursts.length == 0 ? 0 : out.field(copy.bursts, kByteCountBits, "burst count");
  const int64_t local_pitch = step_field(out, count, copy.local_pitch, kLocalStep.width, "pitch in the buffer");
  const int64_t global_pitch = step_field(out, count, copy.global_pitch, kGlobalStep.width, "pitch in global memory");
  bursts.loops[0] = loop_of(copy.dst, count, global_pitch, local_pitch);
  const bool has_no_gaps = local_pitch == bursts.length && copy.left_padding == 0 && copy.right_padding == 0;
  if (!has_no_gaps) require_whole_blocks(count, local_pitch);

  const LoopRegisters registers = loop_registers(copy.dst.space);
  const auto outer_loop = [&](const BitField& count_field, Register steps) {
    const auto times = static_cast<int64_t>(count_field.of(out[registers.counts]));
    const auto local_step = static_cast<int64_t>(kLocalStep.of(out[steps]));
    require_whole_blocks(times, local_step);
    return loop_of(copy.dst, times, static_cast<int64_t>(kGlobalStep.of(out[steps])), local_step);
  };
  bursts.loops[1] = outer_loop(kInnerCount, registers.inner);
  bursts.loops[2] = outer_loop(kOuterCount, registers.outer);

  if (copy.dst.space != Space::Gm) {
    bursts.is_packed = has_no_gaps && local_pitch % kBlockBytes != 0;
    bursts.pads_with_first = !copy.pads_with_constant;
    pad_to_blocks(out, bursts, copy.left_padding, copy.right_padding);
  }
  add_bursts(out, name_of_copy(copy.dst, copy.source, "_align_v2"), bursts);
}

void emit(Lowering& out, const BufferFill& fill) {
  constexpr int kBits = 15;
  const Space space = fill.dst.space;
  const int64_t unit = space == Space::L1 ? kBlockBytes : kFractalBytes;
  const int64_t repeats = out.field(fill.repeats, kBits, "repeat count");
  Region filled = run_at(fill.dst, Access::Write, out.field(fill.length, kBits, "fill length") * unit);
  filled.repetitions[0] = {repeats, filled.burst + step_field(out, repeats, fill.gap, kBits, "fill gap") * unit};

  // No rate is published for a fill of L0A or L0B, so it takes that of a load.
  const Path path = space == Space::L1 ? Path::FillL1 : space == Space::L0a ? Path::L1ToL0a : Path::L1ToL0b;
  const auto pattern = static_cast<uint32_t>(fill.scalar.is_present ? fill.scalar.bits : out[Register::FillValue]);
  out.add(space == Space::L1    ? "create_cbuf_matrix"
          : space == Space::L0a ? "create_ca_matrix"
                                : "create_cb_matrix",
          {space == Space::L1 ? Pipe::Mte2 : Pipe::Mte1, {filled}, MoveWork{path, 1, filled.bytes()}},
          [filled, pattern](const CoreMemory& memory) {
            filled.for_each_burst(
                [&](int64_t address) { fill_with_pattern(pattern, memory.at(filled.space, address), filled.burst); });
          });
}

namespace ops {
const DefinitionOf<BlockCopy> block_copy = define_intrinsic<BlockCopy>();
const DefinitionOf<ByteCopy> byte_copy = define_intrinsic<ByteCopy>();
const DefinitionOf<PitchedCopy> pitched_copy = define_intrinsic<PitchedCopy>();
const DefinitionOf<BufferFill> buffer_fill = define_intrinsic<BufferFill>();
}  // namespace ops

}  // namespace ascsim::isa
