#include "isa/machine/configuration.hpp"

#include <xxhash.h>

#include "ascsim/machine/copy.hpp"
#include "ascsim/machine/cube_loads.hpp"

namespace ascsim::isa {

Configuration::Configuration() {
  static_assert(static_cast<size_t>(Register::LastVectorAddresses) < std::tuple_size_v<decltype(words_)>);
  (*this)[Register::MaskLow] = (*this)[Register::MaskHigh] = ~uint64_t{0};
  (*this)[Register::Control] = control::kKeepsInfinities.mask();
  for (const Register loops : {Register::LoopsToUb, Register::LoopsToL1, Register::LoopsFromUb})
    (*this)[loops] = copy_loops::kOnce;
  (*this)[Register::ImageRepeat] = (*this)[Register::ImageRepeatB] = image_repeat::kCount.holding(1);
}

size_t Configuration::hash() const { return XXH3_64bits(words_.data(), sizeof words_); }

Configuration Configuration::at_reset(Architecture architecture) {
  Configuration configuration;
  if (architecture == Architecture::A5) configuration[Register::Control] |= control::kOverridesSaturation.mask();
  return configuration;
}

bool Configuration::has_modes_of(const Configuration& other) const {
  const uint64_t changed = (*this)[Register::Control] ^ other[Register::Control];
  return (changed & (control::kAtomicType.mask() | control::kMaskCounts.mask())) == 0;
}

std::vector<Problem> Configuration::modes_left_set() const {
  std::vector<Problem> problems;
  if (control::kAtomicType.of((*this)[Register::Control]) != 0) {
    problems.push_back({Problem::Kind::Risky,
                        "leaves the atomic mode set when the block ends; on a board the stores of the core's next "
                        "block or kernel then add to memory too",
                        "call set_atomic_none() after the last atomic store"});
  }
  if (control::kMaskCounts.of((*this)[Register::Control]) != 0) {
    problems.push_back({Problem::Kind::Risky,
                        "leaves the vector mask in count mode when the block ends; on a board the core's next block "
                        "or kernel starts with it",
                        "call set_mask_norm() and set_vector_mask(-1, -1) before the kernel ends"});
  }
  return problems;
}

}  // namespace ascsim::isa
