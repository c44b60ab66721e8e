// Vector instructions that compute: by element, along rows and along columns. The rules are those of their wrappers.
#include <algorithm>

#include "isa/names.hpp"
#include "isa/text/lowering/form.hpp"
#include "isa/text/scalars.hpp"
#include "isa/tile_geometry.hpp"
#include "pto/instructions/columns.hpp"
#include "pto/instructions/concat.hpp"
#include "pto/instructions/divide.hpp"
#include "pto/instructions/partial.hpp"
#include "pto/instructions/rows.hpp"

namespace ascsim::isa::text::lowering {
namespace {

using namespace types;

constexpr Set kExpanded = kAll & ~kInt64, kBits = kIntegers | kF16, kAnyTo32 = kExpanded;

enum class Family : uint8_t { Elementwise, RowReduction, RowSearch, ColumnReduction, ColumnSearch, Expansion };

struct Row {
  std::string_view name;
  const Definition& definition;
  // t a source, s a scalar, w a scratch tile, and ? one that may be left out.
  std::string_view ins;
  Set on_a2a3;
  Set on_a5;
  Family family = Family::Elementwise;
};

using enum Family;

const Row kRows[] = {
    {"tadd", ops::tadd, "tt", kCommon, kAll},
    {"tsub", ops::tsub, "tt", kCommon, kAll},
    {"tmul", ops::tmul, "tt", kCommon, kAll & ~kInt8},
    {"tdiv", ops::tdiv, "tt", kReals, kDividedOnA5},
    {"tmax", ops::tmax, "tt", kCommon, kAll},
    {"tmin", ops::tmin, "tt", kCommon, kAll},
    {"tand", ops::tand, "tt", kBits, kExpanded},
    {"tor", ops::tor, "tt", kBits, kExpanded},
    {"txor", ops::txor, "ttw", kIntegers, kIntegers},
    {"tshl", ops::tshl, "tt", kIntegers, kIntegers | kInt64},
    {"tshr", ops::tshr, "tt", kIntegers, kIntegers | kInt64},
    {"tprelu", ops::tprelu, "ttw", kReals, kReals},
    {"trem", ops::trem, "ttw", kF32 | kOf<int32_t>, kDividedOnA5},
    {"tfmod", ops::tfmod, "tt", kF32, kDividedOnA5 & ~kInt64},
    {"tpow", ops::tpow, "ttw", kF32 | kIntegers, kReals | kIntegers},
    {"tadds", ops::tadds, "ts", kCommon, kAll},
    {"tsubs", ops::tsubs, "ts", kCommon, kAll},
    {"tmuls", ops::tmuls, "ts", kCommon, kAll & ~kInt8},
    {"tdivs", ops::tdivs, "ts", kCommon, kDividedOnA5},
    {"tmaxs", ops::tmaxs, "ts", kCommon, kAll},
    {"tmins", ops::tmins, "ts", kCommon, kAll},
    {"tands", ops::tands, "ts", kBits, kExpanded},
    {"tors", ops::tors, "ts", kBits, kExpanded},
    {"txors", ops::txors, "tsw", kIntegers, kExpanded},
    {"tshls", ops::tshls, "ts", kInt16 | kInt32, kIntegers | kInt64},
    {"tshrs", ops::tshrs, "ts", kInt16 | kInt32, kIntegers | kInt64},
    {"tlrelu", ops::tlrelu, "ts", kReals, kReals},
    {"trems", ops::trems, "tsw", kF32 | kOf<int32_t>, kDividedOnA5},
    {"tfmods", ops::tfmods, "ts", kF32, kDividedOnA5 & ~kInt64},
    {"tpows", ops::tpows, "tsw", kF32 | kIntegers, kReals | kIntegers},
    {"taxpy", ops::taxpy, "ts", kReals, kReals},
    {"tabs", ops::tabs, "t", kReals, kCommon | kOf<int8_t>},
    {"trelu", ops::trelu, "t", kReals | kOf<int32_t>, kReals | kOf<int32_t>},
    {"tneg", ops::tneg, "t", kCommon, kAll & ~kInt8},
    {"tnot", ops::tnot, "t", kIntegers, kIntegers},
    {"texp", ops::texp, "t", kReals, kReals},
    {"tlog", ops::tlog, "t", kReals, kReals},
    {"tsqrt", ops::tsqrt, "t", kReals, kReals},
    {"trsqrt", ops::trsqrt, "t?", kReals, kReals},
    {"trecip", ops::trecip, "t", kCommon, kDividedOnA5},
    {"tpartadd", ops::tpartadd, "tt", kCommon, kAll},
    {"tpartmul", ops::tpartmul, "tt", kCommon, kExpanded},
    {"tpartmax", ops::tpartmax, "tt", kCommon, kAll},
    {"tpartmin", ops::tpartmin, "tt", kCommon, kAll},
    {"tconcat", ops::tconcat, "tt", kAnyTo32, kAnyTo32},
    {"trowsum", ops::trowsum, "tw", kCommon, kCommon | kInt64, RowReduction},
    {"trowmax", ops::trowmax, "tw", kCommon, kCommon | kInt8 | kInt64, RowReduction},
    {"trowmin", ops::trowmin, "tw", kCommon, kCommon | kInt8 | kInt64, RowReduction},
    {"trowprod", ops::trowprod, "tw", kCommon, kCommon, RowReduction},
    {"trowargmax", ops::trowargmax, "tw", kCommon, kCommon, RowSearch},
    {"trowargmin", ops::trowargmin, "tw", kCommon, kCommon, RowSearch},
    {"tcolsum", ops::tcolsum, "t?", kCommon, kAll, ColumnReduction},
    {"tcolmax", ops::tcolmax, "t", kCommon, kAll, ColumnReduction},
    {"tcolmin", ops::tcolmin, "t", kCommon, kAll, ColumnReduction},
    {"tcolprod", ops::tcolprod, "t", kCommon, kExpanded & ~kInt8, ColumnReduction},
    {"tcolargmax", ops::tcolargmax, "tw", kReals | kOf<uint16_t, uint32_t>, kExpanded, ColumnSearch},
    {"tcolargmin", ops::tcolargmin, "tw", kReals | kOf<uint16_t, uint32_t>, kExpanded, ColumnSearch},
    {"trowexpand", ops::trowexpand, "t", kAnyTo32, kAll, Expansion},
    {"trowexpandadd", ops::trowexpandadd, "tt?", kCommon, kExpanded, Expansion},
    {"trowexpandsub", ops::trowexpandsub, "tt?", kCommon, kExpanded, Expansion},
    {"trowexpandmul", ops::trowexpandmul, "tt?", kCommon, kExpanded, Expansion},
    {"trowexpanddiv", ops::trowexpanddiv, "tt?", kReals, kExpanded, Expansion},
    {"trowexpandmax", ops::trowexpandmax, "tt?", kCommon, kExpanded, Expansion},
    {"trowexpandmin", ops::trowexpandmin, "tt?", kCommon, kExpanded, Expansion},
    {"trowexpandexpdif", ops::trowexpandexpdif, "tt?", kReals, kReals, Expansion},
    {"tcolexpand", ops::tcolexpand, "t", kAnyTo32, kAll},
    {"tcolexpandadd", ops::tcolexpandadd, "tt", kCommon, kExpanded, Expansion},
    {"tcolexpandsub", ops::tcolexpandsub, "tt", kCommon, kExpanded, Expansion},
    {"tcolexpandmul", ops::tcolexpandmul, "tt", kCommon, kExpanded, Expansion},
    {"tcolexpanddiv", ops::tcolexpanddiv, "tt", kReals, kExpanded, Expansion},
    {"tcolexpandmax", ops::tcolexpandmax, "tt", kCommon, kExpanded, Expansion},
    {"tcolexpandmin", ops::tcolexpandmin, "tt", kCommon, kExpanded, Expansion},
    {"tcolexpandexpdif", ops::tcolexpandexpdif, "tt", kReals, kReals, Expansion},
};

bool is_unboxed(const TileOperand& tile) { return tile.space == Space::Ub && !has_fractals(tile); }

// A whole single column lies in UB just as a row does, and the forms with a scalar take it as one.
bool is_whole_column(const TileOperand& tile) {
  return is_unboxed(tile) && tile.layout == Layout::Dn && tile.cols == 1 && tile.valid_cols == 1 &&
         tile.valid_rows == tile.rows;
}

void require_operands(const Form& form, const Row& row) {
  std::string all(row.ins);
  std::ranges::replace_if(
      all, [](char letter) { return letter != 's'; }, 't');
  const std::string other = row.ins.ends_with('?') ? all.substr(1) : "st";
  if (row.ins.ends_with('?') || &row.definition == &ops::tdivs) return form.require_shape({all + ">t", other + ">t"});
  form.require_shape({all + ">t"});
}

void check_result(const Form& form, const Row& row, size_t result, size_t source) {
  const TileOperand& tile = form.tile(result);
  if (row.family == RowReduction || row.family == RowSearch) {
    form.require_of(result, is_unboxed(tile) && (tile.layout == Layout::Nd || tile.cols == 1),
                    "writes a row-major vec tile, or a column-major one of one column");
  } else if (row.ins != "ts" || !is_whole_column(tile)) {
    form.require_plain(result);
  }
  const bool widens = &row.definition == &ops::taxpy && tile.type == DType::F32;
  if (row.family == RowSearch || row.family == ColumnSearch) return form.require_elements(result, kInt32, kInt32);
  if (!widens) form.require_same_elements(result, source);
}

Recipe recipe_of(Form& form, const Row& row) {
  require_operands(form, row);
  const bool scalar_first = !form.type(0).is_tile();
  const size_t result = form.ins(), source = scalar_first ? 1 : 0;
  form.require_elements(source, row.on_a2a3, row.on_a5);
  check_result(form, row, result, source);

  Recipe recipe{&row.definition, {result}};
  size_t next = 1;
  for (size_t operand = 0; operand < result; ++operand) {
    const TileOperand& tile = form.tile(operand);
    if (!form.type(operand).is_tile()) {
      recipe.take_scalar(form, operand, source);
    } else if (!scalar_first && row.ins[operand] != 't') {
      form.require_of(operand, is_unboxed(tile), "needs a vec tile without fractals as its scratch");
      recipe.tiles[row.family == Elementwise ? 3 : next] = operand;
    } else {
      if (row.family == Expansion) {
        form.require_of(operand, is_unboxed(tile), "needs a vec tile without fractals here");
      } else if (row.ins != "ts" || !is_whole_column(tile)) {
        form.require_plain(operand);
      }
      form.require_same_elements(operand, source);
      recipe.tiles[next++] = operand;
    }
  }

  const bool is_reciprocal = &row.definition == &ops::trecip;
  if (is_reciprocal)
    recipe.fixed.scalar_bits = NumberFormat::of(form.type(0).element).to_bits({.integer = 1, .real = 1});
  if (scalar_first || is_reciprocal) recipe.fixed.settings = Settings::of(ElementwiseSettings{.scalar_first = true});
  if (&row.definition == &ops::tcolsum && form.number("isBinary") == 0) recipe.tiles[2].reset();
  return recipe;
}

Issuer lower(Form& form, const Row& row) {
  const Recipe recipe = recipe_of(form, row);
  if (row.ins != "ts") return recipe.issuer();
  return [recipe](std::span<const Value> values, Site site) {
    Operands operands = recipe.fill(values);
    for (TileOperand& tile : std::span(operands.tiles, 2)) {
      if (tile.layout == Layout::Dn) tile = transposed(tile);
    }
    issue(*recipe.definition, operands, site);
  };
}

// No chip has pto.taddc or its kin, so each is two instructions: the first with the first two ins, and then an
// addition.
Issuer lower_chain(Form& form, const Definition& first, std::string_view shape) {
  constexpr size_t kAddend = 2, kResult = 3;
  form.require_shape({shape});
  form.require_elements(kResult, kCommon, kAll);
  Recipe begin{&first, {kResult, 0}};
  for (size_t operand = 0; operand <= kResult; ++operand) {
    if (!form.type(operand).is_tile()) continue;
    form.require_plain(operand);
    form.require_same_elements(operand, kResult);
  }
  if (form.type(1).is_tile()) {
    begin.tiles[2] = 1;
  } else {
    begin.take_scalar(form, 1, kResult);
  }
  const Recipe end{&ops::tadd, {kResult, kResult, kAddend}};
  return [begin, end, position = form.position()](std::span<const Value> values, Site site) {
    if (values[kAddend].tile.address == values[kResult].tile.address) {
      throw TextError(position, "this runs as two instructions, so its result cannot lie in its last operand");
    }
    issue(*begin.definition, begin.fill(values), site);
    issue(*end.definition, end.fill(values), site);
  };
}

}  // namespace

void add_vector_arithmetic(Lowerings& lowerings) {
  for (const Row& row : kRows)
    lowerings["pto." + std::string(row.name)] = [&row](Form& form) { return lower(form, row); };
  const auto add_chain = [&](const char* name, const Definition& first, std::string_view shape) {
    lowerings[name] = [&first, shape](Form& form) { return lower_chain(form, first, shape); };
  };
  add_chain("pto.taddc", ops::tadd, "ttt>t");
  add_chain("pto.tsubc", ops::tsub, "ttt>t");
  add_chain("pto.taddsc", ops::tadds, "tst>t");
  add_chain("pto.tsubsc", ops::tsubs, "tst>t");
}

}  // namespace ascsim::isa::text::lowering
