#include "tools/run/worker.hpp"

#include <fmt/format.h>

#include <iostream>
#include <sstream>

#include "sim/files/output_file.hpp"
#include "sim/journal/archive.hpp"
#include "sim/run/interruption.hpp"
#include "tools/compiler/installation.hpp"

namespace ascsim::runner {

namespace fs = std::filesystem;
using sim::ExitStatus;

sim::Result run_apart(const sim::Request& request) {
  std::ostringstream no_messages;
  compiler::Workshop scratch(no_messages);
  return run_apart(request, {}, scratch);
}

sim::Result run_apart(const sim::Request& request, compiler::Surroundings surroundings, compiler::Workshop& scratch) {
  const fs::path asked = scratch.file(".request"), answered = scratch.file(".result");
  compiler::write_text(asked, sim::pack(request));
  surroundings.output_file = "/dev/null";
  const compiler::Ending ending = compiler::run_program(
      {compiler::installation().program, std::string(kWorkerCommand), asked, answered}, surroundings);
  if (ending.is_success()) return sim::unpack<sim::Result>(compiler::read_text(answered));
  // A simulation that runs out of memory can only end its process.
  if (ending.status == static_cast<int>(ExitStatus::BadRequest)) return {.failure = sim::Failure::of(std::bad_alloc())};
  return {
      .failure = {{.status = ExitStatus::InternalFault,
                   .message = ending.signal != 0 ? "its process was killed by " + sim::describe_signal(ending.signal)
                                                 : fmt::format("its process ended with status {}", ending.status)}}};
}

void serve_request(const fs::path& request, const fs::path& result) {
  const sim::Result answer = run(sim::unpack<sim::Request>(compiler::read_text(request)), {std::cerr});
  try {
    sim::write_file(result, sim::pack(answer));
  } catch (const RequestError& error) {
    throw std::runtime_error(error.what());  // the request is not at fault
  }
}

}  // namespace ascsim::runner
