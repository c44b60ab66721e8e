#include "tools/sweep/sweep_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "isa/errors.hpp"
#include "sim/files/digest.hpp"
#include "sim/files/output_file.hpp"
#include "sim/files/staging.hpp"
#include "tools/compiler/workshop.hpp"

namespace ascsim::sweep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kListFile = ".point";

struct FileList {
  std::string stamp;
  std::map<std::string, std::string> digests;  // by the path within the folder
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileList, stamp, digests)

std::optional<FileList> list_in(const fs::path& folder) {
  try {
    return nlohmann::json::parse(compiler::read_text(folder / kListFile)).get<FileList>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

// By their paths within it. Each folder comes after all that it holds.
std::set<fs::path, std::greater<>> contents_of(const fs::path& folder) {
  std::set<fs::path, std::greater<>> names;
  std::error_code missing;
  for (const auto& entry : fs::recursive_directory_iterator(folder, missing))
    names.insert(entry.path().lexically_relative(folder));
  names.erase(kListFile);
  return names;
}

void move_file(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::create_directories(to.parent_path(), error);
  fs::rename(from, to, error);
  if (error) sim::refuse_to_write(to, error.value());
}

}  // namespace

FileLock::FileLock(const fs::path& file, Sharing sharing)
    : descriptor_(open(file.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666)) {
  while (flock(descriptor_, sharing == Sharing::Shared ? LOCK_SH : LOCK_EX) != 0 && errno == EINTR) continue;
}

FileLock::~FileLock() { close(descriptor_); }

WinnerFolder::WinnerFolder(const fs::path& sweep_folder, std::ostream& messages)
    : path_(sweep_folder / "winner"), unpublished_(sweep_folder / ".ascsim-winner"), messages_(messages) {
  std::error_code ignored;
  const bool is_free =
      !fs::exists(path_, ignored) || (fs::is_directory(path_, ignored) && fs::is_empty(path_, ignored));
  if (!is_free && !fs::exists(path_ / kListFile, ignored)) {
    throw RequestError(fmt::format("'{}' was not made by a sweep; move it, or choose another --out", path_.string()));
  }
}

bool WinnerFolder::has_stamp(const std::string& stamp) const {
  const std::optional<FileList> list = list_in(path_);
  return list && list->stamp == stamp && std::ranges::all_of(list->digests, [&](const auto& file) {
           return digest_of_file(path_ / file.first) == file.second;
         });
}

void WinnerFolder::discard_unpublished() const {
  std::error_code ignored;
  fs::remove_all(unpublished_, ignored);
}

// The list goes first, so that a sweep that is killed here still knows the files as its own.
void WinnerFolder::publish(const std::string& stamp) const {
  remove();
  FileList list{stamp};
  for (const fs::path& name : contents_of(unpublished_)) {
    const std::optional<std::string> digest = digest_of_file(unpublished_ / name);
    if (!digest) continue;
    list.digests[name] = *digest;
    if (std::error_code absent; fs::exists(fs::symlink_status(path_ / name, absent))) {
      throw RequestError(
          fmt::format("'{}' is not as a sweep wrote it, and would be replaced; move it, or choose another --out",
                      (path_ / name).string()));
    }
  }
  sim::write_file(path_ / kListFile,
                  nlohmann::json(list).dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
  for (const auto& [name, digest] : list.digests) move_file(unpublished_ / name, path_ / name);
  discard_unpublished();
}

void WinnerFolder::remove() const {
  std::error_code ignored;
  if (!fs::exists(path_ / kListFile, ignored)) return;
  const std::optional<FileList> list = list_in(path_);
  if (!list) set_aside_unlisted_results();
  const auto digests = list.value_or(FileList{}).digests;
  for (const fs::path& name : contents_of(path_)) {
    const auto listed = digests.find(name);
    if (listed == digests.end() || digest_of_file(path_ / name) != listed->second) continue;
    fs::remove(path_ / name, ignored);
    if (name.has_parent_path()) rmdir((path_ / name.parent_path()).c_str());
  }
  if (!contents_of(path_).empty()) return sim::write_file(path_ / kListFile, nlohmann::json(FileList{}).dump());
  fs::remove(path_ / kListFile, ignored);
  rmdir(path_.c_str());
}

// Without a list, as ascsim 0.2.0 leaves the folder, any file of a kind that a run writes may be the run's or the
// user's.
void WinnerFolder::set_aside_unlisted_results() const {
  static const std::set<fs::path> kKinds = {".json", ".gz", ".csv", ".html", ".svg", ".npy", ".bin"};
  fs::path aside = path_.native() + "-earlier";
  std::error_code ignored;
  while (fs::exists(aside, ignored)) aside += "+";
  for (const fs::path& name : contents_of(path_)) {
    if (kKinds.contains(name.extension())) move_file(path_ / name, aside / name);
  }
  if (fs::exists(aside, ignored))
    messages_ << fmt::format("ascsim: the earlier winner's files are in '{}'\n", aside.string());
}

}  // namespace ascsim::sweep
