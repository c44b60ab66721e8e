// Orders the cube's and the vector core's use of global memory, in a kernel that does not divide its work between them.
#pragma once

#include <cstdint>
#include <vector>

#include "ascsim/vocabulary.hpp"

namespace ascsim::isa::text {

// Every core walks the whole text and sees every access, so all of them meet at the same ones.
class Turns {
 public:
  struct Touch {
    uintptr_t first = 0;
    uintptr_t end = 0;
    CoreKind core = CoreKind::Cube;
    bool writes = false;
  };

  void clear() { since_meeting_.clear(); }
  // Has the cores meet first, if the access conflicts with one of the other kind of core.
  void take(Touch touch, Architecture architecture, Site site);

 private:
  std::vector<Touch> since_meeting_;
};

}  // namespace ascsim::isa::text
