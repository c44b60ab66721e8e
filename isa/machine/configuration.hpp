// The values of a core's configuration registers.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "isa/machine/problem.hpp"

namespace ascsim::isa {

enum class Register : uint8_t;

class Configuration {
 public:
  // As a block finds it: a full mask, and all else zero.
  Configuration();
  static Configuration at_reset(Architecture architecture);

  uint64_t operator[](Register which) const { return words_[static_cast<size_t>(which)]; }
  uint64_t& operator[](Register which) { return words_[static_cast<size_t>(which)]; }
  bool operator==(const Configuration&) const = default;
  size_t hash() const;

  // Whether the modes that outlast a kernel on a board are the same.
  bool has_modes_of(const Configuration& other) const;
  // What the next kernel would suffer from, if this one ended now.
  std::vector<Problem> modes_left_set() const;

 private:
  std::array<uint64_t, 64> words_ = {};
};

}  // namespace ascsim::isa
