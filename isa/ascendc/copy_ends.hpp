// The two ends of a copy, which also decide the kind of core that runs it.
#pragma once

#include <fmt/format.h>

#include "ascendc/copy.hpp"
#include "isa/ascendc/call.hpp"

namespace ascsim::ascendc {

struct Ends {
  Ends(Call& call, const CopyEnds& ends) : dst(call.at(ends.dst)), source(call.at(ends.source)) {
    const CoreKind core = core_with(source.space == Space::Gm ? dst.space : source.space);
    call.out.keep_to(core);
    if (has_buffer(core, dst.space)) return;
    if (!call.out.on_a5()) refuse_path();
    dst.owner = core == CoreKind::Vector ? Owner::Cube : ends.partner;
  }

  bool is(Space from, Space to) const { return source.space == from && dst.space == to; }

  [[noreturn]] void refuse_path() const {
    refuse(fmt::format("this form has no path from {} to {} on this chip, or ascsim does not support it",
                       name_of(source.space), name_of(dst.space)),
           "check the TPosition of both tensors; data between the cube and a vector core can go through global memory");
  }

  Address dst;
  Address source;
};

}  // namespace ascsim::ascendc
