// TPipe and the older TMPipe: rings of slots between a cube core and its vector cores.
#pragma once

#include "ascsim/ring.hpp"
#include "pto/common/event.hpp"

namespace pto {

template <uint8_t FlagID, uint8_t Dir, uint32_t SlotSize, uint32_t SlotNum, uint32_t LocalSlotNum = 2,
          bool IsNoSplit = false, bool EN_UNIT_FLAG = false>
class TPipe {
 public:
  static_assert(Dir != DIR_V2C_CTRL, "ascsim does not support DIR_V2C_CTRL");
  static_assert(Dir != UNDEFINED && Dir <= (ascsim_isa::kTargetIsA5 ? DIR_BOTH_GM : DIR_V2C_CTRL),
                "a TPipe takes DIR_C2V, DIR_V2C or DIR_BOTH, and on A5 also their _GM forms");
  static_assert(SlotNum > 0, "a TPipe needs a slot");

  using Producer = ascsim_isa::RingProducer<FlagID, Dir>;
  using Consumer = ascsim_isa::RingConsumer<FlagID, Dir>;

  struct RingFiFo {
    static constexpr uint32_t SLOT_NUM = SlotNum, SLOT_SIZE = SlotSize, LOCAL_SLOT_NUM = LocalSlotNum;
    void* GM_SLOT_BUFFER;
    uint32_t C2V_CONSUMER_BUF;
    uint32_t V2C_CONSUMER_BUF;
  };

  static constexpr uint32_t SyncPeriod = SlotNum > 2 ? SlotNum / 2 : SlotNum;
  static constexpr bool kThroughGm = Producer::kThroughGm, kUnitFlag = EN_UNIT_FLAG;
  static constexpr bool kCarriesTiles = Dir != DIR_BOTH_GM;

  RingFiFo fifo;
  Producer prod;
  Consumer cons;

  TPipe(void* slots, uint32_t ub_slots, uint32_t l1_slots, ASCSIM_SITE)
      : fifo{slots, ub_slots, l1_slots}, declared_at_(site) {
    if constexpr (ascsim_isa::kTargetIsA5) {
      for (uint32_t i = 0; i < SyncPeriod; ++i) cons.template free<kOwnSplit>(site);
    } else if constexpr (Dir == DIR_BOTH) {
      // The ring towards the cube follows the other, unless the kernel sets an offset of its own.
      (ascsim_isa::on_vector_core() ? prod.entryOffset : cons.entryOffset) = SlotNum * SlotSize;
    }
  }
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe&) = delete;

  // A5 takes back as many returns of space as the constructor gave, and A2/A3 all that are still to come.
  ~TPipe() {
    const uint32_t returns = ascsim_isa::kTargetIsA5 ? SyncPeriod : countPendingFreeCredits(prod.tileIndex);
    for (uint32_t i = 0; i < returns; ++i) prod.template allocate<kOwnSplit>(declared_at_);
  }

  static constexpr bool shouldWaitFree(uint32_t entry) { return entry >= SlotNum && entry % SyncPeriod == 0; }
  static constexpr bool shouldNotifyFree(uint32_t entry) { return entry % SyncPeriod == SyncPeriod - 1; }

  // The returns of space that no later entry waits for.
  static constexpr uint32_t countPendingFreeCredits(uint32_t entries) {
    const uint32_t periods = CeilDivision(entries, SyncPeriod), unchecked = CeilDivision(SlotNum, SyncPeriod);
    return entries / SyncPeriod - (periods > unchecked ? periods - unchecked : 0);
  }

 private:
  static constexpr TileSplitAxis kOwnSplit = IsNoSplit ? TILE_NO_SPLIT : TILE_UP_DOWN;

  ascsim_isa::Site declared_at_;
};

enum class FIFOType : uint8_t { GM_FIFO, VEC_FIFO, MAT_FIFO, CTRL_FIFO };
enum class VecCubeRatio : uint8_t { V1C1_VEC0, V1C1_VEC1, V2C1_VECS };

// It signals at every entry; a kernel that wants a longer period switches the steps off itself.
template <uint8_t FlagID, FIFOType Kind, uint8_t Depth, uint8_t Period, typename Pushed, typename Popped,
          bool EN_UNIT_FLAG = false, uint8_t LocalDepth = 2, VecCubeRatio Ratio = VecCubeRatio::V2C1_VECS>
class TMPipe {
 public:
  using PushedTile = Pushed;
  using PoppedTile = Popped;
  static constexpr bool kToCube = Pushed::Loc == TileType::Vec, kThroughGm = Kind == FIFOType::GM_FIFO;
  static constexpr bool kUnitFlag = EN_UNIT_FLAG;

  static_assert(Kind != FIFOType::CTRL_FIFO, "ascsim does not support FIFOType::CTRL_FIFO");
  static_assert(Ratio == VecCubeRatio::V2C1_VECS, "ascsim does not support a TMPipe with one vector core");
  static_assert(kToCube ? Popped::Loc == TileType::Mat : Pushed::Loc == TileType::Acc && Popped::Loc == TileType::Vec,
                "a TMPipe leads from Acc to Vec, or from Vec to Mat");
  static_assert(kThroughGm || (ascsim_isa::kTargetIsA5 && kToCube == (Kind == FIFOType::MAT_FIFO)),
                "a TMPipe lies in global memory, or on A5 in the buffer of the tile that is popped");

  struct DataFiFo {
    static constexpr int fifoDepth = Depth, fifoPeriod = Period, localFiFoDepth = LocalDepth;
    static constexpr FIFOType fifoType = Kind;
    typename Popped::DType* fifoBase;
    uint32_t localFiFoBase;
  };

  static constexpr int kDirection = kThroughGm ? (kToCube ? DIR_V2C_GM : DIR_C2V_GM) : (kToCube ? DIR_V2C : DIR_C2V);
  using Producer = ascsim_isa::RingProducer<FlagID, kDirection>;
  using Consumer = ascsim_isa::RingConsumer<FlagID, kDirection>;

  DataFiFo fifo;
  Producer prod;
  Consumer cons;

  TMPipe(typename Popped::DType* slots, uint32_t local_slots, ASCSIM_SITE)
      : fifo{slots, local_slots}, declared_at_(site) {
    cons.free(site);
  }
  explicit TMPipe(typename Popped::DType* slots, ASCSIM_SITE)
    requires(kThroughGm && LocalDepth == 0)
      : TMPipe(slots, 0, site) {}
  explicit TMPipe(uint32_t local_slots, ASCSIM_SITE)
    requires(!kThroughGm)
      : TMPipe(nullptr, local_slots, site) {}
  TMPipe(const TMPipe&) = delete;
  TMPipe& operator=(const TMPipe&) = delete;

  ~TMPipe() { prod.allocate(declared_at_); }

 private:
  ascsim_isa::Site declared_at_;
};

}  // namespace pto
