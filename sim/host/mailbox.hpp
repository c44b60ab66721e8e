// How the processes under `ascsim exec` tell it what they simulated: each takes a numbered file in a folder, and keeps
// there the exit status that its simulation calls for.
#pragma once

#include <filesystem>
#include <vector>

#include "sim/exit_status.hpp"

namespace ascsim::sim {

struct Ticket {
  int number = 1;
  std::filesystem::path path;  // empty without a mailbox
};

struct Posting {
  ExitStatus status = ExitStatus::Success;
  bool has_results = false;  // false until the process's exit handler has run, which it may never do
};

Ticket take_ticket(const std::filesystem::path& mailbox);
void post(const Ticket& ticket, const Posting& posting);

// By ticket.
std::vector<Posting> read_postings(const std::filesystem::path& mailbox);

// A copy of the process's summary, as another run may write to its folder at any time.
std::filesystem::path posted_summary(const std::filesystem::path& mailbox, int ticket);

// The first process writes its results to the run's folder, and each further one to a folder inside it.
std::filesystem::path folder_of_process(const std::filesystem::path& folder, int ticket);

}  // namespace ascsim::sim
