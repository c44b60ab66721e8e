// TGATHER by a comparison.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/reorder/lookup.hpp"
#include "isa/machine/scalar/access.hpp"
#include "isa/machine/vector/reduction.hpp"
#include "isa/pto/reorder/shuffle.hpp"
#include "pto/instructions/gather.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kPositionBytes = sizeof(uint32_t);

// A2/A3 keeps the comparison's bits in tmp. Behind that tile come the position of every element, and the thresholds
// in the source's type.
class SearchOnA2A3 {
 public:
  SearchOnA2A3(Lowering& out, const MatchGather& call)
      : out_(out),
        call_(call),
        part_(valid_part(call.src)),
        elements_(int64_t{call.src.rows} * call.src.cols),
        bits_{out.scratch(call.tmp), call.tmp.cols},
        positions_(Lowering::hidden_scratch(bits_.first.offset + call.tmp.rows * bits_.pitch)),
        thresholds_(positions_ + elements_ * kPositionBytes) {}

  void run() {
    if (part_.rows > 1 && ceil_div(part_.cols, 8) > bits_.pitch) {
      out_.report(Problem::Kind::Harmful, "has rows of bits that run into each other in its tmp tile, as on a board",
                  fmt::format("give the tmp tile at least {} columns", ceil_div(part_.cols, 8)));
    }
    number_elements();
    convert_thresholds();
    out_.set_count_mode(false);
    out_.set_full_mask();
    // Whole batches end on a block of bits.
    constexpr int64_t kBatch = 240;
    const int64_t repeats = ceil_div(part_.cols, lanes_per_repeat(call_.src.type)), rest = repeats % kBatch;
    compare(0, repeats - rest, kBatch);
    if (rest > 0) compare(repeats - rest, repeats, rest);
    out_.barrier();
    pack_positions();
  }

 private:
  void number_elements() {
    const auto fill = [table = positions_, count = elements_, first = call_.first_position](const CoreMemory& memory) {
      for (int64_t i = 0; i < count; ++i)
        fill_elements(DType::U32, static_cast<uint64_t>(first + i), memory.at(table + i * kPositionBytes), 1);
    };
    emit(out_, ScalarLoop{{run_at(positions_, Access::Write, elements_ * kPositionBytes)}, elements_, fill});
    out_.hand_over(Pipe::Scalar, Pipe::Vector);
  }

  void convert_thresholds() {
    const DType type = call_.src.type;
    if (type == DType::I32)
      return emit_scalar_loop(out_, {size_of(type), thresholds_, at(call_.thresholds), {{{call_.src.rows, 1, 1}}}});
    emit(out_, VectorOperation{.opcode = VectorOpcode::Convert,
                               .type = type == DType::F16 ? DType::I16 : DType::I32,
                               .result_type = type,
                               .dst = {thresholds_},
                               .a = {at(call_.thresholds)},
                               .repeats = ceil_div(part_.rows, lanes_per_repeat(type))});
  }

  // The scalar unit fetches each row's threshold, even if there are no repeats.
  void compare(int64_t first_repeat, int64_t end, int64_t batch) {
    const TileOperand& src = call_.src;
    const int64_t size = size_of(src.type), lanes = lanes_per_repeat(src.type);
    for (int64_t row = 0; row < part_.rows; ++row) {
      out_.hand_over(Pipe::Vector, Pipe::Scalar);
      const uint64_t threshold = out_.read(thresholds_ + row * size, size);
      out_.hand_over(Pipe::Scalar, Pipe::Vector);
      for (int64_t repeat = first_repeat; repeat < end; repeat += batch) {
        emit(out_, VectorCompare{.relation = call_.mode == pto::CmpMode::GT ? Relation::Greater : Relation::Equal,
                                 .type = src.type,
                                 .dst = bits_.first + row * bits_.pitch + repeat * lanes / 8,
                                 .a = {at(src, row, repeat * lanes)},
                                 .scalar = {threshold, true},
                                 .repeats = batch});
      }
    }
  }

  void pack_positions() {
    const TileOperand& dst = call_.dst;
    out_.set_count_mode(true);
    out_.set_mask(0, static_cast<uint64_t>(part_.cols));
    for (int64_t row = 0; row < part_.rows; ++row) {
      emit(out_, VectorCompaction{.type = DType::U32,
                                  .dst = at(dst, row),
                                  .source = {positions_ + row * call_.src.cols * kPositionBytes},
                                  .pattern = VectorCompaction::ByBits,
                                  .bits = bits_.first + row * bits_.pitch});
      out_.hand_over(Pipe::Vector, Pipe::Scalar);
      const uint64_t found = out_.read(results::kKeptCount, sizeof found);
      emit(out_, ElementAccess{at(call_.counts) + row * kPositionBytes, kPositionBytes, {found, true}});
      if (static_cast<int64_t>(found) <= (dst.rows - row) * dst.cols) continue;
      out_.report(
          Problem::Kind::Risky,
          "finds more matches than its result holds; a board overwrites what lies behind it, and so does this run",
          "give the result as many rows and columns as the source");
    }
    out_.set_count_mode(false);
    out_.set_full_mask();
  }

  Lowering& out_;
  const MatchGather& call_;
  Rectangle part_;
  int64_t elements_;
  Rows bits_;
  Address positions_;
  Address thresholds_;
};

// A5 compares all but half as unsigned integers, a float after rounding it to int32_t.
double comparable_on_a5(DType type, const std::byte* from) {
  if (!is_real(type))
    return static_cast<double>(read_lane<int64_t>(type, from) & ((int64_t{1} << 8 * size_of(type)) - 1));
  const double real = read_lane<float>(type, from);
  if (type == DType::F16) return real;
  if (std::isnan(real)) return 0;
  return static_cast<uint32_t>(static_cast<int32_t>(std::clamp<double>(std::nearbyint(real), INT32_MIN, INT32_MAX)));
}

// It numbers the lanes of the registers that it loads, and counts its matches in bytes.
void list_matches_on_a5(const MatchGather& call, const CoreMemory& memory) {
  const TileOperand& src = call.src;
  const int64_t positions_per_row = round_up(src.valid_cols, size_of(src.type) == 1 ? 128 : 64);
  const int64_t threshold_bytes = size_of(call.thresholds.type);
  for (int64_t row = 0; row < src.valid_rows; ++row) {
    const int64_t bits = unsigned_at(memory.at(at(call.thresholds) + row * threshold_bytes), threshold_bytes);
    const auto threshold = static_cast<double>(src.type == DType::F16 ? static_cast<int16_t>(bits) : bits);
    int64_t found = 0;
    for (int64_t col = 0; col < src.valid_cols; ++col) {
      const double value = comparable_on_a5(src.type, element(memory, src, row, col));
      if (!(call.mode == pto::CmpMode::GT ? value > threshold : value == threshold)) continue;
      const auto position = static_cast<uint64_t>(call.first_position + row * positions_per_row + col);
      if (found < call.dst.cols) fill_elements(DType::U32, position, element(memory, call.dst, row, found), 1);
      ++found;
    }
    fill_elements(DType::U32, static_cast<uint64_t>(found * kPositionBytes),
                  memory.at(at(call.counts) + row * kPositionBytes), 1);
  }
}

void gather_matches(Lowering& out, const MatchGather& call) {
  if (!out.on_a5()) return SearchOnA2A3(out, call).run();
  const Rectangle part = valid_part(call.src), result{part.rows, std::min<int64_t>(part.cols, call.dst.cols)};
  require_inside(call.dst, result, "result");
  emit(out, VectorFunction{{region_of(call.dst, Access::Write, result), region_of(call.src, Access::Read, part),
                            run_at(at(call.thresholds), Access::Read, part.rows * size_of(call.thresholds.type)),
                            run_at(at(call.counts), Access::Write, part.rows * kPositionBytes)},
                           {loop_by_rows(VectorClass::Binary, call.src.type, {part.rows, part.cols}),
                            loop_by_rows(VectorClass::Unary, call.dst.type, {part.rows, part.cols})},
                           [call](const CoreMemory& memory) { list_matches_on_a5(call, memory); }});
}

}  // namespace

namespace ops {
const DefinitionOf<MatchGather> tgather_matches = define<MatchGather>(signatures::tgather_matches, gather_matches);
}  // namespace ops

}  // namespace ascsim::isa
