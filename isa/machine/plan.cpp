#include "isa/machine/plan.hpp"

namespace ascsim::isa {
namespace {

int64_t alignment_of(Space space) {
  switch (space) {
    case Space::Ub:
    case Space::LeftScales:
    case Space::RightScales:
    case Space::L1: return kBlockBytes;
    case Space::L0a:
    case Space::L0b: return kFractalBytes;
    case Space::L0c:
    case Space::Bias:
    case Space::Scaling: return 2 * kBlockBytes;
    default: return 1;
  }
}

}  // namespace

Region run_at(const Address& address, Access access, int64_t bytes) {
  return {.space = address.space,
          .access = access,
          .alignment = alignment_of(address.space),
          .base = address.offset,
          .burst = bytes,
          .owner = address.owner,
          .tile = address.tile};
}

}  // namespace ascsim::isa
