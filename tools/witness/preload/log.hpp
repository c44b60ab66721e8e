// Writes the log. Nothing here allocates or changes errno, as it also runs in signal handlers and after vfork.
#pragma once

#include <fcntl.h>

#include "tools/witness/record.hpp"

namespace ascsim::witness {

// `folder` is the descriptor of the folder in which a relative name is sought. A `process` of 0 is this one.
void note(Event event, const char* name, int folder = AT_FDCWD, int process = 0);

// `flags` are those of open(), and `mode` is that of fopen().
void note_open(const char* name, int flags, int folder = AT_FDCWD);
void note_fopen(const char* name, const char* mode);

// A pattern for the names in one folder, as the linker has, is a listing of that folder. Others cannot be followed.
void note_glob(const char* pattern);

// The C library searches for these by itself, so each place in which it may look is noted.
void note_program_search(const char* name);
void note_library_search(const char* name);

void note_loaded_libraries();

}  // namespace ascsim::witness
