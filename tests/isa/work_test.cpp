// The hardware instructions that a vector instruction is lowered to.
#include <fmt/format.h>

#include "isa/machine/definition.hpp"
#include "isa/machine/problem.hpp"
#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

namespace ops = isa::ops;
using isa::Architecture;

template <typename T, int Rows, int Cols>
isa::TileOperand vec(int rows = Rows, int cols = Cols) {
  return isa::operand(Vec<T, Rows, Cols>(rows, cols));
}

const isa::TileOperand kColumn = isa::operand(ColumnVec<float, 64>(64, 1));

// Such as "2x16 binary, 1x16 reduce; 2 barriers; closed", with instructions x repeats.
std::string lowering(const isa::Definition& definition, const isa::Operands& operands,
                     Architecture architecture = Architecture::A2A3) {
  constexpr std::array kNames = {"binary", "unary", "exp", "divide", "convert", "reduce", "block", "spread", "turn"};
  const auto work = std::get<isa::VectorWork>(definition.plan({operands, &definition}, architecture).work);
  std::string text;
  for (const isa::VectorStep& step : work.steps) {
    if (step.instructions == 0) continue;
    text += fmt::format("{}{}x{} {}", text.empty() ? "" : ", ", step.instructions, step.repeats,
                        kNames[static_cast<size_t>(step.operation)]);
  }
  if (work.inner_barriers > 0) text += fmt::format("; {} barriers", work.inner_barriers);
  if (work.scalar_round_trips > 0) text += fmt::format("; {} round trips", work.scalar_round_trips);
  return text + (work.ends_with_barrier ? "; closed" : "");
}

template <int Rows, int Cols>
std::string static_sum() {
  const auto src = isa::operand(Tile<TileType::Vec, float, Rows, Cols>());
  return lowering(ops::trowsum, {{kColumn, src, src}});
}

TEST_CASE("Elementwise work is one instruction unless the rows have gaps") {
  const auto add = [](const isa::TileOperand& tile) { return lowering(ops::tadd, {{tile, tile, tile}}); };
  CHECK(add(vec<float, 16, 256>()) == "1x64 binary");
  CHECK(add(vec<half, 16, 256>()) == "1x32 binary");
  CHECK(add(vec<float, 16, 256>(16, 40)) == "1x16 binary");
  CHECK(add(vec<float, 16, 256>(16, 192)) == "3x16 binary");
  CHECK(add(vec<float, 16, 256>(2, 192)) == "2x3 binary");
}

TEST_CASE("A row reduction combines strips and then reduces one") {
  const auto max = [](const isa::TileOperand& src) { return lowering(ops::trowmax, {{kColumn, src, src}}); };
  CHECK(max(vec<float, 16, 256>(16, 64)) == "1x16 reduce; closed");
  CHECK(max(vec<float, 16, 256>(16, 100)) == "1x16 unary, 1x16 binary, 1x16 reduce; 2 barriers; closed");
  CHECK(max(vec<float, 16, 256>()) == "3x16 binary, 1x16 reduce; 3 barriers; closed");
  CHECK(max(vec<int32_t, 4, 24>()) == "12x1 binary; 12 barriers; 4 round trips; closed");
}

TEST_CASE("Four static float shapes are reduced by blocks") {
  CHECK(static_sum<64, 128>() == "1x128 block, 1x8 binary, 1x8 block; 2 barriers; closed");
  CHECK(static_sum<32, 256>() == "1x128 block, 1x8 binary, 1x4 binary, 1x4 block; 3 barriers; closed");
  CHECK(static_sum<16, 512>() == "1x128 block, 1x16 block, 1x2 block; 2 barriers; closed");
  CHECK(static_sum<8, 1024>() == "1x128 block, 1x16 block, 1x1 binary, 1x1 block; 3 barriers; closed");
  CHECK(static_sum<32, 128>() == "1x32 binary, 1x32 reduce; 1 barriers; closed");
}

TEST_CASE("Row-expand arithmetic spreads a column first and on A2A3 only") {
  const auto matrix = vec<float, 16, 256>(12, 200);
  CHECK(lowering(ops::trowexpandsub, {{matrix, matrix, kColumn}}) == "1x2 spread, 4x12 binary; 1 barriers");
  CHECK(lowering(ops::trowexpanddiv, {{matrix, matrix, vec<float, 16, 8>()}}) == "4x12 divide");
  CHECK(lowering(ops::trowexpandsub, {{matrix, matrix, kColumn}}, Architecture::A5) == "4x12 binary; closed");
  CHECK_THROWS_AS(lowering(ops::trowexpandsub, {{vec<float, 16, 8>(4, 1), kColumn, kColumn}}), isa::OperandError);
}

TEST_CASE("TROWEXPAND needs the scalar unit unless its tiles are static and its result one block wide") {
  CHECK(lowering(ops::trowexpand, {{vec<float, 16, 256>(), kColumn}}) == "16x4 unary; 16 round trips");
  const auto blocks = isa::operand(Tile<TileType::Vec, float, 16, 8>());
  const auto column = isa::operand(Tile<TileType::Vec, float, 16, 1, BLayout::ColMajor>());
  CHECK(lowering(ops::trowexpand, {{blocks, column}}) == "1x2 spread");
}

TEST_CASE("A column reduction takes an instruction and a barrier for each row") {
  const auto src = vec<float, 16, 256>(5, 100);
  CHECK(lowering(ops::tcolsum, {{src, src}}) == "1x2 unary, 4x2 binary; 4 barriers; closed");
  CHECK(lowering(ops::tcolmax, {{src, src}}) == "1x2 unary, 4x1 binary, 4x1 binary; 8 barriers; closed");
  CHECK(lowering(ops::tcolmax, {{src, src}}, Architecture::A5) == "2x5 binary; closed");
}

TEST_CASE("A search of rows needs the scalar unit once they are wider than a repeat") {
  const auto search = [](const isa::TileOperand& src) { return lowering(ops::trowargmax, {{kColumn, src, src}}); };
  CHECK(search(vec<float, 4, 64>()) == "1x4 reduce; closed");
  CHECK(search(vec<float, 4, 256>()) == "4x4 reduce, 8x1 unary, 4x1 reduce; 15 barriers; 1 round trips; closed");
}

TEST_CASE("TCVT takes an instruction for each row and one for the remainders") {
  const auto narrow = [](int cols) {
    return lowering(ops::tcvt, {{vec<half, 16, 256>(16, cols), vec<float, 16, 256>(16, cols)}});
  };
  CHECK(narrow(256) == "16x4 convert");
  CHECK(narrow(200) == "16x3 convert, 1x16 convert");
  CHECK(narrow(40) == "1x16 convert");
}

TEST_CASE("TTRI fills each row twice with a barrier after every fill") {
  CHECK(lowering(ops::ttri, {{vec<float, 16, 256>(16, 64)}}) == "16x1 unary, 16x1 unary; 31 barriers; closed");
}

}  // namespace
}  // namespace ascsim::test
