// Seeded operands, sane and wild: a plan refuses them, or its footprint holds all that the instruction touches.
#include "isa/machine/definition.hpp"
#include "isa/machine/names.hpp"
#include "isa/machine/problem.hpp"
#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

namespace ops = isa::ops;
using isa::DType;
using isa::Space;
using Order = isa::Layout;

constexpr int64_t kBufferBytes = 32 * 1024;
constexpr int kSpaces = 6;  // up to L0C

// Draws what the wrappers' compile-time checks let through.
class OperandSource {
 public:
  explicit OperandSource(std::byte* global) : global_(global) {}

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  isa::Instruction draw(const isa::Definition& definition) {
    isa::Instruction instruction{{}, &definition};
    const auto is = [&](const auto&... choices) { return ((&definition == &choices) || ...); };
    auto& tiles = instruction.tiles;
    isa::TileOperand &first = tiles[0], &second = tiles[1], &third = tiles[2], &fourth = tiles[3];
    const DType type = is(ops::texp) ? DType::F16 : pick({DType::F32, DType::F16, DType::I16});
    first = tile(Space::Ub, type, Order::Nd);
    second = alike(first);
    if (is(ops::tadd, ops::trowsum, ops::trowmax, ops::ttrans)) third = alike(first);
    if (is(ops::tcvt)) second.type = pick({DType::F32, DType::I32});
    if (is(ops::trowsum, ops::trowmax)) first = tile(Space::Ub, type, pick({Order::Nd, Order::Dn}));
    if (is(ops::trowexpand, ops::trowexpandsub)) second = tile(Space::Ub, type, pick({Order::Nd, Order::Dn}));
    if (is(ops::trowexpandsub)) third = tile(Space::Ub, type, pick({Order::Nd, Order::Dn})), fourth = alike(first);
    if (is(ops::trowprod, ops::tcolsum, ops::tcolexpandsub, ops::tpartadd, ops::tconcat)) third = alike(first);
    if (is(ops::tpartadd, ops::tconcat, ops::tfillpad_inplace)) second = tile(Space::Ub, type, Order::Nd);
    if (is(ops::tconcat)) first.cols = 96;
    if (is(ops::tpairreducesum)) first.type = second.type = DType::F16;
    if (is(ops::tci) && pick({false, true})) second = {};
    if (is(ops::trowargmax, ops::tcolargmax, ops::tpartargmax, ops::tconcat_by_lengths)) draw_indexed(instruction);
    if (is(ops::ttri)) instruction.col = pick({INT32_MIN, -2, 0, 5, INT32_MAX});
    if (is(ops::tfillpad, ops::texpands) && pick({false, true})) first = second = tile(Space::L1, type, Order::Nz);
    if (is(ops::tload, ops::tstore)) draw_transfer(instruction, type);
    if (is(ops::tmov, ops::textract)) draw_move(instruction, type, Space::L1);
    if (is(ops::tmov_acc, ops::textract_acc, ops::tinsert_acc)) draw_move(instruction, type, Space::L0c);
    if (is(ops::tload_conv, ops::tload_channels, ops::tprefetch)) draw_conv_load(instruction, type);
    if (is(ops::timg2col)) draw_img2col(instruction);
    if (is(ops::tmov_vector, ops::textract_vector, ops::tinsert_vector, ops::textract_twice, ops::textract_to_l1,
           ops::tinsert_to_l1, ops::textract_to_ub, ops::tinsert_to_ub)) {
      draw_vector_move(instruction, type);
    }
    if (is(ops::tmatmul_acc, ops::tgemv_acc)) {
      const DType input = pick({DType::F16, DType::F32, DType::I8});
      first = tile(Space::L0c, input == DType::I8 ? DType::I32 : DType::F32, any_order());
      second = tile(Space::L0a, input, any_order());
      third = tile(Space::L0b, input, any_order());
    }
    return instruction;
  }

 private:
  Order any_order() { return pick({Order::Nz, Order::Nz, Order::Zn, Order::Zz, Order::Nd, Order::Dn}); }
  int32_t valid(int32_t all) { return pick({all, all, all, all, all / 2, all - 3, 1, 1, 0, 16, all + 1, INT32_MIN}); }
  uint32_t address() { return pick<uint32_t>({0, 1024, 4096, 8192, 12288, 16384, 20480, 30720, 0xfffffc00}); }

  isa::TileOperand tile(Space space, DType type, Order order) {
    isa::TileOperand result{.space = space, .type = type, .layout = order, .has_pad = pick({false, true})};
    result.rows = order == Order::Dn ? 32 : pick({1, 32, 32, 64});
    result.cols = pick({32, 32, 96});
    if (order > Order::Dn) {
      const auto line = static_cast<int32_t>(pick({false, true}) ? 16 : 32 / size_of(type));
      result.fractal_rows = order == Order::Zn ? line : 16;
      result.fractal_cols = order == Order::Zn ? 16 : line;
      result.compact = pick({false, true});
    }
    result.valid_rows = valid(result.rows);
    result.valid_cols = valid(result.cols);
    result.address = address();
    return result;
  }

  isa::TileOperand alike(isa::TileOperand result) {
    result.address = address();
    return result;
  }

  void draw_indexed(isa::Instruction& instruction) {
    auto& tiles = instruction.tiles;
    const bool searches = instruction.definition == &ops::trowargmax || instruction.definition == &ops::tcolargmax;
    tiles[0] = tile(Space::Ub, DType::F16, Order::Nd);
    tiles[1] = alike(tiles[0]);
    tiles[2] = tile(Space::Ub, DType::F16, Order::Nd);
    for (int place = 3; place < (searches ? 4 : 6); ++place) {
      tiles[place] = alike(tiles[0]);
      if (!searches) tiles[place].type = DType::I16;
    }
    if (searches) tiles[0].type = DType::I32;
  }

  void draw_transfer(isa::Instruction& instruction, DType type) {
    const bool stores = instruction.definition == &ops::tstore;
    const Space space = pick({Space::Ub, Space::L1, stores ? Space::L0c : Space::L1});
    const Order order = pick({Order::Nd, Order::Dn, Order::Nz});
    const isa::TileOperand& local = instruction.tiles[0] = tile(space, space == Space::L0c ? DType::F32 : type, order);
    isa::GlobalOperand& global = instruction.global;
    global = {global_ + 8192, type, order, {1, 1, 1, local.valid_rows, local.valid_cols}};
    if (space == Space::L0c) global.type = pick({DType::F32, DType::F16});
    if (order == Order::Nz && space == (stores ? Space::L0c : Space::L1)) global.layout = pick({Order::Nd, Order::Nz});
    if (global.layout == Order::Nz) global.shape[1] = local.valid_cols / 16, global.shape[4] = 16;
    for (int64_t& extent : global.shape) {
      if (random_() % 16 == 0) extent = pick<int64_t>({0, 0, -1, 2, int64_t{1} << 62, INT64_MAX});
    }
    for (int64_t& stride : global.stride) stride = pick<int64_t>({0, 1, 96, 96, 100, -32, INT64_MAX, INT64_MIN});
    instruction.atomic_add = pick({false, true});
  }

  void draw_move(isa::Instruction& instruction, DType type, Space from) {
    auto& tiles = instruction.tiles;
    if (from == Space::L1) {
      tiles[0] = tile(pick({Space::L0a, Space::L0b}), type, any_order());
      tiles[1] = tile(from, type, any_order());
    } else {
      tiles[0] = tile(Space::L1, pick({DType::F16, DType::F32}), pick({Order::Nz, Order::Nz, Order::Nd, Order::Dn}));
      tiles[1] = tile(from, DType::F32, any_order());
    }
    instruction.row = pick({0, 0, 0, 0, 3, 16, -16, 65535});
    instruction.col = pick({0, 0, 0, 0, 16, 32, -16, 65535});
  }

  void draw_conv_load(isa::Instruction& instruction, DType type) {
    using enum Layout;
    const bool groups = instruction.definition == &ops::tload_channels;
    isa::ConvLoadSettings settings{pick({NHWC, NCHW}), pick({NC1HWC0, NDC1HWC0, FRACTAL_Z, FRACTAL_Z_3D}),
                                   pick({4, 5})};
    if (groups && random_() % 4 == 0) settings.to = NZ;
    if (instruction.definition != &ops::tprefetch) instruction.tiles[0] = tile(Space::L1, type, Order::Nz);
    instruction.global = {global_ + 8192, type};
    const auto extent = [&] {
      return random_() % 32 == 0 ? pick<int64_t>({0, -1, INT64_MAX}) : pick({1, 1, 2, 3, 19});
    };
    std::ranges::generate(settings.extents, extent);
    std::ranges::generate(instruction.global.shape, extent);
    for (int64_t& stride : instruction.global.stride) stride = pick<int64_t>({0, 1, 16, 32, 100, -32, INT64_MAX});
    instruction.settings = isa::Settings::of(settings);
  }

  void draw_img2col(isa::Instruction& instruction) {
    const auto small = [&] { return pick<uint8_t>({1, 1, 1, 1, 1, 2, 2, 3, 0, 255}); };
    isa::TileOperand& left = instruction.tiles[0] = tile(Space::L0a, DType::F16, pick({Order::Zz, Order::Nz}));
    instruction.tiles[1].space = Space::L1;
    const isa::FeatureMap map{small(), pick<uint16_t>({3, 7, 65535}), {small(), small(), small(), small()}};
    const isa::ConvFilter filter{pick<uint16_t>({16, 32}), small(), small(), small(), small(), small(), small()};
    const isa::Img2colRepeat repeat{.target_stride = small(), .target_row = pick<uint16_t>({0, 0, 5, 16})};
    instruction.settings = isa::Settings::of(isa::Img2colSettings{{map, repeat}, filter});
    instruction.row = pick({0, 5, 65535});
    instruction.col = pick({0, left.fractal_cols, 65520});
  }

  void draw_vector_move(isa::Instruction& instruction, DType type) {
    const auto is = [&](const auto&... choices) { return ((instruction.definition == &choices) || ...); };
    const auto vec = [&](Order order) {
      isa::TileOperand result = tile(Space::Ub, type, order);
      if (order == Order::Nz) result.fractal_cols = static_cast<int32_t>(32 / size_of(type));
      return result;
    };
    auto& tiles = instruction.tiles;
    const Order order = pick({Order::Nd, Order::Nz});
    tiles[0] = vec(order);
    tiles[1] = vec(is(ops::tmov_vector) ? pick({order, Order::Nd}) : order);
    if (is(ops::textract_to_l1, ops::tinsert_to_l1)) tiles[0].space = Space::L1;
    if (is(ops::textract_twice)) {
      type = pick({type, DType::I8});
      tiles[0] = vec(Order::Nz), tiles[1] = vec(Order::Nz), tiles[2] = vec(Order::Nd);
      tiles[1].address = 24576, tiles[2].address = 0;
    }
    isa::VectorMove move{.instructions = pick({1, 2})};
    if (is(ops::textract_to_ub, ops::tinsert_to_ub)) {
      type = pick({DType::F32, DType::F16});
      tiles[0] = vec(pick({Order::Nd, Order::Dn, Order::Nz}));
      tiles[1] = tile(Space::L0c, DType::F32, Order::Nz);
      move.receivers = static_cast<pto::AccToVecMode>(random_() % 4);
    }
    instruction.settings = isa::Settings::of(move);
    instruction.row = pick({0, 0, 0, 0, 3, 16, 65535});
    instruction.col = pick({0, 0, 0, 0, 5, 16, 32, 65535});
  }

  std::minstd_rand random_{11};
  std::byte* global_;
};

// All the spaces in one array, with margins in which a stray access shows instead of crashing.
class Arena {
 public:
  static int64_t start_of(Space space) { return (2 * static_cast<int64_t>(space) + 1) * kBufferBytes; }
  std::byte* global() { return bytes_.data() + start_of(Space::Gm); }

  bool admits(const isa::Plan& plan) {
    return std::ranges::all_of(plan.footprint, [&](const isa::Region& region) {
      const auto [first, end] = region.extent();
      const int64_t origin = origin_of(region);
      return region.empty() || (first >= origin && end <= origin + kBufferBytes && region.base % region.alignment == 0);
    });
  }

  // Runs with `background` in every byte that the plan does not read. Returns what the plan writes, and says
  // whether all else was left alone.
  std::pair<std::string, bool> run(const isa::Instruction& instruction, const isa::Plan& plan,
                                   isa::Architecture architecture, int background) {
    std::memset(bytes_.data(), background, bytes_.size());
    each_burst(plan, isa::Access::Write, [](int64_t at, std::byte* data, size_t size) {
      for (size_t i = 0; i < size; ++i) data[i] = static_cast<std::byte>((static_cast<size_t>(at) + i) % 61);
    });
    // Bytes that are declared as written need not all be, so they start alike too.
    each_burst(plan, isa::Access::Read, [](int64_t, std::byte* data, size_t size) { std::memset(data, 1, size); });
    std::memcpy(before_.data(), bytes_.data(), bytes_.size());

    isa::CoreMemory memory{architecture};
    for (size_t space = 1; space < kSpaces; ++space) memory.buffers[space] = bytes_.data() + start_of(Space(space));
    memory.ai_core.fill(&memory);
    instruction.definition->execute(instruction, memory);

    std::string written;
    each_burst(plan, isa::Access::Read, [&](int64_t at, std::byte* data, size_t size) {
      written.append(reinterpret_cast<const char*>(data), size);
      std::memcpy(before_.data() + at, data, size);
    });
    return {written, std::memcmp(before_.data(), bytes_.data(), bytes_.size()) == 0};
  }

 private:
  int64_t origin_of(const isa::Region& region) {
    return region.space == Space::Gm ? reinterpret_cast<intptr_t>(global()) : 0;
  }

  void each_burst(const isa::Plan& plan, isa::Access except,
                  const std::function<void(int64_t, std::byte*, size_t)>& visit) {
    for (const isa::Region& region : plan.footprint) {
      if (region.access == except) continue;
      region.for_each_burst([&](int64_t address) {
        const int64_t at = start_of(region.space) + address - origin_of(region);
        visit(at, bytes_.data() + at, static_cast<size_t>(region.burst));
      });
    }
  }

  std::vector<std::byte> bytes_ = std::vector<std::byte>((2 * kSpaces + 1) * kBufferBytes), before_ = bytes_;
};

void check_footprints(std::initializer_list<const isa::Definition*> definitions, int wanted) {
  Arena arena;
  OperandSource source(arena.global());
  for (const isa::Definition* definition : definitions) {
    int ran = 0;
    for (int draw = 0; draw < 100 * wanted && ran < wanted; ++draw) {
      const isa::Instruction instruction = source.draw(*definition);
      const auto architecture = source.pick({isa::Architecture::A2A3, isa::Architecture::A5});
      isa::Plan plan;
      try {
        plan = definition->plan(instruction, architecture);
      } catch (const isa::OperandError&) {
        continue;
      }
      if (!arena.admits(plan)) continue;
      ++ran;
      CAPTURE(definition->name, draw);
      const auto [written, stayed_inside] = arena.run(instruction, plan, architecture, 0x3c);
      REQUIRE(stayed_inside);
      const bool read_only_its_footprint = written == arena.run(instruction, plan, architecture, 0x47).first;
      REQUIRE(read_only_its_footprint);
    }
    CHECK(ran == wanted);
  }
}

TEST_CASE("Loads and stores stay inside their footprints") { check_footprints({&ops::tload, &ops::tstore}, 800); }

TEST_CASE("Moves and products stay inside their footprints") {
  check_footprints({&ops::tmov, &ops::textract, &ops::ttrans, &ops::tmatmul_acc}, 400);
}

TEST_CASE("Moves from an accumulator and the steps of a convolution stay inside their footprints") {
  check_footprints({&ops::tmov_acc, &ops::textract_acc, &ops::tinsert_acc, &ops::tgemv_acc}, 100);
  check_footprints({&ops::tload_conv, &ops::tload_channels, &ops::tprefetch, &ops::timg2col}, 200);
}

TEST_CASE("Moves of Vec tiles stay inside their footprints") {
  check_footprints({&ops::tmov_vector, &ops::textract_vector, &ops::tinsert_vector, &ops::textract_twice,
                    &ops::textract_to_l1, &ops::tinsert_to_l1, &ops::textract_to_ub, &ops::tinsert_to_ub},
                   100);
}

TEST_CASE("Row instructions stay inside their footprints") {
  check_footprints({&ops::trowsum, &ops::trowmax, &ops::trowexpand, &ops::trowexpandsub}, 300);
}

TEST_CASE("Column instructions and searches stay inside their footprints") {
  check_footprints({&ops::tcolsum, &ops::tcolexpand, &ops::tcolexpandsub, &ops::tcolargmax, &ops::trowargmax,
                    &ops::trowprod, &ops::tpairreducesum},
                   100);
}

TEST_CASE("Partial operations and joins stay inside their footprints") {
  check_footprints(
      {&ops::tpartadd, &ops::tpartargmax, &ops::tconcat, &ops::tconcat_by_lengths, &ops::tci, &ops::tfillpad_inplace},
      100);
}

TEST_CASE("Elementwise instructions and fills stay inside their footprints") {
  check_footprints({&ops::tadd, &ops::tmuls, &ops::texp, &ops::tcvt, &ops::ttri, &ops::texpands, &ops::tfillpad}, 150);
}

TEST_CASE("A zero extent does not excuse an absurd one") {
  const isa::Operands operands{.tiles = {isa::operand(Vec<float, 8, 8>(0, 8))},
                               .global = {.shape = {0, int64_t{1} << 62, 4, 1, 8}}};
  CHECK_THROWS_AS(ops::tload.plan({operands, &ops::tload}, isa::Architecture::A2A3), isa::OperandError);
}

TEST_CASE("Wild tile operands become findings") {
  const auto finding_of = [](const Body& body) {
    Bench bench;
    bench.run_vector(body);
    return findings_of(bench);
  };
  using Floats = Vec<float, 8, 8>;
  const auto fill = [&](int address, auto... valid) {
    return finding_of([=] {
      auto tile = tile_at<Floats>(address, valid...);
      TEXPANDS(tile, 1);
    });
  };
  CHECK_THAT(fill(0), Mentions("never set"));
  CHECK_THAT(fill(0, -2, 8), Mentions("does not fit"));
  CHECK_THAT(fill(0, 8, 9), Mentions("does not fit"));
  CHECK_THAT(fill(-32, 8, 8), Mentions("of UB"));
  CHECK_THAT(fill(4, 8, 8), Mentions("not a multiple of 32"));
  CHECK_THAT(finding_of([] { tile_at<Floats>(0, 8, 8).SetValue(~0U, 1); }), Mentions("of UB"));
}

TEST_CASE("A partial fractal by columns is a finding, and no read outside the footprint") {
  Bench bench;
  bench.run_cube([] {
    auto row = tile_at<Tile<TileType::Mat, half, 1, 16, BLayout::ColMajor, 1, 16, SLayout::ColMajor>>(0);
    auto right = tile_at<TileRight<half, 16, 16>>(0);
    TEXTRACT(right, row, 0, 0);
  });
  CHECK_THAT(findings_of(bench), Mentions("partial fractal"));
}

}  // namespace
}  // namespace ascsim::test
