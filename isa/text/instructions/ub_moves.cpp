#include "isa/text/instructions/ub_moves.hpp"

#include <fmt/format.h>

#include "pto/instructions/concat.hpp"
#include "pto/instructions/ub_move.hpp"

namespace ascsim::isa::text::tiles {

Issuer move_within_ub(const Use& use) {
  return issuer_of(use, signatures::tmov_vector, ops::tmov_vector, [](const Given& given) {
    return UbMove{given.tile(1), given.tile(0)};
  });
}

Issuer move_window_within_ub(const Use& use, bool inserts) {
  for (const int index : {1, 2})
    use.require(use.type(index).is_integer(), index, "needs an index as the window's origin");
  return issuer_of(
      use, inserts ? signatures::tinsert_vector : signatures::textract_vector,
      inserts ? ops::tinsert_vector : ops::textract_vector,
      [inserts, origin = use.argument(1).position](const Given& given) {
        const int64_t row = given.integer(1), col = given.integer(2);
        if (std::min(row, col) < 0 || std::max(row, col) > UINT16_MAX)
          throw TextError(origin,
                          fmt::format("the window starts at ({}, {}); both must lie in 0 to {}", row, col, UINT16_MAX));
        return UbWindow{given.tile(3), given.tile(0), inserts, static_cast<uint16_t>(row), static_cast<uint16_t>(col)};
      });
}

Issuer concatenate(const Use& use) {
  return issuer_of(use, signatures::tconcat, ops::tconcat, [](const Given& given) {
    return Concatenation{given.tile(2), given.tile(0), given.tile(1)};
  });
}

}  // namespace ascsim::isa::text::tiles
