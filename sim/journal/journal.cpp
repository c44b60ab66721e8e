#include "sim/journal/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <functional>

#include "isa/machine/simd/simd.hpp"
#include "sim/host_threads.hpp"
#include "sim/journal/archive.hpp"
#include "sim/options/trace_choice.hpp"
#include "sim/run/interruption.hpp"
#include "sim/run/session.hpp"

namespace ascsim::sim {
namespace {

namespace fs = std::filesystem;

enum class EntryKind : uint32_t { Opening, Recording, News, Failure, ResultsSeen, FatalSignal, OutOfMemory };

// The entries follow this build's records, so a journal of a library with others must not be read.
constexpr uint32_t kLayout =
    sizeof(traces::Recorded) + 1021 * (sizeof(JournalOpening) + 31 * (sizeof(JournalNews) + sizeof(Finding)));

// `size` bytes follow it.
struct EntryHead {
  EntryKind kind;
  int signal = 0;
  uint64_t size = 0;
  uint64_t layout = kLayout;
};

void append_bare(const fs::path& journal, EntryHead head) {
  const int descriptor = open(journal.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  [[maybe_unused]] const ssize_t written = write(descriptor, &head, sizeof head);
  close(descriptor);
}

[[noreturn]] void refuse(int error) {
  throw RequestError(fmt::format("cannot keep a launch's result: {}; point TMPDIR at a folder that can be written",
                                 std::strerror(error)));
}

// The size is filled in last, so that an entry which a kill cuts short seems to reach past the end of the file.
void append(const fs::path& journal, EntryKind kind, const std::function<void(std::ostream&)>& write_bytes) {
  const SignalsHeldBack held;  // a signal's own entry must not land inside this one
  std::ofstream file(journal, std::ios::binary | std::ios::in | std::ios::ate);
  const std::streamoff start = file.tellp();
  EntryHead head{.kind = kind, .size = INT64_MAX};
  const auto write_head = [&] { file.write(reinterpret_cast<const char*>(&head), sizeof head); };
  try {
    file.exceptions(std::ios::failbit | std::ios::badbit);
    write_head();
    write_bytes(file);
    head.size = static_cast<uint64_t>(file.tellp() - start) - sizeof head;
    file.seekp(start);
    write_head();
    file.close();
  } catch (const std::runtime_error&) {
    const int error = errno;
    file.exceptions(std::ios::goodbit);
    file.close();
    std::error_code ignored;
    if (start >= 0) fs::resize_file(journal, static_cast<uintmax_t>(start), ignored);
    refuse(error);
  }
}

template <typename Record>
void append_packed(const fs::path& journal, EntryKind kind, const Record& record) {
  append(journal, kind, [&](std::ostream& file) { file << pack(record); });
}

void take_opening(ProcessAccount& account, JournalOpening opening) {
  account.program = std::move(opening.program);
  account.simd = std::move(opening.simd);
  RunRecord& record = account.record = {std::move(opening.chip), std::move(opening.options)};
  if (record.options.draws())
    record.recording = std::make_shared<traces::Recording>(choose_trace(record.options, record.chip));
}

void take_news(ProcessAccount& account, JournalNews news) {
  RunRecord& record = account.record;
  std::ranges::move(news.launches, std::back_inserter(record.launches));
  record.times += news.times;
  record.sources.merge(news.sources);
  std::ranges::move(news.dumps, std::back_inserter(record.dumps));
  record.dump_tally = std::move(news.dump_tally);
  record.automatic = std::move(news.automatic);
  record.findings = std::move(news.findings);
  record.silenced_findings = news.silenced_findings;
  if (news.faults_shown_on) account.faults_shown_on.push_back(*news.faults_shown_on);
  account.host_seconds = news.host_seconds;
  account.was_cut_short = news.was_cut_short;
}

ProcessAccount read_journal(const fs::path& journal) {
  ProcessAccount account;
  std::ifstream file(journal, std::ios::binary);
  const uintmax_t end = fs::file_size(journal);
  for (EntryHead head{}; file.read(reinterpret_cast<char*>(&head), sizeof head);) {
    if (head.layout != kLayout)
      throw RequestError("the program runs on another version of ascsim's library; build it again with `ascsim cc`");
    if (static_cast<uint64_t>(file.tellg()) + head.size > end) break;
    const auto bytes = [&] {
      std::string text(head.size, '\0');
      file.read(text.data(), std::ssize(text));
      return text;
    };
    switch (head.kind) {
      case EntryKind::Opening: take_opening(account, unpack<JournalOpening>(bytes())); break;
      case EntryKind::Recording: account.record.recording->receive_news(file); break;
      case EntryKind::News: take_news(account, unpack<JournalNews>(bytes())); break;
      case EntryKind::Failure: account.failure = unpack<Failure>(bytes()); break;
      case EntryKind::ResultsSeen: account.has_seen_results = true; break;
      case EntryKind::FatalSignal: account.fatal_signal = head.signal; break;
      case EntryKind::OutOfMemory: account.failure = Failure::of(std::bad_alloc()); break;
    }
  }
  return account;
}

int open_folder(const fs::path& folder) { return open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC); }

}  // namespace

FileIdentity FileIdentity::of(int descriptor) {
  struct stat facts = {};
  return fstat(descriptor, &facts) == 0 ? FileIdentity{facts.st_dev, facts.st_ino} : FileIdentity{};
}

Journal::Journal(const fs::path& folder) : owner_(getpid()) {
  for (int number = 1;; ++number) {
    file_ = folder / std::to_string(number);
    const int descriptor = ::open(file_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor >= 0 && close(descriptor) == 0) return;
    if (errno != EEXIST) refuse(errno);
  }
}

bool Journal::is_this_processes() const { return getpid() == owner_; }

void Journal::open(const Session& session) {
  append_packed(file_, EntryKind::Opening,
                JournalOpening{program_invocation_short_name, session.chip(), session.options(),
                               std::string(isa::simd::target_name())});
}

void Journal::add_news(Session& session, bool has_shown_faults) {
  const RunRecord& record = session.record();
  JournalNews news{.automatic = record.automatic,
                   .findings = record.findings,
                   .silenced_findings = record.silenced_findings,
                   .dump_tally = record.dump_tally,
                   .host_seconds = session.host_seconds(),
                   .was_cut_short = is_interrupted()};
  if (has_shown_faults) news.faults_shown_on = FileIdentity::of(STDERR_FILENO);
  if (std::exchange(launches_sent_, record.launches.size()) < record.launches.size()) {
    news.launches = {record.launches.back()};
    news.times = session.times_of_last_launch();
    const auto new_dumps = std::span(record.dumps).subspan(std::exchange(dumps_sent_, record.dumps.size()));
    news.dumps = {new_dumps.begin(), new_dumps.end()};
    for (const auto& source : record.sources) {
      if (sources_sent_.insert(source.first).second) news.sources.insert(source);
    }
    if (record.recording)
      append(file_, EntryKind::Recording, [&](std::ostream& file) { record.recording->send_news(file); });
  }
  append_packed(file_, EntryKind::News, news);
}

void Journal::note_failure(const Failure& failure) const { append_packed(file_, EntryKind::Failure, failure); }

void Journal::note_results_seen() {
  if (!std::exchange(has_seen_results_, true)) append_bare(file_, {EntryKind::ResultsSeen});
}

void Journal::note_fatal_signal(int signal) const noexcept { append_bare(file_, {EntryKind::FatalSignal, signal}); }

void Journal::note_out_of_memory() const noexcept { append_bare(file_, {EntryKind::OutOfMemory}); }

std::vector<ProcessAccount> read_journals(const fs::path& folder) {
  std::vector<ProcessAccount> accounts;
  for (int number = 1; fs::exists(folder / std::to_string(number)); ++number)
    accounts.push_back(read_journal(folder / std::to_string(number)));
  return accounts;
}

// The descriptor stays open, so that the lock lasts until the last process that inherits it has ended.
bool join_writers(const fs::path& folder) {
  const int descriptor = open_folder(folder);
  if (descriptor >= 0) flock(descriptor, LOCK_SH);
  return descriptor >= 0;
}

bool has_writers(const fs::path& folder) {
  const int descriptor = open_folder(folder);
  const bool is_held = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return is_held;
}

}  // namespace ascsim::sim
