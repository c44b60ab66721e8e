// `ascsim run probe-read`, `probe-add`, `probe-nd2nz` and `probe-exchange`.
#include <algorithm>

#include "ascsim/float16.hpp"
#include "isa/errors.hpp"
#include "kernels/comparison.hpp"
#include "kernels/option_rules.hpp"
#include "kernels/probes/probe.hpp"
#include "kernels/probes/probes_kernel.hpp"

namespace ascsim::kernels {
namespace {

using isa::DType;

class ReadProbe : public ProbeCommand {
 public:
  ReadProbe() {
    name = "probe-read";
    description = "Loads alone: each core reads a band of an fp16 matrix, tile by tile";
    examples = "  ascsim run probe-read --to-l1 --tile-cols 256 --l2 cold --timing-only --no-trace";
    options = {{"--rows", "Of the matrix", &rows_},
               {"--cols", "Of the matrix", &cols_},
               {"--tile-rows", "Up to 64, or up to 256 with at most 64 columns", &tile_rows_},
               {"--tile-cols", "Up to 1024", &tile_cols_},
               {"--passes", "Over each slice", &passes_},
               {"--loads", "Each core stops after so many, even within a pass", &loads_},
               {"--slices", "Of the columns, read one after the other", &slices_},
               {"--to-l1", "Cube cores load into fractals, instead of vector cores into UB", &to_l1_},
               {"--all-bands", "Every core reads every band", &all_bands_},
               {"--rotated", "With --all-bands, each core starts at its own", &rotated_},
               {"--bypass-l2", "Read past L2", &bypass_}};
  }

 private:
  Probe plan_one(const models::ChipSpec& chip) const override {
    const int cores = chip.cores * (to_l1_ ? 1 : 2);
    require_multiple("--rows", rows_, "the cores", cores, kLargestDimension);
    require_between("--slices", slices_, 1, 1024);
    require_multiple("--cols", cols_, "--slices", slices_, 65535);
    require_between("--tile-cols", tile_cols_, 1, 1024);
    require_between("--tile-rows", tile_rows_, 1, tile_cols_ <= 64 ? 256 : 64);
    require_between("--passes", passes_, 1, 1024);
    if (loads_) require_between("--loads", *loads_, 1, INT32_MAX);
    if (rotated_ && !all_bands_) throw RequestError("--rotated needs --all-bands");
    const probes::Read read{narrow(rows_),      narrow(cols_),   narrow(tile_rows_),
                            narrow(tile_cols_), narrow(passes_), narrow(slices_),
                            all_bands_,         rotated_,        loads_.value_or(INT64_MAX)};
    Probe probe(*this, {{{"x", DType::F16, rows_, cols_}, Tensor::Role::Workspace}},
                [=, to_l1 = to_l1_, bypass = bypass_](const Probe& own) {
                  probes::launch_read(read, to_l1, cores, own.address("x", bypass));
                });
    probe.expected = {sim::FindingKind::Race};  // the loads overwrite each other
    return probe;
  }

  int64_t rows_ = 12288, cols_ = 12288, tile_rows_ = 64, tile_cols_ = 1024, passes_ = 1, slices_ = 1;
  std::optional<int64_t> loads_;
  bool to_l1_ = false, all_bands_ = false, rotated_ = false, bypass_ = false;
};

sim::CheckResult check_sums(const Probe& probe) {
  const Tensor &x = probe.tensor("x"), &y = probe.tensor("y"), &z = probe.tensor("z");
  Comparison comparison;
  comparison.screen(z);
  for (int64_t row = 0; row < z.rows; ++row) {
    for (int64_t col = 0; col < z.cols; ++col) {
      // The sum of two fp16 numbers is exact in double precision, so one rounding gives the very result.
      comparison.compare(z, row, col, isa::Half(element_of(x, row, col) + element_of(y, row, col)), 0);
    }
  }
  return comparison.result("all elements");
}

class AddProbe : public ProbeCommand {
 public:
  AddProbe() {
    name = "probe-add";
    description = "z = x + y in fp16, chunk by chunk";
    examples = "  ascsim run probe-add --buffers 2 --bypass-l2 --l2 cold --timing-only --no-trace";
    options = {
        {"--rows", "Of 8192 elements", &rows_},
        {"--cores", "Vector cores; by default all", &cores_},
        {"--chunk", "Elements in a buffer", &chunk_},
        {"--buffers", "1 or 2", &buffers_},
        {"--on-scalar", "Add element by element on the scalar unit", &on_scalar_},
        {"--staggered",
         "Place x and y in different groups of UB's banks, and z in another bank; needs a --chunk of at most 16256",
         &staggered_},
        {"--bypass-l2", "Read x and y past L2", &bypass_}};
  }

 private:
  Probe plan_one(const models::ChipSpec& chip) const override {
    constexpr int64_t kCols = 8192, kBank = 65536;
    const int64_t cores = cores_.value_or(2 * chip.cores), ub = chip.capacity[isa::index_of(isa::Space::Ub)].count();
    require_between("--rows", rows_, 1, kLargestDimension);
    require_between("--cores", cores, 1, sim::kMaxBlocks);
    require_between("--buffers", buffers_, 1, 2);
    const int32_t step = narrow(staggered_ ? kBank / 2 - 256 : ub / 6 / 32 * 32);
    require_multiple("--chunk", chunk_, {}, 16, std::min<int64_t>(step / 2, probes::kLongestChunk));
    probes::Add add{narrow(rows_), kCols,         narrow(chunk_),   narrow(buffers_),
                    on_scalar_,    {0, 3 * step}, {step, 4 * step}, {2 * step, 5 * step}};
    for (int buffer = 0; staggered_ && buffer < 2; ++buffer) {
      add.x_at[buffer] = buffer * kBank;
      add.y_at[buffer] = buffer * kBank + step;
      add.z_at[buffer] = 2 * kBank + buffer * step;
    }
    Probe probe(*this,
                {{{"x", DType::F16, rows_, kCols}},
                 {{"y", DType::F16, rows_, kCols}},
                 {{"z", DType::F16, rows_, kCols}, Tensor::Role::Output}},
                [=, bypass = bypass_](const Probe& own) {
                  probes::launch_add(add, narrow(cores), own.address("x", bypass), own.address("y", bypass),
                                     own.address("z"));
                });
    probe.checker = check_sums;
    return probe;
  }

  int64_t rows_ = 8192, chunk_ = 16384, buffers_ = 1;
  std::optional<int64_t> cores_;
  bool on_scalar_ = false, staggered_ = false, bypass_ = false;
};

sim::CheckResult check_strips(const Probe& probe) {
  const Tensor &x = probe.tensor("x"), &z = probe.tensor("z");
  Comparison comparison;
  comparison.screen(z);
  for (int64_t row = 0; row < x.rows; ++row) {
    for (int64_t col = 0; col < x.cols; ++col)
      comparison.compare(z, col / z.cols * x.rows + row, col % z.cols, element_of(x, row, col), 0);
  }
  return comparison.result("all elements");
}

class NdToNzProbe : public ProbeCommand {
 public:
  NdToNzProbe() {
    name = "probe-nd2nz";
    description = "The vector cores rearrange an fp16 matrix from ND to NZ, in tiles of 144 x 128";
    examples = "  ascsim run probe-nd2nz --strip-stride 145 --l2 cold --timing-only --no-trace";
    options = {{"--rows", "Of the matrix", &rows_},
               {"--cols", "Of the matrix", &cols_},
               {"--strip-stride", "Blocks between two strips of 16 columns in UB", &strip_stride_}};
  }

 private:
  Probe plan_one(const models::ChipSpec& chip) const override {
    constexpr int64_t kSide = isa::kFractalLines, kLongestSide = 65535;
    const int blocks = 2 * chip.cores / probes::kNzGridCols * probes::kNzGridCols;
    if (blocks == 0) throw RequestError("probe-nd2nz needs a chip with at least 8 vector cores");
    require_between("--rows", rows_, 1, kLongestSide);
    require_multiple("--cols", cols_, {}, probes::kNzGridCols * probes::kNzTileCols, kLongestSide);
    require_between("--strip-stride", strip_stride_, probes::kNzTileRows, 200);
    // On the 950 the measured kernel also moves strips that have gaps on by eight blocks.
    const bool is_shifted = chip.architecture == isa::Architecture::A5 && strip_stride_ != probes::kNzTileRows;
    const int64_t shift = is_shifted ? 8 * isa::kBlockBytes : 0, first = 2 * probes::kNzTileBytes + shift;
    const int64_t bytes = probes::kNzTileCols / kSide * strip_stride_ * isa::kBlockBytes;
    const probes::NdToNz plan{
        narrow(rows_), narrow(cols_), narrow(strip_stride_), {narrow(first), narrow(first + bytes + shift)}};
    Probe probe(
        *this,
        {{{"x", DType::F16, rows_, cols_}}, {{"z", DType::F16, rows_ * cols_ / kSide, kSide}, Tensor::Role::Output}},
        [=](const Probe& own) { probes::launch_nd_to_nz(plan, blocks, own.address("x"), own.address("z")); });
    probe.checker = check_strips;
    return probe;
  }

  int64_t rows_ = 8192, cols_ = 8192, strip_stride_ = probes::kNzTileRows;
};

class ExchangeProbe : public ProbeCommand {
 public:
  ExchangeProbe() {
    name = "probe-exchange";
    description = "Each cube core passes a 128 x 128 tile to its vector cores through one slot, in lock-step";
    examples = "  ascsim run probe-exchange --rounds 256 --chip 910b2 --timing-only";
    options = {
        {"--rounds", "Tiles that are passed", &rounds_},
        {"--to-cube", "The other way: the vector cores load and add two fresh tiles, and pass the sum", &to_cube_},
        {"--direct", "On the 950, without global memory: fp32 from L0C to UB, or a ready tile from UB to L1",
         &direct_}};
  }

 private:
  Probe plan_one(const models::ChipSpec& chip) const override {
    require_between("--rounds", rounds_, 1, 1 << 16);
    if (direct_ && chip.architecture != isa::Architecture::A5) throw RequestError("--direct needs --chip 950");
    if (direct_) {
      return {*this, {}, [rounds = narrow(rounds_), to_cube = to_cube_, cores = chip.cores](const Probe&) {
                probes::launch_direct_exchange(rounds, to_cube, cores);
              }};
    }
    const auto tiles = [](const char* tensor, int64_t count) {
      return Tensor{{tensor, DType::F16, count * probes::kExchangeSide, probes::kExchangeSide},
                    Tensor::Role::Workspace};
    };
    const int64_t fresh = to_cube_ ? rounds_ * chip.cores : 1;
    return {*this,
            {tiles("slots", chip.cores), tiles("x", fresh), tiles("y", fresh)},
            [rounds = narrow(rounds_), to_cube = to_cube_, cores = chip.cores](const Probe& own) {
              probes::launch_exchange(rounds, to_cube, cores, own.address("slots"), own.address("x"), own.address("y"));
            }};
  }

  int64_t rounds_ = 32;
  bool to_cube_ = false, direct_ = false;
};

}  // namespace

std::unique_ptr<Builtin> make_read_probe() { return std::make_unique<ReadProbe>(); }
std::unique_ptr<Builtin> make_add_probe() { return std::make_unique<AddProbe>(); }
std::unique_ptr<Builtin> make_nd_to_nz_probe() { return std::make_unique<NdToNzProbe>(); }
std::unique_ptr<Builtin> make_exchange_probe() { return std::make_unique<ExchangeProbe>(); }

}  // namespace ascsim::kernels
