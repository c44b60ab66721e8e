#include "isa/pto/copy/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa::copies {
namespace {

// With 32-bit indices, no product below overflows.
constexpr int64_t kMostElements = int64_t{1} << 40, kLargestStride = int64_t{1} << 28;

}  // namespace

Table::Table(Lowering& out, const TableAccess& call) : call_(call), part_(valid_part(call.tile)) {
  const auto& shape = call_.global.shape;
  require_sane(shape, kMostElements);
  const int64_t elements = shape[0] * shape[1] * shape[2] * shape[3] * shape[4];
  const bool is_nz = call.global.layout == Layout::Nz;
  if (elements == 0 || (is_nz && (shape[3] != kFractalLines || shape[4] != block_elements(call.tile.type)))) {
    throw OperandError(OperandError::Kind::Operand,
                       fmt::format("the table of shape [{}] is empty, or its fractals are not 16 rows of 32 bytes",
                                   fmt::join(shape, ", ")),
                       "check the table's shape against the tile");
  }
  for (int64_t& stride : call_.global.stride) stride = std::clamp(stride, -kLargestStride, kLargestStride);

  slots_ = elements;
  if (is_nz) {
    width_ = shape[0] * shape[1] * shape[4];
    // A row moves whole, whatever the tile's valid width.
    if (call.by_rows) std::tie(slots_, part_.cols) = std::pair(elements / width_, width_);
  } else if (call.by_rows && out.on_a5() && call.tile.space == Space::Ub) {
    slots_ = shape[3];
    width_ = pitch_ = part_.cols;
    if (slots_ > 1 && pitch_ > 0 && (shape[4] != pitch_ || call.global.stride[3] > pitch_)) {
      out.report(Problem::Kind::Harmful,
                 fmt::format("has a table with rows of {} elements, {} apart; A5 takes them to follow each other at "
                             "the tile's valid width of {}, and so does this run",
                             shape[4], call.global.stride[3], pitch_),
                 "use a table without gaps that is as wide as the tile's valid part");
    }
  } else if (call.by_rows) {
    slots_ = elements / shape[4];
    width_ = part_.cols;
    pitch_ = call_.global.stride[3];
  }
  report_few_indices(out);
}

void Table::report_few_indices(Lowering& out) const {
  const TileOperand& indices = call_.indices;
  if (indices.is_absent() || part_.rows * part_.cols == 0) return;
  const Rectangle given = valid_part(indices);
  if (call_.by_rows ? given.rows * given.cols >= part_.rows : given.rows >= part_.rows && given.cols >= part_.cols)
    return;
  out.report(Problem::Kind::Harmful,
             fmt::format("has {} x {} valid indices for a tile of {} x {}; a board takes the others from what lies "
                         "beyond them, and so does this run",
                         given.rows, given.cols, part_.rows, part_.cols),
             call_.by_rows ? "give it an index for each row" : "give it an index for each element");
}

Region Table::region(Access access) const {
  const GlobalOperand& global = call_.global;
  const int64_t size = size_of(global.type);
  Region region{Space::Gm, access, size, 0, width_ * size};
  if (global.layout == Layout::Nz) {
    region.burst = kBlockBytes;
    for (size_t dim = 0; dim < 4; ++dim) region.repetitions[3 - dim] = {global.shape[dim], global.stride[dim] * size};
  } else if (pitch_ == width_) {
    region.burst *= slots_;
  } else {
    region.repetitions[0] = {slots_, pitch_ * size};
  }
  region.role = Role::Indexed;
  return region;
}

// The indices of rows follow each other in memory, whatever the shape that holds them.
Region Table::index_region() const {
  if (!call_.by_rows && !call_.indices.is_absent()) return region_of(call_.indices, Access::Read, part_);
  Region region = run_at(index_address(0, 0), Access::Read, (call_.by_rows ? part_.rows : part_.cols) * kIndexBytes);
  if (!call_.by_rows) region.repetitions[0] = {part_.rows, index_address(1, 0).offset - region.base};
  return region;
}

Address Table::address(int64_t slot, int64_t col) const {
  const auto &shape = call_.global.shape, &stride = call_.global.stride;
  int64_t offset = slot * pitch_ + col;
  if (call_.global.layout == Layout::Nz) {
    const int64_t row = call_.by_rows ? slot : slot / width_, across = call_.by_rows ? col : slot % width_;
    const int64_t strip = across / shape[4];
    offset = strip / shape[1] * stride[0] + strip % shape[1] * stride[1] + row / kFractalLines * stride[2] +
             row % kFractalLines * stride[3] + across % shape[4];
  }
  return kGlobalStart + offset * size_of(call_.global.type);
}

Address Table::index_address(int64_t row, int64_t col) const {
  const bool is_global = call_.indices.is_absent();
  const Address first = is_global ? kGlobalStart + call_.for_l1.offset : at(call_.indices);
  if (call_.by_rows) return first + row * kIndexBytes;
  return is_global ? first + (row * bytes_of(DType::U32, call_.for_l1.pitch) + col * kIndexBytes)
                   : at(call_.indices, row, col);
}

Address Table::element_address(int64_t row, int64_t col) const {
  const Address in_tile = at(call_.tile, row, col);
  if (in_tile.space == Space::Ub) return in_tile;
  return kGlobalStart + (call_.for_l1.staging_offset + in_tile.offset - call_.tile.address);
}

std::optional<int64_t> Table::slot_of(uint32_t index) const {
  if (index < slots_ || call_.beyond == Beyond::Report) return index;
  if (call_.beyond == Beyond::Drop) return std::nullopt;
  return call_.beyond == Beyond::Clamp ? slots_ - 1 : index % slots_;
}

std::string Table::describe_stray(int64_t index) const {
  return fmt::format("the index {} lies beyond the {} {} of the table", index, slots_,
                     call_.by_rows ? "rows" : "elements");
}

void update_element(pto::ScatterAtomicOp update, DType type, const std::byte* from, std::byte* to) {
  using enum pto::ScatterAtomicOp;
  if (update == None) return copy_bytes(from, to, size_of(type));
  with_lane_type(type, [&]<typename Lane>(Lane result) {
    const auto held = read_lane<Lane>(type, to), given = read_lane<Lane>(type, from);
    apply(update == Add   ? Binary::Add
          : update == Max ? Binary::Max
                          : Binary::Min,
          &held, &given, std::span(&result, 1));
    write_lanes(type, std::span<const Lane>(&result, 1), to);
  });
}

}  // namespace ascsim::isa::copies
