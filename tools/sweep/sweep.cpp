#include "tools/sweep/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/errors.hpp"
#include "sim/files/digest.hpp"
#include "sim/files/output_file.hpp"
#include "sim/files/staging.hpp"
#include "sim/journal/archive.hpp"
#include "sim/run/request.hpp"
#include "tools/sweep/plot.hpp"
#include "tools/sweep/point_run.hpp"
#include "tools/sweep/points.hpp"
#include "tools/sweep/sweep_folder.hpp"
#include "tools/sweep/tables.hpp"
#include "tools/sweep/workers.hpp"

namespace ascsim::sweep {
namespace {

namespace fs = std::filesystem;
using compiler::operator+;
using sim::ExitStatus;

std::string what_was_checked(const Result& winner) {
  const std::string_view values = !winner.values_pass ? "its values were NOT checked (no values were compared)"
                                  : winner.is_judged_by_program
                                      ? "the program's exit status is 0 (ascsim compared no values)"
                                      : "its values pass";
  return fmt::format("{}, and its synchronisation {}", values,
                     winner.sync_was_checked ? "has no errors" : "was NOT checked");
}

// The reports do not depend on which process ran a point, or when.
class Sweep {
 public:
  Sweep(const Request& request, std::ostream& out, std::ostream& err, bool shows_progress)
      : request_(request),
        grid_(request.grid),
        out_(out),
        err_(err),
        shows_progress_(shows_progress),
        points_(grid_, request.folder, err) {}

  ExitStatus run() {
    sim::require_room(request_.folder, sim::Product::Sweep, {"sweep.csv", "sweep.svg"});
    const WinnerFolder winner_folder(request_.folder, err_);
    for (const fs::path& folder : request_.merged) points_.merge(folder);
    time_own_points();

    const FileLock lock(request_.folder / ".lock", Sharing::Exclusive);
    Ranking ranking = points_.ranking();
    const bool is_complete = ranking.size() == grid_.size();
    const std::string refusal = is_complete ? check_winner(ranking, winner_folder) : "";
    const bool has_winner = is_complete && refusal.empty() && ranking.front().is_ok();
    winner_folder.discard_unpublished();
    if (!has_winner) winner_folder.remove();
    points_.require_none_overtaken();

    write_reports(ranking);
    out_ << format_table(grid_, ranking) << '\n' << conclusion(ranking, has_winner);
    if (!refusal.empty()) throw RequestError(refusal);
    return exit_status(ranking, is_complete);
  }

 private:
  void time_own_points() {
    std::vector<size_t> own;
    for (size_t point = 0; point < grid_.size(); ++point) {
      if (request_.shard.has(point)) own.push_back(point);
    }
    const auto time = [&](size_t point) {
      points_.store(point, points_.watch([&](const Workplace& place) { return time_point(request_, point, place); }));
    };
    in_parallel(points_.due_among(own), time);
    in_parallel(points_.overtaken(), time);
    points_.require_none_overtaken();
  }

  // Runs the leader in full, until one is still the leader afterwards. Returns the reason if that run is refused, as
  // for tensors that fit this machine only untouched: the times still hold then.
  std::string check_winner(Ranking& ranking, const WinnerFolder& folder) {
    while (ranking.front().is_ok()) {
      if (retime_with_values(ranking)) continue;
      const Row leader = ranking.front();
      const std::string label = grid_.label_at(leader.point);
      const auto stamp = [&] {
        return points_.identity_of(leader.point) +
               digest_of(sim::pack(sim::Request{.options = request_.winner_options}));
      };
      if (leader.result.is_full_run && folder.has_stamp(stamp())) break;

      if (shows_progress_) err_ << "checking " << label << '\n';
      const WatchedRun run = points_.watch(
          [&](const Workplace& place) {
            folder.discard_unpublished();
            return check_point(request_, leader.point, place, folder.unpublished());
          },
          folder.unpublished());
      if (run.result.status == Status::Invalid) {
        return fmt::format("the fastest point ({}) cannot be checked: {}", label, run.result.reason);
      }
      const Result checked = store_check(leader, run);
      if (checked.status == Status::Ok) {
        folder.publish(stamp());
      } else {
        err_ << fmt::format("ascsim: {} led with {:.3f} us, but is out: {}\n", label, leader.result.time_us,
                            checked.reason);
      }
      ranking.front().result = checked;
      sort_rows(ranking);
    }
    return "";
  }

  // A program that stops at its first wrong value launches less when it is timing-only. If one point's time depends on
  // values, no timing-only result can be trusted.
  bool retime_with_values(Ranking& ranking) {
    if (std::ranges::none_of(ranking, [](const Row& row) { return row.result.time_needs_values; })) return false;
    std::vector<size_t> rows;
    for (size_t row = 0; row < ok_rows(ranking).size(); ++row) {
      if (!ranking[row].result.is_full_run) rows.push_back(row);
    }
    if (rows.empty()) return false;
    err_ << "ascsim: the time differs once values are computed, so all points are run with them\n";
    in_parallel(rows, [&](size_t row) {
      store_check(ranking[row], points_.watch([&](const Workplace& place) {
        return check_point(request_, ranking[row].point, place);
      }));
    });
    ranking = points_.ranking();
    return true;
  }

  Result store_check(const Row& before, WatchedRun run) {
    Result& checked = run.result;
    checked.time_needs_values =
        before.result.time_needs_values || (checked.status == Status::Ok && checked.time_us != before.result.time_us);
    points_.store(before.point, run);
    return checked;
  }

  void in_parallel(std::span<const size_t> items, const std::function<void(size_t)>& work) const {
    for_each_in_parallel(items, request_.jobs, shows_progress_ ? &err_ : nullptr, work);
  }

  void write_reports(const Ranking& ranking) const {
    const sim::Staging staging(request_.folder, sim::Product::Sweep);
    sim::write_file(staging.path() / "sweep.csv", format_csv(grid_, ranking));
    sim::write_file(staging.path() / "sweep.svg", draw_plot(grid_, ranking));
    staging.publish();
  }

  std::string conclusion(const Ranking& ranking, bool has_winner) const {
    const bool is_complete = ranking.size() == grid_.size();
    std::string text = is_complete ? "winner  none\n" : "winner  not chosen or checked until all shards are in\n";
    if (has_winner) {
      const Row& winner = ranking.front();
      text = fmt::format(
          "winner  {:.3f} us; {}\n        {}\n", winner.result.time_us, what_was_checked(winner.result),
          shell_line(Command{"ascsim", grid_.runs_a_command() ? "exec" : "run"} + grid_.words_at(winner.point)));
    }
    return text +
           fmt::format("wrote   {}: sweep.csv, sweep.svg{}\n", request_.folder.string(), has_winner ? ", winner/" : "");
  }

  ExitStatus exit_status(const Ranking& ranking, bool is_complete) const {
    for (const Row& row : ranking) {
      if (row.result.status != Status::Error || !request_.shard.has(row.point)) continue;
      err_ << fmt::format("ascsim: {} has no result: {}; the same command tries it again\n", grid_.label_at(row.point),
                          row.result.reason);
      return ExitStatus::InternalFault;
    }
    if (!is_complete || ranking.front().is_ok()) return ExitStatus::Success;
    if (ranking.front().result.status == Status::Failed) return ExitStatus::KernelFault;
    throw RequestError(fmt::format("no point is valid; for {}: {}", grid_.label_at(ranking.front().point),
                                   ranking.front().result.reason));
  }

  const Request& request_;
  const Grid& grid_;
  std::ostream& out_;
  std::ostream& err_;
  bool shows_progress_;
  Points points_;
};

}  // namespace

ExitStatus run_sweep(std::span<const std::string> words, std::ostream& out, std::ostream& err, bool shows_progress) {
  const std::optional<Request> request = parse_request(words, out);
  return request ? Sweep(*request, out, err, shows_progress).run() : ExitStatus::Success;
}

}  // namespace ascsim::sweep
