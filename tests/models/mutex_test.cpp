// A5's buffer mutexes, and the scalar unit's accesses to global memory.
#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using isa::SyncKind;

constexpr int kLoad = 20 + 64 + 200, kAdd = 10 + 32 + 20, kFlag = 10;

void holding(pipe_t pipe, int id, const Body& work, int mode = 0) {
  get_buf(pipe, id, mode);
  work();
  rls_buf(pipe, id, mode);
}

struct MutexBench : Bench {
  explicit MutexBench(std::string_view base = "950") : Bench(round_chip({}, base)) {}

  void load() { load_slab(data); }

  std::string only_finding() const {
    REQUIRE(session.faults().size() == 1);
    return session.faults()[0].message();
  }

  std::span<float> data = allocate<float>(Slab::Numel);
};

TEST_CASE_METHOD(MutexBench, "A mutex passes a buffer back and forth in program order") {
  std::ranges::fill(data, 3);
  run_vector([&] {
    holding(PIPE_MTE2, 31, [&] { load(); });
    holding(PIPE_V, 31, double_slab);
    holding(PIPE_MTE3, 31, [&] { store_slab(data); });
    holding(PIPE_MTE2, 31, [&] { load(); });
  });
  const int added_from = 4 + kLoad + kFlag, stored_from = added_from + kAdd + kFlag;
  CHECK(starts(named("TADD")) == Times{added_from});
  CHECK(starts(named("TSTORE")) == Times{stored_from});
  CHECK(starts(named("TLOAD")) == Times{4, stored_from + 30 + 128 + 200 + kFlag});
  CHECK(all_equal(data, 6));

  const models::Event get = syncs(SyncKind::GetBuffer).at(1);
  CHECK(get.stall == models::Stall::Mutex);
  CHECK(get.stalled.count() == added_from - 4 * 2);
  CHECK(get.waker == syncs(SyncKind::ReleaseBuffer).at(0).id);
}

TEST_CASE_METHOD(MutexBench, "A pipe that asks for a mutex first still waits for its turn") {
  run_vector([&] {
    load();
    hand_over(PIPE_MTE2, PIPE_V);
    holding(PIPE_V, 0, double_slab);
    holding(PIPE_MTE3, 0, [&] { store_slab(data); });
  });
  CHECK(starts(named("TSTORE")) == Times{2 + kLoad + kFlag + kAdd + kFlag});
}

TEST_CASE_METHOD(MutexBench, "A mutex holds neither its own pipe nor the user of another id") {
  run_vector([&] {
    for (int i = 0; i < 2; ++i) holding(PIPE_MTE2, 0, [&] { load(); });
    holding(PIPE_V, 1, double_slab);
  });
  CHECK(ends(named("TLOAD")) == Times{4 + kLoad, 4 + kLoad + 20 + 64});
  CHECK(starts(named("TADD")) == Times{8 * 2});
}

TEST_CASE_METHOD(MutexBench, "In mode 1 the get passes and the release waits for earlier releases") {
  run_vector([&] {
    holding(PIPE_MTE2, 0, [&] { load(); });
    holding(PIPE_V, 0, double_slab, 1);
    holding(PIPE_S, 0, [] {});
    double_slab();
  });
  CHECK(starts(named("TADD")) == Times{5 * 2, 4 + kLoad + 2 * kFlag + 2 * 2});
}

TEST_CASE_METHOD(MutexBench, "A deadlock names the mutex whose release is stuck") {
  run_vector([] {
    holding(PIPE_MTE2, 5, [] { wait_flag(PIPE_V, PIPE_MTE2, 0); });
    holding(PIPE_V, 5, [] { set_flag(PIPE_V, PIPE_MTE2, 0); });
  });
  CHECK_THAT(only_finding(), Mentions("waits in get_buf(PIPE_V, 5, 0) for the last rls_buf of id 5"));
}

TEST_CASE("Misuse of a mutex is reported") {
  const auto finding = [](const Body& body, std::string_view base = "950") {
    MutexBench bench(base);
    bench.run_vector(body);
    return bench.only_finding();
  };
  const auto held_then = [](auto call, pipe_t pipe) {
    return [=] { holding(PIPE_V, 0, [&] { call(pipe, 0, 0, isa::Site::here()); }); };
  };
  CHECK_THAT(finding([] { rls_buf(PIPE_V, 0, 0); }), Mentions("no get_buf holds"));
  CHECK_THAT(finding(held_then(get_buf<>, PIPE_V)), Mentions("held by get_buf(PIPE_V, 0, 0)"));
  CHECK_THAT(finding(held_then(rls_buf<>, PIPE_MTE2)), Mentions("held by get_buf(PIPE_V, 0, 0)"));
  CHECK_THAT(finding([] { get_buf(PIPE_V, 32, 0); }), Mentions("no id 32"));
  CHECK_THAT(finding([] { get_buf(PIPE_V, 0, 2); }), Mentions("no mode 2"));
  CHECK_THAT(finding([] { get_buf(PIPE_V, 0, 0); }, "910b1"), Mentions("only A5"));
}

TEST_CASE_METHOD(MutexBench, "Scalar reads of global memory wait for L2 and writes do not") {
  const auto words = allocate<uint16_t>(2);
  uint16_t seen = 0;
  run_vector([&] {
    st_dev(513, words.data(), 2);
    dsb(DSB_DDR);
    dcci(words.data(), SINGLE_CACHE_LINE);
    seen = ld_dev(words.data(), 2);
  });
  CHECK(seen == 513);
  CHECK(words[0] == 0);
  CHECK(ends(named("dsb")) == Times{2 * (2 + 8)});
  CHECK(last_launch_cycles(*this) == 4 * (2 + 8) + 2 * 200);
}

TEST_CASE_METHOD(MutexBench, "A polling loop ends once another core's store has landed") {
  const volatile float* word = &data[9];
  run(
      [&] {
        while (*word == 0) dcci(word, SINGLE_CACHE_LINE);
      },
      [&] {
        if (get_subblockid() == 1) return;
        tile_at<Slab>().SetValue(9, 1);
        hand_over(PIPE_S, PIPE_MTE3);
        store_slab(data);
      });
  CHECK(ends(named("TSTORE")) == Times{2 + 8 + 2 + kFlag + 30 + 128 + 200});
  CHECK(starts(named("dcci")) == Times{2, 212, 422});
}

TEST_CASE_METHOD(MutexBench, "A store to the FFTS address signals without waiting for a pipe") {
  const auto control = allocate<uint64_t>(1);
  run(
      [&] {
        set_ffts_base_addr(reinterpret_cast<uint64_t>(control.data()));
        multiply();
        st_dev(pto::getFFTSMsg(2, 7), control.data(), 0);
      },
      [] { wait_flag_dev(7); });
  CHECK(ends(syncs(SyncKind::WaitCores)) == Times{4 + 100, 4 + 100});
  CHECK(control[0] == 0);
}

}  // namespace
}  // namespace ascsim::test
