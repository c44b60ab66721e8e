// An advanced call is written once, as passes over whole matrices. Without memory, that gives its footprint and the
// vector unit's work, and with memory its values.
#pragma once

#include <cmath>
#include <functional>

#include "ascendc/library/call.hpp"
#include "isa/ascendc/call.hpp"

namespace ascsim::ascendc {

class Routine;

// Its values are doubles, and are there only when values are computed.
struct Matrix2d {
  Routine* routine = nullptr;
  int64_t rows = 0, cols = 0;
  std::vector<double> values = {};

  // A single row or column stands for as many as are wanted.
  double at(int64_t row, int64_t col) const {
    return values[static_cast<size_t>((rows == 1 ? 0 : row) * cols + (cols == 1 ? 0 : col))];
  }
};

// Where a matrix lies in a tensor.
struct View {
  const Tensor& tensor;
  Rows shape;
  int64_t strip_rows = 0;  // in NZ, with strips of 16 columns
  int64_t first = 0;       // in elements
};

inline bool is_given(const Tensor& tensor) { return tensor.space != Space::Gm; }

class Routine {
 public:
  explicit Routine(Call& call) : call_(&call) {}
  explicit Routine(const CoreMemory& memory) : memory_(&memory) {}

  bool has_values() const { return memory_ != nullptr; }
  // The bytes of a view's rows, which become part of the footprint. Null without values.
  std::byte* reach(const View& view, Access access);
  Matrix2d load(const View& view);
  // A tensor's rows, or a number for all of them.
  Matrix2d load(const Term& term, const Rows& shape);
  // A single column or row fills the view.
  void store(const View& view, const Matrix2d& matrix, Rounding rounding = Rounding::Default);

  // Counts passes of the vector unit over so many floats. Short rows waste part of a repeat, unless they are joined.
  void charge(VectorClass work, int64_t rows, int64_t cols, int64_t passes = 1);
  template <typename Element>
  Matrix2d make(int64_t rows, int64_t cols, Element element) {
    Matrix2d made{this, rows, cols};
    made.values.reserve(has_values() ? static_cast<size_t>(rows * cols) : 0);
    for (int64_t row = 0; has_values() && row < rows; ++row) {
      for (int64_t col = 0; col < cols; ++col) made.values.push_back(element(row, col));
    }
    return made;
  }

  // The shape by which the call's size function goes.
  void take_scratch(const char* name, const Scratch& scratch, int64_t rows, int64_t cols);
  void forbid_overlap() { forbids_overlap_ = true; }
  void finish(Values values);

 private:
  void check_overlaps() const;

  Call* call_ = nullptr;
  const CoreMemory* memory_ = nullptr;
  Footprint footprint_;
  VectorSteps steps_;
  std::optional<Region> scratch_;
  int64_t rounds_ = 1;
  bool forbids_overlap_ = false;
};

template <typename Record>
DefinitionOf<Record> define_routine(void (*body)(Routine&, const Record&)) {
  return define<Record>({}, [body](Lowering& out, const Record& record) {
    Call call(out, record.name);
    out.keep_to(CoreKind::Vector);
    Routine plan(call);
    body(plan, record);
    plan.finish([body, record](const CoreMemory& memory) {
      Routine run(memory);
      body(run, record);
    });
    call.check_bounds();
  });
}

}  // namespace ascsim::ascendc
