// In a rehearsal, counts the calls that a core's code goes on to make, and carries none of them out. That is several
// times as fast as simulating them. It stops where the code asks for a value that those calls may have changed.
#pragma once

#include "ascsim/scalar_intrinsics.hpp"
#include "isa/executor.hpp"
#include "sim/kernel_context/rehearsal.hpp"

namespace ascsim::sim {

class LookAhead final : public isa::Executor {
 public:
  static constexpr int64_t kEndless = -1;

  // The rehearsal's answer is the number of calls, or kEndless if there are more than `most_calls`.
  LookAhead(int64_t most_calls, isa::AddressRange ub) : most_calls_(most_calls), ub_(ub) {}

  [[noreturn]] void stop() const { end_rehearsal_with(calls_); }

  void issue(const isa::Definition& definition, const void* /*record*/, isa::Site /*site*/, void* result) override {
    if (result != nullptr || &definition == isa::ops::dcci.untyped) stop();
    count();
  }
  void follow_pointer(const isa::PlainAccess& access) override {
    if (access.access == isa::Access::Read && (access.is_volatile || ub_.holds(access.address))) stop();
    count();
  }
  uint64_t read_register(isa::Register /*which*/) override { stop(); }
  uint64_t read_system_counter() override { stop(); }

  void synchronise(const isa::Sync& /*sync*/) override { count(); }
  void insert_flags() override { count(); }
  uint32_t new_tile(isa::Space /*space*/, uint32_t /*bytes*/, isa::Site /*declared*/) override {
    count();
    return 0;
  }
  void retain_tile(uint32_t /*stand_in*/) override { count(); }
  void release_tile(uint32_t /*stand_in*/) override { count(); }
  void reserve_bytes(isa::Space /*space*/, uint32_t /*first*/, uint32_t /*bytes*/, isa::Site /*declared*/) override {
    count();
  }
  void note_core_identity_read() override {}
  const char* exchange_stage(const char* /*name*/) override { return nullptr; }

 private:
  void count() {
    if (++calls_ > most_calls_) end_rehearsal_with(kEndless);
  }

  int64_t most_calls_;
  isa::AddressRange ub_;
  int64_t calls_ = 0;
};

}  // namespace ascsim::sim
