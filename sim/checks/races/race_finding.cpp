#include "sim/checks/races/race_finding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/checks/ascend_c_words.hpp"
#include "sim/checks/memory/byte_ranges.hpp"

namespace ascsim::sim {
namespace {

using Cause = Race::Cause;

std::string name_of(const Race::Side& side) {
  const std::string_view name = side.touch.name;
  return name == "load" || name == "store" ? fmt::format("a scalar {}", name) : std::string(name);
}

std::string note_on(const Race::Side& side, const DeviceMemory& memory) {
  constexpr std::array kVerbs = {"reads", "writes", "adds to", "writes back its cache line,"};
  return fmt::format("{} {} {}{} on {}", name_of(side), kVerbs[isa::index_of(side.use)],
                     side.region.role == isa::Role::HiddenScratch ? "its hidden scratch, " : "",
                     describe_bytes(side.region, memory), describe_pipe(side.touch.id, side.touch.block));
}

std::vector<FindingMark> marks_of(const Race& race) {
  return {{race.later.touch.id, race.later.touch.time}, {race.earlier.touch.id, race.earlier.touch.time}};
}

std::string headline_of(const Race& race) {
  const std::string earlier = name_of(race.earlier), later = name_of(race.later);
  const std::string_view space = describe_space(race.later.region.space);
  switch (race.cause) {
    case Cause::Unflushed:
      return fmt::format(
          "{} may come before a scalar store has left the data cache",
          race.later.touch.id.pipe == isa::Pipe::Scalar && race.earlier.touch.id.pipe != isa::Pipe::Scalar ? earlier
                                                                                                           : later);
    case Cause::SharedLine:
      return fmt::format("{} and {} write one 64-byte cache line, so one may undo the other", earlier, later);
    case Cause::Stale: return fmt::format("{} may use a cache line from before {} wrote it", later, earlier);
    case Cause::StalePoll:
      return fmt::format("a scalar load polls its cache, where it never sees what {} writes", earlier);
    case Cause::Unordered: break;
  }
  // Between cores, which side was meant to come first is not known.
  if (!is_on_one_core(race))
    return fmt::format("{} and {} use the same bytes of {}, and nothing orders them", earlier, later, space);
  if (race.later.use == Use::Read) return fmt::format("{} may read {} before {} has written it", later, space, earlier);
  if (race.earlier.use == Use::Read)
    return fmt::format("{} may overwrite {} before {} has read it", later, space, earlier);
  return fmt::format("{} may write {} before {} has finished writing it", later, space, earlier);
}

// Says where a flag would go, by the lines of the innermost function that holds both accesses.
std::string span_between(const FindingSite& earlier, const FindingSite& later) {
  const auto from_outside = [](const FindingSite& site) {
    std::vector<SourceLine> lines(site.callers.rbegin(), site.callers.rend());
    lines.push_back(site);
    return lines;
  };
  const std::vector<SourceLine> a = from_outside(earlier), b = from_outside(later);
  const auto [first, second] = std::ranges::mismatch(a, b);
  if (first == a.end() || second == b.end()) return fmt::format("before line {}", later.line);
  if (first->file != second->file) {
    return fmt::format("between {}:{} and {}:{}", first->file, first->line, second->file, second->line);
  }
  const std::string file = first->file == later.file ? "" : " of " + first->file;
  if (first->line < second->line) return fmt::format("between lines {} and {}{}", first->line, second->line, file);
  return fmt::format("after line {} and before line {}{} runs next", first->line, second->line, file);
}

// Empty unless one side uses a queue's tensor out of turn.
std::string fix_by_queue(const Race& race, const Finding& finding, const Findings& findings) {
  const bool blames_later = race.later.touch.slip != isa::QueueSlip::None;
  const Touch& touch = blames_later ? race.later.touch : race.earlier.touch;
  const FindingSite& site = finding.sites[blames_later ? 0 : 1];
  const std::string tensor = name_of_argument(findings.text_of(site), touch.name, touch.operand);
  switch (touch.slip) {
    case isa::QueueSlip::BeforeDeQue:
      return fmt::format(
          "{} is used before its `DeQue`: after filling it, pass it through its queue's EnQue and DeQue before line {}",
          tensor, site.line);
    case isa::QueueSlip::AfterEnQue:
      return fmt::format("{} is filled after its `EnQue`: move the EnQue below line {}", tensor, site.line);
    case isa::QueueSlip::AfterFreeTensor:
      return fmt::format("{} is used after its `FreeTensor`: move the FreeTensor below line {}", tensor, site.line);
    case isa::QueueSlip::None: break;
  }
  return {};
}

std::string fix_within_core(const Race& race, const Finding& finding, const FlagLedger& flags) {
  const isa::Pipe from = race.earlier.touch.id.pipe, to = race.later.touch.id.pipe;
  const bool is_ascend_c = finding.sites[0].is_ascend_c || finding.sites[1].is_ascend_c;
  const std::optional<int> id = from == to ? std::nullopt : flags.unused_id(race.later.touch.id.core, from, to);
  return fmt::format("add {} {}{}", spell_order(from, to, is_ascend_c),
                     span_between(finding.sites[1], finding.sites[0]),
                     id ? fmt::format("; EVENT_ID{} is free", *id) : "");
}

std::string fix_within_block(const Race& race, const Finding& finding, isa::Architecture architecture) {
  const bool later_writes = race.earlier.use == Use::Read;
  const Race::Side &writer = later_writes ? race.later : race.earlier,
                   &other = later_writes ? race.earlier : race.later;
  const int write_line = finding.sites[later_writes ? 0 : 1].line,
            other_line = finding.sites[later_writes ? 1 : 0].line;
  const bool is_pair = writer.touch.id.core.kind() == other.touch.id.core.kind();
  const auto signal = [&](const Race::Side& from, int after, int before) {
    const isa::Pipe pipe = from.touch.id.pipe == isa::Pipe::Scalar ? isa::Pipe::Mte3 : from.touch.id.pipe;
    if (architecture == isa::Architecture::A5 && !is_pair) {
      return fmt::format("set_intra_block({}) after line {} and wait_intra_block before line {}", cce_name_of(pipe),
                         after, before);
    }
    return fmt::format("ffts_cross_core_sync({}, mode {}) after line {} and wait_flag_dev before line {}",
                       cce_name_of(pipe), is_pair ? 1 : 2, after, before);
  };
  if (other.use != Use::Read) {
    return "give each core bytes of its own (see get_subblockid), or add " + signal(writer, write_line, other_line);
  }
  return fmt::format("to hand the data over, add {}; to free the bytes for the next write, add {}",
                     signal(writer, write_line, other_line), signal(other, other_line, write_line));
}

std::string fix_of(const Race& race, const Finding& finding, const FlagLedger& flags, isa::Architecture architecture) {
  const bool later_is_scalar = race.later.touch.name == "store" && race.earlier.touch.name != "store";
  switch (race.cause) {
    case Cause::Unflushed:
      return fmt::format("add dcci on the address after line {}, before any signal that announces it",
                         finding.sites[later_is_scalar ? 0 : 1].line);
    case Cause::SharedLine:
      return "give each writer whole lines of 64 bytes, or store the values with TSTORE or st_dev";
    case Cause::Stale:
      return fmt::format("add dcci on the address before line {}, after the wait", finding.sites[0].line);
    case Cause::StalePoll:
      return fmt::format("add dcci on the address before line {}, inside the loop", finding.sites[0].line);
    case Cause::Unordered: break;
  }
  if (is_on_one_core(race)) return fix_within_core(race, finding, flags);
  const auto reads_word = [](const Race::Side& side) {
    return side.use == Use::Read && side.touch.id.pipe == isa::Pipe::Scalar;
  };
  const std::string polling =
      reads_word(race.earlier) || reads_word(race.later)
          ? "; or poll the word, in a loop that reads it with ld_dev or after a dcci until it has the awaited value"
          : "";
  if (race.earlier.touch.block == race.later.touch.block)
    return fix_within_block(race, finding, architecture) + polling;
  return "give each block bytes of its own, add with an atomic store, or put a SYNCALL or a new launch between the "
         "two; a signal between them must wait for the first one's pipe" +
         polling;
}

}  // namespace

Finding explain_races(std::span<const Race* const> races, const DeviceMemory& memory, const FlagLedger& flags,
                      isa::Architecture architecture, const Findings& findings) {
  const Race& race = *races.front();
  Finding finding{
      .kind = FindingKind::Race, .headline = headline_of(race), .count = race.count, .timing = race.timing()};
  // The vendor's compiler can add that dcci by itself, though PTO's builds tell it not to.
  if (race.cause == Cause::StalePoll) finding.severity = Severity::Warning;
  for (const Race::Side* side : {&race.later, &race.earlier})
    finding.sites.push_back(findings.site_of(side->touch.place, note_on(*side, memory)));
  finding.marks = marks_of(race);
  if (is_on_one_core(race)) finding.fix = fix_by_queue(race, finding, findings);
  if (finding.fix.empty()) finding.fix = fix_of(race, finding, flags, architecture);

  for (const Race* other : races.subspan(1)) {
    // Two writes of one pipe always follow each other closely, and are only a consequence of the first race.
    const bool is_alike = other->earlier.touch.id.pipe != other->later.touch.id.pipe || !is_on_one_core(*other);
    if (const auto timing = other->timing();
        is_alike && timing && finding.timing && timing->is_worse_than(*finding.timing)) {
      finding.timing = timing;
      finding.marks = marks_of(*other);
    }
    for (const Race::Side* side : {&other->earlier, &other->later}) {
      FindingSite site = findings.site_of(side->touch.place, "likewise, " + note_on(*side, memory));
      if (std::ranges::none_of(finding.sites, [&](const FindingSite& known) { return known.is_at(site); })) {
        finding.sites.push_back(std::move(site));
      }
    }
  }
  return finding;
}

}  // namespace ascsim::sim
