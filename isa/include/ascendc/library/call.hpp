// What the advanced calls share: each has a form that is given its scratch, and one that takes what is left of UB.
#pragma once

#include "ascendc/tensor.hpp"
#include "ascendc/vector_params.hpp"

namespace ascsim::ascendc {

struct Scratch {
  Tensor tensor = {};
  int64_t bytes = 0;
  bool is_given = false;
};

inline Scratch scratch_in(const AscendC::LocalTensor<uint8_t>& tensor) { return {tensor, tensor.GetLength(), true}; }
Scratch rest_of_ub();

// A call's count, which may be left out for all of its source.
class Count {
 public:
  Count() = default;
  template <typename Number>
    requires std::is_convertible_v<Number, int64_t>
  Count(Number count) : count_(static_cast<uint32_t>(count)) {}

  int64_t or_all_of(const auto& tensor) const { return count_ >= 0 ? count_ : tensor.GetSize(); }

 private:
  int64_t count_ = -1;
};

// An argument that may be a tensor or a number.
struct Term {
  Term() = default;
  template <typename T>
  Term(const AscendC::LocalTensor<T>& given) : tensor(given) {}
  template <typename Number>
    requires std::is_integral_v<Number>
  Term(Number number) : real(static_cast<double>(number)), whole(static_cast<int64_t>(number)), is_number(true) {}
  template <typename Number>
    requires(std::is_floating_point_v<Number> || Real<Number>)
  Term(Number number) : real(static_cast<float>(number)), is_number(true) {}

  bool is_tensor() const { return tensor.space != Space::Gm; }

  Tensor tensor = {};
  double real = 0;
  int64_t whole = 0;
  bool is_number = false;
};

// Rows of `cols` valid elements, `pitch` apart.
struct Rows {
  int64_t rows = 1, cols = 0, pitch = cols;
};

template <typename T>
constexpr int64_t padded_to_block(int64_t count) {
  return static_cast<int64_t>((bytes_of<T>(static_cast<uint64_t>(count)) + 31) / 32 * 64 / bytes_of<T>(2));
}

// The default of a template parameter that only chooses among the vendor's algorithms.
inline constexpr int kAnyAlgorithm = 0;

}  // namespace ascsim::ascendc

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_IN_LIBRARY ::ascsim::isa::Site site = ::ascsim::isa::Site::in_library(::ascsim::isa::Via::AscendC)
#define ASCSIM_LIST(...) __VA_ARGS__
#define ASCSIM_TENSOR(T, name) const LocalTensor<T>& name

// The three lists are the template's parameters, and the call's before and after its scratch. The rest is the record
// after its name and scratch.
#define ASCSIM_LIBRARY_CALL(name, definition, parameters, before, after, ...)                            \
  template <ASCSIM_LIST parameters>                                                                      \
  void name(ASCSIM_LIST before, ASCSIM_TENSOR(uint8_t, scratch), ASCSIM_LIST after, ASCSIM_IN_LIBRARY) { \
    issue(ascsim_c::ops::definition, {#name, ascsim_c::scratch_in(scratch), __VA_ARGS__}, site);         \
  }                                                                                                      \
  template <ASCSIM_LIST parameters>                                                                      \
  void name(ASCSIM_LIST before, ASCSIM_LIST after, ASCSIM_IN_LIBRARY) {                                  \
    issue(ascsim_c::ops::definition, {#name, ascsim_c::rest_of_ub(), __VA_ARGS__}, site);                \
  }
// NOLINTEND(bugprone-macro-parentheses)
