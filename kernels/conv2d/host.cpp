// `ascsim run conv2d`: its options and its tensors.
#include <fmt/format.h>

#include "kernels/builtin.hpp"
#include "kernels/conv2d/reference.hpp"
#include "kernels/conv2d/tiling.hpp"
#include "kernels/option_rules.hpp"

namespace ascsim::kernels {
namespace {

using conv2d::kGroup;
using isa::DType;

// These keep a plane within the kernel's 32-bit offsets, and the rest within the fields of its loads.
constexpr int64_t kLongestSide = 8192, kMostChannels = 65536;
constexpr int64_t kLargestFilter = 15, kLongestStride = 63, kLargestDilation = 16;

struct Request {
  int64_t batch = 4;
  int64_t in_channels = 64;
  int64_t height = 32;
  int64_t width = 48;
  int64_t out_channels = 512;
  int64_t filter = 3;
  int64_t stride = 1;
  int64_t dilation = 1;
  std::optional<int64_t> padding;
  std::string dtype = "f16";
};

conv2d::Geometry geometry_of(const Request& request) {
  require_between("--batch", request.batch, 1, sim::kMaxBlocks, "each image has a block of its own");
  require_multiple("--in-channels", request.in_channels, {}, kGroup, kMostChannels);
  require_multiple("--out-channels", request.out_channels, {}, kGroup, kMostChannels);
  require_between("--filter", request.filter, 1, kLargestFilter);
  require_between("--stride", request.stride, 1, kLongestStride);
  require_between("--dilation", request.dilation, 1, kLargestDilation);
  const int64_t reach = (request.filter - 1) * request.dilation + 1,
                padding = request.padding.value_or((reach - 1) / 2);
  require_between("--padding", padding, 0, reach - 1, "the filter must reach the image");
  const int64_t shortest = std::max<int64_t>(reach - 2 * padding, 1);
  for (const auto& [option, side] : {std::pair{"--height", request.height}, {"--width", request.width}})
    require_between(option, side, shortest, kLongestSide,
                    side < shortest ? "the padded image must hold the filter" : "");

  const auto narrow = [](int64_t value) { return static_cast<int32_t>(value); };
  const auto positions = [&](int64_t side) { return narrow((side + 2 * padding - reach) / request.stride + 1); };
  return {.batch = narrow(request.batch),
          .in_groups = narrow(request.in_channels / kGroup),
          .height = narrow(request.height),
          .width = narrow(request.width),
          .out_channels = narrow(request.out_channels),
          .filter = narrow(request.filter),
          .stride = narrow(request.stride),
          .dilation = narrow(request.dilation),
          .padding = narrow(padding),
          .reach = narrow(reach),
          .out_height = positions(request.height),
          .out_width = positions(request.width)};
}

class Convolution : public Workload {
 public:
  Convolution(const Request& request, const models::ChipSpec& chip)
      : geometry_(geometry_of(request)), tiling_(tile_convolution(geometry_, chip)) {
    const DType type = parse_type("--dtype", request.dtype, DType::F16, DType::BF16);
    const int64_t taps = request.filter * request.filter;
    const int64_t outputs = request.batch * request.out_channels * geometry_.out_height * geometry_.out_width;

    name = fmt::format("conv2d_{}_N_{}_C_{}_H_{}_W_{}_OUT_{}", name_of(type), request.batch, request.in_channels,
                       request.height, request.width, request.out_channels);
    params = {{"batch", request.batch},
              {"in_channels", request.in_channels},
              {"height", request.height},
              {"width", request.width},
              {"out_channels", request.out_channels},
              {"filter", request.filter},
              {"stride", request.stride},
              {"dilation", request.dilation},
              {"padding", geometry_.padding},
              {"dtype", std::string(name_of(type))},
              {"tile_channels", tiling_.tile_channels}};
    flops = 2 * static_cast<double>(outputs) * static_cast<double>(request.in_channels * taps);
    tensors = {{{"x", type, request.batch * geometry_.in_groups * request.height * request.width, kGroup}},
               {{"w", type, geometry_.in_groups * taps * request.out_channels, kGroup}},
               {{"y", type, outputs / kGroup, kGroup}, Tensor::Role::Output}};
  }

  void launch(sim::Session& /*session*/) override {
    conv2d::conv2d_launch(tensor("x").type == DType::BF16 ? conv2d::Input::BF16 : conv2d::Input::F16, geometry_,
                          tiling_, tensor("x").data, tensor("w").data, tensor("y").data, nullptr);
  }

  sim::CheckResult check() const override {
    return check_convolution(geometry_, tensor("x"), tensor("w"), tensor("y"));
  }

 private:
  conv2d::Geometry geometry_;
  conv2d::Tiling tiling_;
};

class Conv2d : public Builtin {
 public:
  Conv2d() {
    name = "conv2d";
    description = "2D convolution on the cube cores, in NC1HWC0 with fp32 accumulation";
    examples =
        R"(  ascsim run conv2d --batch 1 --in-channels 16 --height 224 --width 224 --out-channels 64 --filter 7 --stride 2
  ascsim run conv2d --chip a3 --in-channels 512 --height 16 --width 96 --out-channels 6144 --timing-only --no-trace)";
    options = {
        {"--batch", "Images in x and y", &request_.batch},
        {"--in-channels", "Channels of x, a multiple of 16", &request_.in_channels},
        {"--height", "Rows of an image of x", &request_.height},
        {"--width", "Columns of an image of x", &request_.width},
        {"--out-channels", "Channels of y, a multiple of 16", &request_.out_channels},
        {"--filter", "Height and width of the filter", &request_.filter},
        {"--stride", "Pixels between the filter's positions", &request_.stride},
        {"--dilation", "Pixels between the filter's taps", &request_.dilation},
        {"--padding", "Zeros on each side; by default as far as the filter reaches from its middle", &request_.padding},
        {"--dtype", "Type of x, w and y: f16 or bf16", &request_.dtype}};
  }

  std::vector<std::unique_ptr<Workload>> plan(const models::ChipSpec& chip) const override {
    std::vector<std::unique_ptr<Workload>> workloads;
    workloads.push_back(std::make_unique<Convolution>(request_, chip));
    return workloads;
  }

 private:
  Request request_;
};

}  // namespace

std::unique_ptr<Builtin> make_conv2d() { return std::make_unique<Conv2d>(); }

}  // namespace ascsim::kernels
