// Stands in for a core, without time: it runs each call at once, and fails the test if one leaves its footprint.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "isa/executor.hpp"
#include "isa/machine/form.hpp"

namespace ascsim::test {

class BareCore : public isa::Executor {
 public:
  // Each buffer has that many bytes, and so has global memory. A cube core and its vector cores share the buffers.
  explicit BareCore(isa::Architecture architecture = isa::Architecture::A2A3, int64_t bytes = 64 << 10);
  ~BareCore() override;
  BareCore(const BareCore&) = delete;
  BareCore& operator=(const BareCore&) = delete;

  // Forgets the registers and what was noted. Memory stays.
  void restart(isa::Architecture architecture);

  std::span<std::byte> all_memory() { return bytes_; }
  template <typename T>
  std::span<T> view(isa::Space space, int64_t offset, size_t count) {
    return {reinterpret_cast<T*>(&bytes_[isa::index_of(space) * static_cast<size_t>(size_)] + offset), count};
  }

  // What has been issued, such as "2 vadd, pipe_barrier; set_flag(PIPE_V, PIPE_S, 0); load".
  std::string listing;
  std::vector<isa::SharedPart> parts;
  std::vector<isa::Problem> problems;

  // Throws the OperandError of a call that cannot run, or that leaves a buffer.
  void issue(const isa::Definition& definition, const void* record, isa::Site site, void* result) override;
  void synchronise(const isa::Sync& sync) override;
  uint64_t read_register(isa::Register which) override { return (*configuration_)[which]; }
  uint64_t read_system_counter() override { return 0; }
  void note_core_identity_read() override {}
  const char* exchange_stage(const char* /*name*/) override { return nullptr; }
  void insert_flags() override {}
  uint32_t new_tile(isa::Space /*space*/, uint32_t /*bytes*/, isa::Site /*declared*/) override { return 0; }
  void retain_tile(uint32_t /*stand_in*/) override {}
  void release_tile(uint32_t /*stand_in*/) override {}
  void reserve_bytes(isa::Space /*space*/, uint32_t /*first*/, uint32_t /*bytes*/, isa::Site /*declared*/) override {}
  void follow_pointer(const isa::PlainAccess& /*access*/) override {}

 private:
  void run(std::span<const isa::Step> steps, int64_t global, void* result);
  void run(const isa::Part& part, const isa::CoreMemory& memory);

  int64_t size_;
  std::vector<std::byte> bytes_;
  std::vector<std::byte> expected_;
  std::vector<std::byte> saved_;
  isa::CoreMemory memory_;
  isa::Forms forms_;
  isa::SharedConfiguration configuration_;
};

}  // namespace ascsim::test
