// What the Python package calls through ctypes. Each call answers in JSON, with {"refused": WHY} for a faulty request.
#include <memory>
#include <span>

#include "sim/files/json.hpp"
#include "sim/host/embedded_run.hpp"
#include "sim/host/enclosing_command.hpp"
#include "sim/host/process_run.hpp"
#include "sim/journal/journal.hpp"
#include "sim/run/summary_json.hpp"
#include "sim/run/terminal_summary.hpp"

namespace ascsim::sim {
namespace {

// Destructors of the program's globals may still use the device, so nothing destroys it at the end.
EmbeddedRun* run = nullptr;
Words words_of_run;

template <typename Step>
const char* answer(Step step) {
  static thread_local std::string text;
  const auto lock = lock_device();
  try {
    text = step();
  } catch (const std::exception& error) {
    text = Json{{"refused", error.what()}}.dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  return text.c_str();
}

}  // namespace

EmbeddedRun* run_of_python() { return run; }

// With the options of the run before, the device's memory stays as it is.
extern "C" const char* ascsim_begin(int count, const char* const* given) {
  return answer([&] {
    const Words words(given, given + count);
    if (run != nullptr && words == words_of_run) {
      run->session.forget_launches();
      run->refusal.reset();
      return "{}";
    }
    RunOptions options = RunOptions::from_environment(variables_of_process());
    options.out.clear();
    for (const std::string& word : words) apply_word(options, word);
    require_valid(options, options.load_chip());
    delete std::exchange(run, nullptr);
    run = new EmbeddedRun(options);
    words_of_run = words;
    return "{}";
  });
}

// It also writes the run's files, unless the folder is empty.
extern "C" const char* ascsim_summary(const char* folder) {
  return answer([&] {
    if (run == nullptr) throw RequestError("no simulation is open");
    if (const auto refusal = std::exchange(run->refusal, std::nullopt)) throw RequestError(*refusal);
    if (*folder != '\0') run->write_files(folder);
    return to_json_text(run->summary());
  });
}

extern "C" const char* ascsim_findings_as_text() {
  return answer([] {
    return Json(run == nullptr ? "" : format_findings(run->session.faults()))
        .dump(-1, ' ', false, Json::error_handler_t::replace);
  });
}

// The launches so far become a part of the result of the `ascsim exec` above, if there is one.
extern "C" const char* ascsim_tell_command() {
  return answer([] {
    const Variables variables = variables_of_process();
    if (run == nullptr || !variables.contains(kJournalsVariable) || !join_writers(variables.at(kJournalsVariable)))
      return "{}";
    Journal journal(variables.at(kJournalsVariable));
    journal.open(run->session);
    journal.add_news(run->session, false);
    return "{}";
  });
}

extern "C" double ascsim_now_us() {
  const auto lock = lock_device();
  const Session& session = device_session();
  return session.chip().microseconds(session.now());
}

extern "C" void ascsim_end() {
  const auto lock = lock_device();
  delete std::exchange(run, nullptr);
}

}  // namespace ascsim::sim
