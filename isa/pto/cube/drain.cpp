#include "isa/pto/cube/drain.hpp"

#include <fmt/format.h>

#include "isa/machine/cube/fixpipe_values.hpp"
#include "pto/common/fixpipe.hpp"

namespace ascsim::isa {
namespace {

void point_at_scales(Lowering& out, const TileOperand& scales, int64_t first_col) {
  const int64_t address = scales.address + first_col * kScaleBytes;
  if (address % kScaleTableUnit != 0) {
    out.report(Problem::Kind::Harmful,
               fmt::format("has its scales at {:#x}, but FixPipe reads them from a multiple of {}, as on a board",
                           address, kScaleTableUnit),
               "move the Scaling tile there");
  }
  out.write(Register::FixPipeTables, kScaleTable.holding(static_cast<uint64_t>(address / kScaleTableUnit)));
}

}  // namespace

FixPipeMove begin_drain(Lowering& out, const TileOperand& src, const TileOperand& scales, const DrainOptions& options,
                        DType to, int64_t first_col) {
  if (options.scaling == Scaling::Scalar && !options.is_latched) out.write(Register::QuantScalar, options.scale);
  if (!scales.is_absent()) point_at_scales(out, scales, first_col);
  const Rectangle valid = valid_part(src);
  return {.to = {},
          .from = at(src),
          .cols = valid.cols,
          .rows = valid.rows,
          .from_stride = src.compact ? round_up(valid.rows, kFractalLines) : src.rows,
          .to_type = to,
          .from_type = src.type,
          .mode = fixpipe_mode(src.type, to, options.scaling, out.architecture()).mode,
          .relu = options.relu ? FixPipeRelu::Plain : FixPipeRelu::None,
          .unit_flag = options.unit_flag};
}

void prepare_lines(Lowering& out, Layout layout) {
  if (layout != Layout::Nz) out.write(Register::NdParameters, nd_parameters::kMatrices.holding(1));
  if (layout == Layout::Dn) out.write(Register::ChannelParameters, kRowStepOfDn.holding(1));
}

namespace ops {
const DefinitionOf<ScaleLatch> latch_scales = define<ScaleLatch>(
    std::string_view(), [](Lowering& out, const ScaleLatch& call) { point_at_scales(out, call.scales, 0); });
}  // namespace ops

}  // namespace ascsim::isa
