#include "isa/instructions/global_transfer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "isa/machine/problem.hpp"

namespace ascsim::isa {
namespace {

// Far above any buffer's or device's size, and low enough that no product below overflows.
constexpr int64_t kLargestExtent = int64_t{1} << 24;
constexpr int64_t kLargestStride = int64_t{1} << 48;

std::string spell_shape(const GlobalOperand& global) {
  const auto& s = global.shape;
  return fmt::format("[{}, {}, {}, {}, {}]", s[0], s[1], s[2], s[3], s[4]);
}

int64_t stride_bytes(const GlobalOperand& global, int64_t elements) {
  return std::clamp(elements, -kLargestStride, kLargestStride) * size_of(global.type);
}

}  // namespace

void require_sane(const GlobalOperand& global) {
  int64_t elements = 1;
  for (const int64_t extent : global.shape) {
    // A zero must not hide the extents after it.
    elements *= std::clamp<int64_t>(extent, 1, kLargestExtent + 1);
    if (extent < 0 || elements > kLargestExtent) {
      throw OperandError(OperandError::Kind::OutOfBounds,
                         fmt::format("the global shape {} is negative, or larger than any buffer", spell_shape(global)),
                         "give the GlobalTensor the shape of one tile");
    }
  }
}

Region global_rows(const GlobalOperand& global, Access access, int64_t rows, int64_t cols, int64_t pitch) {
  require_sane(global);
  Region region{Space::Gm, access, size_of(global.type), reinterpret_cast<intptr_t>(global.data),
                cols * size_of(global.type)};
  region.repetitions[0] = {rows, stride_bytes(global, pitch)};
  return region;
}

Repetition global_steps(const GlobalOperand& global, int64_t count, int64_t elements) {
  if (count < 0 || count > kLargestExtent) {
    throw OperandError(OperandError::Kind::OutOfBounds,
                       fmt::format("an extent of {} is negative, or larger than any buffer", count),
                       "correct the shapes of the tile and of the GlobalTensor");
  }
  return {count, stride_bytes(global, elements)};
}

}  // namespace ascsim::isa
