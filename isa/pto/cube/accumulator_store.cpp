// TSTORE and TSTORE_FP from L0C. The valid shape says how much is stored, and the tensor only where.
#include <fmt/format.h>

#include <algorithm>

#include "isa/machine/memory/atomic.hpp"
#include "isa/pto/cube/drain.hpp"

namespace ascsim::isa {
namespace {

// The library holds shapes and strides as ints.
struct Tensor {
  explicit Tensor(const GlobalOperand& global) {
    for (size_t dim = 0; dim < shape.size(); ++dim) {
      shape[dim] = static_cast<int32_t>(global.shape[dim]);
      stride[dim] = static_cast<int32_t>(global.stride[dim]);
    }
  }

  std::array<int64_t, 5> shape{};
  std::array<int64_t, 5> stride{};
};

int64_t quotient(int64_t value, int64_t divisor) { return divisor == 0 ? 0 : value / divisor; }

void set_matrices(Lowering& out, int64_t count, int64_t from_stride, int64_t to_stride) {
  using namespace nd_parameters;
  const auto cut = [](int64_t value) { return static_cast<uint16_t>(value); };
  const uint64_t strides = kFromStride.holding(cut(from_stride)) | kToStride.holding(cut(to_stride));
  out.write(Register::NdParameters, kMatrices.holding(cut(count)) | (count > 1 ? strides : 0));
}

// The library stores the matrix once for each time that the tensor's columns go into the valid ones.
bool aim_at_rows(Lowering& out, const Tensor& tensor, FixPipeMove& move) {
  const int64_t width = tensor.shape[4], times = quotient(move.cols, width);
  const std::string fix = "give the GlobalTensor the tile's valid shape";
  if (times != 1 && move.rows * move.cols > 0) {
    out.report(Problem::Kind::Harmful,
               fmt::format("has {} valid columns and a tensor of {}, so a board stores {}, and so does this run",
                           move.cols, width, times < 1 ? "nothing" : fmt::format("{} matrices", times)),
               fix);
  } else if (move.cols > width ||
             move.rows > tensor.shape[3] * std::clamp<int64_t>(tensor.shape[2], 1, move.rows + 1)) {
    out.report(
        Problem::Kind::Risky,
        fmt::format(
            "stores {} x {} valid elements to a tensor of {} x {}; a board writes them all, and so does this run",
            move.rows, move.cols, tensor.shape[3], width),
        fix);
  }
  set_matrices(out, std::max<int64_t>(times, 0), move.from_stride * kFractalLines * width, tensor.stride[2]);
  move.layout = Layout::Nd;
  move.to_stride = tensor.stride[3];
  return times > 0;
}

// Strips of `width` columns that start `lines` of them apart.
void aim_at_strips(Lowering& out, int64_t lines, int64_t width, FixPipeMove& move) {
  const int64_t size = size_of(move.to_type);
  lines = static_cast<int32_t>(lines);
  move.halves_strips = move.from_type == DType::F32 && move.to_type == DType::F32 && width * size == kBlockBytes;
  if (!out.on_a5()) {
    move.to_stride = lines * width * size / kBlockBytes;
  } else {
    move.to_stride =
        round_up(lines, kFractalLines) * (size == 1 || move.halves_strips ? kBlockBytes / size : kFractalLines);
  }
}

void aim_at_nz(Lowering& out, const Tensor& tensor, FixPipeMove& move) {
  const int64_t lines = static_cast<int32_t>(tensor.shape[2] * tensor.shape[3]);
  if (tensor.shape[1] > 1 && tensor.stride[1] != lines * tensor.shape[4]) {
    out.report(Problem::Kind::Risky,
               "writes the strips of an NZ tensor without gaps whatever its strides, as on a board",
               "store each strip by itself, or give the tensor all the rows of the matrix");
  }
  aim_at_strips(out, lines, tensor.shape[4], move);
}

// Returns whether anything is stored.
bool aim(Lowering& out, const AccumulatorStore& call, FixPipeMove& move) {
  using enum pto::Layout;
  const Tensor tensor(call.global);
  const auto& [shape, stride] = tensor;
  switch (call.arrangement) {
    case ND: return aim_at_rows(out, tensor, move);
    case NZ: aim_at_nz(out, tensor, move); break;
    case NC1HWC0: aim_at_strips(out, quotient(shape[0] * stride[1], stride[3]), shape[4], move); break;
    case NDC1HWC0:
      aim_at_strips(out, quotient(shape[0] * stride[2], stride[4]),
                    move.to_type == DType::I32 ? kFractalLines : kBlockBytes / size_of(move.to_type), move);
      break;
    case NHWC:
      set_matrices(out, shape[0], move.from_stride * shape[4] / kFractalLines, stride[0]);
      move.layout = Layout::Nd;
      move.to_stride = stride[3];
      break;
    default: prepare_lines(out, move.layout = Layout::Dn); move.to_stride = stride[call.arrangement == NCHW ? 2 : 1];
  }
  return true;
}

void store(Lowering& out, const AccumulatorStore& call) {
  if (call.adds) begin_atomic_add(out, call.global.type);
  FixPipeMove move = begin_drain(out, call.src, call.scales, call.options, call.global.type);
  if (!call.scales.is_absent() && !out.on_a5()) out.barrier(Pipe::Fix);  // the scales arrive on the same pipe
  move.to = {0, Space::Gm};
  if (aim(out, call, move)) emit(out, move);
  if (call.adds) end_atomic_mode(out);
}

}  // namespace

namespace ops {
const DefinitionOf<AccumulatorStore> tstore_from_acc = define<AccumulatorStore>(signatures::tstore_from_acc, store);
}  // namespace ops

}  // namespace ascsim::isa
