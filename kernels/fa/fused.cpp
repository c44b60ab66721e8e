// FlashAttention's workspaces and launch, and after a split the launch that combines.
#include <fmt/format.h>

#include <cmath>

#include "kernels/fa/launches.hpp"
#include "kernels/fa/row_kernels.hpp"

namespace ascsim::kernels {
namespace {

using isa::DType;
using Role = Tensor::Role;

int32_t narrow(int64_t value) { return static_cast<int32_t>(value); }

fa::Variant variant_of(const AttentionCase& shape, const AttentionOptions& options) {
  return {narrow(shape.head), narrow(shape.cube_s0), narrow(shape.tile_s1), options.half_scores, options.half_partials};
}

fa::Params params_of(const AttentionCase& shape, const AttentionOptions& options) {
  return {.matrices = narrow(shape.matrices()),
          .s0 = narrow(shape.s0),
          .s1 = narrow(shape.s1),
          .splits = narrow(options.split_s1),
          .preload = narrow(options.preload),
          .slots = narrow(options.fifo),
          .sync_period = narrow(options.sync_period),
          .causal = options.causal ? 1 : 0,
          .skips_masked = options.no_skipping ? 0 : 1,
          .longest_first = options.balanced ? 1 : 0,
          .scale = 1 / std::sqrt(static_cast<float>(shape.head))};
}

}  // namespace

void prepare_fused(Workload& run, const AttentionCase& shape, const AttentionOptions& options,
                   const models::ChipSpec& chip) {
  const auto add = [&](const char* name, DType type, int64_t rows, int64_t cols, Role role = Role::Workspace) {
    run.tensors.push_back({{name, type, rows, cols}, role});
  };
  const int64_t blocks = fused_blocks(shape, options);
  const int64_t fifo_rows = (options.fifo_per_core ? chip.cores : blocks) * options.fifo * shape.cube_s0;
  add("score FIFOs", options.half_scores ? DType::F16 : DType::F32, fifo_rows, shape.tile_s1);
  add("probability FIFOs", DType::F16, fifo_rows, shape.tile_s1);
  add("partial output FIFOs", options.half_partials ? DType::F16 : DType::F32, fifo_rows, shape.head);
  if (options.fifo_per_core) add("mailboxes", DType::U8, blocks, fa::kMailboxBytes);
  if (options.split_s1 > 1) {
    const int64_t splits = shape.matrices() * options.split_s1;
    add("outputs of the splits", DType::F32, splits * shape.s0, shape.head);
    add("maxima of the splits", DType::F32, splits, shape.s0);
    add("sums of the splits", DType::F32, splits, shape.s0);
  }
  if (options.intermediate) {
    const int64_t tiles = shape.s1 / shape.tile_s1;
    add("qk", DType::F32, shape.s0, shape.s1, Role::Intermediate);
    add("p", DType::F16, shape.s0, shape.s1, Role::Intermediate);
    add("pv", DType::F32, tiles * shape.s0, shape.head, Role::Intermediate);
    add("factor", DType::F32, tiles, shape.s0, Role::Intermediate);
  }
  if (options.half_scores || options.half_partials) {
    run.on_demand = {"fa/fa_kernel.cpp",
                     fmt::format("FA_VARIANT={},{},{},{},{}", shape.head, shape.cube_s0, shape.tile_s1,
                                 options.half_scores, options.half_partials),
                     "fa_launch"};
  }
}

void launch_fused(const Workload& run, const AttentionCase& shape, const AttentionOptions& options,
                  const models::ChipSpec& chip) {
  const auto data_if = [&](bool exists, std::string_view name) { return exists ? run.tensor(name).data : nullptr; };
  const bool is_split = options.split_s1 > 1;
  const fa::Variant variant = variant_of(shape, options);
  const fa::Params params = params_of(shape, options);
  const fa::Buffers buffers{.q = run.tensor("q").data,
                            .k = run.tensor("k").data,
                            .v = run.tensor("v").data,
                            .o = run.tensor(is_split ? "outputs of the splits" : "o").data,
                            .maxima = data_if(is_split, "maxima of the splits"),
                            .sums = data_if(is_split, "sums of the splits"),
                            .mailboxes = data_if(options.fifo_per_core, "mailboxes"),
                            .score_rings = run.tensor("score FIFOs").data,
                            .probability_rings = run.tensor("probability FIFOs").data,
                            .partial_rings = run.tensor("partial output FIFOs").data,
                            .debug_scores = data_if(options.intermediate, "qk"),
                            .debug_probabilities = data_if(options.intermediate, "p"),
                            .debug_partials = data_if(options.intermediate, "pv"),
                            .debug_factors = data_if(options.intermediate, "factor")};
  auto* launcher = run.on_demand ? reinterpret_cast<decltype(&fa::fa_launch)>(run.on_demand->launcher) : fa::fa_launch;
  if (!launcher(variant, params, buffers, nullptr)) {
    throw std::logic_error("a FlashAttention shape passed its rules but was not built");
  }
  if (is_split) fa::launch_combine(variant, params, buffers, run.tensor("o").data, 2 * chip.cores, nullptr);
}

}  // namespace ascsim::kernels
