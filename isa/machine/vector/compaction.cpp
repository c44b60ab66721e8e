// vreducev2 and vreduce, which pack the elements that a pattern picks.
#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/definition.hpp"
#include "isa/machine/scalar/access.hpp"
#include "isa/machine/vector/reduction.hpp"

namespace ascsim::isa {
namespace {

// Each fixed pattern as the bits of eight elements.
constexpr std::array<uint8_t, 8> kPatternBits = {0, 0x55, 0xaa, 0x11, 0x22, 0x44, 0x88, 0xff};

class Compactor {
 public:
  Compactor(Lowering& out, const VectorCompaction& compaction)
      : call_(compaction),
        size_(size_of(compaction.type)),
        ub_bytes_(out.on_a5() ? kUbBytesOnA5 : kUbBytesOnA2A3),
        length_(lanes_per_repeat(compaction.type)) {
    const int wide_bits = call_.is_older_form ? 8 : 16;
    call_.repeats = out.field(call_.repeats, wide_bits, "repeat count");
    call_.source = within_fields(out, call_.source, 8, wide_bits);
    call_.pattern = out.field(call_.pattern, 3, "pattern");
    if (goes_by_bits()) call_.bits_stride = out.field(call_.bits_stride, 8, "repeat stride");
    if (out[control::kMaskCounts] == 0) return;
    const int64_t count = static_cast<uint32_t>(out.mask_for(length_).low);
    if (call_.is_older_form) {
      call_.repeats = count / length_;
      rest_ = count % length_;
    } else {
      length_ = count;
    }
  }

  Plan plan() const {
    const int64_t repeats = call_.repeats * ceil_div(length_ * size_, kRepeatBytes) + (rest_ > 0 ? 1 : 0);
    Plan plan{Pipe::Vector,
              {run_at(call_.dst, Access::Write, (call_.repeats * most_of(length_) + most_of(rest_)) * size_),
               run_at(results::kKeptCount, Access::Write, sizeof(uint64_t))},
              VectorWork{{{goes_by_bits() ? VectorClass::PickByBits : VectorClass::Pick, size_ == 2, 1, repeats}}}};
    add_reads(plan.footprint, 0, call_.repeats, length_);
    if (rest_ > 0) add_reads(plan.footprint, call_.repeats, 1, rest_);
    if (!goes_by_bits()) return plan;

    // How much is written depends on the bits.
    Region& result = plan.footprint[0];
    result.role = Role::Indexed;
    result.burst = std::min(result.burst, std::max(ub_bytes_ - result.base, kBlockBytes));
    plan.list_indexed = [*this](const CoreMemory& memory, std::vector<Region::Extent>& runs) {
      int64_t end = call_.dst.offset;
      for_each_kept(memory, [&](const std::byte* /*element*/) { end += size_; });
      if (end > call_.dst.offset) runs.push_back({call_.dst.offset, std::min(end, ub_bytes_)});
    };
    return plan;
  }

  void operator()(const CoreMemory& memory) const {
    int64_t kept = 0;
    for_each_kept(memory, [&](const std::byte* element) {
      const Address to = call_.dst + kept++ * size_;
      if (to.offset >= ub_bytes_) {
        throw OperandError(OperandError::Kind::OutOfBounds,
                           fmt::format("keeps more than the {} elements that fit before the end of UB", kept - 1),
                           "leave room for all the elements that the bits may pick");
      }
      size_ == 2 ? std::memmove(memory.at(to), element, 2) : std::memmove(memory.at(to), element, 4);
    });
    std::memcpy(memory.at(results::kKeptCount), &kept, sizeof kept);
  }

 private:
  bool goes_by_bits() const { return call_.pattern == VectorCompaction::ByBits; }

  int64_t most_of(int64_t elements) const {
    const unsigned bits = kPatternBits[goes_by_bits() ? int64_t{VectorCompaction::All} : call_.pattern];
    return elements / 8 * std::popcount(bits) + std::popcount(bits & ((1U << elements % 8) - 1));
  }

  Address source_of(int64_t repeat, int64_t block) const {
    const VectorOperand& source = call_.source;
    return source.address + (repeat * source.repeat_stride + block * source.block_stride) * kBlockBytes;
  }

  Address bits_of(int64_t repeat) const { return call_.bits + repeat * call_.bits_stride * kBlockBytes; }

  void add_reads(Footprint& footprint, int64_t first_repeat, int64_t repeats, int64_t elements) const {
    const auto add = [&](const Address& first, int64_t bytes, Repetition blocks, int64_t repeat_stride) {
      Region& region = footprint.emplace_back(run_at(first, Access::Read, repeats == 0 ? 0 : bytes));
      region.repetitions[0] = blocks;
      if (repeats > 1 && repeat_stride != 0) region.repetitions[1] = {repeats, repeat_stride * kBlockBytes};
    };
    const VectorOperand& source = call_.source;
    const int64_t bytes = elements * size_, blocks = source.block_stride == 1 ? 0 : bytes / kBlockBytes;
    if (blocks > 0)
      add(source_of(first_repeat, 0), kBlockBytes, {blocks, source.block_stride * kBlockBytes}, source.repeat_stride);
    if (blocks == 0 || bytes % kBlockBytes != 0)
      add(source_of(first_repeat, blocks), bytes - blocks * kBlockBytes, {}, source.repeat_stride);
    if (goes_by_bits()) add(bits_of(first_repeat), ceil_div(elements, 8), {}, call_.bits_stride);
  }

  template <typename Visit>
  void for_each_kept(const CoreMemory& memory, Visit visit) const {
    const int64_t per_block = kBlockBytes / size_;
    for (int64_t repeat = 0; repeat <= call_.repeats; ++repeat) {
      const int64_t elements = repeat < call_.repeats ? length_ : rest_;
      for (int64_t first = 0; first < elements; first += 8) {
        unsigned bits = goes_by_bits() ? std::to_integer<unsigned>(*memory.at(bits_of(repeat) + first / 8))
                                       : kPatternBits[call_.pattern];
        if (elements - first < 8) bits &= (1U << (elements - first)) - 1;
        const std::byte* from = memory.at(source_of(repeat, first / per_block)) + first % per_block * size_;
        for (; bits != 0; bits &= bits - 1) visit(from + std::countr_zero(bits) * size_);
      }
    }
  }

  VectorCompaction call_;
  int64_t size_;
  int64_t ub_bytes_;
  int64_t length_;    // the elements of a repeat
  int64_t rest_ = 0;  // those of one more, which is short
};

// Libraries that pass on boards read the count right after the instruction, so the read itself must wait.
void read_kept_count(Lowering& out, const ElementAccess& access) {
  out.hand_over(Pipe::Vector, Pipe::Scalar);
  emit(out, access);
}

}  // namespace

void emit(Lowering& out, const VectorCompaction& compaction) {
  const Compactor compactor(out, compaction);
  out.add(compaction.is_older_form ? "vreduce" : "vreducev2", compactor.plan(), compactor);
}

namespace ops {
const DefinitionOf<VectorCompaction> vector_compaction = define_intrinsic<VectorCompaction>();
const DefinitionOf<ElementAccess> get_rsvd_cnt = define<ElementAccess>("get_rsvd_cnt", read_kept_count);
}  // namespace ops

}  // namespace ascsim::isa
