// The record that a PTO call becomes. It holds values only, captured at the call.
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

// TRANSITION: all from here to kUncachedOffset, and Instruction, go once every family has a record of its own.
// Options that only one family of instructions has, as a plain struct that the family's header declares.
class Settings {
 public:
  Settings() = default;

  template <typename Family>
  static Settings of(const Family& settings) {
    static_assert(sizeof(Family) <= sizeof(bytes_) && __is_trivially_copyable(Family));
    Settings result;
    __builtin_memcpy(result.bytes_, &settings, sizeof settings);
    return result;
  }

  template <typename Family>
  Family as() const {
    Family settings;
    __builtin_memcpy(static_cast<void*>(&settings), bytes_, sizeof settings);
    return settings;
  }

 private:
  unsigned char bytes_[192] = {};
};

inline constexpr int kMaxTileOperands = 7;

struct Operands {
  TileOperand tiles[kMaxTileOperands] = {};  // in the call's order
  GlobalOperand global = {};
  uint64_t scalar_bits = 0;  // a scalar operand, in the tile's element type
  void* scalar_result = nullptr;
  int64_t row = 0;  // a window's origin; `col` alone is also a diagonal or a flat index
  int64_t col = 0;
  UnitFlag unit_flag = UnitFlag::Off;
  Rounding rounding = Rounding::Default;
  Saturation saturation = Saturation::Default;
  bool atomic_add = false;
  bool relu = false;
  bool upper = false;
  Settings settings = {};
};

// What rtGetL2CacheOffset gives. So far above an address lies its alias, which goes past L2.
inline constexpr uintptr_t kUncachedOffset = uintptr_t{1} << 56;

struct Instruction : Operands {
  const Definition* definition = nullptr;
  Site site = {};
};

}  // namespace ascsim::isa
