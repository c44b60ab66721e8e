#include "isa/pto/values/fixpipe.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "isa/machine/problem.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/rounding.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kParameterBytes = 8;

// The fields of a quantisation parameter.
struct Scale {
  explicit Scale(uint64_t bits)
      : factor(std::bit_cast<float>(static_cast<uint32_t>(bits) & 0xFFFFE000U)),
        shift(static_cast<int>(bits >> 32 & 0xF) + 1),
        shifts_first((bits >> 36 & 1) != 0),
        offset(static_cast<int64_t>(bits << 18) >> 55),
        signed_bytes((bits >> 46 & 1) != 0) {}

  float factor;       // bits 31:13: a float with 10 mantissa bits
  int shift;          // bits 35:32, which count from 1
  bool shifts_first;  // bit 36: an integer is cut to 16 bits before it is scaled
  int64_t offset;     // bits 45:37, signed; added to a byte result
  bool signed_bytes;  // bit 46, which overrides the destination's C++ type
};

std::vector<Scale> scales_of(const Quantisation& quantisation, const CoreMemory& memory, const Rectangle& part) {
  const Region table = quantisation_table(quantisation, part);
  std::vector<Scale> scales;
  for (int64_t col = 0; col < part.cols; ++col) {
    uint64_t bits = quantisation.parameter;
    if (!table.empty()) std::memcpy(&bits, memory.at(table.space, table.base + col * kParameterBytes), sizeof bits);
    scales.emplace_back(bits);
  }
  return scales;
}

int64_t shifted(int64_t value, const Scale& scale) { return std::clamp<int64_t>(value >> scale.shift, -32768, 32767); }

float scaled(float value, const Scale& scale) { return value * scale.factor; }
float scaled(int64_t value, const Scale& scale) {
  return static_cast<float>(scale.shifts_first ? shifted(value, scale) : value) * scale.factor;
}

// The product saturates to 9 bits before the offset is added.
int64_t to_byte(float product, const Scale& scale) {
  const int64_t sum = (std::isnan(product) ? 0 : std::lrint(std::clamp(product, -256.0F, 255.0F))) + scale.offset;
  return scale.signed_bytes ? std::clamp<int64_t>(sum, -128, 127) : std::clamp<int64_t>(sum, 0, 255);
}

template <typename Lane>
void write_quantised(const std::vector<Lane>& lanes, const std::vector<Scale>& scales, DType type, std::byte* to) {
  if (type == DType::I8 || type == DType::U8 || type == DType::I16) {
    std::vector<int64_t> results(lanes.size());
    for (size_t i = 0; i < lanes.size(); ++i) {
      results[i] = type == DType::I16 ? shifted(static_cast<int64_t>(lanes[i]), scales[i])
                                      : to_byte(scaled(lanes[i], scales[i]), scales[i]);
    }
    return write_lanes(type, results, to);
  }
  constexpr float kLargestHalf = 65504;
  std::vector<float> products(lanes.size());
  for (size_t i = 0; i < lanes.size(); ++i) {
    products[i] = scaled(lanes[i], scales[i]);
    if (type == DType::F16) products[i] = std::clamp(products[i], -kLargestHalf, kLargestHalf);
  }
  if (type == DType::F32) return write_lanes(type, products, to);
  convert_elements({DType::F32, type}, reinterpret_cast<const std::byte*>(products.data()), to, std::ssize(products));
}

}  // namespace

Region quantisation_table(const Quantisation& quantisation, const Rectangle& part) {
  if (quantisation.kind != Quantisation::Kind::PerColumn) return {.space = Space::Scaling};
  return run_of(Space::Scaling, Access::Read, static_cast<int64_t>(quantisation.parameter) + part.col * kParameterBytes,
                part.cols * kParameterBytes);
}

void require_accumulator_layout(const TileOperand& tile) {
  if (tile.layout == Layout::Nz && tile.fractal_cols == kFractalLines) return;
  throw OperandError(OperandError::Kind::Misaligned, "an accumulator must be NZ, with fractals of 16 x 16",
                     "declare it as a TileAcc");
}

std::vector<std::byte> drain_accumulator(const Instruction& instruction, const CoreMemory& memory,
                                         const TileOperand& accumulator, const Rectangle& part, DType to,
                                         const Quantisation& quantisation) {
  const bool quantises = quantisation.kind != Quantisation::Kind::None;
  const std::vector<Scale> scales = quantises ? scales_of(quantisation, memory, part) : std::vector<Scale>();
  auto result = make_lanes<std::byte>(part.rows * part.cols * size_of(to));
  const int64_t strip_bytes = accumulator.rows * kFractalLines * size_of(accumulator.type);
  with_lane_type(accumulator.type, [&]<typename Lane>(Lane zero) {
    auto lanes = make_lanes<Lane>(part.cols);
    const auto zeros = make_lanes<Lane>(part.cols, zero);
    for (int64_t row = 0; row < part.rows; ++row) {
      const std::byte* line = element(memory, accumulator, part.row + row, part.col);
      for (size_t col = 0; col < lanes.size(); col += kFractalLines, line += strip_bytes) {
        const size_t count = std::min<size_t>(kFractalLines, lanes.size() - col);
        if (accumulator.type == DType::F32 && count == kFractalLines) {
          std::memcpy(&lanes[col], line, kFractalLines * sizeof(float));  // inlined, as the size is known
        } else {
          read_lanes(accumulator.type, line, std::span(lanes).subspan(col, count));
        }
      }
      if (instruction.relu) apply(Binary::Max, lanes.data(), zeros.data(), std::span(lanes));
      std::byte* out = result.data() + row * part.cols * size_of(to);
      quantises ? write_quantised(lanes, scales, to, out) : write_lanes(to, lanes, out);
    }
  });
  return result;
}

void store_elements(DType type, const std::byte* from, std::byte* to, int64_t count, bool atomic_add) {
  if (!atomic_add) return copy_bytes(from, to, count * size_of(type));
  with_lane_type(type, [&]<typename Lane>(Lane) {
    auto sums = make_lanes<Lane>(count), addends = make_lanes<Lane>(count);
    read_lanes(type, to, sums);
    read_lanes(type, from, addends);
    apply(Binary::Add, sums.data(), addends.data(), std::span(sums));
    write_lanes(type, sums, to);
  });
}

}  // namespace ascsim::isa
