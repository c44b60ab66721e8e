// The elementwise instructions as they are compiled for the 950.
#include <pto/pto-inst.hpp>

#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using namespace pto;

template <typename T>
struct Row {
  Row(BareCore& core, int slot, std::initializer_list<T> first = {})
      : values(core.view<T>(isa::Space::Ub, 1024 * slot, 4)) {
    TASSIGN(tile, 1024 * slot);
    std::ranges::copy(first, values.begin());
  }

  std::vector<T> now() const { return {values.begin(), values.end()}; }

  Tile<TileType::Vec, T, 1, 32, BLayout::RowMajor, 1, 4> tile;
  std::span<T> values;
};

TEST_CASE("On the 950 a composite instruction is one vector function, which needs no scratch and may run in place") {
  BareCore core(isa::Architecture::A5);
  Row<int16_t> a(core, 0, {7, -7, 9, 100}), b(core, 1, {3, 3, -4, 7}), tmp(core, 2, {1, 2, 3, 4});
  TREM(a.tile, a.tile, b.tile, tmp.tile);
  CHECK(a.now() == std::vector<int16_t>{1, 2, -3, 2});
  TXORS(a.tile, a.tile, 3, tmp.tile);
  CHECK(a.now() == std::vector<int16_t>{2, 1, -2, 1});
  CHECK(tmp.now() == std::vector<int16_t>{1, 2, 3, 4});
  CHECK(core.listing == "vector function; vector function");
  CHECK(core.problems.empty());
}

TEST_CASE("The 950 orders and selects elements of any width") {
  BareCore core(isa::Architecture::A5);
  Row<int8_t> a(core, 0, {-5, 0, 5, 9}), b(core, 1, {1, 1, 1, 9}), chosen(core, 2);
  Row<uint8_t> mask(core, 3);
  TCMP(mask.tile, a.tile, b.tile, CmpMode::LT);
  CHECK(mask.values[0] == 0b0011);
  TSEL(chosen.tile, mask.tile, a.tile, b.tile, mask.tile);
  CHECK(chosen.now() == std::vector<int8_t>{-5, 0, 1, 9});
  TCMPS(mask.tile, a.tile, b.tile, CmpMode::GE);
  TSELS(chosen.tile, mask.tile, a.tile, mask.tile, 42);
  CHECK(chosen.now() == std::vector<int8_t>{42, 42, 5, 9});
}

TEST_CASE("The 950 divides integers by a scalar on its scalar unit") {
  BareCore core(isa::Architecture::A5);
  Row<int32_t> a(core, 0, {7, -7, 100, 1});
  TDIVS(a.tile, a.tile, 2);
  CHECK(a.now() == std::vector<int32_t>{3, -3, 50, 0});
  CHECK_THAT(core.listing, Mentions("wait_flag(PIPE_V, PIPE_S, 0); scalar loop; set_flag(PIPE_S, PIPE_V, 0)"));
}

}  // namespace
}  // namespace ascsim::test
