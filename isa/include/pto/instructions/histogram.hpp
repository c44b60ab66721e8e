// A5's THISTOGRAM, one pass of a radix sort.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

// For each row and each value of a byte, how many elements have at most that value in byte `place`. Only those count
// whose higher bytes are as in `filter`. For 16 bits that has a byte for each row; for 32, a row for each higher byte.
struct ByteCount {
  TileOperand dst;
  TileOperand src;
  TileOperand filter;
  int64_t place = 0;
};

constexpr void check(Rules& rules, const ByteCount& call) {
  rules.require_plain(call.dst, call.src);
  rules.require_unboxed(call.filter);
  rules.require_elements(call.src);
  rules.require(call.dst.type == DType::U32 && call.dst.cols >= 256, "writes rows of 256 uint32_t", call.dst);
  rules.require(call.filter.type == DType::U8, "needs a filter of uint8_t", call.filter);
  rules.require(call.src.type == DType::U32 || call.place < 2, "finds only BYTE_0 and BYTE_1 in uint16_t", call.src);
}

ASCSIM_INSTRUCTION(ByteCount, thistogram, "THISTOGRAM", 0, kOf<uint16_t, uint32_t>)

}  // namespace ascsim::isa

namespace pto {

template <HistByte Place, typename Dst, typename Src, typename Filter>
RecordEvent THISTOGRAM(Dst& dst, Src& src, Filter& filter, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  constexpr auto kPlace = static_cast<int64_t>(Place);
  ASCSIM_ENFORCE(signatures::thistogram,
                 ByteCount{static_operand<Dst>(), static_operand<Src>(), static_operand<Filter>(), kPlace});
  return issue(ops::thistogram, {operand(dst), operand(src), operand(filter), kPlace}, ASCSIM_CALL);
}

}  // namespace pto
