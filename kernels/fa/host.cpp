// `ascsim run fa`: its options, its tensors and its report.
#include <fmt/format.h>

#include <algorithm>

#include "kernels/builtin.hpp"
#include "kernels/fa/fa_kernel.hpp"
#include "kernels/fa/launches.hpp"
#include "kernels/fa/reference.hpp"
#include "sim/files/output_file.hpp"
#include "traces/block_spans.hpp"

namespace ascsim::kernels {
namespace {

using isa::DType;
using Role = Tensor::Role;

// Under the mask, only the pairs of a query and a key that it lets through count.
double useful_flops(const AttentionCase& shape, bool causal) {
  const auto s0 = static_cast<double>(shape.s0), s1 = static_cast<double>(shape.s1), side = std::min(s0, s1);
  const double pairs = causal ? side * (side + 1) / 2 + (s0 - side) * s1 : s0 * s1;
  return 4 * pairs * static_cast<double>(shape.head * shape.matrices());
}

class Attention : public Workload {
 public:
  Attention(const AttentionCase& shape, const AttentionOptions& options, const models::ChipSpec& chip)
      : shape_(shape), options_(options) {
    name = shape.name();
    if (shape.matrices() > 1) name += fmt::format("_B_{}_N_{}", shape.batch, shape.heads);
    params = attention_params(shape, options);
    flops = useful_flops(shape, options.causal);

    // Scores then spread by about 3 after scaling, so that a few keys dominate each row and a fault shows.
    constexpr float kSpread = 3;
    const int64_t queries = shape.matrices() * shape.s0, keys = shape.matrices() * shape.s1;
    tensors = {{{"q", DType::F16, queries, shape.head}, Role::Input, kSpread},
               {{"k", DType::F16, keys, shape.head}, Role::Input, kSpread},
               {{"v", DType::F16, keys, shape.head}, Role::Input},
               {{"o", DType::F32, queries, shape.head}, Role::Output}};
    if (options.unfused) {
      prepare_unfused(*this, shape);
    } else {
      prepare_fused(*this, shape, options, chip);
    }
  }

  void launch(sim::Session& session) override {
    // A rerun, which comes before the report, must not add its blocks.
    if (blocks_.spans().empty()) session.listen(blocks_);
    if (options_.unfused) return launch_unfused(*this, shape_, options_, session);
    launch_fused(*this, shape_, options_, session.chip());
  }

  sim::CheckResult check() const override { return check_attention(*this, shape_, options_); }

  std::string report(const sim::Summary& summary, const std::filesystem::path& folder) const override {
    append_report_row(summary, folder / "report.csv");
    const int cores = summary.chip.cores;
    if (options_.unfused) return {};  // its launches use different numbers of cores
    const int64_t used = std::min<int64_t>(fused_blocks(shape_, options_), cores);
    return fmt::format("{:.1f} TFLOPS scaled from {} to all {} cores{}",
                       summary.tflops * cores / static_cast<double>(used), used, cores,
                       options_.causal ? " (masked pairs not counted)" : "");
  }

 private:
  // As PTO's example writes it: times come from the system counter inside the kernel, and GOPS counts millions.
  void append_report_row(const sim::Summary& summary, const std::filesystem::path& path) const {
    const models::ChipSpec& chip = summary.chip;
    const auto ticks = [&](models::Cycles time) {
      return static_cast<int64_t>(chip.microseconds(time) * chip.system_counter_mhz);
    };
    int64_t start = INT64_MAX, end = 0, total = 0;
    for (const auto& span : blocks_.spans()) {
      start = std::min(start, ticks(span.begin));
      end = std::max(end, ticks(span.end));
      total += ticks(span.end) - ticks(span.begin);
    }
    const double duration_us = static_cast<double>(end - start) / chip.system_counter_mhz;
    const double block_us =
        static_cast<double>(total) / chip.system_counter_mhz / static_cast<double>(blocks_.spans().size());
    const double gops = useful_flops(shape_, false) / 1e6;
    sim::append_row(
        path, "case,HEAD,S0,S1,CUBE_S0,CUBE_S1,TILE_S1,start_time,end_time,duration_us,avg_block_us,GOPS,TFLOPS,result",
        fmt::format("{},{},{},{},{},{},{},{},{},{:.3f},{:.3f},{:.6f},{},{}", name, shape_.head, shape_.s0, shape_.s1,
                    shape_.cube_s0, fa::kKeyStep, shape_.tile_s1, start, end, duration_us, block_us, gops,
                    duration_us > 0 ? fmt::format("{:.6f}", gops / duration_us) : "NA",
                    summary.is_at_fault()                                  ? "NOK"
                    : summary.facts.check.status == sim::CheckStatus::Pass ? "OK"
                                                                           : "NA"));
  }

  AttentionCase shape_;
  AttentionOptions options_;
  traces::BlockSpans blocks_;
};

class FlashAttention : public Builtin {
 public:
  FlashAttention() {
    name = "fa";
    description = "FlashAttention: o = softmax(q k^T / sqrt(head)) v, with fp16 inputs and an fp32 output";
    examples = R"(  ascsim run fa --s1 1024 --preload 4
  ascsim run fa --s0 2048 --s1 2048 --causal --chip 910b2
  ascsim run fa --s0 1 --s1 8000 --cube-s0 32 --heads 2 --split-s1 8
  ascsim run fa --s0 2048 --s1 2048 --heads 4 --causal --balanced --fifo-per-core --half-scores
  ascsim run fa --cases default
  ascsim run fa --cases "128,128,1024,128;64,256,2048,64,512" --intermediate
  ascsim run fa --in q=q.npy --in k=k.npy --in v=v.npy --save)";
    options = {
        {"--s0", "Rows of Q", &shape_.s0},
        {"--s1", "Rows of K and V", &shape_.s1},
        {"--head", "Head size: 64 or 128", &shape_.head},
        {"--batch", "Sequences; q, k, v and o hold batch x heads matrices, one after the other", &shape_.batch},
        {"--heads", "Heads of each sequence", &shape_.heads},
        {"--cube-s0", "Rows of Q in a block: 32, 64 or 128", &shape_.cube_s0},
        {"--tile-s1", "Keys in a tile: 128, 256 or 512", &shape_.tile_s1},
        {"--preload", "Tiles by which QK runs ahead; 0 runs the stages in turn", &options_.preload},
        {"--fifo", "Slots in each FIFO, above --preload and up to 15", &options_.fifo},
        {"--sync-period", "Tiles per acknowledgement; divides --fifo", &options_.sync_period},
        {"--causal", "Let row i see keys 0 to i only", &options_.causal},
        {"--balanced", "Under --causal, start the blocks with the most tiles first", &options_.balanced},
        {"--no-skipping", "Under --causal, also compute the tiles that are masked whole", &options_.no_skipping},
        {"--split-s1", "Blocks that share the keys of the same rows; a second kernel combines them",
         &options_.split_s1},
        {"--fifo-per-core", "Keep FIFOs for each core, and not for each block", &options_.fifo_per_core},
        {"--half-scores", "Pass the scores through their FIFO as fp16", &options_.half_scores},
        {"--half-partials", "Pass the partial outputs through their FIFO as fp16", &options_.half_partials},
        {"--unfused", "Run three separate kernels: MatMul, softmax and MatMul", &options_.unfused},
        {"--intermediate", "Also store and check each tile's QK, P, PV and rescale factor", &options_.intermediate},
        {"--cases", "HEAD,S0,S1,CUBE_S0[,TILE_S1] tuples joined by ';', or 'default'", &cases_, {"--s0", "--s1"}},
        {"--case",
         "One tuple, or a name such as case_float_H_128_S0_128_S1_1024",
         &one_case_,
         {"--s0", "--s1", "--head"}}};
  }

  std::vector<std::unique_ptr<Workload>> plan(const models::ChipSpec& chip) const override {
    require_valid(options_, chip);
    std::vector<std::unique_ptr<Workload>> workloads;
    for (const AttentionCase& shape : choose_cases(cases_, one_case_, shape_)) {
      try {
        require_valid(shape, options_);
      } catch (const RequestError& error) {
        if (cases_.empty() && one_case_.empty()) throw;
        throw RequestError(fmt::format("in {}: {}", shape.name(), error.what()));
      }
      workloads.push_back(std::make_unique<Attention>(shape, options_, chip));
    }
    return workloads;
  }

 private:
  AttentionCase shape_;
  AttentionOptions options_;
  std::string cases_;
  std::string one_case_;
};

}  // namespace

std::unique_ptr<Builtin> make_flash_attention() { return std::make_unique<FlashAttention>(); }

}  // namespace ascsim::kernels
