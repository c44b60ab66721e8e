// The units, the log and the dispatcher, with stand-ins for the modules behind their ports.
#include <deque>

#include "tests/models/ports/rig.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using namespace models;
using sc_core::sc_port;

struct SlowUb final : UbIf {
  double slowdown(const isa::UbStreams& /*streams*/, int64_t /*repeats*/) override { return 3; }
};

// Every part takes 100 cycles, and 7 more to land.
struct FixedMemory final : GlobalMemoryIf {
  void open(size_t /*port*/, const Transfer& transfer) override { address = transfer.region.base; }
  void carry(size_t /*port*/, Cycles start, Bytes /*bytes*/, double /*rate*/, Waiter& /*owner*/) override {
    last = {start + Cycles(100), Cycles(7)};
  }
  const Progress* progress(size_t /*port*/) const override { return &last; }

  int64_t address = 0;
  Progress last;
};

// Every block takes 1000 cycles.
struct FixedCore final : BlockIf {
  explicit FixedCore(Clock& its_clock) : clock(its_clock), alarm(its_clock, [this] { finish(); }) {}

  void start_block(Kernel& /*kernel*/, const isa::CoreRegisters& registers, const Cause& /*dispatched*/,
                   std::function<void()> on_finish) override {
    starts.emplace_back(registers.block_idx, clock.now().count());
    finish = std::move(on_finish);
    alarm.set(clock.now() + Cycles(1000));
  }
  Cause drained() const override { return {}; }

  Clock& clock;
  Alarm alarm;
  std::function<void()> finish;
  std::vector<std::pair<int64_t, int64_t>> starts;
};

struct ScriptedKernel final : Kernel {
  Exit run(Scalar& unit, const isa::CoreRegisters& /*registers*/) override {
    script(unit);
    return {true, &label};
  }
  bool has_failed() const override { return false; }

  std::function<void(Scalar&)> script;
  Label label;
};

struct UnitRig : Rig, LogSink {
  UnitRig(const sc_core::sc_module_name& name, const ChipSpec& spec) : Rig(name, spec) {
    for (Unit* unit : units) {
      unit->log(log);
      unit->flags(flags);
      unit->mutexes(mutexes);
      unit->cross_core(ffts);
    }
    vector.ub(slow_ub);
    vector.global_memory(memory);
    scalar.global_memory(memory);
    mte.global_memory(memory);
    fixpipe.global_memory(memory);
    cube.l0c(l0c);
    fixpipe.l0c(l0c);
    scalar.pipes(vector);
    scalar.buffers(l0c);
    to_vector(vector);
    to_mte(mte);
    to_cube(cube);
    to_fixpipe(fixpipe);
    for (int index = 0; index < 2 * kCoresPerAiCore; ++index) dispatcher.cores(cores.emplace_back(clock));
  }

  void begin_launch() {
    log.begin_launch(*this);
    flags.begin_launch();
    l0c.begin_launch();
    for (Unit* unit : units) unit->begin_launch(std::nullopt);
  }

  std::span<Record> turn_page(std::span<const Record> written, Cycles /*now*/) override {
    records.insert(records.end(), written.begin(), written.end());
    return page;
  }

  template <typename Kind>
  std::vector<Kind> logged() {
    turn_page(log.take_written(), {});
    std::vector<Kind> chosen;
    for (const Record& record : records) {
      if (const auto* kind = std::get_if<Kind>(&record)) chosen.push_back(*kind);
    }
    return chosen;
  }

  Times ends() {
    Times times;
    for (const record::Finished& finished : logged<record::Finished>()) times.push_back(finished.end.count());
    return times;
  }

  Log log{"log", clock};
  FlagBank flags{"flags"};
  BufferMutexes mutexes{"mutexes"};
  Ffts ffts{"ffts", clock, chip};
  L0c l0c{"l0c", chip};
  Scalar scalar{"scalar", {clock, chip, {}}};
  Vector vector{"vector", {clock, chip, {}}};
  Mte mte{"mte", {clock, chip, {}}, isa::Pipe::Mte2};
  Cube cube{"cube", {clock, chip, {}}};
  FixPipe fixpipe{"fixpipe", {clock, chip, {}}};
  Dispatcher dispatcher{"dispatcher", clock, chip};
  std::array<Unit*, 5> units = {&scalar, &vector, &mte, &cube, &fixpipe};
  SlowUb slow_ub;
  FixedMemory memory;
  std::deque<FixedCore> cores;
  sc_port<PipeIf> to_vector, to_mte, to_cube, to_fixpipe;
  std::array<Record, 2> page;
  std::vector<Record> records;
};

UnitRig& unit_rig(Settings changes = {}) {
  auto& rig = build_rig<UnitRig>(changes);
  rig.begin_launch();
  return rig;
}

Instruction instruction_of(isa::Plan plan) {
  static constexpr Label kWork{.name = "work"};
  const isa::Pipe pipe = plan.pipe;
  return {.label = &kWork, .part = std::make_shared<isa::Part>(isa::Part{std::move(plan)}), .pipe = pipe};
}

Instruction ten_repeats() {
  return instruction_of({.pipe = isa::Pipe::Vector, .work = isa::VectorWork{{{.instructions = 1, .repeats = 10}}}});
}

void enqueue(sc_port<PipeIf>& pipe, const Instruction& instruction, int64_t time, int64_t pointer = 0) {
  pipe->enqueue({&instruction, {lane_of({}, instruction.pipe), 0}, pointer}, Cause(Cycles(time)));
}

TEST_CASE("The vector unit takes its rate from UB, and runs ahead of SystemC's time") {
  UnitRig& rig = unit_rig();
  const Instruction add = ten_repeats();
  enqueue(rig.to_vector, add, 5);
  enqueue(rig.to_vector, add, 6);
  enqueue(rig.to_vector, add, 500);
  CHECK(rig.ends() == Times{5 + 10 + 30 + 20, 5 + 10 + 60 + 20, 500 + 10 + 30 + 20});
  CHECK(rig.clock.now() == Cycles(0));
}

TEST_CASE("An MTE sets a move up, and leaves its bytes to global memory") {
  UnitRig& rig = unit_rig();
  const Instruction load = instruction_of(
      {.pipe = isa::Pipe::Mte2, .footprint = {{.base = 64, .burst = 512}}, .work = isa::MoveWork{.bytes = Bytes(512)}});
  enqueue(rig.to_mte, load, 5, 4096);
  CHECK(rig.memory.address == 4096 + 64);
  CHECK(rig.ends() == Times{5 + 20 + 100 + 7});
}

TEST_CASE("FixPipe waits at L0C for the cube's blocks, and the cube for FixPipe") {
  UnitRig& rig = unit_rig();
  const isa::Region block{.space = isa::Space::L0c, .burst = 512};
  const Instruction product =
      instruction_of({isa::Pipe::Cube, {block}, isa::CubeWork{.fractal_products = 16}, isa::UnitFlag::Flip});
  const Instruction store = instruction_of({isa::Pipe::Fix,
                                            {{.burst = 512}, block},
                                            isa::MoveWork{isa::Path::L0cToGm, 1, Bytes(512), 128},
                                            isa::UnitFlag::Flip});
  enqueue(rig.to_fixpipe, store, 0);
  CHECK(rig.fixpipe.blocked().has_value());
  enqueue(rig.to_cube, product, 0);
  enqueue(rig.to_cube, product, 0);
  Times ends = rig.ends();
  std::ranges::sort(ends);
  constexpr int64_t kWritten = 10 + 16 + 40, kRead = kWritten + 100;
  CHECK(ends == Times{kWritten, kRead + 7, kRead + 16 + 40});
}

TEST_CASE("The scalar unit issues no faster than a queue gets room") {
  UnitRig& rig = unit_rig({"queue.vector=1"});
  const Instruction add = ten_repeats();
  ScriptedKernel kernel;
  kernel.script = [&](Scalar& unit) {
    for (int call = 0; call < 3; ++call) {
      unit.charge_call();
      unit.issue({&add, unit.take_id(isa::Pipe::Vector)});
    }
  };
  Cycles finished;
  rig.simulate();  // its thread starts, and waits for a block
  rig.scalar.start_block(kernel, {}, {}, [&] { finished = rig.clock.now(); });
  rig.simulate();
  CHECK(finished == Cycles(2 + 10 + 3 * 30 + 20));
  // The third call is ready at 6, and the second leaves the queue at 42.
  const std::vector<record::Span> spans = rig.logged<record::Span>();
  const auto wait = std::ranges::find(spans, EventKind::QueueFull, &record::Span::kind);
  REQUIRE(wait != spans.end());
  CHECK(wait->stalled == Cycles(42 - 6));
}

TEST_CASE("The dispatcher gives the next block to the core that comes free") {
  UnitRig& rig = unit_rig({"cores=2"});
  ScriptedKernel kernel;
  L2Cache l2(rig.chip, L2Start::Warm);
  const Job job{.kernel = kernel, .log = rig, .l2 = l2, .uses_cube = true, .blocks = 3};
  CHECK(rig.dispatcher.begin_launch(job) == std::vector<CoreId>{{0, 0}, {1, 0}});
  rig.simulate();
  using Starts = std::vector<std::pair<int64_t, int64_t>>;
  CHECK(rig.cores[0].starts == Starts{{0, 0}, {2, 1000 + 50}});
  CHECK(rig.cores[kCoresPerAiCore].starts == Starts{{1, 0}});
  CHECK(rig.dispatcher.all_finished());
}

}  // namespace
}  // namespace ascsim::test
