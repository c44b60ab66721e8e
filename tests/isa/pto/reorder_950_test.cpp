// The instructions that reorder, as they are compiled for the 950.
#include <algorithm>
#include <numeric>
#include <pto/pto-inst.hpp>

#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using namespace pto;

// Holds 0, 1, 2 and so on.
template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>
struct Counting {
  using Type = Tile<TileType::Vec, T, Rows, Cols, BLayout::RowMajor, ValidRows, ValidCols>;

  Counting(BareCore& core, int slot) : values(core.view<T>(isa::Space::Ub, int64_t{4096} * slot, size_t{Rows} * Cols)) {
    TASSIGN(tile, 4096 * slot);
    std::iota(values.begin(), values.end(), T{});
  }

  std::vector<T> from(int first, int count) const { return {values.begin() + first, values.begin() + first + count}; }

  Type tile;
  std::span<T> values;
};

TEST_CASE("The 950 gathers bytes by 16-bit indices, and 64-bit elements by a pattern") {
  BareCore core(isa::Architecture::A5);
  Counting<uint8_t, 1, 32, 1, 3> dst(core, 0);
  Counting<uint8_t, 4, 32> src(core, 1);
  Counting<uint16_t, 1, 16, 1, 3> indices(core, 2);
  std::ranges::copy(std::array<uint16_t, 3>{100, 7, 100}, indices.values.begin());
  TGATHER(dst.tile, src.tile, indices.tile, indices.tile);
  CHECK(dst.from(0, 4) == std::vector<uint8_t>{100, 7, 100, 3});

  using Wide = Counting<int64_t, 2, 4>;
  Wide picked(core, 3), wide(core, 4);
  TGATHER<Wide::Type, Wide::Type, MaskPattern::P1010>(picked.tile, wide.tile);
  CHECK(picked.from(0, 5) == std::vector<int64_t>{1, 3, 5, 7, 4});
  CHECK(core.listing == "vector function; vector function");
  CHECK(core.problems.empty());
}

TEST_CASE("The 950 transposes without tmp and without the scalar unit, but not in place") {
  BareCore core(isa::Architecture::A5);
  Counting<int32_t, 8, 8, 3, 2> dst(core, 0);
  Counting<int32_t, 8, 8, 2, 3> src(core, 1), tmp(core, 2);
  TTRANS(dst.tile, src.tile, tmp.tile);
  CHECK(dst.from(16, 3) == std::vector{2, 10, 18});
  CHECK(tmp.from(0, 2) == std::vector{0, 1});
  CHECK(core.listing == "vector function");
  CHECK(core.problems.empty());
  TTRANS(src.tile, src.tile, tmp.tile);
  CHECK(core.problems.size() == 1);
  TASSIGN(dst.tile, 4);
  CHECK_THROWS_WITH(TTRANS(dst.tile, src.tile, tmp.tile), Mentions("misaligned"));
}

TEST_CASE("The 950 pads and sorts a short run") {
  BareCore core(isa::Architecture::A5);
  Counting<float, 1, 64> dst(core, 0), tmp(core, 3);
  Counting<float, 1, 32, 1, 5> src(core, 1);
  Counting<uint32_t, 1, 32> indices(core, 2);
  TSORT32(dst.tile, src.tile, indices.tile, tmp.tile);
  for (size_t place = 0; place < 5; ++place) {
    CHECK(dst.values[2 * place] == static_cast<float>(4 - place));
    CHECK(core.view<uint32_t>(isa::Space::Ub, 0, 64)[2 * place + 1] == 4 - place);
  }
  CHECK(core.listing == "vector function; vector function; vbitsort");
  CHECK(core.problems.empty());
}

}  // namespace
}  // namespace ascsim::test
