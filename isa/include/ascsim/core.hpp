// The few entry points through which kernel code reaches the core that runs it.
#pragma once

#include <cstdint>

#include "ascsim/sync.hpp"
#include "ascsim/tile_operand.hpp"

namespace ascsim::isa {

// What Ascend C and vector functions keep for each core, whichever file the kernel's code is in.
struct KernelGlobals {
  void* pipe = nullptr;            // the latest TPipe
  void* workspace = nullptr;       // the system's part of it comes first
  void* matmul = nullptr;          // what the core's Matmul objects share
  bool has_matmul_server = false;  // a vector core whose cube takes its requests
  uint32_t matmul_inputs = 0;      // that have been set so far
  uint32_t mutexes_in_use = 0;
  int vector_scopes = 0;                   // that are open
  uint32_t array_bytes[kSpaceCount] = {};  // of the arrays that are declared in each buffer
};

// Holds the running core's values whenever kernel code runs.
struct CoreRegisters {
  int64_t block_idx = 0;
  int64_t block_num = 0;
  int64_t subblock_id = 0;
  int64_t subblock_dim = 0;
  int64_t core_id = 0;
  int64_t ai_core = 0;  // the number that a cube core shares with its vector cores
  CoreKind core_kind = CoreKind::Cube;
  uintptr_t ub_base = 0;  // host address of UB; its low 32 bits are zero
  uint64_t ffts_base = 0;
  Architecture architecture = Architecture::A2A3;
  int vectors_per_cube = 2;
  KernelGlobals globals = {};
};

extern CoreRegisters core_registers;

void synchronise(const Sync& sync);
uint64_t read_system_counter();

// For `core_id` and `ai_core`. A kernel that asks may keep a workspace for each core, which its blocks use in turn.
const CoreRegisters& read_core_identity();

}  // namespace ascsim::isa
