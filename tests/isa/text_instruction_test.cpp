// The tile operations of .pto text: each issues what its C++ call does, and no operands get past the rules to do harm.
#define _DEBUG  // NOLINT(bugprone-reserved-identifier): TPRINT exists only with it

#include <fmt/format.h>

#include <fstream>
#include <set>
#include <sstream>

#include "isa/executor.hpp"
#include "isa/machine/definition.hpp"
#include "isa/machine/names.hpp"
#include "isa/text/instructions/table.hpp"
#include "tests/isa/image.hpp"
#include "tests/support/bare_core.hpp"
#include "tests/support/source_folder.hpp"

namespace ascsim::test {
namespace {

namespace text = isa::text;
using isa::DType;
using isa::Space;
using Kind = text::Type::Kind;

constexpr int64_t kBytes = 16 * 1024;

class Core : public BareCore {
 public:
  Core() : BareCore(isa::Architecture::A2A3, kBytes), seed_(all_memory().size()) {
    // Small numbers of every type, so that indices are mostly within their tables.
    for (size_t at = 0; at < seed_.size(); at += 4) seed_[at] = static_cast<std::byte>(at / 4 % 7 + 1);
    std::fill_n(&seed_[2 * kBytes - 2048], 2048, std::byte{});  // UB's last slot, for offsets that must be aligned
  }

  template <typename T>
  T* global() {
    return view<T>(Space::Gm, 0, 0).data();
  }

  // What was issued, and a digest of the bytes that it left.
  std::string run(isa::Architecture architecture, const std::function<void()>& body) {
    std::memcpy(all_memory().data(), seed_.data(), seed_.size());
    restart(architecture);
    records_.clear();
    try {
      body();
    } catch (const isa::OperandError& error) {
      return listing + "finding: " + error.what();
    }
    for (const isa::SharedPart& part : parts) {
      for (const isa::Region& region : part->footprint)
        records_ += fmt::format(" [{} {}]", region.extent().first, region.extent().end);
    }
    return fmt::format("{} {} map {} bytes {}", records_, listing, read_register(isa::Register::FeatureMap),
                       std::hash<std::string_view>{}({global<char>(), seed_.size()}));
  }

  void issue(const isa::Definition& definition, const void* record, isa::Site site, void* result) override {
    const isa::Invocation call(definition, record, result);
    records_ += definition.name;
    for (const isa::TileOperand& tile : call.tiles()) {
      if (tile.is_absent()) continue;
      records_ += fmt::format(" {}:{} {} {}x{} {}x{} {}{}{}{} {}", tile.number, name_of(tile.type),
                              index_of(tile.layout), tile.rows, tile.cols, tile.valid_rows, tile.valid_cols,
                              tile.compact, tile.static_rows, tile.static_cols, tile.has_pad, tile.address);
    }
    if (definition.name != "TPRINT") BareCore::issue(definition, record, site, result);
    for (const isa::SharedPart& part : parts) records_ += std::to_string(index_of(part->unit_flag));
  }

 private:
  std::vector<std::byte> seed_;
  std::string records_;
};

// A C++ operand as the interpreter would hand it over.
struct Given {
  Given(const text::Type& given) : type(given) {}
  Given(float real) : type{Kind::Number, DType::F32}, value{.real = real} {}
  Given(int integer) : value{.integer = integer} {}

  template <isa::AnyTile T>
  Given(const T& tile) : value{isa::operand(tile)} {
    type = {Kind::Tile, value.tile.type, {}, value.tile, T::SFractalSize, static_cast<int>(T::PadVal)};
  }

  template <isa::AnyGlobal G>
  Given(const G& view) : value{.global = isa::operand(view)} {
    type = {Kind::Partition, value.global.type, {16, 16}};
  }

  text::Type type;
  text::Value value;
};

struct Example {
  std::string name;
  std::vector<Given> ins, outs;
  std::function<void()> call;  // empty for what only A5 has
  text::Attributes attributes = {};

  void issue(isa::Architecture architecture) const {
    text::Spelling spelling{"pto." + name, {}, architecture, {}, {}, attributes};
    std::vector<text::Value> values;
    for (const auto& [operands, arguments] : {std::pair(&ins, &spelling.ins), std::pair(&outs, &spelling.outs)}) {
      for (const Given& operand : *operands) {
        values.push_back(operand.value);
        arguments->push_back({operand.type, {1, static_cast<int>(10 * values.size())}, ""});
      }
    }
    text::find_tile_instruction(spelling)(values, {});
  }
};

text::Attribute word(const char* name, const char* value) {
  return {.name = name, .kind = text::Attribute::Kind::Word, .text = value};
}

template <typename T, int Rows = 16, int Cols = 32>
using Plain = Tile<TileType::Vec, T, Rows, Cols>;
template <typename T, int Rows = 32, int Cols = 32>
using Nz = Tile<TileType::Mat, T, Rows, Cols, BLayout::ColMajor, Rows, Cols, SLayout::RowMajor>;

template <typename T>
T in_slot(int slot) {
  return tile_at<T>(2048 * slot);
}

// The text's ins, its out, and the C++ call.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define LIST(...) __VA_ARGS__
#define SAME(name, ins, out, ...) all.push_back({name, {LIST ins}, {out}, [=]() mutable { __VA_ARGS__; }})
#define WITH(...) all.back().attributes = {__VA_ARGS__}
// NOLINTEND(bugprone-macro-parentheses)

void add_vector_examples(std::vector<Example>& all, Core& core) {
  auto d = in_slot<Plain<float>>(0), a = in_slot<Plain<float>>(1), b = in_slot<Plain<float>>(2),
       t = in_slot<Plain<float>>(3);
  auto k = in_slot<Plain<int16_t>>(0), i = in_slot<Plain<int16_t>>(1), j = in_slot<Plain<int16_t>>(2),
       u = in_slot<Plain<int16_t>>(3);
  auto mask = in_slot<Plain<uint8_t, 17>>(4);
  auto index = in_slot<Plain<uint32_t>>(4), spare = in_slot<Plain<uint32_t>>(5);
  auto zeros = in_slot<Plain<uint32_t>>(7);
  auto halves = in_slot<Plain<half>>(4);
  auto column = in_slot<Tile<TileType::Vec, float, 16, 1, BLayout::ColMajor>>(4);
  auto places = in_slot<Tile<TileType::Vec, uint32_t, 16, 1, BLayout::ColMajor>>(4);
  auto row = in_slot<Plain<float, 1>>(4), other = in_slot<Plain<float, 1>>(5);
  auto positions = in_slot<Plain<uint32_t, 1>>(6);
  auto wide = in_slot<Plain<float, 16, 64>>(4);
  auto tall = in_slot<Plain<float, 32, 16>>(4);
  auto runs = in_slot<Plain<float, 1, 256>>(0), merged = in_slot<Plain<float, 1, 256>>(1);
  auto padded = tile_at<Vec<float, 16, 32, PadValue::Max>>(0, 16, 32);
  auto ragged = tile_at<Vec<float, 16, 32>>(0, 9, 20);
  auto bytes = in_slot<Plain<int8_t>>(6);
  auto table = by_rows(core.global<float>(), 16, 32, 32);
  // clang-format off
#define BINARY(name, NAME, d, a, b) SAME(name, (a, b), d, NAME(d, a, b))
#define UNARY(name, NAME, d, a) SAME(name, (a), d, NAME(d, a))
#define TERNARY(name, NAME, d, a, b, c) SAME(name, (a, b, c), d, NAME(d, a, b, c))
  BINARY("tadd", TADD, d, a, b); BINARY("tsub", TSUB, d, a, b); BINARY("tmul", TMUL, d, a, b);
  BINARY("tdiv", TDIV, d, a, b); BINARY("tmax", TMAX, d, a, b); BINARY("tmin", TMIN, d, a, b);
  BINARY("tand", TAND, k, i, j); BINARY("tor", TOR, k, i, j); BINARY("tshl", TSHL, k, i, j);
  BINARY("tshr", TSHR, k, i, j); BINARY("tfmod", TFMOD, d, a, b); TERNARY("txor", TXOR, k, i, j, u);
  TERNARY("trem", TREM, d, a, b, t); TERNARY("tprelu", TPRELU, d, a, b, mask);
  BINARY("tadds", TADDS, d, a, 1.5F); BINARY("tsubs", TSUBS, k, i, -3); BINARY("tmuls", TMULS, halves, halves, 0.1F);
  BINARY("tadds", TADDS, column, column, 2); BINARY("tmaxs", TMAXS, d, a, 1.5F); BINARY("tmins", TMINS, d, a, 1.5F);
  BINARY("tands", TANDS, k, i, 3); BINARY("tors", TORS, k, i, 3); BINARY("tshls", TSHLS, k, i, 3);
  BINARY("tshrs", TSHRS, k, i, 1); BINARY("tlrelu", TLRELU, d, a, 0.5F); BINARY("tfmods", TFMODS, d, a, 2.0F);
  TERNARY("txors", TXORS, k, i, 5, u); TERNARY("trems", TREMS, d, a, 2.0F, t); BINARY("taxpy", TAXPY, d, halves, 2.0F);
  BINARY("tdivs", TDIVS, d, a, 3.0F); BINARY("tdivs", TDIVS, d, 3.0F, a); UNARY("trecip", TRECIP, d, a);
  UNARY("tabs", TABS, d, a); UNARY("trelu", TRELU, d, a); UNARY("tneg", TNEG, d, a); UNARY("tnot", TNOT, k, i);
  UNARY("texp", TEXP, d, a); UNARY("tlog", TLOG, d, a); UNARY("tsqrt", TSQRT, d, a); UNARY("trsqrt", TRSQRT, d, a);
  BINARY("trsqrt", TRSQRT, d, a, t);
  SAME("tcmp", (a, b), mask, TCMP(mask, a, b, CmpMode::LE)); WITH(word("cmpMode", "le"));
  SAME("tcmps", (a, 0.0F), mask, TCMPS(mask, a, 0.0F, CmpMode::GT)); WITH(word("cmpMode", "gt"));
  SAME("tsel", (mask, a, b, t), d, TSEL(d, mask, a, b, t));
  SAME("tsels", (mask, a, t, 2.0F), d, TSELS(d, mask, a, t, 2.0F));

  BINARY("trowsum", TROWSUM, column, a, t); BINARY("trowmax", TROWMAX, column, a, t);
  BINARY("trowmin", TROWMIN, column, a, t); BINARY("trowprod", TROWPROD, column, a, t);
  BINARY("trowargmax", TROWARGMAX, places, a, t); BINARY("trowargmin", TROWARGMIN, places, a, t);
  UNARY("trowexpand", TROWEXPAND, d, a); TERNARY("trowexpandadd", TROWEXPANDADD, d, a, column, t);
  TERNARY("trowexpandsub", TROWEXPANDSUB, d, a, column, t); TERNARY("trowexpandmul", TROWEXPANDMUL, d, a, column, t);
  TERNARY("trowexpanddiv", TROWEXPANDDIV, d, a, column, t); TERNARY("trowexpandmax", TROWEXPANDMAX, d, a, column, t);
  TERNARY("trowexpandmin", TROWEXPANDMIN, d, a, column, t);
  TERNARY("trowexpandexpdif", TROWEXPANDEXPDIF, d, a, column, t);
  UNARY("tcolsum", TCOLSUM, row, a); UNARY("tcolmax", TCOLMAX, row, a); UNARY("tcolmin", TCOLMIN, row, a);
  SAME("tcolsum", (a, t), row, TCOLSUM(row, a, t, true)); WITH({"isBinary"});
  UNARY("tcolprod", TCOLPROD, row, a); BINARY("tcolargmax", TCOLARGMAX, positions, a, t);
  BINARY("tcolargmin", TCOLARGMIN, positions, a, t); UNARY("tcolexpand", TCOLEXPAND, d, row);
  BINARY("tcolexpandadd", TCOLEXPANDADD, d, a, row); BINARY("tcolexpandsub", TCOLEXPANDSUB, d, a, row);
  BINARY("tcolexpandmul", TCOLEXPANDMUL, d, a, row); BINARY("tcolexpanddiv", TCOLEXPANDDIV, d, a, row);
  BINARY("tcolexpandmax", TCOLEXPANDMAX, d, a, row); BINARY("tcolexpandmin", TCOLEXPANDMIN, d, a, row);
  BINARY("tcolexpandexpdif", TCOLEXPANDEXPDIF, d, a, row);
  BINARY("tpartadd", TPARTADD, d, a, b); BINARY("tpartmul", TPARTMUL, d, a, b);
  BINARY("tpartmax", TPARTMAX, d, a, b); BINARY("tpartmin", TPARTMIN, d, a, b);

  UNARY("texpands", TEXPANDS, d, 4.0F); UNARY("tfillpad", TFILLPAD, padded, a);
  UNARY("tfillpad_inplace", TFILLPAD_INPLACE, padded, ragged); UNARY("tfillpad_expand", TFILLPAD_EXPAND, padded, row);
  SAME("ttri", (-2), d, TTRI<decltype(d), 1>(d, -2)); WITH({"upperOrLower"});
  SAME("tci", (90), positions, TCI<decltype(positions), uint32_t, 1>(positions, 90)); WITH({"descending"});
  SAME("tcvt", (a), halves, TCVT(halves, a, RoundMode::CAST_RINT));
  SAME("tcvt", (a, t), k, TCVT(k, a, t, RoundMode::CAST_CEIL, SaturationMode::OFF));
  WITH(word("rmode", "CEIL"), word("sat_mode", "OFF"));
  TERNARY("tdequant", TDEQUANT, d, bytes, column, column);
  all.push_back({"tquant", {a, column}, {bytes}, {}, {word("quant_type", "INT8_SYM")}});

  TERNARY("tgather", TGATHER, d, a, index, spare); BINARY("tgatherb", TGATHERB, d, a, zeros);
  SAME("tgather", (wide), d, TGATHER<decltype(d), decltype(wide), MaskPattern::P1010>(d, wide));
  WITH(word("maskPattern", "P1010"));
  BINARY("tscatter", TSCATTER, d, a, index); BINARY("tconcat", TCONCAT, wide, a, b); BINARY("ttrans", TTRANS, tall, a, t);
  SAME("mgather", (table, index), d, MGATHER<Coalesce::Elem, GatherOOB::Wrap>(d, table, index));
  WITH(word("gatherOob", "wrap"));
  SAME("mscatter", (a, index), table, MSCATTER<Coalesce::Elem, ScatterAtomicOp::Add>(table, a, index));
  WITH(word("scatterAtomicOp", "add"));
  BINARY("tsort32", TSORT32, runs, row, positions); BINARY("tmrgsort", TMRGSORT, merged, runs, 64);
  SAME("tmrgsort", (row, other, runs), merged, MrgSortExecutedNumList counts;
       TMRGSORT<decltype(merged), decltype(runs), decltype(row), decltype(row), true>(merged, counts, runs, row, other));
  WITH({"exhausted"});
  all.back().outs.emplace_back(text::Type{Kind::Vector, DType::I16, {4}});

  UNARY("tload", TLOAD, d, table); UNARY("tprefetch", TPREFETCH, d, table); UNARY("tstore", TSTORE, table, a);
  UNARY("tmov", TMOV, d, a); TERNARY("textract", TEXTRACT, d, wide, 0, 32); TERNARY("tinsert", TINSERT, wide, a, 0, 8);
  all.push_back({"tprint", {a}, {}, [=]() mutable { TPRINT(a); }});
  // clang-format on
}

void add_cube_examples(std::vector<Example>& all, Core& core) {
  auto mat = in_slot<Nz<half>>(1);
  auto part = in_slot<Nz<half, 16, 16>>(2);
  auto bytes = in_slot<Nz<int8_t>>(2);
  auto left = in_slot<TileLeft<half, 32, 32>>(0);
  auto vector = in_slot<TileLeft<half, 1, 32>>(0);
  auto right = in_slot<TileRight<half, 32, 32>>(0);
  auto acc = in_slot<TileAcc<float, 32, 32>>(0);
  auto line = in_slot<Tile<TileType::Mat, float, 1, 32>>(3);
  auto bias = in_slot<Tile<TileType::Bias, float, 1, 32>>(0);
  auto scales = in_slot<Tile<TileType::Scaling, uint64_t, 1, 32>>(1);
  auto halves = by_rows(core.global<half>(), 32, 32, 32);
  auto quantised = by_rows(core.global<int8_t>(), 32, 32, 32);
  // clang-format off
  UNARY("tload", TLOAD, mat, halves); UNARY("tmov", TMOV, left, mat); UNARY("tmov", TMOV, right, mat);
  UNARY("tmov", TMOV, bias, line); UNARY("tmov", TMOV, mat, acc); BINARY("tmov", TMOV, bytes, acc, 0x3f800000);
  BINARY("tmov.fp", TMOV_FP, bytes, acc, scales); UNARY("tfillpad", TFILLPAD, mat, mat);
  TERNARY("textract", TEXTRACT, right, mat, 0, 0); TERNARY("textract", TEXTRACT, part, acc, 16, 0);
  TERNARY("tinsert", TINSERT, mat, acc, 0, 0);
  SAME("textract_fp", (acc, scales, 0, 0), bytes, TEXTRACT_FP(bytes, acc, scales, 0, 0));
  SAME("tinsert_fp", (acc, scales, 0, 0), bytes, TINSERT_FP(bytes, acc, scales, 0, 0));
  BINARY("tmatmul", TMATMUL, acc, left, right); TERNARY("tmatmul.acc", TMATMUL_ACC, acc, acc, left, right);
  TERNARY("tmatmul.bias", TMATMUL_BIAS, acc, left, right, bias); BINARY("tgemv", TGEMV, acc, vector, right);
  TERNARY("tgemv.acc", TGEMV_ACC, acc, acc, vector, right); TERNARY("tgemv.bias", TGEMV_BIAS, acc, vector, right, bias);
  SAME("tstore", (acc), halves, TSTORE<STPhase::Final, decltype(acc), decltype(halves), AtomicType::AtomicAdd,
                                       ReluPreMode::NormalRelu>(halves, acc));
  WITH(word("stPhase", "final"), word("atomicType", "atomic_add"), word("reluPreMode", "normal_relu"));
  BINARY("tstore", TSTORE, quantised, acc, 0x3f800000); BINARY("tstore_fp", TSTORE_FP, quantised, acc, scales);
  // clang-format on
  all.push_back({"tmov", {acc}, {in_slot<Plain<float, 32, 32>>(0)}, {}, {word("accToVecMode", "single_mode_vec1")}});
  all.push_back({"tinsert", {in_slot<Plain<half>>(0), 0, 0}, {mat}, {}});
}

void add_examples_of_950(std::vector<Example>& all) {
  using Code = float8_e4m3_t;
  using enum BLayout;
  auto left = in_slot<Tile<TileType::Left, Code, 32, 64, ColMajor, 32, 64, SLayout::RowMajor>>(0);
  auto vector = in_slot<Tile<TileType::Left, Code, 32, 64, ColMajor, 1, 64, SLayout::RowMajor>>(0);
  auto right = in_slot<TileRight<Code, 64, 32>>(0);
  auto of_left = in_slot<TileLeftScale<float8_e8m0_t, 32, 2>>(0);
  auto of_right = in_slot<TileRightScale<float8_e8m0_t, 2, 32>>(0);
  auto acc = in_slot<TileAcc<float, 32, 32>>(0);
  auto bias = in_slot<Tile<TileType::Bias, float, 1, 32>>(0);
  for (const auto& [name, a] : {std::pair<std::string, Given>("tmatmul.mx", left), {"tgemv.mx", vector}}) {
    all.push_back({name, {a, of_left, right, of_right}, {acc}, {}});
    all.push_back({name + ".acc", {acc, a, of_left, right, of_right}, {acc}, {}});
    all.push_back({name + ".bias", {a, of_left, right, of_right, bias}, {acc}, {}});
  }
  all.push_back({"tquant.mx",
                 {in_slot<Plain<float, 16, 32>>(0)},
                 {in_slot<Plain<Code, 16, 32>>(1), in_slot<Plain<uint8_t, 1, 32>>(2), in_slot<Plain<float, 1, 32>>(3),
                  in_slot<Plain<float, 16, 32>>(4)},
                 {},
                 {word("quant_type", "MXFP8")}});
  all.push_back({"trandom", {1, 2, 3, 4, 5, 6}, {in_slot<Plain<uint32_t, 1, 256>>(0)}, {}});
  all.push_back({"thistogram",
                 {in_slot<Plain<uint16_t, 1, 32>>(0), in_slot<Tile<TileType::Vec, uint8_t, 32, 1, ColMajor>>(1)},
                 {in_slot<Plain<uint32_t, 1, 256>>(2)},
                 {}});
}

std::vector<Example> examples(Core& core) {
  std::vector<Example> all;
  add_vector_examples(all, core);
  add_cube_examples(all, core);
  add_examples_of_950(all);
  return all;
}

constexpr auto kA2A3 = isa::Architecture::A2A3, kA5 = isa::Architecture::A5;

TEST_CASE("Each .pto tile operation issues what its C++ call does") {
  Core core;
  std::set<std::string> covered;
  for (const Example& example : examples(core)) {
    CAPTURE(example.name);
    const auto architecture = example.call ? kA2A3 : kA5;
    const std::string from_text = core.run(architecture, [&] { example.issue(architecture); });
    CHECK_THAT(from_text, !Mentions("finding"));
    if (example.call) CHECK(from_text == core.run(kA2A3, example.call));
    if (!example.call) CHECK_THROWS_AS(example.issue(kA2A3), text::TextError);
    covered.insert(example.name);
  }
  CHECK(covered.size() == text::tiles::operations().size());
}

class Mutator {
 public:
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  // Changes one operand, or in the same way all that have its element type, which more often passes the rules.
  void mutate(Example& example) {
    std::vector<Given*> operands;
    operands.reserve(example.ins.size() + example.outs.size());
    for (Given& in : example.ins) operands.push_back(&in);
    for (Given& out : example.outs) operands.push_back(&out);
    const Given* chosen = operands[random_() % operands.size()];
    const DType element = chosen->type.element;
    const bool all_alike = pick({false, true});
    const auto seed = random_();
    for (Given* operand : operands) {
      if (operand == chosen || (all_alike && operand->type.element == element)) Mutator(seed).change(*operand);
    }
  }

  explicit Mutator(uint64_t seed) : random_(static_cast<uint32_t>(seed)) { random_.discard(3); }

 private:
  void change(Given& operand) {
    isa::TileOperand& tile = operand.value.tile;
    switch (random_() % 7) {
      case 0:
      case 1:
        if (operand.type.is_scalar()) break;
        operand.type.element = tile.type = operand.value.global.type = DType(random_() % std::size(text::kElements));
        break;
      case 2:
        tile.layout = isa::Layout(random_() % 6);
        operand.value.global.layout = isa::Layout(random_() % 3);
        break;
      case 3: tile.space = Space(random_() % index_of(Space::LeftScales)); break;
      case 4:
        tile.valid_rows = tile.rows = pick({1, 8, 16, 48}), tile.valid_cols = tile.cols = pick({1, 8, 16, 32, 64});
        break;
      case 5:
        tile.valid_rows = pick({0, 1, tile.rows / 2, tile.rows}),
        tile.valid_cols = pick({0, 1, tile.cols / 3, tile.cols});
        operand.value.integer = pick<int64_t>({-1, 0, 5, 16, 65535, INT64_MAX});
        break;
      default:
        operand.type.fractal_bytes = pick({512, 1024});
        tile.compact = pick({false, true});
        tile.spare_row = !tile.compact && pick({false, true});
    }
    const auto line = static_cast<int32_t>(operand.type.fractal_bytes == 1024 ? 16 : 32 / size_of(tile.type));
    const bool is_boxed = tile.layout > isa::Layout::Dn, is_across = tile.layout >= isa::Layout::Zn;
    tile.fractal_rows = !is_boxed ? 1 : is_across ? line : 16;
    tile.fractal_cols = !is_boxed ? 1 : is_across ? 16 : line;
    operand.type.tile = tile;
  }

  std::minstd_rand random_;
};

TEST_CASE("Random .pto operands end in a type error, a finding or a run within the footprint") {
  const char* wanted = std::getenv("ASCSIM_FUZZ_DRAWS");
  const int draws = wanted != nullptr ? std::stoi(wanted) : 100;
  Core core;
  Mutator mutator(5);
  int errors = 0, findings = 0, runs = 0;
  for (const Example& original : examples(core)) {
    for (int draw = 0; draw < draws; ++draw) {
      CAPTURE(original.name, draw);
      Example example = original;
      for (int changes = mutator.pick({1, 2, 3}); changes > 0; --changes) mutator.mutate(example);
      const auto architecture = mutator.pick({kA2A3, kA5});
      try {
        const std::string outcome = core.run(architecture, [&] { example.issue(architecture); });
        ++(outcome.find("finding") == std::string::npos && core.problems.empty() ? runs : findings);
      } catch (const text::TextError&) {
        ++errors;
      }
    }
  }
  CHECK(errors > 10 * draws);
  CHECK(findings > 2 * draws);
  CHECK(runs > 10 * draws);
}

TEST_CASE("A .pto type error names the rule and points at the operand") {
  const auto error_of = [](const Example& example) {
    try {
      example.issue(kA2A3);
    } catch (const text::TextError& error) {
      return fmt::format("{}: {}", error.position().column, error.what());
    }
    return std::string();
  };
  const auto floats = in_slot<Plain<float>>(0);
  const auto bytes = in_slot<Plain<int8_t>>(0);
  CHECK_THAT(error_of({"tadd", {floats, bytes}, {floats}, {}}), Mentions("20: pto.tadd needs one element type"));
  CHECK_THAT(error_of({"texp", {bytes}, {bytes}, {}}), Mentions("20: pto.texp on A2/A3 takes f16, f32"));
  CHECK_THAT(error_of({"tadd", {floats}, {floats}, {}}), Mentions("takes ins(tile, tile) outs(tile)"));
  CHECK_THAT(error_of({"tabs", {floats}, {floats}, {}, {{"fast"}}}), Mentions("no attribute fast"));
  CHECK_THAT(error_of({"taddc", {floats, floats, floats}, {floats}, {}}), Mentions("use pto.tadd twice"));
  CHECK_FALSE(text::find_tile_instruction({"pto.tnothing"}));
}

TEST_CASE("The manual lists exactly the .pto tile operations that are known") {
  std::set<std::string> listed;
  std::ifstream page(source_folder() + "/docs/pto-operations.md");
  for (std::string line; std::getline(page, line);) {
    std::istringstream cell(line.starts_with("| `") ? line.substr(0, line.find('|', 1)) : "");
    for (std::string before, name; std::getline(cell, before, '`') && std::getline(cell, name, '`');)
      listed.insert("pto." + name);
  }
  const std::vector<std::string> known = text::tile_instruction_names();
  CHECK(listed == std::set(known.begin(), known.end()));
}

}  // namespace
}  // namespace ascsim::test
