#include "ascendc/library/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "isa/library/passes.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/philox.hpp"

namespace ascsim::ascendc {
namespace {

void apply_mask(Routine& routine, const Masking& call) {
  const auto [rows, cols, pitch] = call.shape;
  const int64_t bits_each = call.bits == Masking::Bits::WholeElements ? 1 : 8;
  const bool is_unbroken = call.bits == Masking::Bits::Unbroken;
  const Matrix2d mask = routine.load({call.mask, is_unbroken ? Rows{1, ceil_div(rows * cols, 8)}
                                                             : Rows{rows, ceil_div(cols, bits_each), call.mask_pitch}});
  const Matrix2d if_set = routine.load(call.if_set, call.shape), if_clear = routine.load(call.if_clear, call.shape);
  routine.charge(VectorClass::Binary, rows, cols, bits_each == 1 ? 2 : 1);
  const Matrix2d chosen = routine.make(rows, cols, [&, width = cols](int64_t row, int64_t col) {
    const int64_t bit = is_unbroken ? row * width + col : col, word = std::llrint(mask.at(row, bit / bits_each));
    return ((bits_each == 1 ? word : word >> bit % 8 & 1) != 0 ? if_set : if_clear).at(row, col);
  });
  routine.store({call.dst, call.shape}, call.divisor == 1 ? chosen : chosen / call.divisor);
}

// Equal elements keep their order, and a NaN counts as the largest.
std::vector<int64_t> order_of(DType type, const std::byte* row, int64_t count, bool descends) {
  std::vector<int64_t> order(static_cast<size_t>(count));
  std::iota(order.begin(), order.end(), 0);
  with_lane_type(type, [&]<typename Lane>(Lane) {
    auto keys = make_lanes<Lane>(count);
    read_lanes(type, row, keys);
    const auto is_less = [&](Lane a, Lane b) {
      if constexpr (std::is_integral_v<Lane>)
        return type == DType::U64 ? static_cast<uint64_t>(a) < static_cast<uint64_t>(b) : a < b;
      return a < b || (std::isnan(b) && !std::isnan(a));
    };
    std::ranges::stable_sort(order, [&](int64_t a, int64_t b) {
      return is_less(keys[static_cast<size_t>(descends ? b : a)], keys[static_cast<size_t>(descends ? a : b)]);
    });
  });
  return order;
}

// Runs of 32 are sorted, and then merged four at a time.
void rank(Routine& routine, const Ranking& call) {
  const auto [rows, cols, pitch] = call.shape;
  if (call.kept > cols || call.kept < 0)
    refuse(fmt::format("it is to keep {} of {} elements", call.kept, cols), "keep k between 1 and the row's length");
  routine.take_scratch(call.name, call.scratch, rows, cols);
  routine.forbid_overlap();
  routine.charge(VectorClass::Sort, 1, 2 * cols, rows);
  for (int64_t run = 32; run < cols; run *= 4) routine.charge(VectorClass::Merge, 1, 2 * cols, rows);
  routine.charge(VectorClass::Pick, rows, 2 * call.kept, 2);
  const auto pitch_in = [&](const Tensor& tensor) {
    return round_up(call.kept, call.is_dense ? 1 : kBlockBytes / size_of(tensor.type));
  };
  const auto reach = [&](const Tensor& tensor, const Rows& shape, Access access) {
    return is_given(tensor) ? routine.reach({tensor, shape}, access) : nullptr;
  };
  const std::byte *src = reach(call.src, call.shape, Access::Read),
                  *finished = reach(call.finished, {1, rows}, Access::Read),
                  *indices = reach(call.src_indices, {call.is_dense ? rows : 1, cols, pitch}, Access::Read);
  std::byte *dst = reach(call.dst, {rows, call.kept, pitch_in(call.dst)}, Access::Write),
            *places = reach(call.dst_indices, {rows, call.kept, pitch_in(call.dst_indices)}, Access::Write);
  const int64_t size = size_of(call.src.type), index_size = size_of(call.dst_indices.type);
  for (int64_t row = 0; routine.has_values() && row < rows; ++row) {
    const std::vector<std::byte> values(src + row * pitch * size, src + (row * pitch + cols) * size);
    const std::vector<int64_t> order = order_of(call.src.type, values.data(), cols, call.descends);
    for (int64_t i = 0; i < call.kept; ++i) {
      int64_t place = order[static_cast<size_t>(i)];
      copy_bytes(values.data() + place * size, dst + (row * pitch_in(call.dst) + i) * size, size);
      if (places == nullptr) continue;
      if (indices != nullptr)
        place = read_lane<int64_t>(call.src_indices.type,
                                   indices + ((call.is_dense ? row * pitch : 0) + place) * index_size);
      if (finished != nullptr && finished[row] != std::byte{0}) place = cols;
      std::memcpy(places + (row * pitch_in(call.dst_indices) + i) * index_size, &place,
                  static_cast<size_t>(index_size));
    }
  }
}

// The first block comes from the scalar unit, and each pass doubles what there is.
void count_up(Routine& routine, const Progression& call) {
  for (int64_t done = 8; done / 2 < call.count; done *= 2)
    routine.charge(VectorClass::Unary, 1, std::min(done, call.count));
  routine.store({call.dst, {1, call.count}}, routine.make(1, call.count, [&](int64_t, int64_t i) {
    return call.first.real + static_cast<double>(i) * call.step.real;
  }));
}

// A float takes the low 23 bits as its fraction, and so lies in [0, 1).
void draw_words(Routine& routine, const RandomWords& call) {
  const auto [rows, cols, pitch] = call.shape;
  routine.charge(VectorClass::Binary, rows, ceil_div(cols, 4), call.rounds * kPassesOfPhiloxRound);
  routine.store({call.dst, {rows, cols}}, routine.make(rows, cols, [&, step = pitch](int64_t row, int64_t col) {
    const uint32_t word = philox(call.key, call.counter, call.rounds,
                                 static_cast<uint64_t>((row * step + col) / 4))[static_cast<size_t>(col % 4)];
    return call.dst.type == DType::F32 ? std::ldexp(word & 0x7fffff, -23) : word;
  }));
}

}  // namespace

namespace ops {
const DefinitionOf<Masking> masking = define_routine(apply_mask);
const DefinitionOf<Ranking> ranking = define_routine(rank);
const DefinitionOf<Progression> progression = define_routine(count_up);
const DefinitionOf<RandomWords> random_words = define_routine(draw_words);
}  // namespace ops

}  // namespace ascsim::ascendc
