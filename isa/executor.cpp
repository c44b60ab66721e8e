#include "isa/executor.hpp"

#include <cstdio>
#include <utility>

#include "ascsim/automatic.hpp"
#include "ascsim/call.hpp"
#include "ascsim/stage.hpp"
#include "isa/errors.hpp"

namespace ascsim::isa {
namespace {

Executor& running() {
  if (running_core.executor == nullptr) {
    throw RequestError("device code was called from the host: launch the kernel with <<<blocks, nullptr, stream>>>");
  }
  return *running_core.executor;
}

}  // namespace

CoreRegisters core_registers;
RunningCore running_core;

void issue_record(const Definition& definition, const void* record, Site site, void* result) {
  running().issue(definition, record, site, result);
}

uint64_t read_register(Register which) { return running().read_register(which); }

void synchronise(const Sync& sync) { running().synchronise(sync); }

uint64_t read_system_counter() { return running().read_system_counter(); }

const CoreRegisters& read_core_identity() {
  running().note_core_identity_read();
  return core_registers;
}

const char* exchange_stage(const char* name) {
  if (running_core.executor != nullptr) return running_core.executor->exchange_stage(name);
  if (static bool has_warned = false; name != nullptr && !std::exchange(has_warned, true))
    std::fprintf(stderr, "ascsim: `#pragma ascsim stage %s` names nothing; put it inside a device function\n", name);
  return nullptr;
}

void insert_flags() { running().insert_flags(); }
uint32_t new_tile(Space space, uint32_t bytes, Site declared) { return running().new_tile(space, bytes, declared); }
void retain_tile(uint32_t stand_in) { running().retain_tile(stand_in); }

// A tile may outlive its kernel, if that was given up.
void release_tile(uint32_t stand_in) {
  if (running_core.executor != nullptr) running_core.executor->release_tile(stand_in);
}

void reserve_bytes(Space space, uint32_t first, uint32_t bytes, Site declared) {
  running().reserve_bytes(space, first, bytes, declared);
}

void wait_for_events(const Call& call) {
  for (const Awaited* event : call.events) {
    if (event == nullptr || !event->present) return;
    Sync wait = event->wait;
    wait.site = call.site;
    // The scalar unit orders its own work, and has no barrier.
    if (wait.kind != SyncKind::Barrier || wait.pipe != PIPE_S) synchronise(wait);
  }
}

}  // namespace ascsim::isa
