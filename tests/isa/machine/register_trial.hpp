// A 950 core with two seeded vectors, an earlier result and a seeded predicate in UB.
#pragma once

#include <random>

#include "cce/intrinsics.hpp"
#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {

inline constexpr int64_t kOut = 0, kLeft = 4096, kRight = 8192, kBits = 12288, kBytes = 4096;

template <typename T>
T* ub(int64_t offset) {
  return reinterpret_cast<T*>(offset);  // NOLINT(performance-no-int-to-ptr)
}

template <typename T>
struct RegisterTrial {
  using Vector = isa::VectorOf<T>;
  static constexpr int kLanes = 256 / sizeof(T);

  explicit RegisterTrial(unsigned seed) : core(isa::Architecture::A5, 256 << 10) {
    std::mt19937 random(seed);
    for (T& value : core.view<T>(isa::Space::Ub, 0, kBits / sizeof(T))) value = static_cast<T>(random() % 9 + 1);
    for (uint8_t& bits : core.view<uint8_t>(isa::Space::Ub, kBits, 64)) bits = static_cast<uint8_t>(random());
    const auto result = core.view<T>(isa::Space::Ub, kOut, kBytes / sizeof(T));
    before.assign(result.begin(), result.end());
  }

  template <typename E = T>
  E at(int64_t slot, int index) {
    return core.view<E>(isa::Space::Ub, slot, kBytes / sizeof(E))[static_cast<size_t>(index)];
  }
  double a(int lane) { return static_cast<double>(at(kLeft, lane)); }
  double b(int lane) { return static_cast<double>(at(kRight, lane)); }
  double old(int lane) { return static_cast<double>(before[static_cast<size_t>(lane)]); }
  bool bit(int index) { return (at<uint8_t>(kBits, index / 8) >> index % 8 & 1) != 0; }
  bool is_on(int lane) { return bit(lane * static_cast<int>(sizeof(T))); }

  // `body` takes the result's register, the two sources and the predicate.
  void run(const auto& body, bool stores_result = true) {
    __VEC_SCOPE__ {
      Vector d, x, y;
      vector_bool p;
      vlds(d, ub<T>(kOut), 0, NORM);
      vlds(x, ub<T>(kLeft), 0, NORM);
      vlds(y, ub<T>(kRight), 0, NORM);
      plds(p, ub<uint32_t>(kBits), 0, NORM);
      body(d, x, y, p);
      if (stores_result) vsts(d, ub<T>(kOut), 0, NORM_B8, pset_b8(PAT_ALL));
    }
  }

  template <typename E = T>
  void expect(int count, const std::function<double(int)>& reference, double tolerance = 0) {
    int wrong = 0;
    for (int lane = count - 1; lane >= 0; --lane) {
      const auto got = static_cast<double>(at<E>(kOut, lane)),
                 want = static_cast<double>(static_cast<E>(reference(lane)));
      if (!(std::abs(got - want) <= tolerance * std::abs(want)) && ++wrong < 3)
        UNSCOPED_INFO("lane " << lane << " is " << got << ", not " << want);
    }
    CHECK(wrong == 0);
    CHECK(core.problems.empty());
  }

  BareCore core;
  std::vector<T> before;
};

}  // namespace ascsim::test
