// Loads, stores, moves between buffers, and the cube's products.
#include "ascsim/type_sets.hpp"
#include "ascsim/vector_move.hpp"
#include "isa/names.hpp"
#include "isa/text/lowering/form.hpp"
#include "isa/tile_geometry.hpp"
#include "pto/instructions/load_store.hpp"
#include "pto/instructions/matmul.hpp"
#include "pto/instructions/move.hpp"

namespace ascsim::isa::text::lowering {
namespace {

using namespace types;
using Values = std::span<const Value>;

constexpr Set kFloats = kReals | kBF16;

// A view's layout may follow from strides that only the run knows.
class ViewLayout {
 public:
  explicit ViewLayout(Form& form)
      : stated_(form.choice("layout", {"nd", "dn", "nz"}, -1)), position_(form.position()) {}

  void apply(GlobalOperand& view) const {
    if (stated_ >= 0) view.layout = static_cast<Layout>(stated_);
  }
  void require(bool holds, const char* rule) const {
    if (!holds) throw TextError(position_, rule);
  }

 private:
  int stated_;
  Position position_;
};

pto::Layout pto_layout(Layout layout) {
  return layout == Layout::Nz ? pto::Layout::NZ : layout == Layout::Dn ? pto::Layout::DN : pto::Layout::ND;
}

// A single row or column lies the same way in ND and DN.
bool lies_alike(const TileOperand& tile, const GlobalOperand& view) {
  return tile.layout == view.layout ||
         (!has_fractals(tile) && view.layout != Layout::Nz && (tile.rows == 1 || tile.cols == 1));
}

void require_same_size(const Form& form, size_t operand, size_t model) {
  form.require_of(operand, size_of(form.type(operand).element) == size_of(form.type(model).element),
                  "keeps the size of the elements");
}

Issuer lower_load(Form& form) {
  form.require_shape({"g>t"});
  form.require_of(1, form.tile(1).space == Space::Ub || form.tile(1).space == Space::L1, "writes a vec or a mat tile");
  require_same_size(form, 1, 0);
  form.require(form.number("init_out_buffer") == 0, "with init_out_buffer is not supported; fill the tile first");
  return [recipe = Recipe{.tiles = {1}, .global = 0}, layout = ViewLayout(form), is_a5 = form.is_a5()](Values values,
                                                                                                       Site site) {
    Operands operands = recipe.fill(values);
    layout.apply(operands.global);
    const TileOperand& tile = operands.tiles[0];
    const auto turns = [&](Layout from, Layout to) {
      return tile.space == Space::L1 && size_of(tile.type) < 8 && operands.global.layout == from && tile.layout == to;
    };
    const bool transposes = is_a5 && turns(Layout::Dn, Layout::Nz) && tile.type < DType::F4E2M1;
    layout.require(
        lies_alike(tile, operands.global) || turns(Layout::Nd, Layout::Nz) || turns(Layout::Dn, Layout::Zn) ||
            transposes,
        "pto.tload keeps the view's layout; into mat it also turns ND into NZ and DN into ZN, and on A5 DN into NZ");
    operands.settings = Settings::of(ConvLoadSettings{pto_layout(operands.global.layout), pto::Layout::NZ});
    issue(transposes ? ops::tload_channels : ops::tload, operands, site);
  };
}

Issuer lower_prefetch(Form& form) {
  form.require_shape({"g>t"});
  form.require_of(1, form.tile(1).space == Space::Ub || form.tile(1).space == Space::L1, "writes a vec or a mat tile");
  return Recipe{.definition = &ops::tprefetch, .tiles = {1}, .global = 0}.issuer();
}

// What FixPipe does to an accumulator on its way out.
class Scaling {
 public:
  Scaling() = default;

  Scaling(Form& form, std::optional<size_t> scale, size_t result, Recipe& recipe) : scale_(scale) {
    const bool is_float = form.type(0).element == DType::F32;
    form.require_elements(0, kF32 | kOf<int32_t>, kF32 | kOf<int32_t>);
    recipe.fixed.relu = form.choice("reluPreMode", {"no_relu", "normal_relu"}) != 0;
    if (!scale) {
      const Set cast = is_float ? kFloats : kOf<int32_t>;
      form.require_elements(result, cast, cast);
      return;
    }
    form.require_elements(result, is_float ? kInt8 : kInt8 | kF16 | kOf<int16_t>,
                          is_float ? kInt8 | kFloats | kOf<float8_e4m3_t, hifloat8_t> : kInt8 | kF16 | kBF16);
    is_table_ = form.type(*scale).is_tile();
    form.require_of(*scale, is_table_ ? form.tile(*scale).space == Space::Scaling : form.type(*scale).is_integer(),
                    "takes its scales from a scaling tile or an i64");
  }

  Quantisation of(Values values) const {
    constexpr uint32_t kAddressUnit = 128;  // the register drops the lower bits
    if (!scale_) return {};
    if (!is_table_) return quantisation(static_cast<uint64_t>(values[*scale_].integer));
    return {Quantisation::Kind::PerColumn, values[*scale_].tile.address / kAddressUnit * kAddressUnit};
  }

 private:
  std::optional<size_t> scale_;
  bool is_table_ = false;
};

Issuer lower_store(Form& form) {
  constexpr UnitFlag kPhases[] = {UnitFlag::Off, UnitFlag::Keep, UnitFlag::Flip};
  if (form.name() == "pto.tstore_fp") {
    form.require_shape({"tt>g"});
  } else {
    form.require_shape({"t>g", "ts>g"});
  }
  const size_t result = form.ins();
  const Space space = form.tile(0).space;
  Recipe recipe{.tiles = {0}, .global = result};
  Scaling scaling;
  if (space == Space::L0c) {
    scaling = {form, result == 2 ? std::optional<size_t>(1) : std::nullopt, result, recipe};
    recipe.fixed.unit_flag = kPhases[form.choice("stPhase", {"unspecified", "partial", "final"})];
  } else {
    form.require_of(0, space == Space::Ub || (space == Space::L1 && !form.is_a5()),
                    "reads a vec or an acc tile, or on A2/A3 a mat tile");
    form.require(result == 1, "scales only an acc tile");
    require_same_size(form, result, 0);
  }
  recipe.fixed.atomic_add = form.choice("atomicType", {"atomic_none", "atomic_add"}) != 0;
  constexpr Set kAdded = kFloats | kOf<int8_t, int16_t, int32_t>;
  if (recipe.fixed.atomic_add) form.require_elements(result, kAdded, kAdded);

  return [recipe, scaling, layout = ViewLayout(form)](Values values, Site site) {
    Operands operands = recipe.fill(values);
    layout.apply(operands.global);
    const TileOperand& tile = operands.tiles[0];
    layout.require(tile.space == Space::L0c ? operands.global.layout != Layout::Dn : lies_alike(tile, operands.global),
                   "pto.tstore keeps the layout of a vec or mat tile, and stores an acc tile as ND or NZ");
    operands.settings = Settings::of(StoreSettings{pto_layout(operands.global.layout), scaling.of(values)});
    issue(ops::tstore, operands, site);
  };
}

// By Motion.
using Definitions = std::array<const Definition*, 3>;

Definitions move_from_mat(const Form& form, Motion motion, size_t result) {
  const TileOperand &from = form.tile(0), &to = form.tile(result);
  form.require(motion != Motion::Insert, "does not read a mat tile");
  if (to.space == Space::L0a || to.space == Space::L0b) {
    form.require_same_elements(result, 0);
    form.require_of(0, from.type < DType::F4E2M1, "does not move 4-bit floats");
    form.require_of(result, has_fractals(to), "needs a result with fractals");
    return {&ops::tmov, &ops::textract};
  }
  form.require_of(result, to.space == Space::Bias || to.space == Space::Scaling,
                  "moves a mat tile to left, right, bias or scaling");
  form.require(motion == Motion::Move && from.rows == 1 && to.rows == 1 && from.cols == to.cols,
               "cannot write this bias or scaling tile; use pto.tmov from one row of the same length");
  const Set tables = to.space == Space::Scaling ? kInt64 : kF32 | kOf<int32_t>;
  form.require_elements(result, tables, tables);
  if (to.type == DType::F32) {
    form.require_elements(0, kReals, kFloats);
  } else {
    form.require_same_elements(0, result);
  }
  form.require(from.cols * size_of(form.is_a5() ? to.type : from.type) % (to.space == Space::Bias ? 64 : 128) == 0,
               "needs a row of bias in multiples of 64 bytes, and one of scales in multiples of 128");
  return {&ops::tmov_table};
}

Definitions move_from_vec(const Form& form, Motion motion, size_t result) {
  const TileOperand &from = form.tile(0), &to = form.tile(result);
  const bool is_nd_or_nz = from.layout == Layout::Nd || from.layout == Layout::Nz;
  if (to.space == Space::L1) {
    form.require(form.is_a5(), "moves a vec tile to mat on A5 only; on A2/A3 go through global memory");
    form.require_same_elements(result, 0);
    form.require_of(0, is_nd_or_nz, "moves to mat from ND or NZ");
    return {&ops::tmov_to_l1, &ops::textract_to_l1, &ops::tinsert_to_l1};
  }
  form.require_of(result, to.space == Space::Ub, "moves a vec tile to vec or mat");
  if (motion == Motion::Move) {
    require_same_size(form, result, 0);
    form.require_of(result,
                    from.layout == to.layout || (form.is_a5() && from.layout == Layout::Nd &&
                                                 (to.layout == Layout::Nz || to.layout == Layout::Zn)),
                    "keeps the layout of a vec tile, except from ND to NZ or ZN on A5");
    form.require_of(result, form.is_a5() || (to.rows == from.rows && to.cols == from.cols),
                    "on A2/A3 needs two tiles of one shape");
  } else {
    form.require_same_elements(result, 0);
    form.require(is_nd_or_nz && from.layout == to.layout,
                 "moves a window of a vec tile from ND to ND or from NZ to NZ");
  }
  return {&ops::tmov_vector, &ops::textract_vector, &ops::tinsert_vector};
}

Definitions move_from_acc(const Form& form, Motion motion, size_t result) {
  const TileOperand& to = form.tile(result);
  if (to.space == Space::Ub) {
    form.require(form.is_a5(), "moves an acc tile to vec on A5 only; on A2/A3 go through global memory");
    form.require_of(
        result,
        to.layout == Layout::Nd || (motion != Motion::Extract && (to.layout == Layout::Dn || to.layout == Layout::Nz)),
        "writes ND, and unless it extracts also DN or NZ");
    return {&ops::tmov_to_ub, &ops::textract_to_ub, &ops::tinsert_to_ub};
  }
  form.require_of(result,
                  to.space == Space::L1 &&
                      (to.layout == Layout::Nz || (form.is_a5() && motion == Motion::Move && !has_fractals(to))),
                  "moves an acc tile to mat in NZ fractals, or on A5 to vec");
  form.require_of(result, form.is_a5() || size_of(to.type) < 4, "on A2/A3 cannot move 32-bit elements from acc to mat");
  return {&ops::tmov_acc, &ops::textract_acc, &ops::tinsert_acc};
}

Issuer lower_move(Form& form, Motion motion) {
  using enum pto::AccToVecMode;
  constexpr pto::AccToVecMode kReceivers[] = {SingleModeVec0, SingleModeVec1, DualModeSplitM, DualModeSplitN};
  const bool has_table = form.name().ends_with("fp");
  if (motion != Motion::Move) {
    form.require_shape({has_table ? "ttss>t" : "tss>t"});
  } else if (has_table) {
    form.require_shape({"tt>t"});
  } else {
    form.require_shape({"t>t", "tt>t", "ts>t"});
  }
  const size_t result = form.ins();
  Recipe recipe{.tiles = {result, 0}};
  if (motion != Motion::Move) {
    recipe.row = result - 2;
    recipe.col = result - 1;
    form.require(form.type(result - 2).is_integer() && form.type(result - 1).is_integer(),
                 "needs integers as its row and column");
  }
  const bool has_scale = result == (motion == Motion::Move ? 2 : 4);
  const Space from = form.tile(0).space, to = form.tile(result).space;
  form.require_of(0, from == Space::L0c || (!has_scale && (from == Space::L1 || from == Space::Ub)),
                  has_scale ? "scales only an acc tile" : "reads a vec, a mat or an acc tile");
  const auto choose = from == Space::L0c ? move_from_acc : from == Space::L1 ? move_from_mat : move_from_vec;
  recipe.definition = choose(form, motion, result)[index_of(motion)];
  if (from != Space::L0c) {
    recipe.fixed.settings = from == Space::Ub ? Settings::of(VectorMove{}) : Settings::of(CubeMoveSettings{});
    return recipe.issuer();
  }

  const Scaling scaling(form, has_scale ? std::optional<size_t>(1) : std::nullopt, result, recipe);
  const pto::AccToVecMode receivers =
      to != Space::Ub ? SingleModeVec0
                      : kReceivers[form.choice("accToVecMode", {"single_mode_vec0", "single_mode_vec1",
                                                                "dual_mode_split_m", "dual_mode_split_n"})];
  form.require(receivers < DualModeSplitM || (!has_scale && form.type(0).element == form.type(result).element &&
                                              form.tile(result).layout != Layout::Dn),
               "to both vector cores cannot convert, scale or produce DN");
  return [recipe, scaling, receivers, to, motion](Values values, Site site) {
    Operands operands = recipe.fill(values);
    // A move to UB takes an accumulator as the cube packed it, unless its type marks it as a strip of a taller one.
    if (to == Space::Ub && motion == Motion::Move) operands.tiles[1].compact = !operands.tiles[1].static_shape;
    operands.settings = to == Space::Ub ? Settings::of(VectorMove{receivers, scaling.of(values)})
                                        : Settings::of(CubeMoveSettings{.quantisation = scaling.of(values)});
    issue(*recipe.definition, operands, site);
  };
}

Issuer lower_product(Form& form, const Definition& definition) {
  const bool accumulates = form.name().ends_with(".acc"), has_bias = form.name().ends_with(".bias");
  form.require_shape({accumulates || has_bias ? "ttt>t" : "tt>t"});
  const size_t left = accumulates ? 1 : 0, right = left + 1, result = form.ins();
  for (const auto& [operand, space] : {std::pair{left, Space::L0a}, {right, Space::L0b}, {result, Space::L0c}}) {
    form.require_of(operand, form.tile(operand).space == space && has_fractals(form.tile(operand)),
                    "multiplies a left by a right tile into an acc tile, all with fractals");
  }
  constexpr Set kFloat8 = kOf<float8_e4m3_t, float8_e5m2_t>;
  const DType element = form.type(left).element;
  form.require_elements(left, kFloats | kOf<int8_t>, kFloats | kFloat8 | kOf<int8_t, hifloat8_t>);
  const Set own = Set{1} << index_of(element), partners = (own & kFloat8) != 0 ? kFloat8 : own;
  const Set sums = element == DType::I8 ? kOf<int32_t> : kF32;
  form.require_elements(right, partners, partners);
  form.require_elements(result, sums, sums);
  Recipe recipe{&definition, {result, left, right}};
  recipe.fixed.settings = Settings::of(ProductSettings{});
  if (has_bias) {
    form.require_of(2, form.tile(2).space == Space::Bias && form.tile(2).rows == 1, "needs a bias tile of one row");
    form.require_same_elements(2, result);
    recipe.tiles[3] = 2;
  }
  // The cube accumulates in place, so the first in only restates the result.
  if (accumulates) form.require_of(0, form.tile(0).space == Space::L0c, "accumulates in an acc tile");
  return recipe.issuer();
}

}  // namespace

void add_transfers(Lowerings& lowerings) {
  lowerings["pto.tload"] = lower_load;
  lowerings["pto.tprefetch"] = lower_prefetch;
  lowerings["pto.tstore"] = lowerings["pto.tstore_fp"] = lower_store;
  const auto mover = [](Motion motion) { return [motion](Form& form) { return lower_move(form, motion); }; };
  lowerings["pto.tmov"] = lowerings["pto.tmov.fp"] = mover(Motion::Move);
  lowerings["pto.textract"] = lowerings["pto.textract_fp"] = mover(Motion::Extract);
  lowerings["pto.tinsert"] = lowerings["pto.tinsert_fp"] = mover(Motion::Insert);
  const auto product = [](const Definition& definition) {
    return [&definition](Form& form) { return lower_product(form, definition); };
  };
  lowerings["pto.tmatmul"] = product(ops::tmatmul);
  lowerings["pto.tmatmul.acc"] = product(ops::tmatmul_acc);
  lowerings["pto.tmatmul.bias"] = product(ops::tmatmul_bias);
  lowerings["pto.tgemv"] = product(ops::tgemv);
  lowerings["pto.tgemv.acc"] = product(ops::tgemv_acc);
  lowerings["pto.tgemv.bias"] = product(ops::tgemv_bias);
}

}  // namespace ascsim::isa::text::lowering
