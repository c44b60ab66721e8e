// `ascsim run matmul`: its options and its tensors.
#include <fmt/format.h>

#include <algorithm>

#include "isa/spelling.hpp"
#include "kernels/builtin.hpp"
#include "kernels/matmul/reference.hpp"
#include "kernels/matmul/tiling.hpp"
#include "kernels/option_rules.hpp"

namespace ascsim::kernels {
namespace {

using isa::DType;

struct Request {
  int64_t m = 1024;
  int64_t k = 2048;
  int64_t n = 4096;
  std::string dtype = "bf16";
  std::string c_dtype;
  std::string grid;
  std::string sync = "flags";
  std::string language = "pto";
  bool unit_flag = true;
  bool transpose_b = false;
  TilingRequest tiling;
};

DType parse_input(std::string_view text) {
  const std::string name = lower_case(text);
  if (name == "mxfp8" || name == "mxfp4") return name == "mxfp8" ? DType::F8E4M3 : DType::F4E2M1;
  if (name == "bf16" || name == "f16" || name == "fp16") return name == "bf16" ? DType::BF16 : DType::F16;
  throw RequestError(fmt::format("--dtype is '{}', but must be bf16, f16, mxfp8 or mxfp4", text));
}

// MX data have one form of the kernel, and their groups run along the rows of both inputs.
Request with_implied_options(Request request, const models::ChipSpec& chip) {
  request.tiling.element_bits = static_cast<int>(isa::element_bits(parse_input(request.dtype)));
  if (!request.tiling.is_scaled()) return request;
  if (chip.architecture != isa::Architecture::A5)
    throw RequestError(fmt::format("{} has no MX products; use --chip 950, or --dtype bf16", chip.name));
  if (request.sync != "flags" || request.tiling.l1_reuse)
    throw RequestError("the MX form has neither --sync mutex nor --l1-reuse; use --dtype bf16 or f16");
  require_multiple("--k", request.k, {}, kScaledDepth, kLargestDimension);
  if (request.language == "pto") request.language = "ascendc";
  request.transpose_b = true;
  return request;
}

struct Grid {
  int64_t rows = 0;
  int64_t cols = 0;
};

Grid parse_grid(std::string_view text) {
  const size_t times = text.find_first_of("xX");
  if (times == std::string_view::npos)
    throw RequestError(fmt::format("--grid takes ROWSxCOLUMNS, such as 4x6, not '{}'", text));
  const Grid grid{parse_integer("--grid", text.substr(0, times)), parse_integer("--grid", text.substr(times + 1))};
  require_between("the row count of --grid", grid.rows, 1, sim::kMaxBlocks);
  require_between("the column count of --grid", grid.cols, 1, sim::kMaxBlocks / grid.rows,
                  "a launch has up to 65535 blocks");
  return grid;
}

bool uses_mutexes(std::string_view sync, const models::ChipSpec& chip) {
  if (sync == "flags") return false;
  if (sync != "mutex") throw RequestError(fmt::format("--sync is '{}', but must be flags or mutex", sync));
  if (chip.architecture == isa::Architecture::A5) return true;
  throw RequestError(
      fmt::format("--sync mutex needs buffer mutexes, which {} lacks; use --sync flags or --chip 950", chip.name));
}

bool is_in_ascend_c(const Request& request, const models::ChipSpec& chip) {
  if (request.language == "pto") return false;
  if (request.language != "ascendc")
    throw RequestError(fmt::format("--language is '{}', but must be pto or ascendc", request.language));
  if (request.sync != "flags" || request.tiling.l1_reuse)
    throw RequestError("the Ascend C form has neither --sync mutex nor --l1-reuse; use --language pto");
  require_between("--buffers", request.tiling.buffers, 1, 5, "a TPipe keeps three of the eight flags of L0 for itself");
  if (chip.architecture == isa::Architecture::A2A3) {
    require_between("--k", request.k, 1, UINT16_MAX, "on this chip, Ascend C's copies have 16 bits for a row's length");
    if (!request.transpose_b)
      require_between("--n", request.n, 1, UINT16_MAX,
                      "on this chip, Ascend C's copies have 16 bits for a row's length");
  }
  return true;
}

class Product : public Workload {
 public:
  Product(const Request& request, const models::ChipSpec& chip)
      : tiling_(choose_tiling(request.tiling, chip)), is_ascend_c_(is_in_ascend_c(request, chip)) {
    const int64_t m = request.m, k = request.k, n = request.n;
    for (const auto& [option, size] : {std::pair{"--m", m}, {"--k", k}, {"--n", n}}) {
      require_between(option, size, 1, kLargestDimension);
    }
    const DType input = parse_input(request.dtype), narrow_output = request.tiling.is_scaled() ? DType::BF16 : input;
    const DType output =
        request.c_dtype.empty() ? narrow_output : parse_type("--c-dtype", request.c_dtype, DType::F32, narrow_output);
    const std::string input_name = request.tiling.is_scaled() ? lower_case(request.dtype) : std::string(name_of(input));
    const Grid grid = request.grid.empty() ? Grid{} : parse_grid(request.grid);
    const int64_t tiles = isa::ceil_div(m, tiling_.m) * isa::ceil_div(n, tiling_.n);
    const int64_t kept_chunks =
        request.tiling.l1_reuse ? std::min(spare_chunks(request.tiling, tiling_, chip), isa::ceil_div(k, tiling_.k_l1))
                                : 0;

    const auto narrow = [](int64_t value) { return static_cast<int32_t>(value); };
    blocks_ = narrow(grid.rows != 0 ? grid.rows * grid.cols : std::min<int64_t>(tiles, chip.cores));
    kernel_params_ = {.m = narrow(m),
                      .k = narrow(k),
                      .n = narrow(n),
                      .buffers = narrow(request.tiling.buffers),
                      .unit_flag = request.unit_flag ? 1 : 0,
                      .mutexes = uses_mutexes(request.sync, chip) ? 1 : 0,
                      .transpose_b = request.transpose_b ? 1 : 0,
                      .wide_output = output == DType::F32 ? 1 : 0,
                      .grid_rows = narrow(grid.rows),
                      .l1_buffers = narrow(request.tiling.buffers_in_l1()),
                      .l0c_buffers = narrow(request.tiling.l0c_buffers),
                      .kept_chunks = narrow(kept_chunks)};

    if (!is_ascend_c_ && !is_built_ahead(tiling_)) {
      on_demand = {"matmul/matmul_kernel.cpp",
                   fmt::format("MATMUL_TILING={},{},{},{}", tiling_.m, tiling_.k, tiling_.n, tiling_.k_l1),
                   "matmul_launch"};
    }
    name = fmt::format("matmul_{}_M_{}_K_{}_N_{}", input_name, m, k, n);
    params = {{"m", m},
              {"k", k},
              {"n", n},
              {"dtype", input_name},
              {"c_dtype", std::string(name_of(output))},
              {"unit_flag", request.unit_flag},
              {"sync", request.sync},
              {"tile_m", tiling_.m},
              {"tile_k", tiling_.k},
              {"tile_n", tiling_.n},
              {"k_l1", tiling_.k_l1},
              {"buffers", request.tiling.buffers},
              {"transpose_b", request.transpose_b}};
    if (is_ascend_c_) params.push_back({"language", request.language});
    if (grid.rows != 0) params.push_back({"grid", fmt::format("{}x{}", grid.rows, grid.cols)});
    if (request.tiling.l1_buffers) params.push_back({"l1_buffers", *request.tiling.l1_buffers});
    if (request.tiling.l0c_buffers != 1) params.push_back({"l0c_buffers", request.tiling.l0c_buffers});
    if (kept_chunks != 0) params.push_back({"kept_chunks", kept_chunks});
    flops = 2 * static_cast<double>(m * n) * static_cast<double>(k);
    const int64_t stored_k = is_nibble(input) ? k / 2 : k;
    tensors = {{{"a", input, m, stored_k}},
               {{"b", input, request.transpose_b ? n : k, request.transpose_b ? stored_k : n}},
               {{"c", output, m, n}, Tensor::Role::Output}};
    if (!request.tiling.is_scaled()) return;
    tensors[0].amplitude = tensors[1].amplitude = kLargestFp4;
    tensors.push_back({{"a_scales", DType::F8E8M0, m, 2 * k / kScaledDepth}});
    tensors.push_back({{"b_scales", DType::F8E8M0, n, 2 * k / kScaledDepth}});
  }

  void launch(sim::Session& /*session*/) override {
    using enum matmul::Input;
    const DType type = tensor("a").type;
    const auto input = type == DType::BF16 ? BF16 : type == DType::F16 ? F16 : is_nibble(type) ? MxFp4 : MxFp8;
    if (is_ascend_c_) {
      const auto scales =
          is_scaled() ? matmul::Scales{tensor("a_scales").data, tensor("b_scales").data} : matmul::Scales{};
      return matmul::matmul_ascendc_launch(tiling_, input, kernel_params_, blocks_, tensor("a").data, tensor("b").data,
                                           tensor("c").data, scales, nullptr);
    }
    auto* launcher =
        on_demand ? reinterpret_cast<decltype(&matmul::matmul_launch)>(on_demand->launcher) : matmul::matmul_launch;
    if (!launcher(tiling_, input, kernel_params_, blocks_, tensor("a").data, tensor("b").data, tensor("c").data,
                  nullptr)) {
      throw std::logic_error("a MatMul tiling was chosen but not built");
    }
  }

  sim::CheckResult check() const override {
    if (is_scaled())
      return check_scaled_product(tensor("a"), tensor("a_scales"), tensor("b"), tensor("b_scales"), tensor("c"));
    return check_product(tensor("a"), tensor("b"), kernel_params_.transpose_b != 0, tensor("c"));
  }

 private:
  static constexpr float kLargestFp4 = 6;

  bool is_scaled() const { return tensor("a").type > DType::F32; }

  matmul::Tiling tiling_;
  bool is_ascend_c_;
  matmul::Params kernel_params_ = {};
  int blocks_ = 0;
};

class MatMul : public Builtin {
 public:
  MatMul() {
    name = "matmul";
    description = "MatMul on the cube cores: c = a b, with fp32 accumulation";
    examples = R"(  ascsim run matmul --chip 950 --m 1024 --k 2048 --n 4096
  ascsim run matmul --chip 950 --no-unit-flag --buffers 1 --tile-k 128 --k-l1 512
  ascsim run matmul --language ascendc --no-unit-flag
  ascsim run matmul --chip 950 --dtype mxfp4
  ascsim run matmul --m 1000 --k 333 --n 77 --dtype f16 --c-dtype f32
  ascsim run matmul --m 6144 --k 6144 --n 6144 --grid 4x6 --transpose-b --timing-only --no-trace)";
    options = {
        {"--m", "Rows of a and c", &request_.m},
        {"--k", "Columns of a, and rows of b", &request_.k},
        {"--n", "Columns of b and c", &request_.n},
        {"--dtype", "Type of the inputs: bf16 or f16, or on the 950 mxfp8 or mxfp4", &request_.dtype},
        {"--c-dtype", "f32, for a c that is not of --dtype", &request_.c_dtype},
        {"--unit-flag,!--no-unit-flag", "Hand L0C to FixPipe by the unit flag (the default), or by flags",
         &request_.unit_flag},
        {"--language", "The form of the kernel: pto or ascendc", &request_.language},
        {"--sync", "How pipes hand buffers over: flags, or on the 950 mutex", &request_.sync},
        {"--tile-m", "Rows of an output tile; by default the largest that fits", &request_.tiling.m},
        {"--tile-k", "K step in L0", &request_.tiling.k},
        {"--tile-n", "Columns of an output tile", &request_.tiling.n},
        {"--k-l1", "K chunk in L1", &request_.tiling.k_l1},
        {"--buffers", "Buffers in each of L1, L0A and L0B", &request_.tiling.buffers},
        {"--l1-buffers", "Buffers in L1, if not --buffers; with 1 no chunk is fetched ahead",
         &request_.tiling.l1_buffers},
        {"--l0c-buffers", "Accumulators in L0C, which output tiles take in turn", &request_.tiling.l0c_buffers},
        {"--l1-reuse", "Keep as much of a in L1 as fits, from one output tile to the next", &request_.tiling.l1_reuse},
        {"--grid", "RxC: core i takes block row i mod R and block column i div R", &request_.grid},
        {"--transpose-b", "b is stored N x K", &request_.transpose_b}};
  }

  std::vector<std::unique_ptr<Workload>> plan(const models::ChipSpec& chip) const override {
    std::vector<std::unique_ptr<Workload>> workloads;
    workloads.push_back(std::make_unique<Product>(with_implied_options(request_, chip), chip));
    return workloads;
  }

 private:
  Request request_;
};

}  // namespace

std::unique_ptr<Builtin> make_matmul() { return std::make_unique<MatMul>(); }

}  // namespace ascsim::kernels
