// Operations that write constants, padding and sequences.
#include "isa/text/instructions/table.hpp"
#include "pto/instructions/fill.hpp"
#include "pto/instructions/random.hpp"
#include "pto/instructions/sequence.hpp"

namespace ascsim::isa::text::tiles {
namespace {

using pto::TFillPadMode;

Issuer fill(const Use& use) {
  use.require_scalar_like(0, 1);
  return issuer_of(use, signatures::texpands, ops::texpands, [](const Given& given) {
    return TileFill{given.tile(1), given.scalar(0, 1)};
  });
}

auto padding(const Signature& signature, DefinitionOf<TilePadding> definition, TFillPadMode mode) {
  return [=, &signature](const Use& use) -> Issuer {
    const bool has_one_pad_value = use.type(0).pad == use.type(1).pad;
    Issuer issuer = issuer_of(use, signature, definition, [=](const Given& given) {
      return TilePadding{given.tile(1), given.tile(0), mode, has_one_pad_value};
    });
    if (use.tile(1).space != Space::L1) return issuer;
    use.require(spell(use.type(0)) == spell(use.type(1)), 0, "needs mat tiles of one type");
    return [](Values values, Site site) { issue_padding_of_l1(values[1].tile, Call{site}); };
  };
}

Issuer triangle(const Use& use) {
  use.require(use.type(0).is_integer(), 0, "needs an integer as its diagonal");
  return issuer_of(use, signatures::ttri, ops::ttri,
                   [is_upper = static_cast<int32_t>(use.integer("upperOrLower"))](const Given& given) {
                     return Triangle{given.tile(1), static_cast<int32_t>(given.integer(0)), is_upper};
                   });
}

Issuer count(const Use& use) {
  use.require_scalar_like(0, 1);
  return issuer_of(use, signatures::tci, ops::tci, [descends = use.integer("descending") != 0](const Given& given) {
    return Sequence{given.tile(1), {}, given.scalar(0, 1), descends};
  });
}

Issuer fill_at_random(const Use& use) {
  const int dst = use.out();
  for (int word = 0; word < dst; ++word)
    use.require(use.type(word).is_integer(), word, "takes integers as key and counter");
  return issuer_of(
      use, signatures::trandom, ops::trandom,
      [dst, rounds = use.has("rounds") ? use.integer("rounds") : RandomFill{}.rounds](const Given& given) {
        const auto word = [&](int number) { return static_cast<uint32_t>(given.integer(number)); };
        return RandomFill{given.tile(dst), {word(0), word(1)}, {word(2), word(3), word(4), word(5)}, rounds};
      });
}

}  // namespace

void add_fills(Table& table) {
  table.push_back({"texpands", {"s>t"}, fill});
  table.push_back({"tfillpad", {"t>t"}, padding(signatures::tfillpad, ops::tfillpad, TFillPadMode::Normal)});
  table.push_back(
      {"tfillpad_expand", {"t>t"}, padding(signatures::tfillpad_expand, ops::tfillpad_expand, TFillPadMode::Expand)});
  table.push_back({"tfillpad_inplace",
                   {"t>t"},
                   padding(signatures::tfillpad_inplace, ops::tfillpad_inplace, TFillPadMode::InPlace)});
  table.push_back({"ttri", {"s>t"}, triangle, {"upperOrLower"}});
  table.push_back({"trandom", {"ssssss>t"}, fill_at_random, {"rounds"}});
  table.push_back({"tci", {"s>t"}, count, {"descending"}});
}

}  // namespace ascsim::isa::text::tiles
