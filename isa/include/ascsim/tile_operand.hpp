// The tiles and tensors of a PTO call, as values that are captured at the call.
#pragma once

#include <cstdint>

#include "ascsim/definition.hpp"

namespace ascsim::isa {

struct TileOperand {
  Space space = Space::Ub;
  DType type = DType::F32;
  Layout layout = Layout::Nd;
  bool compact = false;  // fractals are packed by the valid shape, not by the capacity
  bool pad_to_fractal = false;
  bool spare_row = false;    // strips of fractals lie one line further apart, which avoids bank conflicts
  bool static_rows = false;  // the type gives the valid extent, and lowerings may choose by it
  bool static_cols = false;
  bool has_pad = false;
  uint32_t pad_bits = 0;
  int32_t rows = 0;  // 0 marks an absent operand
  int32_t cols = 0;
  int32_t fractal_rows = 1;
  int32_t fractal_cols = 1;
  int32_t valid_rows = 0;
  int32_t valid_cols = 0;
  uint32_t address = 0;
  Owner owner = Owner::Issuer;
  uint8_t number = 0;       // the simulator counts a call's tiles from 1
  bool is_scratch = false;  // and learns this from the lowering

  constexpr bool is_absent() const { return rows == 0; }
  constexpr bool has_static_shape() const { return static_rows && static_cols; }
};

struct GlobalOperand {
  const void* data = nullptr;
  DType type = DType::F32;
  Layout layout = Layout::Nd;
  int64_t shape[5] = {};
  int64_t stride[5] = {};  // in elements
};

enum class Saturation : uint8_t { Default, On, Off };

// What rtGetL2CacheOffset gives. So far above an address lies its alias, which goes past L2.
inline constexpr uintptr_t kUncachedOffset = uintptr_t{1} << 56;

}  // namespace ascsim::isa
