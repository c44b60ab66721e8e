// A5's expansions of rows and columns.
#include "isa/pto/reductions/functions.hpp"

namespace ascsim::isa::reductions {
namespace {

VectorStep copying(const TileOperand& dst) {
  return loops(VectorClass::Unary, dst.type, dst.valid_rows, strips_of(dst.valid_cols, dst.type));
}

UbStream stream_at(const Address& address, int64_t block_stride, int64_t repeat_bytes) {
  return {static_cast<int32_t>(address.offset / kBlockBytes), static_cast<int32_t>(block_stride),
          static_cast<int32_t>(repeat_bytes / kBlockBytes)};
}

// A difference of floats is fused with its exponential.
VectorSteps steps_of(const Spreading& spreading, bool by_strips, const UbStream& values) {
  const DType type = spreading.dst.type;
  const auto [opcode, exponentiates] = spreading.combining;
  const Rectangle part = valid_part(spreading.dst);
  VectorStep step = loops_over(opcode == VectorOpcode::Divide ? VectorClass::Divide : VectorClass::Binary, type, part);
  const VectorStep exponential = loops_over(VectorClass::Exp, type, part);
  if (exponentiates) return type == DType::F32 ? VectorSteps{exponential} : VectorSteps{step, exponential};
  for (const Rows& rows : {Rows::of(spreading.dst), rows_of(spreading.matrix)})
    step.streams.push_back(stream_at(rows.first, 1, by_strips ? rows.pitch : kRepeatBytes));
  step.streams.push_back(values);
  return {step};
}

// `spread(row, lanes)` gives what a row of the matrix is combined with. The lanes keep that from row to row.
template <typename Spread>
VectorFunction combining_function(const Spreading& spreading, const Region& values, VectorSteps steps, Spread spread) {
  const TileOperand& dst = spreading.dst;
  const Rows matrix = rows_of(spreading.matrix);
  Region read = elements_of(matrix, Access::Read, dst.valid_rows, dst.valid_cols * size_of(dst.type), dst.type);
  read.alignment = kBlockBytes;
  return {
      {region_of(dst, Access::Write, valid_part(dst)), read, values}, std::move(steps), [=](const CoreMemory& memory) {
        with_lane_type(dst.type, [&]<typename Lane>(Lane) {
          auto lanes = make_lanes<Lane>(dst.valid_cols), other = lanes;
          for (int64_t row = 0; row < dst.valid_rows; ++row) {
            spread(memory, row, std::span(other));
            read_lanes(dst.type, memory.at(start_of(matrix, row)), lanes);
            apply(binary_of(spreading.combining.opcode), (spreading.matrix_first ? lanes : other).data(),
                  (spreading.matrix_first ? other : lanes).data(), lanes);
            if constexpr (std::is_floating_point_v<Lane>) {
              if (spreading.combining.exponentiates) {
                round_lanes(dst.type, std::span(lanes));
                simd::exp(lanes);
              }
            }
            write_lanes(dst.type, lanes, element(memory, dst, row, 0));
          }
        });
      }};
}

}  // namespace

VectorFunction function_of(const RowExpansion& call) {
  const TileOperand &dst = call.dst, &src = call.src;
  return {{region_of(dst, Access::Write, valid_part(dst)), region_of(src, Access::Read, {dst.valid_rows, 1})},
          {copying(dst)},
          [=](const CoreMemory& memory) {
            for (int64_t row = 0; row < dst.valid_rows; ++row) {
              uint64_t bits = 0;
              copy_bytes(element(memory, src, row, 0), reinterpret_cast<std::byte*>(&bits), size_of(src.type));
              fill_elements(dst.type, bits, element(memory, dst, row, 0), dst.valid_cols);
            }
          }};
}

VectorFunction function_of(const ColumnExpansion& call) {
  const TileOperand& dst = call.dst;
  const Address row = at(call.src);
  const int64_t bytes = dst.valid_cols * size_of(dst.type);
  return {{region_of(dst, Access::Write, valid_part(dst)), run_at(row, Access::Read, bytes)},
          {copying(dst)},
          [=](const CoreMemory& memory) {
            for (int64_t to = 0; to < dst.valid_rows; ++to)
              copy_bytes(memory.at(row), element(memory, dst, to, 0), bytes);
          }};
}

VectorFunction function_over_rows(const Spreading& spreading) {
  const DType type = spreading.dst.type;
  const Rectangle part = valid_part(spreading.dst);
  const bool is_column = spreading.values.layout == Layout::Dn, by_strips = strips_of(part.cols, type) <= part.rows;
  const Rows values{at(spreading.values), is_column ? size_of(type) : kBlockBytes};
  const auto spread = [=]<typename Lane>(const CoreMemory& memory, int64_t row, std::span<Lane> lanes) {
    const std::byte* from = memory.at(start_of(values, row));
    if (is_column) return void(std::ranges::fill(lanes, read_lane<Lane>(type, from)));
    const auto block = std::min(lanes.size(), static_cast<size_t>(lanes_per_block(type)));
    read_lanes(type, from, lanes.first(block));
    for (size_t lane = block; lane < lanes.size(); ++lane) lanes[lane] = lanes[lane - block];
  };
  return combining_function(spreading, run_at(values.first, Access::Read, part.rows * values.pitch),
                            steps_of(spreading, by_strips, stream_at(values.first, 0, by_strips ? kBlockBytes : 0)),
                            spread);
}

VectorFunction function_over_columns(const Spreading& spreading) {
  const TileOperand& dst = spreading.dst;
  const Address values = at(spreading.values);
  const bool by_strips = (dst.static_rows && has_full_rows(dst)) || dst.rows == 1;
  const auto spread = [values, type = dst.type](const CoreMemory& memory, int64_t row, auto lanes) {
    if (row == 0) read_lanes(type, memory.at(values), lanes);
  };
  return combining_function(spreading, run_at(values, Access::Read, dst.valid_cols * size_of(dst.type)),
                            steps_of(spreading, by_strips, stream_at(values, 1, by_strips ? 0 : kRepeatBytes)), spread);
}

}  // namespace ascsim::isa::reductions
