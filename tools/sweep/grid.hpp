// The words of `ascsim run` with lists in them, and the points that the lists span.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/compiler/subprocess.hpp"

namespace ascsim::sweep {

using compiler::Command;

inline constexpr size_t kMostPoints = 100'000;

// One swept option.
struct Axis {
  std::string column;  // tile_s1, BUFFERS, l2.mib
  std::string prefix;  // which a value completes to a word: --tile-s1=, -DBUFFERS=, --set=l2.mib=
  std::vector<std::string> values;
  size_t place;  // among the grid's words
};

// Points are numbered from 0, with the last list varying fastest.
class Grid {
 public:
  // Knows no kernel: `ascsim run` is the judge of each point. Throws RequestError.
  Grid(std::span<const std::string> words, Command program_arguments);

  size_t size() const { return size_; }
  const std::vector<Axis>& axes() const { return axes_; }
  const Command& program_arguments() const { return program_arguments_; }

  // As `ascsim exec` does, if the words name no kernel.
  bool runs_a_command() const;
  // The built-in kernel's name, or the first file's, or the command's.
  std::string kernel() const;
  Command fixed_words() const;

  std::vector<std::string> values_at(size_t point) const;
  // What follows `ascsim run` for this point, with `more` ahead of the program's arguments.
  Command words_at(size_t point, const Command& more = {}) const;
  // Such as "preload=4 tile_s1=256".
  std::string label_at(size_t point) const;

 private:
  void add_option(const std::string& option, const std::string& value);
  void refuse_repeated_options() const;
  void refuse_unused_parameters() const;

  Command words_;  // an axis has its prefix here
  Command program_arguments_;
  std::vector<Axis> axes_;
  size_t size_ = 1;
};

}  // namespace ascsim::sweep
