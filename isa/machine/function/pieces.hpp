// Where in UB the bytes of a register come from or go to.
#pragma once

#include "isa/machine/function/evaluation.hpp"

namespace ascsim::isa {

constexpr bool takes_indices(const RegisterInstruction& access) {
  return access.kind == RegisterInstruction::Kind::Gather || access.kind == RegisterInstruction::Kind::Scatter;
}

// `visit` takes a byte of the register, its address in UB, and how many bytes follow alike. `moved` has bytes of the
// register, and `indices` is read only by a gather or a scatter.
template <typename Visit>
void for_each_piece(const RegisterInstruction& access, const ByteSet& moved, const VectorValue& indices, Visit visit) {
  const auto base = static_cast<int64_t>(access.scalar);
  const bool is_indexed = takes_indices(access);
  const bool is_solid = !is_indexed && access.lane == access.step && access.lane == access.size && access.repeats == 1;
  moved.for_each_run([&](int first, int end) {
    if (is_solid) return visit(first, base + first, end - first);
    for (int at = first, next = 0; at < end; at = next) {
      const int lane = at / access.lane;
      next = std::min(end, (lane + 1) * access.lane);
      const int64_t index = is_indexed ? static_cast<uint32_t>(indices.unsigned_at(lane * access.mode, access.mode))
                                       : lane / access.repeats;
      visit(at, base + index * access.step + at % access.lane, next - at);
    }
  });
}

}  // namespace ascsim::isa
