// Printing from a kernel, for debugging.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition tprint_tile, tprint_global;
}  // namespace ops

// Waits for all pipes, then prints to the standard output.
void issue_print(Operands operands, pto::PrintFormat format, Site site);

template <typename Src>
consteval void check_printable() {
#ifndef _DEBUG
  static_assert(sizeof(Src) == 0, "TPRINT exists only when the kernel is compiled with -D_DEBUG");
#endif
  using T = std::remove_cv_t<typename Src::DType>;
  static_assert(OneOf<T, float, half> || (std::is_integral_v<T> && sizeof(T) <= 4),
                "TPRINT takes half, float and integers of up to 32 bits");
}

}  // namespace ascsim::isa

namespace pto {

template <PrintFormat Format = PrintFormat::Width8_Precision4, typename Src>
void TPRINT(Src& src, ASCSIM_SITE) {
  using namespace ascsim_isa;
  check_printable<Src>();
  if constexpr (AnyGlobal<Src>) {
    Operands operands;
    operands.global = operand(src);
    issue_print(operands, Format, site);
  } else {
    static_assert(Src::Loc == TileType::Vec, "a Mat or Acc tile is printed through global memory: TPRINT(tile, tmp)");
    issue_print({.tiles = {operand(src)}}, Format, site);
  }
}

template <PrintFormat Format = PrintFormat::Width8_Precision4, typename Src, ascsim_isa::AnyGlobal Tmp>
void TPRINT(Src& src, Tmp& tmp, ASCSIM_SITE) {
  using namespace ascsim_isa;
  check_printable<Src>();
  static_assert(Src::Loc == TileType::Vec || Src::Loc == TileType::Acc || (Src::Loc == TileType::Mat && !kTargetIsA5),
                "TPRINT takes Vec and Acc tiles, and on A2/A3 Mat tiles");
  issue_print({.tiles = {operand(src)}, .global = operand(tmp)}, Format, site);
}

}  // namespace pto
