// Where kernel code's calls go: the scalar unit of the core that is running.
#pragma once

#include "ascsim/core.hpp"
#include "isa/plain_access.hpp"

namespace ascsim::isa {

enum class Register : uint8_t;

class Executor {
 public:
  virtual ~Executor() = default;

  virtual void issue(const Definition& definition, const void* record, Site site, void* result) = 0;
  virtual uint64_t read_register(Register which) = 0;
  virtual void synchronise(const Sync& sync) = 0;
  virtual uint64_t read_system_counter() = 0;
  virtual void note_core_identity_read() = 0;
  virtual const char* exchange_stage(const char* name) = 0;
  // As in ascsim/automatic.hpp.
  virtual void insert_flags() = 0;
  virtual uint32_t new_tile(Space space, uint32_t bytes, Site declared) = 0;
  virtual void retain_tile(uint32_t stand_in) = 0;
  virtual void release_tile(uint32_t stand_in) = 0;
  virtual void reserve_bytes(Space space, uint32_t first, uint32_t bytes, Site declared) = 0;
  // The kernel is about to follow a pointer that leaves its stack.
  virtual void follow_pointer(const PlainAccess& access) = 0;
};

// Set whenever kernel code runs, and empty otherwise.
struct RunningCore {
  Executor* executor = nullptr;
  AddressRange stack;
};

extern RunningCore running_core;

}  // namespace ascsim::isa
