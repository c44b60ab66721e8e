#include "isa/machine/function/accesses.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/function/pieces.hpp"
#include "isa/machine/function/program.hpp"

namespace ascsim::isa {
namespace {

using Kind = RegisterInstruction::Kind;

Site site_of(const RegisterInstruction& instruction) { return {instruction.file, static_cast<int>(instruction.line)}; }

// The masks have a bit for each of a block's 32 bytes.
struct BlockHistory {
  uint32_t inputs = 0, outputs = 0;  // for the footprint
  uint32_t loaded = 0, stored = 0;   // by the latest load, and by the stores that no later load is ordered behind
  uint32_t overwritable = 0;         // by the stores that no later store is ordered behind
  ValueId load = 0, store = 0;
};

// Loads, stores and shuffles know only the sizes of lanes, so this looks back to where the value was computed.
std::optional<DType> type_of_value(const Analysis& analysis, ValueId value) {
  constexpr int kMostSteps = 16;
  for (int step = 0; step < kMostSteps && value != 0; ++step) {
    const RegisterInstruction& maker = analysis.maker_of(value);
    if (reaches_memory(maker)) break;
    if (is_real(maker.type) || maker.kind == Kind::Convert || maker.kind == Kind::Lanes) return maker.type;
    value = maker.a;
  }
  return std::nullopt;
}

// Joins like regions that lie evenly apart into one, with that as its repetition at `level`.
Footprint folded(const Footprint& regions, size_t level) {
  Footprint joined;
  for (const Region& next : regions) {
    if (!joined.empty()) {
      Region& last = joined.back();
      Repetition& so_far = last.repetitions[level];
      const int64_t stride = so_far.count == 1 ? next.base - last.base : so_far.stride;
      if (last.burst == next.burst && last.type == next.type &&
          (level == 0 || last.repetitions[0] == next.repetitions[0]) &&
          next.base == last.base + so_far.count * stride) {
        so_far = {so_far.count + 1, stride};
        continue;
      }
    }
    joined.push_back(next);
  }
  return joined;
}

class Follower {
 public:
  Follower(Lowering& out, const Analysis& analysis)
      : out_(out), analysis_(analysis), blocks_(kUbBytesOnA5 / kBlockBytes), taken_as_(analysis.last() + 1) {}

  Footprint follow() {
    for (ValueId value = 1; value <= analysis_.last(); ++value) {
      const RegisterInstruction& instruction = analysis_.maker_of(value);
      if (reaches_memory(instruction) && analysis_.facts[value].is_used) take(value, instruction);
      note_types_of_sources(instruction);
    }
    for (const auto& [holder, store] : unflushed_) report_unflushed(analysis_.maker_of(store));

    Footprint footprint = regions_of(&BlockHistory::outputs, Access::Write);
    std::ranges::copy(regions_of(&BlockHistory::inputs, Access::Read), std::back_inserter(footprint));
    if (count_access_) footprint.push_back(run_at(results::kKeptCount, *count_access_, sizeof(uint64_t)));
    if (steered_) footprint.push_back(*steered_);
    return footprint;
  }

 private:
  void take(ValueId value, const RegisterInstruction& access) {
    const auto address = static_cast<int64_t>(access.scalar);
    if (access.kind == Kind::Barrier) return note_barrier(value, static_cast<MemoryOrder>(access.mode));
    if (access.kind == Kind::Flush) unflushed_.erase(access.holder);
    if (access.kind >= Kind::Append && access.kind <= Kind::StoreCount && !count_access_)
      count_access_ = access.kind == Kind::ClearCount ? Access::Write : Access::Update;
    if (access.kind == Kind::ClearCount || access.kind >= Kind::Prime) return;
    if (address % access.alignment != 0) {
      throw OperandError(OperandError::Kind::Misaligned,
                         fmt::format("its {} starts at byte {} of UB, which is not a multiple of {}", access.name,
                                     address, access.alignment),
                         "align the address, or use the unaligned loads and stores", site_of(access));
    }
    if (access.is_unaligned && has_side_effect(access)) note_carry(value, access);
    if (is_steered_by_data(analysis_, access)) return note_steered(access);
    const VectorValue& indices =
        analysis_.constants[static_cast<size_t>(std::max(analysis_.facts[access.b].constant, 0))];
    for_each_piece(access, analysis_.moved_bytes(value), indices, [&](int /*byte*/, int64_t first, int64_t bytes) {
      require_in_ub(access, first, bytes);
      for (int64_t at = first, next = 0; at < first + bytes; at = next) {
        next = std::min(first + bytes, (at / kBlockBytes + 1) * kBlockBytes);
        const auto mask = static_cast<uint32_t>(((uint64_t{1} << (next - at)) - 1) << at % kBlockBytes);
        BlockHistory& block = blocks_[static_cast<size_t>(at / kBlockBytes)];
        has_side_effect(access) ? note_store(value, block, mask) : note_load(value, block, mask);
      }
    });
  }

  // What was loaded has the type that its first user takes it for.
  void note_types_of_sources(const RegisterInstruction& user) {
    if (user.kind != Kind::Lanes && user.kind != Kind::Convert && user.kind != Kind::Reduce) return;
    for (const ValueId source : {user.a, user.b}) {
      if (source != 0 && !taken_as_[source]) taken_as_[source] = user.kind == Kind::Convert ? user.from : user.type;
    }
  }

  void note_barrier(ValueId barrier, MemoryOrder order) {
    if (order == MemoryOrder::All || order == MemoryOrder::StoresThenLoads) loads_wait_at_ = barrier;
    if (order == MemoryOrder::All || order == MemoryOrder::StoresThenStores) stores_wait_at_ = barrier;
    if (order == MemoryOrder::All || order == MemoryOrder::LoadsThenStores) loads_end_at_ = barrier;
  }

  void note_load(ValueId load, BlockHistory& block, uint32_t bytes) {
    if ((block.stored & bytes) != 0 && block.store > loads_wait_at_) report_race(block.store, load, "VST_VLD");
    block.inputs |= bytes & ~block.outputs;
    block.loaded = block.load == load ? block.loaded | bytes : bytes;
    block.load = load;
  }

  // A store behind a barrier for loads is taken to depend on one of those, and so to wait too.
  void note_store(ValueId store, BlockHistory& block, uint32_t bytes) {
    const ValueId barrier = std::max(stores_wait_at_, loads_wait_at_);
    if (block.store <= barrier) block.overwritable = 0;
    if (block.store <= loads_wait_at_) block.stored = 0;
    if ((block.overwritable & bytes) != 0 && block.store != store) report_race(block.store, store, "VST_VST");
    if ((block.loaded & bytes) != 0 && block.load > std::max(barrier, loads_end_at_) && !depends_on(store, block.load))
      report_race(block.load, store, "VLD_VST");
    block.outputs |= bytes;
    block.stored |= bytes;
    block.overwritable |= bytes;
    block.store = store;
  }

  // Through registers. The search is bounded, and in doubt says yes.
  bool depends_on(ValueId later, ValueId earlier) {
    constexpr size_t kMostVisits = 4096;
    if (asked_ == std::pair(later, earlier)) return true;  // or it has been reported
    asked_ = {later, earlier};
    std::vector<ValueId> pending = {later};
    for (size_t visits = 0; !pending.empty() && visits < kMostVisits; ++visits) {
      std::ranges::pop_heap(pending);
      const ValueId value = pending.back();
      pending.pop_back();
      // The two results of one load arrive together.
      if (value == earlier || (value + 1 == earlier && analysis_.maker_of(earlier).part == 1)) return true;
      if (value < earlier || (!pending.empty() && pending.front() == value)) continue;
      const RegisterInstruction& maker = analysis_.maker_of(value);
      for (const ValueId source : {maker.a, maker.b, maker.c, maker.mask}) {
        if (source == 0 || source + 1 < earlier) continue;
        pending.push_back(source);
        std::ranges::push_heap(pending);
      }
    }
    return !pending.empty();
  }

  // The hardware orders the accesses of one register by itself.
  void report_race(ValueId earlier, ValueId later, std::string_view barrier) {
    const RegisterInstruction &first = analysis_.maker_of(earlier), &second = analysis_.maker_of(later);
    if (first.holder == second.holder ||
        std::exchange(reported_, {first.line, second.line}) == std::pair(first.line, second.line))
      return;
    // The manual asks for a barrier after a load too, but published kernels do without.
    out_.report({.kind = has_side_effect(first) ? Problem::Kind::Harmful : Problem::Kind::Risky,
                 .text = fmt::format("{} at line {} may {} UB before {} at line {} has {} it", second.name, second.line,
                                     has_side_effect(second) ? "write" : "read", first.name, first.line,
                                     has_side_effect(first) ? "written" : "read"),
                 .fix = fmt::format("add mem_bar({}) between the two, which in Ascend C is LocalMemBar", barrier),
                 .site = site_of(second),
                 .races_with = site_of(first)});
  }

  // What does not fill a block waits in the alignment register, for the next store that goes on from there.
  void note_carry(ValueId value, const RegisterInstruction& store) {
    const auto end_of = [](const RegisterInstruction& any) { return any.scalar + uint64_t{any.count} * any.size; };
    if (const auto open = unflushed_.find(store.holder); open != unflushed_.end()) {
      if (store.kind == Kind::Store && end_of(analysis_.maker_of(open->second)) != store.scalar)
        report_unflushed(analysis_.maker_of(open->second));
      unflushed_.erase(open);
    }
    if (store.kind == Kind::Append || end_of(store) % kBlockBytes != 0) unflushed_[store.holder] = value;
  }

  void report_unflushed(const RegisterInstruction& store) {
    out_.report({.kind = Problem::Kind::Harmful,
                 .text = fmt::format(
                     "leaves the last bytes of its {} in the alignment register, so on a board they never reach UB",
                     store.name),
                 .fix = "end each run of unaligned stores with vstas or vstar, which in Ascend C is StoreUnAlignPost",
                 .site = site_of(store)});
  }

  // There is room for one such region, so where stores are steered, the gathers' reads go unchecked.
  void note_steered(const RegisterInstruction& access) {
    const auto base = static_cast<int64_t>(access.scalar);
    require_in_ub(access, base, 0);
    if (!steered_) steered_ = Region{.space = Space::Ub, .base = base, .role = Role::Indexed};
    if (has_side_effect(access)) steered_->access = Access::Update;
    steered_->base = std::min(steered_->base, base);
    steered_->burst = kUbBytesOnA5 - steered_->base;
  }

  Footprint regions_of(uint32_t BlockHistory::*bytes, Access access) const {
    Footprint runs;
    for (size_t block = 0; block < blocks_.size(); ++block) {
      for (uint64_t left = blocks_[block].*bytes; left != 0;) {
        const int first = std::countr_zero(left), length = std::countr_one(left >> first);
        left &= ~(((uint64_t{1} << length) - 1) << first);
        const int64_t base = static_cast<int64_t>(block) * kBlockBytes + first;
        if (runs.empty() || runs.back().base + runs.back().burst != base) {
          runs.push_back({.space = Space::Ub, .access = access, .base = base});
          runs.back().type = access == Access::Read
                                 ? taken_as_[blocks_[block].load]
                                 : type_of_value(analysis_, analysis_.maker_of(blocks_[block].store).a);
        }
        runs.back().burst += length;
      }
    }
    return folded(folded(runs, 0), 1);
  }

  Lowering& out_;
  const Analysis& analysis_;
  std::vector<BlockHistory> blocks_;
  std::vector<std::optional<DType>> taken_as_;      // by value
  ValueId loads_wait_at_ = 0, stores_wait_at_ = 0;  // the latest barriers behind which those wait for stores
  ValueId loads_end_at_ = 0;                        // and behind which stores wait for loads
  std::map<int32_t, ValueId> unflushed_;            // by alignment register
  std::optional<Region> steered_;
  std::optional<Access> count_access_;
  std::pair<ValueId, ValueId> asked_;
  std::pair<int64_t, int64_t> reported_;
};

}  // namespace

Footprint follow_accesses(Lowering& out, const Analysis& analysis) { return Follower(out, analysis).follow(); }

}  // namespace ascsim::isa
