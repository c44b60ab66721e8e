// Stands in front of each function of the C library that takes a path, notes the path, and passes the call on.
#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>

#include "tools/witness/preload/log.hpp"

namespace ascsim::witness {
namespace {

// These functions take at most six integers and pointers, and each travels in a register of its own. So one signature
// serves them all.
using Word = intptr_t;
using Function = Word (*)(Word, Word, Word, Word, Word, Word);

const char* text(Word word) { return reinterpret_cast<const char*>(word); }
int number(Word word) { return static_cast<int>(word); }

Function next_definition(std::atomic<Function>& known, const char* name) {
  if (known == nullptr) known = reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
  return known;
}

Word old_stat(int folder, Word name, Word status, int flags) {
  note(Event::Look, text(name), folder);
  return syscall(SYS_newfstatat, folder, name, status, flags);
}

void note_move(Word from_folder, Word from, Word to_folder, Word to) {
  note(Event::Read, text(from), number(from_folder));
  note(Event::Replace, text(from), number(from_folder));
  note(Event::Replace, text(to), number(to_folder));
}

void note_spawn(Word error, Word child, Word name) {
  if (number(error) != 0) return;
  if (child == 0) return note(Event::Unseen, text(name));
  note(Event::Spawn, text(name), AT_FDCWD, *reinterpret_cast<const pid_t*>(child));
}

}  // namespace

// The arguments are a to f, in their order.
#define DEFINE(name)                                                                                               \
  __attribute__((visibility("default"))) Word witnessed_##name(Word, Word, Word, Word, Word, Word) asm(#name);     \
  Word witnessed_##name([[maybe_unused]] Word a, Word b, Word c, [[maybe_unused]] Word d, [[maybe_unused]] Word e, \
                        [[maybe_unused]] Word f)

#define AROUND(name, before, after)                                     \
  DEFINE(name) {                                                        \
    static std::atomic<Function> next;                                  \
    before;                                                             \
    const Word result = next_definition(next, #name)(a, b, c, d, e, f); \
    after;                                                              \
    return result;                                                      \
  }

// With nothing after it the call becomes a jump, so dlopen still knows its caller, whose RUNPATH it searches.
#define BEFORE(name, before) AROUND(name, before, )
#define AFTER(name, after) AROUND(name, , after)

// Programs that were built for large files call the second name.
#define BEFORE_BOTH(name, before) BEFORE(name, before) BEFORE(name##64, before)
#define AFTER_BOTH(name, after) AFTER(name, after) AFTER(name##64, after)

// Programs that were built before glibc 2.33 call these. dlsym does not find them in later versions.
#define OLD_STAT(name, ...)                      \
  DEFINE(name) { return old_stat(__VA_ARGS__); } \
  DEFINE(name##64) { return old_stat(__VA_ARGS__); }

// clang-format off
BEFORE_BOTH(open,       note_open(text(a), number(b)))
BEFORE(__open_2,        note_open(text(a), number(b)))
BEFORE(__open64_2,      note_open(text(a), number(b)))
BEFORE_BOTH(openat,     note_open(text(b), number(c), number(a)))
BEFORE(__openat_2,      note_open(text(b), number(c), number(a)))
BEFORE(__openat64_2,    note_open(text(b), number(c), number(a)))
BEFORE_BOTH(fopen,      note_fopen(text(a), text(b)))
BEFORE_BOTH(freopen,    note_fopen(text(a), text(b)))

BEFORE_BOTH(stat,       note(Event::Look, text(a)))
BEFORE_BOTH(lstat,      note(Event::Look, text(a)))
BEFORE_BOTH(fstatat,    note(Event::Look, text(b), number(a)))
BEFORE(statx,           note(Event::Look, text(b), number(a)))
OLD_STAT(__xstat,       AT_FDCWD, b, c, 0)
OLD_STAT(__lxstat,      AT_FDCWD, b, c, AT_SYMLINK_NOFOLLOW)
OLD_STAT(__fxstatat,    number(b), c, d, number(e))
BEFORE(access,          note(Event::Look, text(a)))
BEFORE(eaccess,         note(Event::Look, text(a)))
BEFORE(euidaccess,      note(Event::Look, text(a)))
BEFORE(faccessat,       note(Event::Look, text(b), number(a)))
BEFORE(readlink,        note(Event::Look, text(a)))
BEFORE(readlinkat,      note(Event::Look, text(b), number(a)))
BEFORE(realpath,        note(Event::Look, text(a)))
BEFORE(__realpath_chk,  note(Event::Look, text(a)))
BEFORE(chdir,           note(Event::Look, text(a)))

BEFORE(opendir,         note(Event::List, text(a)))
BEFORE(fdopendir,       note(Event::List, ".", number(a)))
BEFORE_BOTH(scandir,    note(Event::List, text(a)))
BEFORE_BOTH(glob,       note_glob(text(a)))
BEFORE_BOTH(ftw,        note(Event::Unseen, text(a)))
BEFORE_BOTH(nftw,       note(Event::Unseen, text(a)))
BEFORE(wordexp,         note(Event::Unseen, text(a)))

BEFORE_BOTH(creat,      note(Event::Replace, text(a)))
BEFORE(remove,          note(Event::Replace, text(a)))
BEFORE(unlink,          note(Event::Replace, text(a)))
BEFORE(unlinkat,        note(Event::Replace, text(b), number(a)))
BEFORE(mkdir,           note(Event::Replace, text(a)))
BEFORE(mkdirat,         note(Event::Replace, text(b), number(a)))
BEFORE(rmdir,           note(Event::Replace, text(a)))
BEFORE(rename,          note_move(AT_FDCWD, a, AT_FDCWD, b))
BEFORE(renameat,        note_move(a, b, c, d))
BEFORE(renameat2,       note_move(a, b, c, d))
AFTER_BOTH(mkstemp,     note(Event::MakeTemporary, text(a)))
AFTER_BOTH(mkstemps,    note(Event::MakeTemporary, text(a)))
AFTER_BOTH(mkostemp,    note(Event::MakeTemporary, text(a)))
AFTER_BOTH(mkostemps,   note(Event::MakeTemporary, text(a)))
AFTER(mkdtemp,          note(Event::MakeTemporary, text(a)))

BEFORE(dlopen,          note_library_search(text(a)))
BEFORE(dlclose,         note_loaded_libraries())
AROUND(execv,           note(Event::Read, text(a)); note(Event::Exec, text(a)), note(Event::ExecFailed, text(a)))
AROUND(execve,          note(Event::Read, text(a)); note(Event::Exec, text(a)), note(Event::ExecFailed, text(a)))
AROUND(execvp,          note_program_search(text(a)); note(Event::Exec, text(a)), note(Event::ExecFailed, text(a)))
AROUND(execvpe,         note_program_search(text(a)); note(Event::Exec, text(a)), note(Event::ExecFailed, text(a)))
AROUND(posix_spawn,     note(Event::Read, text(b)), note_spawn(result, a, b))
AROUND(posix_spawnp,    note_program_search(text(b)), note_spawn(result, a, b))
// clang-format on

}  // namespace ascsim::witness
