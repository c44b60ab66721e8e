// The stream and the device, for extensions. All of PyTorch's streams are ascsim's default one.
#pragma once

#include <acl/acl.h>
#include <c10/core/impl/VirtualGuardImpl.h>

namespace c10_npu {

struct NPUStream {
  aclrtStream stream(bool /*empties_queue*/ = true) const { return nullptr; }
  operator aclrtStream() const { return nullptr; }
  void synchronize() const { aclrtSynchronizeStream(nullptr); }
};

inline NPUStream getCurrentNPUStream(c10::DeviceIndex /*device*/ = -1) { return {}; }
inline NPUStream getDefaultNPUStream(c10::DeviceIndex /*device*/ = -1) { return {}; }

inline c10::DeviceIndex current_device() {
  return c10::impl::VirtualGuardImpl(c10::DeviceType::PrivateUse1).getDevice().index();
}
inline aclError GetDevice(int32_t* device) {
  *device = static_cast<unsigned char>(current_device());
  return ACL_SUCCESS;
}

}  // namespace c10_npu
