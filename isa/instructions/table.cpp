#include "isa/instructions/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/machine/problem.hpp"

namespace ascsim::isa {
namespace {

// Above the size of any device's memory, and low enough that no product below overflows.
constexpr int64_t kLargest = int64_t{1} << 40;

void require(bool holds, const GlobalOperand& table, std::string_view problem) {
  if (holds) return;
  const auto& s = table.shape;
  throw OperandError(OperandError::Kind::OutOfBounds,
                     fmt::format("the table of shape [{}, {}, {}, {}, {}] {}", s[0], s[1], s[2], s[3], s[4], problem),
                     "check the table's shape and strides against the tile");
}

int64_t count_elements(const GlobalOperand& table) {
  int64_t elements = 1;
  for (const int64_t extent : table.shape) {
    require(extent > 0 && extent <= kLargest / elements, table, "is empty, or larger than any memory");
    elements *= extent;
  }
  return elements;
}

}  // namespace

Table::Table(const Instruction& instruction)
    : global_(instruction.global),
      by_rows_(instruction.settings.as<TableAccess>().by_rows),
      part_(valid_part(instruction.tiles[0])) {
  const auto& shape = global_.shape;
  const int64_t elements = count_elements(global_);
  for (int64_t& stride : global_.stride) stride = std::clamp(stride, -kLargest, kLargest);

  if (global_.layout == Layout::Nz) {
    require(shape[3] == kFractalLines && shape[4] * size_of(global_.type) == kBlockBytes && global_.stride[4] == 1,
            global_, "does not consist of fractals of 16 rows by 32 contiguous bytes");
    width_ = shape[0] * shape[1] * shape[4];
    slots_ = by_rows_ ? elements / width_ : elements;
    // A row moves whole, whatever the tile's valid width.
    if (by_rows_) part_.cols = width_;
    require_inside(instruction.tiles[0], part_, "block of the table's rows");
  } else if (!by_rows_) {
    slots_ = elements;
    width_ = 1;
  } else if (instruction.settings.as<TableAccess>().pipe == Pipe::Vector) {
    // A5's threads take the table as dense, whatever its strides.
    require(shape[4] == part_.cols, global_, "has rows of another width than the tile's valid region");
    slots_ = shape[3];
    width_ = pitch_ = part_.cols;
  } else {
    slots_ = elements / shape[4];
    width_ = part_.cols;
    pitch_ = global_.stride[3];
  }
}

Region Table::region(Access access) const {
  const int64_t size = size_of(global_.type);
  Region region{Space::Gm, access, size, reinterpret_cast<intptr_t>(global_.data), width_ * size};
  if (global_.layout == Layout::Nz) {
    region.burst = kBlockBytes;
    for (size_t dim = 0; dim < 4; ++dim) region.repetitions[3 - dim] = {global_.shape[dim], global_.stride[dim] * size};
  } else if (pitch_ == width_) {
    region.burst *= slots_;
  } else {
    region.repetitions[0] = {slots_, pitch_ * size};
  }
  return region;
}

int64_t Table::address(int64_t slot, int64_t col) const {
  const auto &shape = global_.shape, &stride = global_.stride;
  int64_t offset = 0;
  if (global_.layout == Layout::Nz) {
    const int64_t row = by_rows_ ? slot : slot / width_, across = by_rows_ ? col : slot % width_;
    const int64_t strip = across / shape[4];
    offset = strip / shape[1] * stride[0] + strip % shape[1] * stride[1] + row / kFractalLines * stride[2] +
             row % kFractalLines * stride[3] + across % shape[4];
  } else {
    offset = slot * pitch_ + col;
  }
  return reinterpret_cast<intptr_t>(global_.data) + offset * size_of(global_.type);
}

}  // namespace ascsim::isa
