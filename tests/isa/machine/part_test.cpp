// How the machine instructions of a call are joined, and how often a call is lowered.
#include <random>

#include "isa/machine/form.hpp"
#include "isa/machine/pattern.hpp"
#include "isa/machine/vector/instructions.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using namespace isa;

constexpr int64_t kBytes = 8192;
using ByteSet = std::vector<bool>;

void mark(ByteSet& bytes, const Region& region) {
  region.for_each_burst([&](int64_t address) { std::fill_n(bytes.begin() + address, region.burst, true); });
}

TEST_CASE("A joint footprint has the bytes of its instructions, less what they read of their own results") {
  std::minstd_rand random(11);
  const auto draw = [&](int64_t end) { return static_cast<int64_t>(random() % static_cast<uint64_t>(end)); };
  for (int round = 0; round < 200; ++round) {
    CAPTURE(round);
    Lowering out(Architecture::A2A3, {}, {});
    ByteSet written(kBytes), read_first(kBytes);
    const int64_t instructions = 2 + draw(5);
    for (int64_t i = 0; i < instructions; ++i) {
      const UbCopy copy{{32 * draw(128)}, {32 * draw(128)}, 1 + draw(6), 1 + draw(4), draw(8), draw(8)};
      emit(out, copy);
      for (const bool writes : {false, true}) {
        const int64_t pitch = 32 * (copy.length + (writes ? copy.dst_gap : copy.source_gap));
        for (int64_t byte = 0; byte < copy.bursts * copy.length * 32; ++byte) {
          const auto at = static_cast<size_t>((writes ? copy.dst : copy.source).offset +
                                              byte / (32 * copy.length) * pitch + byte % (32 * copy.length));
          if (writes) written[at] = true;
          if (!writes && !written[at]) read_first[at] = true;
        }
      }
    }
    const Lowering::Outcome outcome = out.finish();
    REQUIRE(outcome.steps.size() == 1);
    const Part& part = *std::get<SharedPart>(outcome.steps[0].what);
    CHECK(part.slots == instructions);
    ByteSet writes(kBytes), sources(kBytes);
    for (const Region& region : part.footprint) {
      if (region.role == Role::Operand) mark(region.access == Access::Read ? sources : writes, region);
    }
    CHECK((writes == written && sources == read_first));
  }
}

TEST_CASE("A region of a part knows which barriers it lies between") {
  Lowering out(Architecture::A2A3, {}, {});
  emit(out, UbCopy{{64}, {0}, 1, 1});
  out.barrier();
  emit(out, UbCopy{{256}, {128}, 1, 1});
  out.barrier();
  const Lowering::Outcome outcome = out.finish();
  const Part& part = *std::get<SharedPart>(outcome.steps.at(0).what);
  const auto& work = std::get<VectorWork>(part.work);
  CHECK((work.inner_barriers == 1 && work.ends_with_barrier && part.slots == 4));
  REQUIRE(part.footprint.size() == 4);
  for (const Region& region : part.footprint) {
    CHECK(region.precedes_barrier == (region.base < 128));
    CHECK(region.follows_barrier == (region.base >= 128));
  }
}

TEST_CASE("Nested loops of bursts fold into one region, and a stray burst stays apart") {
  std::vector<Pattern> patterns;
  for (const int64_t outer : {0, 1000, 2000}) {
    for (const int64_t inner : {0, 64}) patterns.push_back({{run_at({outer + inner, Space::Gm}, Access::Read, 8)}});
  }
  patterns.push_back({{run_at({5000, Space::Gm}, Access::Read, 16)}});
  fold(patterns);
  REQUIRE(patterns.size() == 2);
  CHECK(patterns[0].members == 6);
  CHECK((patterns[0].footprint[0].repetitions == std::array<Repetition, 4>{{{2, 64}, {3, 1000}}}));
}

struct Probe {
  TileOperand tiles[3];
  bool flag;
  GlobalPointer global;
};

TEST_CASE("Calls that differ only in their global pointer or their padding are lowered once") {
  static int lowerings = 0;
  static uint32_t pad_bits = 0;
  const auto probe = define<Probe>({}, [](Lowering& /*out*/, const Probe& record) {
    ++lowerings;
    pad_bits = record.tiles[0].pad_bits;
  });
  Forms forms;
  const auto lower = [&](const void* pointer, bool flag) {
    const Probe record{{{.pad_bits = 7}}, flag, {pointer}};
    forms.of({*probe.untyped, &record, nullptr}, forms.initial_configuration());
  };
  lower(&lowerings, false);
  const int known = lowerings;
#if __has_builtin(__builtin_clear_padding)
  lower(&pad_bits, false);
#endif
  CHECK(lowerings == known);
  lower(&pad_bits, true);
  CHECK(lowerings == known + 1);
  CHECK(pad_bits == 7);
}

}  // namespace
}  // namespace ascsim::test
