// A session's trace.json.
#pragma once

#include "sim/files/output_file.hpp"
#include "sim/session.hpp"
#include "traces/chrome_trace.hpp"

namespace ascsim::sim {

class TraceFile {
 public:
  TraceFile(const std::filesystem::path& folder, Session& session)
      : session_(session),
        file_(folder / "trace.json"),
        trace_(session.chip().clock_mhz, [this](std::string_view bytes) { file_.write(bytes); }) {
    session.listen(trace_);
  }

  void add_launch(std::string_view kernel, Cycles begin, Cycles end) { trace_.add_launch(kernel, begin, end); }

  void commit() {
    for (const Finding& finding : session_.findings()) {
      for (const FindingMark& mark : finding.marks) {
        trace_.add_finding(mark.id, mark.time, name_of(finding.kind), name_of(finding.severity), finding.message());
      }
    }
    trace_.finish();
    file_.commit();
    if (const auto cut = trace_.cut_at()) {
      fmt::print(stderr, "ascsim: trace.json ends at {:.2f} us, as it has reached {} MiB\n",
                 session_.chip().microseconds(*cut), traces::ChromeTrace::kDefaultLimit >> 20);
    }
  }

 private:
  const Session& session_;
  OutputFile file_;
  traces::ChromeTrace trace_;
};

// The names of the files that every run writes.
inline std::vector<std::string> result_files(bool with_trace) {
  if (with_trace) return {"summary.json", "trace.json"};
  return {"summary.json"};
}

}  // namespace ascsim::sim
