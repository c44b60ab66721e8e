#include "tools/compiler/subprocess.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "isa/errors.hpp"

namespace ascsim::compiler {
namespace {

std::vector<char*> pointers_to(Command& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

Command environment_with(const Command& variables) {
  Command environment = variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view inherited = *entry, name = inherited.substr(0, inherited.find('=') + 1);
    const auto replaces = [&](const std::string& variable) { return variable.starts_with(name); };
    if (std::ranges::none_of(variables, replaces)) environment.emplace_back(inherited);
  }
  return environment;
}

}  // namespace

Ending run_program(Command command, const Surroundings& surroundings) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const bool to_file = !surroundings.output_file.empty();
  if (to_file) {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, surroundings.output_file.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0666);
  }
  if (to_file || surroundings.output_to_error) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

  Command environment = environment_with(surroundings.variables);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command[0].c_str(), &actions, nullptr, pointers_to(command).data(),
                                 pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw RequestError(
        fmt::format("cannot run '{}': {}; check the name, or install it", command[0], std::strerror(error)));
  }
  int status = 0;
  rusage usage = {};
  while (wait4(child, &status, 0, &usage) < 0 && errno == EINTR) continue;
  return WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)}
                             : Ending{.status = WEXITSTATUS(status), .peak_kib = usage.ru_maxrss};
}

}  // namespace ascsim::compiler
