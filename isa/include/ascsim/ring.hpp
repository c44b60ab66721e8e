// The two ends of a ring between a cube core and its vector cores, which TPipe, TMPipe and TSync_Custom share.
#pragma once

#include "ascsim/partners.hpp"

namespace pto {

enum Direction : uint8_t { UNDEFINED, DIR_C2V, DIR_V2C, DIR_BOTH, DIR_V2C_CTRL, DIR_C2V_GM, DIR_V2C_GM, DIR_BOTH_GM };
enum TileSplitAxis : uint8_t { TILE_NO_SPLIT, TILE_UP_DOWN, TILE_LEFT_RIGHT, TILE_UP_DOWN_ODD, TILE_LEFT_RIGHT_ODD };

}  // namespace pto

namespace ascsim::isa {

// One direction's flags: `flag` announces an entry, and the flag after it returns space.
struct Handover {
  int flag = 0;
  bool to_cube = false;
  bool through_gm = true;  // or else straight into the consumer's UB or L1
  Partners partners = Partners::Both;

  void allocate(Site site) const { wait_for_partners(writer(), flag + 1, site, partners); }
  void record(Site site) const { signal_partners(writer(), flag, site, partners); }
  void wait(Site site) const { wait_for_partners(reader(), flag, site, partners); }
  void free(Site site) const {
    signal_partners(kTargetIsA5 && to_cube ? PIPE_MTE1 : reader(), flag + 1, site, partners);
  }

  pipe_t writer() const { return to_cube ? PIPE_MTE3 : PIPE_FIX; }
  pipe_t reader() const { return through_gm ? PIPE_MTE2 : to_cube ? PIPE_MTE1 : PIPE_V; }
};

template <int FirstFlag, int Direction>
class RingEnd {
 public:
  static constexpr bool kToVector = (Direction & pto::DIR_C2V) != 0, kToCube = (Direction & pto::DIR_V2C) != 0;
  static constexpr bool kThroughGm = !kTargetIsA5 || Direction >= pto::DIR_C2V_GM;
  static_assert(FirstFlag + (kToVector && kToCube ? 3 : 1) < 16, "a ring's flag ids must be below 16");

  uint32_t tileIndex = 0;
  uint32_t subTileIndex = 0;
  int entryOffset = 0;

  void setTileId(int entry, int part) {
    tileIndex = static_cast<uint32_t>(entry);
    subTileIndex = static_cast<uint32_t>(part);
  }
  void setEntryOffset(int bytes) { entryOffset = bytes; }
  int getTileId() const { return static_cast<int>(tileIndex); }
  int getSubTileId() const { return static_cast<int>(subTileIndex); }

 protected:
  // Both cores run the same source, so a step is left out on the core whose end it is not.
  template <pto::TileSplitAxis Split>
  static void step(void (Handover::*action)(Site) const, bool to_cube, Site site) {
    if (!(to_cube ? kToCube : kToVector)) return;
    const Handover handover{FirstFlag + (to_cube && kToVector ? 2 : 0), to_cube, kThroughGm,
                            Split == pto::TILE_NO_SPLIT ? Partners::First : Partners::Both};
    (handover.*action)(site);
  }
};

template <int FirstFlag, int Direction>
class RingProducer : public RingEnd<FirstFlag, Direction> {
 public:
  void setAllocateStatus(bool on) { allocates_ = on; }
  void setRecordStatus(bool on) { records_ = on; }
  bool getAllocateStatus() const { return allocates_; }
  bool getRecordStatus() const { return records_; }

  template <pto::TileSplitAxis Split = pto::TILE_UP_DOWN>
  void allocate(ASCSIM_SITE) const {
    this->template step<Split>(&Handover::allocate, on_vector_core(), site);
  }
  template <pto::TileSplitAxis Split = pto::TILE_UP_DOWN>
  void record(ASCSIM_SITE) const {
    this->template step<Split>(&Handover::record, on_vector_core(), site);
  }

 private:
  bool allocates_ = true;
  bool records_ = true;
};

template <int FirstFlag, int Direction>
class RingConsumer : public RingEnd<FirstFlag, Direction> {
 public:
  void setWaitStatus(bool on) { waits_ = on; }
  void setFreeStatus(bool on) { frees_ = on; }
  bool getWaitStatus() const { return waits_; }
  bool getFreeStatus() const { return frees_; }

  template <pto::TileSplitAxis Split = pto::TILE_UP_DOWN>
  void wait(ASCSIM_SITE) const {
    this->template step<Split>(&Handover::wait, !on_vector_core(), site);
  }
  template <pto::TileSplitAxis Split = pto::TILE_UP_DOWN>
  void free(ASCSIM_SITE) const {
    this->template step<Split>(&Handover::free, !on_vector_core(), site);
  }

 private:
  bool waits_ = true;
  bool frees_ = true;
};

}  // namespace ascsim::isa
