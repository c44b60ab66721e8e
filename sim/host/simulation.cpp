#include "ascsim/simulation.hpp"

#include <chrono>

#include "sim/host/run_settings.hpp"
#include "sim/summary.hpp"

namespace ascsim {

namespace {

sim::CheckOptions check_options_of(const SimulationOptions& options) {
  return sim::RunSettings{.checks = options.checks,
                          .silences = options.silences,
                          .jitter = options.jitter ? std::to_string(*options.jitter) : "",
                          .runaway_limit = options.runaway_limit ? std::to_string(*options.runaway_limit) : ""}
      .check_options();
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
  explicit State(const SimulationOptions& options)
      : session(sim::RunSettings{options.chip, options.settings}.load_chip(),
                options.timing_only ? sim::Values::Skipped : sim::Values::Computed, check_options_of(options),
                sim::RunSettings{.l2 = options.l2}.l2_start()) {
    if (!options.folder.empty()) results.emplace(options.folder, session, sim::ResultOptions{});
  }

  sim::Json summary() const {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - began;
    return summarise(session, {.kernel = session.launches().empty() ? "" : session.launches().front().kernel,
                               .params = sim::Json::object(),
                               .check = {.detail = "the test checks its own values"},
                               .host_seconds = elapsed.count()});
  }

  sim::Session session;
  std::optional<sim::Results> results;
  std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();
};

Simulation::Simulation(const SimulationOptions& options) : state_(std::make_unique<State>(options)) {}
Simulation::~Simulation() = default;

void* Simulation::allocate_bytes(size_t size) {
  return state_->session.memory().allocate(isa::Bytes(static_cast<int64_t>(std::min<size_t>(size, INT64_MAX))));
}

int64_t Simulation::cycles() const { return state_->session.cycles().count(); }
double Simulation::time_us() const { return state_->session.chip().microseconds(state_->session.cycles()); }
std::string Simulation::summary_json() const { return sim::to_text(state_->summary()); }

double Simulation::busy_us(const std::string& pipe) const {
  const sim::Json pipes = state_->summary()["pipes"];
  if (!pipes.contains(pipe))
    throw RequestError("there is no pipe '" + pipe + "'; use cube, vector, scalar, mte1, mte2, mte3 or fixpipe");
  return pipes[pipe]["busy_us"].get<double>();
}

std::vector<SimulationFinding> Simulation::findings() const { return to_public(state_->session.faults()); }
std::vector<SimulationFinding> Simulation::advice() const { return to_public(state_->session.advice()); }

void Simulation::finish() {
  std::optional<sim::Results>& results = state_->results;
  if (!results) return;
  sim::Json summary = state_->summary();
  results->commit(summary);
  state_->session.stop_listening();
  results.reset();
}

}  // namespace ascsim
