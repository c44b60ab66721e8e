#include "ascendc/reorder.hpp"

#include <cstring>

#include "ascsim/machine/registers.hpp"
#include "isa/ascendc/masks.hpp"
#include "isa/machine/reorder/instructions.hpp"
#include "isa/machine/reorder/lookup.hpp"
#include "isa/machine/scalar/access.hpp"
#include "isa/machine/vector/reduction.hpp"

namespace ascsim::ascendc {
namespace {

constexpr int64_t kUsableUbOnA5 = 248 << 10;

void broadcast_blocks(Call& call, const Broadcast& given) {
  const VectorOperand dst{call.in(Space::Ub, given.dst.tensor), given.dst.block_stride, given.dst.repeat_stride};
  emit(call.out, BlockBroadcast{given.source.type, dst, call.in(Space::Ub, given.source), given.repeats});
}

// `count` numbers in a row, from `first` plus `offset` on.
void write_numbers(DType type, uint64_t first, int64_t offset, int64_t count, std::byte* to) {
  with_lane_type(type, [&]<typename Lane>(Lane) {
    std::vector<Lane> numbers = make_lanes(count, read_lane<Lane>(type, &first));
    for (Lane& number : numbers) number += static_cast<Lane>(offset++);
    write_lanes(type, numbers, to);
  });
}

void number_by_function(Lowering& out, const Numbering& given, const VectorOperand& dst) {
  const DType type = given.dst.tensor.type;
  const Sweep sweep = Sweep::masked(out, given.lanes.repeats, lanes_per_repeat(type));
  const Stream stream(sweep, dst, type);
  VectorFunction function{.steps = {sweep.step(VectorClass::Unary, type)}};
  stream.add_to(function.footprint, sweep, Access::Write);
  function.values = [=, first = given.scalar.bits](const CoreMemory& memory) {
    for_each_batch(sweep, true, [&](const Batch& batch) {
      Stream::Buffer packed;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first
      std::byte* to = packed.data();
      for (const auto [lane, count] : batch.stretch.runs)
        write_numbers(type, first, batch.first_repeat * lanes_per_repeat(type) + lane, count,
                      std::exchange(to, to + count * size_of(type)));
      stream.write(memory, batch, packed.data());
    });
  };
  emit(out, std::move(function));
}

// On A2/A3 the scalar unit writes one block. The rest of a repeat, and then each further repeat, add to what is there.
void number(Call& call, const Numbering& given) {
  Lowering& out = call.out;
  const DType type = given.dst.tensor.type;
  const VectorOperand dst = operand_of(call, given.dst, given.lanes, type);
  if (out.on_a5()) return under_mask(out, given.lanes, type, [&] { number_by_function(out, given, dst); });

  const bool is_counted = given.lanes.form == Lanes::Form::Count;
  const int64_t size = size_of(type), lanes = lanes_per_repeat(type), per_block = kBlockBytes / size;
  const int64_t count = is_counted ? static_cast<int64_t>(std::min<uint64_t>(given.lanes.low, kUbBytesOnA2A3))
                                   : out.field(given.lanes.repeats, 8, "repeat count") * lanes;
  const Address seed = is_counted ? dst.address : Call::scratch();
  const int64_t by_hand = std::min(count, per_block);
  out.hand_over(Pipe::Vector, Pipe::Scalar);
  emit(out, ScalarLoop{{run_at(seed, Access::Write, by_hand * size)},
                       by_hand,
                       [=, first = given.scalar.bits](const CoreMemory& memory) {
                         write_numbers(type, first, 0, by_hand, memory.at(seed));
                       }});
  out.hand_over(Pipe::Scalar, Pipe::Vector);
  const auto add = [&](const Lanes& mask, const VectorOperand& to, int64_t offset) {
    ScalarOperand step{0, true};
    write_numbers(type, 0, offset, 1, reinterpret_cast<std::byte*>(&step.bits));
    under_mask(out, mask, type, [&] {
      emit(out, VectorOperation{.opcode = VectorOpcode::Add, .type = type, .dst = to, .a = {seed}, .scalar = step});
    });
  };
  for (int64_t done = per_block; done < std::min(count, lanes); done += per_block)
    add(first_lanes(std::min(per_block, count - done)), {seed + done * size}, done);
  if (count > per_block) out.barrier();
  for (int64_t done = is_counted ? lanes : 0; done < count; done += lanes)
    add(is_counted ? first_lanes(std::min(lanes, count - done)) : given.lanes,
        {dst.address + done / lanes * dst.repeat_stride * kBlockBytes, dst.block_stride}, done);
  if (is_counted) out.set_full_mask();
}

// The 950's gathers and scatters of elements, of any size.
void look_up_by_function(Lowering& out, const Lookup& table, DType type, const VectorOperand& packed,
                         const Address& offsets, int64_t repeats) {
  constexpr int64_t kOffsetBytes = 4;
  const int64_t lanes = lanes_per_repeat(type);
  const Sweep sweep = Sweep::masked(out, repeats, lanes);
  const auto walk = [=](const CoreMemory& memory, auto visit) {
    for_each_batch(sweep, true, [&](const Batch& batch) {
      for (const auto [first, count] : batch.stretch.runs) {
        for (int64_t lane = first; lane < first + count; ++lane) {
          visit(
              unsigned_at(memory.at(offsets + (batch.first_repeat * lanes + lane) * kOffsetBytes), kOffsetBytes),
              memory.at(packed.address + batch.first_repeat * packed.repeat_stride * kBlockBytes + lane * table.width));
        }
      }
    });
  };
  VectorFunction function{.steps = {sweep.step(VectorClass::Gather, type)},
                          .values = table.values(walk),
                          .list_indexed = table.lister(walk)};
  Stream(sweep, packed, type)
      .add_to(function.footprint, sweep, table.access == Access::Read ? Access::Write : Access::Read);
  Stream(sweep, {offsets, 1, lanes * kOffsetBytes / kBlockBytes}, DType::U32)
      .add_to(function.footprint, sweep, Access::Read);
  function.footprint.push_back(table.region());
  emit(out, std::move(function));
}

void look_up(Call& call, const Indexing& given) {
  Lowering& out = call.out;
  const bool scatters = given.kind == Indexing::Kind::Scatter, takes_blocks = given.kind == Indexing::Kind::Blocks;
  if (scatters) call.at(given.table);
  const DType type = given.table.type;
  const VectorOperand packed = operand_of(call, given.packed, given.lanes, type);
  const Address table = call.in(Space::Ub, given.table) + given.base, offsets = call.in(Space::Ub, given.offsets);
  const int64_t end = given.table.is_of_pipe ? given.table.end : out.on_a5() ? kUsableUbOnA5 : kUbBytesOnA2A3;
  const int64_t bytes = std::max(end - table.offset, size_of(type));
  under_mask(out, given.lanes, type, [&] {
    if (takes_blocks || !out.on_a5())
      return emit(out, VectorGather{takes_blocks ? DType::U32 : type, takes_blocks, packed, offsets, table,
                                    given.lanes.repeats, bytes});
    look_up_by_function(out, {table, bytes, size_of(type), scatters ? Access::Write : Access::Read}, type, packed,
                        offsets, given.lanes.repeats);
  });
}

// The scalar unit waits for the count of what was kept.
void compact(Call& call, const Compaction& given) {
  Lowering& out = call.out;
  const AscendC::GatherMaskParams& params = given.params;
  const VectorCompaction compaction{given.dst.type,
                                    call.in(Space::Ub, given.dst),
                                    {call.in(Space::Ub, given.source), params.src0BlockStride, params.src0RepeatStride},
                                    given.pattern,
                                    params.repeatTimes,
                                    given.pattern == 0 ? call.in(Space::Ub, given.bits) : Address{},
                                    params.src1RepeatStride};
  if (!given.is_counted && !out.on_a5()) out.set_count_mode(false);
  under_mask(out, given.is_counted ? counted(given.count) : Lanes{.form = Lanes::Form::Bits, .sets_mask = false},
             compaction.type, [&] { emit(out, compaction); });
  out.hand_over(Pipe::Vector, Pipe::Scalar);
  emit(out, ElementAccess{results::kKeptCount, sizeof(uint64_t)});
}

// A larger one than a square is timed as the squares that cover it. The vendor's sequence differs with the shape.
void transpose(Call& call, const Transposition& given) {
  const Address dst = call.in(Space::Ub, given.dst), source = call.in(Space::Ub, given.source);
  const int64_t size = size_of(given.dst.type), rows = call.out.field(given.rows, 20, "row count"),
                cols = call.out.field(given.cols, 20, "column count");
  const int64_t batches = call.out.field(given.batches, 16, "batch count"), bytes = batches * rows * cols * size;
  if (bytes == kFractalBytes && size == 2 && rows == cols) return emit(call.out, SquareTranspose{dst, source});
  const int64_t squares = batches * ceil_div(rows, kFractalLines) * ceil_div(cols * size, kBlockBytes);
  const Plan plan{Pipe::Vector,
                  {run_at(dst, Access::Write, bytes), run_at(source, Access::Read, bytes)},
                  work_of(call.out, VectorClass::Transpose, size, 2 * squares)};
  call.out.add("scatter_vnchwconv", plan, [=](const CoreMemory& memory) {
    const std::vector<std::byte> before(memory.at(source), memory.at(source + bytes));
    for (int64_t index = 0; index < bytes / size; ++index) {
      const int64_t within = index % (rows * cols), moved = index - within + within % cols * rows + within / cols;
      copy_bytes(before.data() + index * size, memory.at(dst + moved * size), size);
    }
  });
}

void transpose_listed(Call& call, const BlockTransposition& given) {
  for (int64_t which = 0; which < 4; ++which) {
    AddressListWrite write{which};
    std::copy_n((which < 2 ? given.dst : given.source) + which % 2 * kAddressesPerRegister, kAddressesPerRegister,
                write.addresses);
    emit(call.out, write);
  }
  const AscendC::TransDataTo5HDParams& params = given.params;
  emit(call.out, ListTranspose{given.element_bytes,
                               {0, params.dstRepStride, params.dstHighHalf},
                               {2, params.srcRepStride, params.srcHighHalf},
                               params.repeatTimes});
}

void shuffle_pair(Call& call, const Shuffle& given) {
  const std::array places = {call.in(Space::Ub, given.dst0), call.in(Space::Ub, given.dst1),
                             call.in(Space::Ub, given.source0), call.in(Space::Ub, given.source1)};
  const int64_t size = size_of(given.dst0.type), count = call.out.field(given.count, 20, "count"), bytes = count * size;
  VectorFunction function{.steps = {{VectorClass::Binary, size <= 2, 2, ceil_div(bytes, kRepeatBytes)}}};
  for (size_t i = 0; i < places.size(); ++i)
    function.footprint.push_back(run_at(places[i], i < 2 ? Access::Write : Access::Read, bytes));
  if (places[3].offset == places[2].offset + bytes) function.footprint.back().alignment = 1;
  function.values = [=, interleaves = given.interleaves](const CoreMemory& memory) {
    std::vector<std::byte> both(memory.at(places[2]), memory.at(places[2] + bytes));
    both.insert(both.end(), memory.at(places[3]), memory.at(places[3] + bytes));
    for (int64_t to = 0; to < 2 * count; ++to) {
      const int64_t from = interleaves ? to % 2 * count + to / 2 : to % count * 2 + to / count;
      copy_bytes(both.data() + from * size, memory.at(places[static_cast<size_t>(to / count)] + to % count * size),
                 size);
    }
  };
  emit(call.out, std::move(function));
}

}  // namespace

namespace ops {
const DefinitionOf<Broadcast> broadcast = define_call(CoreKind::Vector, broadcast_blocks);
const DefinitionOf<Numbering> numbering = define_call(CoreKind::Vector, number);
const DefinitionOf<Indexing> lookup = define_call(CoreKind::Vector, look_up);
const DefinitionOf<Compaction> compaction = define_call(CoreKind::Vector, compact);
const DefinitionOf<Transposition> transposition = define_call(CoreKind::Vector, transpose);
const DefinitionOf<BlockTransposition> block_transposition = define_call(CoreKind::Vector, transpose_listed);
const DefinitionOf<Shuffle> shuffle = define_call(CoreKind::Vector, shuffle_pair);
}  // namespace ops

}  // namespace ascsim::ascendc
