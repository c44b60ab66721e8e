// Gathering from a table in global memory, and scattering into one.
#pragma once

#include "ascsim/global_copy.hpp"

namespace ascsim::isa {

// What becomes of an index beyond the table.
enum class Beyond : uint8_t { Report, Clamp, Wrap, Drop };

constexpr Beyond beyond_of(pto::GatherOOB mode) { return static_cast<Beyond>(mode); }

constexpr Beyond beyond_of(pto::ScatterOOB mode) {
  constexpr Beyond kInOrder[] = {Beyond::Report, Beyond::Drop, Beyond::Clamp, Beyond::Wrap};
  return kInOrder[static_cast<int>(mode)];
}

// A Mat tile takes its indices from global memory, and its single elements through a staging area there.
struct GlobalIndices {
  DType type = DType::I32;
  int64_t offset = 0;  // in bytes from the table
  int64_t pitch = 0;   // in indices
  int64_t staging_offset = 0;
  bool uses_threads = false;  // A5's first vector core fills the staging area
  CoreKind issuer = CoreKind::Cube;
};

struct TableAccess {
  TileOperand tile;
  TileOperand indices;
  GlobalOperand global;
  bool by_rows = true;  // an index names a row; otherwise an element
  Beyond beyond = Beyond::Report;
  pto::ScatterAtomicOp update = pto::ScatterAtomicOp::None;
  bool last_wins = false;  // A5 searches for the last writer of each slot
  GlobalIndices for_l1 = {};
};

constexpr void check_layouts(Rules& rules, const TableAccess& call) {
  const Layout table = call.global.layout;
  if (call.indices.is_absent()) {
    rules.require(call.tile.space == Space::L1 && call.tile.layout == Layout::Nz && table == Layout::Nd,
                  "with indices in global memory fills an NZ Mat tile from an ND table", call.tile);
  } else if (rules.on_a5()) {
    rules.require_unboxed(call.tile, call.indices);
    rules.require(table == Layout::Nd, "on A5 takes an ND table in ascsim", call.tile);
  } else {
    rules.require_vec(call.tile);
    rules.require_plain(call.indices);
    rules.require(call.tile.layout == table && table != Layout::Dn,
                  "on A2/A3 pairs an ND table with an ND tile, or an NZ table with an NZ tile", call.tile);
  }
  rules.require(call.tile.layout != Layout::Nz ||
                    (call.tile.rows % 16 == 0 && call.tile.fractal_cols == block_elements(call.tile.type)),
                "needs an NZ tile of whole fractals of 512 bytes", call.tile);
}

constexpr void check(Rules& rules, const TableAccess& call) {
  using namespace types;
  using enum pto::ScatterAtomicOp;
  const TileOperand &tile = call.tile, &indices = call.indices;
  rules.require_elements(tile);
  rules.require(call.global.type == tile.type, "needs a table of the tile's element type", tile);
  rules.require_elements(indices, {kInt32});
  rules.require((set_of(call.for_l1.type) & kInt32) != 0, "takes indices of int32_t or uint32_t");
  check_layouts(rules, call);
  if (call.update == Add) rules.require_elements(tile, {kCommon | kBF16 | kOf<int8_t>, kReals | kBF16 | kInt32});
  if (call.update > Add) rules.require_elements(tile, {0, kF32 | kInt32});
  rules.require(rules.on_a5() || !call.for_l1.uses_threads, "has threads (GatherExec::Simt) on A5 only");
  if (indices.is_absent()) return;

  if (!call.by_rows) {
    return rules.require(
        may_equal(indices.valid_rows, tile.valid_rows) && may_equal(indices.valid_cols, tile.valid_cols),
        "needs an index for each element", indices);
  }
  rules.require(
      (may_equal(indices.valid_rows, 1) && may_equal(indices.valid_cols, tile.valid_rows)) ||
          (rules.on_a5() && may_equal(indices.valid_cols, 1) && may_equal(indices.valid_rows, tile.valid_rows)),
      "needs a row of indices (on A5 also a column) with one for each row of the tile", indices);
  rules.require(!rules.on_a5() || may_equal(call.global.shape[4], tile.valid_cols),
                "on A5 needs a table as wide as the tile's valid part", tile);
}

ASCSIM_INSTRUCTION(TableAccess, mgather, "MGATHER", kUpTo32, kUpTo32 | kFloat8 | set_of(DType::HiF8))
ASCSIM_INSTRUCTION(TableAccess, mscatter, "MSCATTER", kUpTo32, kUpTo32 | kFloat8 | set_of(DType::HiF8))

template <const Signature& Row, bool ByRows, Beyond Stray, pto::ScatterAtomicOp Update, typename T, typename G,
          typename Index>
TableAccess table_access(const T& tile, const G& table, const Index& indices) {
  ASCSIM_ENFORCE(Row,
                 TableAccess{static_operand<T>(), static_operand<Index>(), static_operand<G>(), ByRows, Stray, Update});
  return {operand(tile), operand(indices), operand(table), ByRows, Stray, Update};
}

// Either pointer may be the alias that goes past L2.
inline int64_t distance_between(const volatile void* from, const volatile void* to) {
  const auto plain = [](const volatile void* pointer) {
    return reinterpret_cast<uintptr_t>(pointer) % kUncachedOffset;
  };
  return static_cast<int64_t>(plain(to) - plain(from));
}

// Both kinds of core may make this call, and each does its share; a vector core has one only with threads.
template <Beyond Stray, bool UsesThreads, typename T, typename G, typename Index>
pto::RecordEvent gather_to_l1(const Call& call, const T& tile, const G& table, const Index& indices,
                              const volatile void* staging, bool by_rows) {
  static_assert(AnyGlobal<Index>, "MGATHER into a Mat tile takes its indices from a GlobalTensor");
  constexpr GlobalIndices kKnown{.type = dtype_of<typename Index::DType>(), .uses_threads = UsesThreads};
  ASCSIM_ENFORCE(
      signatures::mgather,
      TableAccess{.tile = static_operand<T>(), .indices = {}, .global = static_operand<G>(), .for_l1 = kKnown});
  const CoreKind issuer = core_registers.core_kind;
  if (issuer == CoreKind::Vector && (!UsesThreads || core_registers.subblock_id != 0)) {
    wait_for_events(call);
    return {call.site};
  }
  TableAccess access{operand(tile), {}, operand(table), by_rows, Stray};
  access.for_l1 = {kKnown.type,          distance_between(table.data(), indices.data()),
                   indices.GetStride(3), by_rows ? 0 : distance_between(table.data(), staging),
                   UsesThreads,          issuer};
  return issue(ops::mgather, access, call);
}

}  // namespace ascsim::isa

namespace pto {

template <Coalesce Mode = Coalesce::Row, GatherOOB Oob = GatherOOB::Undefined, typename Dst, typename Table,
          typename Index>
RecordEvent MGATHER(Dst& dst, Table& table, Index& indices, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  if constexpr (Dst::Loc == TileType::Mat) {
    static_assert(Mode == Coalesce::Row, "Coalesce::Elem into a Mat tile needs a fourth operand, the scratch tensor");
    return gather_to_l1<beyond_of(Oob), false>(ASCSIM_CALL, dst, table, indices, nullptr, true);
  } else {
    return issue(ops::mgather,
                 table_access<signatures::mgather, Mode == Coalesce::Row, beyond_of(Oob), ScatterAtomicOp::None>(
                     dst, table, indices),
                 ASCSIM_CALL);
  }
}

template <Coalesce Mode, GatherOOB Oob = GatherOOB::Undefined, GatherExec Exec = GatherExec::Scalar, typename Dst,
          typename Table, typename Index, ascsim_isa::AnyGlobal Scratch>
RecordEvent MGATHER(Dst& dst, Table& table, Index& indices, Scratch& scratch, ASCSIM_SITE) {
  using namespace ascsim_isa;
  static_assert(Mode == Coalesce::Elem && SameElements<Dst, Scratch>,
                "the scratch tensor belongs to Coalesce::Elem, and has the tile's type");
  return gather_to_l1<beyond_of(Oob), Exec == GatherExec::Simt>(Call{site}, dst, table, indices, scratch.data(), false);
}

template <Coalesce Mode = Coalesce::Row, ScatterAtomicOp Atomic = ScatterAtomicOp::None,
          ScatterOOB Oob = ScatterOOB::Undefined, ScatterConflict Conflict = ScatterConflict::Last, typename Table,
          typename Src, typename Index>
RecordEvent MSCATTER(Table& table, Src& src, Index& indices, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  static_assert(kTargetIsA5 || Conflict == ScatterConflict::Last, "ScatterConflict exists on A5 only");
  TableAccess access =
      table_access<signatures::mscatter, Mode == Coalesce::Row, beyond_of(Oob), Atomic>(src, table, indices);
  access.last_wins = Atomic == ScatterAtomicOp::None && Conflict == ScatterConflict::Last;
  return issue(ops::mscatter, access, ASCSIM_CALL);
}

}  // namespace pto
