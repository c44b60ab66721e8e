// Which bytes of an instruction's result depend on given bytes of its sources.
//
// The instruction is run twice on made-up data, the second time with those bytes changed to NaNs. That needs no rule
// for each instruction and no real values, and it knows that a product's spare rows do not spoil the others.
#pragma once

#include "models/buffers/mapping.hpp"
#include "models/chips/chip_spec.hpp"
#include "sim/operation.hpp"

namespace ascsim::sim {

// Bytes within one of the plan's regions.
struct RegionPart {
  size_t region;
  isa::Region::Extent bytes;
};

class Dependence {
 public:
  explicit Dependence(const models::ChipSpec& chip) : chip_(chip) {}

  // Empty, too, where made-up data cannot tell, as with indices.
  std::vector<RegionPart> follow(const Operation& operation, const std::vector<RegionPart>& sources);

 private:
  bool prepare_memory(const Operation& operation);
  // The bytes of the written regions, one after the other.
  std::vector<std::byte> run(const Operation& operation, const std::vector<RegionPart>& changed);
  std::byte* at(const isa::Region& region, int64_t address) const {
    return issuer_->of(region.owner).at(region.space, address);
  }

  const models::ChipSpec& chip_;
  std::array<isa::CoreMemory, models::kCoresPerAiCore> cores_;
  const isa::CoreMemory* issuer_ = nullptr;
  std::vector<models::Mapping> buffers_;
  models::Mapping window_;  // stands for the part of global memory that the instruction reaches
  int64_t window_size_ = 0;
};

}  // namespace ascsim::sim
