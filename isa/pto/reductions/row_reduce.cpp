// TROWSUM, TROWMAX, TROWMIN and TROWPROD.
#include <fmt/format.h>

#include "isa/machine/scalar/access.hpp"
#include "isa/pto/reductions/functions.hpp"

namespace ascsim::isa {
namespace reductions {
namespace {

using Group = VectorReduction::Group;

// Four shapes of 8192 floats are reduced block by block, which is much faster.
bool goes_by_blocks(const RowReduction& call) {
  const TileOperand &dst = call.dst, &src = call.src;
  return src.type == DType::F32 && dst.layout == Layout::Dn && has_full_rows(dst) && is_full(src) &&
         src.rows * src.cols == 8192 && src.rows >= 8 && src.rows <= 64;
}

// Blocks are reduced where that leaves whole blocks or the result. Otherwise neighbouring blocks are combined.
void reduce_by_blocks(Lowering& out, VectorOpcode opcode, const RowReduction& call) {
  constexpr DType kType = DType::F32;
  constexpr int64_t kBlock = lanes_per_block(kType), kLanes = lanes_per_repeat(kType);
  const Address tmp = out.scratch(call.tmp);
  for (int64_t width = call.src.cols; width > 1; out.barrier()) {
    const int64_t repeats = call.src.rows * width / kLanes;
    if (width >= kLanes || width == kBlock) {
      const VectorOperand source{width == call.src.cols ? at(call.src) : tmp};
      emit(out, VectorReduction{opcode, Group::Block, kType, width == kBlock ? at(call.dst) : tmp, 1, source, repeats});
      width /= kBlock;
    } else {
      const VectorOperand even{tmp, 2, 2 * kBlocksPerRepeat}, odd{tmp + kBlockBytes, 2, 2 * kBlocksPerRepeat};
      emit(out,
           VectorOperation{.opcode = opcode, .type = kType, .dst = {tmp}, .a = even, .b = odd, .repeats = repeats / 2});
      width /= 2;
    }
  }
}

// The strips of 256 bytes are combined into the first of `tmp`, which is then reduced.
class Strips {
 public:
  Strips(Lowering& out, VectorOpcode opcode, const RowReduction& call)
      : out_(out),
        operation_{opcode, call.src.type},
        part_(valid_part(call.src)),
        lanes_(lanes_per_repeat(call.src.type)),
        dst_(rows_of(call.dst)),
        src_(Rows::of(call.src)),
        tmp_{out.scratch(call.tmp), call.tmp.cols * size_of(call.src.type)} {}

  void reduce() const {
    if (part_.cols <= lanes_) return finish(src_, part_.cols);
    const int64_t whole = part_.cols / lanes_;
    if (whole == 1 && tmp_.pitch < kRepeatBytes) {
      return out_.report(
          Problem::Kind::Harmful,
          fmt::format("does nothing at all, as on a board: the rows of its tmp tile have {} bytes, and it "
                      "needs {}",
                      tmp_.pitch, kRepeatBytes),
          fmt::format("give the tmp tile at least {} x {} elements, row-major", part_.rows, lanes_));
    }
    const bool sums = operation_.opcode == VectorOpcode::Add;
    const int64_t pairs = sums ? whole / 2 : std::min<int64_t>(whole / 2, 1);
    require_scratch_rows(out_, tmp_, part_.rows, std::max<int64_t>(pairs, 1) * kRepeatBytes, operation_.type);

    if (whole == 1) copy_first_strip();
    for (int64_t pair = 0; pair < pairs; ++pair) combine(pair, strip(src_, 2 * pair), strip(src_, 2 * pair + 1));
    if (sums && whole > 1 && whole % 2 == 1) combine(0, tmp_, strip(src_, whole - 1));
    if (part_.cols % lanes_ != 0) combine_ragged(strip(src_, whole));
    for (int64_t next = 2; !sums && next < whole; ++next) combine(0, tmp_, strip(src_, next));
    for (int64_t left = pairs; left > 1; left /= 2) {
      for (int64_t pair = 0; pair < left / 2; ++pair) combine(pair, strip(tmp_, 2 * pair), strip(tmp_, 2 * pair + 1));
      if (left % 2 == 1) combine(left / 2 - 1, strip(tmp_, left / 2 - 1), strip(tmp_, left - 1));
    }
    finish(tmp_, lanes_);
  }

 private:
  static Rows strip(const Rows& rows, int64_t number) { return shifted(rows, number * kRepeatBytes); }

  void copy_first_strip() const {
    emit(out_, UbCopy{tmp_.first, src_.first, part_.rows, kBlocksPerRepeat, src_.pitch / kBlockBytes - kBlocksPerRepeat,
                      tmp_.pitch / kBlockBytes - kBlocksPerRepeat});
    out_.barrier();
  }

  void row_by_row(const Pass& pass) const {
    for (int64_t row = 0; row < part_.rows; ++row) pass.along(row, 0, 1);
  }

  void combine(int64_t into, const Rows& a, const Rows& b) const {
    const Pass pass(out_, operation_, strip(tmp_, into), a, b);
    if (pass.can_go_down()) {
      begin_counting(out_, part_.rows * lanes_);
      pass.down(0, 0, 0);
      end_counting(out_);
    } else {
      row_by_row(pass);
    }
    out_.barrier();
  }

  void combine_ragged(const Rows& last) const {
    const Pass pass(out_, operation_, tmp_, tmp_, last);
    out_.set_mask_to_first(part_.cols % lanes_);
    if (pass.can_go_down()) {
      for_each_group_of_rows(part_.rows, [&](int64_t first, int64_t count) { pass.down(first, 0, count); });
    } else {
      row_by_row(pass);
    }
    out_.set_full_mask();
    out_.barrier();
  }

  void finish(const Rows& source, int64_t cols) const {
    const DType type = operation_.type;
    reduce_short_rows(out_,
                      {operation_.opcode, Group::Repeat, type, dst_.first, dst_.pitch / size_of(type),
                       going_down(source), part_.rows},
                      cols, dst_.pitch);
    cols == lanes_ ? end_counting(out_) : out_.set_full_mask();
  }

  Lowering& out_;
  VectorOperation operation_;
  Rectangle part_;
  int64_t lanes_;
  Rows dst_, src_, tmp_;
};

// Only the product is taken in this way for reals.
uint64_t identity_bits(VectorOpcode opcode, DType type) {
  const uint64_t sign = uint64_t{1} << (element_bits(type) - 1);
  if (opcode != VectorOpcode::Multiply)
    return opcode == VectorOpcode::Add ? 0 : opcode == VectorOpcode::Max ? sign : sign - 1;
  return type == DType::F32 ? bits_of(1.0F) : type == DType::F16 ? bits_of(half(1.0F)) : 1;
}

// The scalar unit works in float, and rounds to half only at the end.
ScalarLoop fold_block(Binary operation, DType type, const Address& block, const Address& result) {
  return {{elements_of({result}, Access::Write, 1, size_of(type), type), run_at(block, Access::Read, kBlockBytes)},
          lanes_per_block(type) + 1,
          [=](const CoreMemory& memory) {
            with_lane_type(type, [&]<typename Lane>(Lane) {
              std::array<Lane, lanes_per_block(DType::F16)> storage{};
              const std::span lanes(storage.data(), lanes_per_block(type));
              read_lanes(type, memory.at(block), lanes);
              for (const Lane& lane : lanes.subspan(1)) apply(operation, lanes.data(), &lane, lanes.first(1));
              write_lanes(type, lanes.first(1), memory.at(result));
            });
          }};
}

// No reducing instruction multiplies or takes integers. So each row's blocks are combined one at a time.
void reduce_with_scalar_unit(Lowering& out, VectorOpcode opcode, const RowReduction& call) {
  const DType type = call.src.type;
  const Rectangle part = valid_part(call.src);
  const int64_t per_block = lanes_per_block(type);
  const VectorOperand tmp{out.scratch(call.tmp)};
  out.set_count_mode(true);
  for (int64_t row = 0; row < part.rows; ++row) {
    out.set_mask(0, per_block);
    emit(out, VectorOperation{.opcode = VectorOpcode::Duplicate,
                              .type = type,
                              .dst = tmp,
                              .scalar = {identity_bits(opcode, type), true}});
    out.barrier();
    for (int64_t col = 0; col < part.cols; col += per_block) {
      if (part.cols - col < per_block) out.set_mask(0, part.cols - col);
      emit(out, VectorOperation{.opcode = opcode, .type = type, .dst = tmp, .a = tmp, .b = {at(call.src, row, col)}});
      out.barrier();
    }
    out.hand_over(Pipe::Vector, Pipe::Scalar);
    emit(out, fold_block(binary_of(opcode), type, tmp.address, start_of(rows_of(call.dst), row)));
    out.hand_over(Pipe::Scalar, Pipe::Vector);
  }
  end_counting(out);
}

DefinitionOf<RowReduction> row_reduction(const Signature& signature, VectorOpcode opcode) {
  return define<RowReduction>(signature, [opcode](Lowering& out, const RowReduction& call) {
    const Rectangle part = valid_part(call.src);
    const bool is_by_instructions = opcode != VectorOpcode::Multiply && is_real(call.src.type);
    const bool writes_nothing = part.cols == 0 && is_by_instructions && !out.on_a5();
    require_filled(out, call.dst.valid_rows, writes_nothing ? 0 : part.rows, "rows");
    if (out.on_a5()) return emit(out, function_of(call, binary_of(opcode)));
    if (!is_by_instructions) return reduce_with_scalar_unit(out, opcode, call);
    goes_by_blocks(call) ? reduce_by_blocks(out, opcode, call) : Strips(out, opcode, call).reduce();
  });
}

}  // namespace
}  // namespace reductions

namespace ops {
const DefinitionOf<RowReduction> trowsum = reductions::row_reduction(signatures::trowsum, VectorOpcode::Add);
const DefinitionOf<RowReduction> trowmax = reductions::row_reduction(signatures::trowmax, VectorOpcode::Max);
const DefinitionOf<RowReduction> trowmin = reductions::row_reduction(signatures::trowmin, VectorOpcode::Min);
const DefinitionOf<RowReduction> trowprod = reductions::row_reduction(signatures::trowprod, VectorOpcode::Multiply);
}  // namespace ops

}  // namespace ascsim::isa
