// The chains of which the critical path is made.
#include "models/cause.hpp"

#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using models::Cause;
using models::Cycles;

// An activity on that line.
models::Doing line(int number) {
  static std::array<models::Label, 10> labels;
  models::Label& label = labels.at(static_cast<size_t>(number));
  label.site.line = number;
  return {&label};
}

// Each step as its line, its beginning and its end.
using Steps = std::vector<std::array<int64_t, 3>>;

Steps steps_of(const Cause& cause) {
  Steps steps;
  for (const models::PathStep& step : cause.steps(cause.time()))
    steps.push_back({step.activity.line, step.begin.count(), step.end.count()});
  return steps;
}

TEST_CASE("A chain keeps the links that it shares with one that was dropped") {
  Cause kept;
  {
    const Cause fork = Cause(Cycles(5)).then(line(1), Cycles(10));
    kept = fork.then(line(2), Cycles(30));
    const Cause dropped = fork.then(line(3), Cycles(15)).then(line(4), Cycles(20));
    CHECK(steps_of(dropped) == Steps{{1, 5, 10}, {3, 10, 15}, {4, 15, 20}});
  }
  Cause reuser;
  for (int i = 1; i <= 10; ++i) reuser = reuser.then(line(9), Cycles(i));
  CHECK(steps_of(reuser).size() == 10);
  CHECK(steps_of(kept) == Steps{{1, 5, 10}, {2, 10, 30}});
}

TEST_CASE("A deferred cause gives the chain that it stands for") {
  const Cause before = Cause().then(line(1), Cycles(10));
  CHECK(steps_of(models::DeferredCause(before, line(7)).until(Cycles(25))) == Steps{{1, 0, 10}, {7, 10, 25}});
  CHECK(steps_of(models::DeferredCause(before).until(Cycles(12))) == Steps{{1, 0, 12}});
}

}  // namespace
}  // namespace ascsim::test
