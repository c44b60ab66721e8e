// Issues the library's instructions and flags under the name and the line of the kernel's call.
#pragma once

#include "ascendc/pipe_state.hpp"
#include "ascendc/sync.hpp"
#include "isa/machine/names.hpp"
#include "isa/scalar_code.hpp"

namespace ascsim::ascendc {

struct Issuer {
  const char* name;
  Site site;

  void compute(int operations) const { add_operations(operations, site); }
  void set(Pipe from, Pipe to, int id) const {
    synchronise({SyncKind::SetFlag, cce_number_of(from), cce_number_of(to), id, 0, site});
  }
  void wait(Pipe from, Pipe to, int id) const {
    synchronise({SyncKind::WaitFlag, cce_number_of(to), cce_number_of(from), id, 0, site});
  }
  void barrier(Pipe pipe) const {
    synchronise({SyncKind::Barrier, cce_number_of(pipe), cce_number_of(pipe), 0, 0, site});
  }

  // These take their ids from the TPipe, as a queue does.
  int announce(Pipe from, Pipe to) const {
    const int id = current_pipe(name, site).events.take(event_of(from, to), name, site);
    set(from, to, id);
    return id;
  }
  void await(Pipe from, Pipe to, int id) const {
    wait(from, to, id);
    current_pipe(name, site).events.release(event_of(from, to), id);
  }
  void hand_over(Pipe from, Pipe to) const { await(from, to, announce(from, to)); }

 private:
  static uint8_t event_of(Pipe from, Pipe to) {
    return event_between(static_cast<pipe_t>(cce_number_of(from)), static_cast<pipe_t>(cce_number_of(to)));
  }
};

}  // namespace ascsim::ascendc
