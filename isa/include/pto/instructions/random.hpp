// A5's TRANDOM, which fills a tile from the Philox 4x32 generator.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

struct RandomFill {
  TileOperand dst;
  uint32_t key[2] = {};
  uint32_t counter[4] = {};  // lowest word first
  int64_t rounds = 10;
};

constexpr void check(Rules& rules, const RandomFill& call) {
  rules.require_plain(call.dst);
  rules.require_elements(call.dst);
  rules.require(call.rounds == 7 || call.rounds == 10, "takes 7 or 10 rounds", call.dst);
}

ASCSIM_INSTRUCTION(RandomFill, trandom, "TRANDOM", 0, kOf<int32_t, uint32_t>)

}  // namespace ascsim::isa

namespace pto {

using TRandomKey = uint32_t[2];
using TRandomCounter = uint32_t[4];

template <uint16_t Rounds = 10, typename Dst>
RecordEvent TRANDOM(Dst& dst, const TRandomKey& key, const TRandomCounter& counter, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::trandom, RandomFill{static_operand<Dst>(), {}, {}, Rounds});
  return issue(ops::trandom, {operand(dst), {key[0], key[1]}, {counter[0], counter[1], counter[2], counter[3]}, Rounds},
               ASCSIM_CALL);
}

}  // namespace pto
