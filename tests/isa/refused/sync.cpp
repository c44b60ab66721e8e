// tests/support/check_refusals.cpp explains the marks.
// clang-format off

template <pipe_t Pipe>
void barrier_on() { pipe_barrier(Pipe); }

template <int First, int Second>
constexpr pipe_t kSum = static_cast<pipe_t>(First + Second);

void barriers(pipe_t known_later) {
  constexpr pipe_t kNamed = PIPE_V;
  pipe_barrier(PIPE_V);                  // refused on 950: has no pipe_barrier(PIPE_V)
  ::pipe_barrier(kNamed);                // refused on 950: has no pipe_barrier(PIPE_V)
  barrier_on<PIPE_V>();                  // refused on 950: has no pipe_barrier(PIPE_V)
  if (false) pipe_barrier((pipe_t)1);    // refused on 950: has no pipe_barrier(PIPE_V)
  pipe_barrier(PIPE_S);                  // refused on 950: has no pipe_barrier(PIPE_S)
  barrier_on<PIPE_MTE2>();
  pipe_barrier(PIPE_MTE3);
  pipe_barrier(PIPE_ALL);
  pipe_barrier(kSum<1, 3>);
  pipe_barrier(known_later);
  [=] { pipe_barrier(known_later); }();
}

void intrinsics_of_the_950() {
  wait_flag_dev(PIPE_MTE2, 1);           // refused on a2a3: only the 950 has this intrinsic
  set_intra_block(PIPE_MTE3, 1);         // refused on a2a3: only the 950 has this intrinsic
  wait_intra_block(PIPE_MTE2, 1);        // refused on a2a3: only the 950 has this intrinsic
  get_buf(PIPE_MTE2, 1, 0);              // refused on a2a3: only the 950 has this intrinsic
  rls_buf(PIPE_MTE2, 1, 0);              // refused on a2a3: only the 950 has this intrinsic
  wait_flag_dev(1);
}

// Each has an instantiation of its own here, or the errors above would stand for these calls too.
template <int Use>
void of_a2a3() { ASCSIM_ONLY_ON_A2A3(); }
template <int Use>
void of_950() { ASCSIM_ONLY_ON_950(); }

void called() {
  of_a2a3<0>();                          // refused on 950: only A2/A3 has this intrinsic
  of_950<0>();                           // refused on a2a3: only the 950 has this intrinsic
}

void discarded() {
  if constexpr (false) {
    pipe_barrier(PIPE_V);
    of_a2a3<1>();
    of_950<1>();
  }
}

template <typename T>
void never_used() {
  pipe_barrier(PIPE_V);
  of_a2a3<2>();
  of_950<2>();
}
