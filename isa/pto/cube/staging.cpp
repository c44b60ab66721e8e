// A5's TMOV, TEXTRACT and TINSERT from a vector core's UB to the cube core's L1. The copy keeps the source's layout.
#include "ascsim/cube/operand_move.hpp"
#include "isa/machine/memory/instructions.hpp"
#include "isa/machine/values/small_formats.hpp"
#include "isa/pto/cube/windows.hpp"

namespace ascsim::isa {
namespace {

Address in_l1(const StagingMove& call, int64_t offset = 0) {
  Address address = at(call.dst) + offset;
  address.owner = Owner::Cube;
  return address;
}

// The offset of a byte among strips of `height` lines, each line one block.
int64_t in_strips(int64_t height, int64_t line, int64_t byte) {
  return (byte / kBlockBytes * height + line) * kBlockBytes + byte % kBlockBytes;
}

void report_lost_bytes(Lowering& out, int64_t bytes) {
  if (bytes % kBlockBytes == 0) return;
  out.report(Problem::Kind::Harmful,
             fmt::format("copies whole blocks, and so leaves out the last {} bytes of a run of {}, as on a board",
                         bytes % kBlockBytes, bytes),
             "round the valid columns up to 32 bytes");
}

// The destination's valid shape, written without gaps.
void extract(Lowering& out, const StagingMove& call) {
  const TileOperand &dst = call.dst, &src = call.src;
  const Rectangle part = valid_part(dst);
  const int64_t size = size_of(src.type);
  report_outside(out, src, {part.rows, part.cols, call.row, call.col});
  if (src.layout == Layout::Nd) {
    report_lost_bytes(out, part.rows * part.cols * size);
    return emit(out, BlockCopy{.dst = in_l1(call),
                               .source = at(src) + (call.row * valid_part(src).cols + call.col) * size,
                               .length = part.rows * part.cols * size / kBlockBytes});
  }
  emit(out, BlockCopy{.dst = in_l1(call),
                      .source = at(src) + in_strips(src.rows, call.row, call.col * size),
                      .bursts = ceil_div(part.cols * size, kBlockBytes),
                      .length = round_up(part.rows, kFractalLines),
                      .source_gap = src.rows - dst.rows});
}

void insert_rows(Lowering& out, const StagingMove& call, const Rectangle& part) {
  const TileOperand &dst = call.dst, &src = call.src;
  const int64_t size = size_of(src.type), row_bytes = part.cols * size;
  report_outside(out, dst, part);
  BlockCopy copy{.dst = in_l1(call, (part.row * dst.cols + part.col) * size),
                 .source = at(src),
                 .length = ceil_div(part.rows * row_bytes, kBlockBytes)};
  if (row_bytes >= kBlockBytes && (part.cols != src.cols || part.cols != dst.cols)) {
    report_lost_bytes(out, row_bytes);
    copy.bursts = part.rows;
    copy.length = row_bytes / kBlockBytes;
    copy.source_gap = (src.cols * size - row_bytes) / kBlockBytes;
    copy.dst_gap = (dst.cols * size - row_bytes) / kBlockBytes;
  }
  emit(out, copy);
}

// A ZN tile holds the strips of its transpose, so a ZN destination receives an NZ source transposed.
void insert_strips(Lowering& out, const StagingMove& call, Rectangle part) {
  const TileOperand dst = runs_along_rows(call.dst) && call.pieces == 1 ? transposed(call.dst) : call.dst;
  int64_t source_height = call.src.rows;
  if (call.src.layout == Layout::Zn) {
    part = {part.cols, part.rows, part.col, part.row};
    const bool is_packed = call.src.compact || call.src.pad_to_fractal || call.src.spare_row;
    source_height = is_packed ? round_up(part.rows, kFractalLines) + (call.src.spare_row ? 1 : 0) : call.src.cols;
  }
  if (is_nibble(dst.type)) part = {part.rows, part.cols / 2, part.row, part.col / 2};
  report_outside(out, dst, part);
  const int64_t size = size_of(dst.type), strips = ceil_div(part.cols * size, kBlockBytes),
                share = strips / call.pieces;
  const int64_t lines = call.pieces == 1 ? part.rows : round_up(part.rows, kFractalLines);
  for (int64_t piece = 0; piece < call.pieces; ++piece) {
    const int64_t first = piece * share * kBlockBytes;
    emit(out, BlockCopy{.dst = in_l1(call, in_strips(dst.rows, part.row, part.col * size + first)),
                        .source = at(call.src) + in_strips(source_height, 0, first),
                        .bursts = piece + 1 == call.pieces ? strips - piece * share : share,
                        .length = lines,
                        .source_gap = source_height - lines,
                        .dst_gap = dst.rows - lines});
  }
}

void insert(Lowering& out, const StagingMove& call) {
  const Rectangle valid = valid_part(call.src), part{valid.rows, valid.cols, call.row, call.col};
  call.src.layout == Layout::Nd || call.src.layout == Layout::Zz ? insert_rows(out, call, part)
                                                                 : insert_strips(out, call, part);
}

}  // namespace

namespace ops {
const DefinitionOf<StagingMove> tmov_to_l1 = define<StagingMove>(signatures::tmov_to_l1, extract);
const DefinitionOf<StagingMove> textract_to_l1 = define<StagingMove>(signatures::textract_to_l1, extract);
const DefinitionOf<StagingMove> tinsert_to_l1 = define<StagingMove>(signatures::tinsert_to_l1, insert);
}  // namespace ops

}  // namespace ascsim::isa
