// One case or one program that has been simulated, and whose files are still to be written.
#pragma once

#include "sim/files/staging.hpp"
#include "sim/run/result.hpp"

namespace ascsim::sim {

struct Outcome {
  // A case has one, and a program one for each process that simulated.
  struct Part {
    RunRecord record;
    Summary summary;
    std::filesystem::path folder;
    std::vector<Finding> unshown;      // the findings that the user has yet to see
    std::unique_ptr<Staging> tensors;  // those of --save, which take their places with the other files
  };

  std::vector<Part> parts;
  std::optional<Failure> failure;
};

// An interrupted run's files go to a folder inside the run's own, where they replace no complete result.
std::filesystem::path folder_of_run(const std::filesystem::path& folder, bool was_interrupted);

// The first process writes to the run's folder, and each further one to a folder inside it.
std::filesystem::path folder_of_process(const std::filesystem::path& folder, size_t number);

// Writes every part, and removes what an earlier run left in its place. Throws RequestError.
void publish(Outcome& outcome, const Paths& inputs);

// For a folder whose run has written only to other folders, as several cases do. It removes the earlier run, and notes
// those that lie inside, so that the next run removes them in turn. Throws RequestError.
void hand_over(const std::filesystem::path& folder, const Paths& written, const Paths& inputs);

}  // namespace ascsim::sim
