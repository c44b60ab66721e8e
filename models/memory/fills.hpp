// The lines that are on their way from HBM. L2 lists them from the moment they are asked for, but whoever finds one
// there must still wait for it.
#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>
#include <vector>

#include "models/cycles.hpp"

namespace ascsim::models {

class Fills {
 public:
  // The lines that one transfer missed, by their numbers of arrival.
  struct Fill {
    uint64_t first;
    uint64_t last;
    std::optional<Cycles> complete = {};                       // known once the transfer has made its last request
    boost::container::small_vector<size_t, 8> followers = {};  // the ports that wait to learn that
  };

  void clear() { fills_.clear(); }
  // They come in the order of their numbers.
  void add(Fill fill, Cycles now);
  // Null if the line came long ago, or not from HBM.
  Fill* bringing(uint64_t arrival);

 private:
  std::vector<Fill> fills_;
  size_t crowd_ = 0;  // the size at which the complete ones are next dropped
};

}  // namespace ascsim::models
