// The operand rules of conversions, fills and moves within UB on A2/A3, and the instructions that they become.
#include "ascsim/machine/registers.hpp"
#include "pto/instructions/concat.hpp"
#include "pto/instructions/convert.hpp"
#include "pto/instructions/fill.hpp"
#include "pto/instructions/quantise.hpp"
#include "pto/instructions/sequence.hpp"
#include "pto/instructions/ub_move.hpp"
#include "tests/isa/pto/seeded_ub.hpp"

namespace ascsim::test {
namespace {

using namespace isa;
using enum DType;
using Run = std::function<void()>;

TileOperand tile(DType type, int slot, int rows, int cols, int valid_rows = -1, int valid_cols = -1) {
  return SeededUb::tile(type, slot, rows, cols, valid_rows, valid_cols);
}

TileOperand at(int address, TileOperand moved) {
  moved.address = static_cast<uint32_t>(address);
  return moved;
}

TileOperand fixed(TileOperand shaped) {
  shaped.static_rows = shaped.static_cols = true;
  return shaped;
}

TileOperand nz(const TileOperand& plain) { return SeededUb::in(Layout::Nz, plain); }
TileOperand column(DType type, int slot, int rows = 8) {
  return SeededUb::in(Layout::Dn, tile(type, slot, 8, 1, rows, 1));
}

template <typename Record>
Run call(DefinitionOf<Record> definition, const std::type_identity_t<Record>& record) {
  return [=] { issue(definition, record, Site{}); };
}

Run under_mask(const Run& run) {
  return [=] {
    issue(ops::write_mask, {0, 0xff}, Site{});
    run();
  };
}

Run in_count_mode(const Run& run) {
  return under_mask([=] {
    write_control(control::kMaskCounts, 1, Site{});
    run();
  });
}

Run then(const Run& first, const Run& second) {
  return [=] { first(), second(); };
}

// What is said of the calls: "error: ...", "warning: ...", "fault: ..." or nothing. All of UB holds the number 32.
std::string verdict_on(const Run& run) {
  BareCore core(Architecture::A2A3, SeededUb::kBytes);
  std::ranges::fill(core.view<int32_t>(Space::Ub, 0, SeededUb::kBytes / 4), 32);
  std::string verdict;
  try {
    run();
  } catch (const OperandError& error) {
    verdict = std::string("fault: ") + error.what();
  }
  // The simulator's checks hold even the address of an operand without bytes to its buffer.
  for (const SharedPart& part : core.parts) {
    const auto is_outside = [](const Region& region) { return region.empty() && region.base >= SeededUb::kBytes; };
    if (std::ranges::any_of(part->footprint, is_outside)) verdict += "fault: an empty operand";
  }
  for (const Problem& problem : core.problems)
    verdict += (problem.kind == Problem::Kind::Harmful ? "error: " : "warning: ") + problem.text;
  return verdict;
}

constexpr int kEnd = SeededUb::kBytes;
constexpr auto kInPlace = pto::TFillPadMode::InPlace;
constexpr ScalarOperand kZero{0, true}, kOne{1, true};

struct Rule {
  Run broken;
  const char* verdict;
  Run kept;
};

std::vector<Rule> rules() {
  const TileOperand f = tile(F32, 1, 8, 64), g = tile(F32, 2, 8, 64), h = tile(F16, 0, 8, 64), none;
  const TileOperand i = tile(I32, 1, 8, 64), j = tile(I32, 2, 8, 64), k = tile(I32, 3, 8, 64),
                    bytes = tile(I8, 0, 8, 64);
  const TileOperand scales = column(F32, 4), offsets = column(F32, 5), wide = tile(F32, 0, 8, 128),
                    short_f = tile(F32, 1, 8, 64, 7, 64);
  const TileOperand row = tile(I32, 0, 1, 128), tmp = tile(F32, 1, 1, 640), lengths = column(I32, 4);
  const Run convert = call(ops::tcvt, {h, f}), relu = call(ops::taddreluconv, {h, f, g}),
            scale_sum = call(ops::tadddeqrelu, {h, i, j, k, kOne});
  const Run quantise = call(ops::tquant, {bytes, f, scales, none, g}),
            dequantise = call(ops::tdequant, {f, bytes, scales, offsets});
  const Run join = call(ops::tconcat, {wide, f, g}), join_lengths = call(ops::tconcat, {wide, f, g, lengths, lengths});
  const Run count = call(ops::tci, {row, tmp, kZero}), extract = call(ops::textract_vector, {f, wide, false, 0, 64});
  const Run pad = call(ops::tfillpad, {g, tile(F32, 1, 8, 64, 5, 13)}),
            odd_bytes =
                call(ops::textract_twice, {nz(tile(I8, 1, 16, 32, 4, 5)), nz(tile(I8, 2, 16, 32, 4, 6)), bytes});
  const char *const mask = "error: finds the vector mask left at", *const counting =
                                                                       "finds the vector mask left in count mode";
  const char *const shape = "warning: reads 8 x", *const overlap = "error: overwrites its";
  return {
      // A mask that was left set. Those that set all of it themselves do not mind.
      {under_mask(convert), mask, convert},
      {under_mask(relu), mask, under_mask(call(ops::taddreluconv, {tile(F16, 0, 8, 64, 8, 9), f, g}))},
      {under_mask(scale_sum), mask, scale_sum},
      {under_mask(quantise), mask, under_mask(dequantise)},
      {under_mask(join_lengths), mask, under_mask(join)},
      {in_count_mode(convert), counting, in_count_mode(pad)},
      {in_count_mode(relu), counting, in_count_mode(call(ops::ttri, {f}))},
      {in_count_mode(quantise), counting, in_count_mode(call(ops::texpands, {f, kOne}))},
      {then(call(ops::tci, {tile(I32, 0, 1, 32), tmp, kZero}), convert), counting, then(count, convert)},
      {then(call(ops::tci, {tile(I32, 0, 1, 72), tmp, kZero}), convert), mask, in_count_mode(odd_bytes)},
      // A field that overflows
      {call(ops::tfillpad_inplace, {tile(F32, 0, 511, 8), tile(F32, 0, 511, 8, 511, 3), kInPlace}),
       "error: needs a repeat count of 256",
       call(ops::tfillpad_inplace, {tile(F32, 0, 510, 8), tile(F32, 0, 510, 8, 510, 3), kInPlace})},
      {call(ops::tcvt, {tile(F16, 1, 2, 4096, 2, 64), tile(I4, 0, 2, 64)}), "error: needs a repeat stride of 256",
       call(ops::tcvt, {tile(F16, 1, 2, 4080, 2, 64), tile(I4, 0, 2, 64)})},
      {call(ops::textract_vector, {at(0, tile(F32, 0, 4096, 8, 4096, 8)), at(0, tile(F32, 0, 4096, 8))}),
       "error: needs a burst count of 4096",
       call(ops::textract_vector, {fixed(tile(F32, 0, 4096, 8)), tile(F32, 0, 4096, 8)})},
      // Scratch that is too small
      {call(ops::tcvt, {tile(I16, 0, 8, 64), f, tile(I32, 2, 1, 32)}), "warning: needs 256 bytes of scratch",
       call(ops::tcvt, {tile(I16, 0, 8, 64), f, tile(I32, 2, 1, 64)})},
      {call(ops::tcvt, {bytes, tile(F16, 1, 8, 64), tile(I32, 2, 1, 32)}), "warning: needs 256 bytes of scratch",
       call(ops::tcvt, {h, f, tile(I32, 2, 1, 8)})},
      {call(ops::tquant, {bytes, f, scales, none, tile(F32, 2, 8, 8)}), "warning: needs 2048 bytes of scratch",
       quantise},
      {call(ops::tadddeqrelu, {h, i, j, tile(I32, 3, 7, 64), kOne}), "warning: needs 2048 bytes of scratch", scale_sum},
      {call(ops::tci, {row, tile(F32, 1, 1, 512), kZero}), "warning: needs 2560 bytes of scratch", count},
      {call(ops::tci, {tile(I16, 0, 1, 128), tile(F32, 1, 1, 440), kZero}), "warning: needs 1792 bytes of scratch",
       call(ops::tci, {tile(I16, 0, 1, 128), tile(F32, 1, 1, 448), kZero})},
      // Operands that overlap
      {call(ops::tcvt, {f, at(SeededUb::kSlotBytes, h)}), overlap, call(ops::tcvt, {at(SeededUb::kSlotBytes, h), f})},
      {call(ops::taddreluconv, {at(SeededUb::kSlotBytes + 256, h), f, g}), overlap,
       call(ops::taddreluconv, {at(SeededUb::kSlotBytes, h), f, g})},
      {call(ops::tadddeqrelu, {h, i, j, i, kOne}), overlap,
       call(ops::tadddeqrelu, {at(SeededUb::kSlotBytes * 2, h), i, j, k, kOne})},
      {call(ops::tquant, {bytes, f, scales, none, f}), overlap,
       call(ops::tquant, {at(SeededUb::kSlotBytes, bytes), f, scales, none, g})},
      {call(ops::tdequant, {f, at(SeededUb::kSlotBytes, bytes), scales, offsets}), overlap, dequantise},
      {call(ops::tconcat, {at(SeededUb::kSlotBytes, wide), f, g}), overlap,
       call(ops::tconcat, {tile(F32, 1, 1, 128), tile(F32, 1, 1, 64), tile(F32, 2, 1, 64)})},
      {call(ops::tconcat,
            {tile(F32, 2, 1, 64), tile(F32, 1, 1, 8, 1, 3), at(SeededUb::kSlotBytes * 2, tile(F32, 2, 1, 32))}),
       "error: overwrites", join},
      {call(ops::tfillpad_expand, {at(SeededUb::kSlotBytes, wide), f, pto::TFillPadMode::Expand}),
       "error: has a result that overlaps", call(ops::tfillpad, {f, tile(F32, 1, 8, 64, 5, 13)})},
      {call(ops::tmov_vector, {at(SeededUb::kSlotBytes + 32, f), f}), "error: copies over bytes of its source",
       call(ops::tmov_vector, {f, f})},
      {call(ops::textract_twice, {nz(tile(I8, 1, 16, 32, 4, 5)), nz(tile(I8, 2, 16, 32, 4, 6)), at(184 << 10, bytes)}),
       "its hidden scratch", odd_bytes},
      // Shapes that disagree
      {call(ops::tcvt, {h, short_f}), shape, call(ops::tcvt, {tile(F16, 0, 8, 64, 7, 9), f})},
      {call(ops::tsubreluconv, {h, g, short_f}), shape, relu},
      {call(ops::tadddeqrelu, {h, i, tile(I32, 2, 8, 64, 7, 64), k, kOne}), shape, scale_sum},
      {call(ops::tquant, {bytes, short_f, scales, none, g}), shape, quantise},
      {call(ops::tdequant, {f, bytes, scales, column(F32, 5, 7)}), shape, dequantise},
      {call(ops::tconcat, {wide, short_f, g}), shape, join_lengths},
      {call(ops::tconcat, {tile(F32, 0, 8, 120), f, g}), "error: joins 128 columns in a tile of 120", join},
      {call(ops::textract_vector, {f, wide, false, 1, 64}), "error: has a window of 8 x 64 at (1, 64)", extract},
      {call(ops::tinsert_vector, {wide, f, true, 0, 72}), "error: has a window of 8 x 64 at (0, 72)",
       call(ops::tinsert_vector, {wide, f, true, 0, 64})},
      {call(ops::textract_vector, {f, wide, false, 0, 4}), "fault: the window at column 4 does not start on a block",
       extract},
      {call(ops::textract_vector, {nz(tile(F32, 1, 16, 8)), nz(tile(F32, 0, 16, 32)), false, 0, 12}),
       "error: starts its window at column 8", extract},
      // An empty operand at the end of UB
      {call(ops::tfillpad_inplace,
            {at(kEnd - 256, tile(F32, 0, 1, 64)), at(kEnd - 256, tile(F32, 0, 1, 64)), kInPlace}),
       "fault: an empty operand",
       call(ops::tfillpad_inplace,
            {at(kEnd - 288, tile(F32, 0, 1, 64)), at(kEnd - 288, tile(F32, 0, 1, 64)), kInPlace})},
      {call(ops::tconcat, {at(kEnd - 256, tile(F32, 0, 1, 64)), tile(F32, 1, 1, 64), tile(F32, 2, 1, 64, 1, 0)}),
       "fault: an empty operand",
       call(ops::tmov_vector, {at(kEnd - 256, tile(F32, 0, 1, 64, 0, 0)), tile(F32, 1, 1, 64)})},
      // What PTO itself gets wrong
      {call(ops::tcvt, {tile(BF16, 1, 8, 64), h}), "error: has no conversion from f16 to bf16", convert},
      {call(ops::tcvt, {tile(I4, 1, 2, 192), tile(F16, 0, 2, 192)}),
       "error: puts the last 64 4-bit elements of each row at byte 128",
       call(ops::tcvt, {tile(I4, 1, 2, 256), tile(F16, 0, 2, 256)})},
      {call(ops::texpands, {fixed(tile(F32, 0, 8, 64, 8, 40)), kOne}), "error: fills 320 elements in one run",
       call(ops::texpands, {tile(F32, 0, 8, 64, 8, 40), kOne})},
      {call(ops::texpands, {nz(tile(F32, 0, 16, 16, 16, 9)), kOne}), "warning: takes no account",
       call(ops::texpands, {nz(tile(F32, 0, 16, 16)), kOne})},
      {call(ops::tci, {row, tmp, kOne, true}), "error: with a tmp tile descends from the negative",
       call(ops::tci, {row, none, kOne, true})},
      {call(ops::tci, {tile(F32, 0, 1, 128), tmp, kZero}), "error: with a tmp tile writes the bits of integers",
       call(ops::tci, {tile(F32, 0, 1, 128), none, kZero})},
      {call(ops::tci, {tile(I16, 0, 1, 256, 1, 200), tmp, kZero, true}), "error: negates only the first 72",
       call(ops::tci, {tile(I16, 0, 1, 208, 1, 200), tmp, kZero, true})},
      {call(ops::tmov_vector, {nz(tile(F32, 0, 32, 16, 16, 16)), nz(tile(F32, 1, 32, 16))}),
       "error: takes its tiles for row-major ones", call(ops::tmov_vector, {column(F32, 0, 5), scales})},
      {call(ops::tconcat, {tile(F32, 0, 1, 8), f, g, lengths, lengths}), "error: has a row with nothing to take",
       join_lengths},
  };
}

TEST_CASE("Each broken operand rule of a conversion, a fill or a move is reported, and its sound twin is not") {
  const std::vector<Rule> all = rules();
  for (size_t number = 0; number < all.size(); ++number) {
    CAPTURE(number);
    CHECK_THAT(verdict_on(all[number].broken), Mentions(all[number].verdict));
    CHECK(verdict_on(all[number].kept) == "");
  }
}

TEST_CASE("Conversions, fills and moves become the instructions that a board runs") {
  const std::string to_scalar = "set_flag(PIPE_V, PIPE_S, 0); wait_flag(PIPE_V, PIPE_S, 0); ";
  const std::pair<Run, std::string> listings[] = {
      {call(ops::tcvt, {tile(F16, 0, 8, 160), tile(F32, 1, 8, 160)}), "9 vconv_f322f16r"},
      {call(ops::tcvt, {tile(F16, 0, 2, 64), tile(I32, 1, 2, 64)}), "pipe_barrier(PIPE_V); 2 vconv_deq, pipe_barrier"},
      {call(ops::tcvt, {tile(I16, 0, 2, 64), tile(F32, 1, 2, 64), tile(F32, 2, 1, 64)}),
       "2 vconv_f322s32z, 2 pipe_barrier, 2 vconv_s322s16"},
      {call(ops::taddreluconv, {tile(I8, 0, 3, 160), tile(I16, 1, 3, 160), tile(I16, 2, 3, 160)}),
       "6 vaddreluconv_s162s8"},
      {call(ops::ttri, {tile(F32, 0, 4, 64), -1}), "7 vector_dup, 7 pipe_barrier"},
      {call(ops::tfillpad, {tile(F32, 0, 4, 64), tile(F32, 1, 4, 64, 3, 13)}), "2 vcopy, 3 vector_dup, 2 pipe_barrier"},
      {call(ops::tfillpad_inplace, {tile(I8, 0, 1, 64), tile(I8, 0, 1, 64, 1, 13), kInPlace}),
       to_scalar + "scalar loop; dsb; vector_dup, pipe_barrier"},
      {call(ops::tmov_vector, {tile(F32, 0, 4, 64), tile(F32, 1, 4, 64)}), "copy_ubuf_to_ubuf"},
      {call(ops::tmov_vector, {tile(F32, 0, 4, 64), tile(F32, 1, 4, 64, 4, 60)}), "4 copy_ubuf_to_ubuf"},
      {call(ops::textract_vector, {tile(F32, 0, 4, 64, 4, 60), tile(F32, 1, 4, 64)}), "copy_ubuf_to_ubuf, vcopy"},
      {call(ops::tconcat, {tile(F32, 0, 2, 64), tile(F32, 1, 2, 8, 2, 3), tile(F32, 2, 2, 8)}),
       "2 copy_ubuf_to_ubuf; " + to_scalar +
           "set_flag(PIPE_MTE2, PIPE_S, 0); wait_flag(PIPE_MTE2, PIPE_S, 0); scalar loop; "
           "set_flag(PIPE_S, PIPE_V, 0); wait_flag(PIPE_S, PIPE_V, 0)"},
  };
  for (const auto& [run, listing] : listings) {
    const BareCore core;
    run();
    CHECK(core.listing == listing);
  }
}

TEST_CASE("TCVT puts the control register back, and without NeedSetCtrl obeys it") {
  const bool sets_control = GENERATE(false, true);
  BareCore core;
  core.view<int32_t>(Space::Ub, SeededUb::kSlotBytes, 1)[0] = 70000;
  const uint64_t before = read_register(Register::Control);
  issue(ops::tcvt, {.dst = tile(I16, 0, 1, 16), .src = tile(I32, 1, 1, 16), .sets_control = sets_control}, Site{});
  CHECK(core.view<int16_t>(Space::Ub, 0, 1)[0] == (sets_control ? 70000 - 65536 : INT16_MAX));
  CHECK(read_register(Register::Control) == before);
}

}  // namespace
}  // namespace ascsim::test
