#include "tools/cli/reruns.hpp"

#include "sim/explain/what_if.hpp"

namespace ascsim::cli {
namespace {

bool has_a_time(const sim::Json& summary) { return summary["time_us"] > 0 && summary["verdict"]["bound"] != "hang"; }

}  // namespace

void answer_by_reruns(sim::Json& summary, const models::ChipSpec& chip, Questions questions, const Rerun& rerun,
                      std::ostream& err) {
  if (!has_a_time(summary)) {
    if (questions.what_if) err << "ascsim: --what-if needs a kernel that runs to its end\n";
    return;
  }
  if (questions.replaces_flags && summary["automatic"]["dropped_calls"] > 0) {
    if (const sim::Json own = rerun({}); has_a_time(own)) {
      summary["automatic"]["own_flags_time_us"] = own["time_us"];
    } else {
      err << "ascsim: with its own flags the kernel does not finish; run it without --auto-sync to see why\n";
    }
  }
  if (questions.what_if) {
    sim::add_what_if(summary, chip, [&](const std::vector<std::string>& figures) {
      return rerun({figures, questions.replaces_flags})["time_us"].get<double>();
    });
  }
}

}  // namespace ascsim::cli
