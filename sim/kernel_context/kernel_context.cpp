#include "sim/kernel_context/kernel_context.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/machine/scalar/access.hpp"
#include "sim/kernel_context/look_ahead.hpp"
#include "sim/kernel_context/spin_guard.hpp"
#include "sim/kernel_context/stop_request.hpp"

// Where gdb's printers find the buffers of the core whose code is running, by isa::Space.
extern "C" {
std::byte* const* ascsim_buffers = nullptr;
}

namespace ascsim::sim {
namespace {

// The core whose registers and statics are in place.
KernelContext* resident = nullptr;
thread_local volatile bool is_in_kernel_code = false;
volatile int periods_without_call = 0;
volatile size_t last_hash_of_registers = 0;
// These two are set only in a rehearsal.
std::optional<LookAhead> looking_ahead;
std::optional<SpinGuard> spin_guard_of_copy;

}  // namespace

KernelContext::KernelContext(Execution& run, models::Scalar& unit, isa::CoreMemory& memory)
    : run_(run),
      launch_(run.launch),
      monitor_(*run.launch.monitor),
      watchdog_(run.watchdog),
      unit_(unit),
      core_(unit.core()),
      code_(*(core_.kind() == isa::CoreKind::Cube ? launch_.cube : launch_.vector)),
      memory_(memory) {
  for (int buffer = 0; buffer < unit.buffers.size(); ++buffer)
    memory.buffers[isa::index_of(unit.buffers[buffer]->space())] = unit.buffers[buffer]->bytes();
}

models::Kernel::Exit KernelContext::run_block(const isa::CoreRegisters& registers) {
  // What is in place belongs to the block before, and must not be saved over this one's registers.
  if (resident == this) resident = nullptr;
  registers_ = registers;
  registers_.ub_base = reinterpret_cast<uintptr_t>(memory_.at(isa::Space::Ub, 0));
  configuration_ = run_.forms.initial_configuration();
  compiler_syncs_.reset();
  stage_ = nullptr;
  last_origin_ = &run_.descriptors.origin_like({});
  last_call_time_ = {};

  const bool has_finished = run_code();
  in_issue_ = nullptr;
  monitor_.on_code_end();
  if (has_finished) {
    check_modes_left_set();
    watchdog_.note_block_end(core_);
  }
  const CallOrigin& last = run_.descriptors.origin_like({last_origin_->site, last_origin_->place});
  return {has_finished, &run_.descriptors.label_of(last, "issue")};
}

models::Event KernelContext::last_call() const {
  return {.id = {core_},
          .block = registers_.block_idx,
          .name = "issue",
          .site = last_origin_->site,
          .place = last_origin_->place,
          .begin = last_call_time_};
}

void KernelContext::stop_runaway(Runaway::Kind kind) {
  run_.failure.runaway = {kind, last_call()};
  throw Abandoned{};
}

template <typename Body>
void KernelContext::outside_kernel(Body&& body) {
  is_in_kernel_code = false;
  try {
    if (run_.failure.runaway || is_stop_requested.load(std::memory_order_relaxed)) throw Abandoned{};
    const Watchdog::Verdict verdict = watchdog_.note_call(core_);
    if (verdict == Watchdog::Verdict::Stop) stop_runaway(Runaway::Kind::CallsOnValues);
    if (verdict == Watchdog::Verdict::GotOn) end_rehearsal_with(watchdog_.calls_to_get_on());
    if (verdict == Watchdog::Verdict::StandStill) unit_.stand_still();
    run_.bound_memory();
    body();
    if (launch_.runs_in_steps) let_pipes_finish();
    if (verdict == Watchdog::Verdict::Follow) follow_alone();
    const bool is_rehearsal = verdict == Watchdog::Verdict::LookAhead && look_ahead();
    enter_kernel_code();
    if (is_rehearsal) isa::running_core.executor = &*looking_ahead;
    return;
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): the jump must not start inside the handler
  } catch (const RequestError& error) {
    if (!run_.failure.refusal) run_.failure.refusal = error;
  }
  std::longjmp(kernel_exit_, 1);
}

// Learns for how many calls the kernel's code is sure to go on. Returns true in the rehearsal that counts them.
bool KernelContext::look_ahead() {
  constexpr int64_t kLeastTime = 1'000'000;
  if (run_.failure.runaway) throw Abandoned{};
  const int64_t most_calls = watchdog_.most_sure_calls(core_);
  run_.finish_values();
  const auto answer = begin_rehearsal(std::chrono::microseconds(std::max(2 * most_calls, kLeastTime)));
  if (!answer) {
    looking_ahead.emplace(most_calls, around_ub());
    return true;
  }
  if (answer->empty()) watchdog_.note_failed_look_ahead();
  const auto calls = answer_or<int64_t>(*answer, 0);
  if (calls == LookAhead::kEndless) stop_runaway(Runaway::Kind::Calls);
  watchdog_.note_look_ahead(core_, calls);
  return false;
}

// Learns whether this core would get on if it had the chip to itself. Returns in that rehearsal too.
void KernelContext::follow_alone() {
  if (run_.failure.runaway) throw Abandoned{};
  run_.finish_values();
  const auto answer = begin_rehearsal();
  if (!answer) {
    run_.retirement.forget_listeners();
    watchdog_.follow(core_, launch_.is_mixed());
    spin_guard_of_copy.emplace(watchdog_.spin_period(), escape_if_spinning);  // a fork inherits no timer
    return;
  }
  const auto calls = answer_or<int64_t>(*answer, 0);
  if (calls != LookAhead::kEndless) return watchdog_.note_look_ahead(core_, calls);
  if (!watchdog_.may_depend_on_others(core_)) stop_runaway(Runaway::Kind::CallsOnValues);
}

// A kernel that is given up is left by a jump and not by an exception: it may be waiting inside a destructor, and its
// other destructors would issue more calls.
bool KernelContext::run_code() {
  constexpr size_t kStackBytes = models::Scalar::kStackBytes;
  statics_.assign(code_.initial_statics.begin(), code_.initial_statics.end());
  stack_ = {reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - kStackBytes, kStackBytes};
  assembler_.reset();
  if (launch_.always_assembles) assembler();
  if (setjmp(kernel_exit_) != 0) {
    isa::take_scalar_code();
    return false;
  }
  enter_kernel_code();
  code_.entry(launch_.arguments);
  const isa::ScalarCode last_code = isa::take_scalar_code();
  if (assembler_ && !looking_ahead) outside_kernel([&] { issue_assembled(MoreCalls::Never); });
  if (looking_ahead) looking_ahead->stop();
  is_in_kernel_code = false;
  charge(last_code);
  return true;
}

void KernelContext::enter_kernel_code() {
  is_in_kernel_code = true;
  periods_without_call = 0;
  if (resident == this) return;
  if (resident != nullptr) {
    std::ranges::copy(resident->code_.statics, resident->statics_.begin());
    resident->registers_ = isa::core_registers;
  }
  std::ranges::copy(statics_, code_.statics.begin());
  resident = this;
  isa::core_registers = registers_;
  isa::running_core = {this, stack_};
  ascsim_buffers = memory_.buffers.data();
}

void KernelContext::escape_from_kernel(int signal) {
  if (!is_in_kernel_code) return;
  is_in_kernel_code = false;
  std::optional<Crash>& crash = resident->run_.failure.crash;
  if (!crash) crash = {resident->core_, resident->registers_.block_idx, resident->last_origin_->site, signal};
  std::longjmp(resident->kernel_exit_, 1);
}

void KernelContext::escape_if_spinning(uintptr_t address, size_t hash_of_registers) {
  constexpr int kWholePeriods = 2;
  if (!is_in_kernel_code) return;
  periods_without_call = periods_without_call + 1;
  // A loop that changes no register gets nowhere. One that does may yet end.
  const bool stands_still = hash_of_registers == last_hash_of_registers;
  last_hash_of_registers = hash_of_registers;
  if (periods_without_call <= kWholePeriods * (stands_still ? 1 : kPatienceWithValues)) return;
  is_in_kernel_code = false;
  std::optional<Runaway>& runaway = resident->run_.failure.runaway;
  if (!runaway) runaway = {Runaway::Kind::Spins, resident->last_call(), address};
  std::longjmp(resident->kernel_exit_, 1);
}

void KernelContext::leave_kernel_code() {
  resident = nullptr;
  isa::running_core = {};
}

const CallOrigin& KernelContext::origin_of(isa::Site site, bool needs_place) {
  const bool is_located = needs_place || launch_.locates_calls || site.line == 0;
  CallStack calls;
  if (is_located) capture_calls(stack_, calls);
  uint64_t digest = isa::hash_of(reinterpret_cast<uintptr_t>(site.file), int64_t{site.line} << 8 | marks_of(site),
                                 reinterpret_cast<uintptr_t>(stage_));
  for (const uintptr_t address : calls) digest = isa::hash_of(digest ^ address);
  last_origin_ = &run_.descriptors.origin_at(digest, [&] {
    CallOrigin origin{.site = site, .stage = stage_};
    if (is_located) origin.place = run_.caught_up_monitor().locate(calls, origin.site);
    return origin;
  });
  last_call_time_ = unit_.time();
  return *last_origin_;
}

void KernelContext::issue(const isa::Definition& definition, const void* record, isa::Site site, void* result) {
  outside_kernel([&] {
    const isa::ScalarCode code = isa::take_scalar_code();
    if (!assembler_) charge(code);
    const CallOrigin& origin = origin_of(site);
    const isa::Invocation call(definition, record, result);
    if (!assembler_) return issue_call(call, origin);
    assembler_->add({call, origin, code});
    const bool is_awaited = result != nullptr || &definition == isa::ops::scalar_store.untyped;
    issue_assembled(is_awaited ? MoreCalls::AfterThese : MoreCalls::MayCome);
  });
}

void KernelContext::catch_up_with_code() {
  const isa::ScalarCode code = isa::take_scalar_code();
  if (assembler_) issue_assembled(MoreCalls::AfterThese);
  charge(code);
}

// It waits for a time and not for the pipes, as one of them may need a flag that the kernel has yet to set.
void KernelContext::let_pipes_finish() {
  constexpr models::Cycles kLongerThanAnyInstruction(100'000);
  unit_.pause(kLongerThanAnyInstruction);
  run_.finish_values();
}

uint64_t KernelContext::read_register(isa::Register which) {
  outside_kernel([&] {
    catch_up_with_code();
    unit_.charge_inner(1);
  });
  return (*configuration_)[which];
}

void KernelContext::synchronise(const isa::Sync& sync) {
  outside_kernel([&] {
    const isa::ScalarCode code = isa::take_scalar_code();
    if (!assembler_) charge(code);
    const CallOrigin& origin = origin_of(sync.site);
    if (assembler_) {
      assembler_->add({sync, origin, code});
      return issue_assembled(MoreCalls::MayCome);
    }
    issue_sync(sync, origin);
  });
}

uint64_t KernelContext::read_system_counter() {
  outside_kernel([&] {
    catch_up_with_code();
    unit_.charge_call();
  });
  // Dividing last keeps a whole number of ticks exact.
  return static_cast<uint64_t>(unit_.time().real() * run_.chip.system_counter_mhz / run_.chip.clock_mhz);
}

void KernelContext::refuse_pointer(const std::string& reason) {
  outside_kernel([&] { refuse({.name = "a pointer", .site = origin_of({}).site}, reason); });
}

// Far enough to catch an index that leaves UB.
isa::AddressRange KernelContext::around_ub() const {
  constexpr uintptr_t kMargin = 1 << 25;
  return {registers_.ub_base - kMargin, registers_.ub_base == 0 ? 0 : 2 * kMargin};
}

void KernelContext::follow_pointer(const isa::PlainAccess& access) {
  const bool reads = access.access == isa::Access::Read;
  isa::PointerAccess placed{.global = {reinterpret_cast<const void*>(access.address)},
                            .address = {.space = isa::Space::Gm},
                            .bytes = access.bytes,
                            .alignment = access.alignment,
                            .scalar = {.is_present = !reads},
                            .is_volatile = access.is_volatile};
  if (assembler_ && access.address - registers_.ub_base - kFirstStandIn < kFirstStandIn && registers_.ub_base != 0) {
    refuse_pointer(
        "leads into a tile that is placed automatically, which ascsim does not support; use GetValue and SetValue");
  } else if (around_ub().holds(access.address)) {
    placed.global = {};
    placed.address = {static_cast<int64_t>(access.address - registers_.ub_base)};
  } else if (run_.program_memory.holds(access.address)) {
    return;
  }
  constexpr uintptr_t kLowestPointer = 1 << 21;
  if (access.address < kLowestPointer) {
    refuse_pointer(
        fmt::format("holds the bare address {:#x}, which ascsim does not support; a pointer into "
                    "UB must come from a tile's data() or a tensor's GetPhyAddr()",
                    access.address));
  }
  // The kernel awaits what it reads, though it then fetches or stores the bytes by itself.
  stores_by_itself_ = !reads;
  isa::issue(reads ? isa::ops::scalar_load : isa::ops::scalar_store, placed, isa::Site{}, reads ? &placed : nullptr);
}

void KernelContext::note_core_identity_read() {
  if (!std::exchange(run_.knows_cores, true)) outside_kernel([&] { run_.caught_up_monitor().on_core_identity_read(); });
}

Assembler& KernelContext::assembler() {
  if (!assembler_) assembler_ = launch_.make_assembler(core_.kind());
  return *assembler_;
}

void KernelContext::issue_assembled(MoreCalls more) {
  while (const std::optional<Call> call = assembler_->next(more)) {
    charge(call->code_before);
    const CallOrigin& origin = run_.descriptors.origin_like(call->origin);
    if (const auto* sync = std::get_if<isa::Sync>(&call->what)) {
      issue_sync(*sync, origin);
    } else {
      issue_call(std::get<isa::Invocation>(call->what), origin);
    }
  }
}

void KernelContext::insert_flags() {
  outside_kernel([&] { assembler().insert_flags(); });
}

uint32_t KernelContext::new_tile(isa::Space space, uint32_t bytes, isa::Site declared) {
  uint32_t stand_in = 0;
  outside_kernel([&] { stand_in = assembler().new_tile(space, Bytes(bytes), origin_of(declared, true)); });
  return stand_in;
}

void KernelContext::retain_tile(uint32_t stand_in) {
  outside_kernel([&] { assembler().retain_tile(stand_in); });
}

void KernelContext::release_tile(uint32_t stand_in) {
  outside_kernel([&] { assembler().release_tile(stand_in); });
}

void KernelContext::reserve_bytes(isa::Space space, uint32_t first, uint32_t bytes, isa::Site declared) {
  outside_kernel([&] { assembler().reserve_bytes(space, first, Bytes(bytes), declared); });
}

}  // namespace ascsim::sim
