// A kernel whose own file makes no call that reaches a pipe.
#include "called.hpp"

__global__ AICORE void delegate() { fill_and_wait(); }

// clang-format off
int main() { delegate<<<1, nullptr, nullptr>>>(); }
// clang-format on
