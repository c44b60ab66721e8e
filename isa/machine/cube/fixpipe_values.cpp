#include "isa/machine/cube/fixpipe_values.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/rounding.hpp"

namespace ascsim::isa {
namespace {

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

int16_t shifted(int32_t value, const Scale& scale) {
  return static_cast<int16_t>(std::clamp(value >> scale.shift, INT16_MIN, INT16_MAX));
}

// The product saturates to 9 bits before the offset is added.
std::byte to_byte(float product, const Scale& scale) {
  const int64_t sum = (std::isnan(product) ? 0 : std::lrint(std::clamp(product, -256.0F, 255.0F))) + scale.offset;
  return static_cast<std::byte>(scale.signed_bytes ? std::clamp<int64_t>(sum, INT8_MIN, INT8_MAX)
                                                   : std::clamp<int64_t>(sum, 0, UINT8_MAX));
}

template <typename T>
T load(const std::byte* elements, int64_t index) {
  T value;
  std::memcpy(&value, elements + index * int64_t{sizeof value}, sizeof value);
  return value;
}

template <typename T>
void put(std::byte* elements, int64_t index, T value) {
  std::memcpy(elements + index * int64_t{sizeof value}, &value, sizeof value);
}

void rectify(const SumConversion& conversion, std::byte* sums, int64_t count) {
  const std::span reals(reinterpret_cast<float*>(sums), static_cast<size_t>(count));
  if (conversion.from == DType::I32) {
    for (int64_t i = 0; i < count; ++i) put(sums, i, std::max(load<int32_t>(sums, i), 0));
  } else if (conversion.relu == FixPipeRelu::Plain) {
    simd::map(simd::Function::Relu, reals);
  } else {
    for (float& value : reals) value = value < 0 ? value * conversion.slope : value;
  }
}

// Integer results are final. Others are left in `sums` as floats, and then this returns true.
bool scale_sums(const SumConversion& conversion, const CoreMemory& memory, std::byte* sums, int64_t count,
                std::byte* result) {
  constexpr float kLargestHalf = 65504;
  const bool makes_bytes = conversion.to == DType::I8 || conversion.to == DType::U8;
  for (int64_t i = 0; i < count; ++i) {
    const Scale scale(conversion.scaling == Scaling::Scalar ? conversion.scale
                                                            : load<uint64_t>(memory.at(conversion.table), i));
    const auto whole = load<int32_t>(sums, i);
    const float real = conversion.from == DType::F32
                           ? load<float>(sums, i)
                           : static_cast<float>(scale.shifts_first ? shifted(whole, scale) : whole);
    const float product = real * scale.factor;
    if (conversion.to == DType::I16) {
      put(result, i, shifted(whole, scale));
    } else if (makes_bytes) {
      result[i] = to_byte(product, scale);
    } else {
      put(sums, i, conversion.to == DType::F16 ? std::clamp(product, -kLargestHalf, kLargestHalf) : product);
    }
  }
  return !makes_bytes && conversion.to != DType::I16;
}

}  // namespace

void SumConversion::convert(const CoreMemory& memory, std::byte* sums, int64_t count, std::byte* result) const {
  if (relu != FixPipeRelu::None) rectify(*this, sums, count);
  if (scaling != Scaling::None && !scale_sums(*this, memory, sums, count, result)) return;
  if (size_of(to) == 4) return copy_bytes(sums, result, count * size_of(to));
  if (is_real(to)) return simd::narrow(to, {reinterpret_cast<const float*>(sums), static_cast<size_t>(count)}, result);
  convert_elements({DType::F32, to}, sums, result, count);
}

}  // namespace ascsim::isa
