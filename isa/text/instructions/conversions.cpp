// Changes of element type within UB.
#include "isa/text/instructions/table.hpp"
#include "pto/instructions/convert.hpp"
#include "pto/instructions/quantise.hpp"

namespace ascsim::isa::text::tiles {
namespace {

Issuer convert_tile(const Use& use) {
  constexpr int kCastRint = 7;  // the dialect's default, and a second name of RINT
  const int mode =
      use.choice("rmode", {"NONE", "RINT", "ROUND", "FLOOR", "CEIL", "TRUNC", "ODD", "CAST_RINT"}, kCastRint);
  const Rounding rounding = mode == kCastRint ? Rounding::NearestEven : static_cast<Rounding>(mode);
  const auto saturation = static_cast<Saturation>(use.choice("sat_mode", {"ON", "OFF"}, -1) + 1);
  return issuer_of(use, signatures::tcvt, ops::tcvt,
                   [=, dst = use.out(), tmp = use.optional_in(1)](const Given& given) {
                     return TileConversion{given.tile(dst), given.tile(0), given.tile(tmp), rounding, saturation};
                   });
}

// In C++ the scales and the offsets have one type.
void require_like_scales(const Use& use, int offsets) {
  use.require(offsets == kAbsent || spell(use.type(offsets)) == spell(use.type(1)), offsets,
              "needs offsets of the scales' type");
}

Issuer quantise_tile(const Use& use) {
  const int dst = use.out(), offsets = use.optional_in(2);
  const bool is_asymmetric = use.choice("quant_type", {"INT8_SYM", "INT8_ASYM"}) == 1;
  use.require(use.is_a5(), dst, "needs A5, as A2/A3's TQUANT takes a scratch tile that the dialect cannot name");
  use.require(is_asymmetric == (offsets != kAbsent), dst, "takes an offset with INT8_ASYM, and none with INT8_SYM");
  require_like_scales(use, offsets);
  return issuer_of(use, signatures::tquant, ops::tquant, [=](const Given& given) {
    return RowQuantisation{given.tile(dst), given.tile(0), given.tile(1), given.tile(offsets), {}, is_asymmetric};
  });
}

Issuer dequantise_tile(const Use& use) {
  require_like_scales(use, 2);
  return issuer_of(use, signatures::tdequant, ops::tdequant, [](const Given& given) {
    return RowDequantisation{given.tile(3), given.tile(0), given.tile(1), given.tile(2)};
  });
}

}  // namespace

void add_conversions(Table& table) {
  table.push_back({"tcvt", {"t>t", "tt>t"}, convert_tile, {"rmode", "sat_mode"}});
  table.push_back({"tquant", {"tt>t", "ttt>t"}, quantise_tile, {"quant_type"}});
  table.push_back({"tdequant", {"ttt>t"}, dequantise_tile});
}

}  // namespace ascsim::isa::text::tiles
