#include "tools/run/reruns.hpp"

#include "sim/host_threads.hpp"
#include "sim/journal/archive.hpp"
#include "sim/kernel_context/rehearsal.hpp"
#include "sim/run/interruption.hpp"

namespace ascsim::runner {
namespace {

using sim::Summary;

bool has_a_time(const Summary& summary) { return summary.timing.time_us > 0 && !summary.explanation.has_hung; }

// A program may depend on its input, on the clock or on chance. Only polling loops make the count of instructions vary.
bool does_the_same(const Summary& first, const Summary& again, bool has_same_flags) {
  const double instructions = static_cast<double>(again.timing.instructions) /
                              static_cast<double>(std::max<int64_t>(first.timing.instructions, 1));
  return has_a_time(again) && first.launches.size() == again.launches.size() &&
         first.timing.blocks == again.timing.blocks && first.memory.path_bytes == again.memory.path_bytes &&
         first.explanation.roofline.flops == again.explanation.roofline.flops &&
         (!has_same_flags || (instructions > 0.5 && instructions < 2));
}

// One rerun of a program answers for all its processes.
class Reruns {
 public:
  Reruns(Case& again, const sim::RunOptions& options) : again_(again), options_(options.without_output()) {
    options_.no_checks = true;
    options_.trap_nan = false;
  }

  const Summary& summary_of(size_t part, const sim::Words& figures, bool replaces_flags) {
    const auto [known, is_new] = summaries_.try_emplace({figures, replaces_flags});
    if (is_new) known->second = run(figures, replaces_flags);
    if (part < known->second.size()) return known->second[part];
    throw RequestError("--what-if and --auto-sync run the command again, and then it simulated less");
  }

  // A rerun that fails here is made again by summary_of(), which then says why.
  void run_side_by_side(const std::vector<sim::Settings>& questions, bool replaces_flags) {
    const size_t at_once = sim::host_threads();
    if (at_once == 1 || !again_.may_run_beside_itself()) return;
    const std::vector<std::string> answers = sim::rehearse_side_by_side(questions.size(), at_once, [&](size_t i) {
      options_.threads = 1;
      return sim::pack(sim::Result{.summaries = run(questions[i], replaces_flags)});
    });
    if (sim::is_interrupted()) throw interruption();
    for (size_t i = 0; i < answers.size(); ++i) {
      if (!answers[i].empty())
        summaries_[{questions[i], replaces_flags}] = sim::unpack<sim::Result>(answers[i]).summaries;
    }
  }

 private:
  static RequestError interruption() {
    return RequestError("the reruns were interrupted, so the result lacks their answers");
  }

  std::vector<Summary> run(const sim::Words& figures, bool replaces_flags) {
    sim::RunOptions options = options_;
    options.set.insert(options.set.end(), figures.begin(), figures.end());
    options.auto_sync = replaces_flags;
    std::vector<Summary> summaries;
    for (sim::Outcome::Part& part : again_.simulate_again(options).parts) summaries.push_back(std::move(part.summary));
    if (sim::is_interrupted()) throw interruption();
    return summaries;
  }

  Case& again_;
  sim::RunOptions options_;
  std::map<std::pair<sim::Words, bool>, std::vector<Summary>> summaries_;
};

void answer(Summary& summary, size_t part, Reruns& reruns, const sim::RunOptions& options, std::ostream& messages) {
  if (!has_a_time(summary)) {
    if (options.what_if) messages << "ascsim: --what-if needs a kernel that runs to its end\n";
    return;
  }
  if (options.auto_sync && summary.automatic.dropped_syncs > 0) {
    if (const Summary& own = reruns.summary_of(part, {}, false); does_the_same(summary, own, false)) {
      summary.own_flags_time_us = own.timing.time_us;
    } else {
      messages << "ascsim: with its own flags the kernel hangs or does other work; run it without --auto-sync to see "
                  "why\n";
    }
  }
  if (!options.what_if) return;
  summary.what_if = sim::ask_what_if(summary, [&](const std::vector<sim::Settings>& questions) {
    reruns.run_side_by_side(questions, options.auto_sync);
    std::vector<double> times;
    for (const sim::Settings& figures : questions) {
      const Summary& again = reruns.summary_of(part, figures, options.auto_sync);
      if (!does_the_same(summary, again, true)) {
        throw RequestError(
            "--what-if ran the kernel again, and then it hung or did other work; it must not depend on standard "
            "input, the clock or chance");
      }
      times.push_back(again.timing.time_us);
    }
    return times;
  });
}

}  // namespace

std::optional<sim::Failure> answer_by_reruns(sim::Outcome& outcome, Case& again, const sim::RunOptions& options,
                                             std::ostream& messages) {
  Reruns reruns(again, options);
  try {
    for (size_t part = 0; part < outcome.parts.size(); ++part) {
      Summary& summary = outcome.parts[part].summary;
      if (!summary.facts.was_interrupted) answer(summary, part, reruns, options, messages);
    }
  } catch (const RequestError& error) {
    return sim::Failure::of(error);
  }
  return std::nullopt;
}

}  // namespace ascsim::runner
