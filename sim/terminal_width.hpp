#pragma once

#include <sys/ioctl.h>

namespace ascsim::sim {

// The width of the terminal behind a file descriptor, if it leads to one.
inline int terminal_columns(int descriptor, int without_terminal) {
  winsize size = {};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : without_terminal;
}

}  // namespace ascsim::sim
