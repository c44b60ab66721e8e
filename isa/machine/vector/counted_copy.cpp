// vcopy in count mode. Unlike the other instructions it keeps its repeats, and the count is that of each.
#include <fmt/format.h>

#include "isa/machine/values/lanes.hpp"
#include "isa/machine/vector/instructions.hpp"

namespace ascsim::isa {

void emit_counted_copy(Lowering& out, const VectorOperation& copy) {
  const DType type = copy.type;
  const int64_t lanes = lanes_per_repeat(type), count = static_cast<uint32_t>(out.mask_for(lanes).low);
  const int64_t bytes = count * size_of(type);
  if (bytes > kUbBytesOnA2A3) {
    throw OperandError(OperandError::Kind::OutOfBounds,
                       fmt::format("copies {} bytes in each repeat, which is more than UB has", bytes),
                       "lower the count in the vector mask");
  }
  const int64_t repeats = out.field(copy.repeats, 8, "repeat count");
  const Sweep sweep = Sweep::whole(count == 0 ? 0 : repeats, count);
  const VectorOperand dst = within_fields(out, copy.dst, 16, 12), source = within_fields(out, copy.a, 16, 12);
  const Stream to(sweep, dst, type), from(sweep, source, type);
  to.disturbs(from, sweep, out);

  const VectorStep step{VectorClass::Unary, size_of(type) <= 2, 1, repeats * ceil_div(count, lanes)};
  Plan plan{Pipe::Vector, {}, VectorWork{{step}}};
  to.add_to(plan.footprint, sweep, Access::Write);
  from.add_to(plan.footprint, sweep, Access::Read);

  const int64_t run = dst.block_stride == 1 && source.block_stride == 1 ? bytes : kBlockBytes;
  out.add("vcopy", std::move(plan), [=](const CoreMemory& memory) {
    for (int64_t repeat = 0; repeat < repeats; ++repeat) {
      for (int64_t done = 0; done < bytes; done += run) {
        const auto place = [&](const VectorOperand& operand) {
          return memory.at(operand.address + repeat * operand.repeat_stride * kBlockBytes +
                           done * operand.block_stride);
        };
        copy_bytes(place(source), place(dst), std::min(run, bytes - done));
      }
    }
  });
}

}  // namespace ascsim::isa
