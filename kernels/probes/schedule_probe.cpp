// `ascsim run probe-schedule`.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "isa/errors.hpp"
#include "kernels/matmul/reference.hpp"
#include "kernels/option_rules.hpp"
#include "kernels/probes/probe.hpp"
#include "kernels/probes/schedule_kernel.hpp"

namespace ascsim::kernels {
namespace {

using isa::DType;
using probes::Schedule;

constexpr int64_t kLongestSide = 65535;  // a pitch has 16 bits on A2/A3
constexpr int64_t kSide = isa::kFractalLines;

bool is_scaled(const Schedule& schedule) { return schedule.input == probes::Input::MxFp4; }

int64_t bytes_of(const Schedule& schedule, int64_t elements) {
  return is_scaled(schedule) ? elements / 2 : elements * 2;
}

int64_t capacity_of(const models::ChipSpec& chip, isa::Space space) {
  return chip.capacity[isa::index_of(space)].count();
}

void require_room(std::string_view what, int64_t bytes, int64_t room) {
  if (bytes > room) throw RequestError(fmt::format("{} would take {} bytes, but there are {}", what, bytes, room));
}

void place_in_l0(Schedule& schedule, const models::ChipSpec& chip) {
  const int64_t m = schedule.tile_m, k = schedule.tile_k, n = schedule.tile_n;
  const int64_t room =
      std::min(capacity_of(chip, isa::Space::L0a), capacity_of(chip, isa::Space::L0b)) / schedule.buffers;
  require_room("--tile-m by --tile-k in a buffer of L0A", bytes_of(schedule, m * k), room);
  require_room("--tile-k by --tile-n in a buffer of L0B", bytes_of(schedule, k * n), room);
  require_room("--tile-m by --tile-n in L0C", m * n * size_of(DType::F32), capacity_of(chip, isa::Space::L0c));
  schedule.second_in_l0 = narrow(room);
}

// Either all buffers of A come first, then those of B and of the scales, or each half of L1 has one of every kind.
void place_in_l1(Schedule& schedule, const models::ChipSpec& chip, bool in_halves) {
  const int64_t m = schedule.tile_m, n = schedule.tile_n, groups = schedule.a_scales.depth / probes::kScaleGroup;
  const std::array<std::pair<probes::Chunks*, int64_t>, 4> kinds = {
      {{&schedule.a, bytes_of(schedule, m * schedule.a.depth)},
       {&schedule.b, bytes_of(schedule, n * schedule.b.depth)},
       {&schedule.a_scales, m * groups},
       {&schedule.b_scales, n * groups}}};
  const int64_t half = capacity_of(chip, isa::Space::L1) / 2;
  int64_t used = 0;
  for (const auto& [chunks, bytes] : kinds) {
    chunks->at[0] = narrow(used);
    chunks->at[1] = narrow(used + (in_halves ? half : bytes));
    used += bytes * (in_halves ? 1 : schedule.buffers);
  }
  require_room(in_halves ? "the chunks in a half of L1" : "the chunks in L1", used, in_halves ? half : 2 * half);
}

// `strips` has the rows of the first 16 columns, then those of the next 16, and so on.
sim::CheckResult check_product_of_fractals(const Tensor& a, const Tensor& strips, const Tensor& c) {
  std::vector<std::byte> bytes(static_cast<size_t>(strips.bytes().count()));
  const sim::Matrix b{strips.name, strips.type, a.cols, c.cols, bytes.data()};
  const auto line_bytes = static_cast<size_t>(kSide * size_of(b.type));
  for (int64_t line = 0; line < strips.rows; ++line)
    std::memcpy(b.row(line % b.rows) + line / b.rows * kSide * size_of(b.type), strips.row(line), line_bytes);
  return check_product(a, b, false, c);
}

sim::CheckResult check(const Probe& probe, const Schedule& schedule) {
  const Tensor &a = probe.tensor("a"), &b = probe.tensor("b"), &c = probe.tensor("c");
  if (is_scaled(schedule)) return check_scaled_product(a, probe.tensor("a_scales"), b, probe.tensor("b_scales"), c);
  if (schedule.b_layout == probes::LayoutOfB::Fractals) return check_product_of_fractals(a, b, c);
  return check_product(a, b, schedule.b_layout == probes::LayoutOfB::NByK, c);
}

std::vector<Tensor> tensors_of(const Schedule& schedule) {
  const int64_t m = schedule.m, k = schedule.k, n = schedule.n;
  const DType type = schedule.input == probes::Input::F16 ? DType::F16 : DType::BF16;
  const Tensor c{{"c", type, m, n}, Tensor::Role::Output};
  if (is_scaled(schedule)) {
    constexpr float kLargestFp4 = 6;
    return {{{"a", DType::F4E2M1, m, k / 2}, Tensor::Role::Input, kLargestFp4},
            {{"b", DType::F4E2M1, n, k / 2}, Tensor::Role::Input, kLargestFp4},
            c,
            {{"a_scales", DType::F8E8M0, m, k / probes::kScaleGroup}},
            {{"b_scales", DType::F8E8M0, n, k / probes::kScaleGroup}}};
  }
  const int64_t cols_of_b = schedule.b_layout == probes::LayoutOfB::KByN   ? n
                            : schedule.b_layout == probes::LayoutOfB::NByK ? k
                                                                           : kSide;
  return {{{"a", type, m, k}}, {{"b", type, k * n / cols_of_b, cols_of_b}}, c};
}

class ScheduleProbe : public ProbeCommand {
 public:
  ScheduleProbe() {
    name = "probe-schedule";
    description = "A GEMM whose tiles, buffers, order and flags are all options: c = a b";
    examples = R"(  ascsim run probe-schedule --a-depth 512 --flags separate --order strips --timing-only
  ascsim run probe-schedule --chip 950 --dtype mxfp4 --tile-m 256 --tile-k 256 --a-depth 512 --b-depth 512)";
    options = {
        {"--m", "Rows of a and c", &m_},
        {"--k", "Elements in each sum", &k_},
        {"--n", "Columns of c", &n_},
        {"--dtype", "f16 or bf16, or on the 950 mxfp4, whose c is bf16", &dtype_},
        {"--b-layout", "nk (b is stored N x K), or on the 950 kn or nz (in fractals)", &b_layout_},
        {"--tile-m", "Rows of an output tile", &tile_m_},
        {"--tile-k", "K step in L0", &tile_k_},
        {"--tile-n", "Columns of an output tile", &tile_n_},
        {"--a-depth", "K elements that one load of a brings into L1", &a_depth_},
        {"--b-depth", "The same for b", &b_depth_},
        {"--scale-depth", "The same for the scales of mxfp4; by default --a-depth", &scale_depth_},
        {"--buffers", "Of each kind in L1, L0A and L0B: 1 or 2", &buffers_},
        {"--order", "How tiles are numbered: rows, columns, windows or strips", &order_},
        {"--flags", "Of L1's buffers: paired (a with b), separate, or inserted (as by a compiler)", &flags_},
        {"--l1-halves", "Put the first buffer of each kind in the lower half of L1, and the second in the upper",
         &in_halves_},
        {"--preload", "Request the next chunk before the steps of this one", &preloads_},
        {"--split-tail", "Halve the tiles of a last round that would leave half of the cores idle", &splits_tail_},
        {"--unit-flag", "Hand L0C to FixPipe by the unit flag", &unit_flag_}};
  }

 private:
  Probe plan_one(const models::ChipSpec& chip) const override {
    Schedule schedule{.input = choose<probes::Input>("--dtype", dtype_, {"f16", "bf16", "mxfp4"}),
                      .b_layout = choose<probes::LayoutOfB>("--b-layout", b_layout_, {"kn", "nk", "nz"}),
                      .order = choose<probes::TileOrder>("--order", order_, {"rows", "columns", "windows", "strips"}),
                      .flags = choose<probes::Flags>("--flags", flags_, {"paired", "separate", "inserted"}),
                      .preloads = preloads_,
                      .splits_tail = splits_tail_,
                      .unit_flag = unit_flag_};
    require_sizes(schedule);
    require_known_combination(schedule, chip);
    std::tie(schedule.m, schedule.k, schedule.n, schedule.buffers) = std::tie(m_, k_, n_, buffers_);
    std::tie(schedule.tile_m, schedule.tile_k, schedule.tile_n) = std::tie(tile_m_, tile_k_, tile_n_);
    std::tie(schedule.a.depth, schedule.b.depth) = std::tie(a_depth_, b_depth_);
    if (is_scaled(schedule))
      schedule.a_scales.depth = schedule.b_scales.depth = narrow(scale_depth_.value_or(a_depth_));
    place_in_l0(schedule, chip);
    place_in_l1(schedule, chip, in_halves_);

    Probe probe(*this, tensors_of(schedule), [schedule, cores = chip.cores](const Probe& own) {
      const auto scales = [&](std::string_view tensor) { return is_scaled(schedule) ? own.address(tensor) : nullptr; };
      probes::launch_schedule(
          schedule, cores,
          {own.address("a"), own.address("b"), own.address("c"), scales("a_scales"), scales("b_scales")});
    });
    probe.flops = 2 * static_cast<double>(m_ * n_ * k_);
    probe.checker = [schedule](const Probe& own) { return check(own, schedule); };
    // The flags are those of the measured kernels, needed or not.
    probe.expected = {sim::FindingKind::RedundantSync};
    return probe;
  }

  void require_sizes(const Schedule& schedule) const {
    // The cube overlaps products of fewer than ten fractals, which would need barriers between them.
    constexpr int64_t kLeastSide = 64, kLongestTile = 1024;
    const int64_t least_cols = splits_tail_ ? 2 * kLeastSide : kLeastSide;
    require_multiple("--tile-m", tile_m_, {}, kLeastSide, kLongestTile);
    require_multiple("--tile-n", tile_n_, {}, least_cols, kLongestTile);
    require_multiple("--tile-k", tile_k_, {}, is_scaled(schedule) ? 2 * probes::kScaleGroup : kSide, kLongestTile);
    require_multiple("--b-depth", b_depth_, "--tile-k", tile_k_, kLongestSide);
    require_multiple("--a-depth", a_depth_, "--b-depth", b_depth_, kLongestSide);
    if (scale_depth_) require_multiple("--scale-depth", *scale_depth_, "--a-depth", a_depth_, kLongestSide);
    require_multiple("--m", m_, "--tile-m", tile_m_, kLongestSide);
    require_multiple("--n", n_, "--tile-n", tile_n_, kLongestSide);
    require_multiple("--k", k_, scale_depth_ ? "--scale-depth" : "--a-depth", scale_depth_.value_or(a_depth_),
                     kLongestSide);
    require_between("--buffers", buffers_, 1, 2);
  }

  void require_known_combination(const Schedule& schedule, const models::ChipSpec& chip) const {
    const bool is_paired = schedule.flags == probes::Flags::Paired,
               is_plain = schedule.b_layout == probes::LayoutOfB::NByK;
    if (chip.architecture != isa::Architecture::A5 && (is_scaled(schedule) || !is_plain))
      throw RequestError("--dtype mxfp4, and --b-layout kn and nz, need --chip 950");
    if (is_scaled(schedule) && !(is_plain && is_paired))
      throw RequestError("--dtype mxfp4 needs --b-layout nk and --flags paired");
    if (scale_depth_ && !is_scaled(schedule)) throw RequestError("--scale-depth needs --dtype mxfp4");
    if (is_paired && a_depth_ != b_depth_)
      throw RequestError("--flags paired needs an equal --a-depth and --b-depth; use --flags separate");
    if (preloads_ && !is_paired) throw RequestError("--preload needs --flags paired");
    if ((preloads_ || in_halves_) && buffers_ == 1) throw RequestError("--preload and --l1-halves need --buffers 2");
  }

  int64_t m_ = 1024, k_ = 2048, n_ = 4096, tile_m_ = 128, tile_k_ = 64, tile_n_ = 256;
  int64_t a_depth_ = 256, b_depth_ = 256, buffers_ = 2;
  std::optional<int64_t> scale_depth_;
  std::string dtype_ = "f16", b_layout_ = "nk", order_ = "rows", flags_ = "paired";
  bool in_halves_ = false, preloads_ = false, splits_tail_ = false, unit_flag_ = false;
};

}  // namespace

std::unique_ptr<Builtin> make_schedule_probe() { return std::make_unique<ScheduleProbe>(); }

}  // namespace ascsim::kernels
