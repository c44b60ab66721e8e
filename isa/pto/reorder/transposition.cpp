// TTRANS of a matrix.
#include "isa/pto/reorder/transposition.hpp"

#include <algorithm>

#include "pto/instructions/transpose.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kListBlocks = int64_t{2} * kAddressesPerRegister;

// The first of the two registers with each list. Bytes need a second list on each side, for a band's other 16 lines.
constexpr std::array<int64_t, 2> kDstRegisters = {0, 6}, kSourceRegisters = {2, 4};

template <typename AddressOf>
void write_list(Lowering& out, int64_t first_register, AddressOf address_of_entry) {
  for (int64_t entry = 0; entry < kListBlocks;) {
    AddressListWrite write{first_register + entry / kAddressesPerRegister};
    for (uint32_t& address : write.addresses) address = static_cast<uint32_t>(address_of_entry(entry++));
    emit(out, write);
  }
}

int64_t origin_of(const Address& address) {
  constexpr int64_t kReachOfBlockNumbers = kBlockBytes << 16;
  return address.offset / kReachOfBlockNumbers * kReachOfBlockNumbers;
}

// From the band at `row` and the block at `col` on.
void transpose_bands(Lowering& out, const Transposition& matrix, const Rows& tmp, int64_t row, int64_t col,
                     int64_t repeats, Repeats direction) {
  const int64_t size = size_of(matrix.type), height = matrix.band_height(), source_pitch = matrix.source_pitch * size;
  const size_t lists = size == 1 ? 2 : 1;
  const int64_t blocks_per_line = height * size / kBlockBytes;
  std::array<int64_t, 2> meant{};
  for (size_t list = 0; list < lists; ++list) {
    const int64_t skipped = static_cast<int64_t>(list) * kListBlocks;
    meant[list] = std::clamp<int64_t>(matrix.rows - row - skipped, 0, kListBlocks);
    write_list(out, kSourceRegisters[list], [&](int64_t entry) {
      return entry < meant[list] ? matrix.source.offset + (row + skipped + entry) * source_pitch + col * size : 0;
    });
    write_list(out, kDstRegisters[list], [&](int64_t entry) {
      return tmp.first.offset + (col + skipped + entry / blocks_per_line) * tmp.pitch + row * size +
             entry % blocks_per_line * kBlockBytes;
    });
  }

  // A single repeat would lie a stride away from the addresses.
  const bool goes_down = direction == Repeats::GoDown;
  const int64_t dst_stride = repeats == 1 ? 0
                             : goes_down  ? blocks_per_line
                                          : matrix.block_width() * tmp.pitch / kBlockBytes;
  const int64_t source_stride = repeats == 1 ? 0 : goes_down ? height * source_pitch / kBlockBytes : 1;
  for (size_t from = 0; from < lists; ++from) {
    for (size_t to = 0; to < lists; ++to) {
      emit(out,
           ListTranspose{size,
                         {kDstRegisters[to], dst_stride, from == 1, tmp.first.tile, origin_of(tmp.first)},
                         {kSourceRegisters[from], source_stride, to == 1, matrix.source.tile, origin_of(matrix.source)},
                         repeats,
                         meant[from]});
    }
  }
}

void transpose_tile(Lowering& out, const TileTranspose& call) {
  const auto& [dst, src, tmp] = call;
  const Rectangle part = valid_part(src);
  const Transposition matrix{src.type, at(dst), at(src), part.rows, part.cols, dst.layout == Layout::Nd ? dst.cols : 1,
                             src.cols};
  if (dst.layout == Layout::Nd) require_room(out, dst, {part.cols, part.rows});
  if (dst.layout != Layout::Nd && part.rows > 1) {
    out.report(Problem::Kind::Harmful, "writes the columns of a column-major result over each other, as on a board",
               "give it a row-major result");
  }

  if (out.on_a5()) {
    const VectorStep copy = loop_with_gaps(VectorClass::Unary, src.type, {part.cols, part.rows});
    return emit_function(out, {matrix.by_elements()}, {matrix.step(), copy});
  }
  if (matrix.dst_pitch % matrix.band_height() != 0 || matrix.source_pitch % matrix.block_width() != 0)
    return emit_between_vector_work(out, matrix.by_elements());
  transpose_through(out, matrix, out.scratch(tmp), Repeats::GoDown);
}

}  // namespace

Shuffle Transposition::by_elements(int64_t count) const {
  return {
      size_of(type), dst, source, {{{cols, dst_pitch, 1}, {rows, 1, source_pitch}, {count, rows * cols, rows * cols}}}};
}

VectorStep Transposition::step(int64_t count) const {
  return {VectorClass::Transpose, size_of(type) <= 2, count * ceil_div(rows, kFractalLines),
          ceil_div(cols, block_width())};
}

void transpose_through(Lowering& out, const Transposition& matrix, const Address& tmp, Repeats repeats) {
  const int64_t size = size_of(matrix.type), height = matrix.band_height(), width = matrix.block_width();
  const Rows lines{tmp, round_up(matrix.rows, height) * size};
  const int64_t bands = matrix.rows / height, blocks = ceil_div(matrix.cols, width);
  if (repeats == Repeats::GoDown) {
    for (int64_t block = 0; block < blocks && bands > 0; ++block)
      transpose_bands(out, matrix, lines, 0, block * width, bands, repeats);
  } else {
    for (int64_t band = 0; band < bands; ++band) transpose_bands(out, matrix, lines, band * height, 0, blocks, repeats);
  }
  if (matrix.rows % height != 0) transpose_bands(out, matrix, lines, bands * height, 0, blocks, Repeats::GoAlong);

  out.barrier();
  const int64_t length = ceil_div(matrix.rows, width);
  emit(out, UbCopy{matrix.dst, tmp, matrix.cols, length, lines.pitch / kBlockBytes - length,
                   matrix.dst_pitch / width - length});
}

namespace ops {
const DefinitionOf<TileTranspose> ttrans = define<TileTranspose>(signatures::ttrans, transpose_tile);
}  // namespace ops

}  // namespace ascsim::isa
