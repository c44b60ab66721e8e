// `ascsim run probe-gemm` and `probe-vector`.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "isa/errors.hpp"
#include "kernels/matmul/reference.hpp"
#include "kernels/option_rules.hpp"
#include "kernels/probes/probe.hpp"
#include "kernels/probes/probes_kernel.hpp"

namespace ascsim::kernels {
namespace {

using isa::DType;

probes::GemmShape read_shape(const std::string& text) {
  std::smatch parts;
  if (!std::regex_match(text, parts, std::regex(R"(([1-9]\d{0,2})x([1-9]\d{0,2}):([1-9]\d?):([1-9]\d?))")))
    throw RequestError(fmt::format("--tiling is '{}', but must be four positive numbers as in 128x256:8:4", text));
  return {std::stoi(parts[1]), std::stoi(parts[2]), std::stoi(parts[3]), std::stoi(parts[4])};
}

class GemmProbe : public ProbeCommand {
 public:
  GemmProbe() {
    name = "probe-gemm";
    description = "The vendor's tuned GEMM schedule: c = a b in fp16, with b stored N x K";
    examples = "  ascsim run probe-gemm --core-m 1024 --timing-only --no-trace";
    options = {
        {"--m", "Rows of a and c", &m_},
        {"--k", "Columns of a and b", &k_},
        {"--n", "Rows of b, and columns of c", &n_},
        {"--tiling", "MxN:A:B, an output tile and the K steps of 64 in one load of a and of b", &tiling_},
        {"--core-m", "Rows of c that a core takes at a time; the cores stand in up to 4 rows", &core_m_},
        {"--core-n", "Columns of c that a core takes", &core_n_},
        {"--buffers", "In L1 for each operand: 1 or 2", &buffers_},
        {"--unit-flag,!--no-unit-flag", "Hand L0C to FixPipe by the unit flag (the default), or by flags", &unit_flag_},
        {"--library", "Give the tiling, which may then be any, to Ascend C's Matmul<>", &uses_library_}};
  }

 private:
  Probe plan_one(const models::ChipSpec& chip) const override {
    std::vector<std::string> tilings;
    for (const auto& [m, n, a, b] : probes::kGemmShapes) tilings.push_back(fmt::format("{}x{}:{}:{}", m, n, a, b));
    const int index = uses_library_ ? 0 : position_among("--tiling", tiling_, tilings);
    const probes::GemmShape shape = uses_library_ ? read_shape(tiling_) : probes::kGemmShapes[index];
    if (isa::Bytes(shape.m * shape.n * 4) > chip.capacity[isa::index_of(isa::Space::L0c)])
      throw RequestError(fmt::format("--tiling {} does not fit this chip's L0C; take a smaller one of {}", tiling_,
                                     fmt::join(tilings, " ")));
    for (const auto& [option, size, step] : {std::tuple{"--m", m_, shape.m},
                                             {"--core-m", core_m_, shape.m},
                                             {"--n", n_, shape.n},
                                             {"--core-n", core_n_, uses_library_ ? 1 : shape.n},
                                             {"--k", k_, shape.a_steps * probes::kGemmStep}}) {
      require_multiple(option, size, "its tile", step, 32768);
    }
    require_between("--buffers", buffers_, 1, 2);
    const int64_t across = isa::ceil_div(n_, core_n_), down = isa::ceil_div(m_, core_m_);
    const int64_t blocks =
        across *
        (uses_library_ || across * down == 1 ? std::min<int64_t>(down, probes::kGemmGridRows) : probes::kGemmGridRows);
    const probes::Gemm gemm{narrow(m_),      narrow(k_),       narrow(n_), narrow(core_m_),
                            narrow(core_n_), narrow(buffers_), unit_flag_};
    Probe probe(
        *this,
        {{{"a", DType::F16, m_, k_}}, {{"b", DType::F16, n_, k_}}, {{"c", DType::F16, m_, n_}, Tensor::Role::Output}},
        [=, uses_library = uses_library_](const Probe& own) {
          void *a = own.address("a"), *b = own.address("b"), *c = own.address("c");
          uses_library ? probes::launch_library_gemm(gemm, shape, narrow(blocks), a, b, c)
                       : probes::launch_gemm(gemm, index, narrow(blocks), a, b, c);
        });
    probe.flops = 2 * static_cast<double>(m_ * n_ * k_);
    probe.checker = [](const Probe& own) {
      return check_product(own.tensor("a"), own.tensor("b"), true, own.tensor("c"));
    };
    return probe;
  }

  int64_t m_ = 8192, k_ = 8192, n_ = 8192, core_m_ = 2048, core_n_ = 1536, buffers_ = 2;
  std::string tiling_ = "128x256:8:4";
  bool unit_flag_ = true, uses_library_ = false;
};

using probes::VectorOp;

// In the order of VectorOp.
// clang-format off
const std::vector<std::string> kVectorOpNames = {
    "TADD", "TMINS", "TEXP", "TMUL", "TSQRT", "TRSQRT", "TCVT",
    "TDIVS", "TCOLMAX", "TCOLSUM", "TROWEXPAND", "TROWMAX", "TROWSUM",
    "vadd", "vmul", "vmax", "vdiv", "vmla", "vmadd", "vcmpv", "vsel", "vgather", "vreducev2-bits",
    "vreducev2", "vadds", "vmuls", "vaxpy", "vcmpvs", "vabs", "vexp", "vln", "vsqrt", "vrsqrt", "vrec",
    "vcopy", "vector_dup", "vbrcb", "vcadd", "vcmax", "vcgadd", "vcgmax", "vcpadd", "vconv", "vmrgsort4"};
// clang-format on

// The byte offsets of consecutive elements. They also serve as bits to select by.
void fill_table(const Tensor& table, uint32_t element_bytes) {
  const std::span offsets(reinterpret_cast<uint32_t*>(table.data), static_cast<size_t>(table.cols));
  for (uint32_t i = 0; i < offsets.size(); ++i) offsets[i] = i * element_bytes;
}

class VectorProbe : public ProbeCommand {
 public:
  VectorProbe() {
    name = "probe-vector";
    description = "One vector call, again and again";
    examples = R"(  ascsim run probe-vector --op vadd --calls 1000 --b-at 16384 --to-at 65536
  ascsim run probe-vector --op TROWSUM --dtype f16 --rows 32 --cols 128)";
    options = {
        {"--op", fmt::format("By default vadd, or on the 950 TADD. One of {}", fmt::join(kVectorOpNames, " ")), &op_},
        {"--dtype", "Of the sources: f32 or f16. A conversion gives the other", &dtype_},
        {"--calls", "0 makes an empty kernel", &calls_},
        {"--blocks", "That do the same", &blocks_},
        {"--rows", "Of a tile", &rows_},
        {"--cols", "Of a tile", &cols_},
        {"--repeats", "Of an intrinsic", &repeats_},
        {"--a-at", "Address of an intrinsic's first source", &a_at_},
        {"--b-at", "Address of its second source", &b_at_},
        {"--to-at", "Address of its result", &to_at_},
        {"--a-block-stride", "Of vadd's first source, in blocks", &a_block_stride_},
        {"--a-repeat-stride", "Of vadd's first source, in blocks", &a_repeat_stride_}};
  }

 private:
  static constexpr int64_t kBlocksInRepeat = 8;

  Probe plan_one(const models::ChipSpec& chip) const override {
    const bool is_950 = chip.architecture == isa::Architecture::A5;
    const std::string chosen = !op_.empty() ? op_ : is_950 ? "TADD" : "vadd";
    const auto op = choose<VectorOp>("--op", chosen, kVectorOpNames);
    const bool is_half = position_among("--dtype", dtype_, {"f32", "f16"}) == 1;
    require_between("--calls", calls_, 0, 1'000'000);
    require_between("--blocks", blocks_, 1, sim::kMaxBlocks);
    if (is_950 && op > VectorOp::TileDivide)
      throw RequestError(fmt::format(
          "--op {} is for A2/A3; on the 950 use TADD, TMINS, TEXP, TMUL, TSQRT, TRSQRT, TCVT or TDIVS", chosen));
    require_no_idle_option(op);
    // A gather has an offset of four bytes for each element, and the bits of a repeat start on a block.
    const int64_t table_blocks = repeats_ * (op == VectorOp::Gather       ? kBlocksInRepeat * (is_half ? 2 : 1)
                                             : op == VectorOp::KeepByBits ? 1
                                                                          : 0);
    if (probes::is_intrinsic(op)) {
      require_operands_in_ub(chip, table_blocks);
    } else if (!is_950 && op >= VectorOp::TileDivide) {
      require_between("--rows", rows_, 1, probes::kMostDenseRows);
      require_one_of("--cols", cols_, probes::kDenseWidths);
    } else {
      require_between("--rows", rows_, 1, probes::kMostRows);
      require_between("--cols", cols_, 1, probes::kMostCols);
    }

    const probes::Vector vector{op,
                                is_half,
                                narrow(calls_),
                                narrow(rows_),
                                narrow(cols_),
                                narrow(repeats_),
                                narrow(a_at_),
                                narrow(b_at_),
                                narrow(to_at_),
                                narrow(a_block_stride_),
                                narrow(a_repeat_stride_),
                                narrow(table_blocks)};
    std::vector<Tensor> tensors;
    if (table_blocks != 0)
      tensors.push_back(
          {{"table", DType::U32, 1, table_blocks * isa::kBlockBytes / size_of(DType::U32)}, Tensor::Role::Workspace});
    return {*this, tensors, [vector, blocks = narrow(blocks_)](const Probe& own) {
              if (own.tensors.empty()) return probes::launch_vector(vector, blocks, nullptr);
              fill_table(own.tensor("table"), vector.is_half ? 2 : 4);
              probes::launch_vector(vector, blocks, own.address("table"));
            }};
  }

  void require_no_idle_option(VectorOp op) const {
    const VectorProbe defaults;
    if (probes::is_intrinsic(op) ? shape() != defaults.shape() : placement() != defaults.placement())
      throw RequestError(
          "repeats and addresses are options of the intrinsics, and --rows and --cols of the tile calls");
    if (op != VectorOp::Add && strides() != defaults.strides())
      throw RequestError("strides are options of --op vadd alone");
    if (op > VectorOp::KeepByBits && b_at_ != defaults.b_at_)
      throw RequestError("--b-at needs an --op with a second source");
    if (op == VectorOp::Duplicate && a_at_ != defaults.a_at_) throw RequestError("--a-at needs an --op with a source");
  }

  void require_operands_in_ub(const models::ChipSpec& chip, int64_t table_blocks) const {
    require_between("--repeats", repeats_, 1, 255);
    require_between("--a-block-stride", a_block_stride_, 0, 255);
    require_between("--a-repeat-stride", a_repeat_stride_, 0, 255);
    const int64_t dense = repeats_ * kBlocksInRepeat;
    const int64_t strided = (repeats_ - 1) * a_repeat_stride_ + (kBlocksInRepeat - 1) * a_block_stride_ + 1;
    for (const auto& [option, address, blocks] : {std::tuple{"--a-at", a_at_, strided},
                                                  {"--b-at", b_at_, std::max(dense, table_blocks)},
                                                  {"--to-at", to_at_, dense}}) {
      const int64_t last = chip.capacity[isa::index_of(isa::Space::Ub)].count() - blocks * isa::kBlockBytes;
      if (last < 0) throw RequestError(fmt::format("the operand of {} is larger than UB; use smaller strides", option));
      if (address != 0) require_multiple(option, address, {}, isa::kBlockBytes, last);
    }
    if (table_blocks != 0 && to_at_ < b_at_ + table_blocks * isa::kBlockBytes &&
        b_at_ < to_at_ + dense * isa::kBlockBytes)
      throw RequestError("the result at --to-at would overwrite the table at --b-at; move one, or use fewer --repeats");
  }

  std::array<int64_t, 2> shape() const { return {rows_, cols_}; }
  std::array<int64_t, 4> placement() const { return {repeats_, a_at_, b_at_, to_at_}; }
  std::array<int64_t, 2> strides() const { return {a_block_stride_, a_repeat_stride_}; }

  std::string op_, dtype_ = "f32";
  int64_t calls_ = 1, blocks_ = 1, rows_ = 1, cols_ = 1280, repeats_ = 64;
  int64_t a_at_ = 0, b_at_ = 0x10100, to_at_ = 0x20000, a_block_stride_ = 1, a_repeat_stride_ = 8;
};

}  // namespace

std::unique_ptr<Builtin> make_gemm_probe() { return std::make_unique<GemmProbe>(); }
std::unique_ptr<Builtin> make_vector_probe() { return std::make_unique<VectorProbe>(); }

}  // namespace ascsim::kernels
