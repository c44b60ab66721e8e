#include "sim/host/embedded_run.hpp"

#include "isa/machine/simd/simd.hpp"
#include "sim/run/outcome.hpp"
#include "sim/run/result_files.hpp"

namespace ascsim::sim {

void apply_word(RunOptions& options, const std::string& word) {
  const size_t equals = word.find('=');
  for (const Option& option : option_table()) {
    if (option.scope != Option::Scope::Process || option.flag() != word.substr(0, equals)) continue;
    if (equals != std::string::npos) return option.assign(options, word.substr(equals + 1), option.flag());
    if (option.is_switch()) return option.assign(options, "1", option.flag());
  }
  throw RequestError("a Simulation has no option '" + word + "'; write a switch as --NAME, and others as --NAME=VALUE",
                     RequestError::Kind::UnknownName);
}

EmbeddedRun::EmbeddedRun(const RunOptions& options) : session(options.load_chip(), options) {
  require_valid(options, session.chip());
  if (!options.out.empty()) require_room(options.out, Product::Run, result_file_names(options));
}

Summary EmbeddedRun::summary() {
  return summarise(session.record(), {.kernel = session.launches().empty() ? "" : session.launches().front().kernel,
                                      .check = {.detail = "the test checks its own values"},
                                      .host_seconds = session.host_seconds(),
                                      .simd = std::string(isa::simd::target_name())});
}

void EmbeddedRun::write_files(const std::filesystem::path& folder) {
  Outcome outcome;
  outcome.parts.push_back({session.record(), summary(), folder});
  publish(outcome, {});
}

}  // namespace ascsim::sim
