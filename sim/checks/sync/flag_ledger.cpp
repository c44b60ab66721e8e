#include "sim/checks/sync/flag_ledger.hpp"

#include <fmt/format.h>

namespace ascsim::sim {
namespace {

using isa::SyncKind;
using models::Event;

constexpr size_t kFlagIds = models::FlagBank::kIdsWithInserted, kOtherIds = 32;
constexpr size_t kFlags = size_t{isa::kPipeCount} * isa::kPipeCount * kFlagIds;
constexpr size_t kFirstMutex = kFlags + 2 * kOtherIds, kAccounts = kFirstMutex + kOtherIds;

size_t flag_index(isa::Pipe from, isa::Pipe to, int id) {
  return (isa::index_of(from) * isa::kPipeCount + isa::index_of(to)) * kFlagIds + static_cast<size_t>(id);
}

size_t signal_index(bool is_intra_block, int id) {
  return kFlags + (is_intra_block ? kOtherIds : 0) + static_cast<size_t>(id);
}

bool is_wait(SyncKind kind) {
  return kind == SyncKind::WaitFlag || kind == SyncKind::WaitCores || kind == SyncKind::WaitIntraBlock ||
         kind == SyncKind::GetBuffer;
}

std::string matching_wait(const isa::Sync& set) {
  return isa::describe({SyncKind::WaitFlag, set.peer, set.pipe, set.id});
}

}  // namespace

FlagLedger::FlagLedger(int ai_cores, Findings* findings)
    : findings_(findings), cores_(static_cast<size_t>(ai_cores) * models::kCoresPerAiCore) {}

FlagLedger::Account* FlagLedger::account_of(const Event& event) {
  Accounts& accounts = cores_[event.id.core.index()];
  if (accounts.empty()) accounts.resize(kAccounts);
  const isa::Sync& sync = event.sync;
  const auto peer = [&] { return isa::pipe_from_cce(sync.peer).value_or(isa::Pipe::Scalar); };
  switch (sync.kind) {
    case SyncKind::SetFlag: return &accounts[flag_index(event.id.pipe, peer(), sync.id)];
    case SyncKind::WaitFlag: return &accounts[flag_index(peer(), event.id.pipe, sync.id)];
    case SyncKind::SetIntraBlock:
    case SyncKind::WaitIntraBlock: return &accounts[signal_index(true, sync.id)];
    case SyncKind::GetBuffer:
    case SyncKind::ReleaseBuffer: return &accounts[kFirstMutex + static_cast<size_t>(sync.id)];
    case SyncKind::Barrier: return nullptr;
    default: return &accounts[signal_index(false, sync.id)];
  }
}

// A second set is judged by program order. That the first wait may merely lag behind is common, and works on boards.
void FlagLedger::on_issue(const Event& sync) {
  Account* account = account_of(sync);
  if (account == nullptr) return;
  if (is_wait(sync.sync.kind)) {
    ++account->waits_issued;
    if (account->untaken() < 0 && account->written_off > 0) --account->written_off;
    if (sync.sync.kind == SyncKind::GetBuffer && findings_ != nullptr) last_gets_[{sync.id.core, sync.sync.id}] = sync;
    return;
  }
  if (sync.sync.kind == SyncKind::SetFlag && account->untaken() > 0 && findings_ != nullptr) {
    const bool is_inner = !sync.site.is_direct && sync.sync.id == 0;
    findings_->add(
        {FindingKind::FlagMisuse,
         fmt::format("{} on {} (block {}) sets a flag that is still set{}", describe(sync.sync), sync.id.core.name(),
                     sync.block, is_inner ? "; the call on this line uses that flag itself" : ""),
         fmt::format("a flag is one bit: put {} before this line, or give one of the two another id",
                     matching_wait(sync.sync)),
         {findings_->site_of(sync),
          findings_->site_of(*account->last_set, "it was set here, and not waited for since")}});
    ++account->written_off;
  }
  ++account->sets_issued;
  if (!account->last_set) account->last_set = std::make_unique<Event>();
  *account->last_set = sync;
}

void FlagLedger::on_effect(const Event& sync) {
  if (Account* account = account_of(sync)) ++(is_wait(sync.sync.kind) ? account->waits_run : account->sets_run);
}

void FlagLedger::on_block_end(const Event& block) {
  Accounts& accounts = cores_[block.id.core.index()];
  if (findings_ == nullptr || accounts.empty()) return;
  const auto at_end = [&](Event call) {
    call.begin = block.end;
    return call;
  };
  for (Account& flag : std::span(accounts).first(kFlags)) {
    if (flag.untaken() <= 0) continue;
    findings_->add(FindingKind::FlagMisuse, at_end(*flag.last_set),
                   "is still set when the kernel ends, and would release a wait of the next kernel too early",
                   fmt::format("add {} before the end", matching_wait(flag.last_set->sync)));
    flag.written_off += flag.untaken();
  }
  for (size_t id = 0; id < kOtherIds; ++id) {
    if (accounts[kFirstMutex + id].untaken() >= 0) continue;
    findings_->add(FindingKind::FlagMisuse, at_end(last_gets_[{block.id.core, static_cast<int>(id)}]),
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
    const Event& sent = *signal(left.sender.core, is_intra_block, id).last_set;
    if (is_intra_block && !sent.site.is_direct) continue;  // A5's TPipe ends with returns to spare
    findings_->add(FindingKind::FlagMisuse, sent,
                   fmt::format("leaves {} on {} when the kernel ends, which may release a wait of the next kernel",
                               plural(left.count, "untaken signal"), left.core.name()),
                   fmt::format("wait there for id {} as often as it is signalled", left.wait.id), Severity::Warning);
  }
}

const FlagLedger::Account& FlagLedger::account(models::CoreId core, size_t index) const {
  static const Account kUnused;
  const Accounts& accounts = cores_[core.index()];
  return accounts.empty() ? kUnused : accounts[index];
}

const FlagLedger::Account& FlagLedger::flag(models::CoreId core, isa::Pipe from, isa::Pipe to, int id) const {
  return account(core, flag_index(from, to, id));
}

const FlagLedger::Account& FlagLedger::signal(models::CoreId core, bool is_intra_block, int id) const {
  return account(core, signal_index(is_intra_block, id));
}

const FlagLedger::Account& FlagLedger::mutex(models::CoreId core, int id) const {
  return account(core, kFirstMutex + static_cast<size_t>(id));
}

std::optional<int> FlagLedger::unused_id(models::CoreId core, isa::Pipe from, isa::Pipe to) const {
  for (int id = 0; id < models::FlagBank::kIds; ++id) {
    if (flag(core, from, to, id).sets_issued == 0) return id;
  }
  return std::nullopt;
}

}  // namespace ascsim::sim
