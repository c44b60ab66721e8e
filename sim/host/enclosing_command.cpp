#include "sim/host/enclosing_command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "sim/journal/journal.hpp"

namespace ascsim::sim {
namespace {

void add(Variables& variables, std::string_view entry) {
  const size_t equals = entry.find('=');
  if (entry.starts_with("ASCSIM_")) variables.emplace(entry.substr(0, equals), entry.substr(equals + 1));
}

// 0 for a process without one, or one that is hidden from us.
pid_t parent_of(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("PPid:")) return std::stoi(line.substr(line.find(':') + 1));
  }
  return 0;
}

}  // namespace

Variables variables_of_process() {
  Variables own;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) add(own, *entry);
  for (pid_t ancestor = getppid(); ancestor > 0 && !own.contains(kJournalsVariable); ancestor = parent_of(ancestor)) {
    Variables theirs;
    std::ifstream environment(fmt::format("/proc/{}/environ", ancestor));
    for (std::string entry; std::getline(environment, entry, '\0');) add(theirs, entry);
    const auto journals = theirs.find(kJournalsVariable);
    if (std::error_code gone; journals != theirs.end() && std::filesystem::exists(journals->second, gone))
      own.merge(theirs);
  }
  return own;
}

}  // namespace ascsim::sim
