// The files of --dump, and what a run says about them.
#pragma once

#include "sim/files/own_files.hpp"
#include "sim/run/record.hpp"

namespace ascsim::sim {

// They take the place of an earlier run's, which also go if there are no new ones. Throws RequestError.
void publish_dumps(std::span<const Dump> dumps, const std::filesystem::path& run_folder, const Paths& inputs);

// Why some of what was asked for is not there.
Words notes_on_dumps(const RunRecord& record);

}  // namespace ascsim::sim
