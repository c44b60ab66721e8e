#pragma once

#include "kernels/builtin.hpp"

namespace ascsim::kernels {

std::unique_ptr<Builtin> make_softmax();

}  // namespace ascsim::kernels
