// L1's two banks, its lower and its upper half. A read and a write get in each other's way only within one.
#pragma once

#include <array>
#include <optional>

#include "models/cycles.hpp"

namespace ascsim::models {

class L1Banks {
 public:
  enum class Side : uint8_t { Reader, Writer };

  // For how long a side has used a bank so far. It rises with time and never jumps, so no order of units matters.
  class Use {
   public:
    Cycles until(Cycles now) const { return past_ + (since_ ? now - *since_ : Cycles(0)); }
    void begin(Cycles now) { since_ = now; }
    void end(Cycles now) {
      past_ = until(now);
      since_.reset();
    }

   private:
    Cycles past_;
    std::optional<Cycles> since_;
  };

  Use& use(Side side, bool is_upper) { return uses_[static_cast<size_t>(side)][is_upper ? 1 : 0]; }

 private:
  std::array<std::array<Use, 2>, 2> uses_ = {};
};

}  // namespace ascsim::models
