#include "isa/text/instructions/cube_moves.hpp"

#include "ascsim/cube/accumulator.hpp"
#include "isa/text/instructions/scaled.hpp"
#include "isa/text/instructions/ub_moves.hpp"

namespace ascsim::isa::text::tiles {
namespace {

// What the attributes say, and the operand that gives the scale: none, an integer, or a scaling tile.
class Draining {
 public:
  Draining(const Use& use, int scale) : scale_(scale) {
    options_.unit_flag = use.phase("stPhase");
    options_.relu = use.choice("reluPreMode", {"no_relu", "normal_relu"}) == 1;
    if (scale == kAbsent) return;
    use.require(use.type(scale).is_tile() || use.type(scale).is_integer(), scale,
                "takes its quantisation from an integer or a scaling tile");
    options_.scaling = use.type(scale).is_tile() ? Scaling::PerColumn : Scaling::Scalar;
  }

  bool does_anything() const { return options_.relu || scale_ != kAbsent; }
  TileOperand scales(const Given& given) const {
    return given.tile(options_.scaling == Scaling::PerColumn ? scale_ : kAbsent);
  }
  DrainOptions options(const Given& given) const {
    DrainOptions options = options_;
    if (options.scaling == Scaling::Scalar) options.scale = static_cast<uint64_t>(given.integer(scale_));
    return options;
  }

 private:
  int scale_;
  DrainOptions options_;
};

// `make` takes the operands, and the row and column of the window.
template <typename Make>
Issuer issuer_of_move(const Use& use, CubeMove kind, Make make) {
  const auto record = [make, row = kind == CubeMove::Whole ? kAbsent : use.out() - 2](const Given& given) {
    const auto index = [&](int number) { return row == kAbsent ? 0 : static_cast<uint16_t>(given.integer(number)); };
    return make(given, index(row), index(row + 1));
  };
  const auto row = row_of(record(Given(use.static_values(), use.types())));
  return issuer_of(use, row.signature, row.definition, record);
}

Issuer move_tile(const Use& use, CubeMove kind) {
  const int out = use.out();
  if (use.type(out).is_for_product_scales() && kind != CubeMove::Insert && out != 2) return move_scales(use);
  const Draining draining(use, out == (kind == CubeMove::Whole ? 2 : 4) ? 1 : kAbsent);
  const bool names_receivers = use.has("accToVecMode");
  const Space from = use.tile(0).space, to = use.tile(out).space;
  if (from == Space::L0c || draining.does_anything() || names_receivers) {
    const auto receivers = static_cast<pto::AccToVecMode>(
        use.choice("accToVecMode", {"single_mode_vec0", "single_mode_vec1", "dual_mode_split_m", "dual_mode_split_n"}));
    return issuer_of_move(use, kind, [=](const Given& given, int row, int col) {
      return AccumulatorMove{given.tile(out),
                             given.tile(0),
                             draining.scales(given),
                             kind,
                             receivers,
                             names_receivers,
                             draining.does_anything(),
                             draining.options(given),
                             row,
                             col};
    });
  }
  if (from == Space::Ub && to == Space::Ub)
    return kind == CubeMove::Whole ? move_within_ub(use) : move_window_within_ub(use, kind == CubeMove::Insert);
  if (from == Space::Ub) {
    return issuer_of_move(use, kind, [=](const Given& given, int row, int col) {
      return StagingMove{.dst = given.tile(out), .src = given.tile(0), .kind = kind, .row = row, .col = col};
    });
  }
  if (to == Space::Bias || to == Space::Scaling) {
    return issuer_of_move(use, kind, [=](const Given& given, int /*row*/, int /*col*/) {
      return TableMove{given.tile(out), given.tile(0), kind};
    });
  }
  return issuer_of_move(use, kind, [=](const Given& given, int row, int col) {
    return OperandMove{.dst = given.tile(out), .src = given.tile(0), .kind = kind, .row = row, .col = col};
  });
}

}  // namespace

// A view's type does not hold its layout, so the rule on that waits for the run.
Issuer store_accumulator(const Use& use) {
  const int view = use.out();
  const Draining draining(use, use.optional_in(1));
  const bool adds = use.choice("atomicType", {"atomic_none", "atomic_add"}) == 1;
  return issuer_of(use, signatures::tstore_from_acc, ops::tstore_from_acc,
                   [=, at = use.argument(view).position](const Given& given) {
                     const GlobalOperand& global = given.global(view);
                     if (global.layout == Layout::Dn) throw TextError(at, "an acc tile is stored to an ND or NZ view");
                     return AccumulatorStore{
                         given.tile(0), draining.scales(given),
                         global,        global.layout == Layout::Nz ? pto::Layout::NZ : pto::Layout::ND,
                         adds,          draining.options(given)};
                   });
}

void add_moves(Table& table) {
  const auto moving = [](CubeMove kind) { return [kind](const Use& use) { return move_tile(use, kind); }; };
  table.push_back({"tmov", {"t>t", "tt>t", "ts>t"}, moving(CubeMove::Whole), {"accToVecMode", "reluPreMode"}});
  table.push_back({"tmov.fp", {"tt>t"}, moving(CubeMove::Whole)});
  table.push_back({"textract", {"tss>t"}, moving(CubeMove::Extract)});
  table.push_back({"textract_fp", {"ttss>t"}, moving(CubeMove::Extract)});
  table.push_back({"tinsert", {"tss>t"}, moving(CubeMove::Insert)});
  table.push_back({"tinsert_fp", {"ttss>t"}, moving(CubeMove::Insert)});
}

}  // namespace ascsim::isa::text::tiles
