// How a vector core has its cube run a request.
#pragma once

#include "isa/matmul/issuer.hpp"
#include "isa/matmul/request.hpp"

namespace ascsim::ascendc {

void send(const MatmulRequest& request);
// Holds the scalar unit until the cube has stored the result of a request that wanted an answer.
void await_answer(int object, Site site);
// On a cube that runs the kernel's code too.
void answer_all(int object, Site site);

// The place in the system's workspace through which some bytes of this core's UB pass to or from its cube.
uint64_t staging_for(uint64_t ub_address);

}  // namespace ascsim::ascendc
