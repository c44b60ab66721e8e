// LoadData, Mmad and Fixpipe.
#include "ascendc/cube.hpp"

#include "ascendc/fixpipe.hpp"
#include "isa/ascendc/copy_ends.hpp"
#include "isa/machine/cube/instructions.hpp"
#include "isa/machine/memory/instructions.hpp"

namespace ascsim::ascendc {
namespace {

using AscendC::LoadData2DParams, AscendC::LoadData2DParamsV2, AscendC::LoadData2dTransposeParamsV2;

bool is_into_l0(const Ends& ends, Space from) { return ends.is(from, Space::L0a) || ends.is(from, Space::L0b); }

void load_window(Lowering& out, const Ends& ends, DType type, const LoadData2DParamsV2& window) {
  if (!is_into_l0(ends, Space::L1) && !ends.is(Space::Gm, Space::L1)) ends.refuse_path();
  if (ends.source.space == Space::Gm) out.write(Register::SourceParameters, static_cast<uint64_t>(window.srcStride));
  emit(out, StripLoad{ends.dst, ends.source, window.mStartPosition, window.kStartPosition, window.mStep, window.kStep,
                      window.srcStride, window.dstStride, type, window.ifTranspose});
}

void lower_strips(Call& call, const CubeLoad<LoadData2DParamsV2>& load) {
  load_window(call.out, Ends(call, load.ends), load.ends.dst.type, load.params);
}

void lower_scales(Call& call, const CubeLoad<AscendC::LoadData2DMxParams>& load) {
  const Ends ends(call, load.ends);
  if (!is_into_l0(ends, Space::L1)) ends.refuse_path();
  const AscendC::LoadData2DMxParams& window = load.params;
  emit(call.out, ScaleLoad{scales_of(ends.dst), ends.source, window.xStartPosition, window.yStartPosition, window.xStep,
                           window.yStep, window.srcStride, window.dstStride});
}

// The 950 takes a series for a window that is one fractal high.
void lower_series(Call& call, const CubeLoad<LoadData2DParams>& load) {
  const Ends ends(call, load.ends);
  const LoadData2DParams& series = load.params;
  const DType type = load.ends.dst.type;
  if (call.out.on_a5())
    return load_window(
        call.out, ends, type,
        {0, series.startIndex, 1, series.repeatTimes, series.srcStride, series.dstGap + 1, series.ifTranspose, 0});
  if (!is_into_l0(ends, Space::L1) && !is_into_l0(ends, Space::Gm) && !ends.is(Space::Gm, Space::L1))
    ends.refuse_path();
  emit(call.out, SeriesLoad{ends.dst, ends.source, series.startIndex, series.repeatTimes, series.srcStride,
                            series.dstGap, type, series.ifTranspose && ends.source.space == Space::L1});
}

void lower_squares(Call& call, const CubeLoad<LoadData2dTransposeParamsV2>& load) {
  const Ends ends(call, load.ends);
  if (!is_into_l0(ends, Space::L1) || (call.out.on_a5() && ends.dst.space == Space::L0a)) ends.refuse_path();
  const LoadData2dTransposeParamsV2& series = load.params;
  emit(call.out, SquareLoad{ends.dst, ends.source, series.startIndex, series.repeatTimes, series.srcStride,
                            series.dstGap, series.dstFracGap, load.ends.dst.type, false, series.srcFracGap});
}

void lower_image(Call& call, const CubeLoad<ImageWindow>& given) {
  Lowering& out = call.out;
  const Ends ends(call, given.ends);
  if (!is_into_l0(ends, Space::L1)) ends.refuse_path();
  const ImageWindow& window = given.params;
  ImageLoad load = window.load;
  load.to = ends.dst;
  load.from = ends.source;
  load.type = given.ends.dst.type;
  if (window.sets_map) out.write(Register::FeatureMap, window.map);
  if (window.padding.is_present) out.write(Register::Padding, word_pattern(window.padding.bits, size_of(load.type)));
  if (out.on_a5() && !window.has_own_stride) {
    const auto fractals = static_cast<uint64_t>(ceil_div(load.transposes ? load.cols : load.rows, kFractalLines));
    out.write(Register::ImageRepeat, image_repeat::kTargetStride.holding(fractals), image_repeat::kTargetStride.mask());
  }
  emit(out, load);
}

void fill(Call& call, const CubeFill& given) {
  const Space space = given.dst.space;
  if (space != Space::L1 && (call.out.on_a5() || (space != Space::L0a && space != Space::L0b)))
    refuse("it fills L1, and on A2/A3 also L0A and L0B", "fill UB with Duplicate, and L0A or L0B by way of L1");
  emit(call.out, BufferFill{call.at(given.dst),
                            given.repeats,
                            given.length,
                            given.gap,
                            {word_pattern(given.scalar.bits, size_of(given.dst.type)), true}});
}

void multiply(Call& call, const Multiplication& given) {
  const AscendC::MmadParams& params = given.params;
  CubeProduct product{call.in(Space::L0c, given.c), call.in(Space::L0a, given.a), call.in(Space::L0b, given.b)};
  product.is_scaled = given.is_scaled;
  if (given.is_scaled && !(call.out.on_a5() && cube_multiplies_scaled(given.a.type, given.b.type, given.c.type))) {
    refuse("an MX product needs the 950, two 8-bit floats or two 4-bit floats, and a C of float",
           "give A and B elements of one width");
  }
  if (!given.is_scaled && !cube_multiplies(given.a.type, given.b.type, given.c.type, call.out.architecture())) {
    refuse(fmt::format("the cube does not multiply {} by {} into {}, or ascsim does not support that",
                       name_of(given.a.type), name_of(given.b.type), name_of(given.c.type)),
           "give A and B one type, and C float or, for int8_t, int32_t");
  }
  const bool has_bias = given.bias.space != Space::Gm;
  const bool is_from_table = has_bias ? given.bias.space == Space::Bias : params.cmatrixSource;
  // The bias table comes first; the manual has cmatrixInitVal ignored then.
  product.start = is_from_table && (has_bias || !params.cmatrixInitVal) ? SumStart::Bias
                  : params.cmatrixInitVal && !params.isBias             ? SumStart::Zero
                                                                        : SumStart::Accumulator;
  if (has_bias && is_from_table) product.bias = call.at(given.bias);
  product.m = params.m;
  product.k = params.k;
  product.n = params.n;
  product.a_type = given.a.type;
  product.b_type = given.b.type;
  product.unit_flag = static_cast<UnitFlag>(params.unitFlag);
  product.aligns_k = params.kDirectionAlign && !call.out.on_a5();
  product.keeps_fractals = params.disableGemv && call.out.on_a5();
  emit(call.out, product);
}

void prepare(Call& call, const Drain& given, const FixPipeMove& move) {
  using namespace nd_parameters;
  Lowering& out = call.out;
  const auto holding = [](const BitField& field, int64_t value) { return field.holding(static_cast<uint64_t>(value)); };
  if (move.layout != Layout::Nz) {
    const int64_t dst_stride =
        given.matrices > 1 ? out.field(given.dst_matrix_stride, out.on_a5() ? 32 : 16, "dstNdStride") : 0;
    out.write(Register::NdParameters, holding(kMatrices, given.matrices) |
                                          holding(kFromStride, given.source_matrix_stride) |
                                          holding(kToStride, dst_stride));
  }
  if (move.layout == Layout::Dn) out.write(Register::ChannelParameters, holding(kRowStepOfDn, given.row_step));
  if (scaling_of(move.mode) == Scaling::Scalar) out.write(Register::QuantScalar, given.scale);
  if (scaling_of(move.mode) == Scaling::PerColumn) {
    const int64_t bytes = round_up(move.cols * int64_t{sizeof(uint64_t)}, kScaleTableUnit);
    emit(out, TableLoad{{0, Space::Scaling},
                        call.in(Space::L1, given.scales),
                        1,
                        bytes / table_load_unit(Space::Scaling, out.architecture())});
    out.write(Register::FixPipeTables, 0);
  }
  if (given.waits_for_pipe || scaling_of(move.mode) == Scaling::PerColumn) out.barrier(Pipe::Fix);
}

void drain_sums(Call& call, const Drain& given) {
  const Ends ends(call, given.ends);
  if (ends.source.space != Space::L0c || ends.dst.space > Space::L1) ends.refuse_path();
  FixPipeMove move = given.move;
  move.to = ends.dst;
  move.from = ends.source;
  move.to_type = given.ends.dst.type;
  move.from_type = given.ends.source.type;
  if (call.out.on_a5() && given.counts_nz_in_blocks && move.layout == Layout::Nz)
    move.to_stride *= kBlockBytes / size_of(move.to_type);
  if (!call.out.on_a5() && move.layout == Layout::Dn)
    refuse("only the 950's FixPipe writes columns", "use CFG_ROW_MAJOR or CFG_NZ");
  if (given.prepares) prepare(call, given, move);
  emit(call.out, move);
}

}  // namespace

// Its two words hold the window's four numbers in 16 bits each, and the filter's six in 8.
ImageWindow window_of(const AscendC::LoadData3DParamsV2Pro& params) {
  const auto extent = [&](int index) { return static_cast<int64_t>(BitField{16 * index, 16}.of(params.extConfig)); };
  const auto pair = [&](int index) {
    return Extent2d{static_cast<int64_t>(BitField{16 * index, 8}.of(params.filterConfig)),
                    static_cast<int64_t>(BitField{16 * index + 8, 8}.of(params.filterConfig))};
  };
  const Extent2d filter{pair(1).width + (params.filterSizeW ? 256 : 0),
                        pair(1).height + (params.filterSizeH ? 256 : 0)};
  return {{{},
           {},
           extent(0),
           extent(1),
           extent(2),
           extent(3),
           pair(0),
           filter,
           pair(2),
           params.channelSize,
           {},
           params.enTranspose,
           params.fMatrixCtrl}};
}

namespace ops {
const DefinitionOf<CubeLoad<LoadData2DParams>> load_series = define_call(CoreKind::Cube, lower_series);
const DefinitionOf<CubeLoad<LoadData2DParamsV2>> load_strips = define_call(CoreKind::Cube, lower_strips);
const DefinitionOf<CubeLoad<LoadData2dTransposeParamsV2>> load_squares = define_call(CoreKind::Cube, lower_squares);
const DefinitionOf<CubeLoad<ImageWindow>> load_image = define_call(CoreKind::Cube, lower_image);
const DefinitionOf<CubeLoad<AscendC::LoadData2DMxParams>> load_scales = define_call(CoreKind::Cube, lower_scales);
const DefinitionOf<CubeFill> cube_fill = define_call(CoreKind::Cube, fill);
const DefinitionOf<Multiplication> multiplication = define_call(CoreKind::Cube, multiply);
const DefinitionOf<Drain> drain = define_call(CoreKind::Cube, drain_sums);
}  // namespace ops

}  // namespace ascsim::ascendc
