// The record that a synchronisation intrinsic becomes.
#pragma once

#include <cstdint>

#include "ascsim/vocabulary.hpp"

namespace ascsim::isa {

enum class SyncKind : uint8_t {
  SetFlag,
  WaitFlag,
  Barrier,
  SignalCores,     // ffts_cross_core_sync
  StoreSignal,     // st_dev to the FFTS address
  WaitCores,       // wait_flag_dev
  SetIntraBlock,   // A5
  WaitIntraBlock,  // A5
  GetBuffer,       // A5
  ReleaseBuffer,   // A5
};

// Pipes and ids are as the kernel wrote them, so that the simulator can report those that do not exist.
struct Sync {
  SyncKind kind = SyncKind::Barrier;
  int pipe = 0;  // the pipe_t that runs it
  int peer = 0;  // the other pipe_t of a flag
  int id = 0;
  int mode = 0;  // of an FFTS signal or a mutex; for a flag or a barrier, 0 or kInserted
  Site site;

  static constexpr int kInserted = -1;
  // By ascsim, and not by the kernel.
  constexpr bool is_inserted() const { return kind <= SyncKind::Barrier && mode == kInserted; }
};

}  // namespace ascsim::isa
