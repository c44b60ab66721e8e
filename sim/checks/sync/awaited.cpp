#include "sim/checks/sync/awaited.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace ascsim::sim {
namespace {

using isa::Pipe;
using isa::SyncKind;
using models::CoreId;
using models::Stall;

class Explanation {
 public:
  Explanation(const models::Blocked& waiter, const Standstill& standstill)
      : waiter_(waiter), event_(waiter.event), core_(event_.id.core), chip_(standstill) {}

  Awaited make() && {
    const Pipe peer = isa::pipe_from_cce(event_.sync.peer).value_or(Pipe::Scalar);
    if (waiter_.full_queue) {
      awaited_.text = fmt::format("room in the queue of {}", cce_name_of(*waiter_.full_queue));
      is_held(core_, *waiter_.full_queue);
    } else if (event_.stall == Stall::Barrier) {
      awaited_.text = "the core's pipes to drain";
      for (const Pipe pipe : isa::kPipes) {
        if (pipe != Pipe::Scalar) is_held(core_, pipe);
      }
    } else if (event_.stall == Stall::Flag) {
      explain_flag(peer);
    } else if (event_.stall == Stall::FlagStillSet) {
      explain_set_flag(peer);
    } else if (event_.stall == Stall::Mutex) {
      explain_mutex();
    } else if (event_.stall == Stall::UnitFlag) {
      explain_unit_flag();
    } else {
      explain_signal();
    }
    return std::move(awaited_);
  }

 private:
  // If the pipe is blocked, it is noted as a holder.
  bool is_held(CoreId core, Pipe pipe) {
    const auto found = std::ranges::find_if(chip_.blocked, [&](const models::Blocked& other) {
      return other.event.id.core == core && other.event.id.pipe == pipe;
    });
    if (found != chip_.blocked.end()) awaited_.holders.push_back(static_cast<size_t>(found - chip_.blocked.begin()));
    return found != chip_.blocked.end();
  }

  void add_line(const models::Event& event, std::string note) {
    awaited_.others.push_back(chip_.findings.site_of(event, std::move(note)));
  }

  // A scalar unit that waits for its pipes to drain would go on only after this very wait.
  void explain_flag(Pipe source) {
    const FlagLedger::Account& flag = chip_.flags.flag(core_, source, event_.id.pipe, event_.sync.id);
    const std::string set = isa::describe({SyncKind::SetFlag, event_.sync.peer, event_.sync.pipe, event_.sync.id, 0,
                                           event_.site.by(std::min(event_.site.via, isa::Via::AscendC))});
    awaited_.text = fmt::format("{} to set that flag", cce_name_of(source));
    if (flag.sets_issued > flag.sets_run && is_held(core_, source)) {
      awaited_.text += ", but the set is queued behind that pipe's own wait";
      return add_line(flag.last_set->event(), set + " is queued, and cannot run");
    }
    awaited_.text += fmt::format(": this is wait {}, and the kernel has issued {}", flag.waits_run + 1,
                                 plural(flag.sets_issued, "set"));
    if (flag.last_set) add_line(flag.last_set->event(), "the flag was last set here");
    const bool is_still_issuing = event_.id.pipe == Pipe::Scalar || is_held(core_, Pipe::Scalar);
    awaited_.fix =
        fmt::format("add {} before line {}, on every path and for every pass of a loop", set, event_.site.line);
    if (is_still_issuing) awaited_.fix += ", or move a later one up";
    for (int id = 0; id < models::kFlagIds; ++id) {
      const FlagLedger::Account& other = chip_.flags.flag(core_, source, event_.id.pipe, id);
      if (!flag.last_set && other.waits_issued == 0 && other.last_set) {
        add_line(other.last_set->event(),
                 fmt::format("nothing waits for this set, which has id {}; was it meant?", id));
      }
    }
  }

  void explain_set_flag(Pipe destination) {
    const FlagLedger::Account& flag = chip_.flags.flag(core_, event_.id.pipe, destination, event_.sync.id);
    awaited_.text = fmt::format("{} to take the flag, which is still set", cce_name_of(destination));
    if (flag.waits_issued > flag.waits_run && is_held(core_, destination)) return;
    awaited_.fix = fmt::format("wait for the flag before line {} sets it again", event_.site.line);
  }

  void explain_mutex() {
    awaited_.text = fmt::format("the last rls_buf of id {} before it in the program to run", event_.sync.id);
    for (const Pipe pipe : isa::kPipes) {
      const auto& release = chip_.flags.mutex(core_, event_.sync.id).last_set;
      if (pipe != event_.id.pipe && (pipe != Pipe::Scalar || (release && release->id.pipe == pipe)))
        is_held(core_, pipe);
    }
  }

  void explain_unit_flag() {
    const bool is_product = event_.id.pipe == Pipe::Cube;
    const Pipe other = is_product ? Pipe::Fix : Pipe::Cube;
    awaited_.text =
        fmt::format("the unit flag at L0C byte {} to be {}", waiter_.l0c_address,
                    is_product ? "cleared by a store with STPhase::Final" : "set by a product with AccPhase::Final");
    const UnitFlagLedger::Step* step = chip_.unit_flags.last_at(core_, other, waiter_.l0c_address);
    const UnitFlagLedger::Step* own = chip_.unit_flags.last_at(core_, event_.id.pipe, waiter_.l0c_address);
    const std::string_view noun = is_product ? "store" : "product";
    if (step != nullptr) add_line(step->event, fmt::format("the last {} there was {}", noun, step->describe()));
    if (step == nullptr) awaited_.text += fmt::format(", but no {} has covered that byte", noun);
    if (own != nullptr && own->flag == isa::UnitFlag::Flip) {
      add_line(own->event, fmt::format("{} {} that flag", own->describe(), is_product ? "set" : "cleared"));
    }
    if (is_held(core_, other) && (step == nullptr || step->flag == isa::UnitFlag::Flip)) return;
    awaited_.fix =
        is_product ? "store all of each result with STPhase::Final before L0C is reused, and mark only the last step "
                     "of K Final"
                   : "give the last step of K AccPhase::Final, store no more than it writes, and store each part with "
                     "STPhase::Final only once";
  }

  // The cores whose signals end the wait, each with the id that it sends.
  std::vector<std::pair<CoreId, int>> senders() const {
    constexpr int kIds = 16;
    const int id = event_.sync.id, ai_core = core_.ai_core;
    if (event_.sync.kind == SyncKind::WaitIntraBlock) {
      if (core_.part == 0) return {{{ai_core, 1 + id / kIds}, id % kIds}};
      return {{{ai_core, 0}, id + (core_.part - 1) * kIds}};
    }
    const auto& own = chip_.flags.signal(core_, false, id).last_set;
    std::vector<std::pair<CoreId, int>> all;
    if (own && own->label->sync.mode == 0) {
      for (const CoreId core : chip_.cores) {
        if (core.kind() == core_.kind()) all.emplace_back(core, id);
      }
      return all;
    }
    if (core_.part == 0 || (own && own->label->sync.mode == 1)) return {{{ai_core, 1}, id}, {{ai_core, 2}, id}};
    return {{{ai_core, 0}, id}};
  }

  // The cube reaches its second vector core by ids 16 higher.
  void suggest_twin(CoreId cube, int id) {
    if (const auto& twin = chip_.flags.signal(cube, true, id ^ 16).last_set) {
      add_line(twin->event(), fmt::format("this signal goes to the other vector core; this one needs id {}", id));
    }
  }

  void explain_signal() {
    constexpr size_t kMostNamed = 3;
    const bool is_intra_block = event_.sync.kind == SyncKind::WaitIntraBlock;
    const int64_t number = chip_.flags.signal(core_, is_intra_block, event_.sync.id).waits_run + 1;
    const std::vector<std::pair<CoreId, int>> all = senders();
    std::vector<std::string> counts;
    std::optional<CoreId> missing;
    for (const auto& [core, id] : all) {
      const FlagLedger::Account& sent = chip_.flags.signal(core, is_intra_block, id);
      const bool is_short = sent.sets_run < number;
      if (is_short || all.size() <= kMostNamed)
        counts.push_back(fmt::format("{} has sent {}", core.name(), sent.sets_run));
      if (sent.last_set && awaited_.others.empty()) add_line(sent.last_set->event(), "the signal is sent here");
      if (!is_short) continue;
      if (!sent.last_set && is_intra_block && core.part == 0) suggest_twin(core, id);
      const bool is_queued = sent.sets_issued > sent.sets_run && is_held(core, sent.last_set->id.pipe);
      if (!is_queued && !is_held(core, Pipe::Scalar) && !missing) missing = core;
    }
    if (counts.size() > kMostNamed) {
      counts[kMostNamed - 1] = fmt::format("{} more are short", counts.size() - kMostNamed + 1);
      counts.resize(kMostNamed);
    }
    if (counts.empty()) counts.emplace_back("every core that runs has sent it");
    awaited_.text = fmt::format("signal {} with id {} from {}: {}", number, event_.sync.id,
                                all.size() == 1 ? all[0].first.name() : fmt::format("each of {} cores", all.size()),
                                fmt::join(counts, ", "));
    if (missing && std::ranges::count(chip_.cores, *missing) == 0) {
      awaited_.fix =
          fmt::format("the launch does not use {}; build the kernel for both kinds of core", missing->name());
    } else if (missing) {
      awaited_.fix =
          fmt::format("{} has no more signals to send: make it signal id {} as often as line {} waits, on every path",
                      missing->name(), event_.sync.id, event_.site.line);
    } else if (awaited_.holders.empty() && chip_.unstarted_blocks > 0) {
      awaited_.fix = "a mode 0 signal needs all blocks at once, so launch no more blocks than there are cores";
    }
  }

  const models::Blocked& waiter_;
  const models::Event& event_;
  CoreId core_;
  const Standstill& chip_;
  Awaited awaited_;
};

}  // namespace

Awaited explain_wait(const models::Blocked& waiter, const Standstill& standstill) {
  return Explanation(waiter, standstill).make();
}

}  // namespace ascsim::sim
