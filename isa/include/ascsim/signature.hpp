// What a tile instruction accepts, stated once. A record's `check(Rules&, const Record&)` sees only what the types
// say. The C++ wrappers run it while compiling, and `.pto` text while it is read.
#pragma once

#include "ascsim/type_sets.hpp"

namespace ascsim::isa {

// The element types that each generation takes.
struct Elements {
  constexpr Elements(types::Set on_both = 0) : Elements(on_both, on_both) {}
  constexpr Elements(types::Set of_a2a3, types::Set of_a5) : on_a2a3(of_a2a3), on_a5(of_a5) {}

  types::Set on_a2a3;
  types::Set on_a5;
};

struct Signature {
  const char* name;
  Elements elements;  // as the manual lists them
};

// The first rule that is broken.
struct Refusal {
  const char* rule = nullptr;  // continues the instruction's name
  uint8_t tile = 0;            // the TileOperand::number at fault, if any
  bool lists_elements = false;
  types::Set elements = 0;  // those that would do
};

// An absent tile meets every rule.
class Rules {
 public:
  constexpr Rules(const Signature& of, Architecture on) : signature(of), architecture(on) {}

  constexpr bool on_a5() const { return architecture == Architecture::A5; }
  constexpr const Refusal& refusal() const { return refusal_; }

  constexpr void require(bool is_met, const char* rule, const TileOperand& at_fault = {}) {
    if (!is_met && refusal_.rule == nullptr) refusal_ = {rule, at_fault.number};
  }

  constexpr void require_elements(const TileOperand& tile) { require_elements(tile, signature.elements); }
  constexpr void require_elements(const TileOperand& tile, Elements elements) {
    const types::Set allowed = on_a5() ? elements.on_a5 : elements.on_a2a3;
    if (tile.is_absent() || (allowed & types::set_of(tile.type)) != 0 || refusal_.rule != nullptr) return;
    refusal_ = {on_a5() ? "on A5 takes" : "on A2/A3 takes", tile.number, true, allowed};
  }

  constexpr void require_same_elements(const TileOperand& first, const auto&... others) {
    (require(others.is_absent() || others.type == first.type, "needs one element type", others), ...);
  }

  constexpr void require_vec(const auto&... tiles) {
    (require(tiles.is_absent() || tiles.space == Space::Ub, "needs a Vec tile", tiles), ...);
  }

  constexpr void require_unboxed(const auto&... tiles) {
    require_vec(tiles...);
    (require(tiles.is_absent() || tiles.layout <= Layout::Dn, "needs a Vec tile without fractals", tiles), ...);
  }

  constexpr void require_plain(const auto&... tiles) {
    require_unboxed(tiles...);
    (require(tiles.is_absent() || tiles.layout == Layout::Nd, "needs a row-major tile", tiles), ...);
  }

  const Signature& signature;
  Architecture architecture;

 private:
  Refusal refusal_;
};

template <typename Record>
constexpr Refusal refusal_of(const Signature& signature, const Record& record, Architecture architecture) {
  Rules rules(signature, architecture);
  check(rules, record);
  return rules.refusal();
}

// A refusal as a template argument, which every compiler prints.
struct Because {
  char text[256] = {};

  constexpr Because(const Signature& signature, const Refusal& refusal) {
    constexpr const char* kNames[] = {
        "int8_t",        "uint8_t",       "int16_t",    "uint16_t",      "int32_t",         "uint32_t",
        "int64_t",       "uint64_t",      "half",       "bfloat16_t",    "float",           "int4b_t",
        "float8_e4m3_t", "float8_e5m2_t", "hifloat8_t", "float8_e8m0_t", "float4_e2m1x2_t", "float4_e1m2x2_t"};
    append(signature.name, " ");
    append(refusal.rule, refusal.lists_elements && refusal.elements == 0 ? " no element type" : "");
    for (types::Set left = refusal.elements; left != 0; left &= left - 1)
      append(left == refusal.elements ? " " : ", ", kNames[__builtin_ctz(left)]);
  }

  constexpr const char* data() const { return text; }
  constexpr unsigned size() const {
    unsigned length = 0;
    while (text[length] != 0) ++length;
    return length;
  }

 private:
  constexpr void append(const char* first, const char* second) {
    unsigned length = size();
    for (const char* const words[] = {first, second}; const char* letter : words) {
      while (*letter != 0 && length + 1 < sizeof text) text[length++] = *letter++;
    }
  }
};

template <Because Reason>
inline constexpr bool kIsAccepted = false;

template <Because Reason>
constexpr void refuse() {
#if __cpp_static_assert >= 202306L
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wc++26-extensions"
  static_assert(kIsAccepted<Reason>, Reason);
#pragma GCC diagnostic pop
#else
  static_assert(kIsAccepted<Reason>, "the chip does not take these operands");
#endif
}

}  // namespace ascsim::isa

// Declares an instruction: its row `signatures::id`, and its definition `ops::id`. The rest are its Elements.
#define ASCSIM_INSTRUCTION(Record, id, name, ...)                                \
  namespace signatures {                                                         \
  inline constexpr Signature id = [] {                                           \
    using namespace types;                                                       \
    return Signature{name, {__VA_ARGS__}};                                       \
  }();                                                                           \
  }                                                                              \
  namespace ops {                                                                \
  extern const DefinitionOf<Record> id; /* NOLINT(bugprone-macro-parentheses) */ \
  }

// In a wrapper. The rest is a constant record, made of static_operand()s.
#define ASCSIM_ENFORCE(signature, ...)                                                                               \
  if constexpr (constexpr auto kRefusal = ::ascsim::isa::refusal_of(signature, __VA_ARGS__, ::ascsim::isa::kTarget); \
                kRefusal.rule != nullptr)                                                                            \
  ::ascsim::isa::refuse<::ascsim::isa::Because(signature, kRefusal)>()
