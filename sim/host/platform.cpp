#include "sim/host/acl_state.hpp"
#include "tiling/platform/platform_ascendc.h"

namespace platform_ascendc {

using ascsim::isa::Space;
using ascsim::sim::AclCall;
using ascsim::sim::device_session;

uint32_t PlatformAscendC::GetCoreNumAic() const {
  const AclCall call(__func__);
  return static_cast<uint32_t>(device_session().chip().cores);
}

NpuArch PlatformAscendC::GetCurNpuArch() const {
  const AclCall call(__func__);
  return device_session().chip().architecture == ascsim::isa::Architecture::A5 ? NpuArch::DAV_3510 : NpuArch::DAV_2201;
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const {
  const bool is_950 = GetCurNpuArch() == NpuArch::DAV_3510;
  const AclCall call(__func__);
  const ascsim::models::ChipSpec& chip = device_session().chip();
  const auto size_of = [&](Space space, uint64_t kept = 0) {
    const auto capacity = static_cast<uint64_t>(chip.capacity[ascsim::isa::index_of(space)].count());
    return capacity - std::min(capacity, kept);
  };
  // What the vendor's library keeps for itself.
  const uint64_t kept_of_l1 = is_950 ? 0 : 256, kept_of_ub = is_950 ? 8192 : 256;
  switch (memory) {
    case CoreMemType::L0_A: bytes = size_of(Space::L0a); break;
    case CoreMemType::L0_B: bytes = size_of(Space::L0b); break;
    case CoreMemType::L0_C: bytes = size_of(Space::L0c); break;
    case CoreMemType::L1: bytes = size_of(Space::L1, kept_of_l1); break;
    case CoreMemType::L2: bytes = static_cast<uint64_t>(chip.l2.capacity.count()); break;
    case CoreMemType::UB: bytes = size_of(Space::Ub, kept_of_ub + reserved_ub_); break;
    case CoreMemType::HBM: bytes = size_of(Space::Gm); break;
    case CoreMemType::FB: bytes = size_of(Space::Scaling); break;
    case CoreMemType::BT: bytes = size_of(Space::Bias); break;
    case CoreMemType::RESERVED: bytes = 0; break;
  }
}

}  // namespace platform_ascendc
