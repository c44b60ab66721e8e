#include "tools/compiler/workshop.hpp"

#include <fmt/format.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>

#include "isa/decoding.hpp"

namespace ascsim::compiler {

namespace fs = std::filesystem;

namespace {

// The first sources that a compiler's messages start with, as in "k.cpp:3:".
std::set<std::string> sources_named_in(const std::string& diagnostics) {
  constexpr int kLinesToSee = 50;
  std::set<std::string> files;
  std::istringstream lines(diagnostics);
  std::string line;
  for (int seen = 0; seen < kLinesToSee && std::getline(lines, line); ++seen) {
    const size_t colon = line.find(':');
    if (colon != std::string::npos && line.find_first_of("123456789", colon) == colon + 1)
      files.insert(line.substr(0, colon));
  }
  return files;
}

// Of UTF-16 g++ gives thousands of lines about null characters, so that is refused. GBK does no harm in a comment, so
// it only gets a remark, for the case that the compilation fails.
std::string remarks_on_encodings(const std::string& diagnostics) {
  std::string remarks;
  for (const std::string& file : sources_named_in(diagnostics)) {
    std::error_code ignored;
    try {
      if (fs::is_regular_file(file, ignored)) decode_text(read_text(file), Encodings::OnlyUtf8);
    } catch (const EncodingError& error) {
      if (error.guess() == EncodingError::Guess::WideOrBinary)
        throw RequestError(fmt::format("'{}': {}", file, error.what()));
      remarks += fmt::format(". If an error is about a character of '{}': {}", file, error.what());
    }
  }
  return remarks;
}

// Where there is room for one line, as in a sweep's table, this says more than "g++ failed". Empty if there is none.
std::string first_error_in(const std::string& diagnostics) {
  std::istringstream lines(diagnostics);
  for (std::string line; std::getline(lines, line);) {
    if (line.find(" error: ") != std::string::npos || line.find("undefined reference") != std::string::npos)
      return line;
  }
  return "";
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
  const Ending ending = run_program(command, {.output_file = log, .variables = variables_});
  const std::string text = read_text(log);
  const std::string remarks = remarks_on_encodings(text);

  const std::lock_guard lock(mutex_);
  show(text);
  if (ending.is_success()) return;
  has_failed_ = true;
  throw RequestError(fmt::format("{} failed{}", command[0],
                                 ending.signal == 0 ? remarks : fmt::format(": {}", strsignal(ending.signal))),
                     RequestError::Kind::Invalid, first_error_in(text));
}

Attempt Workshop::attempt(const Command& command, const fs::path& input_file) {
  const fs::path log = file(".log");
  const Ending ending = run_program(command, {.output_file = log, .variables = variables_, .input_file = input_file});
  if (ending.signal == SIGINT) throw RequestError(fmt::format("{} was interrupted", command[0]));
  return {ending.is_success(), read_text(log)};
}

void Workshop::show(const std::string& text) {
  const std::lock_guard lock(mutex_);
  if (!has_failed_ && shown_.insert(text).second) messages_ << text << std::flush;
}

}  // namespace ascsim::compiler
