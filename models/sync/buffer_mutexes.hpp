// The buffer mutexes of an A5 core. They grant in program order, and not in the order in which pipes ask.
#pragma once

#include "models/operation.hpp"
#include "models/sync/flag_bank.hpp"
#include "models/sync/sync_rules.hpp"

namespace ascsim::models {

class BufferMutexes {
 public:
  static constexpr int kIds = 32;

  // Every release follows the one before it, so a count and the last of them say all.
  struct Mutex {
    int64_t releases_run = 0;
    std::optional<Signal> last_release;
  };

  Mutex& mutex(int id) { return mutexes_[static_cast<size_t>(id)]; }

  // Called in program order. Gives a get_buf or rls_buf its turn, unless it breaks the pairing of the two.
  std::optional<SyncProblem> take_turn(Operation& operation);

 private:
  struct Order {
    int64_t releases_issued = 0;
    std::optional<isa::Sync> open_get;
  };

  std::array<Mutex, kIds> mutexes_ = {};
  std::array<Order, kIds> orders_ = {};
};

}  // namespace ascsim::models
