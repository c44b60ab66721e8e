#include "ascsim/simulation.hpp"

#include <chrono>

#include "isa/machine/simd/simd.hpp"
#include "sim/run/outcome.hpp"
#include "sim/run/result_files.hpp"
#include "sim/run/session.hpp"
#include "sim/run/summary_json.hpp"

namespace ascsim {
namespace {

void apply_word(sim::RunOptions& options, const std::string& word) {
  const size_t equals = word.find('=');
  for (const sim::Option& option : sim::option_table()) {
    if (option.scope != sim::Option::Scope::Process || option.flag() != word.substr(0, equals)) continue;
    if (equals != std::string::npos) return option.assign(options, word.substr(equals + 1), option.flag());
    if (option.is_switch()) return option.assign(options, "1", option.flag());
  }
  throw RequestError("a Simulation has no option '" + word + "'; write a switch as --NAME, and others as --NAME=VALUE",
                     RequestError::Kind::UnknownName);
}

sim::RunOptions run_options_of(const SimulationOptions& given) {
  sim::RunOptions options{.chip = given.chip,
                          .set = given.settings,
                          .l2 = given.l2,
                          .out = given.folder,
                          .timing_only = given.timing_only,
                          .no_checks = !given.checks,
                          .silence = given.silences,
                          .jitter = given.jitter};
  if (given.runaway_limit) apply_word(options, "--runaway-limit=" + std::to_string(*given.runaway_limit));
  for (const std::string& word : given.more) apply_word(options, word);
  return options.out.empty() ? options.without_output() : options;
}

std::vector<SimulationFinding> to_public(const std::vector<sim::Finding>& found) {
  std::vector<SimulationFinding> findings;
  for (const sim::Finding& finding : found) {
    findings.push_back({std::string(name_of(finding.kind)),
                        std::string(name_of(finding.severity)),
                        finding.message(),
                        finding.fix,
                        {}});
    for (const sim::SourceLine& site : finding.sites) findings.back().sites.push_back({site.file, site.line});
  }
  return findings;
}

}  // namespace

struct Simulation::State {
  explicit State(const sim::RunOptions& options) : session(options.load_chip(), options) {
    if (!options.out.empty()) sim::require_room(options.out, sim::Product::Run, sim::result_file_names(options));
  }

  sim::Summary summary() {
    return summarise(session.record(), {.kernel = session.launches().empty() ? "" : session.launches().front().kernel,
                                        .check = {.detail = "the test checks its own values"},
                                        .host_seconds = session.host_seconds(),
                                        .simd = std::string(isa::simd::target_name())});
  }

  sim::Session session;
};

Simulation::Simulation(const SimulationOptions& options) : state_(std::make_unique<State>(run_options_of(options))) {}
Simulation::~Simulation() = default;

void* Simulation::allocate_bytes(size_t size) {
  return state_->session.memory().allocate(isa::Bytes(static_cast<int64_t>(std::min<size_t>(size, INT64_MAX))));
}

int64_t Simulation::cycles() const { return state_->session.cycles().count(); }
double Simulation::time_us() const { return state_->session.chip().microseconds(state_->session.cycles()); }
std::string Simulation::summary_json() const { return to_json_text(state_->summary()); }

double Simulation::busy_us(const std::string& pipe) const {
  for (const auto& [known, times] : state_->summary().pipes) {
    if (name_of(known) == pipe) return times.busy_us;
  }
  throw RequestError("there is no pipe '" + pipe + "'; use cube, vector, scalar, mte1, mte2, mte3 or fixpipe");
}

std::vector<SimulationFinding> Simulation::findings() const { return to_public(state_->session.faults()); }
std::vector<SimulationFinding> Simulation::advice() const { return to_public(state_->session.advice()); }

void Simulation::finish() {
  sim::Session& session = state_->session;
  if (session.options().out.empty()) return;
  sim::Outcome outcome;
  outcome.parts.push_back({session.record(), state_->summary(), session.options().out});
  publish(outcome, {});
}

}  // namespace ascsim
