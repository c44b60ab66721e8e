#include "isa/text/ring.hpp"

#include <utility>

#include "isa/machine/names.hpp"
#include "pto/instructions/load_store.hpp"

namespace ascsim::isa::text {
namespace {

constexpr int kSecondVectorCore = 16;  // what the cube adds to an intra-block id
constexpr int kCubeAndVectors = 2;     // the FFTS mode

bool is_cube() { return core_registers.core_kind == CoreKind::Cube; }
bool is_through_gm(const Ring& ring) { return ring.global_slots != nullptr; }
uint32_t period(const Ring& ring) { return ring.slots <= 2 ? ring.slots : ring.slots / 2; }
OtherCores partners(const Ring& ring, Split split) { return {ring.architecture, split != Split::None}; }
int writing_pipe() { return is_cube() ? PIPE_FIX : PIPE_MTE3; }
int reading_pipe(const Ring& ring) { return is_through_gm(ring) ? PIPE_MTE2 : is_cube() ? PIPE_MTE1 : PIPE_V; }

// This flag announces an entry, and the next returns space.
int entry_flag(const Ring& ring, bool to_cube) {
  return 4 * ring.id + (to_cube && ring.directions == Ring::kBothWays ? 2 : 0);
}

uint32_t local_slot(const Ring& ring, uint32_t entry, bool to_cube) {
  return (to_cube ? ring.l1_slots : ring.ub_slots) + entry % ring.local_slots * ring.slot_bytes;
}

// The cube has the whole of an entry, and each vector core a half.
GlobalOperand view_of_entry(const Ring& ring, uint32_t entry, bool to_cube, GlobalOperand view, Split split) {
  const int64_t slot = entry % ring.slots + (to_cube && ring.directions == Ring::kBothWays ? ring.slots : 0);
  const int64_t half = is_cube() || split == Split::None ? 0
                       : split == Split::UpDown          ? view.shape[3] * view.stride[3]
                                                         : view.shape[4];
  view.data = static_cast<const char*>(ring.global_slots) + slot * ring.slot_bytes +
              core_registers.subblock_id * half * size_of(view.type);
  return view;
}

GlobalOperand global_slot(const Ring& ring, uint32_t entry, bool to_cube, const TileOperand& tile, Split split) {
  const int64_t rows = tile.valid_rows, cols = tile.valid_cols;
  const int64_t pitch = !is_cube() && split == Split::LeftRight ? 2 * cols : cols;
  return view_of_entry(ring, entry, to_cube,
                       {.type = tile.type, .shape = {1, 1, 1, rows, cols}, .stride = {1, 1, 1, pitch, 1}}, split);
}

void move_to_vectors(const TileOperand& tile, const TileOperand& own, uint32_t address, Split split, Site site) {
  using enum pto::AccToVecMode;
  const int down = split == Split::UpDown ? 2 : 1, across = split == Split::LeftRight ? 2 : 1;
  const TileOperand part{.type = tile.type,
                         .rows = own.rows / down,
                         .cols = own.cols / across,
                         .valid_rows = tile.valid_rows / down,
                         .valid_cols = tile.valid_cols / across,
                         .address = address};
  const pto::AccToVecMode receivers = down == 2 ? DualModeSplitM : across == 2 ? DualModeSplitN : SingleModeVec0;
  issue(ops::tmov_from_acc, {.dst = part, .src = tile, .receivers = receivers}, site);
}

void move_to_cube(const TileOperand& tile, const TileOperand& own, uint32_t address, Split split, Site site) {
  const int down = split == Split::UpDown ? 2 : 1, across = split == Split::LeftRight ? 2 : 1;
  const TileOperand whole{.space = Space::L1,
                          .type = tile.type,
                          .layout = Layout::Nz,
                          .rows = own.rows * down,
                          .cols = own.cols * across,
                          .fractal_rows = 16,
                          .fractal_cols = static_cast<int32_t>(32 / size_of(tile.type)),
                          .valid_rows = tile.valid_rows * down,
                          .valid_cols = tile.valid_cols * across,
                          .address = address};
  issue(ops::tinsert_to_l1,
        {.dst = whole,
         .src = tile,
         .kind = CubeMove::Insert,
         .row = (down - 1) * core_registers.subblock_id * tile.valid_rows,
         .col = (across - 1) * core_registers.subblock_id * tile.valid_cols},
        site);
}

void drain_pipes(Site site) { synchronise({SyncKind::Barrier, PIPE_ALL, PIPE_ALL, 0, Sync::kInserted, site}); }

void take_return(Ring& ring, Site site) {
  partners(ring, ring.push_split).wait(writing_pipe(), entry_flag(ring, !is_cube()) + 1, site);
  ++ring.returns_taken;
}

void wait_for_room(Ring& ring, Split split, Site site) {
  ring.push_split = split;
  if (ring.pushed >= ring.slots && ring.pushed % period(ring) == 0) take_return(ring, site);
}

void return_space(Ring& ring, Split split, Site site) {
  if (++ring.freed % period(ring) != 0) return;
  partners(ring, split).signal(reading_pipe(ring), entry_flag(ring, is_cube()) + 1, site);
}

}  // namespace

void OtherCores::signal(int pipe, int id, Site site) const {
  if (architecture == Architecture::A2A3) {
    return synchronise({SyncKind::SignalCores, pipe, pipe, id, kCubeAndVectors, site});
  }
  synchronise({SyncKind::SetIntraBlock, pipe, pipe, id, 0, site});
  if (both && is_cube()) synchronise({SyncKind::SetIntraBlock, pipe, pipe, id + kSecondVectorCore, 0, site});
}

void OtherCores::wait(int pipe, int id, Site site) const {
  if (architecture == Architecture::A2A3) return synchronise({SyncKind::WaitCores, PIPE_S, PIPE_S, id, 0, site});
  synchronise({SyncKind::WaitIntraBlock, pipe, pipe, id, 0, site});
  if (both && is_cube()) synchronise({SyncKind::WaitIntraBlock, pipe, pipe, id + kSecondVectorCore, 0, site});
}

GlobalOperand Ring::allocate_view(GlobalOperand view, Split split, Site site) {
  wait_for_room(*this, split, site);
  return view_of_entry(*this, pushed, !is_cube(), view, split);
}

void Ring::push_view(Split split, Site site) {
  ++pushed;
  partners(*this, split).signal(writing_pipe(), entry_flag(*this, !is_cube()), site);
}

GlobalOperand Ring::pop_view(GlobalOperand view, Split split, Site site) {
  partners(*this, split).wait(reading_pipe(*this), entry_flag(*this, is_cube()), site);
  return view_of_entry(*this, popped++, is_cube(), view, split);
}

void Ring::free_view(Split split, Site site) { return_space(*this, split, site); }

void Ring::push(const TileOperand& tile, const TileOperand& own, Split split, Site site) {
  const bool to_cube = !is_cube();
  admit_other_pipe(tile, site);
  wait_for_room(*this, split, site);
  if (is_through_gm(*this) && to_cube) {
    issue(ops::tstore_plain, {tile, global_slot(*this, pushed, to_cube, tile, split)}, site);
  } else if (is_through_gm(*this)) {
    issue(ops::tstore_from_acc, {tile, {}, global_slot(*this, pushed, to_cube, tile, split)}, site);
  } else {
    (to_cube ? move_to_cube : move_to_vectors)(tile, own, local_slot(*this, pushed, to_cube), split, site);
  }
  push_view(split, site);
}

void Ring::pop(TileOperand& tile, Split split, Site site) {
  const bool to_cube = is_cube();
  partners(*this, split).wait(reading_pipe(*this), entry_flag(*this, to_cube), site);
  tile.address = local_slot(*this, popped, to_cube);
  if (is_through_gm(*this)) {
    issue(ops::tload, {tile, global_slot(*this, popped, to_cube, tile, split)}, site);
    return_space(*this, split, site);
  }
  ++popped;
}

// On A2/A3 the pop has already returned the space.
void Ring::free(Split split, Site site) {
  if (is_through_gm(*this)) return;
  if (std::exchange(is_used_off_pipe, false)) drain_pipes(site);
  return_space(*this, split, site);
}

void Ring::admit_other_pipe(const TileOperand& tile, Site site) {
  if (!inserts_barriers || is_through_gm(*this) || popped == freed || tile.space != Space::Ub) return;
  if (tile.address - ub_slots >= local_slots * slot_bytes) return;
  drain_pipes(site);
  is_used_off_pipe = true;
}

void Ring::close() {
  while (slots != 0 && returns_taken < pushed / period(*this)) take_return(*this, declared);
}

}  // namespace ascsim::isa::text
