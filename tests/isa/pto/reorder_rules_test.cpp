// What the instructions that reorder become on A2/A3, and what is reported about their operands.
#include "cce/vector.hpp"
#include "isa/machine/problem.hpp"
#include "pto/instructions/gather.hpp"
#include "pto/instructions/sort.hpp"
#include "pto/instructions/transpose.hpp"
#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using namespace isa;
using enum DType;
using enum pto::MaskPattern;
using enum Problem::Kind;

constexpr uint32_t kSlot = 8 << 10;

TileOperand tile(DType type, uint32_t slot, int32_t rows, int32_t cols, int32_t valid_rows = -1,
                 int32_t valid_cols = -1) {
  return {.type = type,
          .rows = rows,
          .cols = cols,
          .valid_rows = valid_rows < 0 ? rows : valid_rows,
          .valid_cols = valid_cols < 0 ? cols : valid_cols,
          .address = slot * kSlot};
}

// Each call takes those that it needs. UB holds zeros, so every index is 0.
struct Tiles {
  TileOperand dst, src, indices = {}, tmp = {};
};

using Caller = void (*)(const Tiles&);

void gather(const Tiles& t) { issue(ops::tgather, {t.dst, t.src, t.indices, t.tmp}, Site{}); }
void gather_blocks(const Tiles& t) { issue(ops::tgatherb, {t.dst, t.src, t.indices}, Site{}); }
void pick(const Tiles& t) { issue(ops::tgather_pattern, {t.dst, t.src, {P1010}}, Site{}); }
void pick_rows(const Tiles& t) { issue(ops::tgather_pattern, {t.dst, t.src, {P1010, true}}, Site{}); }
void match(const Tiles& t) {
  issue(ops::tgather_matches, {t.dst, t.src, t.indices, tile(U32, 7, 1, 8), t.tmp, pto::CmpMode::EQ}, Site{});
}
void scatter(const Tiles& t) { issue(ops::tscatter, {t.dst, t.src, t.indices}, Site{}); }
void spread(const Tiles& t) { issue(ops::tscatter_pattern, {t.dst, t.src, {P1010}}, Site{}); }
void spread_rows(const Tiles& t) { issue(ops::tscatter_pattern, {t.dst, t.src, {P1010, true}}, Site{}); }
void sort(const Tiles& t) { issue(ops::tsort32, {t.dst, t.src, t.indices, t.tmp}, Site{}); }
void merge_runs(const Tiles& t) { issue(ops::tmrgsort_runs, {t.dst, t.src, 64}, Site{}); }
void merge_short_runs(const Tiles& t) { issue(ops::tmrgsort_runs, {t.dst, t.src, 2}, Site{}); }
void merge(const Tiles& t) { issue(ops::tmrgsort, {t.dst, t.tmp, {t.src, t.indices}, true}, Site{}); }
void transpose(const Tiles& t) { issue(ops::ttrans, {t.dst, t.src, t.tmp}, Site{}); }

struct Sound {
  const char* name;
  Caller call;
  Tiles tiles;
  const char* listing;
  const char* under_count_mode = nullptr;  // what is reported if the kernel has left that on
  bool works_in_place = false;
};

const std::vector<Sound>& sound_calls() {
  const TileOperand floats = tile(F32, 1, 2, 64), words = tile(U32, 2, 2, 64), tmp = tile(F32, 3, 32, 32);
  static const std::vector<Sound> kCalls = {
      {"TGATHER",
       gather,
       {tile(F16, 0, 2, 64), tile(F16, 1, 2, 64), words, tile(U32, 3, 2, 64)},
       "vmuls, pipe_barrier; vgather; vmuls, pipe_barrier; vgather"},
      {"TGATHERB",
       gather_blocks,
       {tile(F32, 0, 2, 64), floats, tile(U32, 2, 2, 8)},
       "vgatherb; vgatherb",
       "mask left changed"},
      {"TGATHER by a pattern", pick, {tile(F32, 0, 2, 32), floats}, "vreducev2", nullptr, true},
      {"TGATHER of rows", pick_rows, {tile(F32, 0, 2, 64), floats}, "2 vcopy", nullptr, true},
      {"TGATHER by a comparison",
       match,
       {tile(U32, 0, 1, 64), tile(F32, 1, 1, 64), tile(U32, 2, 1, 64), tile(U8, 3, 1, 32)},
       "scalar loop; S>V; vconv_s322f32; V>S; load; S>V; V>S; load; S>V; vcmpvs_eq, pipe_barrier; vreducev2; V>S; "
       "load; store",
       "left in count mode",
       true},
      {"TSCATTER", scatter, {tile(F32, 0, 2, 64), floats, words}, "vector_dup; V>S; scalar loop; S>V"},
      {"TSCATTER by a pattern", spread, {tile(F32, 0, 2, 128), floats}, "vector_dup; V>S; scalar loop; S>V"},
      {"TSCATTER of rows", spread_rows, {tile(F32, 0, 4, 64), floats}, "vector_dup; V>S; 2 vcopy; S>V"},
      {"TSORT32", sort, {tile(F32, 0, 2, 128), floats, words}, "2 vbitsort, 2 pipe_barrier"},
      {"TSORT32 with a tail",
       sort,
       {tile(F32, 0, 2, 128), tile(F32, 1, 2, 64, 2, 45), words, tmp},
       "2 copy_ubuf_to_ubuf, 6 pipe_barrier, 2 vector_dup, 2 vbitsort"},
      {"TMRGSORT of runs", merge_runs, {tile(F32, 0, 1, 512), tile(F32, 1, 1, 512)}, "vmrgsort4"},
      {"TMRGSORT of lists",
       merge,
       {tile(F32, 0, 1, 128), tile(F32, 1, 1, 64), tile(F32, 2, 1, 64), tile(F32, 3, 1, 128)},
       "vmrgsort4; V>S; pipe_barrier(PIPE_V); copy_ubuf_to_ubuf; load",
       nullptr,
       true},
      {"TTRANS",
       transpose,
       {tile(F32, 0, 24, 32), tile(F32, 1, 32, 24, 19, 24), {}, tmp},
       "4 scatter_vnchwconv_b32, pipe_barrier, copy_ubuf_to_ubuf",
       nullptr,
       true},
      {"TTRANS of bytes",
       transpose,
       {tile(U8, 0, 64, 32), tile(U8, 1, 32, 64), {}, tmp},
       "8 scatter_vnchwconv_b8, pipe_barrier, copy_ubuf_to_ubuf",
       nullptr,
       true},
      {"TTRANS by the scalar unit",
       transpose,
       {tile(F32, 0, 8, 8), tile(F32, 1, 8, 8), {}, tmp},
       "V>S; scalar loop; S>V"},
  };
  return kCalls;
}

// With each pair of flags as "V>S".
std::string short_listing(std::string text) {
  for (const std::string pipes : {"V>S", "S>V"}) {
    const std::string flag = "_flag(PIPE_" + pipes.substr(0, 1) + ", PIPE_" + pipes.substr(2) + ", 0)";
    const std::string pair = std::string("set").append(flag).append("; wait").append(flag);
    while (text.find(pair) != std::string::npos) text.replace(text.find(pair), pair.size(), pipes);
  }
  return text;
}

std::string problems_of(const BareCore& core, Problem::Kind kind) {
  std::string text;
  for (const Problem& problem : core.problems)
    text += problem.kind == kind ? problem.text + ": " + problem.fix + "\n" : "";
  return text;
}

TEST_CASE("Each reordering becomes its machine instructions, and tells of a mask left set or unsafe use in place") {
  const Sound& sound = sound_calls()[GENERATE(range(size_t{0}, sound_calls().size()))];
  CAPTURE(sound.name);
  BareCore core;
  SECTION("as it should be") {
    sound.call(sound.tiles);
    CHECK(short_listing(core.listing) == sound.listing);
    CHECK(core.problems.empty());
  }
  SECTION("in count mode") {
    set_mask_count();
    set_vector_mask(0, 8);
    sound.call(sound.tiles);
    if (sound.under_count_mode == nullptr) {
      CHECK(core.problems.empty());
    } else {
      CHECK_THAT(problems_of(core, Harmful) + problems_of(core, Risky), Mentions(sound.under_count_mode));
    }
  }
  SECTION("in place") {
    Tiles tiles = sound.tiles;
    tiles.dst.address = tiles.src.address;
    sound.call(tiles);
    CHECK(problems_of(core, Harmful).empty() == sound.works_in_place);
  }
  SECTION("without valid rows") {
    Tiles tiles = sound.tiles;
    for (TileOperand* operand : {&tiles.dst, &tiles.src, &tiles.indices})
      (operand->rows == 1 ? operand->valid_cols : operand->valid_rows) = 0;
    sound.call(tiles);
    CHECK(core.problems.empty());
  }
}

TEST_CASE("Operands that a board would mishandle in a reordering are reported") {
  struct Fault {
    Caller call;
    Tiles tiles;
    Problem::Kind kind;
    const char* text;
  };
  const TileOperand floats = tile(F32, 1, 2, 64), words = tile(U32, 2, 2, 64), list = tile(F32, 1, 1, 64);
  const TileOperand other_list = tile(F32, 2, 1, 64), square = tile(F32, 1, 32, 32);
  TileOperand behind_bits = tile(U32, 3, 1, 64), columns = floats;
  behind_bits.address += 32;
  columns.layout = Layout::Dn;
  const Fault faults[] = {
      // Scratch
      {gather,
       {tile(F16, 0, 2, 64), tile(F16, 1, 2, 64), words, tile(U32, 3, 1, 64)},
       Risky,
       "tmp tile at least 512 bytes"},
      {sort,
       {tile(F32, 0, 2, 128), tile(F32, 1, 2, 64, 2, 45), words, tile(F32, 3, 1, 48)},
       Risky,
       "tmp tile at least 256 bytes"},
      {merge, {tile(F32, 0, 1, 64), list, other_list, tile(F32, 3, 1, 64)}, Risky, "tmp tile at least 512 bytes"},
      {transpose, {tile(F32, 0, 32, 32), square, {}, tile(F32, 3, 8, 32)}, Risky, "tmp tile at least 4096 bytes"},
      {transpose, {tile(F32, 0, 32, 32), square, {}, square}, Harmful, "overwrites its source"},
      {merge, {tile(F32, 0, 1, 64), list, other_list, tile(F32, 1, 1, 128)}, Harmful, "its own lists"},
      {match, {tile(U32, 0, 1, 64), list, behind_bits, tile(U8, 3, 1, 32)}, Harmful, "hidden scratch from 0x6020 on"},
      {match, {tile(U32, 0, 2, 512), tile(F32, 1, 2, 512), words, tile(U8, 3, 4, 32)}, Harmful, "at least 64 columns"},
      // Fields
      {merge_short_runs, {tile(F32, 0, 1, 2056), tile(F32, 2, 1, 2056)}, Harmful, "repeat count of 257"},
      {transpose,
       {tile(F32, 0, 2056, 16, 2056, 1), tile(F32, 9, 1, 2056), {}, tile(F32, 0, 2056, 16)},
       Harmful,
       "repeat count of 257"},
      // Shapes
      {gather, {tile(F32, 0, 2, 64), floats, tile(U32, 2, 2, 64, 1, 64), words}, Risky, "valid shape is 1 x 64"},
      {gather_blocks, {tile(F32, 0, 2, 128, 2, 72), floats, tile(U32, 2, 2, 16)}, Harmful, "from the wrong places"},
      {gather_blocks, {tile(F32, 0, 1, 8), floats, tile(U32, 2, 1, 8)}, Risky, "writes 256 bytes into its tile"},
      {pick, {tile(F32, 0, 1, 32), floats}, Risky, "writes 256 bytes into its tile"},
      {pick_rows, {tile(F32, 0, 1, 64), floats}, Risky, "writes 512 bytes into its tile"},
      {match, {tile(U32, 0, 1, 8), list, words, tile(U8, 3, 1, 32)}, Risky, "more matches than its result holds"},
      {scatter, {tile(F32, 0, 2, 64), tile(F32, 1, 1, 64), words}, Harmful, "source tile that is 1 x 64"},
      {scatter, {tile(F32, 0, 2, 64), columns, words}, Risky, "not row-major"},
      {spread, {tile(F32, 0, 4, 64), floats}, Harmful, "at least 128 columns"},
      {spread_rows, {tile(U8, 0, 8, 64), tile(U8, 1, 2, 64)}, Harmful, "at least 128 columns"},
      {sort, {tile(F32, 0, 2, 128), tile(F32, 1, 2, 64, 2, 45), words}, Harmful, "leaves out the last 13 values"},
      {sort, {tile(F32, 0, 2, 64), floats, words}, Harmful, "at least 128 columns"},
      {merge_runs, {tile(F32, 0, 1, 384), tile(F32, 1, 1, 384)}, Harmful, "384 valid columns and runs of 64"},
      {transpose, {tile(F32, 0, 32, 8), tile(F32, 1, 16, 8), {}, square}, Harmful, "at least 16 columns"},
  };
  for (const Fault& fault : faults) {
    CAPTURE(&fault - faults);
    BareCore core(Architecture::A2A3, 192 << 10);
    fault.call(fault.tiles);
    CHECK_THAT(problems_of(core, fault.kind), Mentions(fault.text));
  }
}

}  // namespace
}  // namespace ascsim::test
