#include "tests/support/bench.hpp"

#include <algorithm>

#include "models/chips/chip_catalog.hpp"

namespace ascsim::test {
namespace {

template <size_t Index>
std::optional<sim::CoreCode> program_for(const Body& body) {
  if (!body) return std::nullopt;
  return sim::CoreCode{.entry = [](void* const* arguments) { (*static_cast<Body*>(arguments[Index]))(); }};
}

template <typename Predicate>
std::vector<models::Event> select(const std::vector<models::Event>& events, Predicate predicate) {
  std::vector<models::Event> chosen;
  std::ranges::copy_if(events, std::back_inserter(chosen), predicate);
  return chosen;
}

sim::RunOptions untraced(sim::RunOptions options, Values values, models::L2Start l2) {
  options.timing_only = values == Values::Skipped;
  options.l2 = l2 == models::L2Start::Cold ? "cold" : "warm";
  return options.without_output();
}

}  // namespace

models::ChipSpec chip(std::string_view name, std::initializer_list<std::string_view> settings) {
  models::ChipSpec spec = models::load_chip(name);
  for (const std::string_view setting : settings) apply_setting(spec, setting);
  return spec;
}

Bench::Bench(const models::ChipSpec& spec, Values values, const sim::RunOptions& options, models::L2Start l2)
    : session(spec, untraced(options, values, l2)) {
  session.listen(*this);
}

void Bench::run(const Body& cube, const Body& vector, int64_t blocks) {
  std::array bodies = {cube, vector};
  const std::array<void*, 2> arguments = {bodies.data(), &bodies[1]};
  session.launch({"test", program_for<0>(cube), program_for<1>(vector)}, blocks, arguments.data());
}

std::vector<models::Event> Bench::named(std::string_view name) const {
  return select(events, [&](const models::Event& event) { return event.name == name; });
}

std::vector<models::Event> Bench::syncs(isa::SyncKind kind) const {
  return select(events, [&](const models::Event& event) {
    return event.kind == models::EventKind::Sync && event.sync.kind == kind;
  });
}

}  // namespace ascsim::test
