#include "sim/files/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "isa/errors.hpp"
#include "sim/files/staging.hpp"

namespace ascsim::sim {
namespace {

std::filesystem::path make_folder_of(const std::filesystem::path& path) {
  std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) refuse_to_write(path, error.value());
  return folder;
}

}  // namespace

int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return errno;
    bytes.remove_prefix(written < 0 ? 0 : static_cast<size_t>(written));
  }
  return 0;
}

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  const std::filesystem::path folder = make_folder_of(path_);
  temporary_ = folder / fmt::format(".{}.{}.tmp", path_.filename().string(), getpid());
  // A file without a name vanishes even if the process is killed. Not every file system has them.
  if (access("/proc/self/fd", F_OK) == 0) descriptor_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  is_named_ = descriptor_ < 0;
  if (is_named_) descriptor_ = open(temporary_.c_str(), O_CREAT | O_TRUNC | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor_ < 0) refuse_to_write(path_, errno);
}

OutputFile::~OutputFile() {
  close(descriptor_);
  if (is_named_) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) noexcept {
  if (error_ == 0) error_ = write_all(descriptor_, bytes);
}

void OutputFile::check() const {
  if (error_ != 0) refuse_to_write(path_, error_);
}

void OutputFile::commit() {
  check();
  if (!is_named_) {
    unlink(temporary_.c_str());
    const std::string handle = fmt::format("/proc/self/fd/{}", descriptor_);
    if (linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0)
      refuse_to_write(path_, errno);
    is_named_ = true;
  }
  if (rename(temporary_.c_str(), path_.c_str()) != 0) refuse_to_write(path_, errno);
  is_named_ = false;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void append_row(const std::filesystem::path& path, std::string_view header, std::string_view row) {
  make_folder_of(path);
  const int descriptor = open(path.c_str(), O_CREAT | O_APPEND | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor < 0) refuse_to_write(path, errno);
  flock(descriptor, LOCK_EX);
  const off_t size = lseek(descriptor, 0, SEEK_END);
  // A spreadsheet may have changed the separators and the quotes, but not the names.
  std::string start(1024, '\0');
  const auto has_heading = [&](std::string_view name) { return start.find(name) != std::string::npos; };
  if (pread(descriptor, start.data(), start.size(), 0) > 0 &&
      !(has_heading(header.substr(0, header.find(','))) && has_heading(header.substr(header.rfind(',') + 1)))) {
    close(descriptor);
    throw RequestError(
        fmt::format("'{}' is not ascsim's table, so no row is added; move it, or choose another --out", path.string()));
  }
  // A spreadsheet may have saved the file without a last line break.
  char last = '\n';
  const bool lacks_break = size > 0 && pread(descriptor, &last, 1, size - 1) == 1 && last != '\n';
  const std::string lead = size == 0 ? fmt::format("{}\n", header) : lacks_break ? "\n" : "";
  int error = write_all(descriptor, fmt::format("{}{}\n", lead, row));
  if (error != 0 && ftruncate(descriptor, size) != 0) error = errno;
  close(descriptor);
  if (error != 0) refuse_to_write(path, error);
}

}  // namespace ascsim::sim
