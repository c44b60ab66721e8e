// Element types that only the 950 reduces.
#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

TEST_CASE("The 950 finds the extremes of bytes and of unsigned rows") {
  constexpr int kSourceAt = 1024, kPositionsAt = 2048;
  Image image;
  std::ranges::copy(std::array<uint8_t, 8>{7, 0, 1, 200, 255, 3, 9, 9}, image.view<uint8_t>(kSourceAt, 8).begin());
  image.run_on_ub([] {
    auto largest = tile_at<Vec<uint8_t, 1, 32>>(0, 1, 1), bytes = tile_at<Vec<uint8_t, 1, 32>>(kSourceAt, 1, 4);
    auto pairs = tile_at<Vec<uint16_t, 1, 16>>(kSourceAt, 1, 4);
    auto where = tile_at<Vec<uint32_t, 1, 8>>(kPositionsAt, 1, 1), tmp = tile_at<Vec<uint32_t, 1, 8>>(4096, 1, 8);
    TROWMAX(largest, bytes, tmp);
    TROWARGMAX(where, pairs, tmp);
  });
  image.bytes[0] = 200;
  image.view<uint32_t>(kPositionsAt, 1)[0] = 1;  // 0xc801
  image.check();
}

}  // namespace
}  // namespace ascsim::test
