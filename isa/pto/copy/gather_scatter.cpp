// MGATHER and MSCATTER. The scalar unit reads each index, and then starts a copy for its row or moves its element.
#include <utility>

#include "isa/machine/memory/atomic.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/pto/copy/table.hpp"

namespace ascsim::isa {
namespace {

using namespace copies;

using enum Pipe;

// By this flag A5's vector core tells the cube core that the staging area is full.
constexpr int kStagedFlag = 2;
constexpr int64_t kCacheLineBytes = 64;

class Walk {
 public:
  Walk(Lowering& out, const Table& table) : out_(out), table_(table), call_(table.call()) {}

  void hand_over(std::initializer_list<Pipe> finished, std::initializer_list<Pipe> waiting) const {
    for (const Pipe from : finished) {
      for (const Pipe to : waiting) out_.hand_over(from, to);
    }
  }

  // Where the indices are not known, they are taken to count up through the table.
  std::optional<int64_t> read_slot(int64_t row, int64_t col = 0) {
    const auto guess = static_cast<uint64_t>((call_.by_rows ? row : row * table_.part().cols + col) % table_.slots());
    const auto index = static_cast<uint32_t>(out_.read(table_.index_address(row, col), kIndexBytes, guess));
    const std::optional<int64_t> slot = table_.slot_of(index);
    if (slot >= table_.slots() && !std::exchange(has_strayed_, true)) {
      out_.report(
          Problem::Kind::Harmful,
          "finds that " + table_.describe_stray(index) + "; a board goes there all the same, and so does this run",
          "keep the indices in range, and let the instruction wait for whatever writes them");
    }
    return slot;
  }

  // By the scalar unit, an element at a time.
  void clear(const Address& first, int64_t elements) const {
    const Region cleared = scalar_region(first, Access::Write, elements);
    out_.add("store", {Scalar, {cleared}, scalar_work(elements, first.space == Space::Gm)},
             [cleared](const CoreMemory& memory) {
               fill_elements(DType::U8, 0, memory.at(cleared.space, cleared.base), cleared.burst);
             });
  }

  // In the order of the tile's memory.
  void move_elements(Direction direction) {
    const Rectangle& part = table_.part();
    const int64_t width =
        call_.tile.space == Space::Ub && has_fractals(call_.tile) ? call_.tile.fractal_cols : part.cols;
    for (int64_t first = 0; first < part.cols; first += width) {
      for (int64_t row = 0; row < part.rows; ++row) {
        for (int64_t col = first; col < std::min(first + width, part.cols); ++col) move_element(row, col, direction);
      }
    }
  }

  // A row of an NZ table has 32 bytes in each strip.
  void copy_row(int64_t row, int64_t slot, Direction direction) const {
    const GlobalOperand& table = call_.global;
    const int64_t size = size_of(table.type);
    const bool is_nz = table.layout == Layout::Nz;
    ByteCopy copy{.element_bytes = size, .bytes = is_nz ? kBlockBytes : table_.part().cols * size};
    if (is_nz) {
      copy.bursts = table.shape[1];
      copy.global_gap = table.stride[1] * size - kBlockBytes;
      copy.local_gap = call_.tile.rows - 1;
    }
    for (int64_t col = 0; col < table_.part().cols; col += copy.bursts * copy.bytes / size) {
      copy.dst = at(call_.tile, row, col);
      copy.source = table_.address(slot, col);
      if (direction == Direction::Store) std::swap(copy.dst, copy.source);
      emit(out_, copy);
    }
  }

 private:
  static ScalarWork scalar_work(int64_t accesses, bool is_global) {
    return {.memory_accesses = accesses, .route = is_global ? ScalarRoute::Cache : ScalarRoute::Direct};
  }

  Region scalar_region(const Address& first, Access access, int64_t elements = 1) const {
    Region region = run_at(first, access, elements * size_of(call_.tile.type));
    region.alignment = size_of(call_.tile.type);
    return region;
  }

  void move_element(int64_t row, int64_t col, Direction direction) {
    const std::optional<int64_t> slot = read_slot(row, col);
    const Address element = table_.element_address(row, col);
    if (!slot) {
      if (direction == Direction::Load && element.space == Space::Ub) clear(element, 1);
      return;
    }
    const Address in_table = table_.address(*slot);
    const Address to = direction == Direction::Load ? element : in_table;
    const Address from = direction == Direction::Load ? in_table : element;
    Plan plan{Scalar, {scalar_region(to, Access::Write), scalar_region(from, Access::Read)}};
    if (call_.update != pto::ScatterAtomicOp::None) plan.footprint.push_back(scalar_region(to, Access::Read));
    plan.work = scalar_work(std::ssize(plan.footprint), true);
    out_.add("load and store", std::move(plan),
             [to, from, update = call_.update, type = call_.tile.type](const CoreMemory& memory) {
               update_element(update, type, memory.at(from), memory.at(to));
             });
  }

  Lowering& out_;
  const Table& table_;
  const TableAccess& call_;
  bool has_strayed_ = false;
};

int64_t elements_of(const TileOperand& tile) { return int64_t{tile.rows} * tile.cols; }

// The checks know a line only by the call's own pointer, so each of these stands for a flush of all.
void flush_staging_area(Lowering& out, const TileOperand& tile) {
  for (int64_t done = 0; done < elements_of(tile) * size_of(tile.type); done += kCacheLineBytes)
    out.add("dcci", {Scalar, {}, ScalarWork{.waits_for_l2 = true, .route = ScalarRoute::FlushAll}}, nullptr);
  out.add("dsb", {Scalar, {}, ScalarWork{.route = ScalarRoute::Fence}}, nullptr);
}

void gather_elements_to_l1(Lowering& out, const Table& table) {
  const TileOperand& tile = table.call().tile;
  const Address staging = table.element_address(0, 0);
  if (table.call().for_l1.issuer == CoreKind::Vector) {
    gather_by_threads(out, table);
    out.hand_over(Vector, Scalar);
    flush_staging_area(out, tile);
    return out.synchronise({SyncKind::SetIntraBlock, PIPE_S, PIPE_S, kStagedFlag});
  }
  if (table.call().for_l1.uses_threads) {
    out.synchronise({SyncKind::WaitIntraBlock, PIPE_MTE2, PIPE_MTE2, kStagedFlag});
  } else {
    Walk walk(out, table);
    walk.clear(staging, elements_of(tile));
    walk.move_elements(Direction::Load);
    flush_staging_area(out, tile);
    out.hand_over(Scalar, Mte2);
  }
  const int64_t bytes = elements_of(tile) * size_of(tile.type);
  if (out.on_a5()) return emit(out, PitchedCopy{{}, at(tile), staging, size_of(tile.type), 1, bytes});
  emit(out, BlockCopy{{}, at(tile), staging, 1, bytes / kBlockBytes});
}

// Where rows are laid over zeros, the library counts on their order. Here a barrier or a flag says so to the checks.
void gather_rows_to_l1(Lowering& out, const Table& table) {
  const TableAccess& call = table.call();
  if (call.beyond == Beyond::Drop) {
    emit(out, BufferFill{at(call.tile), call.tile.cols / call.tile.fractal_cols, call.tile.rows, 0, {0, true}});
    out.barrier(Mte2);
  }
  if (out.on_a5()) set_fractal_layout(out, {.strip_pitch = call.tile.rows});
  Walk walk(out, table);
  for (int64_t row = 0; row < table.part().rows; ++row) {
    if (const auto slot = walk.read_slot(row))
      load_strips(out, call.tile, row, table.address(*slot), 1, table.part().cols, 0);
  }
  out.hand_over(Scalar, Mte2);
}

void gather_rows(Lowering& out, const Table& table) {
  const TileOperand& tile = table.call().tile;
  Walk walk(out, table);
  walk.hand_over({Vector, Mte3}, {Scalar});
  if (table.call().beyond == Beyond::Drop) out.may_touch(Scalar, region_of(tile, Access::Write, table.part()));
  if (table.call().beyond == Beyond::Drop && has_fractals(tile)) {
    walk.clear(at(tile), elements_of(tile));
    out.hand_over(Scalar, Mte2);
  }
  for (int64_t row = 0; row < table.part().rows; ++row) {
    if (const auto slot = walk.read_slot(row)) {
      walk.copy_row(row, *slot, Direction::Load);
    } else if (!has_fractals(tile)) {
      walk.clear(at(tile, row), table.part().cols);
    }
  }
  out.hand_over(Scalar, Mte2);
  walk.hand_over({Mte2, Scalar}, {Vector, Mte3});
}

// Sums may land in any order. A plain row waits for the one before, so that the last writer wins.
void scatter_rows(Lowering& out, const Table& table) {
  const bool adds = table.call().update == pto::ScatterAtomicOp::Add;
  Walk walk(out, table);
  walk.hand_over({Vector, Mte2}, {Scalar});
  if (adds) begin_atomic_add(out, table.call().tile.type);
  require_atomic_type(out, table.call().tile.type);
  out.hand_over(Scalar, Mte3);
  for (int64_t row = 0; row < table.part().rows; ++row) {
    const auto slot = walk.read_slot(row);
    if (slot) walk.copy_row(row, *slot, Direction::Store);
    if (slot && !adds) out.hand_over(Mte3, Scalar);
  }
  if (adds) {
    out.hand_over(Mte3, Scalar);
    end_atomic_mode(out);
    walk.hand_over({Scalar}, {Vector, Mte2});
  }
  walk.hand_over({Mte3}, {Vector, Mte2});
}

void move_elements(Lowering& out, const Table& table, Direction direction) {
  Walk walk(out, table);
  out.hand_over(Vector, Scalar);
  if (!out.on_a5()) walk.hand_over({Mte2, Mte3}, {Scalar});
  walk.move_elements(direction);
  out.hand_over(Scalar, Vector);
  if (!out.on_a5()) walk.hand_over({Scalar}, {Mte2, Mte3});
}

// A5 starts no threads for a single element.
bool uses_threads(const Lowering& out, const TableAccess& call) {
  const TileOperand& tile = call.tile;
  if (tile.space == Space::L1) return call.for_l1.uses_threads;
  return out.on_a5() && (call.by_rows || !tile.has_static_shape() || tile.valid_rows != 1 || tile.valid_cols != 1);
}

void lower_gather(Lowering& out, const TableAccess& call) {
  const Table table(out, call);
  if (!uses_threads(out, call)) out.may_touch(call.by_rows ? Mte2 : Scalar, table.region(Access::Read));
  if (call.tile.space == Space::L1) return (call.by_rows ? gather_rows_to_l1 : gather_elements_to_l1)(out, table);
  if (uses_threads(out, call)) return gather_by_threads(out, table);
  call.by_rows ? gather_rows(out, table) : move_elements(out, table, Direction::Load);
}

void lower_scatter(Lowering& out, const TableAccess& call) {
  const Table table(out, call);
  if (uses_threads(out, call)) return scatter_by_threads(out, table);
  const Access access = call.update == pto::ScatterAtomicOp::None ? Access::Write : Access::Update;
  out.may_touch(call.by_rows ? Mte3 : Scalar, table.region(access));
  call.by_rows ? scatter_rows(out, table) : move_elements(out, table, Direction::Store);
}

}  // namespace

namespace ops {
const DefinitionOf<TableAccess> mgather = define<TableAccess>(signatures::mgather, lower_gather);
const DefinitionOf<TableAccess> mscatter = define<TableAccess>(signatures::mscatter, lower_scatter);
}  // namespace ops

}  // namespace ascsim::isa
