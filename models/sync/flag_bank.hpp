// The flags between the pipes of one core: a bit for each source, destination and id.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "models/cause.hpp"

namespace ascsim::models {

// A signal is recorded when it is sent, with the time at which it arrives.
struct Signal {
  EventId sender;
  Cause arrives;
};

class FlagBank {
 public:
  static constexpr int kIds = 8;
  // Inserted flags have as many ids again, after those, so that they never meet the kernel's own.
  static constexpr int kIdsWithInserted = 2 * kIds;

  struct Flag {
    std::optional<Signal> raised;
    std::optional<EventId> last_taker;
    Cause taken;
  };

  Flag& flag(isa::Pipe source, isa::Pipe destination, int id) {
    std::unique_ptr<Flag>& flag = flags_[isa::index_of(source)][isa::index_of(destination)][static_cast<size_t>(id)];
    if (!flag) flag = std::make_unique<Flag>();
    return *flag;
  }

  static constexpr bool pair_exists(isa::CoreKind core, isa::Pipe a, isa::Pipe b) {
    const auto joins = [&](isa::Pipe x, isa::Pipe y) { return (a == x && b == y) || (a == y && b == x); };
    return a != b && has_pipe(core, a) && has_pipe(core, b) && !joins(isa::Pipe::Cube, isa::Pipe::Mte3);
  }

 private:
  template <typename T>
  using PerPipe = std::array<T, isa::kPipeCount>;

  PerPipe<PerPipe<std::array<std::unique_ptr<Flag>, kIdsWithInserted>>> flags_ = {};  // a kernel uses few
};

}  // namespace ascsim::models
