#include "sim/checks/source/places.hpp"

#include <algorithm>

#include "sim/checks/source/source_files.hpp"

namespace ascsim::sim {
namespace {

bool is_in_library(const SourceLine& line) {
  constexpr std::array kFolders = {"isa/include/",         "/sim/include/", "include/ascsim/device/",
                                   "include/ascsim/host/", "/include/c++/", "/usr/include/"};
  return line.line == 0 ||
         std::ranges::any_of(kFolders, [&](const char* folder) { return line.file.find(folder) != std::string::npos; });
}

}  // namespace

models::PlaceId Places::locate(const CallStack& calls, isa::Site& site) {
  const auto [found, is_new] = calls_.try_emplace({site.file, site.line, {calls.begin(), calls.end()}});
  if (is_new) found->second = resolve(calls, site);
  const models::PlaceId place = found->second;
  if (site.line == 0) site = {lines(place).front().file.c_str(), lines(place).front().line};
  if (site.is_ascend_c()) in_ascend_c_.insert(place);
  return place;
}

models::PlaceId Places::locate(uintptr_t address) { return resolve({address + 1}, {}); }

models::PlaceId Places::resolve(const CallStack& calls, const isa::Site& site) {
  std::vector<SourceLine> found;
  bool is_launched = false;
  for (const uintptr_t return_address : calls) {
    for (const SourceLine& line : debug_lines_.lines_at(return_address - 1)) {
      is_launched = is_launched || line.file.ends_with("ascsim/launch.hpp");
      if (!is_launched && !is_in_library(line)) found.push_back(line);
    }
  }
  if (is_launched && found.size() > 1) found.pop_back();  // the line of the launch is no caller
  if (found.empty()) found.emplace_back();
  if (site.line != 0) found.front() = {site.file, site.line};

  const auto [entry, is_new] = by_lines_.try_emplace(std::move(found), static_cast<models::PlaceId>(lines_.size() + 1));
  if (is_new) lines_.push_back(&entry->first);
  return entry->second;
}

FindingSite Places::site(models::PlaceId place, std::string note) const {
  const std::vector<SourceLine>& all = lines(place);
  return {all.front(), {all.begin() + 1, all.end()}, std::move(note), {}, in_ascend_c_.contains(place)};
}

FindingSite Places::host_site(const CallStack& calls, std::string note) {
  std::vector<SourceLine> found;
  for (const uintptr_t return_address : calls)
    std::ranges::remove_copy_if(debug_lines_.lines_at(return_address - 1), std::back_inserter(found), is_in_library);
  if (found.empty()) found.push_back({"(host code built without -g)"});
  return {found.front(), {found.begin() + 1, found.end()}, std::move(note)};
}

const std::vector<std::string>& Places::source(const std::string& file) {
  const auto [entry, is_new] = files_.try_emplace(file);
  if (is_new) entry->second = read_source(file, debug_lines_.folders());
  return entry->second;
}

std::string Places::text_of(const SourceLine& line) { return trimmed_line(source(line.file), line.line); }

}  // namespace ascsim::sim
