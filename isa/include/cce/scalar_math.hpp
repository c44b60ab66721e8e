// min, max, abs and sqrt of scalars, which the vendor's compiler declares by itself. A function of the same name that
// the user or the standard library declares comes first.
#pragma once

#include <type_traits>

namespace ascsim::builtins {

template <typename... Types>
struct Ranking {
  template <typename T>
  static constexpr int kOf = [] {
    int rank = 0;
    return ((++rank, std::is_same_v<T, Types>) || ...) ? rank : 0;
  }();
};

// Of two arguments, the one of lower rank takes the other's type, as in arithmetic. 0 for what is no number.
template <typename T>
inline constexpr int kRank =
    Ranking<int, unsigned, long, long long, unsigned long, unsigned long long, float, double>::kOf<T>;

// A parameter that takes the numbers of some ranks. It costs a conversion, so any other function is a better match.
template <typename T, int Lowest, int Highest>
struct Number {
  template <typename Given, int Rank = kRank<decltype(+Given{})>>
    requires(Lowest <= Rank && Rank <= Highest)
  constexpr Number(Given given) : value(static_cast<T>(given)) {}

  T value;
};

template <typename T>
using Exactly = Number<T, kRank<T>, kRank<T>>;
template <typename T>
using AtMost = Number<T, 1, kRank<T>>;
template <typename T>
using Below = Number<T, 1, kRank<T> - 1>;

// Users see only these names.
namespace math {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_MIN_AND_MAX(T)                                                                  \
  constexpr T min(Exactly<T> a, AtMost<T> b) { return b.value < a.value ? b.value : a.value; } \
  constexpr T min(Below<T> a, Exactly<T> b) { return b.value < a.value ? b.value : a.value; }  \
  constexpr T max(Exactly<T> a, AtMost<T> b) { return a.value < b.value ? b.value : a.value; } \
  constexpr T max(Below<T> a, Exactly<T> b) { return a.value < b.value ? b.value : a.value; }
// NOLINTEND(bugprone-macro-parentheses)
ASCSIM_MIN_AND_MAX(int)
ASCSIM_MIN_AND_MAX(unsigned)
ASCSIM_MIN_AND_MAX(long)
ASCSIM_MIN_AND_MAX(long long)
ASCSIM_MIN_AND_MAX(unsigned long)
ASCSIM_MIN_AND_MAX(unsigned long long)
ASCSIM_MIN_AND_MAX(float)
ASCSIM_MIN_AND_MAX(double)
#undef ASCSIM_MIN_AND_MAX

inline float sqrt(Exactly<float> x) { return __builtin_sqrtf(x.value); }
inline double sqrt(Exactly<double> x) { return __builtin_sqrt(x.value); }

// This one matches exactly, or C's abs(int) would cut a float short. As a pack it still yields to any other template.
template <typename... One>
  requires(sizeof...(One) == 1 && (std::is_signed_v<decltype(+One{})> && ...))
constexpr auto abs(One... x) {
  return ((x <= 0 ? 0 - x : +x), ...);
}

}  // namespace math
}  // namespace ascsim::builtins

using namespace ascsim::builtins::math;
