// Indices that lie in the data, and so can be checked only when an instruction computes its values.
#pragma once

#include <optional>

#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {

// The hardware takes every index as unsigned.
int64_t read_index(DType type, const std::byte* from);

// All the bytes of a tile, which is what its indices may reach.
Region whole_tile(const TileOperand& tile, Access access);

class IndexCheck {
 public:
  // Indices below `limit` are good. `things` names what they count, such as "rows of the table".
  IndexCheck(int64_t limit, std::string_view things) : limit_(limit), things_(things) {}

  bool admits(int64_t index) {
    if (index >= limit_ && !first_stray_) first_stray_ = index;
    return index < limit_;
  }

  // Throws OperandError if an index was turned away. Call it last, so that the good ones have taken effect.
  void report() const;

 private:
  int64_t limit_;
  std::string_view things_;
  std::optional<int64_t> first_stray_;
};

}  // namespace ascsim::isa
