#include "tools/cli/reruns.hpp"

#include "isa/errors.hpp"
#include "sim/explain/what_if.hpp"

namespace ascsim::cli {
namespace {

bool has_a_time(const sim::Json& summary) { return summary["time_us"] > 0 && summary["verdict"]["bound"] != "hang"; }

// A program may depend on its input, on the clock or on chance. Only polling loops make the count of instructions vary.
bool does_the_same(const sim::Json& first, const sim::Json& again, bool has_same_flags) {
  const double instructions = again["instructions"].get<double>() / std::max(first["instructions"].get<double>(), 1.0);
  return has_a_time(again) && first["launches"].size() == again["launches"].size() &&
         first["blocks"] == again["blocks"] && first["memory"]["path_bytes"] == again["memory"]["path_bytes"] &&
         first["roofline"]["flops"] == again["roofline"]["flops"] &&
         (!has_same_flags || (instructions > 0.5 && instructions < 2));
}

}  // namespace

void answer_by_reruns(sim::Json& summary, const models::ChipSpec& chip, Questions questions, const Rerun& rerun,
                      std::ostream& err) {
  if (!has_a_time(summary)) {
    if (questions.what_if) err << "ascsim: --what-if needs a kernel that runs to its end\n";
    return;
  }
  if (questions.replaces_flags && summary["automatic"]["dropped_calls"] > 0) {
    if (const sim::Json own = rerun({}); does_the_same(summary, own, false)) {
      summary["automatic"]["own_flags_time_us"] = own["time_us"];
    } else {
      err << "ascsim: with its own flags the kernel hangs or does other work; run it without --auto-sync to see why\n";
    }
  }
  if (questions.what_if) {
    sim::add_what_if(summary, chip, [&](const std::vector<std::string>& figures) {
      const sim::Json again = rerun({figures, questions.replaces_flags});
      if (does_the_same(summary, again, true)) return again["time_us"].get<double>();
      throw RequestError(
          "--what-if ran the kernel again, and then it hung or did other work; it must not depend on standard input, "
          "the clock or chance");
    });
  }
}

}  // namespace ascsim::cli
