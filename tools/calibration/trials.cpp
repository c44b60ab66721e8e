#include "tools/calibration/trials.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <iostream>
#include <nlohmann/json.hpp>

#include "isa/errors.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::calibration {
namespace {

struct Answer {
  std::atomic<bool> is_taken;
  bool is_done;
  Simulated simulated;
  std::array<char, 1024> error;
};

std::vector<std::string> command_for(const Trial& trial, const std::filesystem::path& folder) {
  const Measurement& row = *trial.measurement;
  const auto own_arguments = std::ranges::find(row.run, "--");
  std::vector<std::string> words = {"run"};
  words.insert(words.end(), row.run.begin(), own_arguments);
  if (trial.is_quick) words.insert(words.end(), row.quick.begin(), row.quick.end());
  words.insert(words.end(), {"--chip", row.chip, "--no-checks", "--no-trace", "--json", "--out", folder});
  for (const auto& [key, value] : trial.figures) words.push_back(fmt::format("--set={}={}", key, value));
  words.insert(words.end(), own_arguments, row.run.end());
  return words;
}

Simulated read_summary(const nlohmann::json& summary, const Measurement& row) {
  if (!summary.is_object() || summary["launches"].size() != 1) throw RequestError("a measurement must be one launch");
  const auto time = summary["time_us"].get<double>(), launch = summary["launch_us"].get<double>();
  const double scaled = launch + (time - launch) * row.scale;
  const double vector = summary["pipes"]["vector"]["busy_us"].get<double>() * row.scale;
  const std::array values = {scaled, scaled + summary["event_us"].get<double>() - time, vector,
                             vector * summary["cycles"].get<double>() / time};
  Simulated simulated{values[static_cast<size_t>(row.metric)]};
  if (simulated.value <= 0) throw RequestError("the run takes no time by this metric");
  for (size_t pipe = 0; summary["cores"].contains("cube") && pipe < kProfiledPipes.size(); ++pipe) {
    const nlohmann::json& cube = summary["cores"]["cube"];
    simulated.busy[pipe] =
        100 * cube["pipes"][std::string(kProfiledPipes[pipe])]["busy_us"].get<double>() / cube["time_us"].get<double>();
  }
  return simulated;
}

[[noreturn]] void work(std::span<const Trial> trials, std::span<Answer> answers, const std::filesystem::path& folder,
                       const CommandRunner& run_command) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (size_t i = 0; i < trials.size(); ++i) {
    Answer& answer = answers[i];
    if (answer.is_taken.exchange(true)) continue;
    try {
      answer.simulated =
          read_summary(nlohmann::json::parse(run_command(command_for(trials[i], folder))), *trials[i].measurement);
      answer.is_done = true;
    } catch (const std::exception& error) {
      std::string_view(error.what()).copy(answer.error.data(), answer.error.size() - 1);
      for (Answer& other : answers) other.is_taken = true;
    }
  }
  _exit(0);
}

}  // namespace

std::vector<Simulated> run_trials(std::span<const Trial> trials, const CommandRunner& run_command) {
  const size_t size = (trials.size() + 1) * sizeof(Answer);
  void* shared = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::bad_alloc();
  const std::shared_ptr<void> owner(shared, [size](void* data) { munmap(data, size); });
  const std::span answers(static_cast<Answer*>(shared), trials.size());

  compiler::Workshop scratch(std::cerr);
  cpu_set_t processors;
  sched_getaffinity(0, sizeof processors, &processors);
  std::vector<pid_t> workers;
  std::fflush(nullptr);
  while (workers.size() < std::min(static_cast<size_t>(CPU_COUNT(&processors)), trials.size())) {
    const std::filesystem::path folder = scratch.file("");
    const pid_t worker = fork();
    if (worker == 0) work(trials, answers, folder, run_command);
    if (worker < 0) break;
    workers.push_back(worker);
  }
  for (const pid_t worker : workers) waitpid(worker, nullptr, 0);

  std::vector<Simulated> results;
  for (size_t i = 0; i < trials.size(); ++i) {
    const Measurement& row = *trials[i].measurement;
    if (!answers[i].is_done) {
      throw RequestError(fmt::format(
          "{} '{}' cannot run: {}", row.family, row.name,
          answers[i].error[0] == '\0' ? "its process was killed, or could not start" : answers[i].error.data()));
    }
    results.push_back(answers[i].simulated);
  }
  return results;
}

}  // namespace ascsim::calibration
