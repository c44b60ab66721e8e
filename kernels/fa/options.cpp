#include "kernels/fa/options.hpp"

#include <fmt/format.h>

#include "isa/errors.hpp"
#include "kernels/fa/fa_kernel.hpp"
#include "kernels/fa/row_kernels.hpp"
#include "kernels/option_rules.hpp"
#include "sim/run/session.hpp"

namespace ascsim::kernels {
namespace {

struct Choice {
  std::string_view name;
  bool is_made;
};

void exclude(const Choice& choice, std::initializer_list<Choice> others, std::string_view reason) {
  for (const Choice& other : others) {
    if (choice.is_made && other.is_made) {
      throw RequestError(
          fmt::format("{} does not go with {}, as {}; drop one of them", choice.name, other.name, reason));
    }
  }
}

constexpr std::string_view kPlainTilesOnly = "it stores whole fp32 tiles of one unsplit matrix";

void require_compatible(const AttentionOptions& options) {
  const AttentionOptions usual;
  const Choice split{"--split-s1", options.split_s1 > 1}, balanced{"--balanced", options.balanced};
  const Choice no_skipping{"--no-skipping", options.no_skipping}, intermediate{"--intermediate", options.intermediate};
  const Choice half_scores{"--half-scores", options.half_scores},
      half_partials{"--half-partials", options.half_partials};
  for (const Choice& choice : {balanced, no_skipping}) {
    if (choice.is_made && !options.causal) {
      throw RequestError(fmt::format("{} has no use without the causal mask; add --causal", choice.name));
    }
  }
  exclude(balanced, {no_skipping}, "all blocks then have the same number of tiles");
  exclude(intermediate, {split, half_scores, half_partials}, kPlainTilesOnly);
  exclude({"--unfused", options.unfused},
          {split,
           balanced,
           no_skipping,
           intermediate,
           half_scores,
           half_partials,
           {"--fifo-per-core", options.fifo_per_core},
           {"--preload", options.preload != usual.preload},
           {"--fifo", options.fifo != usual.fifo},
           {"--sync-period", options.sync_period != usual.sync_period}},
          "that option belongs to the fused kernel");
}

void require_fifos(const AttentionOptions& options) {
  require_between("--fifo", options.fifo, 1, fa::kMaxSlots, "an FFTS counter holds 15 signals");
  require_between("--preload", options.preload, 0, options.fifo - 1, "it must be below --fifo");
  std::vector<int> divisors;
  for (int period = 1; period <= options.fifo; ++period) {
    if (options.fifo % period == 0) divisors.push_back(period);
  }
  require_one_of("--sync-period", options.sync_period, divisors, "it must divide --fifo");
}

void require_buffers(const models::ChipSpec& chip) {
  using isa::Space;
  for (const auto& [space, bytes] : {std::pair{Space::Ub, fa::kUbBytes},
                                     {Space::L1, fa::kL1Bytes},
                                     {Space::L0a, fa::kL0Bytes},
                                     {Space::L0b, fa::kL0Bytes},
                                     {Space::L0c, fa::kL0cBytes}}) {
    const int64_t has = chip.capacity[isa::index_of(space)].count();
    if (has < bytes) {
      refuse(fmt::format("this chip's {} in KiB", name_of(space)), has / 1024, "FlashAttention's tiles do not fit that",
             bytes / 1024);
    }
  }
}

}  // namespace

int64_t fused_blocks(const AttentionCase& shape, const AttentionOptions& options) {
  return shape.matrices() * isa::ceil_div(shape.s0, shape.cube_s0) * options.split_s1;
}

sim::Params attention_params(const AttentionCase& shape, const AttentionOptions& options) {
  sim::Params params = {{"s0", shape.s0}, {"s1", shape.s1}, {"head", shape.head}};
  if (!options.unfused) {
    params.insert(params.end(), {{"cube_s0", shape.cube_s0},
                                 {"tile_s1", shape.tile_s1},
                                 {"preload", options.preload},
                                 {"fifo", options.fifo},
                                 {"sync_period", options.sync_period}});
  }
  params.insert(params.end(), {{"causal", options.causal}, {"intermediate", options.intermediate}});
  for (const auto& [name, count] :
       {std::pair{"batch", shape.batch}, {"heads", shape.heads}, {"split_s1", options.split_s1}}) {
    if (count != 1) params.push_back({name, count});
  }
  for (const auto& [name, is_on] : {std::pair{"fifo_per_core", options.fifo_per_core},
                                    {"balanced", options.balanced},
                                    {"no_skipping", options.no_skipping},
                                    {"half_scores", options.half_scores},
                                    {"half_partials", options.half_partials},
                                    {"unfused", options.unfused}}) {
    if (is_on) params.push_back({name, true});
  }
  return params;
}

void require_valid(const AttentionOptions& options, const models::ChipSpec& chip) {
  require_compatible(options);
  require_fifos(options);
  require_buffers(chip);
}

void require_valid(const AttentionCase& shape, const AttentionOptions& options) {
  require_one_of("--head", shape.head, fa::kHeadSizes);
  require_one_of("--cube-s0", shape.cube_s0, fa::kBlockRows);
  require_one_of("--tile-s1", shape.tile_s1, fa::kTileKeys);
  require_between("--s0", shape.s0, 1, sim::kMaxBlocks * shape.cube_s0);
  require_between("--s1", shape.s1, 1, kLargestDimension);

  const std::string block_limit = fmt::format("a launch has up to {} blocks", sim::kMaxBlocks);
  const int64_t room = sim::kMaxBlocks / isa::ceil_div(shape.s0, shape.cube_s0);
  require_between("--batch", shape.batch, 1, room, block_limit);
  require_between("--heads", shape.heads, 1, room / shape.batch, block_limit);
  require_between("--split-s1", options.split_s1, 1,
                  std::min<int64_t>(isa::ceil_div(shape.s1, shape.tile_s1), fa::kMaxSplits),
                  fmt::format("each split needs a tile, and up to {} can be combined", fa::kMaxSplits));
  require_between("--split-s1", options.split_s1, 1, room / shape.matrices(), block_limit);

  exclude({"--intermediate", options.intermediate},
          {{"--batch", shape.batch > 1},
           {"--heads", shape.heads > 1},
           {"an --s0 that is no multiple of --cube-s0", shape.s0 % shape.cube_s0 != 0},
           {"an --s1 that is no multiple of --tile-s1", shape.s1 % shape.tile_s1 != 0}},
          kPlainTilesOnly);
  if (!options.unfused) return;
  const AttentionCase usual;
  exclude({"--unfused", true},
          {{"--cube-s0", shape.cube_s0 != usual.cube_s0}, {"--tile-s1", shape.tile_s1 != usual.tile_s1}},
          "that option belongs to the fused kernel");
  require_between("--s1", shape.s1, 1, fa::kLongestSoftmaxRow, "--unfused keeps whole rows in UB");
}

}  // namespace ascsim::kernels
