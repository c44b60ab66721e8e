#include "tools/witness/witness.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>

#include "isa/errors.hpp"

namespace ascsim::witness {
namespace {

namespace fs = std::filesystem;

// LD_PRELOAD cannot hold a space or a colon. Such a library is kept open, and named by its descriptor.
std::string name_for_preloading(const fs::path& library) {
  if (library.native().find_first_of(" :") == std::string::npos) return library;
  static const int kDescriptor = open(library.c_str(), O_RDONLY | O_CLOEXEC);
  return fmt::format("/proc/{}/fd/{}", getpid(), kDescriptor);
}

std::string extended(const char* variable, char separator, std::string_view more) {
  const char* value = std::getenv(variable);
  return value == nullptr ? fmt::format("{}={}", variable, more)
                          : fmt::format("{}={}{}{}", variable, value, separator, more);
}

bool is_within(std::string_view name, std::string_view folder) {
  return name.starts_with(folder) && (name.size() == folder.size() || name[folder.size()] == '/');
}

// What was done with one file, under all its spellings.
struct History {
  Stamp first;                   // when it was first tried
  std::set<std::string> inputs;  // the spellings by which it was tried, until it was replaced
  bool is_listed = false;
  bool is_read_first = false;
  bool is_read = false;
  bool is_replaced = false;
  bool is_updated = false;
  bool is_made = false;  // by an update, while it was absent

  void add(Event event, const std::string& spelling, const Stamp& stamp) {
    is_replaced |= event == Event::Replace && stamp.type != S_IFDIR;
    is_updated |= event == Event::Update || event == Event::Replace;
    is_made |= event == Event::Update && stamp == Stamp{};
    if (event == Event::Replace || event == Event::Update) return;
    is_read |= event != Event::Look;
    is_listed |= event == Event::List;
    if (is_replaced) return;
    if (inputs.empty() && !is_made) first = stamp;
    inputs.insert(spelling);
    is_read_first |= event != Event::Look;
  }
};

class Hearing {
 public:
  explicit Hearing(const std::vector<fs::path>& ignored) {
    for (const fs::path& path : ignored) ignore(path);
  }

  void hear(const Record& record, const fs::path& folder, const fs::path& name) {
    const std::string spelling = folder == working_folder_ ? name : folder / name;
    switch (record.event) {
      case Event::Start: started_.insert(record.process); [[fallthrough]];
      case Event::ExecFailed: execs_.erase(record.process); return;
      case Event::Exec: execs_[record.process] = name; return;
      case Event::Spawn: spawns_[record.process] = name; return;
      case Event::Unseen: unseen_.insert(name); return;
      case Event::MakeTemporary: return ignore(folder / name);
      default: histories_[full_name(folder / name)].add(record.event, spelling, record.stamp);
    }
  }

  Testimony conclude(Digests digests) const {
    Testimony testimony;
    for (const std::string& name : unseen()) testimony.observations.push_back({name, Found::Unseen});
    std::set<std::string> folders_written_in;
    for (const auto& [name, history] : histories_) {
      if (history.is_updated) folders_written_in.insert(fs::path(name).parent_path());
    }
    for (const std::string& name : ignored_) folders_written_in.insert(fs::path(name).parent_path());

    for (const auto& [name, history] : histories_) {
      if (is_ignored(name, history)) continue;
      if (history.is_updated) testimony.written.insert(name);
      testimony.reads_what_it_writes |= history.is_updated && history.is_read;
      // An output that was only asked about before it was written over.
      if (history.is_updated && !history.is_read_first && history.first != Stamp{}) continue;
      for (const std::string& spelling : history.inputs) {
        Observation observation = observe(spelling, history.is_listed, digests);
        const Stamp now = stamp_of(spelling);
        // What the processes missed and then made themselves counts as they left it.
        const bool is_own_change =
            history.first == Stamp{} ? history.is_updated : history.is_listed && folders_written_in.contains(name);
        const bool has_contents = now.type == S_IFREG || history.is_listed;
        const bool is_same = has_contents ? now == history.first : now.type == history.first.type;
        testimony.observations.push_back(is_same || is_own_change ? std::move(observation)
                                                                  : Observation{spelling, Found::Changing});
      }
    }
    return testimony;
  }

 private:
  void ignore(const fs::path& path) {
    std::error_code unreadable;
    ignored_.insert({full_name(path), full_name(fs::weakly_canonical(path, unreadable) / ".")});
  }

  // A folder on the way to an ignored one is only there to hold it.
  bool is_ignored(const std::string& name, const History& history) const {
    if (is_within(name, "/proc") || is_within(name, "/sys")) return true;
    if (is_within(name, "/dev") && !is_within(name, "/dev/shm") && name != "/dev/stdin") return true;
    return std::ranges::any_of(ignored_, [&](const std::string& ignored) {
      return is_within(name, ignored) || (!history.is_listed && is_within(ignored, name));
    });
  }

  // A program does not load the library if it is linked statically, or is given an emptied environment.
  std::set<std::string> unseen() const {
    std::set<std::string> names = unseen_;
    for (const auto& [process, name] : execs_) names.insert(name);
    for (const auto& [process, name] : spawns_) {
      if (!started_.contains(process)) names.insert(name);
    }
    return names;
  }

  fs::path working_folder_ = fs::current_path();
  std::set<std::string> ignored_;
  std::map<std::string, History> histories_;
  std::set<std::string> unseen_;
  std::set<int> started_;
  std::map<int, std::string> execs_;  // that no start has followed
  std::map<int, std::string> spawns_;
};

}  // namespace

std::string full_name(const fs::path& path) {
  const fs::path name = fs::absolute(path).lexically_normal();
  return name.has_filename() ? name : name.parent_path();
}

Witness::Witness(const fs::path& library, fs::path log) : library_(name_for_preloading(library)), log_(std::move(log)) {
  if (std::error_code ignored; !fs::exists(library, ignored))
    throw RequestError(
        fmt::format("'{}' is missing; keep ascsim's bin, lib, include and share together", library.string()));
  if (!std::ofstream(log_))
    throw RequestError(fmt::format("cannot write '{}': {}", log_.string(), std::strerror(errno)));
  ignore(library);
  ignore(log_.parent_path());
}

// The address sanitizer refuses to start behind another library, though this one replaces nothing that it needs.
std::vector<std::string> Witness::variables() const {
  return {extended("LD_PRELOAD", ':', library_), extended(kLogsVariable, '\n', log_.native()),
          extended("ASAN_OPTIONS", ':', "verify_asan_link_order=0")};
}

void Witness::ignore(const fs::path& path) { ignored_.push_back(path); }

Testimony Witness::testimony(const fs::path& used, LoadedCode code, Digests digests) const {
  Hearing hearing(ignored_);
  bool has_seen_use = false;
  std::ifstream log(log_, std::ios::binary);
  for (Record record{}; log.read(reinterpret_cast<char*>(&record), sizeof record);) {
    std::string folder(record.folder_bytes, '\0'), name(record.name_bytes, '\0');
    log.read(folder.data(), std::ssize(folder)).read(name.data(), std::ssize(name));
    has_seen_use |= name == used.native();
    if (record.event != Event::Load || code == LoadedCode::Counts) hearing.hear(record, folder, name);
  }
  if (!has_seen_use) return {.observations = {{used, Found::Unseen}}};
  return hearing.conclude(digests);
}

}  // namespace ascsim::witness
