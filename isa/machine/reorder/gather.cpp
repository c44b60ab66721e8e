// vgather and vgatherb.
#include "ascsim/machine/registers.hpp"
#include "isa/machine/definition.hpp"
#include "isa/machine/reorder/instructions.hpp"
#include "isa/machine/reorder/lookup.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kOffsetBytes = sizeof(uint32_t);

// Ascend C's manual gives vgatherb no mask, but its library resets the mask before each.
void doubt_mask(Lowering& out) {
  if ((out[Register::MaskLow] & out[Register::MaskHigh]) == ~uint64_t{0} && out[control::kMaskCounts] == 0) return;
  out.report(Problem::Kind::Risky,
             "finds the vector mask left changed; this run gathers whole repeats, but a board may not",
             "call set_mask_norm() and set_vector_mask(-1, -1) before it");
}

}  // namespace

void emit(Lowering& out, const VectorGather& gather) {
  if (gather.takes_blocks) doubt_mask(out);
  // A block counts as one lane here.
  const int64_t width = gather.takes_blocks ? kBlockBytes : size_of(gather.type), lanes = kRepeatBytes / width;
  const Sweep sweep = gather.takes_blocks ? Sweep::whole(out.field(gather.repeats, 8, "repeat count"), lanes)
                                          : Sweep::masked(out, gather.repeats, lanes);
  const Sweep elements = gather.takes_blocks ? Sweep::whole(sweep.repeats, lanes_per_repeat(gather.type)) : sweep;
  VectorOperand dst = within_fields(out, gather.dst, 8, 16);
  dst.block_stride = std::max<int64_t>(dst.block_stride, 1);  // as the chips take 0

  const Lookup lookup{gather.source, gather.source_bytes, width};
  const auto walk = [=, offsets = gather.offsets](const CoreMemory& memory, auto visit) {
    for_each_batch(sweep, true, [&](const Batch& batch) {
      const std::byte* from = memory.at(offsets + batch.first_repeat * lanes * kOffsetBytes);
      std::byte* to = memory.at(dst.address + batch.first_repeat * dst.repeat_stride * kBlockBytes);
      for (const auto [first, count] : batch.stretch.runs) {
        for (int64_t lane = first; lane < first + count; ++lane)
          visit(unsigned_at(from + lane * kOffsetBytes, kOffsetBytes), to + lane * width * dst.block_stride);
      }
    });
  };

  const VectorClass rate = gather.takes_blocks ? VectorClass::BlockGather : VectorClass::Gather;
  Plan plan{Pipe::Vector, {}, VectorWork{{sweep.step(rate, gather.type)}}};
  Stream(elements, dst, gather.type).add_to(plan.footprint, elements, Access::Write);
  Stream(sweep, {gather.offsets, 1, lanes * kOffsetBytes / kBlockBytes}, DType::U32)
      .add_to(plan.footprint, sweep, Access::Read);
  plan.footprint.push_back(lookup.region());
  plan.list_indexed = lookup.lister(walk);
  out.add(gather.takes_blocks ? "vgatherb" : "vgather", std::move(plan), lookup.values(walk));
}

namespace ops {
const DefinitionOf<VectorGather> vector_gather = define_intrinsic<VectorGather>();
}  // namespace ops

}  // namespace ascsim::isa
