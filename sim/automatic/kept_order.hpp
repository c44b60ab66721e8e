// The order that a kernel's own flags give, between its accesses and its waits for other cores. Data says nothing of
// why a core signals another, so this is kept where those flags are dropped.
#pragma once

#include <array>
#include <map>

#include "isa/machine/names.hpp"

namespace ascsim::sim {

// For each pipe, all its calls up to a position in the program. Positions count from 1.
struct Positions {
  std::array<int64_t, isa::kPipeCount> of = {};

  int64_t& operator[](isa::Pipe pipe) { return of[isa::index_of(pipe)]; }
  void join(const Positions& other) {
    for (size_t pipe = 0; pipe < of.size(); ++pipe) of[pipe] = std::max(of[pipe], other.of[pipe]);
  }
};

class KeptOrder {
 public:
  struct Earlier {
    Positions accesses;
    Positions waits;  // for other cores

    void join(const Earlier& other) {
      accesses.join(other.accesses);
      waits.join(other.waits);
    }
  };

  void note_access(isa::Pipe pipe, int64_t position) { all_.accesses[pipe] = position; }
  void note_wait(isa::Pipe pipe, int64_t position) { all_.waits[pipe] = position; }
  // A flag, a barrier or a mutex of the kernel's own.
  void note_sync(const isa::Sync& sync);

  const Earlier& all() const { return all_; }
  const Earlier& ordered_before(isa::Pipe pipe) const { return before_[isa::index_of(pipe)]; }

 private:
  Earlier through(isa::Pipe pipe);
  void learn(isa::Pipe pipe, const Earlier& earlier);

  Earlier all_;
  std::array<Earlier, isa::kPipeCount> before_;
  std::map<std::array<int, 3>, Earlier> flags_;
  std::map<int, Earlier> mutexes_;
};

}  // namespace ascsim::sim
