// Chooses a tiling in three steps: each core's part, the base tile, and what L1 keeps.
#include "tiling/matmul_tiling.h"

#include <fmt/format.h>

#include <optional>

#include "ascendc/library/l1_plan.hpp"
#include "isa/machine/units.hpp"

namespace matmul_tiling {
namespace {

using ascsim::isa::ceil_div, ascsim::isa::round_up;
using Sides = TilingWishes::Sides;

constexpr int64_t kFractal = 16, kBlockBits = 256, kSumBytes = 4;

int64_t bits_of(DataType type) {
  using enum ge::DataType;
  if (type == DT_FLOAT || type == DT_INT32) return 32;
  if (type == DT_FLOAT16 || type == DT_BF16 || type == DT_BFLOAT16) return 16;
  return type == DT_INT4 || type == DT_FLOAT4_E2M1 || type == DT_FLOAT4_E1M2 ? 4 : 8;
}

// What each side of a tile must be a multiple of.
Sides units_of(const TilingWishes& wishes) {
  const int64_t square = std::max(kFractal, kBlockBits / bits_of(wishes.a.type));
  const auto is_turned = [](const TilingWishes::Matrix& matrix) {
    return matrix.is_transposed != (matrix.format == CubeFormat::COLUMN_MAJOR);
  };
  return {is_turned(wishes.a) ? square : kFractal,
          std::max(is_turned(wishes.b) ? kFractal : square, kBlockBits / bits_of(wishes.c.type)),
          wishes.is_scaled ? 64 : square};
}

// The lengths that one side of a core's part may have.
std::vector<int64_t> lengths_of(const TilingWishes& wishes, int64_t Sides::*side, int64_t most_cuts) {
  const int64_t whole = wishes.shape.*side;
  if (wishes.single.*side > 0) return {std::min(wishes.single.*side, whole)};
  // Each core finds an operand in TSCM at the same place, so it is not cut.
  const bool is_a_whole = side != &Sides::n && wishes.a.position == TPosition::TSCM;
  if (is_a_whole || (side != &Sides::m && wishes.b.position == TPosition::TSCM)) return {whole};
  const int64_t unit = std::max({units_of(wishes).*side, wishes.single_unit.*side, wishes.base.*side});
  std::vector<int64_t> lengths;
  for (int64_t cuts = 1; cuts <= most_cuts; ++cuts) {
    const int64_t length = std::min(round_up(ceil_div(whole, cuts), unit), whole);
    const bool is_allowed = length >= std::min(wishes.least_single.*side, whole) &&
                            (wishes.most_single.*side < 1 || length <= wishes.most_single.*side);
    if (is_allowed && (lengths.empty() || lengths.back() != length)) lengths.push_back(length);
  }
  return lengths;
}

// The cycles of the slowest core, for a cube that does 4,096 products of 16 bits in one and loads 64 bytes.
std::optional<Sides> choose_part(const TilingWishes& wishes) {
  const Sides& whole = wishes.shape;
  const bool is_fixed = wishes.single.m > 0 && wishes.single.n > 0;
  std::optional<Sides> best;
  std::tuple<bool, bool, bool, double> least;
  for (const int64_t k : lengths_of(wishes, &Sides::k, wishes.splits_k ? wishes.cores : 1)) {
    for (const int64_t n : lengths_of(wishes, &Sides::n, wishes.cores)) {
      for (const int64_t m : lengths_of(wishes, &Sides::m, wishes.cores)) {
        const int64_t cores = ceil_div(whole.m, m) * ceil_div(whole.n, n) * ceil_div(whole.k, k);
        if (cores > wishes.cores && !is_fixed) continue;
        double cycles = static_cast<double>(k) * (static_cast<double>(m * n) / 4096 + static_cast<double>(m + n) / 32);
        // Many kernels have no code for a shorter last part, least of all along k. Mixed ones launch a block for two
        // parts, and those that fetch tiles of a fixed size into UB often place them in one column.
        if (whole.m % m != 0 || whole.n % n != 0) cycles *= 1.25;
        const bool has_columns = wishes.c.position == TPosition::VECIN && wishes.base.n > 0 && n > wishes.base.n;
        const std::tuple cost(whole.k % k != 0, cores % 2 != 0 && wishes.cores % 2 == 0, has_columns, cycles);
        if (best && cost >= least) continue;
        best = {m, n, k};
        least = cost;
      }
    }
  }
  return best;
}

// The largest tile that leaves room for two in L0A and L0B loads the least.
std::optional<Sides> choose_base(const TilingWishes& wishes, const Sides& part) {
  const Sides units = units_of(wishes);
  const int64_t bits = bits_of(wishes.a.type);
  const auto sizes = [&](int64_t Sides::*side) {
    std::vector<int64_t> all = {wishes.base.*side};
    if (all[0] > 0) return all;
    all = {};
    for (int64_t size = 256; size >= units.*side; size /= 2)
      all.push_back(std::min(size, round_up(part.*side, units.*side)));
    return all;
  };
  // A tile that goes to UB leaves room there for as much again.
  const auto room = static_cast<int64_t>(wishes.room.l0CSize), in_ub = static_cast<int64_t>(wishes.room.ubSize) / 2;
  const bool is_free = wishes.base.m < 1 || wishes.base.n < 1;
  std::optional<Sides> best;
  int64_t least = 0;
  for (const int64_t n : sizes(&Sides::n)) {
    for (const int64_t m : sizes(&Sides::m)) {
      const bool fills_ub = wishes.c.position == TPosition::VECIN && m * n * bits_of(wishes.c.type) / 8 > in_ub;
      const int64_t loaded = ceil_div(part.m, m) * part.n + ceil_div(part.n, n) * part.m;
      if (m * n * kSumBytes > room || (is_free && fills_ub) || (best && loaded >= least)) continue;
      const int64_t fits = static_cast<int64_t>(wishes.room.l0ASize) / 2 * 8 / (std::max(m, n) * bits);
      const int64_t k = std::min(std::max(static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(fits))), units.k),
                                 round_up(part.k, units.k));
      best = {m, n, wishes.base.k > 0 ? wishes.base.k : k};
      least = loaded;
    }
  }
  return best;
}

// Returns what stands in the way, if anything.
const char* choose(const TilingWishes& wishes, TCubeTiling& tiling) {
  const Sides& whole = wishes.shape;
  if (std::min({whole.m, whole.n, whole.k, wishes.cores}) < 1) return "the shape and SetDim must be positive";
  const std::optional<Sides> part = choose_part(wishes);
  if (!part) return "no split among the cores of SetDim keeps to SetSingleShape and SetSingleRange";
  const std::optional<Sides> base = choose_base(wishes, *part);
  if (!base) return "no base tile fits L0C; lower SetFixSplit's, or raise SetBufferSpace's";
  if (base->m % kFractal != 0 || base->n % kFractal != 0) return "SetFixSplit takes multiples of 16";
  const int64_t bits = bits_of(wishes.a.type);
  const int64_t a_bytes = base->m * base->k * bits / 8, b_bytes = base->n * base->k * bits / 8;
  const auto copies = [](int64_t bytes, uint64_t room) {
    return std::min<int64_t>(static_cast<int64_t>(room) / bytes, 2);
  };
  const int64_t cores = ceil_div(whole.m, part->m) * ceil_div(whole.n, part->n) * ceil_div(whole.k, part->k);
  std::tie(tiling.usedCoreNum, tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK, tiling.baseM, tiling.baseN,
           tiling.baseK, tiling.dbL0A, tiling.dbL0B, tiling.dbL0C) =
      std::tuple(std::min(cores, wishes.cores), part->m, part->n, part->k, base->m, base->n, base->k,
                 copies(a_bytes, wishes.room.l0ASize), copies(b_bytes, wishes.room.l0BSize),
                 copies(base->m * base->n * kSumBytes, wishes.room.l0CSize));
  if (tiling.dbL0A == 0 || tiling.dbL0B == 0) return "the base tile does not fit L0A or L0B; lower SetFixSplit's";
  // With one row of tiles, going across lets A stay in L1.
  const bool goes_across = wishes.order == MatrixTraverse::NOSET ? part->m <= base->m && part->n > base->n
                                                                 : wishes.order == MatrixTraverse::FIRSTN;
  tiling.iterateOrder = goes_across ? 1 : 0;
  tiling.mxTypePara = wishes.is_scaled ? 0x01010101 : 0;

  const auto in_l1 = [&](const TilingWishes::Matrix& matrix, int64_t bytes) {
    return matrix.position == TPosition::TSCM ? 0 : bytes + (wishes.is_scaled ? round_up(bytes / 16, 512) : 0);
  };
  const int64_t rows = base->n * ((tiling.isBias != 0 ? 4 : 0) + (wishes.has_scales ? 8 : 0));
  const int64_t of_a = in_l1(wishes.a, a_bytes), of_b = in_l1(wishes.b, b_bytes);
  if (!ascsim::ascendc::plan_l1(tiling, of_a, of_b, bits, static_cast<int64_t>(wishes.room.l1Size) - rows))
    return "not even one base tile of A and of B fits L1";
  tiling.shareL1Size = static_cast<int32_t>(tiling.depthA1 * of_a + tiling.depthB1 * of_b + rows);
  tiling.shareL0CSize = static_cast<int32_t>(base->m * base->n * kSumBytes * tiling.dbL0C);
  tiling.batchM = tiling.batchN = tiling.singleBatchM = tiling.singleBatchN = 1;
  return nullptr;
}

}  // namespace

MatmulApiTilingBase::MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform) {
  using enum platform_ascendc::CoreMemType;
  PlatformInfo& room = wishes_.room;
  room.socVersion = platform.GetSocVersion();
  for (const auto& [memory, bytes] : {std::pair(L1, &room.l1Size),
                                      {L0_C, &room.l0CSize},
                                      {UB, &room.ubSize},
                                      {L0_A, &room.l0ASize},
                                      {L0_B, &room.l0BSize}})
    platform.GetCoreMemSize(memory, *bytes);
}

int64_t MatmulApiTilingBase::GetTiling(TCubeTiling& tiling) {
  TilingWishes wishes = wishes_;
  TCubeTiling chosen = wishes.given;
  Sides& shape = wishes.shape;
  // If only one of SetShape and SetOrgShape was called, it stands in for the other.
  for (const auto& [side, original] :
       {std::pair(&shape.m, &chosen.M), {&shape.n, &chosen.N}, {&shape.k, &chosen.Ka}, {&shape.k, &chosen.Kb}}) {
    if (*side < 1) *side = *original;
    if (*original < 1) *original = static_cast<int32_t>(*side);
  }
  if (const char* obstacle = choose(wishes, chosen)) {
    fmt::print(stderr, "ascsim: GetTiling finds no tiling: {}\n", obstacle);
    return -1;
  }
  cuts_ = {ceil_div(shape.m, chosen.singleCoreM), ceil_div(shape.n, chosen.singleCoreN)};
  tiling = chosen_ = chosen;
  return 0;
}

int32_t MatmulApiTilingBase::SetOrgShape(int32_t m, int32_t n, int32_t a_k, int32_t b_k) {
  TCubeTiling& to = wishes_.given;
  std::tie(to.M, to.N, to.Ka, to.Kb) = std::tie(m, n, a_k, b_k);
  return 0;
}

int32_t MatmulApiTilingBase::SetBufferSpace(int32_t l1, int32_t l0c, int32_t ub, int32_t /*bias_table*/) {
  PlatformInfo& room = wishes_.room;
  for (const auto& [given, bytes] : {std::pair(l1, &room.l1Size), {l0c, &room.l0CSize}, {ub, &room.ubSize}}) {
    if (given >= 0) *bytes = std::min(*bytes, static_cast<uint64_t>(given));
  }
  return 0;
}

int32_t MatmulApiTilingBase::SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  TCubeTiling& to = wishes_.given;
  std::tie(to.ALayoutInfoB, to.ALayoutInfoS, to.ALayoutInfoN, to.ALayoutInfoG, to.ALayoutInfoD) =
      std::tie(b, s, n, g, d);
  return 0;
}

int32_t MatmulApiTilingBase::SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  TCubeTiling& to = wishes_.given;
  std::tie(to.BLayoutInfoB, to.BLayoutInfoS, to.BLayoutInfoN, to.BLayoutInfoG, to.BLayoutInfoD) =
      std::tie(b, s, n, g, d);
  return 0;
}

int32_t MatmulApiTilingBase::SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  TCubeTiling& to = wishes_.given;
  std::tie(to.CLayoutInfoB, to.CLayoutInfoS1, to.CLayoutInfoN, to.CLayoutInfoG, to.CLayoutInfoS2) =
      std::tie(b, s, n, g, d);
  return 0;
}

int32_t MatmulApiTilingBase::SetBatchInfoForNormal(int32_t a_count, int32_t b_count, int32_t m, int32_t n, int32_t k) {
  SetALayout(a_count, m, 1, 1, k);
  SetBLayout(b_count, n, 1, 1, k);
  SetCLayout(std::max(a_count, b_count), m, 1, 1, n);
  return SetBatchNum(std::max(a_count, b_count));
}

}  // namespace matmul_tiling
