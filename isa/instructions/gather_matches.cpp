// TGATHER by a comparison: lists, row by row, the positions of the elements that match the row's threshold.
#include <algorithm>
#include <cmath>
#include <utility>

#include "isa/instructions/indices.hpp"
#include "isa/instructions/inner_flags.hpp"
#include "isa/instructions/vector_work.hpp"
#include "isa/machine/values/lanes.hpp"
#include "pto/instructions/gather.hpp"

namespace ascsim::isa {
namespace {

enum Operand : uint8_t { kResult, kSource, kThresholds, kCounts, kTmp };

constexpr int64_t kPositionBytes = 4;

// A2/A3 keeps the comparison's bits in `tmp`. After that tile come the position of every element, and the thresholds.
Region position_table(const Instruction& instruction, Access access) {
  const TileOperand &src = instruction.tiles[kSource], &tmp = instruction.tiles[kTmp];
  return run_of(Space::Ub, access, int64_t{tmp.address} + int64_t{tmp.rows} * tmp.cols,
                int64_t{src.rows} * src.cols * kPositionBytes);
}

Plan plan_positions(const Instruction& instruction, Architecture /*architecture*/) {
  const Region table = position_table(instruction, Access::Write);
  return {Pipe::Scalar, {table}, ScalarWork{table.burst / kPositionBytes}};
}

void write_positions(const Instruction& instruction, const CoreMemory& memory) {
  const Region table = position_table(instruction, Access::Write);
  uint32_t position = instruction.settings.as<MatchSearch>().first_position;
  for (int64_t done = 0; done < table.burst; done += kPositionBytes) {
    fill_elements(DType::U32, position++, memory.at(Space::Ub, table.base + done), 1);
  }
}

Region one_per_row(const TileOperand& tile, Access access, int64_t rows) {
  TileOperand flat = tile;
  flat.cols *= std::exchange(flat.rows, 1);
  require_inside(flat, {1, rows}, "list with an entry per row");
  return run_of(Space::Ub, access, tile.address, rows * size_of(tile.type));
}

Plan plan_matches(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[kResult], &src = instruction.tiles[kSource];
  const Rectangle part = valid_part(src), result{part.rows, std::min<int64_t>(part.cols, dst.cols)};
  require_inside(dst, result, "result");
  const VectorWork work{
      .steps = {step(VectorClass::Binary, src.type, part.rows, ceil_div(part.cols, elements_per_repeat(src.type))),
                step(VectorClass::Unary, dst.type, part.rows, ceil_div(part.cols, elements_per_repeat(dst.type)))},
      .inner_barriers = 1,
      // On A2/A3 the scalar unit fetches each row's threshold and stores its count.
      .scalar_round_trips = architecture == Architecture::A2A3 ? 2 * part.rows : 0};
  Plan plan = vector_plan(architecture, work,
                          {region_of(dst, Access::Write, result), region_of(src, Access::Read, part),
                           one_per_row(instruction.tiles[kThresholds], Access::Read, part.rows),
                           one_per_row(instruction.tiles[kCounts], Access::Write, part.rows)});
  if (architecture == Architecture::A5) return plan;
  const Region table = position_table(instruction, Access::Read);
  const int64_t bits = instruction.tiles[kTmp].address;
  plan.footprint.push_back(table);
  plan.footprint.push_back(run_of(Space::Ub, Access::Write, bits, table.base - bits));
  plan.footprint.push_back(run_of(Space::Ub, Access::Write, table.base + table.burst, part.rows * size_of(src.type)));
  return plan;
}

// A5 compares all but half as unsigned integers, a float after rounding it to int32_t.
bool compares_unsigned(DType type, Architecture architecture) {
  return architecture == Architecture::A5 && type != DType::F16;
}

double comparable_element(DType type, const std::byte* from, Architecture architecture) {
  if (!compares_unsigned(type, architecture)) {
    return is_real(type) ? double{read_lane<float>(type, from)} : static_cast<double>(read_lane<int64_t>(type, from));
  }
  if (!is_real(type)) {
    return static_cast<double>(read_lane<int64_t>(type, from) & ((int64_t{1} << 8 * size_of(type)) - 1));
  }
  const double whole = std::nearbyint(double{read_lane<float>(type, from)});
  if (std::isnan(whole)) return 0;
  return static_cast<uint32_t>(static_cast<int32_t>(std::clamp<double>(whole, INT32_MIN, INT32_MAX)));
}

double comparable_threshold(DType element_type, int64_t bits, Architecture architecture) {
  if (compares_unsigned(element_type, architecture)) return static_cast<double>(bits);
  const int32_t whole = size_of(element_type) == 2 ? static_cast<int16_t>(bits) : static_cast<int32_t>(bits);
  if (!is_real(element_type)) return whole;
  auto real = static_cast<float>(whole);
  if (architecture == Architecture::A2A3) round_lanes(element_type, std::span(&real, 1));
  return real;
}

void list_matches(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[kResult], &src = instruction.tiles[kSource];
  const TileOperand &thresholds = instruction.tiles[kThresholds], &counts = instruction.tiles[kCounts];
  const auto [greater, first_position] = instruction.settings.as<MatchSearch>();
  // A5 numbers the lanes of the registers that it loads, and counts its matches in bytes.
  const bool is_a5 = memory.architecture == Architecture::A5;
  const int64_t positions_per_row = is_a5 ? round_up(src.valid_cols, size_of(src.type) == 1 ? 128 : 64) : src.cols;

  for (int64_t row = 0; row < src.valid_rows; ++row) {
    const std::byte* stored = memory.at(Space::Ub, thresholds.address + row * size_of(thresholds.type));
    const double threshold = comparable_threshold(src.type, read_index(thresholds.type, stored), memory.architecture);
    int64_t found = 0;
    for (int64_t col = 0; col < src.valid_cols; ++col) {
      const double value = comparable_element(src.type, element(memory, src, row, col), memory.architecture);
      if (!(greater ? value > threshold : value == threshold)) continue;
      const auto position = static_cast<uint64_t>(first_position + row * positions_per_row + col);
      if (found < dst.cols) fill_elements(dst.type, position, element(memory, dst, row, found), 1);
      ++found;
    }
    fill_elements(counts.type, static_cast<uint64_t>(is_a5 ? found * kPositionBytes : found),
                  memory.at(Space::Ub, counts.address + row * size_of(counts.type)), 1);
  }
}

}  // namespace

namespace ops {
const Definition tgather_positions{"TGATHER", plan_positions, write_positions};
const Definition tgather_matches{"TGATHER", plan_matches, list_matches};
}  // namespace ops

void issue_match_search(const Operands& operands, Architecture target, const Call& call) {
  wait_for_events(call);
  if (target == Architecture::A2A3) {
    issue(ops::tgather_positions, operands, call.site);
    order_pipes({PIPE_S}, {PIPE_V}, call.site);
  }
  issue(ops::tgather_matches, operands, call.site);
}

}  // namespace ascsim::isa
