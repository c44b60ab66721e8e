// Follows the bytes that nothing has written, or that hidden scratch has overwritten, through the buffers.
#pragma once

#include <unordered_map>

#include "sim/checks/memory/dependence.hpp"
#include "sim/checks/memory/garbage_outputs.hpp"

namespace ascsim::sim {

class Garbage {
 public:
  Garbage(const models::ChipSpec& chip, DeviceMemory& memory);

  void on_work(const Operation& operation);
  const GarbageOutputs& outputs() const { return outputs_; }

 private:
  using SourceId = uint32_t;  // 0: nothing has been there

  struct Buffer {
    WrittenBytes written;
    std::vector<SourceId> sources;  // for each block of 32 bytes, once there is any
    int64_t block = -1;
    // Regions that are known to be wholly written, so that a loop need not look at bits.
    std::array<isa::Region, 64> sound = {};

    isa::Region& slot(const isa::Region& region) { return sound[region.hash_of_bytes() % sound.size()]; }
  };

  // A region's bits, and the address that the first stands for.
  struct Bits {
    WrittenBytes* written = nullptr;  // null where everything counts as written
    int64_t base = 0;
  };

  Buffer& buffer_of(const models::Event& event, const isa::Region& region);
  Bits bits_of(const models::Event& event, const isa::Region& region);
  std::optional<isa::Region::Extent> first_gap(const models::Event& event, const isa::Region& region);
  template <typename Visit>
  void for_each_gap(const models::Event& event, const isa::Region& region, Visit visit);
  size_t hash_of_gaps(const models::Event& event, const isa::Region& region);
  std::vector<RegionPart> all_gaps(const Operation& operation);
  const std::vector<RegionPart>& spoilt_results(const Operation& operation);

  SourceId source_of(const models::Event& event, const isa::Region& region, isa::Region::Extent gap);
  SourceId add_source(const GarbageSource& source);
  void mark_written(const models::Event& event, const isa::Region& region);
  void mark_spoilt(const models::Event& event, const isa::Region& region, isa::Region::Extent bytes, SourceId source);
  void overwrite_with_scratch(const models::Event& event, const isa::Region& scratch);

  const models::ChipSpec& chip_;
  DeviceMemory& memory_;
  std::vector<std::unique_ptr<Buffer>> buffers_;
  std::vector<GarbageSource> sources_;
  std::map<std::tuple<models::PlaceId, isa::Space, bool>, SourceId> source_ids_;
  Dependence dependence_;
  std::unordered_map<uint64_t, std::vector<RegionPart>> known_results_;  // by a hash of the operands and their bits
  std::vector<RegionPart> last_results_;
  GarbageOutputs outputs_;
};

}  // namespace ascsim::sim
