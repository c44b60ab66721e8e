#include "ascsim/simulation.hpp"

#include "sim/host/embedded_run.hpp"
#include "sim/run/summary_json.hpp"

namespace ascsim {
namespace {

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

struct Simulation::State : sim::EmbeddedRun {
  using EmbeddedRun::EmbeddedRun;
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
  if (!state_->session.options().out.empty()) state_->write_files(state_->session.options().out);
}

}  // namespace ascsim
