#include "isa/library/routine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "ascendc/pipe_state.hpp"
#include "isa/machine/rows.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/rounding.hpp"
#include "isa/machine/values/small_formats.hpp"

namespace ascsim::ascendc {
namespace {

constexpr int64_t kFloatsInRepeat = 64, kStripCols = 16;
// More than any buffer holds, even of 4 bits each.
constexpr int64_t kMostElements = 1 << 20;

bool is_integer(DType type) { return type <= DType::U64; }
int64_t bytes_in(DType type, int64_t elements) { return ceil_div(elements * element_bits(type), 8); }

// Calls visit(row, first column, columns, bytes from the view's start) for each unbroken run.
template <typename Visit>
void for_each_run(const View& view, Visit visit) {
  const auto [rows, cols, pitch] = view.shape;
  const int64_t run = view.strip_rows == 0 ? cols : kStripCols;
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t col = 0; col < cols; col += run) {
      const int64_t element = view.strip_rows == 0 ? row * pitch : col * view.strip_rows + row * kStripCols;
      visit(row, col, std::min(run, cols - col), bytes_in(view.tensor.type, element));
    }
  }
}

void read_run(DType type, const std::byte* from, std::span<double> to) {
  if (is_integer(type)) {
    auto whole = make_lanes<int64_t>(std::ssize(to));
    read_lanes(type, from, whole);
    std::ranges::transform(whole, to.begin(), [](int64_t lane) { return static_cast<double>(lane); });
    return;
  }
  auto reals = make_lanes<float>(std::ssize(to));
  if (is_real(type)) {
    read_lanes(type, from, reals);
  } else {
    convert_elements({type, DType::F32}, from, reinterpret_cast<std::byte*>(reals.data()), std::ssize(to));
  }
  std::ranges::copy(reals, to.begin());
}

}  // namespace

Scratch rest_of_ub() {
  const auto* pipe = static_cast<const PipeState*>(core_registers.globals.pipe);
  if (pipe == nullptr) return {};
  const uint32_t first = pipe->arena.next(Space::Ub);
  return {{Space::Ub, DType::U8, first}, std::max<int64_t>(int64_t{AscendC::TOTAL_VEC_LOCAL_SIZE} - first, 0)};
}

std::byte* Routine::reach(const View& view, Access access) {
  const Tensor& tensor = view.tensor;
  const int64_t skipped = bytes_in(tensor.type, view.first);
  if (has_values()) return memory_->at(Space::Ub, tensor.address + skipped);
  const auto [rows, cols, pitch] = view.shape;
  if (std::min(rows, cols) < 0 || std::max(rows, cols) > kMostElements || pitch < (rows > 1 ? cols : 0)) {
    refuse(fmt::format("it is given {} rows of {} elements, which lie {} apart", rows, cols, pitch),
           "check the shape, and that the tiling was filled on the host");
  }
  const Address first = call_->in(Space::Ub, tensor) + skipped;
  Region region = view.strip_rows == 0
                      ? rows_at(first, access, bytes_in(tensor.type, cols), {rows, bytes_in(tensor.type, pitch)})
                      : rows_at(first, access, bytes_in(tensor.type, rows * kStripCols),
                                {ceil_div(cols, kStripCols), bytes_in(tensor.type, view.strip_rows * kStripCols)});
  if (view.first != 0) region.alignment = 1;
  footprint_.insert(access == Access::Read ? footprint_.end() : footprint_.begin(), region);
  return nullptr;
}

Matrix2d Routine::load(const View& view) {
  const auto [rows, cols, pitch] = view.shape;
  const std::byte* first = reach(view, Access::Read);
  if (view.tensor.type != DType::F32) charge(VectorClass::Convert, 1, rows * cols);
  Matrix2d loaded{this, rows, cols};
  if (!has_values()) return loaded;
  loaded.values.resize(static_cast<size_t>(rows * cols));
  for_each_run(view, [&](int64_t row, int64_t col, int64_t count, int64_t bytes) {
    read_run(view.tensor.type, first + bytes,
             {loaded.values.data() + row * loaded.cols + col, static_cast<size_t>(count)});
  });
  return loaded;
}

Matrix2d Routine::load(const Term& term, const Rows& shape) {
  if (term.is_tensor()) return load({term.tensor, term.is_number ? Rows{1, 1} : shape});
  return make(1, 1, [&](int64_t, int64_t) { return term.real; });
}

void Routine::store(const View& view, const Matrix2d& matrix, Rounding rounding) {
  const DType type = view.tensor.type;
  std::byte* first = reach(view, Access::Write);
  if (type != DType::F32) charge(VectorClass::Convert, 1, view.shape.rows * view.shape.cols);
  if (matrix.cols < view.shape.cols) charge(VectorClass::Broadcast, 1, view.shape.rows * view.shape.cols);
  if (!has_values()) return;
  for_each_run(view, [&](int64_t row, int64_t col, int64_t count, int64_t bytes) {
    const auto lanes_of = [&]<typename Lane>(Lane, auto convert) {
      auto lanes = make_lanes<Lane>(count);
      for (int64_t i = 0; i < count; ++i) lanes[static_cast<size_t>(i)] = convert(matrix.at(row, col + i));
      return lanes;
    };
    // A float would not hold every integer of 32 bits.
    if (is_integer(type) && size_of(type) >= 4)
      return write_lanes(type, lanes_of(int64_t{}, [](double value) -> int64_t { return std::llrint(value); }),
                         first + bytes);
    const auto reals = lanes_of(float{}, [](double value) { return static_cast<float>(value); });
    if (type == DType::F32) return write_lanes(type, reals, first + bytes);
    convert_elements({DType::F32, type, rounding, true, size_of(type) == 1},
                     reinterpret_cast<const std::byte*>(reals.data()), first + bytes, count);
  });
}

void Routine::charge(VectorClass work, int64_t rows, int64_t cols, int64_t passes) {
  if (!has_values() && rows * cols * passes > 0)
    steps_.push_back({work, false, passes, rows * ceil_div(cols, kFloatsInRepeat)});
}

void Routine::take_scratch(const char* name, const Scratch& scratch, int64_t rows, int64_t cols) {
  if (has_values()) return;
  const ScratchSizes sizes = scratch_sizes(name, rows, cols, call_->out.on_a5());
  if (sizes.least == 0 || rows * cols <= 0) return;
  if (scratch.bytes < sizes.least) {
    call_->out.report(
        Problem::Kind::Harmful,
        fmt::format(
            "needs at least {} bytes of scratch, but {} {}; on a board it overwrites what lies behind, or hangs",
            sizes.least, scratch.is_given ? "is given" : "what a TPipe leaves of UB is", scratch.bytes),
        scratch.is_given ? "size the tensor by the call's Get...TmpSize function on the host"
                         : "pass a tensor for it, or give InitBuffer fewer bytes");
    return;
  }
  const int64_t used = std::min<int64_t>(scratch.bytes, sizes.most) / sizes.least * sizes.least;
  rounds_ = ceil_div(sizes.most, used);
  scratch_ = run_at(call_->in(Space::Ub, scratch.tensor), Access::Write, used);
}

void Routine::check_overlaps() const {
  for (const Region& region : footprint_) {
    if (scratch_ && !region.empty() && scratch_->overlaps(region)) {
      call_->out.report(Problem::Kind::Harmful, "has its scratch over one of its operands, which the manual forbids",
                        "give the scratch bytes of its own");
    }
    for (const Region& other : footprint_) {
      // An operand that is both read and written by definition is one tensor of the record.
      const bool is_pair = region.access == Access::Write && other.access == Access::Read && region.tile != other.tile;
      if (!forbids_overlap_ || !is_pair || region.empty() || other.empty() || !region.overlaps(other)) continue;
      call_->out.report(region.has_bytes_of(other) ? Problem::Kind::Risky : Problem::Kind::Harmful,
                        "writes its result over a source, which the manual forbids; a board may give other values",
                        "give the result bytes of its own");
    }
  }
}

// On A2/A3 each pass is an instruction that a barrier follows, once for each round. The 950 fuses them.
void Routine::finish(Values values) {
  Lowering& out = call_->out;
  if (std::ranges::all_of(footprint_, &Region::empty)) return;
  check_overlaps();
  VectorWork work{std::move(steps_)};
  for (VectorStep& step : work.steps) {
    step = {step.operation, false, step.instructions * rounds_, ceil_div(step.repeats, rounds_)};
    work.inner_barriers += out.on_a5() ? 0 : step.instructions;
  }
  work.inner_barriers = std::max<int64_t>(work.inner_barriers - 1, 0);
  if (scratch_) {
    footprint_.push_back(*scratch_);
    values = [compute = std::move(values), spoilt = *scratch_](const CoreMemory& memory) {
      compute(memory);
      std::memset(memory.at(Space::Ub, spoilt.base), 0xff, static_cast<size_t>(spoilt.burst));
    };
  }
  out.add("library routine", {Pipe::Vector, std::move(footprint_), std::move(work)}, std::move(values));
  if (out.on_a5()) return;
  out.set_count_mode(false);
  out.set_full_mask();
}

}  // namespace ascsim::ascendc

namespace ascsim {

// On A2/A3 these calls keep one intermediate result in their scratch, as floats: a repeat of it at least, or a row. The
// others work in their destinations, and the 950 in its registers.
ScratchSizes scratch_sizes(const char* call, int64_t rows, int64_t cols, bool is_on_950) {
  constexpr std::string_view kByRepeats =
      " Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Erf Erfc Lgamma Digamma Power Fmod Sign Xor Sigmoid"
      " Gelu FasterGelu FasterGeluV2 ";
  constexpr std::string_view kByRows =
      " SoftMax LogSoftMax SoftmaxFlash SoftmaxFlashV2 SoftmaxFlashV3 SoftmaxGrad SoftmaxGradFront LayerNorm RmsNorm"
      " DeepNorm Normalize LayerNormGrad TopK ";
  const std::string word = fmt::format(" {} ", call);
  const bool goes_by_rows = kByRows.find(word) != std::string_view::npos;
  if (is_on_950 || (!goes_by_rows && kByRepeats.find(word) == std::string_view::npos)) return {0, 0};
  const int64_t least = goes_by_rows ? isa::round_up(4 * cols, isa::kBlockBytes) : isa::kRepeatBytes;
  const int64_t most = goes_by_rows ? rows * least : isa::round_up(4 * rows * cols, least);
  return {static_cast<uint32_t>(least), static_cast<uint32_t>(std::max(most, least))};
}

}  // namespace ascsim
