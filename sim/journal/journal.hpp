// A user's process may die at any moment, so each launch leaves it as the launch ends. Every process that simulates
// appends to a numbered file in a folder that they share, and another process puts the pieces together.
#pragma once

#include <sys/types.h>

#include <filesystem>

#include "sim/journal/journal_entries.hpp"

namespace ascsim::sim {

class Session;

// How `ascsim run` and `ascsim exec` name the folder to the processes under them.
inline constexpr const char* kJournalsVariable = "ASCSIM_JOURNALS";

// All of it throws RequestError, except where it says otherwise.
class Journal {
 public:
  // Takes the next free number.
  explicit Journal(const std::filesystem::path& folder);

  // False in a forked child, which needs a journal of its own.
  bool is_this_processes() const;

  void open(const Session& session);
  // Call it after each launch, and after each finding between launches.
  void add_news(Session& session, bool has_shown_faults);
  void note_failure(const Failure& failure) const;
  // The host has looked at something that a kernel may have written.
  void note_results_seen();

  // These neither allocate nor throw, and are safe in a signal handler.
  void note_fatal_signal(int signal) const noexcept;
  void note_out_of_memory() const noexcept;

 private:
  std::filesystem::path file_;  // opened for each entry, as a program may close descriptors that it does not know
  pid_t owner_;
  size_t launches_sent_ = 0;
  size_t dumps_sent_ = 0;
  std::set<std::string> sources_sent_;
  bool has_seen_results_ = false;
};

// What one process's journal tells.
struct ProcessAccount {
  std::string program;
  RunRecord record;
  std::string simd;
  double host_seconds = 0;
  std::vector<FileIdentity> faults_shown_on;
  std::optional<Failure> failure;
  int fatal_signal = 0;
  bool was_cut_short = false;
  bool has_seen_results = false;
};

// In the order in which the processes first used the device. An entry that was torn by a kill is left out.
std::vector<ProcessAccount> read_journals(const std::filesystem::path& folder);

// Marks this process, and those that it forks, as possible writers until they end. False if the folder is gone.
bool join_writers(const std::filesystem::path& folder);
bool has_writers(const std::filesystem::path& folder);

}  // namespace ascsim::sim
