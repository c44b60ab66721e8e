// A5's load of single elements along five dimensions.
#include <algorithm>
#include <cstring>

#include "isa/machine/definition.hpp"
#include "isa/machine/memory/bursts.hpp"
#include "isa/machine/memory/instructions.hpp"

namespace ascsim::isa {
namespace {

// The steps are in bytes.
struct Dimension {
  int64_t count;
  int64_t before;  // elements of padding
  int64_t after;
  int64_t dst_step;
  int64_t source_step;

  int64_t padded() const { return before + count + after; }
};

struct Tensor {
  TensorLoad load;
  std::array<Dimension, kTensorDimensions> dimensions;
  uint64_t pad_bits;
};

// A region has four repetitions, so a fifth makes several regions.
void add_regions(Footprint& footprint, Region element, std::vector<Repetition> steps) {
  std::erase_if(steps, [](const Repetition& step) { return step.count == 1 || step.stride == 0; });
  if (const auto dense = std::ranges::find(steps, element.burst, &Repetition::stride); dense != steps.end()) {
    element.burst *= dense->count;
    steps.erase(dense);
  }
  std::ranges::sort(steps, {}, &Repetition::stride);
  const Repetition outermost = steps.size() > element.repetitions.size() ? steps.back() : Repetition{};
  std::copy_n(steps.begin(), std::min(steps.size(), element.repetitions.size()), element.repetitions.begin());
  for (int64_t i = 0; i < outermost.count; ++i) {
    footprint.push_back(element);
    element.move_by(outermost.stride);
    element.alignment = 1;
  }
}

// `from` is null inside constant padding.
void copy_dimension(const Tensor& tensor, size_t left, const std::byte* from, std::byte* to) {
  if (left == 0) {
    const void* element = from == nullptr ? static_cast<const void*>(&tensor.pad_bits) : from;
    std::memcpy(to, element, static_cast<size_t>(tensor.load.element_bytes));
    return;
  }
  const Dimension& dimension = tensor.dimensions[left - 1];
  for (int64_t i = 0; i < dimension.padded(); ++i) {
    const int64_t nearest = std::clamp<int64_t>(i - dimension.before, 0, dimension.count - 1);
    const bool is_constant = from == nullptr || (tensor.load.pads_with_constant && nearest != i - dimension.before);
    copy_dimension(tensor, left - 1, is_constant ? nullptr : from + nearest * dimension.source_step,
                   to + i * dimension.dst_step);
  }
}

}  // namespace

void emit(Lowering& out, const TensorLoad& load) {
  constexpr int kCountBits = 20, kPaddingBits = 8;
  constexpr BitField kDstStride{0, 20}, kSourceStride{20, 40};
  const int64_t size = load.element_bytes;
  Tensor tensor{load, {}, out[Register::TensorPadValue]};
  std::vector<Repetition> written, read;
  int64_t bytes = size;
  for (int dim = 0; dim < kTensorDimensions; ++dim) {
    const uint64_t strides = out[tensor_strides(dim)];
    const auto padding = [&](int side) {
      if (dim == 0) return out.field(side == 0 ? load.left_padding : load.right_padding, kPaddingBits, "padding");
      const BitField field{(2 * (dim - 1) + side) * kPaddingBits, kPaddingBits};
      return static_cast<int64_t>(field.of(out[Register::TensorPadding]));
    };
    Dimension& dimension = tensor.dimensions[static_cast<size_t>(dim)];
    dimension = {out.field(load.counts[dim], kCountBits, "count"), padding(0), padding(1),
                 static_cast<int64_t>(kDstStride.of(strides)) * size,
                 static_cast<int64_t>(kSourceStride.of(strides)) * size};
    if (dimension.count == 0) {
      throw OperandError(OperandError::Kind::Operand, "has a dimension without elements, which is not defined",
                         "give a dimension that is not used the count 1");
    }
    require_finite({bytes, dimension.padded()});
    bytes *= dimension.padded();
    written.push_back({dimension.padded(), dimension.dst_step});
    read.push_back({dimension.count, dimension.source_step});
  }

  Plan plan{Pipe::Mte2, {}, MoveWork{Path::GmToUb, 1, Bytes(bytes)}};
  add_regions(plan.footprint, run_at(load.dst, Access::Write, size), written);
  add_regions(plan.footprint, {Space::Gm, Access::Read, size, 0, size}, read);
  out.add(lasting("nddma_out_to_ub_b" + std::to_string(8 * size)), std::move(plan), [tensor](const CoreMemory& memory) {
    copy_dimension(tensor, kTensorDimensions, memory.at(kGlobalStart), memory.at(tensor.load.dst));
  });
}

namespace ops {
const DefinitionOf<TensorLoad> tensor_load = define_intrinsic<TensorLoad>();
}  // namespace ops

}  // namespace ascsim::isa
