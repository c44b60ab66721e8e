// The scalar unit as kernel code meets it: entering and leaving that code, and taking its calls.
#include <fmt/format.h>

#include <algorithm>

#include "isa/machine/scalar/access.hpp"
#include "models/look_ahead.hpp"
#include "models/spin_guard.hpp"
#include "models/stop_request.hpp"
#include "models/units/scalar.hpp"

namespace ascsim::models {
namespace {

// The core whose registers and statics are in place.
Scalar* resident = nullptr;
thread_local volatile bool is_in_kernel_code = false;
volatile int periods_without_call = 0;
volatile size_t last_hash_of_registers = 0;
// Only in a rehearsal.
std::optional<LookAhead> looking_ahead;
std::optional<SpinGuard> spin_guard_of_copy;

}  // namespace

template <typename Body>
void Scalar::outside_kernel(Body&& body) {
  is_in_kernel_code = false;
  try {
    if (core_.chip.runaway || is_stop_requested.load(std::memory_order_relaxed)) throw Abandoned{};
    const Watchdog::Verdict verdict = core_.chip.watchdog.note_call(core_.id);
    if (verdict == Watchdog::Verdict::Stop) stop_runaway(Runaway::Kind::CallsOnValues);
    if (verdict == Watchdog::Verdict::GotOn) end_rehearsal_with(core_.chip.watchdog.calls_to_get_on());
    if (verdict == Watchdog::Verdict::StandStill) {
      for (;;) await(&core_.chip.watchdog);
    }
    body();
    if (verdict == Watchdog::Verdict::Follow) follow_alone();
    const bool is_rehearsal = verdict == Watchdog::Verdict::LookAhead && look_ahead();
    enter_kernel_code();
    if (is_rehearsal) isa::running_core.executor = &*looking_ahead;
    return;
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): the jump must not start inside the handler
  } catch (const RequestError& error) {
    if (!core_.chip.refusal) core_.chip.refusal = error;
  }
  std::longjmp(kernel_exit_, 1);
}

// Learns for how many calls the kernel's code is sure to go on. Returns true in the rehearsal that counts them.
bool Scalar::look_ahead() {
  constexpr int64_t kLeastTime = 1'000'000;
  if (core_.chip.runaway) throw Abandoned{};
  const int64_t most_calls = core_.chip.watchdog.most_sure_calls(core_.id);
  core_.chip.retirement.finish_values();
  const auto answer = begin_rehearsal(std::chrono::microseconds(std::max(2 * most_calls, kLeastTime)));
  if (!answer) {
    looking_ahead.emplace(most_calls, around_ub());
    return true;
  }
  if (answer->empty()) core_.chip.watchdog.note_failed_look_ahead();
  const auto calls = answer_or<int64_t>(*answer, 0);
  if (calls == LookAhead::kEndless) stop_runaway(Runaway::Kind::Calls);
  core_.chip.watchdog.note_look_ahead(core_.id, calls);
  return false;
}

// Learns whether this core would get on if it had the chip to itself. Returns in that rehearsal too.
void Scalar::follow_alone() {
  ChipState& chip = core_.chip;
  if (chip.runaway) throw Abandoned{};
  chip.retirement.finish_values();
  const auto answer = begin_rehearsal();
  if (!answer) {
    chip.retirement.forget_listeners();
    chip.watchdog.follow(core_.id, chip.launch->cube && chip.launch->vector);
    spin_guard_of_copy.emplace(chip.watchdog.spin_period(), escape_if_spinning);  // a fork inherits no timer
    return;
  }
  const auto calls = answer_or<int64_t>(*answer, 0);
  if (calls != LookAhead::kEndless) return chip.watchdog.note_look_ahead(core_.id, calls);
  if (!chip.watchdog.may_depend_on_others(core_.id)) stop_runaway(Runaway::Kind::CallsOnValues);
}

// What is in place belongs to the block before, and must not be saved over the next one's registers.
void Scalar::forget_kernel_code() {
  if (resident == this) resident = nullptr;
}

// A kernel that is given up is left by a jump and not by an exception: it may be waiting inside a destructor, and its
// other destructors would issue more calls.
bool Scalar::run_kernel(const Program& program) {
  statics_.assign(program.initial_statics.begin(), program.initial_statics.end());
  last_call_ = {.id = {core_.id}, .block = registers_.block_idx, .name = "issue"};
  stack_ = {reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - kKernelStack, kKernelStack};
  assembler_.reset();
  if (core_.chip.launch->always_assembles) assembler();
  if (setjmp(kernel_exit_) != 0) return false;
  enter_kernel_code();
  program.entry(core_.chip.launch->arguments);
  if (assembler_ && !looking_ahead) outside_kernel([&] { issue_assembled(MoreCalls::Never); });
  if (looking_ahead) looking_ahead->stop();
  is_in_kernel_code = false;
  return true;
}

void Scalar::enter_kernel_code() {
  is_in_kernel_code = true;
  periods_without_call = 0;
  if (resident == this) return;
  if (resident != nullptr) {
    std::ranges::copy(resident->program_->statics, resident->statics_.begin());
    resident->registers_ = isa::core_registers;
  }
  std::ranges::copy(statics_, program_->statics.begin());
  resident = this;
  isa::core_registers = registers_;
  isa::running_core = {this, stack_};
}

void Scalar::escape_from_kernel(int signal) {
  if (!is_in_kernel_code) return;
  is_in_kernel_code = false;
  std::optional<Crash>& crash = resident->core_.chip.crash;
  if (!crash) crash = {resident->core_.id, resident->registers_.block_idx, resident->last_call_.site, signal};
  std::longjmp(resident->kernel_exit_, 1);
}

void Scalar::escape_if_spinning(uintptr_t address, size_t hash_of_registers) {
  constexpr int kWholePeriods = 2;
  if (!is_in_kernel_code) return;
  periods_without_call = periods_without_call + 1;
  // A loop that changes no register gets nowhere. One that does may yet end.
  const bool stands_still = hash_of_registers == last_hash_of_registers;
  last_hash_of_registers = hash_of_registers;
  if (periods_without_call <= kWholePeriods * (stands_still ? 1 : kPatienceWithValues)) return;
  is_in_kernel_code = false;
  std::optional<Runaway>& runaway = resident->core_.chip.runaway;
  if (!runaway) runaway = {Runaway::Kind::Spins, resident->last_call_, address};
  std::longjmp(resident->kernel_exit_, 1);
}

void Scalar::leave_kernel_code() {
  resident = nullptr;
  isa::running_core = {};
}

CallOrigin Scalar::origin_of(isa::Site site, bool needs_place) {
  const Launch& launch = *core_.chip.launch;
  CallOrigin origin{.site = site, .stage = stage_};
  if (needs_place || launch.locates_calls || site.line == 0) {
    CallStack calls;
    capture_calls(stack_, calls);
    origin.place = launch.monitor->locate(calls, origin.site);
  }
  last_call_.site = origin.site;
  last_call_.place = origin.place;
  last_call_.begin = time_;
  return origin;
}

void Scalar::issue(const isa::Definition& definition, const void* record, isa::Site site, void* result) {
  outside_kernel([&] {
    const CallOrigin origin = origin_of(site);
    const isa::Invocation call(definition, record, result);
    if (!assembler_) return issue_call(call, origin);
    assembler_->add({call, origin});
    const bool is_awaited = result != nullptr || &definition == isa::ops::scalar_store.untyped;
    issue_assembled(is_awaited ? MoreCalls::AfterThese : MoreCalls::MayCome);
  });
}

uint64_t Scalar::read_register(isa::Register which) {
  outside_kernel([&] {
    if (assembler_) issue_assembled(MoreCalls::AfterThese);
    charge_inner_issue(1);
  });
  return (*configuration_)[which];
}

void Scalar::synchronise(const isa::Sync& sync) {
  outside_kernel([&] {
    const CallOrigin origin = origin_of(sync.site);
    if (assembler_) {
      assembler_->add({sync, origin});
      return issue_assembled(MoreCalls::MayCome);
    }
    charge_issue();
    issue_sync(sync, origin);
  });
}

uint64_t Scalar::read_system_counter() {
  outside_kernel([&] {
    if (assembler_) issue_assembled(MoreCalls::AfterThese);
    charge_issue();
  });
  // Dividing last keeps a whole number of ticks exact.
  return static_cast<uint64_t>(time_.real() * spec().system_counter_mhz / spec().clock_mhz);
}

void Scalar::refuse_pointer(const std::string& reason) {
  outside_kernel([&] { refuse({.name = "a pointer", .site = origin_of({}).site}, reason); });
}

// Far enough to catch an index that leaves UB.
isa::AddressRange Scalar::around_ub() const {
  constexpr uintptr_t kMargin = 1 << 25;
  return {registers_.ub_base - kMargin, registers_.ub_base == 0 ? 0 : 2 * kMargin};
}

void Scalar::follow_pointer(const isa::PlainAccess& access) {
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
  } else if (core_.chip.program_memory.holds(access.address)) {
    return;
  }
  constexpr uintptr_t kLowestPointer = 1 << 21;
  if (access.address < kLowestPointer) {
    refuse_pointer(
        fmt::format("holds the bare address {:#x}, which ascsim does not support; a pointer into "
                    "UB must come from a tile's data()",
                    access.address));
  }
  // The kernel awaits what it reads, though it then fetches the bytes by itself.
  isa::issue(reads ? isa::ops::scalar_load : isa::ops::scalar_store, placed, isa::Site{}, reads ? &placed : nullptr);
}

void Scalar::note_core_identity_read() { core_.chip.launch->monitor->on_core_identity_read(); }

Assembler& Scalar::assembler() {
  if (!assembler_) assembler_ = core_.chip.launch->make_assembler(core_.id.kind());
  return *assembler_;
}

void Scalar::issue_assembled(MoreCalls more) {
  while (const std::optional<Call> call = assembler_->next(more)) {
    if (const auto* sync = std::get_if<isa::Sync>(&call->what)) {
      charge_issue();
      issue_sync(*sync, call->origin);
    } else {
      issue_call(std::get<isa::Invocation>(call->what), call->origin);
    }
  }
}

void Scalar::insert_flags() {
  outside_kernel([&] { assembler().insert_flags(); });
}

uint32_t Scalar::new_tile(isa::Space space, uint32_t bytes, isa::Site declared) {
  uint32_t stand_in = 0;
  outside_kernel([&] { stand_in = assembler().new_tile(space, Bytes(bytes), origin_of(declared, true)); });
  return stand_in;
}

void Scalar::retain_tile(uint32_t stand_in) {
  outside_kernel([&] { assembler().retain_tile(stand_in); });
}

void Scalar::release_tile(uint32_t stand_in) {
  outside_kernel([&] { assembler().release_tile(stand_in); });
}

void Scalar::reserve_bytes(isa::Space space, uint32_t first, uint32_t bytes, isa::Site declared) {
  outside_kernel([&] { assembler().reserve_bytes(space, first, Bytes(bytes), declared); });
}

}  // namespace ascsim::models
