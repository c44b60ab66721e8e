// Something that follows a launch's values instruction by instruction.
#pragma once

#include "sim/operation.hpp"

namespace ascsim::sim {

// It is called as a Monitor's on_effect() is, but only for work whose values are computed.
class ValueWatcher {
 public:
  virtual ~ValueWatcher() = default;

  virtual void on_launch_begin() {}
  // Says whether it wants to see memory around this operation. That costs time, as values otherwise lag behind.
  virtual bool looks_at(const Operation& operation) = 0;
  virtual void before(const Operation& /*operation*/) {}
  virtual void after(const Operation& /*operation*/) {}
};

}  // namespace ascsim::sim
