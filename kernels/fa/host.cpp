// `ascsim run fa`: its options, its tensors and its report.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "kernels/builtin.hpp"
#include "kernels/fa/fa_kernel.hpp"
#include "kernels/fa/reference.hpp"
#include "kernels/option_rules.hpp"
#include "sim/files/output_file.hpp"
#include "traces/block_spans.hpp"

namespace ascsim::kernels {
namespace {

using isa::DType;
using Role = Tensor::Role;

struct Schedule {
  int64_t preload = 4;
  int64_t fifo = 8;
  int64_t sync_period = 4;
  bool causal = false;
  bool intermediate = false;
};

// Under the mask, only the pairs of a query and a key that it lets through count.
double useful_flops(const AttentionCase& shape, bool causal) {
  const auto s0 = static_cast<double>(shape.s0), s1 = static_cast<double>(shape.s1), side = std::min(s0, s1);
  const double pairs = causal ? side * (side + 1) / 2 + (s0 - side) * s1 : s0 * s1;
  return 4 * pairs * static_cast<double>(shape.head);
}

class Attention : public Workload {
 public:
  Attention(const AttentionCase& shape, const Schedule& schedule) : shape_(shape), schedule_(schedule) {
    const auto [head, s0, s1, cube_s0, tile_s1] = shape;
    name = shape.name();
    params = {{"s0", s0},
              {"s1", s1},
              {"head", head},
              {"cube_s0", cube_s0},
              {"tile_s1", tile_s1},
              {"preload", schedule.preload},
              {"fifo", schedule.fifo},
              {"sync_period", schedule.sync_period},
              {"causal", schedule.causal},
              {"intermediate", schedule.intermediate}};
    flops = useful_flops(shape, schedule.causal);

    // Scores then spread by about 3 after scaling, so that a few keys dominate each row and a fault shows.
    constexpr float kSpread = 3;
    tensors = {{{"q", DType::F16, s0, head}, Role::Input, kSpread},
               {{"k", DType::F16, s1, head}, Role::Input, kSpread},
               {{"v", DType::F16, s1, head}, Role::Input},
               {{"o", DType::F32, s0, head}, Role::Output},
               {{"score FIFOs", DType::F32, s0 * schedule.fifo, tile_s1}, Role::Workspace},
               {{"probability FIFOs", DType::F16, s0 * schedule.fifo, tile_s1}, Role::Workspace},
               {{"partial output FIFOs", DType::F32, s0 * schedule.fifo, head}, Role::Workspace}};
    if (!schedule.intermediate) return;
    tensors.insert(tensors.end(), {{{"qk", DType::F32, s0, s1}, Role::Intermediate},
                                   {{"p", DType::F16, s0, s1}, Role::Intermediate},
                                   {{"pv", DType::F32, s1 / tile_s1 * s0, head}, Role::Intermediate},
                                   {{"factor", DType::F32, s1 / tile_s1, s0}, Role::Intermediate}});
  }

  void launch(sim::Session& session) override {
    const auto narrow = [](int64_t value) { return static_cast<int32_t>(value); };
    const fa::Params kernel_params{.s0 = narrow(shape_.s0),
                                   .s1 = narrow(shape_.s1),
                                   .preload = narrow(schedule_.preload),
                                   .slots = narrow(schedule_.fifo),
                                   .sync_period = narrow(schedule_.sync_period),
                                   .causal = schedule_.causal ? 1 : 0,
                                   .scale = 1 / std::sqrt(static_cast<float>(shape_.head))};
    const auto debug = [&](std::string_view which) { return schedule_.intermediate ? tensor(which).data : nullptr; };
    const fa::Buffers buffers{.q = tensor("q").data,
                              .k = tensor("k").data,
                              .v = tensor("v").data,
                              .o = tensor("o").data,
                              .score_rings = tensor("score FIFOs").data,
                              .probability_rings = tensor("probability FIFOs").data,
                              .partial_rings = tensor("partial output FIFOs").data,
                              .debug_scores = debug("qk"),
                              .debug_probabilities = debug("p"),
                              .debug_partials = debug("pv"),
                              .debug_factors = debug("factor")};
    session.listen(blocks_);
    if (!fa::launch(narrow(shape_.head), narrow(shape_.cube_s0), narrow(shape_.tile_s1), kernel_params, buffers,
                    nullptr)) {
      throw std::logic_error("a FlashAttention shape passed its rules but was not built");
    }
  }

  sim::CheckResult check() const override {
    return check_attention(*this, shape_, schedule_.causal, schedule_.intermediate);
  }

  std::string report(const sim::Session& session, Verdict verdict, const std::filesystem::path& folder) const override {
    append_report_row(session.chip(), verdict, folder / "report.csv");
    const int cores = session.chip().cores;
    const int64_t used = std::min<int64_t>(shape_.s0 / shape_.cube_s0, cores);
    const double tflops = flops / session.chip().microseconds(session.cycles()) / 1e6;
    return fmt::format("{:.1f} TFLOPS scaled from {} to all {} cores{}", tflops * cores / static_cast<double>(used),
                       used, cores, schedule_.causal ? " (masked pairs not counted)" : "");
  }

 private:
  // As PTO's example writes it: times come from the system counter inside the kernel, and GOPS counts millions.
  void append_report_row(const models::ChipSpec& chip, Verdict verdict, const std::filesystem::path& path) const {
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
        fmt::format("{},{},{},{},{},{},{},{},{},{:.3f},{:.3f},{:.6f},{},{}", shape_.name(), shape_.head, shape_.s0,
                    shape_.s1, shape_.cube_s0, fa::kKeyStep, shape_.tile_s1, start, end, duration_us, block_us, gops,
                    duration_us > 0 ? fmt::format("{:.6f}", gops / duration_us) : "NA",
                    verdict == Verdict::Success   ? "OK"
                    : verdict == Verdict::Failure ? "NOK"
                                                  : "NA"));
  }

  AttentionCase shape_;
  Schedule schedule_;
  traces::BlockSpans blocks_;
};

void require_valid(const AttentionCase& shape) {
  require_one_of("--head", shape.head, fa::kHeadSizes);
  require_one_of("--cube-s0", shape.cube_s0, fa::kBlockRows);
  require_one_of("--tile-s1", shape.tile_s1, fa::kTileKeys);
  require_multiple("--s0", shape.s0, "--cube-s0", shape.cube_s0, sim::kMaxBlocks * shape.cube_s0);
  require_multiple("--s1", shape.s1, "--tile-s1", shape.tile_s1, kLargestDimension);
}

void require_valid(const Schedule& schedule) {
  require_between("--fifo", schedule.fifo, 1, fa::kMaxSlots, "an FFTS counter holds 15 signals");
  require_between("--preload", schedule.preload, 0, schedule.fifo - 1, "it must be below --fifo");
  std::vector<int> divisors;
  for (int period = 1; period <= schedule.fifo; ++period) {
    if (schedule.fifo % period == 0) divisors.push_back(period);
  }
  require_one_of("--sync-period", schedule.sync_period, divisors, "it must divide --fifo");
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

class FlashAttention : public Builtin {
 public:
  FlashAttention() {
    name = "fa";
    description = "FlashAttention: o = softmax(q k^T / sqrt(head)) v, with fp16 inputs and an fp32 output";
    examples = R"(  ascsim run fa --s1 1024 --preload 4
  ascsim run fa --s0 2048 --s1 2048 --causal --chip 910b2
  ascsim run fa --cases default
  ascsim run fa --cases "128,128,1024,128;64,256,2048,64,512" --intermediate
  ascsim run fa --in q=q.npy --in k=k.npy --in v=v.npy --save)";
    options = {
        {"--s0", "Rows of Q", &shape_.s0},
        {"--s1", "Rows of K and V", &shape_.s1},
        {"--head", "Head size: 64 or 128", &shape_.head},
        {"--cube-s0", "Rows of Q in a block: 32, 64 or 128", &shape_.cube_s0},
        {"--tile-s1", "Keys in a tile: 128, 256 or 512", &shape_.tile_s1},
        {"--preload", "Tiles by which QK runs ahead; 0 runs the stages in turn", &schedule_.preload},
        {"--fifo", "Slots in each FIFO, above --preload and up to 15", &schedule_.fifo},
        {"--sync-period", "Tiles per acknowledgement; divides --fifo", &schedule_.sync_period},
        {"--causal", "Let row i see keys 0 to i only", &schedule_.causal},
        {"--intermediate", "Also store and check each tile's QK, P, PV and rescale factor", &schedule_.intermediate},
        {"--cases", "HEAD,S0,S1,CUBE_S0[,TILE_S1] tuples joined by ';', or 'default'", &cases_, {"--s0", "--s1"}},
        {"--case",
         "One tuple, or a name such as case_float_H_128_S0_128_S1_1024",
         &one_case_,
         {"--s0", "--s1", "--head"}}};
  }

  std::vector<std::unique_ptr<Workload>> plan(const models::ChipSpec& chip) const override {
    require_valid(schedule_);
    require_buffers(chip);
    std::vector<std::unique_ptr<Workload>> workloads;
    for (const AttentionCase& shape : choose_cases(cases_, one_case_, shape_)) {
      try {
        require_valid(shape);
      } catch (const RequestError& error) {
        if (cases_.empty() && one_case_.empty()) throw;
        throw RequestError(fmt::format("in {}: {}", shape.name(), error.what()));
      }
      workloads.push_back(std::make_unique<Attention>(shape, schedule_));
    }
    return workloads;
  }

 private:
  AttentionCase shape_;
  Schedule schedule_;
  std::string cases_;
  std::string one_case_;
};

}  // namespace

std::unique_ptr<Builtin> make_flash_attention() { return std::make_unique<FlashAttention>(); }

}  // namespace ascsim::kernels
