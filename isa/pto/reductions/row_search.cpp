// TROWARGMAX and TROWARGMIN.
#include <cstring>
#include <utility>

#include "isa/machine/scalar/access.hpp"
#include "isa/pto/reductions/functions.hpp"

namespace ascsim::isa {
namespace reductions {
namespace {

using Result = VectorReduction::Result;

uint32_t index_at(const CoreMemory& memory, const Address& address, int64_t bytes) {
  uint32_t index = 0;
  std::memcpy(&index, memory.at(address), static_cast<size_t>(bytes));
  return index;
}

// Each repeat is reduced to a value and its index, which lie side by side in `tmp`.
class Search {
 public:
  Search(Lowering& out, VectorOpcode opcode, const RowSearch& call)
      : out_(out),
        opcode_(opcode),
        call_(call),
        type_(call.src.type),
        size_(size_of(type_)),
        lanes_(lanes_per_repeat(type_)),
        part_(valid_part(call.src)),
        tmp_{out.scratch(call.tmp), call.tmp.cols * size_of(call.tmp.type)} {}

  void lower() const {
    if (part_.cols > lanes_) return search_long_rows();
    const VectorOperand rows = going_down(Rows::of(call_.src));
    if (call_.values.is_absent()) {
      const Rows positions = rows_of(call_.positions);
      if (part_.cols < lanes_) out_.set_count_mode(false);
      reduce_short_rows(out_, reduction(positions.first, call_.positions.cols, rows, part_.rows, Result::Index),
                        part_.cols, positions.pitch);
      return end_counting(out_);
    }
    reduce_short_rows(out_, reduction(tmp_.first, 1, rows, part_.rows), part_.cols, 2 * size_);
    separate_pairs();
  }

 private:
  // The extremes of one level's repeats are the input of the next. The offsets are bytes in a row of `tmp`.
  struct Level {
    int64_t count;
    int64_t indices;
    int64_t values;
  };

  VectorReduction reduction(const Address& dst, int64_t stride, const VectorOperand& source, int64_t repeats,
                            Result result = Result::ValueAndIndex) const {
    return {opcode_, VectorReduction::Group::Repeat, type_, dst, stride, source, repeats, result};
  }

  void pick(const Address& dst, const Address& pairs, VectorCompaction::Pattern pattern) const {
    emit(out_, VectorCompaction{type_, dst, {pairs}, pattern});
    out_.barrier();
  }

  // The library widens 16-bit positions in place with one instruction, and its tests pass so on boards, whose reads run
  // ahead of their writes. Going from the last repeat to the first gives the same values here.
  void widen_positions() const {
    constexpr int64_t kLanes = lanes_per_repeat(DType::F32), kMostRowsTested = 272;
    if (part_.rows > kMostRowsTested) {
      out_.report(Problem::Kind::Risky,
                  "widens so many positions in place that a board may overwrite some before it has read them",
                  "use positions of 16 bits, or a row-major tile for them");
    }
    const Address first = at(call_.positions);
    for (int64_t row = round_up(part_.rows, kLanes) - kLanes; row >= 0; row -= kLanes) {
      out_.set_mask(0, std::min(kLanes, part_.rows - row));
      emit(out_, VectorOperation{VectorOpcode::Convert,
                                 DType::I16,
                                 DType::F32,
                                 Rounding::Default,
                                 {at(call_.positions, row)},
                                 {first + row * size_}});
    }
    out_.barrier();
    if (part_.rows > kLanes) out_.set_mask(0, part_.rows);
    emit(out_, VectorOperation{VectorOpcode::Convert, DType::F32, DType::I32, Rounding::Truncate, {first}, {first}});
    out_.barrier();
  }

  // The vector unit can fill a column. Any other tile is left to the scalar unit.
  void separate_pairs() const {
    const TileOperand &values = call_.values, &positions = call_.positions;
    if (values.cols == 1 || positions.cols == 1) begin_counting(out_, 2 * part_.rows);
    if (values.cols == 1) pick(at(values), tmp_.first, VectorCompaction::Even);
    if (positions.cols == 1) pick(at(positions), tmp_.first, VectorCompaction::Odd);
    if (positions.cols == 1 && size_of(positions.type) > size_ && part_.rows > 0) widen_positions();
    end_counting(out_);
    if (values.cols == 1 && positions.cols == 1) return;

    const Rows pairs{tmp_.first, 2 * size_};
    out_.hand_over(Pipe::Vector, Pipe::Scalar);
    if (positions.cols != 1) store_each(positions, shifted(pairs, size_));
    if (values.cols != 1) store_each(values, pairs);
    out_.hand_over(Pipe::Scalar, Pipe::Vector);
  }

  // For each row, the element at `from` is led back through the levels' indices, and goes to the tile.
  void store_each(const TileOperand& tile, const Rows& from, const std::vector<Level>& levels = {}) const {
    const Rows to = rows_of(tile);
    const int64_t bytes = size_of(tile.type);
    Footprint footprint{elements_of(to, Access::Write, part_.rows, bytes, tile.type),
                        elements_of(from, Access::Read, part_.rows, size_, type_)};
    for (const Level& level : levels)
      footprint.push_back(
          elements_of(shifted(tmp_, level.indices), Access::Read, part_.rows, level.count * size_, type_));
    const auto values = [=, rows = part_.rows, tmp = tmp_, size = size_, lanes = lanes_](const CoreMemory& memory) {
      for (int64_t row = 0; row < rows; ++row) {
        int64_t element = index_at(memory, start_of(from, row), size);
        for (size_t left = levels.size(); left > 0; --left) {
          const auto& level = levels[left - 1];
          // Only a tmp tile that is too narrow, which is reported, leads outside the indices.
          const int64_t place = std::min(element, level.count - 1);
          element = element * lanes + index_at(memory, start_of(tmp, row) + level.indices + place * size, size);
        }
        std::memcpy(memory.at(start_of(to, row)), &element, static_cast<size_t>(bytes));
      }
    };
    emit(out_, ScalarLoop{std::move(footprint), part_.rows * (2 + std::ssize(levels)), values});
  }

  void search_long_rows() const {
    std::vector<Level> levels;
    for (int64_t count = part_.cols, start = 0; count > lanes_; start = round_up(count * size_, kBlockBytes)) {
      count = ceil_div(count, lanes_);
      levels.push_back({count, start, start + round_up(2 * count * size_, kBlockBytes)});
    }
    const Rows best = shifted(tmp_, levels.back().values);
    require_scratch_rows(out_, tmp_, part_.rows, levels.back().values + 2 * size_, type_);

    out_.set_count_mode(true);
    for (int64_t row = 0; row < part_.rows; ++row) {
      const Address tmp = start_of(tmp_, row);
      Address source = at(call_.src, row);
      const auto reduce = [&](const Address& pairs, int64_t count) {
        out_.set_mask(0, count);
        emit(out_, reduction(pairs, 1, {source}, 1));
        out_.barrier();
      };
      int64_t count = part_.cols;
      for (const Level& level : levels) {
        reduce(tmp + level.indices, std::exchange(count, level.count));
        source = tmp + level.values;
        out_.set_mask(0, 2 * count);
        pick(source, tmp + level.indices, VectorCompaction::Even);
        pick(tmp + level.indices, tmp + level.indices, VectorCompaction::Odd);
      }
      reduce(source, count);
    }
    end_counting(out_);
    out_.hand_over(Pipe::Vector, Pipe::Scalar);
    store_each(call_.positions, shifted(best, size_), levels);
    if (!call_.values.is_absent()) store_each(call_.values, best);
    out_.hand_over(Pipe::Scalar, Pipe::Vector);
  }

  Lowering& out_;
  VectorOpcode opcode_;
  const RowSearch& call_;
  DType type_;
  int64_t size_, lanes_;
  Rectangle part_;
  Rows tmp_;
};

DefinitionOf<RowSearch> row_search(const Signature& signature, VectorOpcode opcode) {
  return define<RowSearch>(signature, [opcode](Lowering& out, const RowSearch& call) {
    const Rectangle part = valid_part(call.src);
    for (const TileOperand& result : {call.positions, call.values})
      require_filled(out, result.valid_rows, part.cols == 0 ? 0 : part.rows, "rows");
    out.on_a5() ? emit(out, function_of(call, binary_of(opcode))) : Search(out, opcode, call).lower();
  });
}

}  // namespace
}  // namespace reductions

namespace ops {
const DefinitionOf<RowSearch> trowargmax = reductions::row_search(signatures::trowargmax, VectorOpcode::Max);
const DefinitionOf<RowSearch> trowargmin = reductions::row_search(signatures::trowargmin, VectorOpcode::Min);
}  // namespace ops

}  // namespace ascsim::isa
