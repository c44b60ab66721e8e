// A private folder in which a build's steps run, and whose messages it passes on.
#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>
#include <ostream>
#include <set>
#include <string_view>

#include "tools/compiler/subprocess.hpp"

namespace ascsim::compiler {

std::string read_text(const std::filesystem::path& path);
void write_text(const std::filesystem::path& path, std::string_view text);

struct Attempt {
  bool has_succeeded = false;
  std::string messages;

  bool is_clean() const { return has_succeeded && messages.empty(); }
  bool mentions(std::string_view text) const { return messages.find(text) != std::string::npos; }
};

class Workshop {
 public:
  explicit Workshop(std::ostream& messages);
  ~Workshop();
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;

  // A new name in the folder.
  std::filesystem::path file(std::string_view extension);

  // For the tools that run from now on, as in Surroundings.
  void set_variables(Command variables) { variables_ = std::move(variables); }

  // Shows what the tool printed, unless another pass has said the same or has failed. Throws RequestError if it fails.
  void run(const Command& command);

  // For a shortcut that need not work. Shows nothing. Throws RequestError if it cannot be started, or is interrupted.
  Attempt attempt(const Command& command, const std::filesystem::path& input_file = {});
  // Passes on what an attempt printed, as run() would have.
  void show(const std::string& text);

 private:
  std::ostream& messages_;
  std::filesystem::path folder_;
  Command variables_;
  std::atomic<int> files_ = 0;
  std::recursive_mutex mutex_;
  std::set<std::string> shown_;
  bool has_failed_ = false;
};

}  // namespace ascsim::compiler
