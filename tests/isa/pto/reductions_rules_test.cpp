// Which machine instructions reductions and expansions become, and which of their operands are reported.
#include <algorithm>

#include "cce/vector.hpp"
#include "pto/instructions/columns.hpp"
#include "pto/instructions/partial.hpp"
#include "pto/instructions/rows.hpp"
#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using namespace isa;
using namespace isa::ops;
using enum Problem::Kind;

constexpr int kSlotBytes = 32 << 10, kUbBytes = 192 << 10;

// A tile of floats in one of UB's slots, whose type gives its valid shape.
struct Shaped : TileOperand {
  Shaped(int slot, int height, int width)
      : TileOperand{.static_rows = true,
                    .static_cols = true,
                    .rows = height,
                    .cols = width,
                    .valid_rows = height,
                    .valid_cols = width,
                    .address = static_cast<uint32_t>(slot * kSlotBytes)} {
    if (width == 1) layout = Layout::Dn;
  }

  Shaped valid(int height, int width) {
    static_rows = static_cols = false;
    valid_rows = height;
    valid_cols = width;
    return *this;
  }
  Shaped of(DType element) { return type = element, *this; }
  Shaped at(int offset) { return address = static_cast<uint32_t>(offset), *this; }
};

using Use = std::function<void()>;

template <typename Record>
Use call(DefinitionOf<Record> definition, const std::type_identity_t<Record>& record) {
  return [=] { issue(definition, record, Site::here()); };
}

const Shaped kColumn(1, 16, 1), kRow(1, 1, 128), kSource(2, 16, 128), kResult(0, 16, 128), kTmp(3, 16, 128);

TEST_CASE("Reductions and expansions become the machine instructions of A2A3") {
  const std::string to_scalar = "; set_flag(PIPE_V, PIPE_S, 0); wait_flag(PIPE_V, PIPE_S, 0); ";
  const std::string to_vector = "; set_flag(PIPE_S, PIPE_V, 0); wait_flag(PIPE_S, PIPE_V, 0)";
  const std::pair<Use, std::string> forms[] = {
      {call(trowmax, {kColumn, Shaped(2, 16, 64), kTmp}), "vcmax, pipe_barrier"},
      {call(trowmin, {kColumn, Shaped(2, 16, 96), kTmp}), "copy_ubuf_to_ubuf, 3 pipe_barrier, vmin, vcmin"},
      {call(trowsum, {kColumn, Shaped(2, 16, 320), kTmp}), "4 vadd, 5 pipe_barrier, vcadd"},
      {call(trowsum, {Shaped(1, 32, 1), Shaped(2, 32, 256), kTmp}), "2 vcgadd, 4 pipe_barrier, 2 vadd"},
      {call(trowprod, {Shaped(1, 1, 8), Shaped(2, 1, 16), kTmp}),
       "vector_dup, 3 pipe_barrier, 2 vmul" + to_scalar + "scalar loop" + to_vector},
      {call(trowargmax, {Shaped(1, 1, 8).of(DType::U32), Shaped(2, 1, 128), kTmp}),
       "2 vcmax, 4 pipe_barrier, 2 vreducev2" + to_scalar + "scalar loop" + to_vector},
      {call(tcolsum, {kRow, kSource}), "copy_ubuf_to_ubuf, 16 pipe_barrier, 15 vadd"},
      {call(tcolsum, {kRow, kSource, kTmp, true}), "15 vadd, 8 pipe_barrier, copy_ubuf_to_ubuf"},
      {call(trowexpand, {Shaped(0, 16, 8), kColumn}), "vbrcb"},
      {call(trowexpand, {Shaped(0, 1, 64), kColumn}), to_scalar.substr(2) + "load" + to_vector + "; vector_dup"},
      {call(trowexpandsub, {kResult, kSource, kColumn}), "vbrcb, pipe_barrier, 2 vsub"},
      {call(trowexpandmul, {kResult, Shaped(1, 16, 8), kSource}), "2 vmul"},
      {call(tcolexpandexpdif, {kResult, kSource, kRow}), "2 vsub, 2 pipe_barrier, 2 vexp"},
      {call(tpartadd, {kResult, kSource, Shaped(1, 16, 64)}), "copy_ubuf_to_ubuf, pipe_barrier, vadd"},
  };
  BareCore core(Architecture::A2A3, kUbBytes);
  for (const auto& [use, listing] : forms) {
    core.restart(Architecture::A2A3);
    use();
    CHECK(core.listing == listing);
    CHECK(core.problems.empty());
    core.restart(Architecture::A5);
    use();
    CHECK(core.listing == "vector function");
  }
}

struct Rule {
  Use use;
  const char* text = nullptr;  // of the problem, or none
  Problem::Kind kind = Harmful;
};

void expect(BareCore& core, const Rule& rule) {
  rule.use();
  std::string found;
  for (const Problem& problem : core.problems) found += problem.text + "\n";
  CAPTURE(core.listing, found);
  if (rule.text == nullptr) {
    CHECK(found.empty());
    return;
  }
  CAPTURE(rule.text);
  CHECK(std::ranges::any_of(core.problems, [&](const Problem& problem) {
    return problem.kind == rule.kind && problem.text.find(rule.text) != std::string::npos;
  }));
}

TEST_CASE("Operands on which a board's reduction or expansion goes wrong are reported") {
  const Shaped positions = Shaped(4, 16, 1).of(DType::U32), row_of_positions = Shaped(4, 1, 128).of(DType::U32);
  const auto partial_search = [](DType indices, int valid_index_cols) {
    const auto tile = [](int slot, DType type) { return Shaped(slot, 2, 128).of(type); };
    return call(tpartargmax, {tile(0, DType::F16), tile(1, DType::F16), tile(2, DType::F16),
                              tile(3, indices).valid(2, valid_index_cols), tile(4, indices), tile(5, indices)});
  };
  const Rule rules[] = {
      // Scratch
      {call(trowmax, {kColumn, Shaped(2, 16, 64), Shaped(3, 1, 8)})},
      {call(trowmax, {kColumn, Shaped(2, 16, 256), Shaped(3, 16, 64)})},
      {call(trowsum, {kColumn, Shaped(2, 16, 256), Shaped(3, 16, 64)}), "keeps 512 bytes for each row"},
      {call(trowmax, {kColumn, Shaped(2, 16, 96), Shaped(3, 16, 32)}), "does nothing at all"},
      {call(trowmax, {kColumn, kSource, Shaped(3, 8, 64)}), "needs 4096 bytes of scratch", Risky},
      {call(trowmax, {kColumn, Shaped(2, 16, 512), Shaped(0, 16, 1).at(2 * kSlotBytes + 1024)}), "a later repeat"},
      {call(trowargmin, {positions, kSource, Shaped(3, 16, 16)})},
      {call(trowargmin, {positions, kSource, Shaped(3, 16, 8)}), "keeps 40 bytes for each row"},
      {call(tcolsum, {kRow, kSource, Shaped(3, 8, 128), true})},
      {call(tcolsum, {kRow, kSource, Shaped(3, 16, 64), true}), "keeps 512 bytes for each row"},
      {call(tcolargmax, {row_of_positions, kSource, Shaped(3, 1, 128)})},
      {call(tcolargmax, {row_of_positions, kSource, Shaped(3, 1, 64)}), "needs 512 bytes of scratch", Risky},
      {call(trowexpanddiv, {kResult, kSource, kColumn, Shaped(3, 16, 8)})},
      {call(trowexpanddiv, {kResult, kSource, kColumn, Shaped(3, 8, 8)}), "needs 512 bytes of scratch", Risky},
      {call(trowexpandadd, {kResult, Shaped(kSource).at(184 << 10), kColumn}), "hidden scratch"},
      // Fields
      {call(tcolexpandadd, {Shaped(0, 255, 8), Shaped(2, 255, 8), kRow})},
      {call(tcolexpandadd, {Shaped(0, 256, 8), Shaped(2, 256, 8), kRow}), "needs a repeat count of 256"},
      {call(tcolexpandadd, {Shaped(0, 256, 8).valid(256, 8), Shaped(2, 256, 8), kRow})},
      {call(tcolexpandmul, {Shaped(0, 1, 2048), Shaped(2, 1, 2048), Shaped(1, 1, 2048)})},
      {call(tcolexpandmul, {Shaped(0, 2, 2048), Shaped(2, 2, 2048), Shaped(1, 1, 2048)}), "repeat stride of 256"},
      {call(trowexpandmul, {Shaped(0, 2, 2048), Shaped(2, 2, 2048), kColumn})},
      {call(trowexpandmul, {Shaped(0, 600, 8), Shaped(2, 600, 8), Shaped(1, 600, 1)})},
      {call(tpairreducesum, {kResult, kSource}), "four rows down"},
      {call(tpairreducesum, {Shaped(kResult).valid(16, 128), kSource})},
      {partial_search(DType::U16, 128)},
      {partial_search(DType::U32, 128), "leaves out all but the first 64"},
      {call(tcolargmin,
            {Shaped(4, 1, 16).of(DType::U32), Shaped(0, 2050, 16).of(DType::F16), Shaped(kTmp).of(DType::F16)}),
       "through half"},
      // In place
      {call(trowexpandsub, {kSource, kSource, kColumn})},
      {call(trowmax, {kColumn, kSource, kSource})},
      {call(tcolmax, {Shaped(2, 1, 128), kSource})},
      {call(tcolmax, {Shaped(kRow).at(2 * kSlotBytes + 512), kSource}), "before it has read it"},
      {call(tpartmax, {kSource, kSource, Shaped(kResult).valid(16, 100)})},
      {call(tpartmax, {kResult, kSource, Shaped(kResult).valid(16, 100)}), "before it has read it"},
      {call(trowargmax, {Shaped(4, 512, 1).of(DType::U32), Shaped(2, 512, 16).of(DType::F16), kTmp,
                         Shaped(1, 512, 1).of(DType::F16)}),
       "widens so many positions", Risky},
      // Shapes
      {call(trowsum, {Shaped(kColumn).valid(8, 1), kSource, kTmp})},
      {call(trowsum, {kColumn, Shaped(kSource).valid(10, 128), kTmp}), "computes 10 of its result's 16", Risky},
      {call(trowsum, {Shaped(1, 8, 1), kSource, kTmp}), "writes 64 bytes into its tile", Risky},
      {call(tcolmin, {kRow, Shaped(kSource).valid(16, 100)}), "computes 100 of its result's 128", Risky},
      {call(trowexpand, {kResult, Shaped(kColumn).valid(10, 1)}), "whose valid shape is 10 x 1", Risky},
      {call(trowexpandsub, {Shaped(kResult).valid(10, 128), kColumn, kSource})},
      {call(trowexpandsub, {Shaped(kResult).valid(10, 128), kSource, kColumn}), "for the matrix"},
      {call(trowexpandsub, {kResult, kSource, Shaped(1, 16, 16).valid(16, 8)}), "consecutive blocks"},
      {call(trowexpandsub, {kResult, kSource, Shaped(1, 16, 8), kTmp}), "consecutive elements"},
      {call(trowexpandsub, {kResult, kSource, Shaped(1, 16, 8).valid(16, 1)}), "whose valid shape is 16 x 1", Risky},
      {call(tcolexpandsub, {Shaped(kResult).valid(10, 128), kSource, kRow}), "for the matrix"},
      {call(tpartadd, {Shaped(kResult).valid(10, 128), kSource, Shaped(kTmp).valid(10, 128)}), "does nothing at all"},
      {partial_search(DType::U16, 100), "does nothing at all"},
      // No elements
      {call(trowmax, {Shaped(kColumn).valid(0, 1), Shaped(kSource).valid(0, 128), kTmp})},
      {call(trowmax, {kColumn, Shaped(kSource).valid(16, 0), kTmp}), "computes 0 of", Risky},
      {call(tcolexpand, {kResult, Shaped(kRow).valid(0, 128)}), "computes 0 of", Risky},
      {call(tpartmul, {kResult, kSource, Shaped(kTmp).valid(0, 0)})},
  };
  BareCore core(Architecture::A2A3, kUbBytes);
  for (const Rule& rule : rules) {
    CAPTURE(&rule - rules);
    core.restart(Architecture::A2A3);
    expect(core, rule);
  }
}

TEST_CASE("A mask that is left set reaches the reductions and expansions that do not set their own") {
  const Shaped dynamic = Shaped(kResult).valid(16, 128);
  const std::pair<Use, bool> relies_on_mask[] = {
      {call(trowmax, {kColumn, Shaped(2, 16, 512), kTmp}), true},
      {call(trowmax, {kColumn, kSource, kTmp}), false},
      {call(tpairreducesum, {dynamic, kSource}), true},
      {call(tcolsum, {kRow, kSource}), false},
      {call(tcolargmax, {Shaped(kRow).of(DType::U32), kSource, kTmp}), true},
      {call(trowexpand, {kResult, kColumn}), false},
      {call(trowexpandmul, {kResult, kSource, kColumn}), true},
      {call(tcolexpand, {kResult, kRow}), false},
      {call(tcolexpandmul, {kResult, kSource, kRow}), true},
      {call(tcolexpandmul, {dynamic, kSource, kRow}), false},
      {call(tpartmin, {kResult, kSource, kTmp}), true},
  };
  BareCore core(Architecture::A2A3, kUbBytes);
  for (const auto& [use, relies] : relies_on_mask) {
    core.restart(Architecture::A2A3);
    set_vector_mask(0, 0xff);
    expect(core, {use, relies ? "finds the vector mask left" : nullptr});
  }
}

TEST_CASE("A reduction of 255 short rows ends with an empty instruction behind its source") {
  BareCore core(Architecture::A2A3, kUbBytes);
  call(trowmax, {Shaped(1, 256, 1).valid(255, 1), Shaped(0, 255, 8).at(kUbBytes - 255 * 32), kTmp})();
  CHECK(std::ranges::any_of(core.parts.at(0)->footprint,
                            [](const Region& region) { return region.empty() && region.base == kUbBytes; }));
}

TEST_CASE("On A5 a partial operation needs a source that covers its result") {
  BareCore core(Architecture::A5, kUbBytes);
  CHECK_THROWS_WITH(call(tpartadd, {kResult, Shaped(2, 16, 64), Shaped(3, 8, 128)})(),
                    "neither source (16 x 64 and 8 x 128) covers the destination's 16 x 128");
}

}  // namespace
}  // namespace ascsim::test
