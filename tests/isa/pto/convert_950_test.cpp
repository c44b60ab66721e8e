// Conversions and windows that only the 950's wrappers take.
#include <pto/pto-inst.hpp>

#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

template <typename T>
pto::Tile<pto::TileType::Vec, T, 1, 32> row_at(int address) {
  pto::Tile<pto::TileType::Vec, T, 1, 32> row;
  TASSIGN(row, address);
  return row;
}

TEST_CASE("The 950 quantises without tmp, converts to fp8 and fills 64-bit elements, in one function each") {
  BareCore core(isa::Architecture::A5);
  auto values = row_at<float>(0), scales = row_at<float>(256);
  auto bytes = row_at<int8_t>(512);
  auto small = row_at<float8_e4m3_t>(768);
  auto wide = row_at<int64_t>(1024);
  TEXPANDS(values, 1.5F);
  TEXPANDS(scales, 3.0F);
  TEXPANDS(wide, -(int64_t{1} << 40));
  pto::TQUANT<pto::QuantType::INT8_SYM>(bytes, values, scales);
  TCVT(small, values, pto::RoundMode::CAST_RINT);
  CHECK(core.view<int8_t>(isa::Space::Ub, 512, 32)[31] == 4);
  CHECK(core.view<uint8_t>(isa::Space::Ub, 768, 32)[31] == 0x3c);
  CHECK(core.view<int64_t>(isa::Space::Ub, 1024, 32)[31] == -(int64_t{1} << 40));
  CHECK(core.parts.size() == 5);
  CHECK(core.problems.empty());
}

}  // namespace
}  // namespace ascsim::test
