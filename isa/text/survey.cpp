#include "isa/text/survey.hpp"

#include <algorithm>

#include "isa/machine/names.hpp"
#include "isa/text/limits.hpp"

namespace ascsim::isa::text {
namespace {

constexpr int64_t kStepsOfABlock = 2'000'000;
constexpr int64_t kStepsOfAllBlocks = 20'000'000;
constexpr uintptr_t kSpacing = 16 * kMostViewBytes;

bool is_dense(const GlobalOperand& view) {
  int64_t expected = 1;
  for (int dim = kMostDimensions - 1; dim >= 0; expected *= view.shape[dim--]) {
    if (view.shape[dim] != 1 && view.stride[dim] != expected) return false;
  }
  return true;
}

}  // namespace

int64_t span_bytes(const GlobalOperand& view) {
  int64_t last = 0;
  for (size_t dim = 0; dim < kMostDimensions; ++dim) {
    if (view.shape[dim] == 0) return 0;
    last += (view.shape[dim] - 1) * view.stride[dim];
  }
  return (last + 1) * size_of(view.type);
}

const void* Survey::pointer(size_t parameter) { return reinterpret_cast<const void*>((parameter + 1) * kSpacing); }

PointerUse* Survey::use_at(const void* address, int64_t& offset) {
  const auto number = reinterpret_cast<uintptr_t>(address);
  const size_t parameter = number / kSpacing - 1;
  offset = static_cast<int64_t>(number % kSpacing);
  return parameter < uses_.size() && offset <= kMostViewBytes ? &uses_[parameter] : nullptr;
}

void Survey::begin_block() {
  block_steps_ = 0;
  is_guessing_ = false;
}

bool Survey::may_go_on() {
  ++steps_;
  return ++block_steps_ <= kStepsOfABlock;
}

bool Survey::is_exhausted() const { return steps_ > kStepsOfAllBlocks; }

void Survey::note_view(const GlobalOperand& view, size_t rank) {
  int64_t offset = 0;
  PointerUse* use = use_at(view.data, offset);
  if (use == nullptr || span_bytes(view) == 0 || offset + span_bytes(view) <= use->viewed_bytes) return;
  use->viewed_bytes = offset + span_bytes(view);
  use->shape.clear();
  if (offset == 0 && is_dense(view)) use->shape.assign(std::end(view.shape) - rank, std::end(view.shape));
}

void Survey::note_transfer(const GlobalOperand& view) {
  int64_t offset = 0;
  PointerUse* use = use_at(view.data, offset);
  if (use != nullptr && !is_guessing_) use->reached_bytes = std::max(use->reached_bytes, offset + span_bytes(view));
}

void Survey::note_bytes(const void* first, int64_t bytes, bool is_scalar_read) {
  int64_t offset = 0;
  PointerUse* use = use_at(first, offset);
  if (use == nullptr) return;
  use->is_read_by_scalar = use->is_read_by_scalar || is_scalar_read;
  if (!is_guessing_) use->reached_bytes = std::max(use->reached_bytes, offset + bytes);
  if (offset + bytes <= use->viewed_bytes) return;
  use->viewed_bytes = offset + bytes;
  use->shape.clear();
}

}  // namespace ascsim::isa::text
