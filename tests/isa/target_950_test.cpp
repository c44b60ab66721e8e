#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

TEST_CASE("Tests for the 950 get its layouts and its intrinsics") {
  CHECK(TileLeft<half, 16, 16>::BFractal == BLayout::ColMajor);
  Bench bench(chip("950"));
  bench.run_vector([] {
    get_buf(PIPE_MTE2, 3, 0);
    rls_buf(PIPE_MTE2, 3, 0);
  });
  CHECK(findings_of(bench).empty());
  CHECK(bench.syncs(isa::SyncKind::GetBuffer).size() == 1);
}

}  // namespace
}  // namespace ascsim::test
