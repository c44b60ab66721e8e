#include "sim/automatic/kept_order.hpp"

namespace ascsim::sim {

void KeptOrder::note_sync(const isa::Sync& sync) {
  const std::optional<isa::Pipe> pipe = isa::pipe_from_cce(sync.pipe);
  if (!pipe) return learn(isa::Pipe::Scalar, all_);
  switch (sync.kind) {
    case isa::SyncKind::SetFlag: flags_[{sync.pipe, sync.peer, sync.id}] = through(*pipe); break;
    case isa::SyncKind::WaitFlag: learn(*pipe, flags_[{sync.peer, sync.pipe, sync.id}]); break;
    case isa::SyncKind::ReleaseBuffer: mutexes_[sync.id].join(through(*pipe)); break;
    case isa::SyncKind::GetBuffer: learn(*pipe, mutexes_[sync.id]); break;
    default: learn(*pipe, through(*pipe));
  }
}

KeptOrder::Earlier KeptOrder::through(isa::Pipe pipe) {
  Earlier earlier = ordered_before(pipe);
  earlier.accesses[pipe] = all_.accesses[pipe];
  earlier.waits[pipe] = all_.waits[pipe];
  return earlier;
}

// What the scalar unit has waited for comes before all that it issues afterwards.
void KeptOrder::learn(isa::Pipe pipe, const Earlier& earlier) {
  for (const isa::Pipe other : isa::kPipes) {
    if (other == pipe || pipe == isa::Pipe::Scalar) before_[isa::index_of(other)].join(earlier);
  }
}

}  // namespace ascsim::sim
