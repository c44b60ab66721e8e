// The buffers of one operand in L1. Each holds a chunk, which is what one load brings: some base tiles side by side.
#pragma once

#include <array>

#include "isa/matmul/moves.hpp"

namespace ascsim::ascendc {

// Counts MTE1's reads of L1, so that a load waits for it only if no earlier flag has covered the buffer.
class L1Turns {
 public:
  int64_t next() { return ++count_; }
  void let_load_overwrite(const Issuer& issuer, int64_t last_read) {
    if (last_read <= covered_) return;
    issuer.hand_over(Pipe::Mte1, Pipe::Mte2);
    covered_ = count_;
  }

 private:
  int64_t count_ = 0;
  int64_t covered_ = 0;
};

struct StorePlan {
  static constexpr int64_t kMostBuffers = 64;

  int64_t side = 0, k = 0;  // of a chunk
  int64_t buffers = 0;      // 0 if there is no such operand, or the kernel keeps it in L1 by itself
  int64_t bytes = 0;        // of each
  int64_t first = 0, stride = 0;

  bool operator==(const StorePlan&) const = default;
};

class L1Store {
 public:
  void adopt(const StorePlan& plan, int64_t turn);
  const StorePlan& plan() const { return plan_; }

  // Starts to load the chunk that holds the window, unless L1 has it. `whole` is the core's part of the operand.
  void request(const Issuer& issuer, const Product& product, const Operand& operand, const Window& whole,
               const Window& window, L1Turns& turns);
  // Has MTE1 wait for a chunk that was requested.
  InL1 take(const Issuer& issuer, const Operand& operand, const Window& whole, const Window& window, L1Turns& turns);
  // Lets the next load start as soon as MTE1 has left the chunk before this one.
  void make_room(const Issuer& issuer, L1Turns& turns);

 private:
  struct Chunk {
    InL1 place;
    uint64_t source = 0, version = 0;
    int64_t last_read = 0, last_wanted = 0;
    int ready_flag = -1;
  };

  Window chunk_around(const Window& whole, const Window& window) const;
  Chunk* find(const Operand& operand, const Window& chunk);
  Chunk& least_wanted();

  StorePlan plan_;
  std::array<Chunk, StorePlan::kMostBuffers> chunks_;
};

}  // namespace ascsim::ascendc
