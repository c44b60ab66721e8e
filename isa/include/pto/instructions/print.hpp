// Printing from a kernel, for debugging.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

// Prints the tile or, without one, the global tensor. A Mat or Acc tile passes through the global tensor.
struct Print {
  TileOperand tile = {};
  GlobalOperand global = {};
  bool has_global = false;
  pto::PrintFormat format = pto::PrintFormat::Width8_Precision4;
  Site site = {};
};

constexpr void check(Rules& rules, const Print& call) {
  const TileOperand& tile = call.tile;
  rules.require_elements(tile.is_absent() ? TileOperand{.type = call.global.type, .rows = 1} : tile);
  rules.require(tile.space == Space::Ub || call.has_global,
                "prints a Mat or Acc tile through global memory: TPRINT(tile, tmp)", tile);
  rules.require(tile.space == Space::Ub || tile.space == Space::L0c || (tile.space == Space::L1 && !rules.on_a5()),
                "takes Vec and Acc tiles, and on A2/A3 Mat tiles", tile);
}

ASCSIM_INSTRUCTION(Print, tprint, "TPRINT", kReals | kIntegers)

// The text goes to the standard output.
void issue_print(const Print& call);

template <typename Src>
consteval void require_debug_build() {
#ifndef _DEBUG
  static_assert(sizeof(Src) == 0, "TPRINT exists only when the kernel is compiled with -D_DEBUG");
#endif
}

}  // namespace ascsim::isa

namespace pto {

template <PrintFormat Format = PrintFormat::Width8_Precision4, typename Src>
void TPRINT(Src& src, ASCSIM_SITE) {
  using namespace ascsim_isa;
  require_debug_build<Src>();
  if constexpr (AnyGlobal<Src>) {
    ASCSIM_ENFORCE(signatures::tprint, Print{{}, static_operand<Src>(), true});
    issue_print({{}, operand(src), true, Format, site});
  } else {
    ASCSIM_ENFORCE(signatures::tprint, Print{static_operand<Src>()});
    issue_print({operand(src), {}, false, Format, site});
  }
}

template <PrintFormat Format = PrintFormat::Width8_Precision4, typename Src, ascsim_isa::AnyGlobal Tmp>
void TPRINT(Src& src, Tmp& tmp, ASCSIM_SITE) {
  using namespace ascsim_isa;
  require_debug_build<Src>();
  ASCSIM_ENFORCE(signatures::tprint, Print{static_operand<Src>(), static_operand<Tmp>(), true});
  issue_print({operand(src), operand(tmp), true, Format, site});
}

}  // namespace pto
