// Files that are never left half-written. Everything here throws RequestError with the system's reason.
#pragma once

#include <filesystem>
#include <string_view>

namespace ascsim::sim {

// Takes the place of whatever was at its path on commit(), and leaves no trace without it.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  // Does not throw, so that it can be called from within a simulation: commit() reports a failure.
  void write(std::string_view bytes) noexcept;
  // Throws if a write has failed.
  void check() const;
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  bool is_named_ = false;
  int error_ = 0;
};

// Returns 0, or the error's number. It is safe in a signal handler.
int write_all(int descriptor, std::string_view bytes);

void write_file(const std::filesystem::path& path, std::string_view bytes);

// Adds a row, after the header if the file is new. Several runs may append at once.
void append_row(const std::filesystem::path& path, std::string_view header, std::string_view row);

}  // namespace ascsim::sim
