#include "tools/compare/launches.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "isa/errors.hpp"
#include "traces/text/markup.hpp"

namespace ascsim::compare {
namespace {

std::set<std::string> kernels_of(const Result& result) {
  std::set<std::string> kernels;
  for (const Launch& launch : result.launches) kernels.insert(launch.kernel);
  return kernels;
}

std::string list_kernels(const Result& result) {
  constexpr size_t kMostNames = 6;
  const std::set<std::string> kernels = kernels_of(result);
  std::vector<std::string> names;
  for (const std::string& kernel : kernels) {
    if (names.size() < kMostNames) names.push_back(kernel.empty() ? "a kernel" : traces::printable(kernel));
  }
  return fmt::format("{}{}", fmt::join(names, ", "), kernels.size() > kMostNames ? ", ..." : "");
}

// A whole name wins over the longer ones that hold it.
void keep_op(Result& profile, const std::string& op) {
  const std::string names = list_kernels(profile);
  const bool is_whole = kernels_of(profile).contains(op);
  std::erase_if(profile.launches, [&](const Launch& launch) {
    return is_whole ? launch.kernel != op : !launch.kernel.empty() && launch.kernel.find(op) == std::string::npos;
  });
  if (profile.launches.empty())
    throw RequestError(fmt::format("'{}' has no kernel with '{}' in its name; it has {}", profile.path, op, names));
}

void add_up(Result& profile) {
  for (const Launch& launch : profile.launches) {
    for (const auto& [measure, time] : launch.times) profile.times[measure] += time;
  }
}

// The median leaves out a board's slow first launch.
void take_median(Result& profile) {
  const auto duration = [](const Launch& launch) {
    return launch.times.contains(task_duration()) ? launch.times.at(task_duration()) : 0;
  };
  std::erase_if(profile.launches, [&](const Launch& launch) { return duration(launch) == 0; });
  if (profile.launches.empty())
    throw RequestError(fmt::format("'{}' has several launches, but no task durations", profile.path));
  std::ranges::stable_sort(profile.launches, {}, duration);
  profile.times = profile.launches[(profile.launches.size() - 1) / 2].times;
  profile.notes.push_back(fmt::format("is the median of {} launches, which took from {:.2f} to {:.2f} us",
                                      profile.launches.size(), duration(profile.launches.front()),
                                      duration(profile.launches.back())));
}

void take_one_launch(Result& result, const Result& other) {
  const size_t count = result.launches.size();
  if (count <= 1) return;
  if (kernels_of(result).size() > 1) {
    throw RequestError(fmt::format("'{}' has {} launches of {}, and '{}' has {}; {}", result.path, count,
                                   list_kernels(result), other.path, other.launches.size(),
                                   result.is_from_board
                                       ? "choose a kernel with --op NAME"
                                       : "name its op_summary.csv, and choose a kernel with --op NAME"));
  }
  if (result.is_from_board) return take_median(result);
  for (auto& [measure, time] : result.times) time /= static_cast<double>(count);
  result.notes.push_back(fmt::format("is the mean of {} launches", count));
}

}  // namespace

void align_launches(Result& a, Result& b, const std::string& op) {
  const bool has_profile = a.is_from_board || b.is_from_board;
  if (!has_profile && !op.empty())
    throw RequestError("--op chooses among the rows of a profiler's CSV, and neither side is one");
  for (Result* result : {&a, &b}) {
    if (!result->is_from_board) continue;
    if (!op.empty()) keep_op(*result, op);
    result->description = "a profile of " + list_kernels(*result);
  }
  const bool is_one_kernel = kernels_of(a).size() == 1 && kernels_of(b).size() == 1;
  if (has_profile && (is_one_kernel || a.launches.size() != b.launches.size())) {
    take_one_launch(a, b);
    take_one_launch(b, a);
  }
  for (Result* result : {&a, &b}) {
    if (result->is_from_board && result->times.empty()) add_up(*result);
    if (result->launches.size() > 1 && !(has_profile && kernels_of(*result).size() == 1))
      result->notes.push_back(fmt::format("is the sum of {} launches", result->launches.size()));
  }
}

}  // namespace ascsim::compare
