#include "isa/text/instructions/scaled.hpp"

#include "isa/machine/units.hpp"
#include "pto/instructions/quantise_mx.hpp"
#include "pto/instructions/scaled_matmul.hpp"

namespace ascsim::isa::text::tiles {
namespace {

// `a` is the number of the left operand. Its scales, the right operand and that one's scales follow.
Issuer multiply(const Use& use, const Signature& signature, DefinitionOf<ScaledProduct> definition, int a, int bias) {
  use.require(a == 0 || use.tile(0).space == Space::L0c, 0, "adds to an acc tile");
  return issuer_of(use, signature, definition, [=, c = use.out(), phase = use.phase("accPhase")](const Given& given) {
    return ScaledProduct{
        given.tile(c), given.tile(a), given.tile(a + 1), given.tile(a + 2), given.tile(a + 3), given.tile(bias),
        phase,         a != 0};
  });
}

Issuer quantise(const Use& use) {
  const DType format = use.choice("quant_type", {"MXFP8", "MXFP4_E2M1"}) == 0 ? DType::F8E4M3 : DType::F4E2M1;
  const bool rounds_up = use.choice("quantScaleAlg", {"ocp", "nv"}) == 1;
  const Grouping grouping = use.choice("grpAxis", {"axis0", "axis1"}, 1) == 1 ? Grouping::AlongRows
                            : use.integer("interleave") == 0                  ? Grouping::DownColumns
                                                                              : Grouping::DownColumnsInPairs;
  use.require(grouping != Grouping::AlongRows || use.integer("interleave") == 0, 0, "interleaves only with axis0");
  return issuer_of(use, signatures::tquant_mx, ops::tquant_mx, [=](const Given& given) {
    return GroupQuantisation{given.tile(1), given.tile(0), given.tile(2), given.tile(3),
                             given.tile(4), format,        rounds_up,     grouping};
  });
}

}  // namespace

// As the assembler does, this takes the bytes from the view's start for whole fractals, whatever its strides say.
Issuer load_scales(const Use& use) {
  const bool is_left = use.tile(1).layout != Layout::Nn;
  return issuer_of(use, signatures::tload_scales, ops::tload_scales, [=](const Given& given) {
    const GlobalOperand& view = given.global(0);
    const int64_t bands = ceil_div(view.shape[is_left ? 3 : 4], kFractalLines),
                  pairs = ceil_div(view.shape[is_left ? 4 : 3], 2), band_bytes = pairs * kScaleFractalBytes;
    return ScalesFromGlobal{given.tile(1),
                            {.data = view.data,
                             .type = view.type,
                             .shape = {1, bands, pairs, kFractalLines, 2},
                             .stride = {bands * band_bytes, band_bytes, kScaleFractalBytes, 2, 1}},
                            is_left ? pto::Layout::MX_A_ZZ : pto::Layout::MX_B_NN};
  });
}

Issuer move_scales(const Use& use) {
  const bool is_whole = use.out() == 1;
  return issuer_of(use, is_whole ? signatures::tmov_scales : signatures::textract_scales,
                   is_whole ? ops::tmov_scales : ops::textract_scales, [=, dst = use.out()](const Given& given) {
                     return ScaleMove{given.tile(dst), given.tile(0), is_whole ? 0 : given.integer(1),
                                      is_whole ? 0 : given.integer(2)};
                   });
}

void add_scaled(Table& table) {
  const auto add = [&](std::string_view name, std::string_view form, const Signature& signature,
                       const DefinitionOf<ScaledProduct>& definition, int a, int bias) {
    table.push_back(
        {name,
         {form},
         [&signature, &definition, a, bias](const Use& use) { return multiply(use, signature, definition, a, bias); },
         {"accPhase"}});
  };
  add("tmatmul.mx", "tttt>t", signatures::tmatmul_mx, ops::tmatmul_mx, 0, kAbsent);
  add("tmatmul.mx.acc", "ttttt>t", signatures::tmatmul_mx, ops::tmatmul_mx, 1, kAbsent);
  add("tmatmul.mx.bias", "ttttt>t", signatures::tmatmul_mx, ops::tmatmul_mx, 0, 4);
  add("tgemv.mx", "tttt>t", signatures::tgemv_mx, ops::tgemv_mx, 0, kAbsent);
  add("tgemv.mx.acc", "ttttt>t", signatures::tgemv_mx, ops::tgemv_mx, 1, kAbsent);
  add("tgemv.mx.bias", "ttttt>t", signatures::tgemv_mx, ops::tgemv_mx, 0, 4);
  table.push_back({"tquant.mx", {"t>tttt"}, quantise, {"quant_type", "quantScaleAlg", "grpAxis", "interleave"}});
}

}  // namespace ascsim::isa::text::tiles
