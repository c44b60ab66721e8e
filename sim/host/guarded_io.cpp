// The system does not fault on a closed buffer: it cuts the call short or fails it, and the program's file stays empty.
// These stand before the C library's functions, make the finding, and open the buffer. C++'s streams come through too.
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include <climits>
#include <cstdio>

#include "sim/host/host_faults.hpp"

namespace {

using ascsim::sim::admit_buffer;
constexpr auto kFills = ascsim::isa::Access::Write, kSends = ascsim::isa::Access::Read;

void admit_parts(const iovec* parts, size_t count, ascsim::isa::Access access) {
  if (parts == nullptr || count > IOV_MAX) return;  // the system refuses these
  for (size_t i = 0; i < count; ++i) admit_buffer(parts[i].iov_base, parts[i].iov_len, access);
}

void admit_message(const msghdr* message, ascsim::isa::Access access) {
  if (message != nullptr) admit_parts(message->msg_iov, message->msg_iovlen, access);
}

template <auto Guarded>
auto original(const char* name) {
  static void* const kAddress = dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), name);
  return reinterpret_cast<decltype(Guarded)>(kAddress);
}

}  // namespace

// The labels give the symbols. An allocator may call these two as it starts, when no name can be looked up, so they
// take the second names under which glibc exports them.
extern "C" {
ssize_t system_read(int file, void* data, size_t bytes) __asm__("__read");
ssize_t system_write(int file, const void* data, size_t bytes) __asm__("__write");
ssize_t guarded_read(int file, void* data, size_t bytes) __asm__("read");
ssize_t guarded_write(int file, const void* data, size_t bytes) __asm__("write");
}

ssize_t guarded_read(int file, void* data, size_t bytes) {
  admit_buffer(data, bytes, kFills);
  return system_read(file, data, bytes);
}

ssize_t guarded_write(int file, const void* data, size_t bytes) {
  admit_buffer(data, bytes, kSends);
  return system_write(file, data, bytes);
}

// The original is looked up at loading, as a later lookup would free the text that dlerror has just given the program.
// NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own
#define ASCSIM_GUARD(Result, name, parameters, arguments, admission)                     \
  extern "C" Result guarded_##name parameters __asm__(#name);                            \
  [[gnu::constructor]] static void look_up_##name() { original<guarded_##name>(#name); } \
  Result guarded_##name parameters {                                                     \
    admission;                                                                           \
    return original<guarded_##name>(#name) arguments;                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define ASCSIM_GUARD_STREAM(name, Pointer, access)                                                              \
  ASCSIM_GUARD(size_t, name, (Pointer data, size_t size, size_t count, FILE * file), (data, size, count, file), \
               admit_buffer(data, (size * count), access))
ASCSIM_GUARD_STREAM(fread, void*, kFills)
ASCSIM_GUARD_STREAM(fread_unlocked, void*, kFills)
ASCSIM_GUARD_STREAM(fwrite, const void*, kSends)
ASCSIM_GUARD_STREAM(fwrite_unlocked, const void*, kSends)

// The last parameter is an offset or flags.
#define ASCSIM_GUARD_BUFFER(name, Pointer, Last, access)                                                    \
  ASCSIM_GUARD(ssize_t, name, (int file, Pointer data, size_t bytes, Last last), (file, data, bytes, last), \
               admit_buffer(data, bytes, access))
ASCSIM_GUARD_BUFFER(pread, void*, off_t, kFills)
ASCSIM_GUARD_BUFFER(pread64, void*, off64_t, kFills)
ASCSIM_GUARD_BUFFER(recv, void*, int, kFills)
ASCSIM_GUARD_BUFFER(pwrite, const void*, off_t, kSends)
ASCSIM_GUARD_BUFFER(pwrite64, const void*, off64_t, kSends)
ASCSIM_GUARD_BUFFER(send, const void*, int, kSends)

#define ASCSIM_GUARD_PARTS(reading, writing, parameters, arguments)                                             \
  ASCSIM_GUARD(ssize_t, reading, parameters, arguments, admit_parts(parts, static_cast<size_t>(count), kFills)) \
  ASCSIM_GUARD(ssize_t, writing, parameters, arguments, admit_parts(parts, static_cast<size_t>(count), kSends))
ASCSIM_GUARD_PARTS(readv, writev, (int file, const iovec* parts, int count), (file, parts, count))
ASCSIM_GUARD_PARTS(preadv, pwritev, (int file, const iovec* parts, int count, off_t at), (file, parts, count, at))
ASCSIM_GUARD_PARTS(preadv64, pwritev64, (int file, const iovec* parts, int count, off64_t at), (file, parts, count, at))
ASCSIM_GUARD_PARTS(preadv2, pwritev2, (int file, const iovec* parts, int count, off_t at, int flags),
                   (file, parts, count, at, flags))
ASCSIM_GUARD_PARTS(preadv64v2, pwritev64v2, (int file, const iovec* parts, int count, off64_t at, int flags),
                   (file, parts, count, at, flags))

ASCSIM_GUARD(ssize_t, recvfrom, (int file, void* data, size_t bytes, int flags, sockaddr* from, socklen_t* length),
             (file, data, bytes, flags, from, length), admit_buffer(data, bytes, kFills))
ASCSIM_GUARD(ssize_t, sendto,
             (int file, const void* data, size_t bytes, int flags, const sockaddr* to, socklen_t length),
             (file, data, bytes, flags, to, length), admit_buffer(data, bytes, kSends))
ASCSIM_GUARD(ssize_t, recvmsg, (int file, msghdr* message, int flags), (file, message, flags),
             admit_message(message, kFills))
ASCSIM_GUARD(ssize_t, sendmsg, (int file, const msghdr* message, int flags), (file, message, flags),
             admit_message(message, kSends))
