#include "isa/matmul/staging.hpp"

#include "isa/matmul/results.hpp"
#include "isa/matmul/service.hpp"

namespace ascsim::ascendc {

void stage(const Issuer& issuer, Operand& operand, int64_t bytes) {
  if (operand.place.space != Space::Ub) return;
  const uint64_t copy = staging_for(operand.place.address);
  Tensor source = operand.place.local;
  source.type = DType::U8;
  for (const Pipe producer : {Pipe::Vector, Pipe::Mte2, Pipe::Scalar}) issuer.hand_over(producer, Pipe::Mte3);
  issue(ops::burst_copy,
        {issuer.name,
         {reinterpret_cast<const void*>(copy)},
         {{.type = DType::U8}, source},
         BurstCopy::Unit::Bytes,
         1,
         bytes},
        issuer.site);
  operand.place = {Space::Gm, copy};
}

Lines lines_of(const Product& product, const Tile& tile, int64_t pitch) {
  if (pitch == 0) return {0, 1, dense_bytes(product, tile, Space::Ub), 0};
  const int64_t size = size_of(product.kind->c.type), offset = offset_of(product, tile, pitch) * size;
  const int64_t width = strip_width(product);
  const Lines lines = product.kind->c.format == CubeFormat::NZ
                          ? Lines{offset, ceil_div(tile.cols, width), tile.rows * width * size, pitch * width * size}
                          : Lines{offset, tile.rows, tile.cols * size, pitch * size};
  if (lines.pitch % kBlockBytes == 0 && lines.bytes != lines.pitch) return lines;
  return {offset, 1, (lines.count - 1) * lines.pitch + lines.bytes, 0};
}

// A queue for loads orders the copy by itself, if the kernel does not wait for it.
void bring_into_ub(const Issuer& issuer, uint64_t from, const MatrixPlace& to, const Lines& lines, bool is_awaited) {
  Tensor dst = to.local;
  const bool is_left_to_queue = !is_awaited && dst.is_of_queue && dst.route.producer == Pipe::Mte2;
  dst.type = DType::U8;
  dst.address += static_cast<uint32_t>(lines.offset);
  if (!is_left_to_queue) {
    issuer.hand_over(Pipe::Vector, Pipe::Mte2);
    issuer.hand_over(Pipe::Mte3, Pipe::Mte2);
  }
  const int64_t gap = lines.count == 1 ? 0 : lines.pitch - lines.bytes;
  issue(ops::burst_copy,
        {issuer.name,
         pointer_to({Space::Gm, from}, lines.offset),
         {dst, {.type = DType::U8}},
         BurstCopy::Unit::Bytes,
         lines.count,
         lines.bytes,
         gap,
         gap / kBlockBytes},
        issuer.site);
  if (!is_left_to_queue) issuer.hand_over(Pipe::Mte2, Pipe::Scalar);
}

}  // namespace ascsim::ascendc
