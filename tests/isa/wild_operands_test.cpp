#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

TEST_CASE("Wild tile operands become findings") {
  const auto finding_of = [](const Body& body) {
    Bench bench;
    bench.run_vector(body);
    return findings_of(bench);
  };
  using Floats = Vec<float, 8, 8>;
  const auto fill = [&](int address, auto... valid) {
    return finding_of([=] {
      auto tile = tile_at<Floats>(address, valid...);
      TEXPANDS(tile, 1);
    });
  };
  CHECK_THAT(fill(0), Mentions("never set"));
  CHECK_THAT(fill(0, -2, 8), Mentions("does not fit"));
  CHECK_THAT(fill(0, 8, 9), Mentions("does not fit"));
  CHECK_THAT(fill(-32, 8, 8), Mentions("of UB"));
  CHECK_THAT(fill(4, 8, 8), Mentions("not a multiple of 32"));
  CHECK_THAT(finding_of([] { tile_at<Floats>(0, 8, 8).SetValue(~0U, 1); }), Mentions("of UB"));
}

}  // namespace
}  // namespace ascsim::test
