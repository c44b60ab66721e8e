// Changes of element type within UB.
#include "isa/text/instructions/table.hpp"
#include "pto/instructions/convert.hpp"
#include "pto/instructions/quantise.hpp"

namespace ascsim::isa::text::tiles {
namespace {

// As conversions_of(), which knows only the chip that it is compiled for.
Elements targets_of(DType from) {
  const auto sets = [](Set both, Set a5, Set a2a3 = 0) { return Elements{both | a2a3, both | a5}; };
  switch (from) {
    case DType::F32: return sets(kReals | kBF16 | kOf<int16_t, int32_t, int64_t>, kFloat8 | set_of(DType::HiF8));
    case DType::F16: return sets(kF32 | kInt8 | kOf<int16_t, int32_t>, set_of(DType::HiF8), set_of(DType::I4));
    case DType::BF16: return sets(kF32 | kOf<int32_t>, kF16 | kFloat4);
    case DType::I4: return sets(0, 0, kF16);
    case DType::I8: return sets(kF16, kOf<int16_t, int32_t>);
    case DType::U8: return sets(kF16, kOf<uint16_t>);
    case DType::I16: return sets(kReals, kInt32 | kOf<uint8_t>);
    case DType::I32: return sets(kF32 | kOf<int16_t, int64_t>, kOf<uint8_t, uint16_t>, kF16);
    case DType::U32: return sets(0, kInt16 | kOf<uint8_t>);
    case DType::I64: return sets(kF32 | kOf<int32_t>, 0);
    case DType::F8E4M3:
    case DType::F8E5M2:
    case DType::HiF8: return sets(0, kF32);
    case DType::F4E2M1:
    case DType::F4E1M2: return sets(0, kBF16);
    default: return {0};
  }
}

Recipe convert_tile(const Use& use) {
  use.require_plain({0, use.out()});
  use.require_vec(use.optional_in(1));
  use.require_elements(use.out(), targets_of(use.element(0)));
  constexpr int kCastRint = 7;  // the dialect's default, and a second name of RINT
  const int mode =
      use.choice("rmode", {"NONE", "RINT", "ROUND", "FLOOR", "CEIL", "TRUNC", "ODD", "CAST_RINT"}, kCastRint);
  return {.definition = &ops::tcvt,
          .tiles = {use.out(), 0, use.optional_in(1)},
          .fixed = Operands{.rounding = mode == kCastRint ? Rounding::NearestEven : static_cast<Rounding>(mode),
                            .saturation = static_cast<Saturation>(use.choice("sat_mode", {"ON", "OFF"}, -1) + 1)}};
}

Recipe quantise_tile(const Use& use) {
  const int dst = use.out(), offset = use.optional_in(2);
  const bool is_shifted = use.choice("quant_type", {"INT8_SYM", "INT8_ASYM"}) == 1;
  use.require(use.is_a5(), dst, "needs A5, as A2/A3's TQUANT takes a scratch tile that the dialect cannot name");
  use.require(is_shifted == (offset != kAbsent), dst, "takes an offset with INT8_ASYM, and none with INT8_SYM");
  use.require_plain({0, dst});
  use.require_unboxed({1, offset});
  use.require_elements(0, {kF32});
  use.require_same_elements({0, 1, offset});
  use.require_elements(dst, {is_shifted ? kOf<uint8_t> : kOf<int8_t>});
  use.require(offset == kAbsent || spell(use.type(offset)) == spell(use.type(1)), offset,
              "needs offsets of the scales' type");
  return {&ops::tquant, {dst, 0, 1, kAbsent, offset}};
}

Recipe dequantise_tile(const Use& use) {
  use.require_plain({0, 3});
  use.require_unboxed({1, 2});
  use.require_elements(0, {kOf<int8_t, int16_t>});
  use.require_elements(3, {kF32});
  use.require_same_elements({3, 1});
  use.require(spell(use.type(2)) == spell(use.type(1)), 2, "needs offsets of the scales' type");
  return {&ops::tdequant, {3, 0, 1, kAbsent, 2}};
}

}  // namespace

void add_conversions(Table& table) {
  table.push_back({"tcvt", {"t>t", "tt>t"}, convert_tile, {"rmode", "sat_mode"}});
  table.push_back({"tquant", {"tt>t", "ttt>t"}, quantise_tile, {"quant_type"}});
  table.push_back({"tdequant", {"ttt>t"}, dequantise_tile});
}

}  // namespace ascsim::isa::text::tiles
