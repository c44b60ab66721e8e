// The arithmetic that the TROWEXPAND and TCOLEXPAND families share.
#pragma once

#include "isa/instructions/vector_work.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {

struct Expansion {
  Binary operation;
  bool exponential = false;  // of the result, as in the EXPDIF forms

  VectorClass vector_class() const { return operation == Binary::Divide ? VectorClass::Divide : VectorClass::Binary; }

  // Adds the passes over the matrix, each shaped like `shape`. A5 fuses a float difference with its exponential.
  void add_passes(VectorWork& work, VectorStep shape, DType type, Architecture architecture) const {
    const bool fused = exponential && architecture == Architecture::A5 && type == DType::F32;
    shape.operation = vector_class();
    if (!fused) work.steps.push_back(shape);
    shape.operation = VectorClass::Exp;
    if (exponential) work.steps.push_back(shape);
  }

  // Combines one row of the matrix, in place, with the values spread over it.
  template <typename Lane>
  void combine(DType type, std::span<Lane> matrix, const Lane* spread, bool matrix_first) const {
    apply(operation, matrix_first ? matrix.data() : spread, matrix_first ? spread : matrix.data(), matrix);
    if constexpr (std::is_floating_point_v<Lane>) {
      if (!exponential) return;
      round_lanes(type, matrix);
      simd::exp(matrix);
    }
  }
};

// An instruction of a family whose two functions take the expansion first.
template <auto PlanOf, auto Combine, Binary Operation, bool Exponential = false>
Definition define_expansion(std::string_view name) {
  return {name,
          [](const Instruction& instruction, Architecture architecture) {
            return PlanOf({Operation, Exponential}, instruction, architecture);
          },
          [](const Instruction& instruction, const CoreMemory& memory) {
            Combine({Operation, Exponential}, instruction, memory);
          }};
}

}  // namespace ascsim::isa
