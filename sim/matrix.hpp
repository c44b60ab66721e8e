#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "isa/machine/names.hpp"
#include "isa/machine/simd/simd.hpp"
#include "isa/machine/units.hpp"

namespace ascsim::sim {

// A named row-major matrix of reals. It does not own its data.
struct Matrix {
  std::string name;
  isa::DType type = isa::DType::F32;
  int64_t rows = 0;
  int64_t cols = 0;
  std::byte* data = nullptr;

  isa::Bytes bytes() const { return isa::Bytes(rows * cols * size_of(type)); }
  std::byte* row(int64_t index) const { return data + index * cols * size_of(type); }

  void read_row(int64_t index, std::span<float> values) const { isa::simd::widen(type, row(index), values); }
  void write_row(int64_t index, std::span<const float> values) const { isa::simd::narrow(type, values, row(index)); }
};

}  // namespace ascsim::sim
