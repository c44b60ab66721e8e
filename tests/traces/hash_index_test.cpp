#include "traces/hash_index.hpp"

#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

TEST_CASE("An index keeps its items in place and apart though their hashes collide and it grows") {
  traces::HashIndex<int> index;
  const auto find_or_add = [&](int wanted) {
    return index.find_or_add(
        static_cast<uint64_t>(wanted % 7), [&](int item) { return item == wanted; }, [&] { return wanted; });
  };
  std::vector<const int*> places;
  for (int value = 0; value < 100; ++value) {
    const auto [item, is_new] = find_or_add(value);
    CHECK(is_new);
    places.push_back(&item);
  }
  for (int value = 0; value < 100; ++value) {
    const auto [item, is_new] = find_or_add(value);
    CHECK_FALSE(is_new);
    CHECK(&item == places[static_cast<size_t>(value)]);
    CHECK(index[static_cast<size_t>(value)] == value);
  }
  CHECK(index.size() == 100);
}

}  // namespace
}  // namespace ascsim::test
