#include "sim/checks/sync/flag_ledger.hpp"

#include <fmt/format.h>

namespace ascsim::sim {
namespace {

using isa::SyncKind;
using models::Event;

constexpr size_t kFlags = models::kFlagsOfCore, kOtherIds = 32;
constexpr size_t kFirstMutex = kFlags + 2 * kOtherIds, kAccounts = kFirstMutex + kOtherIds;

size_t signal_index(bool is_intra_block, int id) {
  return kFlags + (is_intra_block ? kOtherIds : 0) + static_cast<size_t>(id);
}

bool is_wait(SyncKind kind) {
  return kind == SyncKind::WaitFlag || kind == SyncKind::WaitCores || kind == SyncKind::WaitIntraBlock ||
         kind == SyncKind::GetBuffer;
}

std::string matching_wait(const isa::Sync& set) {
  return isa::describe(
      {SyncKind::WaitFlag, set.peer, set.pipe, set.id, 0, set.site.by(std::min(set.site.via, isa::Via::AscendC))});
}

}  // namespace

FlagLedger::FlagLedger(int ai_cores, Findings* findings)
    : findings_(findings), cores_(static_cast<size_t>(ai_cores) * models::kCoresPerAiCore) {}

FlagLedger::Account* FlagLedger::account_of(const models::Instruction& sync, models::CoreId core) {
  const int id = sync.label->sync.id;
  size_t index = 0;
  switch (sync.label->sync.kind) {
    case SyncKind::SetFlag:
    case SyncKind::WaitFlag: index = sync.flag; break;
    case SyncKind::SetIntraBlock:
    case SyncKind::WaitIntraBlock: index = signal_index(true, id); break;
    case SyncKind::GetBuffer:
    case SyncKind::ReleaseBuffer: index = kFirstMutex + static_cast<size_t>(id); break;
    case SyncKind::Barrier: return nullptr;
    default: index = signal_index(false, id);
  }
  auto& [used, places] = cores_[core.index()];
  if (places.empty()) places.resize(kAccounts);
  if (places[index] == 0) {
    used.emplace_back();
    places[index] = static_cast<uint16_t>(used.size());
  }
  return &used[places[index] - 1U];
}

// A second set is judged by program order. That the first wait may merely lag behind is common, and works on boards.
void FlagLedger::on_issue(const Issue& issue) {
  Account* account = account_of(*issue.instruction, issue.id.core);
  if (account == nullptr) return;
  const Sent sent{issue.instruction->label, issue.id, issue.block, issue.time};
  const isa::Sync& sync = sent.label->sync;
  if (is_wait(sync.kind)) {
    ++account->waits_issued;
    if (account->untaken() < 0 && account->written_off > 0) --account->written_off;
    if (sync.kind == SyncKind::GetBuffer && findings_ != nullptr) last_gets_[{issue.id.core, sync.id}] = sent;
    return;
  }
  if (sync.kind == SyncKind::SetFlag && account->last_set && account->untaken() > 0 && findings_ != nullptr) {
    const bool is_inner = !sent.label->site.is_direct && sync.id == 0;
    findings_->add(
        {FindingKind::FlagMisuse,
         fmt::format("{} on {} (block {}) sets a flag that is still set{}", describe(sync), issue.id.core.name(),
                     issue.block, is_inner ? "; the call on this line uses that flag itself" : ""),
         fmt::format("a flag is one bit: put {} before this line, or give one of the two another id",
                     matching_wait(sync)),
         {findings_->site_of(sent.event()),
          findings_->site_of(account->last_set->event(), "it was set here, and not waited for since")}});
    ++account->written_off;
  }
  ++account->sets_issued;
  account->last_set = sent;
}

void FlagLedger::on_effect(const models::Instruction& sync, const models::EventId& id) {
  if (Account* account = account_of(sync, id.core))
    ++(is_wait(sync.label->sync.kind) ? account->waits_run : account->sets_run);
}

void FlagLedger::on_block_end(const Event& block) {
  auto& [used, places] = cores_[block.id.core.index()];
  if (findings_ == nullptr || std::ranges::all_of(used, [](const Account& any) { return any.untaken() == 0; })) return;
  const auto at_end = [&](const Sent& call) { return call.label->event(call.id, call.block, block.end); };
  for (const uint16_t place : std::span(places).first(kFlags)) {
    if (place == 0) continue;
    Account& flag = used[place - 1U];
    if (!flag.last_set || flag.untaken() <= 0) continue;
    const isa::Sync& set = flag.last_set->label->sync;
    findings_->add(FindingKind::FlagMisuse, at_end(*flag.last_set),
                   "is still set when the kernel ends, and would release a wait of the next kernel too early",
                   set.site.via == isa::Via::EnQue ? "take each tensor out of its queue with DeQue before the end"
                                                   : fmt::format("add {} before the end", matching_wait(set)));
    flag.written_off += flag.untaken();
  }
  for (int id = 0; id < models::kMutexIds; ++id) {
    if (mutex(block.id.core, id).untaken() >= 0) continue;
    findings_->add(FindingKind::FlagMisuse, at_end(last_gets_.at({block.id.core, id})),
                   "is still held when the kernel ends", "add the rls_buf of this pipe and id before the end");
  }
}

// That a counter outlives its kernel is not documented, so this is a warning.
void FlagLedger::on_launch_end(const std::vector<models::UntakenSignals>& untaken) const {
  if (findings_ == nullptr) return;
  for (const models::UntakenSignals& left : untaken) {
    const bool is_intra_block = left.wait.kind == SyncKind::WaitIntraBlock;
    constexpr int kIdsPerVectorCore = 16;
    const int id = left.wait.id % kIdsPerVectorCore + (is_intra_block && left.core.part == 2 ? kIdsPerVectorCore : 0);
    const Event sent = signal(left.sender.core, is_intra_block, id).last_set.value().event();
    if (is_intra_block && !sent.site.is_direct) continue;  // A5's TPipe ends with returns to spare
    findings_->add(FindingKind::FlagMisuse, sent,
                   fmt::format("leaves {} on {} when the kernel ends, which may release a wait of the next kernel",
                               plural(left.count, "untaken signal"), left.core.name()),
                   fmt::format("wait there for id {} as often as it is signalled", left.wait.id), Severity::Warning);
  }
}

const FlagLedger::Account& FlagLedger::account(models::CoreId core, size_t index) const {
  static const Account kUnused;
  const auto& [used, places] = cores_[core.index()];
  return places.empty() || places[index] == 0 ? kUnused : used[places[index] - 1U];
}

const FlagLedger::Account& FlagLedger::flag(models::CoreId core, isa::Pipe from, isa::Pipe to, int id) const {
  return account(core, models::flag_number(from, to, id));
}

const FlagLedger::Account& FlagLedger::signal(models::CoreId core, bool is_intra_block, int id) const {
  return account(core, signal_index(is_intra_block, id));
}

const FlagLedger::Account& FlagLedger::mutex(models::CoreId core, int id) const {
  return account(core, kFirstMutex + static_cast<size_t>(id));
}

std::optional<int> FlagLedger::unused_id(models::CoreId core, isa::Pipe from, isa::Pipe to) const {
  for (int id = 0; id < models::kFlagIds; ++id) {
    if (flag(core, from, to, id).sets_issued == 0) return id;
  }
  return std::nullopt;
}

}  // namespace ascsim::sim
