// The vector pipe's instructions that move whole blocks, and A5's vector functions.
#include <cstring>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/definition.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/machine/vector/instructions.hpp"

namespace ascsim::isa {

void emit(Lowering& out, const BlockBroadcast& broadcast) {
  const DType type = broadcast.type;
  const Sweep sweep = Sweep::whole(out.field(broadcast.repeats, 8, "repeat count"), lanes_per_repeat(type));
  const VectorOperand dst = within_fields(out, broadcast.dst, 16, 12);
  const int64_t source_bytes = sweep.repeats * kBlocksPerRepeat * size_of(type);

  Plan plan{Pipe::Vector, {}, VectorWork{{sweep.step(VectorClass::Broadcast, type)}}};
  Stream(sweep, dst, type).add_to(plan.footprint, sweep, Access::Write);
  const Region source = run_at(broadcast.source, Access::Read, source_bytes);
  const auto overlaps_source = [&](const Region& written) { return written.overlaps(source); };
  if (sweep.repeats > 1 && (dst.address.tile == 0 || dst.address.tile != source.tile) &&
      std::ranges::any_of(plan.footprint, overlaps_source)) {
    out.report(Problem::Kind::Harmful, "broadcasts over its own source; what a board then computes is undefined",
               "give the result bytes of its own");
  }
  plan.footprint.push_back(source);

  out.add("vbrcb", std::move(plan), [=, from = broadcast.source](const CoreMemory& memory) {
    const int64_t size = size_of(type);
    for (int64_t repeat = 0; repeat < sweep.repeats; ++repeat) {
      std::array<std::byte, kBlocksPerRepeat * sizeof(uint32_t)> elements{};
      copy_bytes(memory.at(from + repeat * kBlocksPerRepeat * size), elements.data(), kBlocksPerRepeat * size);
      for (int64_t block = 0; block < kBlocksPerRepeat; ++block) {
        uint32_t word = 0;
        std::memcpy(&word, elements.data() + block * size, sizeof word);
        if (size == 2) word = (word & 0xffff) * 0x10001;
        const Address to = dst.address + (repeat * dst.repeat_stride + block * dst.block_stride) * kBlockBytes;
        std::fill_n(reinterpret_cast<uint32_t*>(memory.at(to)), kBlockBytes / sizeof word, word);
      }
    }
  });
}

void emit(Lowering& out, const CompareMaskMove& move) {
  constexpr int64_t kBytes = 16;
  const Address to = move.is_into_register ? results::kCompareMask : move.address;
  const Address from = move.is_into_register ? move.address : results::kCompareMask;
  out.add(move.is_into_register ? "set_cmpmask" : "get_cmpmask",
          {Pipe::Vector,
           {run_at(to, Access::Write, kBytes), run_at(from, Access::Read, kBytes)},
           VectorWork{{{VectorClass::Unary, false, 1, 1}}}},
          [to, from](const CoreMemory& memory) { copy_bytes(memory.at(from), memory.at(to), kBytes); });
}

void emit(Lowering& out, const UbCopy& copy) {
  const int64_t bursts = out.field(copy.bursts, 12, "burst count");
  const int64_t bytes = out.field(copy.length, 16, "burst length") * kBlockBytes;
  const auto side = [&](const Address& address, Access access, int64_t gap, std::string_view name) {
    const int64_t pitch = bytes + out.field(gap, 16, name) * kBlockBytes;
    Region region = run_at(address, access, bytes);
    region.repetitions[0] = {bursts, pitch};
    return region;
  };
  const Region to = side(copy.dst, Access::Write, copy.dst_gap, "destination gap");
  const Region from = side(copy.source, Access::Read, copy.source_gap, "source gap");
  // The copy goes by rising addresses, so it may move bytes down over themselves, but not up.
  const bool runs_ahead = to.base > from.base || to.extent().end > from.extent().end;
  if (runs_ahead && (to.tile == 0 || to.tile != from.tile) && to.overlaps(from)) {
    out.report(Problem::Kind::Harmful,
               "copies over bytes of its source that it has not read yet; what a board then leaves is undefined",
               "give the result bytes of its own");
  }

  const VectorStep step{VectorClass::Copy, false, 1, bursts * ceil_div(bytes, kRepeatBytes)};
  // A5 has no barrier for its vector pipe, and orders the copy against what follows.
  Plan plan{Pipe::Vector, {to, from}, VectorWork{.steps = {step}, .ends_with_barrier = out.on_a5()}};
  // Bytes that are copied onto themselves stay what they were, so no tile of the call overwrites another.
  if (to.has_bytes_of(from)) plan.footprint[0].tile = 0;
  out.add("copy_ubuf_to_ubuf", std::move(plan), [to, from](const CoreMemory& memory) {
    int64_t source = from.base;
    to.for_each_burst([&](int64_t address) {
      copy_bytes(memory.at(Space::Ub, source), memory.at(Space::Ub, address), to.burst);
      source += from.repetitions[0].stride;
    });
  });
}

void emit(Lowering& out, VectorFunction function) {
  out.add(kVectorFunction,
          {.pipe = Pipe::Vector,
           .footprint = std::move(function.footprint),
           .work = VectorWork{.steps = std::move(function.steps), .ends_with_barrier = true},
           .discards_values = function.discards_values,
           .list_indexed = std::move(function.list_indexed)},
          std::move(function.values));
}

namespace ops {
const DefinitionOf<BlockBroadcast> block_broadcast = define_intrinsic<BlockBroadcast>();
const DefinitionOf<CompareMaskMove> compare_mask_move = define_intrinsic<CompareMaskMove>();
const DefinitionOf<UbCopy> ub_copy = define_intrinsic<UbCopy>();
}  // namespace ops

}  // namespace ascsim::isa
