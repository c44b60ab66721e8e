// `ascsim run softmax`: its options and its tensors.
#include <fmt/format.h>

#include <algorithm>

#include "isa/errors.hpp"
#include "kernels/builtin.hpp"
#include "kernels/option_rules.hpp"
#include "kernels/softmax/reference.hpp"
#include "kernels/softmax/softmax_kernel.hpp"

namespace ascsim::kernels {
namespace {

constexpr int64_t kVectorCoresPerAiCore = 2;

struct Request {
  int64_t rows = 1024;
  int64_t cols = 1024;
  std::string style = "tile";
};

enum class Style : uint8_t { Tile, TileDouble, Buffer, BufferFlags, AscendC, Registers };

Style parse_style(std::string_view text) {
  if (text == "tile") return Style::Tile;
  if (text == "tile-double") return Style::TileDouble;
  if (text == "buffer") return Style::Buffer;
  if (text == "buffer-flags") return Style::BufferFlags;
  if (text == "ascendc") return Style::AscendC;
  if (text == "registers") return Style::Registers;
  throw RequestError(
      fmt::format("--style is '{}', but must be tile, tile-double, buffer, buffer-flags, ascendc or registers", text));
}

class Rows : public Workload {
 public:
  Rows(const Request& request, const models::ChipSpec& chip) : style_(parse_style(request.style)) {
    const int64_t rows = request.rows, cols = request.cols;
    require_between("--rows", rows, 1, kLargestDimension);
    require_between("--cols", cols, 1, softmax::kTileElements, "a row must fit in one tile");
    if (style_ == Style::Registers && chip.architecture != isa::Architecture::A5)
      throw RequestError("--style registers needs the 950's registers; add --chip 950");
    shape_ = {.rows = static_cast<int32_t>(rows), .cols = static_cast<int32_t>(cols)};
    const int64_t tile_rows = goes_by_tiles() ? softmax::kTileElements / softmax::tile_width(shape_.cols) : 1;
    blocks_ = static_cast<int>(std::min<int64_t>(isa::ceil_div(rows, tile_rows), chip.cores * kVectorCoresPerAiCore));

    name = fmt::format("softmax_{}_ROWS_{}_COLS_{}", request.style, rows, cols);
    params = {{"rows", rows}, {"cols", cols}, {"style", request.style}, {"tile_rows", tile_rows}};
    tensors = {{{"x", isa::DType::F32, rows, cols}, Tensor::Role::Input, 8},
               {{"y", isa::DType::F32, rows, cols}, Tensor::Role::Output}};
  }

  void launch(sim::Session& /*session*/) override {
    void *x = tensor("x").data, *y = tensor("y").data;
    if (goes_by_tiles()) {
      softmax::softmax_tile_launch(shape_, style_ == Style::TileDouble, blocks_, x, y, nullptr);
    } else if (style_ == Style::AscendC) {
      softmax::softmax_ascendc_launch(shape_, blocks_, x, y, nullptr);
    } else if (style_ == Style::Registers) {
      softmax::softmax_register_launch(shape_, blocks_, x, y, nullptr);
    } else {
      softmax::softmax_buffer_launch(shape_, style_ == Style::Buffer, blocks_, x, y, nullptr);
    }
  }

  sim::CheckResult check() const override { return check_softmax(tensor("x"), tensor("y")); }

 private:
  bool goes_by_tiles() const { return style_ == Style::Tile || style_ == Style::TileDouble; }

  Style style_;
  softmax::Params shape_ = {};
  int blocks_ = 0;
};

class Softmax : public Builtin {
 public:
  Softmax() {
    name = "softmax";
    description = "Softmax of each row of x in fp32, on the vector cores";
    examples = R"(  ascsim run softmax --style buffer
  ascsim run softmax --rows 6144 --cols 1000 --style tile-double --chip 950)";
    options = {{"--rows", "Rows of x and y", &request_.rows},
               {"--cols", "Columns of x and y, up to 8192", &request_.cols},
               {"--style",
                "tile (automatic flags), tile-double, buffer (row by row, full barriers), buffer-flags, ascendc or "
                "registers (950 only)",
                &request_.style}};
  }

  std::vector<std::unique_ptr<Workload>> plan(const models::ChipSpec& chip) const override {
    std::vector<std::unique_ptr<Workload>> workloads;
    workloads.push_back(std::make_unique<Rows>(request_, chip));
    return workloads;
  }

 private:
  Request request_;
};

}  // namespace

std::unique_ptr<Builtin> make_softmax() { return std::make_unique<Softmax>(); }

}  // namespace ascsim::kernels
