// A process holds one simulated device, so runs that go side by side each get a process of their own.
#pragma once

#include "tools/compiler/workshop.hpp"
#include "tools/run/run.hpp"

namespace ascsim::runner {

// The word after `ascsim` that makes it a worker. The paths of the request and of the result follow.
inline constexpr std::string_view kWorkerCommand = "--worker";

// As run(), and unseen. It may be called from several threads.
sim::Result run_apart(const sim::Request& request);
// The request and the result pass through `scratch`.
sim::Result run_apart(const sim::Request& request, compiler::Surroundings surroundings, compiler::Workshop& scratch);

// The worker's side.
void serve_request(const std::filesystem::path& request, const std::filesystem::path& result);

}  // namespace ascsim::runner
