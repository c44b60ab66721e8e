#include "isa/matmul/product.hpp"

namespace ascsim::ascendc {
namespace {

// `whole` is the matrix as it is stored, and `part` this core's share. A buffer of the core holds only the latter.
Operand operand_of(const MatrixKind& kind, const MatmulInput& input, bool has_k_in_lines, MatmulShape whole,
                   const MatmulShape& part, bool goes_by_whole) {
  Operand operand{input.place, kind.type, kind.format == CubeFormat::NZ || input.place.space == Space::L1,
                  has_k_in_lines != (kind.format == CubeFormat::COLUMN_MAJOR)};
  operand.constant = input.constant;
  // Unless both vector cores pass the same, one must not find the other's in L1.
  const bool is_own = core_registers.core_kind == CoreKind::Vector && !kind.is_shared;
  operand.version = 2 * uint64_t{input.version} + (is_own ? static_cast<uint64_t>(core_registers.subblock_id) : 0);
  const bool is_in_ub = input.place.space == Space::Ub, is_on_950 = core_registers.architecture == Architecture::A5;
  if (input.place.space == Space::L1 ? !goes_by_whole : is_in_ub && (is_on_950 || operand.has_fractals)) whole = part;
  if (kind.type == DType::U16 && operand.has_fractals) {
    operand.pitch = whole.k;
  } else if (operand.has_fractals) {
    operand.pitch = round_up(operand.has_k_in_lines ? whole.m : whole.k, kFractalLines);
  } else {
    operand.pitch = round_up(operand.has_k_in_lines ? whole.k : whole.m, is_in_ub && is_on_950 ? operand.line() : 1);
  }
  return operand;
}

}  // namespace

TCubeTiling merged_tiling(const MatmulKind& kind, const TCubeTiling* given) {
  TCubeTiling tiling = given != nullptr ? *given : kind.constants;
  using T = TCubeTiling;
  for (const auto field : {&T::baseM, &T::baseN, &T::baseK, &T::depthA1, &T::depthB1, &T::stepM, &T::stepN, &T::stepKa,
                           &T::stepKb, &T::dbL0A, &T::dbL0B, &T::dbL0C, &T::mxTypePara}) {
    if (kind.constants.*field > 0) tiling.*field = kind.constants.*field;
  }
  if (given == nullptr) {
    std::tie(tiling.M, tiling.N, tiling.Ka, tiling.Kb) =
        std::tie(tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK, tiling.singleCoreK);
  }
  if (kind.config.scheduleType == ScheduleType::OUTER_PRODUCT && kind.config.iterateOrder != IterateOrder::UNDEF)
    tiling.iterateOrder = static_cast<int32_t>(kind.config.iterateOrder);
  return tiling;
}

Product product_of(const MatmulKind& kind, const MatmulSettings& settings) {
  const TCubeTiling& tiling = settings.tiling;
  const MatmulShape& part = settings.part;
  const bool goes_by_whole = core_registers.architecture == Architecture::A5 && kind.config.doMultiDataLoad;
  const auto side = [&](const MatrixKind& of, const MatmulInput& input, bool is_left, int64_t k_unit) {
    const MatmulShape whole{is_left ? tiling.M : tiling.N, 0, ceil_div(is_left ? tiling.Ka : tiling.Kb, k_unit)};
    return operand_of(of, input, is_left != input.is_transposed, whole,
                      {is_left ? part.m : part.n, 0, ceil_div(part.k, k_unit)}, goes_by_whole);
  };
  const auto row = [&](const MatrixKind& of, const MatmulInput& input) {
    return operand_of(of, input, true, {}, {}, false);
  };
  Product product{&kind, tiling, part, side(kind.a, settings.a, true, 1), side(kind.b, settings.b, false, 1)};
  product.a.load = kind.load_a;
  product.b.load = kind.load_b;
  if (kind.is_scaled) {
    product.a_scales = side(kind.a_scales, settings.a_scales, true, 2 * kScaleGroup);
    product.b_scales = side(kind.b_scales, settings.b_scales, false, 2 * kScaleGroup);
  }
  if (settings.has_bias) product.bias = row(kind.bias, settings.bias);
  product.scales = row({.type = DType::U64}, settings.scales);
  product.scale = settings.scale;
  product.user_info = settings.user_info;
  product.user_data = settings.user_data;
  return product;
}

int64_t result_pitch(const MatmulKind& kind, const MatmulSettings& settings, Space space) {
  const bool is_global = space == Space::Gm;
  if (kind.c.format == CubeFormat::NZ) return is_global ? settings.tiling.M : round_up(settings.part.m, kFractalLines);
  if (kind.c.format == CubeFormat::COLUMN_MAJOR) return is_global ? settings.tiling.M : settings.part.m;
  const int64_t cols = settings.c_pitch != 0 ? settings.c_pitch : is_global ? settings.tiling.N : settings.part.n;
  return round_up(cols, kind.c.format == CubeFormat::ND_ALIGN ? kBlockBytes / size_of(kind.c.type) : 1);
}

int64_t span_of(const Operand& operand, int64_t side, int64_t k) {
  const bool has_k_across = operand.has_k_in_lines && !(operand.type == DType::U16 && operand.has_fractals);
  const int64_t lines = has_k_across ? side : k, depth = has_k_across ? k : side;
  if (operand.has_fractals) return ceil_div(depth, operand.line()) * operand.pitch * kBlockBytes;
  return operand.bytes_of((lines - 1) * operand.pitch + depth);
}

}  // namespace ascsim::ascendc
