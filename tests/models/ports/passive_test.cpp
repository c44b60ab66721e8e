// The buffers, the flags, FFTS and global memory, each through its interface.
#include "ascsim/cce.hpp"
#include "tests/models/ports/rig.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using namespace models;
using isa::Pipe;
using sc_core::sc_port;

struct PassiveRig : Rig {
  PassiveRig(const sc_core::sc_module_name& name, const ChipSpec& spec) : Rig(name, spec) {
    storage(l0a_module);
    ub(ub_module);
    l1(l1_module);
    l0c(l0c_module);
    flags(flag_bank);
    mutexes(mutex_module);
    cross_core(ffts);
    memory(global_memory);
  }

  Buffer l0a_module{"l0a", chip, isa::Space::L0a};
  Ub ub_module{"ub", chip};
  L1 l1_module{"l1", clock, chip};
  L0c l0c_module{"l0c", chip};
  FlagBank flag_bank{"flags"};
  BufferMutexes mutex_module{"mutexes"};
  Ffts ffts{"ffts", clock, chip};
  GlobalMemory global_memory{"global_memory", clock, chip};

  sc_port<StorageIf> storage;
  sc_port<UbIf> ub;
  sc_port<L1If> l1;
  sc_port<UnitFlagIf> l0c;
  sc_port<FlagIf> flags;
  sc_port<MutexIf> mutexes;
  sc_port<CrossCoreIf> cross_core;
  sc_port<GlobalMemoryIf> memory;
};

Signal signal_from(CoreId core, int64_t arrival) { return {{lane_of(core, Pipe::Mte2), 0}, Cause(Cycles(arrival))}; }

TEST_CASE("A buffer keeps its bytes until it is released") {
  auto& rig = build_rig<PassiveRig>();
  CHECK(rig.storage->space() == isa::Space::L0a);
  rig.storage->bytes()[65535] = std::byte{7};
  rig.l0a_module.begin_launch();
  CHECK(rig.storage->bytes()[65535] == std::byte{7});
  rig.l0a_module.release();
  CHECK(rig.storage->bytes()[65535] == std::byte{0});
}

TEST_CASE("UB serves two sources in one bank group in twice the time") {
  auto& rig = build_rig<PassiveRig>({"vector.write_delay_cycles=15"});
  CHECK(rig.ub->slowdown({{4096}, {0}, {2048 + 8}}, 32) == 1);
  CHECK(rig.ub->slowdown({{4096}, {0}, {2048}}, 32) == 2);
  CHECK(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(rig.ub_module.bytes())) == 0);
}

TEST_CASE("L1 says what a use has lost only once the other side is known up to its end") {
  using enum L1If::Side;
  auto& rig = build_rig<PassiveRig>({"l1.conflict_share=0.5"});
  rig.l1_module.begin_launch();
  const int64_t written_at = GENERATE(0, 256 * 1024);
  rig.l1->begin_use(Writer, {written_at, written_at + 512}, Cycles(20), Cycles(40));
  rig.l1->begin_use(Reader, {1024, 2048}, Cycles(10), Cycles(60));
  rig.l1->end_use(Reader, Cycles(60));
  CHECK(!rig.l1->lost_by_reader());
  rig.l1->end_use(Writer, Cycles(100));
  CHECK(rig.l1->lost_by_reader() == Cycles(written_at == 0 ? (60 - 20) / 2 : 0));
}

TEST_CASE("L0C has a unit flag for each 512 bytes, and wakes who awaits a flip") {
  auto& rig = build_rig<PassiveRig>();
  rig.l0c_module.begin_launch();
  std::vector<UnitFlagIf::Bit*> bits;
  rig.l0c->collect({.space = isa::Space::L0c, .base = 1024, .burst = 1024, .repetitions = {{{2, 4096}}}}, bits);
  REQUIRE(bits.size() == 4);
  CountingWaiter store;
  CHECK(rig.l0c->await(*bits[2], store) == 1024 + 4096);

  const int64_t version = rig.l0c->version();
  bits[0]->readable = bits[1]->readable = true;
  rig.l0c->note_flips();
  rig.l0c->note_flips();
  CHECK(store.wakes == 1);
  CHECK(rig.l0c->version() > version);
  CHECK(rig.l0c_module.first_readable_run().value_or(isa::Region::Extent{}).end == 2048);
}

TEST_CASE("A flag is raised and lowered in turns") {
  auto& rig = build_rig<PassiveRig>();
  rig.flag_bank.begin_launch();
  const size_t flag = flag_number(Pipe::Mte2, Pipe::Vector, 3);
  CountingWaiter sender, receiver;
  CHECK(rig.flags->await(flag, true, receiver) == nullptr);
  rig.flags->flip(flag, {signal_from({}, 70), Cycles(70)});
  CHECK(receiver.wakes == 1);
  CHECK(rig.flags->await(flag, true, receiver)->time == Cycles(70));
  CHECK(rig.flags->await(flag + 1, true, receiver) == nullptr);

  CHECK(rig.flags->await(flag, false, sender) == nullptr);
  rig.flags->flip(flag, {signal_from({}, 90), Cycles(90)});
  CHECK(sender.wakes == 1);
  CHECK(rig.flags->await(flag, false, sender)->time == Cycles(90));
}

TEST_CASE("A mutex is granted in program order") {
  auto& rig = build_rig<PassiveRig>({}, "950");
  rig.mutex_module.begin_launch(isa::Architecture::A5);
  const isa::Sync get{isa::SyncKind::GetBuffer, PIPE_MTE2, 0, 5},
      release{isa::SyncKind::ReleaseBuffer, PIPE_MTE2, 0, 5};
  CHECK(rig.mutexes->check_pairing(release).has_value());
  CHECK(rig.mutexes->take_turn(get) == 0);
  CHECK(rig.mutexes->check_pairing(get).has_value());
  CHECK(rig.mutexes->take_turn(release) == 0);
  CHECK(rig.mutexes->take_turn(get) == 1);

  CountingWaiter second;
  CHECK(rig.mutexes->last_release(5, 1, second) == nullptr);
  rig.mutexes->release(5, signal_from({}, 40));
  CHECK(second.wakes == 1);
  CHECK(rig.mutexes->last_release(5, 1, second)->arrives.time() == Cycles(40));
}

TEST_CASE("FFTS counts for the cube once both vector cores have signalled, with the later arrival") {
  auto& rig = build_rig<PassiveRig>();
  rig.ffts.begin_launch(1, 2);
  const isa::Sync signal{.kind = isa::SyncKind::SignalCores, .id = 4, .mode = 2};
  const isa::Sync wait{.kind = isa::SyncKind::WaitCores, .id = 4};
  CountingWaiter cube;
  rig.cross_core->send(signal, signal_from({0, 1}, 300));
  CHECK(!rig.cross_core->take({0, 0}, wait, cube));
  rig.cross_core->send(signal, signal_from({0, 2}, 200));
  CHECK(cube.wakes == 1);
  CHECK(rig.ffts.untaken().size() == 1);
  CHECK(rig.cross_core->take({0, 0}, wait, cube).value_or(CrossCoreIf::Count{}).last.arrives.time() == Cycles(300));
  CHECK(rig.ffts.untaken().empty());
}

TEST_CASE("Global memory shares its bandwidth among parts, in whichever order they were announced") {
  auto& rig = build_rig<PassiveRig>({"l2.gb_per_s=128"});
  L2Cache l2(rig.chip, L2Start::Warm);
  rig.global_memory.begin_launch(l2);
  std::array<CountingWaiter, 2> owners;
  for (const size_t port : {size_t{1}, size_t{0}}) {
    rig.memory->open(port, {{.base = static_cast<int64_t>(port + 1) << 20, .burst = 8192}, {.bytes = Bytes(8192)}});
    rig.memory->carry(port, Cycles(port == 0 ? 10 : 42), Bytes(8192), 128, owners.at(port));
  }
  CHECK(rig.memory->progress(0) == nullptr);
  rig.simulate();
  // Each moves half of its bytes alone, in 32 cycles, and half beside the other, in 64.
  CHECK(rig.memory->progress(0)->end == Cycles(10 + 32 + 64));
  CHECK(rig.memory->progress(1)->end == Cycles(42 + 64 + 32));
  CHECK(rig.memory->progress(1)->latency == Cycles(200));
  CHECK(rig.memory->progress(1)->limit == Limit::L2);
  CHECK(owners[0].wakes == 1);
}

}  // namespace
}  // namespace ascsim::test
