// The flags that an instruction of several steps passes between pipes. As on a board, they take event id 0.
#pragma once

#include <initializer_list>

#include "ascsim/call.hpp"

namespace ascsim::isa {

// Later work on each of `waiting` follows the earlier work on each of `finished`.
inline void order_pipes(std::initializer_list<pipe_t> finished, std::initializer_list<pipe_t> waiting, Site site) {
  for (const pipe_t from : finished) {
    for (const pipe_t to : waiting) {
      set_flag(from, to, EVENT_ID0, site);
      wait_flag(from, to, EVENT_ID0, site);
    }
  }
}

// A loop of the scalar unit that takes its turn among the vector instructions.
inline void issue_between_vector_work(const Definition& definition, const Operands& operands, Site site) {
  order_pipes({PIPE_V}, {PIPE_S}, site);
  issue(definition, operands, site);
  order_pipes({PIPE_S}, {PIPE_V}, site);
}

}  // namespace ascsim::isa
