// What host code may ask about the chip. The answers are those of the simulated one.
#pragma once

#include <cstdint>

namespace fe {
class PlatFormInfos;
}  // namespace fe

enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3510 = 3510,
  DAV_RESV = 0xFFFF
};

namespace platform_ascendc {

enum class CoreMemType : int32_t { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize : int32_t { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
enum class SocVersion : int32_t {
  ASCEND910 = 0,
  ASCEND910B = 1,
  ASCEND310P = 2,
  ASCEND310B = 3,
  ASCEND950 = 4,
  ASCEND910_95 = ASCEND950,
  ASCEND910_55 = 5,
  ASCEND910_93 = 11,
  RESERVED_VERSION = 99999
};

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* /*unused*/) {}

  uint32_t GetCoreNumAic() const;
  uint32_t GetCoreNumAiv() const { return 2 * GetCoreNumAic(); }
  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  // Only chips whose cube and vector units share a core have these further ones.
  uint32_t GetCoreNumVector() const { return 0; }

  // The blocks of a launch that gives each of `slices` a vector core.
  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
    const uint32_t ratio = cubes == 0 || vectors < cubes ? 1 : vectors / cubes;
    return (slices + ratio - 1) / ratio;
  }
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
    return CalcTschNumBlocks(slices, cubes, vectors);
  }

  uint32_t GetLibApiWorkSpaceSize() const { return 16U << 20; }
  void GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const;
  void ReserveLocalMemory(ReservedSize size) { reserved_ub_ = 8192U << static_cast<int32_t>(size); }

  NpuArch GetCurNpuArch() const;
  // The vendor's gives ASCEND910B for A3 too.
  SocVersion GetSocVersion() const {
    return GetCurNpuArch() == NpuArch::DAV_3510 ? SocVersion::ASCEND950 : SocVersion::ASCEND910B;
  }
  uint32_t GetVecRegLen() const { return GetCurNpuArch() == NpuArch::DAV_3510 ? 256 : 0; }

 private:
  uint32_t reserved_ub_ = 0;
};

class PlatformAscendCManager {
 public:
  // The kernel will run on the simulated chip, so that is described, whichever is named here.
  static PlatformAscendC* GetInstance(const char* /*soc*/ = nullptr) {
    static PlatformAscendC platform(nullptr);
    return &platform;
  }
};

}  // namespace platform_ascendc
