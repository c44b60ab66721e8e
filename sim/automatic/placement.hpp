// Gives tiles their addresses by lifetime. A variable keeps its address from one pass of a loop to the next, as under a
// compiler, and gets room of its own as long as there is some.
#pragma once

#include <deque>
#include <memory>

#include "isa/machine/form.hpp"
#include "models/chips/chip_spec.hpp"
#include "sim/automatic/buffer_map.hpp"
#include "sim/automatic/log.hpp"
#include "sim/kernel_context/assembler.hpp"

namespace ascsim::sim {

// All of it throws RequestError.
class Placement {
 public:
  Placement(const models::ChipSpec& chip, AutomaticLog& log) : chip_(chip), log_(log) {}

  uint32_t new_tile(isa::Space space, isa::Bytes size, const CallOrigin& declared);
  void retain(uint32_t stand_in);
  void release(uint32_t stand_in);
  void reserve(isa::Space space, isa::Region::Extent bytes, isa::Site declared);

  void add(const Call& call);
  // With real addresses.
  std::optional<Call> next(MoreCalls more);

 private:
  // One line of the source may declare several, as an array does.
  struct Variable {
    bool is_held = false;
    bool is_used = false;
    std::optional<int64_t> address;
  };

  struct Tile {
    uint32_t stand_in;
    isa::Space space;
    isa::Bytes size;
    isa::Site declared;
    Variable* variable;
    int holders = 1;
    int64_t queued_uses = 0;
    std::optional<int64_t> address;
    // What has been written since it was placed: this one region, or else somewhere in its extent.
    std::optional<isa::Region> written;
    bool has_used_room = false;
    bool has_unread_scales = false;  // they were put where its address says, so it must stay there

    isa::Region::Extent bytes() const { return {*address, *address + size.count()}; }
  };
  using TilePointer = std::shared_ptr<Tile>;

  struct TileUse {
    TilePointer tile;
    bool reads = false;
    bool keeps_rest = false;            // its write leaves some bytes of its span as they were
    std::optional<isa::Region> writes;  // from the tile's start
  };

  struct Queued {
    Call call;
    // By operand, and then the tiles that only an address in the record points into, as those of an intrinsic.
    std::vector<TileUse> uses = {};
  };

  struct Buffer {
    BufferMap map;
    isa::Bytes declared;  // the sum over all its variables
    std::vector<TilePointer> placed;
    std::map<std::pair<int64_t, int64_t>, isa::Site> reserved;
  };

  Buffer& buffer(isa::Space space);
  TilePointer& slot_of(uint32_t stand_in, isa::Site user);
  void note_use(TileUse& use, uint32_t stand_in, isa::Site user);
  void note_access(Queued& queued, isa::Region region, bool discards_values);
  void require_no_overrun(const TileUse& use, isa::Site site);
  bool place(const TilePointer& tile);
  bool holds_no_value(const Tile& tile) const;
  void unplace(Tile& tile);
  std::string explain_overflow(const Tile& tile, MoreCalls more);

  static constexpr size_t kUsualLookahead = 256, kLongestLookahead = 1 << 15;

  const models::ChipSpec& chip_;
  isa::FormsInTurn forms_{chip_.architecture};
  AutomaticLog& log_;
  std::array<std::optional<Buffer>, isa::kSpaceCount> buffers_;
  std::map<std::tuple<models::PlaceId, isa::Space, isa::Bytes>, std::deque<Variable>> variables_;
  std::vector<TilePointer> slots_;  // by stand-in
  std::deque<size_t> spare_slots_;
  std::deque<Queued> queue_;
  size_t lookahead_ = kUsualLookahead;
  bool has_ended_ = false;
};

}  // namespace ascsim::sim
