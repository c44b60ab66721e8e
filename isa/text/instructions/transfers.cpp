// Loads, stores, moves between buffers, and printing.
#include "ascsim/vector_move.hpp"
#include "isa/pto/tile_geometry.hpp"
#include "isa/text/instructions/copies.hpp"
#include "isa/text/instructions/ub_moves.hpp"
#include "pto/instructions/move.hpp"
#include "pto/instructions/print.hpp"

namespace ascsim::isa::text::tiles {
namespace {

pto::Layout layout_named(Layout layout) {
  return layout == Layout::Nz ? pto::Layout::NZ : layout == Layout::Dn ? pto::Layout::DN : pto::Layout::ND;
}

// FixPipe's quantisation parameter: none, an integer, or a scaling tile.
struct Scale {
  int number = kAbsent;
  bool is_tile = false;

  Quantisation read(Values values) const {
    if (number == kAbsent) return {};
    const Value& value = values[static_cast<size_t>(number)];
    if (!is_tile) return quantisation(static_cast<uint64_t>(value.integer));
    constexpr uint32_t kAddressUnit = 128;  // the register drops the lower bits
    return {Quantisation::Kind::PerColumn, value.tile.address / kAddressUnit * kAddressUnit};
  }
};

Scale scale_of(const Use& use, int number) {
  if (number == kAbsent) return {};
  const bool is_tile = use.type(number).is_tile();
  use.require(is_tile ? use.tile(number).space == Space::Scaling : use.type(number).is_integer(), number,
              "takes its quantisation from an integer or a scaling tile");
  return {number, is_tile};
}

void require_fixpipe_elements(const Use& use, Scale scale) {
  use.require_elements(0, {kF32 | kOf<int32_t>});
  const bool from_float = use.holds(0, kF32);
  if (scale.number == kAbsent) {
    use.require_elements(use.out(), {from_float ? kReals | kBF16 : kOf<int32_t>});
  } else if (from_float) {
    use.require_elements(use.out(), {kInt8, kInt8 | kReals | kBF16 | set_of(DType::F8E4M3, DType::HiF8)});
  } else {
    use.require_elements(use.out(), {kInt8 | kF16 | kOf<int16_t>, kInt8 | kF16 | kBF16});
  }
}

bool wants_relu(const Use& use) { return use.choice("reluPreMode", {"no_relu", "normal_relu"}) == 1; }

std::variant<Recipe, Issuer> store_tile(const Use& use) {
  if (use.tile(0).space != Space::L0c) return store_plain_tile(use);
  const int view = use.out();
  const Scale scale = scale_of(use, use.optional_in(1));
  const int phase = use.choice("stPhase", {"unspecified", "partial", "final"});
  const Operands fixed{.unit_flag = phase == 0   ? UnitFlag::Off
                                    : phase == 1 ? UnitFlag::Keep
                                                 : UnitFlag::Flip,
                       .atomic_add = use.choice("atomicType", {"atomic_none", "atomic_add"}) == 1,
                       .relu = wants_relu(use)};
  require_fixpipe_elements(use, scale);
  if (fixed.atomic_add) use.require_elements(view, {kCommon | kBF16 | kOf<int8_t>});
  return Recipe{.tiles = {0},
                .global = view,
                .fixed = fixed,
                .finish = [scale, is_a5 = use.is_a5(), at = use.argument(view).position](Operands& operands,
                                                                                         Values values, Site site) {
                  const Layout layout = operands.global.layout;
                  if (layout == Layout::Dn) throw TextError(at, "an acc tile goes to an ND or NZ view");
                  if (scale.is_tile && !is_a5) pipe_barrier(PIPE_FIX, site);  // the scales arrive on the same pipe
                  operands.settings = Settings::of(StoreSettings{layout_named(layout), scale.read(values)});
                  issue(ops::tstore, operands, site);
                }};
}

const Definition* by_motion(Motion kind, const Definition& move, const Definition& extract, const Definition& insert) {
  return kind == Motion::Move ? &move : kind == Motion::Extract ? &extract : &insert;
}

Recipe move_to_table(const Use& use, Motion kind) {
  const int out = use.out();
  const TileOperand &src = use.tile(0), &dst = use.tile(out);
  const bool is_bias = dst.space == Space::Bias;
  use.require(kind == Motion::Move && src.rows == 1 && dst.rows == 1 && src.cols == dst.cols, out,
              "cannot write this tile: pto.tmov fills bias and scaling tiles, from one row of the same length");
  use.require_elements(out, {is_bias ? kF32 | kOf<int32_t> : kInt64});
  use.require_elements(0, use.holds(out, kF32) ? Elements{kReals, kReals | kBF16} : Elements{set_of(dst.type)});
  use.require(src.cols * use.bytes(use.is_a5() ? out : 0) % (is_bias ? 64 : 128) == 0, 0,
              "moves a bias in multiples of 64 bytes, and scales in multiples of 128");
  return {&ops::tmov_table};
}

Recipe move_from_l1(const Use& use, Motion kind) {
  const TileOperand &src = use.tile(0), &dst = use.tile(use.out());
  use.require(kind != Motion::Insert, 0, "reads a vec or an acc tile");
  if (dst.space == Space::Bias || dst.space == Space::Scaling) return move_to_table(use, kind);
  use.require(dst.space == Space::L0a || dst.space == Space::L0b, use.out(),
              "moves a mat tile to left, right, bias or scaling");
  use.require_same_elements({0, use.out()});
  use.require_elements(0, {kAny & ~kFloat4});
  Recipe recipe{kind == Motion::Move ? &ops::tmov : &ops::textract};
  // A2/A3 makes this move as a convolution with a 1 x 1 filter, and so overwrites feature map A.
  const bool transposes =
      has_fractals(src) != has_fractals(dst) || rows_are_contiguous(src) != rows_are_contiguous(dst);
  if (!use.is_a5() && dst.space == Space::L0a && has_fractals(src) && !(transposes && use.bytes(0) == 1)) {
    recipe.finish = [definition = recipe.definition, width = static_cast<uint16_t>(transposes ? src.cols : src.rows)](
                        Operands& operands, Values, Site site) {
      core_registers.cube.img2col[0].map = {1, width};
      issue(*definition, operands, site);
    };
  }
  return recipe;
}

Recipe move_from_ub(const Use& use, Motion kind) {
  const int out = use.out();
  const TileOperand &src = use.tile(0), &dst = use.tile(out);
  const bool is_nd_or_nz = src.layout == Layout::Nd || src.layout == Layout::Nz;
  use.require(dst.space == Space::L1, out, "moves a vec tile to vec or mat");
  use.require(use.is_a5(), out, "moves vec to mat on A5 only; on A2/A3 go through global memory");
  use.require_same_elements({0, out});
  use.require(is_nd_or_nz || (kind == Motion::Insert && src.layout == Layout::Zn && dst.layout == Layout::Zn), 0,
              "moves a vec tile to L1 as ND or NZ, and pto.tinsert also from ZN to ZN");
  return {by_motion(kind, ops::tmov_to_l1, ops::textract_to_l1, ops::tinsert_to_l1)};
}

Recipe move_accumulator_to_ub(const Use& use, Motion kind, Scale scale, pto::AccToVecMode receivers) {
  const int out = use.out();
  const Layout to = use.tile(out).layout;
  use.require(use.is_a5(), out, "moves acc to vec on A5 only; on A2/A3 go through global memory");
  use.require(to == Layout::Nd || (kind != Motion::Extract && (to == Layout::Dn || to == Layout::Nz)), out,
              "moves acc to vec as ND; pto.tmov and pto.tinsert also as DN or NZ");
  use.require(receivers < pto::AccToVecMode::DualModeSplitM ||
                  (scale.number == kAbsent && use.element(0) == use.element(out) && to != Layout::Dn),
              out, "cannot convert, quantise or write DN for both vector cores");
  return {.finish = [kind, scale, receivers, has_dynamic_rows = use.tile(0).valid_rows == kDynamic](
                        Operands& operands, Values values, Site site) {
    // TMOV takes an accumulator as the cube packed it, unless its type marks it as a strip of a taller one.
    if (kind == Motion::Move) operands.tiles[1].compact = has_dynamic_rows;
    operands.settings = Settings::of(VectorMove{receivers, scale.read(values)});
    issue(*by_motion(kind, ops::tmov_to_ub, ops::textract_to_ub, ops::tinsert_to_ub), operands, site);
  }};
}

Recipe move_accumulator_to_l1(const Use& use, Motion kind, Scale scale) {
  const TileOperand& dst = use.tile(use.out());
  use.require(dst.space == Space::L1 &&
                  (dst.layout == Layout::Nz || (use.is_a5() && kind == Motion::Move && !has_fractals(dst))),
              use.out(), "moves acc to a mat tile in NZ; on A5 also to vec, and pto.tmov to ND and DN");
  use.require(use.is_a5() || size_of(dst.type) < 4, use.out(), "on A2/A3 cannot move 32-bit elements from acc to mat");
  return {.finish = [kind, scale](Operands& operands, Values values, Site site) {
    operands.settings = Settings::of(CubeMoveSettings{.quantisation = scale.read(values)});
    issue(*by_motion(kind, ops::tmov_acc, ops::textract_acc, ops::tinsert_acc), operands, site);
  }};
}

std::variant<Recipe, Issuer> move_tile(const Use& use, Motion kind) {
  const int row = kind == Motion::Move ? kAbsent : use.out() - 2;
  const Scale scale = scale_of(use, (row == kAbsent ? use.out() : row) == 2 ? 1 : kAbsent);
  const auto receivers = static_cast<pto::AccToVecMode>(
      use.choice("accToVecMode", {"single_mode_vec0", "single_mode_vec1", "dual_mode_split_m", "dual_mode_split_n"}));
  const Space from = use.tile(0).space, to = use.tile(use.out()).space;
  use.require(!use.has("accToVecMode") || (from == Space::L0c && to == Space::Ub), 0,
              "takes accToVecMode from acc to vec only");
  Recipe recipe;
  if (from == Space::L0c) {
    require_fixpipe_elements(use, scale);
    recipe = to == Space::Ub ? move_accumulator_to_ub(use, kind, scale, receivers)
                             : move_accumulator_to_l1(use, kind, scale);
    recipe.fixed.relu = wants_relu(use);
  } else {
    use.require(from == Space::Ub || from == Space::L1, 0, "reads a vec, a mat or an acc tile");
    use.require(!wants_relu(use) && scale.number == kAbsent, 0, "needs an acc tile for ReLU and quantisation");
    if (from == Space::Ub && to == Space::Ub)
      return kind == Motion::Move ? move_within_ub(use) : move_window_within_ub(use, kind == Motion::Insert);
    recipe = from == Space::Ub ? move_from_ub(use, kind) : move_from_l1(use, kind);
    if (from == Space::Ub) recipe.fixed.settings = Settings::of(VectorMove{});
  }
  recipe.tiles = {use.out(), 0};
  recipe.row = row;
  return recipe;
}

Issuer print(const Use& use) {
  const auto record = [is_tile = use.type(0).is_tile()](Values values, Site site) {
    return is_tile ? Print{.tile = values[0].tile, .site = site}
                   : Print{.global = values[0].global, .has_global = true, .site = site};
  };
  use.require_accepted(refusal_of(signatures::tprint, record(use.static_values(), {}), use.architecture()));
  return [record](Values values, Site site) { issue_print(record(values, site)); };
}

}  // namespace

void add_transfers(Table& table) {
  const auto moving = [](Motion kind) { return [kind](const Use& use) { return move_tile(use, kind); }; };
  add_copies(table);
  table.push_back({"tstore", {"t>g", "ts>g"}, store_tile, {"layout", "stPhase", "atomicType", "reluPreMode"}});
  table.push_back({"tstore_fp", {"tt>g"}, store_tile, {"layout"}});
  table.push_back({"tmov", {"t>t", "tt>t", "ts>t"}, moving(Motion::Move), {"accToVecMode", "reluPreMode"}});
  table.push_back({"tmov.fp", {"tt>t"}, moving(Motion::Move)});
  table.push_back({"textract", {"tss>t"}, moving(Motion::Extract)});
  table.push_back({"textract_fp", {"ttss>t"}, moving(Motion::Extract)});
  table.push_back({"tinsert", {"tss>t"}, moving(Motion::Insert)});
  table.push_back({"tinsert_fp", {"ttss>t"}, moving(Motion::Insert)});
  table.push_back({"tprint", {"t>", "g>"}, print});
}

}  // namespace ascsim::isa::text::tiles
