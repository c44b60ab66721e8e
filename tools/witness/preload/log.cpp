// Files are reached by bare system calls, since the C library's functions would lead back here.
#include "tools/witness/preload/log.hpp"

#include <alloca.h>
#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace ascsim::witness {
namespace {

// Empty if its parts are too long, as the system would refuse it then.
class Path {
 public:
  explicit Path(std::string_view first, std::string_view second = "", std::string_view third = "") {
    char* end = text_.data();
    if (first.size() + second.size() + third.size() < text_.size()) {
      for (const std::string_view part : {first, second, third})
        end = static_cast<char*>(mempcpy(end, part.data(), part.size()));
    }
    *end = '\0';
  }

  const char* c_str() const { return text_.data(); }

  static Path of_link(const char* link) {
    Path path("");
    const long bytes = syscall(SYS_readlinkat, AT_FDCWD, link, path.text_.data(), path.text_.size() - 1);
    if (bytes > 0) path.text_[bytes] = '\0';
    return path;
  }

  static Path of_folder(int descriptor) {
    if (descriptor == AT_FDCWD) return of_link("/proc/self/cwd");
    std::array<char, 16> number{};
    std::to_chars(number.begin(), number.end(), descriptor);
    return of_link(Path("/proc/self/fd/", number.data()).c_str());
  }

 private:
  std::array<char, PATH_MAX> text_;
};

template <typename Use>
void for_each_part(const char* list, char separator, Use use) {
  while (list != nullptr) {
    const char* end = strchrnul(list, separator);
    use(std::string_view(list, end));
    list = *end == '\0' ? nullptr : end + 1;
  }
}

// Kept from the first use, as a program may change its environment.
const char* logs() {
  static const char* kept = nullptr;
  if (kept == nullptr) kept = getenv(kLogsVariable);
  return kept;
}

// A log that lacks a record must not be believed, so it is removed.
void append(const Path& log, const Record& record, const char* folder, const char* name) {
  const std::array<iovec, 3> parts = {{{const_cast<Record*>(&record), sizeof record},
                                       {const_cast<char*>(folder), record.folder_bytes},
                                       {const_cast<char*>(name), record.name_bytes}}};
  const long bytes = sizeof record + record.folder_bytes + record.name_bytes;
  const long file = syscall(SYS_openat, AT_FDCWD, log.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (syscall(SYS_writev, file, parts.data(), parts.size()) != bytes) syscall(SYS_unlinkat, AT_FDCWD, log.c_str(), 0);
  if (file >= 0) syscall(SYS_close, file);
}

Stamp stamp_of(const char* name, int folder) {
  const int error = errno;
  struct stat status = {};
  const bool exists = syscall(SYS_newfstatat, folder, name, &status, 0) == 0;
  errno = error;
  return exists ? stamp_from(status) : Stamp{};
}

__attribute__((constructor)) void note_start() {
  const int error = errno;
  const auto* program = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  note(Event::Start, program);
  note(Event::Load, program);
  note(Event::Load, Path::of_link("/proc/self/exe").c_str());
  note_loaded_libraries();
  errno = error;
}

__attribute__((destructor)) void note_end() { note_loaded_libraries(); }

}  // namespace

void note(Event event, const char* name, int folder, int process) {
  if (name == nullptr || *name == '\0') return;
  const int error = errno;
  const Path base = *name == '/' ? Path("") : Path::of_folder(folder);
  const Record record{event, process != 0 ? process : getpid(), static_cast<uint32_t>(strlen(base.c_str())),
                      static_cast<uint32_t>(strlen(name)), stamp_of(name, folder)};
  for_each_part(logs(), '\n', [&](std::string_view log) { append(Path(log), record, base.c_str(), name); });
  errno = error;
}

void note_open(const char* name, int flags, int folder) {
  if ((flags & O_TMPFILE) == O_TMPFILE) return;
  const int access = flags & O_ACCMODE;
  const bool makes_it = (flags & O_CREAT) != 0 && stamp_of(name, folder) == Stamp{};
  if ((flags & O_EXCL) != 0) {
    note(Event::Look, name, folder);
    if (makes_it) note(Event::Replace, name, folder);
  } else if ((flags & O_TRUNC) != 0) {
    note(Event::Replace, name, folder);
    if (access == O_RDWR) note(Event::Read, name, folder);
  } else {
    if (access != O_WRONLY) note(Event::Read, name, folder);
    if (access != O_RDONLY || makes_it) note(Event::Update, name, folder);
  }
}

void note_fopen(const char* name, const char* mode) {
  const int access = strchr(mode, '+') != nullptr ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
  note_open(name, access | (*mode == 'r' ? 0 : O_CREAT) | (*mode == 'w' ? O_TRUNC : 0) |
                      (strchr(mode, 'x') != nullptr ? O_EXCL : 0));
}

void note_glob(const char* pattern) {
  if (pattern == nullptr) return;
  const char* slash = std::strrchr(pattern, '/');
  const auto length = static_cast<size_t>(slash == nullptr ? 0 : slash + 1 - pattern);
  char folder[PATH_MAX] = ".";
  if (pattern[0] == '~' || length >= sizeof folder || std::strcspn(pattern, "*?[{\\") < length)
    return note(Event::Unseen, pattern);
  if (length != 0) std::memcpy(folder, pattern, length);
  note(Event::List, folder);
}

void note_program_search(const char* name) {
  if (strchr(name, '/') != nullptr) return note(Event::Read, name);
  bool is_found = false;
  for_each_part(getenv("PATH"), ':', [&](std::string_view folder) {
    if (is_found) return;
    const Path place(folder.empty() ? "." : folder, "/", name);
    note(Event::Look, place.c_str());
    is_found = stamp_of(place.c_str(), AT_FDCWD).type == S_IFREG;
  });
}

void note_library_search(const char* name) {
  if (name == nullptr || strchr(name, '/') != nullptr) return note(Event::Load, name);
  Dl_serinfo size;
  if (dlinfo(_r_debug.r_map, RTLD_DI_SERINFOSIZE, &size) != 0) return note(Event::Unseen, name);
  auto* search = static_cast<Dl_serinfo*>(alloca(size.dls_size));
  *search = size;
  dlinfo(_r_debug.r_map, RTLD_DI_SERINFO, search);
  const Dl_serpath* folders = search->dls_serpath;
  for (unsigned i = 0; i < search->dls_cnt; ++i) note(Event::Load, Path(folders[i].dls_name, "/", name).c_str());
}

void note_loaded_libraries() {
  static unsigned long long noted = 0;  // the loader's count of libraries that it has added
  unsigned long long added = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* count) {
        *static_cast<unsigned long long*>(count) = library->dlpi_adds;
        if (library->dlpi_adds == noted) return 1;
        if (const char* last_slash = strrchr(library->dlpi_name, '/')) {
          note(Event::Load, library->dlpi_name);
          note_library_search(last_slash + 1);
        }
        return 0;
      },
      &added);
  noted = added;
}

}  // namespace ascsim::witness
