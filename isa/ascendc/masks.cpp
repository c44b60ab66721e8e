#include "isa/ascendc/masks.hpp"

#include <fmt/format.h>

#include "ascsim/machine/registers.hpp"

namespace ascsim::ascendc {
namespace {

uint64_t low_bits(int64_t count) { return count <= 0 ? 0 : count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

// After SetMaskCount, a mask form's mask is a count too.
VectorMask mask_of(Lowering& out, const Lanes& lanes, DType widest) {
  if (lanes.form == Lanes::Form::Count || out[control::kMaskCounts] != 0) return {0, lanes.low, true};
  if (lanes.form == Lanes::Form::Bits) return {lanes.high, lanes.low, false};
  const int64_t most = lanes_per_repeat(widest), count = static_cast<int32_t>(lanes.low);
  if (count > most) {
    out.report(
        Problem::Kind::Risky,
        fmt::format("has a mask of {} elements, but a repeat holds {}; as on a board, it takes those", count, most),
        fmt::format("keep the mask to {}, and add repeats for the rest", most));
  }
  return {low_bits(count - 64), low_bits(count), false};
}

}  // namespace

void under_mask(Lowering& out, const Lanes& lanes, DType widest, const std::function<void()>& body) {
  const bool is_counted = lanes.form == Lanes::Form::Count;
  if (!lanes.sets_mask && !(is_counted && out.on_a5())) return body();
  const VectorMask mask = mask_of(out, lanes, widest);
  if (out.on_a5()) return out.with_predicate(mask, body);
  if (is_counted) out.set_count_mode(true);
  out.set_mask(mask.high, mask.low);
  body();
  if (!is_counted) return;
  out.set_count_mode(false);
  out.set_full_mask();
}

VectorOperand operand_of(Call& call, const Strided& operand, const Lanes& lanes, DType widest) {
  const Address first = call.in(Space::Ub, operand.tensor);
  if (lanes.form == Lanes::Form::Count)
    return {first, 1, lanes_per_repeat(widest) * element_bits(operand.tensor.type) / kRepeatBytes};
  return {first, operand.block_stride, operand.repeat_stride};
}

}  // namespace ascsim::ascendc
