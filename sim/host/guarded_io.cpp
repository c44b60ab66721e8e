// The system does not fault on a closed buffer: it fails the call with EFAULT, and the program's file stays empty.
// These stand before the C library's functions, make the finding, and try again. C++'s streams come through them too.
#include <sys/uio.h>

#include <cerrno>
#include <cstdio>

#include "sim/host/host_faults.hpp"

using ascsim::isa::Access;
using ascsim::sim::admit_buffer;

// The labels give the symbols. glibc exports each of its functions under a second name.
extern "C" {
ssize_t system_read(int file, void* data, size_t bytes) __asm__("__read");
ssize_t system_write(int file, const void* data, size_t bytes) __asm__("__write");
size_t system_fread(void* data, size_t size, size_t count, FILE* file) __asm__("_IO_fread");
size_t system_fwrite(const void* data, size_t size, size_t count, FILE* file) __asm__("_IO_fwrite");

ssize_t guarded_read(int file, void* data, size_t bytes) __asm__("read");
ssize_t guarded_write(int file, const void* data, size_t bytes) __asm__("write");
ssize_t guarded_writev(int file, const iovec* parts, int count) __asm__("writev");
size_t guarded_fread(void* data, size_t size, size_t count, FILE* file) __asm__("fread");
size_t guarded_fwrite(const void* data, size_t size, size_t count, FILE* file) __asm__("fwrite");
}

namespace {

template <typename Call>
ssize_t transfer(const void* data, size_t bytes, Access access, Call call) {
  const ssize_t done = call();
  return done < 0 && errno == EFAULT && admit_buffer(data, bytes, access) ? call() : done;
}

// `call` moves the bytes from an offset on, and returns how many.
template <typename Call>
size_t transfer_items(const void* data, size_t size, size_t count, FILE* file, Access access, Call call) {
  const size_t bytes = size * count;
  size_t done = call(0, bytes);
  if (done < bytes && ferror(file) != 0 && errno == EFAULT &&
      admit_buffer(static_cast<const char*>(data) + done, bytes - done, access)) {
    clearerr(file);
    done += call(done, bytes - done);
  }
  return bytes == 0 ? 0 : done / size;
}

}  // namespace

ssize_t guarded_read(int file, void* data, size_t bytes) {
  return transfer(data, bytes, Access::Write, [&] { return system_read(file, data, bytes); });
}

ssize_t guarded_write(int file, const void* data, size_t bytes) {
  return transfer(data, bytes, Access::Read, [&] { return system_write(file, data, bytes); });
}

// A file stream writes its own buffer and then the caller's, so only the last part can be closed.
ssize_t guarded_writev(int file, const iovec* parts, int count) {
  const iovec last = count > 0 ? parts[count - 1] : iovec{};
  return transfer(last.iov_base, last.iov_len, Access::Read, [&] { return pwritev2(file, parts, count, -1, 0); });
}

size_t guarded_fread(void* data, size_t size, size_t count, FILE* file) {
  return transfer_items(data, size, count, file, Access::Write, [&](size_t offset, size_t bytes) {
    return system_fread(static_cast<char*>(data) + offset, 1, bytes, file);
  });
}

size_t guarded_fwrite(const void* data, size_t size, size_t count, FILE* file) {
  return transfer_items(data, size, count, file, Access::Read, [&](size_t offset, size_t bytes) {
    return system_fwrite(static_cast<const char*>(data) + offset, 1, bytes, file);
  });
}
