// Element-wise arithmetic, comparisons and selections.
#include "isa/text/instructions/table.hpp"
#include "pto/instructions/divide.hpp"
#include "pto/instructions/select.hpp"

namespace ascsim::isa::text::tiles {
namespace {

// The ins are a, then b or a scalar, then tmp. Only TDIVS may have its scalar first, and TRSQRT has no b.
struct Places {
  explicit Places(const Use& use, bool has_second = true) : dst(use.out()) {
    if (const size_t found = use.form().find('s'); found != std::string::npos) scalar = static_cast<int>(found);
    a = scalar == 0 ? 1 : 0;
    if (has_second && scalar == kAbsent) b = use.optional_in(1);
    tmp = use.optional_in(has_second ? 2 : 1);
  }

  int dst;
  int a = 0;
  int b = kAbsent;
  int scalar = kAbsent;
  int tmp = kAbsent;
};

template <typename Record>
Record record_of(const Given& given, const Places& places) {
  Record record{};
  record.dst = given.tile(places.dst);
  record.a = given.tile(places.a);
  if constexpr (requires { record.b; }) record.b = given.tile(places.b);
  if constexpr (requires { record.tmp; }) record.tmp = given.tile(places.tmp);
  if constexpr (requires { record.scalar; }) record.scalar = given.scalar(places.scalar, places.a);
  if constexpr (requires { record.is_scalar_first; }) record.is_scalar_first = places.scalar == 0;
  return record;
}

template <typename Record>
Operation arithmetic(std::string_view name, const Signature& signature, DefinitionOf<Record> definition,
                     std::vector<std::string_view> forms) {
  return {name, std::move(forms), [&signature, definition](const Use& use) {
            const Places places(use, &signature != &signatures::trsqrt);
            use.require_scalar_like(places.scalar, places.a);
            return issuer_of(use, signature, definition,
                             [places](const Given& given) { return record_of<Record>(given, places); });
          }};
}

Issuer compare(const Use& use) {
  const Places places(use);
  const bool of_tiles = places.scalar == kAbsent;
  use.require_scalar_like(places.scalar, places.a);
  const auto mode = static_cast<pto::CmpMode>(use.choice("cmpMode", {"eq", "ne", "lt", "le", "gt", "ge"}));
  return issuer_of(use, of_tiles ? signatures::tcmp : signatures::tcmps, of_tiles ? ops::tcmp : ops::tcmps,
                   [=](const Given& given) {
                     return Comparison{.mask = given.tile(places.dst),
                                       .a = given.tile(places.a),
                                       .b = given.tile(places.b),
                                       .scalar = given.scalar(places.scalar, places.a),
                                       .mode = mode};
                   });
}

Issuer select_tiles(const Use& use) {
  return issuer_of(use, signatures::tsel, ops::tsel, [](const Given& given) {
    return MaskedChoice{
        .dst = given.tile(4), .mask = given.tile(0), .a = given.tile(1), .tmp = given.tile(3), .b = given.tile(2)};
  });
}

Issuer select_scalar(const Use& use) {
  use.require_scalar_like(3, 1);
  return issuer_of(use, signatures::tsels, ops::tsels, [](const Given& given) {
    return MaskedChoice{.dst = given.tile(4),
                        .mask = given.tile(0),
                        .a = given.tile(1),
                        .tmp = given.tile(2),
                        .scalar = given.scalar(3, 1)};
  });
}

}  // namespace

#define ROW(id, ...) arithmetic(#id, signatures::id, ops::id, {__VA_ARGS__})

void add_elementwise(Table& table) {
  // clang-format off
  table.insert(table.end(), {
      ROW(tadd, "tt>t"), ROW(tsub, "tt>t"), ROW(tmul, "tt>t"), ROW(tdiv, "tt>t"), ROW(tmax, "tt>t"), ROW(tmin, "tt>t"),
      ROW(tand, "tt>t"), ROW(tor, "tt>t"), ROW(tshl, "tt>t"), ROW(tshr, "tt>t"), ROW(tfmod, "tt>t"),
      ROW(txor, "ttt>t"), ROW(trem, "ttt>t"), ROW(tprelu, "ttt>t"),
      ROW(tadds, "ts>t"), ROW(tsubs, "ts>t"), ROW(tmuls, "ts>t"), ROW(tmaxs, "ts>t"), ROW(tmins, "ts>t"),
      ROW(tands, "ts>t"), ROW(tors, "ts>t"), ROW(tshls, "ts>t"), ROW(tshrs, "ts>t"), ROW(tlrelu, "ts>t"),
      ROW(tfmods, "ts>t"), ROW(taxpy, "ts>t"), ROW(tdivs, "ts>t", "st>t"), ROW(txors, "tst>t"), ROW(trems, "tst>t"),
      ROW(tabs, "t>t"), ROW(trelu, "t>t"), ROW(tneg, "t>t"), ROW(tnot, "t>t"), ROW(texp, "t>t"), ROW(tlog, "t>t"),
      ROW(tsqrt, "t>t"), ROW(trecip, "t>t"), ROW(trsqrt, "t>t", "tt>t")});
  // clang-format on
  table.push_back({"tcmp", {"tt>t"}, compare, {"cmpMode"}});
  table.push_back({"tcmps", {"ts>t"}, compare, {"cmpMode"}});
  table.push_back({"tsel", {"tttt>t"}, select_tiles});
  table.push_back({"tsels", {"ttts>t"}, select_scalar});
}

}  // namespace ascsim::isa::text::tiles
