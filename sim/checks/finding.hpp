// A fault in a kernel or its host program, with where it is and how to mend it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/event.hpp"

namespace ascsim::sim {

enum class FindingKind : uint8_t {
  Deadlock,
  OutOfBounds,
  Misaligned,
  FlagMisuse,
  Race,
  Uninitialized,
  UnitFlag,
  RedundantSync,
  Runaway,
  Host,
  Operand,
  Precision,
  Nan
};
inline constexpr std::array<std::string_view, 13> kFindingKindNames = {
    "deadlock", "out-of-bounds", "misaligned", "flag-misuse", "race", "uninitialized", "unit-flag", "redundant-sync",
    "runaway",  "host",          "operand",    "precision",   "nan"};

enum class Severity : uint8_t { Error, Warning, Advice };

struct SourceLine {
  std::string file;
  int line = 0;

  auto operator<=>(const SourceLine&) const = default;

  // Users name a file by any end of its path, or by a longer path than the compiler was given. No file means any.
  bool is_named_by(const SourceLine& written) const;
};

struct FindingSite : SourceLine {
  std::vector<SourceLine> callers;  // innermost first
  std::string note;                 // what happens on the line, if the message does not say
  std::string text;                 // the line itself, if the file can be read
  bool is_ascend_c = false;

  bool is_at(const FindingSite& other) const { return SourceLine::operator==(other) && callers == other.callers; }
};

// A moment of one pipe, at which the trace shows the finding.
struct FindingMark {
  models::EventId id;
  models::Cycles time;
};

// How the two accesses of a race fell in this run.
struct RaceTiming {
  // ReadFirst is between cores, where only the kernel's author knows which order is right.
  enum class Kind : uint8_t { Missed, ReadFirst, Overlapped, Reversed };

  Kind kind = Kind::Missed;
  models::Cycles cycles;  // between the two, or that they shared

  // If both did harm, neither is worse, so that the first stays.
  bool is_worse_than(const RaceTiming& other) const {
    if (other.kind >= Kind::Overlapped) return false;
    return kind == other.kind ? cycles < other.cycles : kind > other.kind;
  }
  std::string sentence() const;
};

struct Finding {
  FindingKind kind;
  std::string headline;
  std::string fix;
  std::vector<FindingSite> sites;
  std::vector<FindingMark> marks;
  Severity severity = Severity::Error;
  int64_t count = 1;
  std::optional<RaceTiming> timing = {};  // the worst of its times

  // The headline, a line for each note, and one for the timing.
  std::string message() const;
};

std::string_view name_of(FindingKind kind);
std::string_view name_of(Severity severity);

// "PIPE_V of core0.veccore0 (block 3)"
std::string describe_pipe(const models::EventId& id, int64_t block);

// The instruction's name, or the sync as the kernel wrote it.
std::string describe_call(const models::Event& event);

// "1 signal", "2 signals"
std::string plural(int64_t count, std::string_view noun);

}  // namespace ascsim::sim
