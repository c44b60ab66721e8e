// The copying and filling intrinsics of both generations, against loops over single bytes.
#include <fmt/format.h>

#include <random>

#include "cce/intrinsics.hpp"
#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using isa::Architecture;
using isa::Space;

constexpr int kBytes = 16 << 10, kRounds = 12;

int draw(int low, int high) {
  static std::minstd_rand random(11);
  return low + static_cast<int>(random() % static_cast<unsigned>(high - low + 1));
}

template <typename T = uint8_t>
T* on_chip(int offset) {
  return reinterpret_cast<T*>(static_cast<uintptr_t>(offset));
}

// A test changes `expected` as its call should change the core's memory.
class Memory {
 public:
  explicit Memory(Architecture architecture) : core(architecture, kBytes) {
    for (std::byte& byte : core.all_memory()) byte = static_cast<std::byte>(draw(0, 255));
    before_.assign(core.all_memory().begin(), core.all_memory().end());
    expected_ = before_;
  }

  uint8_t* global(int offset = 0) { return core.view<uint8_t>(Space::Gm, offset, 1).data(); }
  uint8_t old(Space space, int offset) const { return static_cast<uint8_t>(before_.at(place(space, offset))); }
  void expect(Space space, int offset, int value) {
    expected_.at(place(space, offset)) = static_cast<std::byte>(value);
  }
  void expect_copy(Space to, int dst, Space from, int source, int bytes) {
    for (int i = 0; i < bytes; ++i) expect(to, dst + i, old(from, source + i));
  }
  void check(const std::string& listing) {
    CHECK(core.listing == listing);
    CHECK(core.problems.empty());
    CHECK(std::ranges::mismatch(expected_, core.all_memory()).in1 - expected_.begin() == std::ssize(expected_));
  }

  BareCore core;

 private:
  static size_t place(Space space, int offset) { return isa::index_of(space) * kBytes + static_cast<size_t>(offset); }

  std::vector<std::byte> before_, expected_;
};

int whole_blocks(int bytes) { return (bytes + 31) / 32 * 32; }

TEST_CASE("Copies of blocks skip their gaps on every path, also in the packed form") {
  for (int round = 0; round < 3 * kRounds; ++round) {
    Memory memory(Architecture::A2A3);
    const int bursts = draw(0, 6), length = draw(1, 5), from_gap = draw(0, 4), to_gap = draw(0, 4), path = round % 6;
    const auto packed = uint64_t(to_gap) << 48 | uint64_t(from_gap) << 32 | uint64_t(length << 16 | bursts << 4);
    const bool is_packed = round / 6 % 2 == 1;
    uint8_t *global = memory.global(64), *local = on_chip(64);
    const auto either = [&](auto copy) { is_packed ? copy(packed) : copy(0, bursts, length, from_gap, to_gap); };
    if (path == 0) either([&](auto... fields) { copy_gm_to_ubuf(local, global, fields...); });
    if (path == 1) either([&](auto... fields) { copy_ubuf_to_gm(global, local, fields...); });
    if (path == 2) either([&](auto... fields) { copy_gm_to_cbuf(local, global, fields..., PAD_NONE); });
    if (path == 3) either([&](auto... fields) { copy_cbuf_to_gm(global, local, fields...); });
    if (path == 4) copy_ubuf_to_cbuf(local, local, 0, bursts, length, from_gap, to_gap);
    if (path == 5) copy_cbuf_to_ubuf(local, local, true, bursts, length, from_gap, to_gap);
    using enum Space;
    const auto [from, to, name] = std::array{
        std::tuple(Gm, Ub, "copy_gm_to_ubuf"),   std::tuple(Ub, Gm, "copy_ubuf_to_gm"),
        std::tuple(Gm, L1, "copy_gm_to_cbuf"),   std::tuple(L1, Gm, "copy_cbuf_to_gm"),
        std::tuple(Ub, L1, "copy_ubuf_to_cbuf"), std::tuple(L1, Ub, "copy_cbuf_to_ubuf")}[static_cast<size_t>(path)];
    for (int i = 0; i < bursts; ++i)
      memory.expect_copy(to, 64 + i * 32 * (length + to_gap), from, 64 + i * 32 * (length + from_gap), 32 * length);
    memory.check(name);
  }
}

TEST_CASE("The pad modes of copy_gm_to_cbuf widen bytes to blocks, or narrow blocks") {
  for (int mode = 1; mode <= 8; ++mode) {
    Memory memory(Architecture::A2A3);
    const int bursts = draw(2, 6), gap = draw(0, 3), length = mode <= 5 ? 1 : draw(1, 3);
    const int kept = mode <= 5 ? 1 << (mode - 1) : 1 << (mode - 4);
    write_register(isa::Register::Padding, 0x0707, {});
    copy_gm_to_cbuf(on_chip(0), memory.global(), 0, bursts, length, gap, gap, static_cast<pad_t>(mode));
    for (int i = 0; i < bursts * length; ++i) {
      const int spread = 32 * (i / length * (length + gap) + i % length);
      for (int byte = 0; byte < 32 && mode <= 5; ++byte) memory.expect(Space::L1, spread + byte, 7);
      memory.expect_copy(Space::L1, mode <= 5 ? spread : i * kept, Space::Gm, mode <= 5 ? i * kept : spread, kept);
    }
    memory.check("copy_gm_to_cbuf");
  }
}

TEST_CASE("A2/A3 pads a load of bytes to whole blocks, and stores exact bytes") {
  for (int round = 0; round < 2 * kRounds; ++round) {
    Memory memory(Architecture::A2A3);
    const int size = 1 << round % 3, bursts = draw(1, 5), bytes = size * draw(1, 40), gap = size * draw(0, 9);
    const int left = draw(0, 1) * draw(0, 32 / size), right = draw(0, 1) * draw(0, 32 / size), skip = draw(0, 2);
    const auto load = std::array{copy_gm_to_ubuf_align_b8<>, copy_gm_to_ubuf_align_b16<>, copy_gm_to_ubuf_align_b32<>};
    const auto store = std::array{copy_ubuf_to_gm_align_b8<>, copy_ubuf_to_gm_align_b16<>, copy_ubuf_to_gm_align_b32<>};
    set_mov_pad_val(0x04030201);
    load.at(round % 3)(on_chip(32), memory.global(4), 0, bursts, bytes, left, right, gap, skip, {});
    store.at(round % 3)(memory.global(8196), on_chip(8192), 0, bursts, bytes, 0, 0, skip, gap, {});
    const int taken = whole_blocks(bytes + size * (left + right));
    for (int i = 0; i < bursts; ++i) {
      const int dst = 32 + i * (taken + 32 * skip), source = 4 + i * (bytes + gap);
      for (int byte = 0; byte < taken; ++byte)
        memory.expect(Space::Ub, dst + byte,
                      left + right > 0 ? 1 + byte % size : memory.old(Space::Gm, source + byte % size));
      memory.expect_copy(Space::Ub, dst + size * left, Space::Gm, source, bytes);
      memory.expect_copy(Space::Gm, 8192 + source, Space::Ub, 8192 + i * (whole_blocks(bytes) + 32 * skip), bytes);
    }
    memory.check(fmt::format("copy_gm_to_ubuf_align_b{0}; copy_ubuf_to_gm_align_b{0}", 8 * size));
  }
}

TEST_CASE("A5 copies by pitches inside the two loops of each path") {
  for (int round = 0; round < 2 * kRounds; ++round) {
    Memory memory(Architecture::A5);
    const int bursts = draw(1, 4), bytes = 2 * draw(1, 30), pitch = 2 * draw(30, 50), inner = draw(1, 3),
              outer = draw(1, 3);
    const int path = round % 3, left = path == 2 ? 0 : draw(0, 4), right = path == 2 ? 0 : draw(0, 4);
    const bool is_constant = draw(0, 1) == 1;
    const uint64_t counts = outer << 21 | inner, steps1 = uint64_t{512} << 40 | 450,
                   steps2 = uint64_t{2048} << 40 | 1500;
    if (path == 0) {
      set_loop_size_outtoub(counts), set_loop1_stride_outtoub(steps1), set_loop2_stride_outtoub(steps2);
      set_pad_val_outtoub(0x0201);
      copy_gm_to_ubuf_align_v2(on_chip<half>(0), memory.global(), 0, bursts, bytes, left, right, is_constant, 0, pitch,
                               96);
    } else if (path == 1) {
      set_loop_size_outtol1(counts), set_loop1_stride_outtol1(steps1), set_loop2_stride_outtol1(steps2);
      set_pad_val_outtol1(0x0201);
      copy_gm_to_cbuf_align_v2(on_chip<half>(0), memory.global(), 0, bursts, bytes, left, right, is_constant, 4, pitch,
                               96);
    } else {
      set_loop_size_ubtoout(counts), set_loop1_stride_ubtoout(steps1), set_loop2_stride_ubtoout(steps2);
      copy_ubuf_to_gm_align_v2(memory.global(), on_chip(0), 0, bursts, bytes, 0, pitch, 96);
    }
    const Space buffer = path == 1 ? Space::L1 : Space::Ub;
    for (int turn = 0; turn < bursts * inner * outer; ++turn) {
      const int i = turn % bursts, j = turn / bursts % inner, k = turn / bursts / inner;
      const int local = 96 * i + 512 * j + 2048 * k, global = pitch * i + 450 * j + 1500 * k;
      for (int byte = 0; byte < whole_blocks(bytes + 2 * (left + right)) && path != 2; ++byte)
        memory.expect(buffer, local + byte, is_constant ? 1 + byte % 2 : memory.old(Space::Gm, global + byte % 2));
      path == 2 ? memory.expect_copy(Space::Gm, global, buffer, local, bytes)
                : memory.expect_copy(buffer, local + 2 * left, Space::Gm, global, bytes);
    }
    memory.check(
        std::array{"copy_gm_to_ubuf_align_v2", "copy_gm_to_cbuf_align_v2", "copy_ubuf_to_gm_align_v2"}.at(path));
  }
}

TEST_CASE("A5 packs bursts whose pitch is their length, and pads only the last") {
  Memory memory(Architecture::A5);
  set_mov_pad_val(9);
  copy_gm_to_ubuf_align_v2(on_chip(0), memory.global(), 0, 5, 13, 0, 0, true, 0, 20, 13);
  for (int byte = 0; byte < 96; ++byte)
    memory.expect(Space::Ub, byte, byte < 65 ? memory.old(Space::Gm, byte / 13 * 20 + byte % 13) : 9);
  memory.check("copy_gm_to_ubuf_align_v2");
}

TEST_CASE("Matrices by rows or by columns become strips, with zeros after each row") {
  for (int round = 0; round < 2 * kRounds; ++round) {
    const int form = round % 4;
    Memory memory(form < 2 ? Architecture::A2A3 : Architecture::A5);
    const int matrices = draw(1, 2), rows = draw(1, 14), cols = draw(1, 40), pitch = draw(40, 50),
              row_pitch = draw(1, 2);
    const int strip_pitch = draw(28, 33);
    if (form == 0)
      copy_gm_to_cbuf_multi_nd2nz_b16(on_chip(0), memory.global(), 0, matrices, rows, cols, 2100, pitch, strip_pitch,
                                      row_pitch, 1600);
    if (form == 1) {
      copy_gm_to_cbuf_multi_nd2nz_b16(on_chip(0), memory.global(),
                                      2100ULL << 48 | uint64_t(cols) << 32 | uint64_t(rows << 16 | matrices << 4),
                                      1600ULL << 48 | uint64_t(row_pitch) << 32 | uint64_t(strip_pitch << 16 | pitch));
    }
    set_mte2_nz_para(100ULL << 48 | uint64_t(strip_pitch) << 32 | uint64_t(row_pitch << 16 | matrices));
    if (form == 2)
      copy_gm_to_cbuf_multi_nd2nz(on_chip<half>(0), memory.global(), 0, 2 * pitch, 0, rows, cols, 4200, false);
    if (form == 3)
      copy_gm_to_cbuf_multi_dn2nz(on_chip<half>(0), memory.global(), 0, 2 * pitch, 0, rows, cols, 4200, false);
    for (int line = 0; line < matrices * rows; ++line) {
      for (int byte = 0; byte < whole_blocks(2 * cols); ++byte) {
        const int matrix = line / rows, row = line % rows, col = byte / 2;
        const int source = 2 * (2100 * matrix + (form == 3 ? col * pitch + row : row * pitch + col)) + byte % 2;
        memory.expect(Space::L1, 32 * (100 * matrix + byte / 32 * strip_pitch + row * row_pitch) + byte % 32,
                      col < cols ? memory.old(Space::Gm, source) : 0);
      }
    }
    memory.check(std::string("copy_gm_to_cbuf_multi_") + (form < 2 ? "nd2nz_b16" : form == 2 ? "nd2nz" : "dn2nz"));
  }
}

TEST_CASE("A5 loads single elements along five dimensions, padded with a constant or the nearest") {
  for (int round = 0; round < kRounds; ++round) {
    Memory memory(Architecture::A5);
    const bool is_constant = round % 2 == 0;
    std::array<int, 5> count{}, before{}, padded{}, from{}, to{};
    int elements = 1;
    uint64_t padding = 0;
    for (size_t dim = 0; dim < 5; ++dim) {
      count[dim] = draw(1, 3), before[dim] = draw(0, 1), from[dim] = draw(0, 300), to[dim] = elements * (1 + round / 6);
      const int after = draw(0, 1);
      elements *= padded[dim] = before[dim] + count[dim] + after;
      if (dim > 0) padding |= uint64_t(after << 8 | before[dim]) << 16 * (dim - 1);
    }
    const auto strides = [&](size_t dim) { return uint64_t(from[dim]) << 20 | uint64_t(to[dim]); };
    set_loop0_stride_nddma(strides(0)), set_loop1_stride_nddma(strides(1)), set_loop2_stride_nddma(strides(2));
    set_loop3_stride_nddma(strides(3)), set_loop4_stride_nddma(strides(4));
    set_pad_cnt_nddma(padding), set_pad_val_nddma(77);
    nddma_out_to_ub_b8(on_chip(0), memory.global(), 0, count[0], count[1], count[2], count[3], count[4], before[0],
                       padded[0] - before[0] - count[0], is_constant, 0);
    for (int element = 0; element < elements; ++element) {
      int source = 0, rest = element;
      bool is_padding = false;
      for (size_t dim = 0; dim < 5; rest /= padded[dim++]) {
        const int index = rest % padded[dim] - before[dim];
        is_padding = is_padding || index < 0 || index >= count[dim];
        source += std::clamp(index, 0, count[dim] - 1) * from[dim];
      }
      memory.expect(Space::Ub, element * to[0], is_padding && is_constant ? 77 : memory.old(Space::Gm, source));
    }
    memory.check("nddma_out_to_ub_b8");
  }
}

TEST_CASE("Fills count blocks in L1 and fractals in L0, with a value of their own or the register's") {
  for (int round = 0; round < kRounds; ++round) {
    Memory memory(Architecture::A2A3);
    const int repeats = draw(1, 4), length = draw(1, 3), gap = draw(0, 3), form = round % 6;
    const uint64_t layout = uint64_t(gap) << 32 | uint64_t(length << 16 | repeats);
    set_l0_set_value_h(half::from_bits(0x0201));
    if (form == 0) create_cbuf_matrix(on_chip<float>(512), layout, 0x04030201U);
    if (form == 1) create_ca_matrix_bf16(on_chip<bfloat16_t>(512), layout, bfloat16_t::from_bits(0x0201));
    if (form == 2) create_cb_matrix_ui(on_chip<int32_t>(512), layout, 0x04030201);
    if (form > 2) std::array{set_l1_2d<>, set_l0a_2d<>, set_l0b_2d<>}.at(form - 3)(on_chip(512), layout, {});
    const Space space = std::array{Space::L1, Space::L0a, Space::L0b}.at(form % 3);
    const int unit = space == Space::L1 ? 32 : 512, size = form == 0 || form == 2 ? 4 : 2;
    for (int byte = 0; byte < repeats * length * unit; ++byte)
      memory.expect(space, 512 + byte + byte / (length * unit) * gap * unit, 1 + byte % size);
    memory.check(std::array{"create_cbuf_matrix", "create_ca_matrix", "create_cb_matrix"}.at(form % 3));
  }
}

template <typename T>
void check_atomics(void (*set_type)(isa::Site)) {
  constexpr size_t kCount = 640;
  for (int operation = 0; operation < 4; ++operation) {
    BareCore core(Architecture::A2A3, kBytes);
    const auto held = core.view<T>(Space::Gm, 0, kCount), given = core.view<T>(Space::Ub, 0, kCount);
    std::vector<float> expected;
    for (size_t i = 0; i < kCount; ++i) {
      const int a = draw(-60, 60), b = draw(-60, 60);
      held[i] = static_cast<T>(a), given[i] = static_cast<T>(b);
      expected.push_back(static_cast<float>(std::array{a + b, std::max(a, b), std::min(a, b), b}.at(operation)));
    }
    set_type({});
    std::array{set_atomic_add, set_atomic_max, set_atomic_min, set_atomic_none}.at(operation)({});
    copy_ubuf_to_gm(held.data(), on_chip(0), 0, 1, kCount * sizeof(T) / 32, 0, 0);
    CHECK(std::vector<float>(held.begin(), held.end()) == expected);
  }
}

TEST_CASE("A store adds, or keeps the larger or the smaller, in each type of the atomic mode") {
  check_atomics<float>(set_atomic_f32);
  check_atomics<half>(set_atomic_f16);
  check_atomics<bfloat16_t>(set_atomic_bf16);
  check_atomics<int32_t>(set_atomic_s32);
  check_atomics<int16_t>(set_atomic_s16);
  check_atomics<int8_t>(set_atomic_s8);
}

TEST_CASE("st_atomic stores until it is set up to add") {
  BareCore core(Architecture::A2A3, kBytes);
  int32_t& counter = core.view<int32_t>(Space::Gm, 4, 1)[0] = 100;
  st_atomic<int32_t>(5, &counter);
  set_st_atomic_cfg(ATOMIC_S32, ATOMIC_SUM);
  st_atomic<int32_t>(-7, &counter);
  CHECK(counter == -2);
  CHECK(get_st_atomic_cfg() == 4);
}

TEST_CASE("A copy keeps the low bits of a field that overflows, and refuses what no board defines") {
  Memory memory(Architecture::A2A3);
  uint8_t* global = memory.global();
  copy_gm_to_ubuf(on_chip(0), global, 0, 1, 1, 1 << 16, -1);
  CHECK(memory.core.problems.empty());
  copy_gm_to_ubuf(on_chip(0), global, 0, 4096 + 2, 1, 65536 + 1, 0);
  CHECK(memory.core.problems.size() == 2);
  CHECK(memory.core.view<uint8_t>(Space::Ub, 32, 1)[0] == memory.old(Space::Gm, 64));

  CHECK_THROWS_WITH(copy_gm_to_ubuf_align_b32(on_chip(0), global, 0, 1, 4, 9, 0, 0, 0), Mentions("36 bytes"));
  CHECK_THROWS_WITH(copy_gm_to_ubuf_align_v2(on_chip(0), global, 0, 2, 8, 0, 0, true, 0, 8, 40),
                    Mentions("by 40 bytes"));
  CHECK_THROWS_WITH(copy_gm_to_cbuf(on_chip(0), global, 0, 1, 2, 0, 0, PAD_MODE2), Mentions("pad mode 2"));
  CHECK_THROWS_WITH(copy_ubuf_to_gm_align_v2(global, on_chip(0), 0, 1 << 20, 1 << 20, 0, 0, 0), Mentions("4 GiB"));
}

}  // namespace
}  // namespace ascsim::test
