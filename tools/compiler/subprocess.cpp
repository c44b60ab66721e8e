#include "tools/compiler/subprocess.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <boost/version.hpp>
#include <mutex>
#if BOOST_VERSION >= 108600
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/env.hpp>
#include <boost/process/v1/error.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
#include <boost/process/v1/search_path.hpp>
namespace process = boost::process::v1;
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/error.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/search_path.hpp>
namespace process = boost::process;
#endif

#include "isa/errors.hpp"
#include "tools/compiler/warden.hpp"

namespace ascsim::compiler {
namespace {

// In the child, before it becomes the program.
void prepare_child(const Surroundings& surroundings, pid_t parent) {
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);  // the pool's threads block every signal
  if (surroundings.tell_of_warden) parent = stay_behind_as_warden(parent, surroundings.is_awaited);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  if (!surroundings.input_file.empty()) dup2(open(surroundings.input_file.c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  const bool to_file = !surroundings.output_file.empty();
  if (to_file)
    dup2(open(surroundings.output_file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), STDERR_FILENO);
  if (to_file || surroundings.output_to_error) dup2(STDERR_FILENO, STDOUT_FILENO);
}

pid_t start(const Command& command, const Surroundings& surroundings) {
  process::environment environment = boost::this_process::environment();
  for (const std::string& variable : surroundings.variables) {
    const size_t equals = variable.find('=');
    if (equals == std::string::npos) {
      environment.erase(variable);
    } else {
      environment[variable.substr(0, equals)] = variable.substr(equals + 1);
    }
  }
  const std::string& name = command.front();
  const std::vector<std::string> folders = process::environment(environment)["PATH"].to_vector();
  const std::string program = name.find('/') == std::string::npos
                                  ? process::search_path(name, {folders.begin(), folders.end()}).string()
                                  : name;

  // Boost's pipe for the child's errors would leak into a child that another thread starts just then.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::error_code error;
  const auto prepare = [&, parent = getpid()](auto& executor) {
    const_cast<const char**>(executor.cmd_line)[0] = name.c_str();  // as a shell would give it
    prepare_child(surroundings, parent);
  };
  process::child child(process::exe = program, process::args = Command(command.begin() + 1, command.end()), environment,
                       process::extend::on_exec_setup = prepare, error);
  if (error)
    throw RequestError(fmt::format("cannot run '{}': {}; check the name, or install it", name, error.message()));
  child.detach();
  return child.id();
}

}  // namespace

Ending run_program(const Command& command, const Surroundings& surroundings) {
  const pid_t child = start(command, surroundings);
  if (surroundings.tell_of_warden) surroundings.tell_of_warden(child);
  // Boost's own wait tells neither a signal from a status, nor the memory.
  int status = 0;
  rusage usage = {};
  TEMP_FAILURE_RETRY(wait4(child, &status, 0, &usage));
  if (surroundings.tell_of_warden) surroundings.tell_of_warden(0);
  return WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)}
                             : Ending{.status = WEXITSTATUS(status), .peak_kib = usage.ru_maxrss};
}

}  // namespace ascsim::compiler
