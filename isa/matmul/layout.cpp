#include "isa/matmul/layout.hpp"

#include <fmt/format.h>

#include "isa/ascendc/call.hpp"

namespace ascsim::ascendc {
namespace {

constexpr int64_t kPairOfGroups = 2 * kScaleGroup;

bool is_of_scales(Feeding which) { return which >= Feeding::ScalesOfA; }

// MDL loads `step` base tiles at a time. The other templates load them one by one, and keep as many.
StorePlan plan_store(const Product& product, Feeding which) {
  const TCubeTiling& tiling = product.tiling;
  const MatmulConfig& config = product.kind->config;
  const Operand& operand = operand_of(product, which);
  if ((is_of_scales(which) && !product.kind->is_scaled) || operand.place.space == Space::L1) return {};
  const bool left = is_left(which);
  const bool loads_many = (config.doMultiDataLoad || config.doSpecialMDL) && operand.load == nullptr;
  const int64_t side_steps = loads_many ? (left ? tiling.stepM : tiling.stepN) : 1,
                k_steps = loads_many ? (left ? tiling.stepKa : tiling.stepKb) : 1;
  StorePlan plan{side_steps * (left ? tiling.baseM : tiling.baseN), k_steps * tiling.baseK,
                 std::clamp<int64_t>((left ? tiling.depthA1 : tiling.depthB1) / (side_steps * k_steps), 1,
                                     StorePlan::kMostBuffers)};
  if (is_of_scales(which)) {
    const auto factor = [&](int first) {
      const auto packed = static_cast<uint32_t>(loads_many ? tiling.mxTypePara : 0);
      return std::max<int64_t>(1, static_cast<int64_t>(BitField{first + (left ? 0 : 8), 7}.of(packed)));
    };
    plan.side *= factor(16);
    plan.k = plan.k * factor(0) / kPairOfGroups;
  }
  plan.bytes = round_up(bytes_in_l1(operand, {{0, plan.side}, {0, plan.k}}), kFractalBytes);
  return plan;
}

int64_t l0_bytes(const Product& product, const Operand& operand, int64_t side) {
  const int64_t k_unit = operand.has_k_in_lines ? operand.line() : std::max(kFractalLines, operand.line());
  return padded_side(operand, side) * operand.bytes_of(round_up(product.tiling.baseK, k_unit));
}

}  // namespace

const Operand& operand_of(const Product& product, Feeding which) {
  return product.*std::array{&Product::a, &Product::b, &Product::a_scales, &Product::b_scales}[index_of(which)];
}

Window whole_of(const Product& product, Feeding which) {
  return {{0, is_left(which) ? product.part.m : product.part.n},
          {0, ceil_div(product.part.k, is_of_scales(which) ? kPairOfGroups : 1)}};
}

Window window_of(const Product& product, Feeding which, const Tile& tile, int64_t k_step) {
  const TCubeTiling& tiling = product.tiling;
  const int64_t first = k_step * tiling.baseK, count = std::min<int64_t>(tiling.baseK, product.part.k - first);
  const int64_t unit = is_of_scales(which) ? kPairOfGroups : 1;
  return {is_left(which) ? Interval{tile.row * tiling.baseM, tile.rows} : Interval{tile.col * tiling.baseN, tile.cols},
          {first / unit, ceil_div(count, unit)}};
}

BufferLayout lay_out(const Product& product, int64_t l1_first) {
  const TCubeTiling& tiling = product.tiling;
  BufferLayout layout;
  int64_t bytes_of_each = 0;
  bool has_pairs = true;
  for (const Feeding which : kFeedings) {
    const StorePlan& plan = layout.stores[index_of(which)] = plan_store(product, which);
    bytes_of_each += plan.bytes;
    has_pairs = has_pairs && plan.buffers <= 2;
  }
  const int64_t cols = padded_side(product.b, tiling.baseN);
  const int64_t bias_bytes = product.bias.place.space == Space::Gm && product.bias.place.is_given() ? 4 * cols : 0;
  const int64_t scales_bytes =
      product.scales.place.space == Space::Gm && product.scales.place.is_given() ? 8 * cols : 0;
  // With one buffer of each operand in either half of L1, MTE2 and MTE1 work in different banks.
  const bool uses_halves = product.kind->config.enableL1BankConflictOptimise && has_pairs &&
                           l1_first + bytes_of_each + bias_bytes + scales_bytes <= kL1Bytes / 2;
  int64_t next = l1_first;
  for (StorePlan& plan : layout.stores) {
    plan.stride = uses_halves ? kL1Bytes / 2 : plan.bytes;
    plan.first = std::exchange(next, next + plan.bytes * (uses_halves ? 1 : plan.buffers));
  }
  layout.bias = next;
  layout.scales = next + bias_bytes;
  layout.l1_end = uses_halves ? next + kL1Bytes / 2 : layout.scales + scales_bytes;
  layout.l0a_bytes = l0_bytes(product, product.a, tiling.baseM);
  layout.l0b_bytes = l0_bytes(product, product.b, tiling.baseN);
  layout.l0c_bytes = 4 * padded_side(product.a, tiling.baseM) * cols;
  return layout;
}

void check_tiling(const Product& product, Site site) {
  const TCubeTiling& tiling = product.tiling;
  const auto require = [&](bool holds, const auto& describe, const char* fix) {
    if (!holds) stop_kernel("Matmul", Problem::Kind::Fatal, "cannot follow its tiling: " + describe(), fix, site);
  };
  const auto base = [&] {
    return fmt::format("the base tile is {} x {} x {}", tiling.baseM, tiling.baseN, tiling.baseK);
  };
  require(std::min({tiling.baseM, tiling.baseN, tiling.baseK}) > 0, base,
          "pass REGIST_MATMUL_OBJ or Init a tiling for which GetTiling did not return -1");
  require(
      std::min({tiling.stepM, tiling.stepN, tiling.stepKa, tiling.stepKb, tiling.depthA1, tiling.depthB1}) > 0,
      [] { return std::string("a step or a depth is not positive"); }, "make each at least 1");
  const auto is_whole = [&](const Operand& operand, int64_t side, int64_t part) {
    const int64_t k_unit = product.kind->is_scaled  ? kPairOfGroups
                           : operand.has_k_in_lines ? operand.line()
                                                    : kFractalLines;
    return (side >= part || side == padded_side(operand, side)) &&
           (tiling.baseK >= product.part.k || tiling.baseK % k_unit == 0);
  };
  require(is_whole(product.a, tiling.baseM, product.part.m) && is_whole(product.b, tiling.baseN, product.part.n), base,
          "make its sides multiples of 16, and of 32 bytes along the rows of A and B; an MX product's k one of 64");

  const BufferLayout layout = lay_out(product, 0);
  const auto require_room = [&](const char* buffer, int64_t bytes, int64_t room, const char* fix) {
    require(
        bytes <= room, [&] { return fmt::format("it needs {} bytes of {}, which has {}", bytes, buffer, room); }, fix);
  };
  require_room("L0A", layout.l0a_bytes, kL0Bytes, "lower baseM or baseK");
  require_room("L0B", layout.l0b_bytes, kL0Bytes, "lower baseN or baseK");
  require_room("L0C", layout.l0c_bytes, l0c_bytes(), "lower baseM or baseN");
  require_room("L1", layout.l1_end, kL1Bytes, "lower depthA1 or depthB1, with their steps");
}

}  // namespace ascsim::ascendc
