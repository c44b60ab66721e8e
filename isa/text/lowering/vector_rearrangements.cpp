// The other vector instructions: they convert, fill, compare, select, sort, gather, transpose or print.
#include "isa/names.hpp"
#include "isa/text/lowering/form.hpp"
#include "isa/tile_geometry.hpp"
#include "pto/instructions/convert.hpp"
#include "pto/instructions/fill.hpp"
#include "pto/instructions/gather.hpp"
#include "pto/instructions/print.hpp"
#include "pto/instructions/select.hpp"
#include "pto/instructions/sequence.hpp"
#include "pto/instructions/sort.hpp"
#include "pto/instructions/transpose.hpp"

namespace ascsim::isa::text::lowering {
namespace {

using namespace types;
using Values = std::span<const Value>;

constexpr Set kUpTo32Bits = kAll & ~kInt64, k16And32Bits = kUpTo32Bits & ~kInt8;

void require_all_plain(const Form& form, size_t operands) {
  for (size_t operand = 0; operand < operands; ++operand) {
    if (form.type(operand).is_tile()) form.require_plain(operand);
  }
}

void require_same_size(const Form& form, size_t operand, size_t model) {
  form.require_of(operand, size_of(form.type(operand).element) == size_of(form.type(model).element),
                  "needs elements of one size");
}

// The types into which the chip converts `from`.
Set conversions(DType from, bool is_a5) {
  constexpr Set kFloat4 = kOf<float4_e2m1x2_t, float4_e1m2x2_t>,
                kFloat8 = kOf<float8_e4m3_t, float8_e5m2_t, hifloat8_t>;
  const auto on_a5 = [is_a5](Set a5, Set a2a3 = 0) { return is_a5 ? a5 : a2a3; };
  switch (from) {
    case DType::F32: return kReals | kBF16 | kOf<int16_t, int32_t, int64_t> | on_a5(kFloat8);
    case DType::F16: return kF32 | kInt8 | kOf<int16_t, int32_t> | on_a5(kOf<hifloat8_t>, kOf<pto::int4b_t>);
    case DType::BF16: return kF32 | kOf<int32_t> | on_a5(kF16 | kFloat4);
    case DType::I4: return on_a5(0, kF16);
    case DType::I8: return kF16 | on_a5(kOf<int16_t, int32_t>);
    case DType::U8: return kF16 | on_a5(kOf<uint16_t>);
    case DType::I16: return kReals | on_a5(kInt32 | kOf<uint8_t>);
    case DType::I32: return kF32 | kOf<int16_t, int64_t> | on_a5(kOf<uint8_t, uint16_t>, kF16);
    case DType::U32: return on_a5(kInt16 | kOf<uint8_t>);
    case DType::I64: return kF32 | kOf<int32_t>;
    default:
      return on_a5((kFloat8 >> index_of(from) & 1) != 0 ? kF32 : (kFloat4 >> index_of(from) & 1) != 0 ? kBF16 : 0);
  }
}

Issuer lower_conversion(Form& form) {
  constexpr Rounding kRoundings[] = {Rounding::Default, Rounding::NearestEven, Rounding::NearestAway,
                                     Rounding::Floor,   Rounding::Ceil,        Rounding::Truncate,
                                     Rounding::Odd,     Rounding::NearestEven};
  form.require_shape({"t>t", "tt>t"});
  const size_t result = form.ins();
  require_all_plain(form, result + 1);
  const DType from = form.type(0).element;
  form.require_elements(result, conversions(from, false), conversions(from, true));
  Recipe recipe{&ops::tcvt, {result, 0}};
  if (result == 2) recipe.tiles[2] = 1;
  recipe.fixed.rounding =
      kRoundings[form.choice("rmode", {"NONE", "RINT", "ROUND", "FLOOR", "CEIL", "TRUNC", "ODD", "CAST_RINT"}, 1)];
  recipe.fixed.saturation = static_cast<Saturation>(form.choice("sat_mode", {"ON", "OFF"}, -1) + 1);
  return recipe.issuer();
}

Issuer lower_fill(Form& form) {
  form.require_shape({"s>t"});
  const TileOperand& tile = form.tile(1);
  form.require_of(1, tile.space == Space::L1 || (tile.space == Space::Ub && !has_fractals(tile)),
                  "fills a mat tile, or a vec tile without fractals");
  form.require_elements(1, kUpTo32Bits, kAll);
  Recipe recipe{&ops::texpands, {1}};
  recipe.take_scalar(form, 0, 1);
  return recipe.issuer();
}

Issuer lower_padding(Form& form, const Definition& definition) {
  form.require_shape({"t>t"});
  const TileOperand &from = form.tile(0), &to = form.tile(1);
  require_same_size(form, 0, 1);
  if (to.space == Space::L1 && &definition == &ops::tfillpad) {
    form.require(from.space == Space::L1 && from.layout == Layout::Nz && to.layout == Layout::Nz && to.pad_bits == 0,
                 "pads a mat tile only in NZ fractals, and with zeros");
  } else {
    require_all_plain(form, 2);
    form.require_elements(1, kUpTo32Bits, kUpTo32Bits);
    form.require_of(1, to.has_pad, "needs a result with a pad value");
  }
  const bool grows = &definition == &ops::tfillpad_expand;
  form.require(grows ? to.rows >= from.rows && to.cols >= from.cols : to.rows == from.rows && to.cols == from.cols,
               grows ? "needs a result at least as large as its source" : "needs two tiles of one shape");
  return Recipe{&definition, {1, 0}}.issuer();
}

Issuer lower_triangle(Form& form) {
  form.require_shape({"s>t"});
  form.require_of(0, form.type(0).is_integer(), "needs an integer as its diagonal");
  form.require_plain(1);
  form.require_elements(1, kReals | kInt16 | kInt32, kAll);
  Recipe recipe{.definition = &ops::ttri, .tiles = {1}, .col = 0};
  recipe.fixed.upper = form.number("upperOrLower") != 0;
  return recipe.issuer();
}

Issuer lower_sequence(Form& form) {
  form.require_shape({"s>t"});
  form.require_plain(1);
  form.require_of(1, form.tile(1).rows == 1, "writes a tile of one row");
  form.require_elements(1, kInt16 | kInt32 | kReals, kInt16 | kInt32);
  Recipe recipe{&ops::tci, {1}};
  recipe.take_scalar(form, 0, 1);
  recipe.fixed.settings = Settings::of(Counting{form.number("descending") != 0});
  return recipe.issuer();
}

pto::CmpMode comparison_mode(Form& form) {
  using enum pto::CmpMode;
  constexpr pto::CmpMode kModes[] = {EQ, NE, LT, LE, GT, GE};
  return kModes[form.choice("cmpMode", {"eq", "ne", "lt", "le", "gt", "ge"})];
}

Issuer lower_comparison(Form& form) {
  const bool has_scalar = form.name() == "pto.tcmps";
  form.require_shape({has_scalar ? "ts>t" : "tt>t"});
  require_all_plain(form, 3);
  form.require_elements(0, has_scalar ? kCommon | kInt16 : kReals | kOf<int32_t>, kAll);
  Recipe recipe{has_scalar ? &ops::tcmps : &ops::tcmp, {2, 0}};
  if (has_scalar) {
    recipe.take_scalar(form, 1, 0);
  } else {
    form.require_same_elements(1, 0);
    recipe.tiles[2] = 1;
  }
  recipe.fixed.settings = Settings::of(comparison_mode(form));
  return recipe.issuer();
}

Issuer lower_selection(Form& form) {
  const bool has_scalar = form.name() == "pto.tsels";
  form.require_shape({has_scalar ? "ttts>t" : "tttt>t"});
  require_all_plain(form, 5);
  form.require_elements(4, k16And32Bits, has_scalar ? kAll & ~kBF16 : kAll);
  form.require_same_elements(1, 4);
  if (!has_scalar) {
    form.require_same_elements(2, 4);
    return Recipe{&ops::tsel, {4, 1, 2, 3, 0}}.issuer();
  }
  Recipe recipe{&ops::tsels, {4, 1, std::nullopt, 2, 0}};
  recipe.take_scalar(form, 3, 4);
  return recipe.issuer();
}

Issuer lower_sort(Form& form) {
  form.require_shape({"tt>t", "ttt>t"});
  const size_t result = form.ins();
  require_all_plain(form, result + 1);
  form.require_elements(0, kReals, kReals);
  form.require_elements(1, kInt32, kInt32);
  form.require_same_elements(result, 0);
  Recipe recipe{&ops::tsort32, {result, 0, 1}};
  if (result == 3) recipe.tiles[3] = 2;
  return recipe.issuer();
}

// Of several lists, the last in is the scratch, and the counts that go into the vector have no reader.
Issuer lower_merge(Form& form) {
  form.require_shape({"ts>t", "ttt>tv", "tttt>tv", "ttttt>tv"});
  const size_t result = form.ins();
  const bool has_lists = !form.has_shape("ts>t");
  require_all_plain(form, result + 1);
  form.require_elements(result, kReals, kReals);
  for (size_t operand = 0; operand <= result; ++operand) {
    if (!form.type(operand).is_tile()) continue;
    form.require_same_elements(operand, result);
    form.require_of(operand, form.tile(operand).rows == 1, "takes tiles of one row");
  }
  Recipe recipe{&ops::tmrgsort_runs, {result, has_lists ? result - 1 : 0}};
  for (size_t list = 0; has_lists && list + 1 < result; ++list) recipe.tiles[2 + list] = list;
  if (!has_lists) form.require_of(1, form.type(1).is_integer(), "needs an integer as the length of a run");
  return [recipe, has_lists, exhausts = form.number("exhausted") != 0](Values values, Site site) {
    Operands operands = recipe.fill(values);
    operands.settings = Settings::of(Merge{has_lists ? 0 : static_cast<uint32_t>(values[1].integer), exhausts});
    if (!has_lists) return issue(*recipe.definition, operands, site);
    pto::MrgSortExecutedNumList counts{};
    operands.scalar_result = &counts;
    issue_merge(operands, Call{site});
  };
}

Issuer lower_gather(Form& form) {
  using enum pto::MaskPattern;
  constexpr pto::MaskPattern kPatterns[] = {P1111, P0101, P1010, P0001, P0010, P0100, P1000};
  form.require_shape({"ttt>t", "t>t"});
  const size_t result = form.ins();
  require_all_plain(form, result + 1);
  form.require_elements(result, k16And32Bits, kAll);
  if (result == 1) {
    require_same_size(form, 0, result);
    const int pattern = form.choice("maskPattern", {"P1111", "P0101", "P1010", "P0001", "P0010", "P0100", "P1000"});
    Recipe recipe{&ops::tgather_pattern, {result, 0}};
    recipe.fixed.settings = Settings::of(pattern_of(kPatterns[pattern], false));
    return recipe.issuer();
  }
  form.require_same_elements(0, result);
  form.require_elements(1, kInt32, size_of(form.type(0).element) <= 2 ? kInt32 | kInt16 : kInt32);
  if (!form.is_a5()) form.require_same_elements(2, 1);
  return Recipe{&ops::tgather, {result, 0, 1, 2}}.issuer();
}

Issuer lower_block_gather(Form& form) {
  form.require_shape({"tt>t"});
  require_all_plain(form, 3);
  form.require_elements(1, kInt32, kInt32);
  form.require_elements(2, kUpTo32Bits, kUpTo32Bits);
  return Recipe{&ops::tgather_blocks, {2, 0, 1}}.issuer();
}

Issuer lower_scatter(Form& form) {
  form.require_shape({"tt>t"});
  require_all_plain(form, 3);
  form.require_elements(2, kUpTo32Bits, kAll);
  form.require_same_elements(0, 2);
  const Set indices = size_of(form.type(2).element) <= 2 ? kInt16 : kInt32;
  form.require_elements(1, indices, indices);
  return [recipe = Recipe{&ops::tscatter, {2, 0, 1}}, target = form.architecture()](Values values, Site site) {
    issue_scatter(*recipe.definition, recipe.fill(values), target, Call{site});
  };
}

Issuer lower_transposition(Form& form) {
  form.require_shape({"tt>t"});
  require_all_plain(form, 3);
  form.require_elements(0, kUpTo32Bits, kUpTo32Bits);
  require_same_size(form, 2, 0);
  return [recipe = Recipe{&ops::ttrans, {2, 0, 1}}, target = form.architecture()](Values values, Site site) {
    issue_transpose(recipe.fill(values), target, Call{site});
  };
}

Issuer lower_print(Form& form) {
  form.require_shape({"t>", "g>"});
  form.require_elements(0, kReals | kIntegers, kReals | kIntegers);
  Recipe recipe;
  (form.has_shape("t>") ? recipe.tiles[0] : recipe.global) = 0;
  form.require_of(0, recipe.global || form.tile(0).space == Space::Ub, "prints a view or a vec tile");
  return [recipe](Values values, Site site) {
    issue_print(recipe.fill(values), pto::PrintFormat::Width8_Precision4, site);
  };
}

}  // namespace

void add_vector_rearrangements(Lowerings& lowerings) {
  using Lower = Issuer (*)(Form&);
  const std::pair<const char*, Lower> all[] = {
      {"pto.tcvt", lower_conversion},
      {"pto.texpands", lower_fill},
      {"pto.tfillpad", [](Form& form) { return lower_padding(form, ops::tfillpad); }},
      {"pto.tfillpad_expand", [](Form& form) { return lower_padding(form, ops::tfillpad_expand); }},
      {"pto.tfillpad_inplace", [](Form& form) { return lower_padding(form, ops::tfillpad_inplace); }},
      {"pto.ttri", lower_triangle},
      {"pto.tci", lower_sequence},
      {"pto.tcmp", lower_comparison},
      {"pto.tcmps", lower_comparison},
      {"pto.tsel", lower_selection},
      {"pto.tsels", lower_selection},
      {"pto.tsort32", lower_sort},
      {"pto.tmrgsort", lower_merge},
      {"pto.tgather", lower_gather},
      {"pto.tgatherb", lower_block_gather},
      {"pto.tscatter", lower_scatter},
      {"pto.ttrans", lower_transposition},
      {"pto.tprint", lower_print}};
  lowerings.insert(std::begin(all), std::end(all));
}

}  // namespace ascsim::isa::text::lowering
