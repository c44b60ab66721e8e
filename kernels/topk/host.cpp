// `ascsim run topk`: its options and its tensors.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "kernels/builtin.hpp"
#include "kernels/option_rules.hpp"
#include "kernels/topk/reference.hpp"
#include "kernels/topk/topk_kernel.hpp"

namespace ascsim::kernels {
namespace {

using isa::DType;

constexpr int64_t kVectorCoresPerAiCore = 2;

struct Request {
  int64_t rows = 1024;
  int64_t cols = 1024;
  int64_t k = 32;
  std::optional<int64_t> row_stride;
  std::string dtype = "f32";
};

class Selection : public Workload {
 public:
  Selection(const Request& request, const models::ChipSpec& chip) {
    const int64_t rows = request.rows, cols = request.cols, k = request.k, stride = request.row_stride.value_or(cols);
    require_between("--rows", rows, 1, kLargestDimension);
    require_between("--cols", cols, 1, topk::kMostCols, "a row is sorted in UB");
    require_between("--k", k, 1, cols, "a row has --cols values");
    require_between("--row-stride", stride, cols, kLargestDimension, "rows of --cols values must not overlap");
    const DType type = parse_type("--dtype", request.dtype, DType::F32, DType::F16);

    const auto narrow = [](int64_t value) { return static_cast<int32_t>(value); };
    shape_ = {.rows = narrow(rows), .cols = narrow(cols), .row_stride = narrow(stride), .k = narrow(k)};
    const int64_t rows_at_once = topk::kBufferings[topk::buffering_for(shape_.cols)].rows;
    blocks_ = narrow(std::min(isa::ceil_div(rows, rows_at_once), chip.cores * kVectorCoresPerAiCore));

    name = fmt::format("topk_{}_ROWS_{}_COLS_{}_K_{}", name_of(type), rows, cols, k);
    params = {{"rows", rows}, {"cols", cols}, {"k", k}, {"row_stride", stride}, {"dtype", std::string(name_of(type))}};
    tensors = {{{"x", type, rows, stride}},
               {{"columns", DType::U32, 1, isa::round_up(cols, topk::kRun)}, Tensor::Role::Workspace},
               {{"values", type, rows, k}, Tensor::Role::Output},
               {{"indices", DType::U32, rows, k}, Tensor::Role::Output}};
  }

  void launch(sim::Session& /*session*/) override {
    const Tensor& columns = tensor("columns");
    auto* const numbers = reinterpret_cast<uint32_t*>(columns.data);
    std::iota(numbers, numbers + columns.cols, 0U);
    topk::topk_launch(tensor("x").type == DType::F16 ? topk::Input::F16 : topk::Input::F32, shape_, blocks_,
                      {tensor("x").data, columns.data, tensor("values").data, tensor("indices").data}, nullptr);
  }

  sim::CheckResult check() const override {
    return check_top_k(tensor("x"), shape_.cols, tensor("values"), tensor("indices"));
  }

 private:
  topk::Params shape_ = {};
  int blocks_ = 0;
};

class TopK : public Builtin {
 public:
  TopK() {
    name = "topk";
    description = "The k largest values of each row of x, and their columns, on the vector cores";
    examples = R"(  ascsim run topk --rows 100 --cols 3000 --k 5 --dtype f16
  ascsim run topk --chip a3 --rows 4800 --row-stride 1280 --k 1000 --timing-only --no-trace)";
    options = {{"--rows", "Rows of x, values and indices", &request_.rows},
               {"--cols", "Values in a row, up to 4096", &request_.cols},
               {"--k", "Values to keep of each row", &request_.k},
               {"--row-stride", "Columns of x, if more than the --cols that are sorted", &request_.row_stride},
               {"--dtype", "Type of x and values: f32 or f16", &request_.dtype}};
  }

  std::vector<std::unique_ptr<Workload>> plan(const models::ChipSpec& chip) const override {
    std::vector<std::unique_ptr<Workload>> workloads;
    workloads.push_back(std::make_unique<Selection>(request_, chip));
    return workloads;
  }

 private:
  Request request_;
};

}  // namespace

std::unique_ptr<Builtin> make_top_k() { return std::make_unique<TopK>(); }

}  // namespace ascsim::kernels
