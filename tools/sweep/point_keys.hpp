// Names each point by all that decides its result, so that a stored point is found only while it still holds.
#pragma once

#include <filesystem>
#include <map>

#include "tools/sweep/grid.hpp"

namespace ascsim::sweep {

// The `ascsim` of this installation.
std::filesystem::path ascsim_program();

class PointKeys {
 public:
  // A key covers the point's words, and the contents of ascsim, of the files that the words name and of their headers.
  explicit PointKeys(const Grid& grid);

  const std::string& operator[](size_t point) const { return keys_[point]; }

  // Throws RequestError if a file has been saved since, as the keys then do not tell what ran.
  void require_unchanged_files() const;

 private:
  std::string digest_and_watch(const std::filesystem::path& file);

  std::vector<std::string> keys_;
  std::map<std::filesystem::path, std::filesystem::file_time_type> saved_at_;
};

}  // namespace ascsim::sweep
