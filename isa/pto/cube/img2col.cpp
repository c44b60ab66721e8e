// TIMG2COL.
#include "pto/instructions/img2col.hpp"

#include "isa/machine/cube/instructions.hpp"
#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {
namespace {

void unfold_tile(Lowering& out, const TileUnfolding& call) {
  if (!is_manual(call.mode)) {
    const ImageRegisterSet set = image_register_set(uses_set_b(call.mode), out.architecture());
    out.write(set.map, call.registers.map);
    out.write(set.repeat, call.registers.repeat);
    out.write(set.padding, call.registers.padding);
  }
  const ConvFilter& filter = call.filter;
  const Rectangle valid = valid_part(call.dst);
  emit(out, ImageLoad{.to = at(call.dst),
                      .from = at(call.src),
                      .cols = round_up(valid.cols, kBlockBytes / size_of(call.dst.type)),
                      .rows = valid.rows,
                      .col = call.col,
                      .row = call.row,
                      .stride = {filter.stride_width, filter.stride_height},
                      .filter = {filter.width, filter.height},
                      .dilation = {filter.dilation_width, filter.dilation_height},
                      .channels = filter.channels,
                      .type = call.dst.type,
                      .transposes = filter.transpose,
                      .uses_set_b = uses_set_b(call.mode)});
}

}  // namespace

namespace ops {
const DefinitionOf<TileUnfolding> timg2col = define<TileUnfolding>(signatures::timg2col, unfold_tile);
}  // namespace ops

}  // namespace ascsim::isa
