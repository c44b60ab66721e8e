#include "tools/compiler/workshop.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>
#include <fstream>
#include <sstream>

#include "isa/errors.hpp"

namespace ascsim::compiler {

namespace fs = std::filesystem;

namespace {

bool is_utf16(const fs::path& path) {
  std::array<char, 2> start{};
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored) || !std::ifstream(path).read(start.data(), start.size())) return false;
  const std::string_view text(start.data(), start.size());
  return text == "\xff\xfe" || text == "\xfe\xff" || (text[0] == '\0') != (text[1] == '\0');
}

// Of such a file g++ gives thousands of lines about null characters, each of which starts with the file's name.
void refuse_utf16_in(const std::string& diagnostics) {
  constexpr int kLinesToSee = 50;
  std::istringstream lines(diagnostics);
  std::string line;
  for (int seen = 0; seen < kLinesToSee && std::getline(lines, line); ++seen) {
    if (const std::string file = line.substr(0, line.find(':')); is_utf16(file))
      throw RequestError(fmt::format("'{}' is UTF-16 text; save it as UTF-8", file));
  }
}

}  // namespace

std::string read_text(const fs::path& path) {
  std::string text;
  std::ifstream file(path, std::ios::binary);
  for (std::array<char, 1 << 16> part{}; file.read(part.data(), part.size()).gcount() > 0;)
    text.append(part.data(), static_cast<size_t>(file.gcount()));
  return text;
}

void write_text(const fs::path& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << text).flush())
    throw RequestError(fmt::format("cannot write '{}': {}", path.string(), std::strerror(errno)));
}

Workshop::Workshop(std::ostream& messages) : messages_(messages) {
  std::error_code error;
  std::string pattern = fs::temp_directory_path(error) / "ascsim-XXXXXX";
  if (error || mkdtemp(pattern.data()) == nullptr) {
    throw RequestError("cannot make a temporary folder; point TMPDIR at one that can be written");
  }
  folder_ = fs::absolute(pattern);
}

Workshop::~Workshop() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

fs::path Workshop::file(std::string_view extension) { return folder_ / fmt::format("{}{}", files_++, extension); }

void Workshop::run(const Command& command) {
  const fs::path log = file(".log");
  const Ending ending = run_program(command, {.output_file = log});
  const std::string text = read_text(log);
  refuse_utf16_in(text);

  const std::lock_guard lock(mutex_);
  if (!has_failed_ && shown_.insert(text).second) messages_ << text << std::flush;
  if (ending.is_success()) return;
  has_failed_ = true;
  throw RequestError(
      fmt::format("{} failed{}", command[0], ending.signal == 0 ? "" : fmt::format(": {}", strsignal(ending.signal))));
}

}  // namespace ascsim::compiler
