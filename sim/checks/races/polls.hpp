// Tells the reads that poll from those that take whatever they find. A loop whose first read succeeds looks like a
// single read, so the kernel is rehearsed with other values in the word, to see whether any would make it wait.
#pragma once

#include <map>
#include <set>

#include "models/operation.hpp"

namespace ascsim::sim {

class Polls {
 public:
  bool is_polling(models::PlaceId place) const {
    const auto found = lines_.find(place);
    return found != lines_.end() && found->second.polls;
  }

  // Both take a scalar read of global memory that is about to get its value. They return in each rehearsal as well.
  void examine_fresh_read(const models::Operation& read);
  // `overwritten` is what the word held before the write that the read races with.
  void examine_racing_read(const models::Operation& read, std::optional<uint64_t> overwritten);

  // In a rehearsal every call goes to follow() and is then dropped, so no other core gets a turn.
  bool is_rehearsing() const { return trial_.has_value(); }
  void follow(const models::Operation& call);
  [[noreturn]] void end_rehearsal() const;

 private:
  struct Line {
    bool polls = false;
    bool is_examined = false;
    int64_t racing_reads = 0;
  };

  // How often the word was read again.
  struct Laps {
    int64_t all = 0;
    int64_t idle = 0;  // before the first store or work for another pipe
    bool outlasts_trial = false;
  };

  struct Trial {
    isa::Region word;
    int64_t calls_left;
    int64_t most_laps;
    Laps laps;
    bool has_flushed = false;
    bool has_worked = false;
    std::set<std::pair<isa::Space, int64_t>> first_lap;  // the addresses that it used
  };

  bool would_wait(const models::Operation& read, std::optional<uint64_t> overwritten);
  Laps try_value(const isa::Region& word, uint64_t value, int64_t most_calls, int64_t most_laps, Laps if_too_slow);

  std::map<models::PlaceId, Line> lines_;
  std::optional<Trial> trial_;
};

}  // namespace ascsim::sim
