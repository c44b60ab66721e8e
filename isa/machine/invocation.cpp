#include "isa/machine/invocation.hpp"

#include <cstring>

namespace ascsim::isa {

Invocation::Invocation(const Definition& definition, const void* record, void* result)
    : definition_(&definition),
      words_((definition.layout.bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t)),
      result_(result) {
  definition.layout.copy_without_padding(record, words_.data());
  uint8_t number = 0;
  for (TileOperand& tile : tiles()) tile.number = ++number;
  if (!definition.layout.global) return;

  std::memcpy(&global_, at(*definition.layout.global), sizeof global_);
  std::memset(at(*definition.layout.global), 0, sizeof global_);
  bypasses_l2_ = static_cast<uintptr_t>(global_) / kUncachedOffset == 1;
  if (bypasses_l2_) global_ -= static_cast<int64_t>(kUncachedOffset);
}

bool Invocation::has_scalar() const {
  const std::optional<size_t> offset = definition_->layout.scalar;
  return offset && reinterpret_cast<const ScalarOperand*>(const_cast<Invocation*>(this)->at(*offset))->is_present;
}

}  // namespace ascsim::isa
