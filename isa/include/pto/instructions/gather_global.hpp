// Gathering from a table in global memory, and scattering into one.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition mgather, mgather_staged, mscatter;
}  // namespace ops

// What becomes of an index beyond the table.
enum class Beyond : uint8_t { Report, Clamp, Wrap, Drop };

struct TableAccess {
  bool by_rows = true;  // an index names a row; otherwise an element
  Beyond beyond = Beyond::Report;
  pto::ScatterAtomicOp update = pto::ScatterAtomicOp::None;
  bool last_wins = false;  // A5 searches for the last writer of each slot
  bool threaded = false;   // A5's vector core fills the staging area

  // A Mat tile takes its indices from global memory, and its single elements through a staging area there.
  GlobalOperand indices = {};
  const void* staging = nullptr;

  // The rest describes one step.
  Pipe pipe = Pipe::Scalar;
  int64_t only_row = -1;
};

// These issue the several steps that the instruction takes on the target.
void issue_table_gather(const Operands& operands, Architecture target, const Call& call);
void issue_table_scatter(const Operands& operands, Architecture target, const Call& call);

constexpr Beyond beyond_of(pto::GatherOOB mode) { return static_cast<Beyond>(mode); }

constexpr Beyond beyond_of(pto::ScatterOOB mode) {
  constexpr Beyond kInOrder[] = {Beyond::Report, Beyond::Drop, Beyond::Clamp, Beyond::Wrap};
  return kInOrder[static_cast<int>(mode)];
}

template <typename Data, typename Table, typename Index>
consteval void check_table_types() {
  using T = typename Data::DType;
  static_assert(Real<T> || (std::is_integral_v<T> && sizeof(T) <= 4) ||
                    (kTargetIsA5 && OneOf<T, float8_e4m3_t, float8_e5m2_t, hifloat8_t>),
                "a table holds half, bfloat16_t, float or integers of up to 32 bits; on A5 also 8-bit floats");
  static_assert(AnyGlobal<Table> && OneOf<typename Table::DType, T>, "the table is a GlobalTensor of the tile's type");
  static_assert(OneOf<typename Index::DType, int32_t, uint32_t>, "indices into a table are int32_t or uint32_t");
}

template <pto::Coalesce Mode, typename Data, typename Table, typename Index>
consteval void check_vector_table() {
  check_table_types<Data, Table, Index>();
  if constexpr (kTargetIsA5) {
    static_assert(UnboxedVector<Data> && UnboxedVector<Index> && layout_of<Table>() == Layout::Nd,
                  "on A5 ascsim pairs an ND table with Vec tiles without fractals");
  } else {
    static_assert(Data::Loc == pto::TileType::Vec && layout_of<Data>() == layout_of<Table>() &&
                      layout_of<Data>() != Layout::Dn && PlainVectors<Index>,
                  "A2/A3 pairs an ND table with an ND Vec tile or an NZ table with an NZ one, by row-major indices");
  }
  const auto agree = [](int a, int b) { return a == pto::DYNAMIC || b == pto::DYNAMIC || a == b; };
  if constexpr (Mode == pto::Coalesce::Row) {
    static_assert((agree(Index::ValidRow, 1) && agree(Index::ValidCol, Data::ValidRow)) ||
                      (kTargetIsA5 && agree(Index::ValidCol, 1) && agree(Index::ValidRow, Data::ValidRow)),
                  "Coalesce::Row takes a row of indices, one for each row of the tile; A5 also takes a column");
  } else {
    static_assert(agree(Index::ValidRow, Data::ValidRow) && agree(Index::ValidCol, Data::ValidCol),
                  "Coalesce::Elem takes indices of the tile's valid shape");
  }
}

template <typename Dst, typename Table, typename Index>
Operands gather_to_l1(const Dst& dst, const Table& table, const Index& indices, TableAccess access) {
  check_table_types<Dst, Table, Index>();
  static_assert(Dst::Loc == pto::TileType::Mat && layout_of<Dst>() == Layout::Nz && layout_of<Table>() == Layout::Nd,
                "with indices in global memory, MGATHER fills an NZ Mat tile from an ND table");
  static_assert(AnyGlobal<Index>, "MGATHER into a Mat tile takes its indices from a GlobalTensor");
  access.indices = operand(indices);
  return {.tiles = {operand(dst)}, .global = operand(table), .settings = Settings::of(access)};
}

template <typename T>
consteval bool has_scatter_update(pto::ScatterAtomicOp update) {
  if (update == pto::ScatterAtomicOp::None) return true;
  if (update != pto::ScatterAtomicOp::Add) return kTargetIsA5 && sizeof(T) == 4;
  return Real<T> || (kTargetIsA5 ? sizeof(T) == 4 : std::is_signed_v<T>);
}

}  // namespace ascsim::isa

namespace pto {

template <Coalesce Mode = Coalesce::Row, GatherOOB Oob = GatherOOB::Undefined, typename Dst, typename Table,
          typename Index>
RecordEvent MGATHER(Dst& dst, Table& table, Index& indices, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  constexpr TableAccess kAccess{.by_rows = Mode == Coalesce::Row, .beyond = beyond_of(Oob)};
  if constexpr (Dst::Loc == TileType::Mat) {
    static_assert(Mode == Coalesce::Row, "Coalesce::Elem into a Mat tile needs a fourth operand, the scratch tensor");
    issue_table_gather(gather_to_l1(dst, table, indices, kAccess), kTarget, ASCSIM_CALL);
  } else {
    check_vector_table<Mode, Dst, Table, Index>();
    issue_table_gather(
        {.tiles = {operand(dst), operand(indices)}, .global = operand(table), .settings = Settings::of(kAccess)},
        kTarget, ASCSIM_CALL);
  }
  return {site};
}

template <Coalesce Mode, GatherOOB Oob = GatherOOB::Undefined, GatherExec Exec = GatherExec::Scalar, typename Dst,
          typename Table, typename Index, ascsim_isa::AnyGlobal Scratch>
RecordEvent MGATHER(Dst& dst, Table& table, Index& indices, Scratch& scratch, ASCSIM_SITE) {
  using namespace ascsim_isa;
  static_assert(Mode == Coalesce::Elem && SameElements<Dst, Scratch>,
                "the scratch tensor belongs to Coalesce::Elem, and has the tile's type");
  static_assert(kTargetIsA5 || Exec == GatherExec::Scalar, "GatherExec::Simt exists on A5 only");
  const TableAccess access{
      .by_rows = false, .beyond = beyond_of(Oob), .threaded = Exec == GatherExec::Simt, .staging = scratch.data()};
  issue_table_gather(gather_to_l1(dst, table, indices, access), kTarget, Call{site});
  return {site};
}

template <Coalesce Mode = Coalesce::Row, ScatterAtomicOp Atomic = ScatterAtomicOp::None,
          ScatterOOB Oob = ScatterOOB::Undefined, ScatterConflict Conflict = ScatterConflict::Last, typename Table,
          typename Src, typename Index>
RecordEvent MSCATTER(Table& table, Src& src, Index& indices, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  check_vector_table<Mode, Src, Table, Index>();
  static_assert(has_scatter_update<typename Src::DType>(Atomic),
                "MSCATTER adds reals, and signed integers on A2/A3 or 32-bit ones on A5; Max and Min need A5 and "
                "32-bit elements");
  static_assert(kTargetIsA5 || Conflict == ScatterConflict::Last, "ScatterConflict exists on A5 only");
  constexpr TableAccess kAccess{.by_rows = Mode == Coalesce::Row,
                                .beyond = beyond_of(Oob),
                                .update = Atomic,
                                .last_wins = Atomic == ScatterAtomicOp::None && Conflict == ScatterConflict::Last};
  issue_table_scatter(
      {.tiles = {operand(src), operand(indices)}, .global = operand(table), .settings = Settings::of(kAccess)}, kTarget,
      ASCSIM_CALL);
  return {site};
}

}  // namespace pto
