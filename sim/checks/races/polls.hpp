// Tells the reads that poll from those that take whatever they find. A loop whose first read succeeds looks like a
// single read, so the kernel is rehearsed with other values in the word, to see whether any would make it wait.
#pragma once

#include <map>
#include <set>
#include <span>

#include "sim/operation.hpp"

namespace ascsim::sim {

class Polls {
 public:
  bool is_polling(models::PlaceId place) const {
    const auto found = lines_.find(place);
    return found != lines_.end() && found->second.kind == Kind::Polls;
  }

  // Both take a scalar read of global memory that is about to get its value. They return in each rehearsal as well.
  void examine_fresh_read(const Operation& read);
  // `overwritten` is what the word held before the write that the read races with.
  void examine_racing_read(const Operation& read, std::optional<uint64_t> overwritten);

  // In a rehearsal every call goes to follow() and is then dropped, so no other core gets a turn.
  bool is_rehearsing() const { return trial_.has_value(); }
  void follow(const Operation& call);
  [[noreturn]] void end_rehearsal() const;

 private:
  // A line that is not known to wait may be asked again. One whose loop ends by its own count is not.
  enum class Kind : uint8_t { Reads, Polls, Counts };

  // A loop with a limit on its tries gives up once it has read the refused value that often.
  struct Retry {
    int64_t address;
    uint64_t refused;
    std::optional<int64_t> most_tries;  // unknown while there are more than a short trial shows
    std::map<size_t, int64_t> tries;    // by core
  };

  struct Line {
    Kind kind = Kind::Reads;
    bool is_examined = false;
    int64_t racing_reads = 0;
    std::optional<Retry> retry;
  };

  // How often the word was read again.
  struct Laps {
    int64_t all = 0;
    int64_t idle = 0;  // before the first store or work for another pipe
    int64_t here = 0;  // the reads that the line under examination has made
    bool outlasts_trial = false;
  };
  using LapsByValue = std::map<uint64_t, Laps>;

  struct Trial {
    isa::Region word;
    models::PlaceId place;
    int64_t calls_left;
    int64_t most_laps;
    Laps laps;
    bool has_flushed = false;
    bool has_worked = false;
    std::set<std::pair<isa::Space, int64_t>> first_lap;  // the addresses that it used
  };

  void examine(Line& line, const Operation& read, std::optional<uint64_t> overwritten);
  bool would_wait(const Operation& read, std::span<const uint64_t> likely, LapsByValue& tried);
  bool counts_to_value(const Operation& read, LapsByValue& tried);
  bool gives_up(Retry& retry, const Operation& read);
  const Laps& try_briefly(const Operation& read, uint64_t value, LapsByValue& tried);
  Laps try_value(const Operation& read, uint64_t value, int64_t most_calls, int64_t most_laps, Laps if_too_slow);

  std::map<models::PlaceId, Line> lines_;
  std::optional<Trial> trial_;
};

}  // namespace ascsim::sim
