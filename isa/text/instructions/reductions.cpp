// Reductions and expansions of rows and columns, and the partial operations.
#include "isa/text/instructions/table.hpp"
#include "pto/instructions/columns.hpp"
#include "pto/instructions/partial.hpp"
#include "pto/instructions/rows.hpp"

namespace ascsim::isa::text::tiles {
namespace {

struct Reduction {
  std::string_view name;
  const Definition* definition;
  Recipe (*check)(const Use&, const Reduction&);
  Elements elements;
  std::string_view form = "tt>t";
  std::string_view form_with_tmp = {};
};

void require_row_results(const Use& use) {
  use.require_plain({0});
  use.require_vec(1);
  use.require_unboxed({2});
  use.require(use.tile(2).layout == Layout::Nd || use.tile(2).cols == 1, 2,
              "writes a row_major tile, or a col_major one of one column");
}

Recipe reduce_rows(const Use& use, const Reduction& row) {
  require_row_results(use);
  use.require_same_elements({0, 2});
  return {row.definition, {2, 0, 1}};
}

Recipe search_rows(const Use& use, const Reduction& row) {
  require_row_results(use);
  use.require_elements(2, {kInt32});
  return {row.definition, {2, 0, 1}};
}

Recipe search_columns(const Use& use, const Reduction& row) {
  use.require_plain({0, 2});
  use.require_vec(1);
  use.require_elements(2, {kInt32});
  return {row.definition, {2, 0, 1}};
}

// For operations on row-major tiles of one type.
Recipe plain(const Use& use, const Reduction& row) {
  use.require_plain({0, use.optional_in(1), use.out()});
  use.require_same_elements({0, use.optional_in(1), use.out()});
  return {row.definition, {use.out(), 0, use.optional_in(1)}};
}

Recipe sum_columns(const Use& use) {
  const int tmp = use.integer("isBinary") != 0 ? use.optional_in(1) : kAbsent;
  use.require_plain({0, tmp, use.out()});
  use.require_elements(0, kSummable);
  use.require_same_elements({0, use.out()});
  return {&ops::tcolsum, {use.out(), 0, tmp}};
}

Recipe expand(const Use& use, const Reduction& row) {
  use.require_plain({use.out()});
  use.require_unboxed({0, use.optional_in(1)});
  use.require_vec(use.optional_in(2));
  use.require_same_elements({0, use.optional_in(1), use.out()});
  return {row.definition, {use.out(), 0, use.optional_in(1), use.optional_in(2)}};
}

constexpr Elements kExpandable{kCommon, kUpTo32}, kQuotients{kReals, kUpTo32};
constexpr Elements kRowExtremes{kCommon, kCommon | kInt8 | kInt64};
constexpr Elements kColumnSearches{kReals | kOf<uint16_t, uint32_t>, kUpTo32};

constexpr Reduction kReductions[] = {
    {"trowsum", &ops::trowsum, reduce_rows, {kCommon, kCommon | kInt64}},
    {"trowmax", &ops::trowmax, reduce_rows, kRowExtremes},
    {"trowmin", &ops::trowmin, reduce_rows, kRowExtremes},
    {"trowprod", &ops::trowprod, reduce_rows, {kCommon}},
    {"trowargmax", &ops::trowargmax, search_rows, {kCommon}},
    {"trowargmin", &ops::trowargmin, search_rows, {kCommon}},
    {"trowexpand", &ops::trowexpand, expand, kRepeatable, "t>t"},
    {"trowexpandadd", &ops::trowexpandadd, expand, kExpandable, "tt>t", "ttt>t"},
    {"trowexpandsub", &ops::trowexpandsub, expand, kExpandable, "tt>t", "ttt>t"},
    {"trowexpandmul", &ops::trowexpandmul, expand, kExpandable, "tt>t", "ttt>t"},
    {"trowexpanddiv", &ops::trowexpanddiv, expand, kQuotients, "tt>t", "ttt>t"},
    {"trowexpandmax", &ops::trowexpandmax, expand, kExpandable, "tt>t", "ttt>t"},
    {"trowexpandmin", &ops::trowexpandmin, expand, kExpandable, "tt>t", "ttt>t"},
    {"trowexpandexpdif", &ops::trowexpandexpdif, expand, {kReals}, "tt>t", "ttt>t"},
    {"tcolmax", &ops::tcolmax, plain, kSummable, "t>t"},
    {"tcolmin", &ops::tcolmin, plain, kSummable, "t>t"},
    {"tcolprod", &ops::tcolprod, plain, {kCommon, kUpTo32 & ~kInt8}, "t>t"},
    {"tcolargmax", &ops::tcolargmax, search_columns, kColumnSearches},
    {"tcolargmin", &ops::tcolargmin, search_columns, kColumnSearches},
    {"tcolexpand", &ops::tcolexpand, plain, kRepeatable, "t>t"},
    {"tcolexpandadd", &ops::tcolexpandadd, expand, kExpandable},
    {"tcolexpandsub", &ops::tcolexpandsub, expand, kExpandable},
    {"tcolexpandmul", &ops::tcolexpandmul, expand, kExpandable},
    {"tcolexpanddiv", &ops::tcolexpanddiv, expand, kQuotients},
    {"tcolexpandmax", &ops::tcolexpandmax, expand, kExpandable},
    {"tcolexpandmin", &ops::tcolexpandmin, expand, kExpandable},
    {"tcolexpandexpdif", &ops::tcolexpandexpdif, expand, {kReals}},
    {"tpartadd", &ops::tpartadd, plain, kSummable},
    {"tpartmul", &ops::tpartmul, plain, kExpandable},
    {"tpartmax", &ops::tpartmax, plain, kSummable},
    {"tpartmin", &ops::tpartmin, plain, kSummable},
};

}  // namespace

void add_reductions(Table& table) {
  for (const Reduction& row : kReductions) {
    table.push_back({row.name, {row.form}, [&row](const Use& use) {
                       use.require_elements(0, row.elements);
                       return row.check(use, row);
                     }});
    if (!row.form_with_tmp.empty()) table.back().forms.push_back(row.form_with_tmp);
  }
  table.push_back({"tcolsum", {"t>t", "tt>t"}, sum_columns, {"isBinary"}});
}

}  // namespace ascsim::isa::text::tiles
