#include "isa/matmul/results.hpp"

#include <fmt/format.h>

#include "ascendc/fixpipe.hpp"
#include "isa/ascendc/call.hpp"

namespace ascsim::ascendc {
namespace {

QuantMode_t conversion_of(const Issuer& issuer, const Product& product) {
  const Scaling scaling = product.scales.place.is_given() ? Scaling::PerColumn
                          : product.scale.is_present      ? Scaling::Scalar
                                                          : Scaling::None;
  const DType from = product.sum_type(), to = product.kind->c.type;
  for (const Scaling tried : {scaling, Scaling::None}) {
    if (const FixPipeMode found = fixpipe_mode(from, to, tried, core_registers.architecture); found.exists)
      return found.mode;
  }
  stop_kernel(issuer.name, Problem::Kind::Fatal,
              fmt::format("cannot turn sums of {} into a C of {}{}", name_of(from), name_of(to),
                          scaling == Scaling::None ? " without a scale" : ""),
              "call SetQuantScalar or SetQuantVector first, or choose another type for C", issuer.site);
}

void set_atomic_mode(const Issuer& issuer, DType type, int64_t mode) {
  constexpr std::array kTypes = {DType::F32, DType::F16, DType::I16, DType::I32, DType::I8, DType::BF16};
  const auto number = static_cast<uint64_t>(std::ranges::find(kTypes, type) - kTypes.begin()) + 1;
  write_control(control::kAtomicType, mode == 0 ? 0 : number, issuer.site);
  if (mode != 0) write_control(control::kAtomicOperation, static_cast<uint64_t>(mode - 1), issuer.site);
}

void call_back(const Product& product, const Tile& tile, const Drain& drain, int64_t bytes) {
  const FixPipeMove& move = drain.move;
  const AscendC::DataCopyOutParams params{
      .quantMode = move.mode,
      .cBurstNum = static_cast<uint16_t>(ceil_div(move.cols, kFractalLines)),
      .burstLen = static_cast<uint16_t>(move.rows * kFractalLines * size_of(product.sum_type()) / kBlockBytes),
      .srcStride = static_cast<uint16_t>((move.from_stride - move.rows) * 2),
      .dstStride = static_cast<uint32_t>(move.to_stride),
      .oriNSize = static_cast<uint16_t>(move.cols),
      .quantScalar = drain.scale,
      .cbufWorkspaceAddr = drain.scales.address,
      .curM = static_cast<int32_t>(tile.row),
      .curN = static_cast<int32_t>(tile.col)};
  product.kind->store(drain.global.data,
                      {AscendC::TPosition::CO1, drain.ends.source.address, static_cast<uint32_t>(bytes)}, &params,
                      product.user_info, product.user_data);
}

}  // namespace

bool is_stored_whole(const Product& product, const Tile& tile, const Sums& sums) {
  return sums.rows - tile.rows < kFractalLines && sums.cols - tile.cols < kFractalLines &&
         product.kind->policy < MatmulPolicyKind::SplitRows;
}

int64_t dense_bytes(const Product& product, const Tile& tile, Space space) {
  const CubeFormat format = product.kind->c.format;
  const int64_t lines = format == CubeFormat::NZ             ? round_up(tile.cols, strip_width(product))
                        : format == CubeFormat::COLUMN_MAJOR ? tile.cols
                        : product.kind->policy == MatmulPolicyKind::SplitRows ? ceil_div(tile.rows, 2)
                                                                              : tile.rows;
  return lines * dense_pitch(product, tile, space) * size_of(product.kind->c.type);
}

void load_row(const Issuer& issuer, const Operand& row, const Interval& cols, int64_t address) {
  const int64_t halves = row.bytes_of(cols.count) / 2;
  issue(ops::copy_to_fractals,
        {issuer.name,
         pointer_to(row.place, row.bytes_of(cols.first)),
         {tensor_in(Space::L1, DType::U16, address), {.type = DType::U16}},
         {1, 1, halves, 0, halves, 1, 1, 0}},
        issuer.site);
}

void store_sums(const Issuer& issuer, const Product& product, const Tile& tile, const Sums& sums, const Result& result,
                int64_t scales_in_l1) {
  const MatmulKind& kind = *product.kind;
  const int64_t size = size_of(kind.c.type), offset = offset_of(product, tile, result.pitch) * size;
  const int64_t pitch = result.pitch != 0 ? result.pitch : dense_pitch(product, tile, result.place.space);
  const Layout layout = kind.c.format == CubeFormat::NZ             ? Layout::Nz
                        : kind.c.format == CubeFormat::COLUMN_MAJOR ? Layout::Dn
                                                                    : Layout::Nd;
  const FixPipeSplit split = kind.policy == MatmulPolicyKind::SplitRows      ? FixPipeSplit::Rows
                             : kind.policy == MatmulPolicyKind::SplitColumns ? FixPipeSplit::Columns
                                                                             : FixPipeSplit::None;
  const int64_t unit = layout == Layout::Nz                    ? strip_width(product)
                       : kind.c.format == CubeFormat::ND_ALIGN ? kBlockBytes / size
                                                               : 1;
  const bool is_global = result.place.space == Space::Gm;
  const Drain drain{
      .name = issuer.name,
      .global = is_global ? pointer_to(result.place, offset) : GlobalPointer{},
      .ends = {tensor_in(result.place.space, kind.c.type,
                         is_global ? 0 : static_cast<int64_t>(result.place.address) + offset),
               tensor_in(Space::L0c, product.sum_type(), sums.address), result.partner},
      .move = {.cols = std::min(round_up(tile.cols, unit), sums.cols),
               .rows = round_up(tile.rows, split == FixPipeSplit::Rows ? 2 : 1),
               .to_stride = layout == Layout::Nz ? pitch * unit * size / kBlockBytes : pitch,
               .from_stride = sums.rows,
               .layout = layout,
               .mode = conversion_of(issuer, product),
               .relu = kind.config.enableRelu ? FixPipeRelu::Plain : FixPipeRelu::None,
               .unit_flag = sums.has_unit_flag ? UnitFlag::Flip : UnitFlag::Off,
               .halves_strips = kind.config.isEnableChannelSplit,
               .split = split},
      .counts_nz_in_blocks = true,
      .prepares = true,
      .scale = product.scale.bits,
      .scales = product.scales.place.is_given() ? tensor_in(Space::L1, DType::U64, scales_in_l1) : Tensor{},
      .waits_for_pipe = false};
  if (product.scales.place.is_given()) issuer.barrier(Pipe::Fix);
  if (result.atomic != 0) set_atomic_mode(issuer, kind.c.type, result.atomic);
  kind.store != nullptr ? call_back(product, tile, drain, 4 * sums.rows * sums.cols)
                        : issue(ops::drain, drain, issuer.site);
  if (result.atomic != 0) set_atomic_mode(issuer, kind.c.type, 0);
}

}  // namespace ascsim::ascendc
