// A program with a main() of its own. It runs as a child, and its processes' journals tell what they simulated.
#include <fmt/format.h>
#include <unistd.h>

#include <sstream>

#include "sim/journal/program_outcome.hpp"
#include "sim/run/interruption.hpp"
#include "tools/compiler/build_cache.hpp"
#include "tools/compiler/toolkit.hpp"
#include "tools/compiler/workshop.hpp"
#include "tools/run/case.hpp"

namespace ascsim::runner {
namespace {

namespace fs = std::filesystem;
using compiler::operator+;

void refuse_tensor_options(const sim::RunOptions& options) {
  if (!options.save && options.in.empty()) return;
  throw RequestError(fmt::format("{} is for the built-in kernels; a program reads and writes its own data",
                                 options.save ? "--save" : "--in"));
}

class ProgramCase : public Case {
 public:
  explicit ProgramCase(sim::Words command) : command_(std::move(command)) {}

  std::string name() const override { return fs::path(command_.front()).filename(); }

  sim::Outcome simulate(const sim::RunOptions& options, const sim::Paths& /*inputs*/,
                        const Audience& audience) override {
    sim::Outcome outcome = start(options, {.output_to_error = options.json}, audience.messages);
    if (!outcome.parts.empty() && outcome.parts.front().summary.launches.empty())
      audience.messages << "ascsim: " << outcome.parts.front().summary.facts.check.detail << '\n';
    return outcome;
  }

  // In full, as the program's own code may depend on the values.
  sim::Outcome simulate_again(const sim::RunOptions& options) override {
    std::ostringstream unseen;
    return start(options, {.output_file = "/dev/null"}, unseen);
  }

 private:
  sim::Outcome start(const sim::RunOptions& options, compiler::Surroundings surroundings,
                     std::ostream& messages) const {
    compiler::Workshop workshop(messages);
    const fs::path journals = workshop.file(".journals");
    fs::create_directory(journals);
    surroundings.variables = compiler::toolkit_variables() + options.to_environment() +
                             sim::Words{fmt::format("{}={}", sim::kJournalsVariable, journals.string())};
    surroundings.tell_of_warden = sim::pass_interrupts_to;
    surroundings.is_awaited = [&] { return sim::has_writers(journals); };
    std::fflush(nullptr);
    const compiler::Ending ending = compiler::run_program(command_, surroundings);
    return sim::conclude_program(
        {name(), options, {ending.status, ending.signal}, sim::FileIdentity::of(STDERR_FILENO)},
        sim::read_journals(journals));
  }

  sim::Words command_;
};

}  // namespace

Plan plan_for(const sim::Program& program, const sim::RunOptions& options, const Audience& /*audience*/) {
  if (program.command.empty()) throw RequestError("there is no command; write `ascsim exec [OPTIONS] -- COMMAND`");
  refuse_tensor_options(options);
  // Any word of the command may name a file that it reads.
  Plan plan{.options = options, .inputs = {program.command.begin(), program.command.end()}};
  plan.cases.push_back(std::make_unique<ProgramCase>(program.command));
  return plan;
}

Plan plan_for(const sim::Sources& sources, const sim::RunOptions& options, const Audience& audience) {
  // Before a long compile.
  refuse_tensor_options(options);
  require_valid(options, options.load_chip());
  compiler::CompileOptions build = compiler::parse_compile_options(sources.compile_words);
  if (build.sources.empty()) throw RequestError("there is no source file to run; see `ascsim run --help`");
  if (build.product != compiler::Product::Program || !build.output.empty())
    throw RequestError("`ascsim run` keeps its program in its cache; for -c, -shared or -o, use `ascsim cc`");
  if (build.architectures.empty()) build.architectures = {options.load_chip().architecture};
  build.flags.insert(build.flags.begin(), "-O1");  // a later -O of the user's wins
  const fs::path program = compiler::build_cached(build, build.sources.front().path.stem(), audience.messages);
  return plan_for(sim::Program{sim::Words{program} + sources.arguments}, options, audience);
}

}  // namespace ascsim::runner
