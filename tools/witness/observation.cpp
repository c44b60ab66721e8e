#include "tools/witness/observation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <iomanip>
#include <map>
#include <mutex>
#include <set>
#include <sstream>

#include "sim/files/digest.hpp"

namespace ascsim::witness {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 7> kFoundNames = {"nothing", "file",     "folder", "listing",
                                                         "other",   "changing", "unseen"};
constexpr std::string_view kLastLine = "end";
constexpr int64_t kLargeBytes = 256 << 10;
constexpr std::chrono::minutes kAgeOfOldFiles{10};

// Some file systems count time in steps of two seconds, and a second change within one step leaves the stamp alone.
constexpr std::chrono::seconds kAgeToTrust{2};

bool is_older_than(std::chrono::seconds age, const Stamp& stamp) {
  using namespace std::chrono;
  return nanoseconds(stamp.changed_ns) + age < system_clock::now().time_since_epoch();
}

// The compiler's own files are large, and every step and every point of a sweep reads them.
std::optional<std::string> remembered_digest(const std::string& path, const Stamp& stamp) {
  static std::mutex mutex;
  static std::map<Stamp, std::optional<std::string>> digests;
  const std::lock_guard lock(mutex);
  const auto [known, is_new] = digests.try_emplace(stamp);
  if (is_new) known->second = digest_of_file(path);
  return known->second;
}

std::string digest_of_names(const std::string& folder) {
  std::set<std::string> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) names.insert(entry.path().filename());
  return digest_of(fmt::format("{}", fmt::join(names, "/")));
}

}  // namespace

Stamp stamp_of(const std::string& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 ? stamp_from(status) : Stamp{};
}

Observation observe(const std::string& path, bool lists_folder, Digests digests) {
  const Stamp stamp = stamp_of(path);
  if (stamp == Stamp{}) return {path, Found::Nothing};
  if (stamp.type == S_IFDIR)
    return lists_folder ? Observation{path, Found::Listing, digest_of_names(path)} : Observation{path, Found::Folder};
  const bool is_trusted = is_older_than(kAgeToTrust, stamp);
  const bool is_large_or_old = stamp.bytes >= kLargeBytes || is_older_than(kAgeOfOldFiles, stamp);
  if (digests == Digests::OfSmallNewFiles && stamp.type == S_IFREG && is_trusted && is_large_or_old)
    return {path, Found::File, "", stamp};
  const std::optional<std::string> digest = is_trusted ? remembered_digest(path, stamp) : digest_of_file(path);
  return digest ? Observation{path, Found::File, *digest, is_trusted ? stamp : Stamp{}}
                : Observation{path, Found::Other};
}

bool Observation::holds() const {
  if (stamp != Stamp{} && stamp == stamp_of(path)) return true;
  const Observation now = observe(path, found == Found::Listing);
  return now.found == found && now.digest == digest;
}

std::string Observation::describe_change() const {
  if (found == Found::Unseen) return fmt::format("ascsim cannot see what '{}' reads", path);
  if (found == Found::Changing) return fmt::format("'{}' changed while it was in use", path);
  if (found == Found::Nothing) return fmt::format("'{}' is new", path);
  return fmt::format("'{}' {}", path, stamp_of(path) == Stamp{} ? "is gone" : "has changed");
}

std::string to_text(const Observations& observations) {
  std::ostringstream text;
  for (const auto& [path, found, digest, stamp] : observations) {
    text << kFoundNames[static_cast<size_t>(found)] << ' ' << std::quoted(path) << ' ' << std::quoted(digest);
    if (stamp != Stamp{}) text << ' ' << stamp.inode << ' ' << stamp.bytes << ' ' << stamp.changed_ns;
    text << '\n';
  }
  text << kLastLine << '\n';
  return text.str();
}

std::optional<Observations> parse_observations(const std::string& text) {
  Observations observations;
  std::istringstream words(text);
  for (std::string name; words >> name;) {
    if (name == kLastLine) return observations;
    const auto* known = std::ranges::find(kFoundNames, name);
    if (known == kFoundNames.end()) break;
    auto& [path, found, digest, stamp] = observations.emplace_back();
    found = static_cast<Found>(known - kFoundNames.begin());
    words >> std::quoted(path) >> std::quoted(digest);
    if (words.peek() != ' ') continue;
    stamp.type = S_IFREG;
    words >> stamp.inode >> stamp.bytes >> stamp.changed_ns;
  }
  return std::nullopt;
}

}  // namespace ascsim::witness
